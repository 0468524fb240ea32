"""Data frames and arrays."""

import re
import subprocess
import sys
from datetime import date
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pytest

from sqlroc import ArgumentError, DataError, SqlrocError, evaluate_table
from support.cases import CASES, HEADER, counts_from, counts_of, pairs_auc

SITES, LABELS, SCORES = map(list, zip(*CASES, strict=True))
COLUMNS = dict(zip(HEADER, (SITES, LABELS, SCORES), strict=True))
AUC = pytest.approx(pairs_auc(SCORES, LABELS))
FRAMES = {
    "dict": lambda: COLUMNS,
    "pandas": lambda: pd.DataFrame(COLUMNS, index=[3] * len(CASES)),
    "pandas objects": lambda: pd.DataFrame(COLUMNS, dtype=object),
    "pandas categories": lambda: pd.DataFrame(COLUMNS, dtype="category"),
    "pandas nullable": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas on arrow": lambda: pd.DataFrame(COLUMNS).convert_dtypes(dtype_backend="pyarrow"),
    "records": lambda: pd.DataFrame(COLUMNS).to_records(),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "polars enum": lambda: pl.DataFrame(COLUMNS).cast({"site": pl.Enum(sorted(set(SITES))), "label": pl.Boolean}),
    "polars categories": lambda: pl.DataFrame(COLUMNS).cast({"site": pl.Categorical}),
    "polars lazy": lambda: pl.LazyFrame(COLUMNS),
    "arrow": lambda: pa.table(COLUMNS),
    "arrow batch": lambda: pa.record_batch(COLUMNS),
    "arrow dataset": lambda: pyarrow.dataset.dataset(pa.table(COLUMNS)),
    "arrow stream": lambda: pa.table(COLUMNS).to_reader(),
    "relation": lambda: duckdb.connect().from_arrow(pa.table(COLUMNS)),
}
ARRAYS = [list, tuple, iter, np.array, pd.Series, pd.Index, pd.Categorical, pl.Series, pa.array]


@pytest.mark.parametrize("kind", FRAMES)
def test_frames(kind):
    evaluation = evaluate_table(FRAMES[kind](), score="score", label="Label", group_by="site")
    assert counts_from(evaluation) == counts_of(CASES)
    assert counts_from(evaluation) == counts_of(CASES)


@pytest.mark.parametrize("shift", range(len(ARRAYS)))
def test_arrays_of_different_libraries(shift):
    score, label, site = (ARRAYS * 2)[shift : shift + 5 : 2]
    evaluation = evaluate_table(score=score(SCORES), label=label(LABELS), group_by=site(SITES))
    assert counts_from(evaluation) == counts_of(CASES)


@pytest.mark.parametrize(
    "scores",
    [
        np.array([SCORES, SCORES]).T[:, 1],
        np.array(SCORES[::-1])[::-1],
        np.array(SCORES).reshape(-1, 1),
        np.array(SCORES, dtype=">f8"),
        np.array(SCORES, dtype=np.longdouble),
        pd.Series(SCORES, index=range(8, 0, -1)),
        [Decimal(f"1.00000000000000000000{round(score * 1000):03}") for score in SCORES],
        [2**63 + round(score * 1000) for score in SCORES],
        np.array([2**63 + round(score * 1000) for score in SCORES], dtype="uint64"),
        pd.array([2**62 + round(score * 1000) for score in SCORES], dtype="Int64"),
    ],
    ids=range(10),
)
def test_scores_keep_their_order_and_digits(scores):
    assert evaluate_table(score=scores, label=pd.Series(LABELS)).auc == AUC
    assert 1 - evaluate_table(score=scores, label=LABELS, direction="lower", plan="sort").auc == AUC


@pytest.mark.parametrize("wrap", [np.asarray, pd.Series, pa.array, pl.Series])
@pytest.mark.parametrize("width", ["float16", "float32"])
def test_a_narrow_score_on_the_threshold_is_flagged(wrap, width):
    evaluation = evaluate_table(score=wrap(np.array([0.7, 0.1, 0.05], width)), label=[1, 1, 0])
    assert [row["tp"] for row in evaluation.roc_curve([0.7, 0.1])] == [1, 2]


@pytest.mark.parametrize(
    "labels",
    [
        [True, False, None],
        [1, 0, float("nan")],
        ["yes", "no", float("nan")],
        [np.int64(1), np.int64(0), pd.NA],
        pd.array([True, False, None], dtype="boolean"),
        pd.Categorical([1, 0, None]),
        pd.Categorical(["yes", "no", None]),
        np.ma.array([1, 0, 1], mask=[0, 0, 1]),
        pl.Series([1, 0, None]),
    ],
    ids=range(9),
)
def test_missing_labels(labels):
    assert evaluate_table(score=[3, 2, 1], label=labels).roc_auc().table.values == [(1, 1, 1, 1.0)]


