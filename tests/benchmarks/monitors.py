"""Times NannyML or Evidently, whose pins need an environment of their own: monitors FUNCTION PARQUET."""

import json
import os
import sys

import polars as pl

from benchmarks.shapes import with_plain_label
from benchmarks.timing import measure

os.environ.update(DO_NOT_TRACK="1", NML_DISABLE_USAGE_LOGGING="1", EVIDENTLY_DISABLE_TELEMETRY="1")


def nannyml_drift(reference, current):
    """By default it estimates both distances from a histogram of the reference."""
    import nannyml

    def call():
        methods = ["kolmogorov_smirnov", "wasserstein"]
        calculator = nannyml.UnivariateDriftCalculator(["p"], continuous_methods=methods, chunk_number=1)
        return [
            calculator.fit(reference).calculate(current).filter(period="analysis").to_df()["p"][methods[1]]["value"]
        ]

    return call


def evidently_drift(reference, current):
    from evidently import DataDefinition, Dataset, Report
    from evidently.metrics import ValueDrift

    def call():
        sides = [
            Dataset.from_pandas(side[["p"]], DataDefinition(numerical_columns=["p"])) for side in (current, reference)
        ]
        report = Report([ValueDrift(column="p", method="wasserstein")]).run(*sides)
        # It divides by the reference's spread, or by 0.001 if that is more.
        return [report.dict()["metrics"][0]["value"] * max(reference["p"].std(), 0.001)]

    return call


def nannyml_estimate(reference, current):
    import nannyml

    def call():
        columns = {"y_pred_proba": "p", "y_true": "y", "problem_type": "classification_binary"}
        estimator = nannyml.CBPE(metrics=["roc_auc"], y_pred=None, chunk_number=1, **columns).fit(reference)
        return [estimator.estimate(current[["p"]]).filter(period="analysis").to_df()["roc_auc"]["value"]]

    return call


if __name__ == "__main__":
    frame = with_plain_label(pl.read_parquet(sys.argv[2])).cast({"y": int})
    halves = [frame.filter(is_reference=side).select("p", "y").to_pandas() for side in (True, False)]
    print(json.dumps(measure(globals()[sys.argv[1]](*halves))))
