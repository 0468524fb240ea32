"""The same cases give the brute-force answer from every kind of source."""

import math
import random

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

from sqlroc import evaluate_table
from support import definitions
from support.cases import as_csv
from support.compare import assert_rows

TYPES = {"p": pa.float64(), "y": pa.int64(), "w": pa.float64(), "g": pa.string()}


def drawn(seed, with_nan=True):
    """Columns with ties, NULL, NaN, infinities and both zeros."""
    generator = random.Random(seed)
    odd = [None, math.inf, -math.inf, 0.0, -0.0, *([math.nan] * with_nan)]
    scores = [generator.gauss(0, 10 ** generator.randint(-3, 3)) for _ in range(12)] + generator.sample(
        odd, seed % 4 + 2
    )
    rows = [
        [
            generator.choice(values)
            for values in (scores, [0, 0, 1, 1, 1, None], [0.5, 1, 2.25, 7, None], ["007", "7", None])
        ]
        for _ in range(60)
    ]
    # A row of nothing but empty cells is no row in a CSV file.
    return dict(zip(TYPES, map(list, zip(*[row for row in rows if row != [None] * 4], strict=True)), strict=True))


def arrow(columns):
    return pa.table(columns, pa.schema(TYPES))


def on_connection(columns, path):
    connection, rows = duckdb.connect(), arrow(columns)  # noqa: F841
    return {"source": "scored", "connection": connection.execute("create table scored as from rows")}


def written(write):
    def source(columns, path):
        write(arrow(columns), str(path))
        return {"source": path}

    return source


def as_text(table, path):
    rows = [["" if value is None else value for value in row.values()] for row in table.to_pylist()]
    with open(path, "w") as file:  # noqa: PTH123
        file.write(as_csv([table.schema.names, *rows]))


SOURCES = {
    "lists": lambda columns, path: {"source": columns},
    "numpy": lambda columns, path: {
        "source": {name: np.array(values, object if name == "g" else float) for name, values in columns.items()}
    },
    "pandas": lambda columns, path: {"source": pd.DataFrame(columns)},
    "pandas nullable": lambda columns, path: {"source": pd.DataFrame(columns).astype({"p": "Float64", "y": "Int8"})},
    "polars": lambda columns, path: {"source": pl.from_arrow(arrow(columns))},
    "arrow": lambda columns, path: {"source": arrow(columns)},
    "table": on_connection,
    "csv": written(as_text),
    "parquet by duckdb": written(lambda table, path: duckdb.from_arrow(table).write_parquet(path)),
    "parquet by pyarrow": written(lambda table, path: pyarrow.parquet.write_table(table, path, row_group_size=16)),
    "parquet by polars": written(lambda table, path: pl.from_arrow(table).write_parquet(path, row_group_size=16)),
}
# Their statistics leave NaN out.
UNDER_STATISTICS = ("parquet by pyarrow", "parquet by polars")


@pytest.mark.parametrize(
    ("kind", "with_nan"),
    [
        *((kind, kind not in UNDER_STATISTICS) for kind in SOURCES),
        *((kind, True) for kind in UNDER_STATISTICS),
    ],
)
def test_against_the_definitions(kind, with_nan, tmp_path, either_size):
    for seed in range(6):
        columns = drawn(seed, with_nan)
        weight, sign = "w" if seed % 2 else None, -1 if seed % 3 == 2 else 1
        evaluation = evaluate_table(
            **SOURCES[kind](columns, tmp_path / str(seed)),
            score="p",
            label="y",
            weight=weight,
            group_by="g",
            direction="higher" if sign > 0 else "lower",
        )
        areas, curves = [], []
        for group in ("007", "7", None):
            rows = [(p, y, w if weight else 1) for p, y, w, g in zip(*columns.values(), strict=True) if g == group]
            cases = [(sign * p, y, w) for p, y, w in rows if None not in (p, y, w) and not math.isnan(p)]
            areas.append({"g": group, "n_missing": len(rows) - len(cases), "auc": definitions.auc(cases)})
            for point in definitions.curve(cases):
                threshold = None if point["threshold"] is None else sign * point["threshold"]
                curves.append({"g": group, **point, "threshold": threshold})
        assert_rows(evaluation.roc_auc().rows(), list(map(definitions.as_floats, areas)))
        assert_rows(evaluation.threshold_metrics().rows(), list(map(definitions.as_floats, curves)))


@pytest.mark.parametrize("kind", UNDER_STATISTICS)
def test_nan_is_missing_whatever_a_files_statistics_say(kind, tmp_path):
    columns = {"p": [0.9, 0.1, math.nan], "y": [1, 0, 0], "w": [1] * 3, "g": ["a"] * 3}
    result = evaluate_table(**SOURCES[kind](columns, tmp_path / "a"), score="p", label="y").roc_auc()
    assert (result["auc"], result["n_missing"]) == (1, 1)