@pytest.mark.parametrize("kind", [object, str])
def test_long_arrays_of_text(kind):
    labels = np.array([["no", "yes"][label] for label in LABELS] * 3000, kind)
    assert evaluate_table(score=np.array(SCORES * 3000), label=labels).auc == AUC


def test_a_column_of_objects_is_not_typed_by_a_sample():
    frame = pd.DataFrame({"p": pd.Series([0] * 2501 + [0.4] + [0] * 2500, dtype=object), "y": 0})
    frame.loc[2501, "y"] = 1
    assert evaluate_table(frame, score="p", label="y").auc == 1


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        ([date(2024, 2, 1), date(2024, 1, 9)], [date(2024, 1, 9), date(2024, 2, 1)]),
        (np.array(["2024-02-01", "2024-01-09"], "datetime64[D]"), [date(2024, 1, 9), date(2024, 2, 1)]),
        (pd.Categorical(["high", "low"], ["low", "high"], ordered=True), ["low", "high"]),
        (pd.cut([15, 7], [5, 10, 20]), ["(5, 10]", "(10, 20]"]),
        (pd.period_range("2024-01", periods=2, freq="M"), ["2024-01", "2024-02"]),
    ],
    ids=range(5),
)
def test_groups(groups, expected):
    assert [row["group"] for row in evaluate_table(score=[1, 2], label=[0, 1], group_by=groups).roc_auc()] == expected


def test_models_and_groups_by_name():
    evaluation = evaluate_table(
        score={"label": SCORES, 2: [-score for score in SCORES]},
        label=LABELS,
        group_by=[pd.Series(["x"] * 8, name="region"), np.zeros(8, int)],
    )
    first, second = evaluation.roc_auc()
    assert (first["region"], first["group_2"], first["model"], first["auc"]) == ("x", 0, "label", AUC)
    assert (second["model"], 1 - second["auc"]) == ("2", AUC)


def test_arrays_beside_a_frame_and_in_a_later_method():
    evaluation = evaluate_table(pl.DataFrame(COLUMNS), score=np.array(SCORES), label="label")
    assert evaluation.confusion_matrix(0.8, cost_fn=list(range(8)), cost_fp=0).rows()[0]["total_cost"] == 2 + 4


def test_names_that_are_not_strings_or_differ_only_in_case(tmp_path):
    assert evaluate_table(pd.DataFrame(CASES), score=2, label=1).auc == AUC
    table = pa.table({"p": [0] * 8, "P": SCORES, "y": LABELS})
    pl.from_arrow(table).write_parquet(tmp_path / "a.parquet")
    pl.from_arrow(table).write_csv(tmp_path / "a.csv")
    for source in (table, tmp_path / "a.parquet", tmp_path / "a.csv"):
        assert evaluate_table(source, score="P", label="y").auc == AUC
        assert evaluate_table(source, score="p", label="y").auc == 0.5


def test_a_used_up_stream_is_never_a_number():
    stream = pa.table(COLUMNS).to_reader()
    assert evaluate_table(stream, score="score", label="label").auc == AUC
    with pytest.raises(SqlrocError, match="only once"):
        evaluate_table(stream, score="score", label="label")


@pytest.mark.parametrize("plan", ["auto", "group", "sort", "ranges"])
def test_a_stream_on_the_callers_connection_is_right_or_refused(plan):
    connection = duckdb.connect()
    connection.register("scored", pa.table(COLUMNS).to_reader())
    try:
        rows = evaluate_table("scored", connection=connection, score="score", label="label", plan=plan).roc_auc().rows()
    except SqlrocError as error:
        assert re.search("only (be read )?once|already been consumed", str(error))
        return
    assert rows == [{"n_positive": 4, "n_negative": 4, "n_missing": 0, "auc": AUC}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"score": [1, 2, 3], "label": [0, 1]}, "differ in length"),
        ({"score": np.ones((2, 2)), "label": [0, 1]}, r"\[:, 1\]"),
        ({"score": [[0.1, 0.9]] * 3, "label": [0, 1, 1]}, "one value for each case"),
        ({"score": ["0.5", 0.7], "label": [0, 1]}, "holds text"),
        ({"score": [2**53, 2**53 + 1, 0.5], "label": [0, 1, 0]}, "no one type keeps apart"),
        ({"score": "p", "label": [0, 1]}, "no source was given"),
    ],
)
def test_arrays_that_make_no_table(arguments, message):
    with pytest.raises((ArgumentError, DataError), match=message):
        evaluate_table(**arguments).roc_auc().rows()


