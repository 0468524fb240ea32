"""score_drift against SciPy, and the PSI against its definition."""

import json
import math
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp, wasserstein_distance

import sqlroc
from support.compare import assert_rows, only
from support.samples import scored

SCORES = st.lists(st.sampled_from([-3.0, -0.5, 0.0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.9, 1.0, 40.0]), min_size=1, max_size=25)


def psi(reference, current, bins=10):
    ordered = sorted(reference)
    edges = sorted({ordered[-(-k * len(ordered) // bins) - 1] for k in range(1, bins)})
    counts = [np.bincount(np.searchsorted(edges, side), minlength=len(edges) + 1) for side in (reference, current)]
    shares = [((a or 0.5) / len(reference), (b or 0.5) / len(current)) for a, b in zip(*counts, strict=True) if a or b]
    return float(sum((q - p) * math.log(q / p) for p, q in shares))


def distances(reference, current, bins=10):
    return {
        "n_reference": len(reference),
        "n_current": len(current),
        "psi": psi(reference, current, bins),
        "ks": float(ks_2samp(reference, current, method="asymp").statistic),
        "wasserstein": float(wasserstein_distance(reference, current)),
        "mean_reference": float(np.mean(reference)),
        "mean_current": float(np.mean(current)),
    }


def sides(reference, *periods):
    days = [(0, reference), *enumerate(periods, 1)]
    rows = [(pd.Timestamp("2026-01-01") + pd.Timedelta(days=day), day == 0, p) for day, own in days for p in own]
    return pd.DataFrame(rows, columns=["day", "old", "p"]).astype({"p": float})


def drift(reference, current, **arguments):
    return only(sqlroc.evaluate_table(sides(reference, current), score="p").score_drift("old", **arguments))


@pytest.mark.skipif("SQLROC_REFERENCE" not in os.environ, reason="needs the reference data")
def test_reference_values():
    folder, columns = (
        Path(os.environ["SQLROC_REFERENCE"]),
        {"psi": "psi", "drift_ks": "ks", "wasserstein": "wasserstein"},
    )
    entries = [entry for entry in json.loads((folder / "statistics.json").read_text()) if entry["quantity"] in columns]
    assert entries
    for entry in entries:
        evaluation = sqlroc.evaluate_table(folder / f"{entry['dataset']}.csv", score=entry["args"]["score"])
        assert_rows(
            evaluation.score_drift(entry["args"]["reference"]).rows(), [{columns[entry["quantity"]]: entry["value"]}]
        )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(SCORES, st.lists(SCORES, min_size=1, max_size=8), st.sampled_from([1, 2, 3, 10, 40]))
def test_each_period_against_the_reference(reference, periods, bins):
    evaluation = sqlroc.evaluate_table(sides(reference, *periods), score="p", time="day")
    assert_rows(evaluation.score_drift("old", bins).rows(), [distances(reference, own, bins) for own in periods])


@pytest.mark.parametrize(
    "shifts", [[(0, 1)], [(0.5, 1)], [(0, 2), (0.4, 1), (-1, 0.7)], [(0, 1), (0, 1), (9, 1)]], ids=str
)
def test_crowded_distinct_scores(shifts):
    """They lie so close that the ranges plan has scores to merge."""
    generator = np.random.default_rng(1)
    reference, *periods = (0.6 + generator.normal(*shift, 3000) / 200 for shift in [(0, 1), *shifts])
    evaluation = sqlroc.evaluate_table(sides(reference, *periods), score="p", time="day", plan="ranges")
    assert_rows(evaluation.score_drift("old").rows(), [distances(reference, own) for own in periods], 1e-11)


@pytest.mark.parametrize(
    "arguments",
    [{"weight": "w", "slice_by": "part"}, {"count": "copies", "score": ["p", "q"]}, {"time": "day", "rolling": 2}],
    ids=str,
)
def test_merged_ranges_change_nothing(arguments):
    frame = scored(6, 4000, 12).assign(day=lambda frame: pd.to_datetime(frame.part, unit="D"))
    frame[["p", "q"]] = 0.6 + frame[["p", "q"]] / 50
    frame.loc[:9, "p"] = [math.nan, math.inf] * 5
    merged, plain = (
        sqlroc.evaluate_table(frame, **{"score": "p", **arguments}, plan=plan)
        .score_drift("y = 1", threshold=0.61)
        .rows()
        for plan in ("ranges", "group")
    )
    assert_rows(merged, plain, 1e-11)


def test_on_every_engine(warehouse):
    frame = scored(3, 60)
    rows = [(int(row.id), int(row.part), row.p if row.id % 10 else None) for row in frame.itertuples()]
    table = warehouse.table({"id": "whole", "part": "whole", "p": "double"}, rows)
    expected = []
    for _, own in frame.groupby("part"):
        known = own[own.id % 10 != 0]
        old, new = known.p[known.id < 30], known.p[known.id >= 30]
        rates = {"flagged_rate_reference": (old >= 0.5).mean(), "flagged_rate_current": (new >= 0.5).mean()}
        expected.append(distances(old, new) | rates | {"missing_rate_reference": 0.1, "missing_rate_current": 0.1})
    evaluation = warehouse.evaluate(table, score="p", group_by="part")
    assert_rows(evaluation.score_drift("id < 30", threshold=0.5).rows(), expected)


def test_counts_and_weights_stand_for_copies():
    frame = scored(4)
    copies = frame.loc[frame.index.repeat(frame.copies)]
    expected = distances(copies.p[copies.part == 0], copies.p[copies.part != 0])
    for amount in ("count", "weight"):
        evaluation = sqlroc.evaluate_table(frame, score="p", **{amount: "copies"})
        assert_rows(evaluation.score_drift("part = 0").rows(), [expected])


def test_direction_changes_only_who_is_flagged():
    reference, current = [0.1, 0.2, 0.2, 0.6, 0.9], [0.2, 0.5, 0.7]
    evaluation = sqlroc.evaluate_table(sides(reference, current), score="p", direction="lower")
    expected = distances(reference, current) | {"flagged_rate_reference": 0.6, "flagged_rate_current": 1 / 3}
    assert_rows(evaluation.score_drift("old", threshold=0.2).rows(), [expected])


def test_rounding_and_a_threshold_leave_each_other_alone():
    frame = scored(5).assign(cut=lambda frame: 0.45 + frame.id % 2 / 10).query("p >= 0.1")
    old, new = frame[frame.part == 0], frame[frame.part != 0]
    rounded = distances(*((side.p * 100).round() // 10 / 10 for side in (old, new)))
    evaluation = sqlroc.evaluate_table(frame, score="p", digits=1)
    for threshold, cuts in ((0.45, 0.45), ("cut", new.cut)):
        expected = rounded | {"flagged_rate_current": (new.p >= cuts).mean()}
        assert_rows(evaluation.score_drift("part = 0", threshold=threshold).rows(), [expected])


def test_an_infinite_score_has_a_rank_but_no_distance():
    reference, current = [0.1, 0.4, 0.6], [0.2, math.inf]
    ranks = {"psi": psi(reference, current), "ks": 0.5}
    assert_rows([drift(reference, current)], [ranks | {"wasserstein": None, "mean_current": None}])


@pytest.mark.parametrize("side", ["reference", "current"])
def test_a_side_with_only_missing_scores_has_no_distances(side):
    row = drift(**{"reference": [0.2, 0.4], "current": [0.2, 0.4], side: [None, math.nan]})
    assert_rows([row], [{"psi": None, "ks": None, "wasserstein": None, f"n_{side}": 0, f"missing_rate_{side}": 1.0}])


def test_a_group_with_one_side_has_no_distances():
    frame = pd.DataFrame(
        {"g": ["both", "both", "gone", "new"], "old": [True, False, True, False], "p": [0.1, 0.2, 0.3, 0.4]}
    )
    nothing = {"psi": None, "ks": None, "wasserstein": None}
    assert_rows(
        sqlroc.evaluate_table(frame, score="p", group_by="g").score_drift("old").rows(),
        [{"ks": 1.0}, nothing | {"n_reference": 1, "n_current": 0}, nothing | {"n_reference": 0, "n_current": 1}],
    )


@pytest.mark.parametrize("arguments", [{}, {"time": "day", "rolling": 2}])
def test_no_reference_row_is_an_error(arguments):
    with pytest.raises(sqlroc.DataError, match="no row meets reference"):
        sqlroc.evaluate_table(sides([0.1], [0.2]), score="p", **arguments).score_drift("p > 1").rows()


def test_no_rows_give_no_distances():
    row = only(sqlroc.evaluate_table(sides([0.1], [0.2]), score="p", where="p > 5").score_drift("old"))
    assert_rows([row], [{"n_reference": 0, "n_current": 0, "psi": None, "ks": None, "wasserstein": None}])


def test_the_reference_is_required():
    with pytest.raises(sqlroc.ArgumentError, match="reference"):
        sqlroc.render("score_drift", "scored", score="p")
