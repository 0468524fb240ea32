"""The periods: what was observed, what the scores alone led one to expect, and how far they drifted."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sqlroc.present.curves import Row, value_text
from sqlroc.present.findings.parts import SIGNIFICANT, figure, grid, interval, metric_name, p_text
from sqlroc.present.findings.study import Curve, Study, for_model, rows_of
from sqlroc.present.formatting import amount, rate
from sqlroc.present.tables import Grid
from sqlroc.query.runner import Runner

METRICS = ("auc", "recall", "precision")
_MOST_PERIODS = 14
# The usual rule of thumb for the population stability index.
PSI_MODERATE, PSI_LARGE = 0.1, 0.25


class Trend:
    """Drift is from the first quarter of the periods. The last quarter of those with labels is tested for a change."""

    def __init__(self, study: Study) -> None:
        self.study = study
        given = study.given.inputs
        self.timing = {name: given[name] for name in ("time", "every", "rolling") if name in given and study.is_pooled}

    @cached_property
    def runner(self) -> Runner:
        return self.study.whole.replacing(self.timing | self.study.rounding)

    def periods(self, curve: Curve) -> list[Row]:
        """A row for each period: each metric with its interval and its estimate, the labelled cases, and the drift."""
        periods: dict[Any, dict[str, Any]] = {}
        for row in for_model(self._observed, curve):
            name, period = row["metric"], periods.setdefault(row["period"], {})
            period |= {name: row["value"], f"{name}_low": row["low"], f"{name}_high": row["high"]}
            period["labelled"] = row["n_positive"] + row["n_negative"]
        for row in for_model(self._estimated, curve):
            periods.setdefault(row["period"], {}).update({f"{name}_estimate": row.get(name) for name in METRICS})
        for row in for_model(self._drift, curve):
            periods.setdefault(row["period"], {}).update(psi=row["psi"])
        return [{"period": period, **periods[period]} for period in sorted(filter(None, periods))]

    def sentences(self, curve: Curve) -> list[str]:
        periods = self.periods(curve)
        return [text for text in (self._change(curve), self._drifted(periods), _unlabelled(periods)) if text]

    def table(self, curve: Curve) -> Grid:
        periods = self.periods(curve)
        is_estimated = any("auc_estimate" in row for row in periods)
        headers = ["period", "labelled"]
        cells = [[value_text(row["period"]), amount(row.get("labelled", 0))] for row in periods[-_MOST_PERIODS:]]
        for name in METRICS[:2]:
            headers += [metric_name(name), "95% interval", *["estimate"] * is_estimated]
            for line, row in zip(cells, periods[-_MOST_PERIODS:], strict=True):
                line += [figure(row.get(name)), interval(row, name)]
                line += [figure(row.get(f"{name}_estimate"))] * is_estimated
        cells = [[*line, figure(row.get("psi"))] for line, row in zip(cells, periods[-_MOST_PERIODS:], strict=True)]
        cut = f"The last {_MOST_PERIODS} of {len(periods):,} periods are shown. metric_table gives them all."
        return grid([*headers, "PSI"], cells, note=cut * (len(periods) > _MOST_PERIODS))

    def legend(self, curve: Curve) -> str:
        rolling = self.timing.get("rolling")
        window = f"Each result covers {rolling} periods, ending with its own. " if rolling else ""
        if not any("auc_estimate" in row for row in self.periods(curve)):
            return f"{window}An estimate without labels needs scores that are probabilities, and one threshold."
        return (
            f"{window}The estimate uses no labels. It holds if the probabilities are calibrated, "
            "and cannot see a change in how scores relate to outcomes."
        )

    def reference(self) -> str:
        return f"Each period against all those before {value_text(self.first_current)}."

    @cached_property
    def first_current(self) -> Any:
        """The first period after the reference, if there are two."""
        periods = sorted({row["period"] for row in self._observed} - {None})
        return periods[_quarter(periods)] if len(periods) > 1 else None

    @cached_property
    def first_recent(self) -> Any:
        periods = sorted({row["period"] for row in self._observed if row["n_positive"] or row["n_negative"]} - {None})
        return periods[-_quarter(periods)] if len(periods) > 1 else None

    @cached_property
    def _observed(self) -> list[Row]:
        return rows_of(self.runner, "metric_table", metrics=list(METRICS), threshold=self.study.threshold)

    @cached_property
    def _estimated(self) -> list[Row]:
        if self.study.has_threshold_column:
            return []
        return self.study.of_probabilities(self.runner, "estimated_metrics", judged=True)

    @cached_property
    def _drift(self) -> list[Row]:
        if self.first_current is None:
            return []
        return rows_of(self.runner, "report_drift", baseline=str(self.first_current))

    @cached_property
    def _changes(self) -> list[Row]:
        if self.first_recent is None:
            return []
        judging = {"metrics": list(METRICS), "threshold": self.study.threshold}
        return rows_of(self.runner, "report_change", baseline=str(self.first_recent), **judging)

    def _change(self, curve: Curve) -> str:
        tests = [row for row in for_model(self._changes, curve) if row["p_value"] is not None]
        if not tests:
            return "There are too few labelled periods to test for a change."
        since = f"From {value_text(self.first_recent)} on"
        changes = [
            f"{metric_name(row['metric'])} {'fell' if row['difference'] < 0 else 'rose'} "
            f"from {rate(row['value_b'])} to {rate(row['value_a'])} ({p_text(row['p_value'])})"
            for row in tests
            if row["p_value"] < SIGNIFICANT / len(METRICS)
        ]
        tested = ", ".join(metric_name(row["metric"]) for row in tests)
        return f"{since}, {'; '.join(changes) or f'nothing differs from before by more than noise ({tested})'}."

    def _drifted(self, periods: Sequence[Row]) -> str | None:
        latest = next((row for row in reversed(periods) if row.get("psi") is not None), None)
        if latest is None:
            return None
        size = "large" if latest["psi"] >= PSI_LARGE else "moderate" if latest["psi"] >= PSI_MODERATE else "small"
        return (
            f"Against the scores before {value_text(self.first_current)}, those of {value_text(latest['period'])} "
            f"have a PSI of {rate(latest['psi'])}: by the usual rule of thumb, a {size} shift."
        )


def _unlabelled(periods: Sequence[Row]) -> str | None:
    if not periods or periods[-1].get("labelled") or periods[-1].get("auc_estimate") is None:
        return None
    latest = periods[-1]
    return f"{value_text(latest['period'])} has no labels yet. Its AUC is estimated at {rate(latest['auc_estimate'])}."


def _quarter(periods: Sequence[Any]) -> int:
    return math.ceil(len(periods) / 4)