def test_empty_arrays_have_no_auc():
    assert evaluate_table(score=[], label=[]).auc is None


@pytest.mark.parametrize(
    ("absent", "call"),
    [
        ("numpy pandas polars pyarrow", "evaluate_table(score=SCORES, label=LABELS)"),
        ("pandas polars pyarrow", "evaluate_table(score=load('numpy').array(SCORES), label=LABELS)"),
        ("numpy pandas pyarrow", "evaluate_table(load('polars').DataFrame(COLUMNS), score='score', label='label')"),
        ("pyarrow", "evaluate_table(load('pandas').DataFrame(COLUMNS).convert_dtypes(), score='score', label='label')"),
    ],
    ids=["none", "numpy", "polars", "pandas"],
)
def test_each_library_is_enough_by_itself(absent, call):
    program = f"""
import sys
from importlib import import_module as load
sys.modules.update(dict.fromkeys({absent.split()}))
from sqlroc import evaluate_table
SCORES, LABELS, COLUMNS = {SCORES}, {LABELS}, {COLUMNS}
print({call}.auc)"""
    assert float(subprocess.check_output([sys.executable, "-c", program])) == AUC


P, Y = pd.Series([0.9, 0.8, 0.2, 0.1]), pd.Series([1, 0, 1, 0], index=[0, 2, 1, 3])


@pytest.mark.parametrize(
    "arguments",
    [
        {"score": P, "label": Y},
        {"source": {"p": P, "y": Y}, "score": "p", "label": "y"},
        {"source": P.to_frame("p"), "score": "p", "label": Y},
        {"score": P.to_frame(), "label": Y},
        {"score": pd.concat([1 - P, P], axis=1), "classes": [0, 1], "label": Y},
        {"score": P.set_axis(list("abcd")), "label": Y.set_axis(list("bcde"))},
        {
            "score": P.set_axis(pd.MultiIndex.from_product([[1, 2], [3, 4]])),
            "label": Y.set_axis(pd.MultiIndex.from_product([[2, 1], [3, 4]])),
        },
    ],
    ids=range(7),
)
def test_series_whose_index_is_in_another_order(arguments):
    with pytest.raises(ArgumentError, match=r"index in different orders.*reindex.*to_numpy"):
        evaluate_table(**arguments)


def test_series_whose_order_is_not_in_doubt():
    assert evaluate_table(score=P, label=Y.reindex(P.index)).auc == 1
    assert evaluate_table(score=P, label=Y.to_numpy()).auc == 0.75
    # As after train_test_split, beside a new Series of predictions.
    assert evaluate_table(score=P, label=Y.set_axis([17, 2, 40, 8])).auc == 0.75


@pytest.mark.parametrize("wrap", [np.asarray, np.ndarray.tolist, pd.DataFrame, pl.DataFrame])
def test_a_matrix_of_probabilities(wrap):
    from sklearn.metrics import roc_auc_score

    generator = np.random.default_rng(0)
    three, animals = generator.dirichlet([1, 1, 1], 40), np.array(["cat", "dog", "fox"])
    labels = generator.choice(animals, 40)
    result = evaluate_table(score=wrap(three), classes=animals, label=labels).multiclass_auc()
    assert result["auc"][:3] == pytest.approx(roc_auc_score(labels, three, multi_class="ovr", average=None))
    two, labels = three[:, :2], np.where(labels == "cat", 3, 5)
    binary = {"score": wrap(two), "classes": np.array([3, 5]), "label": labels}
    assert evaluate_table(**binary).auc == pytest.approx(roc_auc_score(labels, two[:, 1]))
    assert evaluate_table(**binary, positive=3).auc == pytest.approx(roc_auc_score(labels == 3, two[:, 0]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"classes": [0, 1, 2]}, "each of the 3 classes, and has 2"),
        ({"classes": [0, 1], "score": [0.1, 0.9]}, "must be a matrix"),
        ({"classes": [1, 1]}, "different classes"),
        ({"classes": [0, 1], "positive": 2}, "not among the classes"),
    ],
)
def test_classes_that_do_not_fit(arguments, message):
    with pytest.raises(ArgumentError, match=message):
        evaluate_table(**{"score": np.eye(2), "label": [0, 1]} | arguments)
