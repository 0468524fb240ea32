"""What is timed. A contestant takes a place, and gives columns whose sums must agree with the others'."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

import sqlroc
from benchmarks import peers
from benchmarks.places import python
from benchmarks.shapes import DISTINCT, KINDS, POSITIVE, PROBABILITIES, TIED, with_plain_label

LARGE = 5_000_000
SIZES = {"DuckDB": LARGE, "PostgreSQL": 3_000_000, "ClickHouse": 3_000_000, "Spark": 3_000_000}
SIZES |= {"MySQL": 300_000, "Trino": 300_000}
ONE_OF_EACH = (DISTINCT[0], TIED[0])


@dataclass
class Case:
    work: str
    ours: Callable
    peers: dict
    kinds: tuple = KINDS
    place: str = "DuckDB"
    size: int = 0
    tolerance: float = 1e-6

    def __post_init__(self):
        self.size = self.size or SIZES[self.place]

    def __str__(self):
        return f"{self.place}: {self.work}"


class Monitor(NamedTuple):
    """A peer that is a function of monitors.py."""

    function: str


def macro(name, columns, **arguments):
    """An argument that is a function is one of the place."""

    def call(place):
        given = {key: value(place) if callable(value) else value for key, value in arguments.items()}
        result = getattr(place.evaluate(), name)(**given)
        table = result.to_arrow() if name in ("roc_curve", "calibrate") else result
        return [table[column] for column in columns.split()]

    return call


def threshold(place):
    return place.threshold


def on_rows(functions, *more, prefix=""):
    return {
        prefix + name: lambda place, function=function: function(place.rows(), *(value(place) for value in more))
        for name, function in functions.items()
    }


def exported(**functions):
    return on_rows(functions, prefix="export to ")


def thinned_area(place):
    return [np.trapezoid(*macro("roc_curve", "sensitivity fpr", points=peers.POINTS)(place))]


def small_call(place):
    y, p = peers.arrays(place.rows())
    return [sqlroc.evaluate_table(score=p, label=y).auc]


def from_file(kind):
    read = {"csv": pl.read_csv, "parquet": lambda path: pl.read_parquet(path, columns=["p", "y"])}[kind]
    return {
        name: lambda place, name=name: peers.AUC[name](with_plain_label(read(getattr(place, kind))))
        for name in ("rapidstats", "polars-ds")
    }


def script(place):
    """A whole process, as the command is."""
    label = f"frame['y'] == {POSITIVE!r}" if place.positive else "frame['y']"
    frame = f"frame = polars.read_parquet({str(place.parquet)!r}, columns=['p', 'y'])"
    return [
        float(
            python("-c", f"import polars, rapidstats; {frame}; print(rapidstats.metrics.roc_auc({label}, frame['p']))")
        )
    ]


def estimated_auc(place):
    fit = place.evaluate(where="is_reference").fit_isotonic()
    return [place.evaluate(where="not is_reference").estimated_metrics(fit=fit)["auc"]]


AUC, DIGITS = macro("roc_auc", "auc"), macro("roc_auc", "auc", digits=4)
BEST = macro("best_threshold", "youden_j")
AREAS = macro("summary", "auc average_precision", confidence=None)
EXPORT = exported(rapidstats=peers.AUC["rapidstats"])
TIED_EXPORT = EXPORT | exported(**{"polars-ds": peers.AUC["polars-ds"]})
BOOTSTRAPS = on_rows({"rapidstats": peers.rapidstats_bootstrap, "SciPy": peers.scipy_bootstrap})
MATRICES = on_rows({"rapidstats": peers.rapidstats_matrix, "polars-ds": peers.polars_ds_matrix}, threshold)
OWN_AUC = {"`arrayAUC`": lambda place: list(place.own_auc())}

CASES = [
    Case("AUC, tied", AUC, on_rows(peers.AUC), TIED),
    Case("AUC, distinct", AUC, on_rows(peers.AUC), DISTINCT),
    Case("AUC, `digits=4`", DIGITS, on_rows({"rapidstats": peers.AUC["rapidstats"]}), DISTINCT, tolerance=1e-4),
    Case("AUC, weights", macro("roc_auc", "auc", weight="w"), on_rows(peers.WEIGHTED_AUC)),
    Case("AUC, 10 groups", macro("roc_auc", "auc", group_by="g"), on_rows(peers.GROUPED_AUC)),
    Case("AUC and average precision", AREAS, on_rows({"polars-ds": peers.areas})),
    Case("`best_threshold`", BEST, on_rows({"polars-ds": peers.youden_j})),
    Case("`roc_curve`", macro("roc_curve", "sensitivity fpr"), on_rows({"polars-ds": peers.curve})),
    Case("`roc_curve`, 200 `points`", thinned_area, on_rows({"polars-ds": peers.thinned_area}), tolerance=1e-3),
    Case("`lift_table`", macro("lift_table", "gain"), on_rows({"rapidstats": peers.gains}), DISTINCT, tolerance=1e-4),
    Case(
        "Quantile bins",
        macro("calibration_curve", "observed_rate mean_score", strategy="quantile"),
        on_rows({"scikit-learn": peers.quantile_bins}),
        PROBABILITIES,
        tolerance=1e-4,
    ),
    Case("`confusion_matrix`", macro("confusion_matrix", "tp fp", threshold=threshold), MATRICES, tolerance=1e-5),
    Case(
        "`calibration_summary`",
        macro("calibration_summary", "brier log_loss"),
        on_rows({"polars-ds": peers.losses}),
        PROBABILITIES,
        tolerance=1e-4,
    ),
    Case(
        "`calibrate`",
        macro("calibrate", "calibrated", fit=lambda place: place.fit),
        {"NumPy": lambda place: peers.calibrated(place.frame)},
        PROBABILITIES,
    ),
    Case("AUC from CSV", lambda place: [place.evaluate(place.csv).auc], from_file("csv")),
    Case("AUC from Parquet", lambda place: [place.evaluate(place.parquet).auc], from_file("parquet")),
    Case("AUC by the command, Parquet", lambda place: [place.command(place.parquet)], {"rapidstats": script}),
    Case("AUC of arrays, many calls", small_call, on_rows({"scikit-learn": peers.sklearn_auc}), size=1000),
    Case(
        "`metric_table`",
        lambda place: [next(row["value"] for row in place.evaluate().metric_table() if row["metric"] == "auc")],
        {"our `summary`": macro("summary", "auc")},
    ),
    *(
        Case(
            f"2,000 resamples, {name}",
            macro("metric_table", "low high", metrics=["auc"], resamples=peers.RESAMPLES),
            BOOTSTRAPS,
            (kind,),
            size=size,
            tolerance=0.03,
        )
        for size in (1000, 100_000)
        for name, kind in zip(("distinct", "tied"), ONE_OF_EACH, strict=True)
    ),
    Case(
        "`score_drift`",
        macro("score_drift", "wasserstein", reference="is_reference"),
        {"NannyML": Monitor("nannyml_drift"), "Evidently": Monitor("evidently_drift")},
        ONE_OF_EACH,
        tolerance=0.05,
    ),
    Case(
        "`score_drift`, `digits=4`",
        macro("score_drift", "wasserstein", reference="is_reference", digits=4),
        {"NannyML": Monitor("nannyml_drift")},
        ONE_OF_EACH[:1],
        tolerance=0.05,
    ),
    Case(
        "`estimated_metrics`, with its fit",
        estimated_auc,
        {"NannyML": Monitor("nannyml_estimate")},
        PROBABILITIES[:1],
        size=1_000_000,
        tolerance=0.01,
    ),
    Case(
        "`weak_slices`, 50 slices",
        macro("weak_slices", "value", slice_by=["g", "h"], metric="recall", threshold=threshold, min_cases=1),
        on_rows({"Fairlearn": peers.recall_by_slice}, threshold),
        ONE_OF_EACH,
        size=1_000_000,
    ),
    Case("AUC, tied", AUC, TIED_EXPORT, TIED, "PostgreSQL"),
    Case("AUC, distinct", AUC, EXPORT, DISTINCT, "PostgreSQL"),
    Case("AUC, `digits=4`", DIGITS, EXPORT, DISTINCT, "PostgreSQL", tolerance=1e-4),
    Case("`best_threshold`", BEST, exported(**{"polars-ds": peers.youden_j}), DISTINCT, "PostgreSQL"),
    Case("AUC, tied", AUC, OWN_AUC, TIED, "ClickHouse"),
    Case("AUC, distinct", AUC, OWN_AUC, DISTINCT, "ClickHouse"),
    Case("AUC, `digits=4`", DIGITS, EXPORT, DISTINCT, "ClickHouse", tolerance=1e-4),
    Case("AUC, tied", AUC, {"its evaluator": lambda place: place.own_auc()}, TIED, "Spark"),
    Case("AUC, distinct", AUC, EXPORT, DISTINCT, "Spark"),
    Case("AUC, `digits=4`", DIGITS, EXPORT, DISTINCT, "Spark", tolerance=1e-4),
    *(
        case
        for place in ("MySQL", "Trino")
        for case in (
            Case("AUC", AUC, EXPORT, ONE_OF_EACH, place),
            Case("AUC, `digits=4`", DIGITS, EXPORT, DISTINCT[:1], place, tolerance=1e-4),
        )
    ),
]
