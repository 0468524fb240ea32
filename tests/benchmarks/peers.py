"""Each peer's way to each answer, from a Polars frame whose label is a boolean or a number.

Numeric Polars columns become NumPy arrays without a copy, so each library reads its own kind of table.
"""

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors
from fairlearn.metrics import MetricFrame
from scipy import stats
from sklearn import calibration, metrics

KNOTS = np.linspace(0, 1, 200), np.linspace(0, 1, 200) ** 2
RESAMPLES = 2000
POINTS = 200


def arrays(frame):
    scores = frame["p"] if frame["p"].dtype.is_float() else frame["p"].cast(float)
    return frame["y"].to_numpy(), scores.to_numpy()


def unnested(frame, expression):
    return frame.select(expression.alias("out")).unnest("out")


AUC = {
    "rapidstats": lambda frame: [rapidstats.metrics.roc_auc(frame["y"], frame["p"])],
    "scors": lambda frame: [scors.roc_auc(*arrays(frame))],
    "polars-ds": lambda frame: frame.select(polars_ds.query_roc_auc("y", "p")).row(0),
}
WEIGHTED_AUC = {
    "rapidstats": lambda frame: [rapidstats.metrics.roc_auc(frame["y"], frame["p"], frame["w"])],
}
GROUPED_AUC = {
    "polars-ds": lambda frame: [frame.group_by("g").agg(polars_ds.query_roc_auc("y", "p").alias("auc"))["auc"]],
    "scors": lambda frame: [[scors.roc_auc(*arrays(part)) for part in frame.partition_by("g")]],
}


def sklearn_auc(frame):
    return [metrics.roc_auc_score(*arrays(frame))]


def areas(frame):
    return (
        unnested(frame, polars_ds.query_binary_metrics("y", pl.col("p").cast(float)))
        .select("roc_auc", "avg_precision")
        .row(0)
    )


def curve(frame):
    """polars-ds is the fastest to a whole curve."""
    rates = unnested(frame, polars_ds.query_tpr_fpr("y", "p"))
    return rates["tpr"].to_numpy(), rates["fpr"].to_numpy()


def youden_j(frame):
    recall, fpr = curve(frame)
    return [np.max(recall - fpr)]


def thinned_area(frame):
    recall, fpr = (np.sort(rates, kind="stable") for rates in curve(frame))
    kept = np.searchsorted(recall + fpr, np.linspace(0, 2, POINTS)).clip(max=len(fpr) - 1)
    return [np.trapezoid(recall[kept], fpr[kept])]


def gains(frame):
    """rapidstats would order the bins by their names."""
    rates = rapidstats.metrics.capture_rate_at_quantiles(frame["y"], frame["p"], raw_quantiles=True)
    rates = rates.sort(pl.col("quantile").cast(str).str.extract(r"\((.*),").cast(float), descending=True)
    return [rates["capture_rate"].cum_sum() / rates["capture_rate"].sum()]


def quantile_bins(frame):
    return calibration.calibration_curve(*arrays(frame), n_bins=10, strategy="quantile")


def rapidstats_matrix(frame, threshold):
    matrix = rapidstats.metrics.confusion_matrix(frame["y"], frame["p"] >= threshold)
    return [matrix.tp, matrix.fp]


def polars_ds_matrix(frame, threshold):
    return unnested(frame, polars_ds.query_confusion_matrix("y", "p", threshold)).select("tp", "fp").row(0)


def losses(frame):
    y = pl.col("y").cast(float)
    return frame.select(polars_ds.query_l2(y, "p").alias("brier"), polars_ds.query_log_loss(y, "p")).row(0)


def calibrated(frame):
    return [np.interp(frame["p"], *KNOTS)]


def rapidstats_bootstrap(frame):
    low, _, high = rapidstats.Bootstrap(RESAMPLES, seed=0).roc_auc(frame["y"], frame["p"])
    return [low, high]


def scipy_bootstrap(frame):
    def auc(y, p):
        return scors.roc_auc(y.astype(bool), p)

    options = {"paired": True, "vectorized": False, "method": "percentile", "batch": 20, "rng": 0}
    return stats.bootstrap(arrays(frame), auc, n_resamples=RESAMPLES, **options).confidence_interval


def recall_by_slice(frame, threshold):
    y, p = arrays(frame)
    given = {"metrics": metrics.recall_score, "y_true": y.astype(int), "y_pred": (p >= threshold).astype(int)}
    return [np.concatenate([MetricFrame(**given, sensitive_features=frame[by].to_numpy()).by_group for by in "gh"])]
