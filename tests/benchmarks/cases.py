"""What is timed: a covering selection of macros, data and ways in."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from benchmarks import peers
from benchmarks.data import CLASSES, MODELS, Data

LARGE = 10_000_000
EVERY_SIZE = (1_000, 100_000, LARGE)
TWO_SIZES = (1_000_000, LARGE)
TIED = Data("tied")


@dataclass
class Case:
    """The answers agree if the sums of the `compared` columns do. `way` is how sqlroc is called."""

    name: str
    macro: str
    peers: dict = field(default_factory=dict)
    compared: tuple = ("auc",)
    data: Data = field(default_factory=Data)
    inputs: dict = field(default_factory=dict)
    options: dict = field(default_factory=dict)
    way: str = "table"
    sizes: tuple = (LARGE,)

    @property
    def arguments(self):
        return {name: value for name, value in ({"score": "p", "label": "y"} | self.inputs).items() if value}

    @property
    def columns(self):
        named = [*self.arguments.values(), *(self.options.get(name) for name in ("between", "fold", "predicted"))]
        listed = [
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
            for value in named
        ]
        return [name for names in listed for name in names if name]


def auc(name, **details):
    return Case(name, "roc_auc", **{"peers": peers.AUC} | details)


def macro(name, compared, rivals=None, title=None, **details):
    return Case(title or f"`{name}`", name, rivals or {}, compared, **{"sizes": TWO_SIZES} | details)


COSTS = {"cost_fn": 5, "cost_fp": 1}
TWO = {"score": MODELS[:2]}
FAST_AUC = {name: peers.AUC[name] for name in ("rapidstats", "scors", "polars-ds")}
SKLEARN_AUC = {"export to scikit-learn": peers.AUC["scikit-learn"]}

CASES = [
    auc("AUC, three decimals", data=TIED, sizes=EVERY_SIZE),
    auc("AUC, distinct scores", sizes=EVERY_SIZE),
    Case(
        "AUC and average precision",
        "summary",
        peers.AUC_AND_AP,
        ("auc", "average_precision"),
        options={"confidence": None},
        sizes=EVERY_SIZE,
    ),
    Case(
        "Full ROC curve",
        "roc_curve",
        peers.curves(lambda recall, fpr, *_: [recall, fpr]),
        ("sensitivity", "fpr"),
        sizes=EVERY_SIZE,
    ),
    auc("AUC, FLOAT scores", data=Data("float"), peers=FAST_AUC),
    auc("AUC, skewed, 0.1% positives", data=Data("skewed", 0.001), peers=FAST_AUC),
    auc("AUC, sorted already", data=Data("sorted"), peers=FAST_AUC),
    auc("AUC, weights", inputs={"weight": "w"}, peers=peers.WEIGHTED_AUC),
    auc("AUC, weights, three decimals", inputs={"weight": "w"}, peers=peers.WEIGHTED_AUC, data=TIED),
    auc("AUC, 10 groups", inputs={"group_by": "g10"}, peers=peers.auc_by("g10")),
    auc("AUC, 10,000 groups", inputs={"group_by": "g10000"}, peers=peers.auc_by("g10000")),
    auc("AUC, 8 models", inputs={"score": MODELS}, peers=peers.AUC_OF_MODELS),
    *(
        auc(f"AUC, {scores}, {title}", data=data, way=way, peers=FAST_AUC, sizes=sizes)
        for way, title, sizes in [
            ("pandas", "from pandas", (1_000, LARGE)),
            ("parquet", "from Parquet", (LARGE,)),
            ("csv", "from CSV", (LARGE,)),
            ("command", "command on Parquet", (1_000, LARGE)),
            ("installed", "installed DuckDB macro", (LARGE,)),
            ("rendered", "dbt's rendering", (LARGE,)),
        ]
        for scores, data in [("three decimals", TIED), ("distinct", Data())]
    ),
    macro("summary", ("auc", "auc_se"), {"rocauc-comparison": peers.delong_variance}, "`summary`, with the interval"),
    macro(
        "partial_auc",
        ("partial_auc_standardized",),
        {
            "scikit-learn": lambda frame: [peers.sklearn_metric("roc_auc_score", frame, max_fpr=0.1)],
            "scors": lambda frame: [peers.scors_metric("roc_auc", frame, max_fpr=0.1)],
        },
        options={"min_specificity": 0.9},
    ),
    macro(
        "threshold_metrics",
        ("recall", "mcc"),
        {"rapidstats": lambda frame: peers.rapidstats_rates(frame, peers.RATES)[:2]},
    ),
    macro(
        "threshold_metrics",
        ("recall",),
        {"rapidstats": lambda frame: peers.rapidstats_rates(frame, ["tpr"], peers.GRID[9:90])},
        "`threshold_metrics`, 81 listed",
        options={"thresholds": peers.GRID[9:90]},
    ),
    macro(
        "pr_curve",
        ("recall",),
        {"scikit-learn": lambda frame: [peers.sklearn_metric("precision_recall_curve", frame)[1]]},
    ),
    macro(
        "cost_curve",
        ("total_cost",),
        peers.curves(lambda recall, fpr, p, n: [5 * p * (1 - recall) + n * fpr]),
        options=COSTS,
    ),
    macro("best_threshold", ("youden_j",), peers.curves(lambda recall, fpr, *_: [np.max(recall - fpr)])),
    macro(
        "confusion_matrix",
        ("tp", "fp"),
        {
            "rapidstats": peers.rapidstats_matrix,
            "polars-ds": lambda frame: peers.polars_ds_struct(frame, "query_confusion_matrix").select("tp", "fp"),
        },
        options={"threshold": 0.5},
    ),
    macro(
        "score_counts",
        ("positives",),
        {"Polars": lambda frame: [frame.group_by((pl.col("p") * 1000).floor()).agg(pl.sum("y"), pl.len())["y"]]},
        options={"decimals": 3},
    ),
    macro("lift_table", ("gain",), {"rapidstats": peers.rapidstats_gains}),
    macro("decision_curve", ()),
    macro("cross_validated_threshold", (), options={"fold": "g5"}),
    macro("leaderboard", (), inputs=TWO, options={"threshold": 0.5}),
    macro("compare_models", ("z",), {"rocauc-comparison": peers.delong_test}, inputs=TWO),
    macro("compare_groups", (), options={"between": "g5"}),
    macro("roc_crossings", (), inputs=TWO),
    macro("calibration_curve", ("observed_rate", "mean_score"), {"scikit-learn": peers.sklearn_reliability}),
    macro(
        "calibration_summary",
        ("brier", "log_loss"),
        {
            "scikit-learn": lambda frame: [
                peers.sklearn_metric(name, frame) for name in ("brier_score_loss", "log_loss")
            ],
            "polars-ds": lambda frame: frame.select(
                peers.polars_ds("query_l2", "y", "p").alias("a"), peers.polars_ds("query_log_loss", "y", "p")
            ),
        },
    ),
    macro(
        "fit_isotonic",
        ("probability",),
        {"scikit-learn": peers.sklearn_isotonic, "polars-ds": peers.polars_ds_isotonic},
    ),
    macro("fit_platt", ("slope",), {"scikit-learn": peers.sklearn_platt}),
    macro(
        "calibrate",
        ("calibrated",),
        {"NumPy": lambda frame: [np.interp(frame["p"], *peers.KNOTS)]},
        options={"fit": "fit"},
    ),
    macro(
        "classification_report",
        ("f1",),
        {"scikit-learn": peers.sklearn_classes},
        inputs={"score": None, "label": "kind"},
        options={"predicted": "guess"},
    ),
    macro(
        "multiclass_auc",
        ("auc",),
        {"scikit-learn": peers.sklearn_multiclass},
        inputs={"score": dict(enumerate(CLASSES)), "label": "kind"},
    ),
    *(
        auc(f"AUC, {scores}, on {title}", data=data, way=way, peers=SKLEARN_AUC | more)
        for way, title, more in [("postgres", "PostgreSQL", {}), ("spark", "Spark", {"Spark's evaluator": None})]
        for scores, data in [("three decimals", TIED), ("distinct", Data())]
    ),
]
