"""Lab results such as `<5` and `>1000`."""

import math

import pytest

from sqlroc import DataError, evaluate_table
from support.cases import as_csv, pairs_auc

RESULTS = ["40", "<5", "< 5", "5", "12,5", "1000", ">1000", ">1000", "<2"]
RANKS = [40, 0, 0, 5, 12.5, 1000, 2000, 2000, 0]
LABELS = [1, 0, 1, 0, 1, 0, 1, 0, 0]


@pytest.fixture
def assay(write):
    def assay(results=RESULTS, **arguments):
        rows = [
            (result, label, "ab"[place > 1], 4)
            for place, (result, label) in enumerate(zip(results, LABELS, strict=False))
        ]
        path = write(as_csv([("hcg", "y", "site", "cutoff"), *rows], ";"))
        return evaluate_table(path, **{"score": "hcg", "label": "y"} | arguments)

    return assay


def test_they_tie_beyond_all_measured_values(assay, either_size):
    assert assay().auc == pytest.approx(pairs_auc(RANKS, LABELS))
    assert assay(direction="lower").auc == pytest.approx(pairs_auc([-rank for rank in RANKS], LABELS))


@pytest.mark.parametrize("threshold", [5, 40, 1000])
def test_thresholds_in_the_measured_range(assay, threshold):
    [row] = assay().confusion_matrix(threshold)
    assert row["tp"] == sum(label for rank, label in zip(RANKS, LABELS, strict=True) if rank >= threshold)
    assert row["tp"] + row["fp"] == sum(rank >= threshold for rank in RANKS)


def test_each_reported_threshold_gives_its_own_row(assay):
    curve = assay().roc_curve()
    assert assay().roc_curve([row["threshold"] for row in curve]).rows() == curve.rows()


@pytest.mark.parametrize("threshold", [4.9, 1001, "cutoff", {"hcg": 3}])
def test_a_threshold_in_the_unmeasured_range(assay, threshold):
    with pytest.raises(DataError, match="either side of the threshold"):
        assay().confusion_matrix(threshold).rows()


def test_listed_thresholds_and_the_report_are_checked_too(assay):
    with pytest.raises(DataError, match="either side of the threshold 1500"):
        assay().roc_curve([None, 10, 1500, 20]).rows()
    with pytest.raises(DataError, match="either side of the threshold 3"):
        str(assay(threshold=3))


def test_a_result_that_may_equal_its_limit(assay):
    assert assay(["≤5", "9"], direction="lower").confusion_matrix(5).rows()[0]["tp"] == 1
    with pytest.raises(DataError, match="either side"):
        assay(["≤5", "9"]).confusion_matrix(5).rows()


@pytest.mark.parametrize("results", [["<5", "3"], [">10", "11"], ["<=5", "5"], ["<5", ">3"]])
def test_an_uncertain_order(assay, results):
    with pytest.raises(DataError, match="order is not certain"):
        assay(results).roc_auc().rows()


def test_the_order_need_only_be_certain_within_each_curve(assay):
    results = ["9", "<5", "3", "<2"]
    assert [row["auc"] for row in assay(results, group_by="site").roc_auc()] == [1, 1]
    assert assay(results, where="site = 'a'").auc == 1


def test_they_have_no_value_to_compute_with(assay):
    with pytest.raises(DataError, match="a rank but no value"):
        assay().fit_platt().rows()
    with pytest.raises(DataError, match="not used as an amount, a group or in SQL"):
        assay(where="hcg > 3").roc_auc().rows()


def test_the_measured_rows_can_be_calibrated(assay):
    measured = assay(["9", "7", "<5"], where="site = 'a'")
    rows = measured.calibrate(measured.fit_isotonic()).table.values
    assert rows == [(9, 1, "a", 4, 1), (7, 0, "a", 4, 0)]


@pytest.mark.parametrize(("below", "above"), [("<LOD", ">ULOQ"), ("< LLoQ", ">1000"), ("<dl", "≥ULOQ")])
def test_limits_by_name(assay, either_size, below, above):
    results = [below if result[0] == "<" else above if result[0] == ">" else result for result in RESULTS]
    assert assay(results).auc == pytest.approx(pairs_auc(RANKS, LABELS))
    assert assay(results).confusion_matrix(12)["tp"] == 3
    assert assay(results).runner.limit_spellings() == {"hcg": {-math.inf: below, math.inf: above}}


def test_the_spelling_that_is_true_of_every_result(assay):
    assert assay(["<2", "<5", ">900", ">1000", "7"]).runner.limit_spellings() == {
        "hcg": {-math.inf: "<5", math.inf: ">900"}
    }
    assert assay(["1", "inf"]).runner.limit_spellings() == {}
