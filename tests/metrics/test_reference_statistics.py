"""Clusters, tests, resampling and fairness against R and Fairlearn. SQLROC_REFERENCE names the data's folder."""

import json
import math
import os
from pathlib import Path

import pytest
from scipy import stats

from sqlroc import evaluate_table
from support.compare import only

if "SQLROC_REFERENCE" not in os.environ:
    pytest.skip("SQLROC_REFERENCE does not name the reference data", allow_module_level=True)

REFERENCE = Path(os.environ["SQLROC_REFERENCE"])
ENTRIES = [entry for entry in json.loads((REFERENCE / "statistics.json").read_text()) if "label" in entry["args"]]
INPUTS = {"score", "label", "positive", "where", "cluster"}
SUBJECTS = 51
RESAMPLED_TO = {"auc": 0.01, "partial_auc": 0.003}


def name_of(entry):
    return f"{entry['quantity']} of {entry['args']['score']}"


def call(entry, macro, *metrics):
    args = entry["args"]
    ev = evaluate_table(REFERENCE / f"{entry['dataset']}.csv", **{name: args[name] for name in INPUTS & set(args)})
    return only(getattr(ev, macro)(*metrics, **{name: args[name] for name in set(args) - INPUTS}))


def ours(entry):
    match entry["quantity"].split("_"):
        case ["auc", *_]:
            return call(entry, "summary")[entry["quantity"]]
        case ["recall" | "precision" as metric]:
            return call(entry, "metric_table", metric)["value"]
        case ["mcnemar", "p", metric] | [metric, "between", "p"]:
            return call(entry, "compare_metrics", metric)["p_value"]
        case ["recall", "gap"]:
            return abs(call(entry, "compare_metrics", "recall")["difference"])
        case ["flagged", *_]:
            ratio = call(entry, "compare_metrics", "flagged_rate")["ratio"]
            return min(ratio, 1 / ratio)
    return call(entry, "calibration_tests")[entry["quantity"]]


def is_resampled(entry):
    return "resamples" in entry["args"]


def is_survey_error(entry):
    return entry["quantity"] in ("recall_se", "precision_se")


@pytest.mark.parametrize("entry", [e for e in ENTRIES if not is_resampled(e) and not is_survey_error(e)], ids=name_of)
def test_agrees_with_the_reference(entry):
    assert ours(entry) == pytest.approx(entry["value"], rel=1e-7)


@pytest.mark.parametrize("entry", [*filter(is_resampled, ENTRIES)], ids=name_of)
def test_resampled_intervals_are_near_the_bootstraps(entry):
    metric = entry["quantity"].removeprefix("bootstrap_").removesuffix("_interval")
    row = call(entry, "metric_table", metric)
    assert [row["low"], row["high"]] == pytest.approx(entry["value"], abs=RESAMPLED_TO[metric])


@pytest.mark.parametrize("entry", [*filter(is_survey_error, ENTRIES)], ids=name_of)
def test_a_clustered_proportion_has_the_surveys_variance(entry):
    """An interval at a low level is as wide as its standard error says, with the allowance for few clusters."""
    level, metric = 0.001, entry["quantity"].removesuffix("_se")
    row = call(entry | {"args": entry["args"] | {"confidence": level}}, "metric_table", metric)
    error = (row["high"] - row["low"]) / 2 / stats.norm.ppf((1 + level) / 2)
    assert error == pytest.approx(entry["value"] * math.sqrt((SUBJECTS + 2.5) / SUBJECTS), rel=1e-5)
