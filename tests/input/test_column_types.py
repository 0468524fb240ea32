"""What a source tells the macros of each column: its type, and the order of its levels."""

from datetime import UTC, date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

from sqlroc import DataError, evaluate_table, expr
from support.cases import as_csv

GRADES, LEVELS = ["low", "high", "None"], ["None", "low", "mid", "high"]
BERLIN = [datetime(2026, 3, 1, *time, tzinfo=ZoneInfo("Europe/Berlin")) for time in [(0, 30), (0, 40), (9, 0), (10, 0)]]


def handed_over(evaluation, argument="score", **own):
    """The column as a macro gets it, and its values."""
    runner = evaluation.runner
    with runner.reading(None, runner.accepted(own)) as (table, arguments):
        column = arguments[argument]
        return column, [value for (value,) in runner.engine.fetch(f"select {column} from {table}").values]


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([True], "boolean"),
        ([2**70], "integer"),
        (np.uint8([1]), "integer"),
        (np.float16([0.1]), "half"),
        (list(np.float16([0.1])), "half"),
        (pd.Series(np.float16([0.1])), "half"),
        (pl.Series(np.float16([0.1])), "half"),
        (pa.array(np.float16([0.1])), "half"),
        (np.float32([0.1]), "single"),
        (pd.array([0.1], "Float32"), "single"),
        ([0.1], "double"),
        ([Decimal("0.1")], "decimal"),
        (["a"], "text"),
        (pd.Categorical(["a"]), "text"),
        ([date(2024, 1, 1)], "date"),
        ([np.datetime64("2024-01-01T10:00", "ns")], "timestamp"),
        (pd.to_datetime(["2024-01-01"]), "timestamp"),
        (BERLIN[:1], "instant"),
        (pd.Series(BERLIN[:1]), "instant"),
        (pl.Series(BERLIN[:1]), "instant"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_arrays(values, kind):
    assert handed_over(evaluate_table(score=[1], label=values), "label")[0].type == kind


def test_a_true_or_false_score_is_an_integer():
    column, values = handed_over(evaluate_table(score=[True, None, False], label=[1, 1, 0]))
    assert (column.type, values) == ("integer", [1, None, 0])


def test_files(write, tmp_path, either_size):
    evaluation = evaluate_table(write("p,y,n\n0.5,yes,1\n1,no,2\n"), score="p", label="y", count="n")
    assert [handed_over(evaluation, name)[0].type for name in ("score", "label", "count")] == [
        "double",
        "text",
        "integer",
    ]
    pyarrow.parquet.write_table(pa.table({"p": np.float16([0.1]), "y": np.float32([1])}), tmp_path / "a.parquet")
    evaluation = evaluate_table(tmp_path / "a.parquet", score="p", label="y")
    assert [handed_over(evaluation, name)[0].type for name in ("score", "label")] == ["half", "single"]


SPELT = {
    "duckdb": {"true": "boolean", "now()": "instant", "[1.5]": "", "1::hugeint": "integer"},
    "postgres": {"true": "boolean", "now()": "instant", "array[1.5]": "", "'a'::varchar": "text"},
    "spark": {"true": "boolean", "now()": "instant", "array(1.5)": "", "localtimestamp()": "timestamp"},
    "trino": {"true": "boolean", "now()": "instant", "array[1.5]": "", "localtimestamp": "timestamp"},
    "clickhouse": {"true": "boolean", "now64(3, 'UTC')": "instant", "[1.5]": "", "toLowCardinality('a')": "text"},
    "mysql": {"true": "integer", "now()": "timestamp"},
    "sqlite": {"true": ""},
}


def test_engines(warehouse):
    kinds = {"whole": "integer", "single": "single", "double": "double", "text": "text"}
    table = warehouse.table({f"a_{kind}": kind for kind in kinds}, [[1, 0.5, 0.5, "a"]])
    expected = {f"a_{kind}": name for kind, name in kinds.items()} | SPELT[warehouse.dialect]
    expected |= {"cast(1.5 as decimal(9, 2))": "decimal", "cast('2024-01-31' as date)": "date"}
    columns = ", ".join(f"{sql} as c{place}" for place, sql in enumerate(expected))
    evaluation = warehouse.evaluate(
        expr(f"select {columns} from {table}"), group_by=[f"c{n}" for n in range(len(expected))]
    )
    with evaluation.runner.reading(None, {}) as (_, arguments):
        found = [column.type for column in arguments["group_by"]]
    assert found == ["" if warehouse.name == "sqlite" else kind for kind in expected.values()]


def test_a_table_that_is_made_again_with_other_types():
    connection = duckdb.connect().execute("create table scored as select 1 as p, 1 as y")
    evaluation = evaluate_table("scored", connection=connection, score="p", label="y")
    connection.execute("create or replace table scored as select 0.5::float as p, 1 as y")
    assert handed_over(evaluation)[0].type == "single"


ORDERED = {
    "pandas": lambda: pd.DataFrame({"p": pd.Categorical(GRADES, LEVELS, ordered=True)}),
    "polars": lambda: pl.DataFrame({"p": pl.Series(GRADES, dtype=pl.Enum(LEVELS))}),
    "arrow": lambda: pa.table(ORDERED["pandas"]()),
    "pandas on arrow": lambda: ORDERED["arrow"]().to_pandas(types_mapper=pd.ArrowDtype),
}


@pytest.mark.parametrize("kind", ORDERED)
def test_an_ordered_categorical(kind):
    column, values = handed_over(evaluate_table(ORDERED[kind](), score="p"))
    assert (column.type, column.levels, values) == ("text", LEVELS, GRADES)
    grouped = evaluate_table(ORDERED[kind](), score=[1, 2, 3], label=[1, 0, 1], group_by="p")
    assert grouped.roc_auc()["p"] == ["None", "low", "high"]


@pytest.mark.parametrize(("kind", "method"), [("pandas", "to_parquet"), ("polars", "write_parquet")])
def test_an_ordered_categorical_in_parquet(kind, method, tmp_path):
    getattr(ORDERED[kind](), method)(tmp_path / "a.parquet")
    column, values = handed_over(evaluate_table(tmp_path / "a.parquet", score="p"))
    assert (column.levels, values) == (LEVELS, GRADES)


@pytest.mark.engines("duckdb", "postgres")
def test_an_enum(warehouse):
    warehouse.execute("create type grade as enum ('None', 'low', 'mid', 'high')")
    column, values = handed_over(warehouse.evaluate(expr("select cast('low' as grade) as p"), score="p"))
    assert (column.type, column.levels, values) == ("text", LEVELS, ["low"])


def test_ordered_numbers():
    column, values = handed_over(evaluate_table(score=pd.Categorical([1, None, 3], [3, 2, 1], ordered=True)))
    assert (column.type, column.levels, values) == ("integer", [3, 2, 1], [1, None, 3])


def test_levels_rank_the_scores():
    assert evaluate_table(score=pd.Categorical([1, 2, 2, 3], [3, 2, 1], ordered=True), label=[1, 1, 0, 0]).auc == 0.875


@pytest.mark.parametrize("wrap", [pd.Categorical, lambda values: pl.Series(values, dtype=pl.Categorical), list])
def test_text_in_no_order_needs_levels(wrap):
    with pytest.raises(DataError, match=r"^score holds text\. .* with levels"):
        evaluate_table(score=wrap(GRADES), label=[1, 0, 1]).roc_auc().rows()
    column, values = handed_over(evaluate_table(score=wrap(GRADES), levels=LEVELS))
    assert (column.levels, values) == (None, GRADES)


def test_levels_in_a_file_or_table(write, either_size):
    path = write("p,y\n1+,1\nNone,0\n<5,1\n007,0\nNA,1\n")
    with pytest.raises(DataError, match="not a number"):
        evaluate_table(path, score="p", label="y").roc_auc().rows()
    levels = ["None", "<5", "007", "1+"]
    assert handed_over(evaluate_table(path, score="p", levels=levels))[1] == ["1+", "None", "<5", "007", None]
    assert handed_over(evaluate_table(expr("select '1+' as p"), score="p", levels=levels))[1] == ["1+"]


def as_file(cells, write):
    return write(as_csv([("t", "p", "y"), *[(cell, 1, 1) for cell in cells]]))


@pytest.mark.parametrize(
    "source",
    [
        lambda write: {"t": BERLIN, "p": [1] * 4, "y": [1] * 4},
        lambda write: pd.DataFrame({"t": BERLIN, "p": 1, "y": 1}),
        lambda write: pd.DataFrame({"t": BERLIN, "p": 1, "y": 1}, dtype=object),
        lambda write: pl.DataFrame({"t": BERLIN, "p": 1, "y": 1}),
        lambda write: as_file(BERLIN, write),
        lambda write: as_file([time.isoformat(timespec="minutes") for time in BERLIN], write),
        lambda write: as_file([time.strftime("%Y-%m-%d %H:%M:%S %z") for time in BERLIN], write),
        lambda write: as_file([time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") for time in BERLIN], write),
    ],
)
@pytest.mark.parametrize("start", ["2026-03-01 00:00:00+00:00", "2026-03-01"])
def test_times_with_a_zone_compare_as_instants(source, start, write, either_size):
    assert evaluate_table(source(write), score="p", label="y", where=f"t >= '{start}'").roc_auc()["n_positive"] == 2


def test_times_with_and_without_a_zone(write, either_size):
    times = [BERLIN[0], datetime(2026, 3, 1, 9)]
    for source in (as_file(times, write), {"t": times, "p": [1, 1], "y": [1, 1]}):
        with pytest.raises(DataError, match="time zone"):
            evaluate_table(source, score="p", label="y", where="t >= '2026-03-01'").roc_auc().rows()


@pytest.mark.parametrize(
    ("cells", "options", "kind", "first"),
    [
        (["2024-01-31", "NA"], {}, "date", date(2024, 1, 31)),
        (["31/01/2024", "01/02/2024"], {}, "date", date(2024, 1, 31)),
        (["20240131"], {"date_format": "%Y%m%d"}, "date", date(2024, 1, 31)),
        (["2024-01-31", "2024-01-31T10:30"], {}, "timestamp", datetime(2024, 1, 31)),
        (BERLIN, {}, "instant", BERLIN[0]),
        (["01.03.2026 00:30 +0100"], {"date_format": "%d.%m.%Y %H:%M %z"}, "instant", BERLIN[0]),
    ],
)
def test_a_time_in_a_file(write, either_size, cells, options, kind, first):
    column, values = handed_over(evaluate_table(as_file(cells, write), score="p", **options), "time", time="t")
    assert (column.type, values[0]) == (kind, first)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["45292", "45293.5"], "serial dates"),
        (["01/02/2024"], "--date-format"),
        (["2024-01-31", "2024-02-01", "soon"], "holds dates, and 'soon'"),
        (["Q1"], "'Q1', which is not a date"),
    ],
)
def test_what_is_no_time(write, cells, message):
    with pytest.raises(DataError, match=message):
        handed_over(evaluate_table(as_file(cells, write), score="p"), "time", time="t")


