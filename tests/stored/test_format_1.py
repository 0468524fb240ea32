"""Tables that the release wrote still open, and give what scikit-learn gives on the cases behind them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from sqlroc import evaluate_table
from support.compare import assert_rows

FOLDER = Path(__file__).parent / "format_1"
EVERY_ROW = pd.read_csv(FOLDER / "cases.csv", dtype={"site": str})
CASES = EVERY_ROW.dropna()
COUNTS = {"score": "score", "positives": "positives", "negatives": "negatives"}
pytestmark = pytest.mark.parametrize("suffix", ["csv", "parquet"])


def test_counts_by_group(suffix):
    rows = evaluate_table(FOLDER / f"counts.{suffix}", group_by="site", **COUNTS).roc_auc().rows()
    expected = [
        {
            "site": site,
            "auc": roc_auc_score(cases.y, cases.p),
            "n_positive": cases.y.sum(),
            "n_missing": 30 - len(cases),
        }
        for site, cases in CASES.groupby("site")
    ]
    assert_rows(rows, expected)


def test_rounded_counts(suffix):
    matrix = evaluate_table(FOLDER / f"rounded_counts.{suffix}", **COUNTS).confusion_matrix(0.5)
    assert (matrix["tp"], matrix["fp"]) == tuple(((CASES.p >= 0.5) & (CASES.y == y)).sum() for y in (1, 0))


def test_weighted_counts_keep_their_interval(suffix):
    summary = evaluate_table(FOLDER / f"weighted_counts.{suffix}", **COUNTS).summary()
    assert summary["auc"] == pytest.approx(roc_auc_score(CASES.y, CASES.p, sample_weight=CASES.w))
    assert_rows(summary.rows(), evaluate_table(EVERY_ROW, score="p", label="y", weight="w").summary().rows())


def test_counts_of_two_models(suffix):
    rows = evaluate_table(FOLDER / f"counts_of_two_models.{suffix}", model="model", **COUNTS).roc_auc().rows()
    assert_rows(rows, [{"model": name, "auc": roc_auc_score(CASES.y, CASES[name])} for name in "pq"])


@pytest.mark.parametrize("method", ["isotonic", "platt"])
def test_a_fit(method, suffix):
    new = pd.DataFrame({"site": ["007"] * 11 + ["=north"] * 11, "p": [*np.linspace(0, 1, 11)] * 2})
    got = evaluate_table(new, score="p", group_by="site").calibrate(FOLDER / f"{method}.{suffix}").to_pandas()
    for site, cases in CASES.groupby("site"):
        own = got[got.site == site]
        if method == "isotonic":
            expected = IsotonicRegression(out_of_bounds="clip").fit(cases.p, cases.y).predict(own.p)
        else:
            expected = (
                LogisticRegression(C=np.inf, tol=1e-12).fit(cases[["p"]], cases.y).predict_proba(own[["p"]])[:, 1]
            )
        assert len(own) == 11
        assert own.calibrated.to_numpy() == pytest.approx(expected, abs=1e-6)