def test_arguments_go_by_their_kind(write):
    evaluation = evaluate_table(write("p,age,site\n1,9,007\n2,10,7\n"), score="p")
    assert handed_over(evaluation, "reference", reference="age < 10")[1] == [True, False]
    with evaluation.runner.reading(None, {"slice_by": ["site", "age"]}) as (_, arguments):
        assert [column.type for column in arguments["slice_by"]] == ["text", "integer"]
    with pytest.raises(DataError, match=r"time holds integer values, not dates.*serial"):
        handed_over(evaluate_table(score=[1]), "time", time=[45292])


@pytest.mark.parametrize("score", [["a", "g"], {"a": "a", "g": "g"}])
def test_levels_for_one_of_several_scores(tmp_path, score):
    path = tmp_path / "markers.csv"
    path.write_text("y,a,g\n1,3,hi\n0,2,lo\n1,10,lo\n")
    assert evaluate_table(path, score=score, label="y", levels={"g": ["lo", "hi"]}).roc_auc()["auc"] == [1, 0.75]


def test_a_narrow_score_does_not_narrow_a_risk_or_an_edge():
    evaluation = evaluate_table(score=np.float16([0.1, 0.1, 0.05, 0.7]), label=[1, 0, 0, 1])
    benefit = evaluation.decision_curve(thresholds=[0.1])
    assert (benefit["threshold"], benefit["net_benefit"]) == (0.1, pytest.approx((2 - 1 / 9) / 4, abs=1e-12))
    assert evaluation.calibration_curve()["bin"] == [1, 2, 8]
    assert evaluation.calibration_curve(edges=[0.1])["cases"] == [1, 3]
