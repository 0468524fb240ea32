"""The periods: what was observed, what the scores alone led one to expect, and how far they drifted."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from sqlroc.present.curves import Row
from sqlroc.present.findings.parts import SIGNIFICANT, cut_note, figure, grid, interval, metric_name, p_text
from sqlroc.present.findings.study import Curve, Study, for_model, rows_of
from sqlroc.present.formatting import amount, rate
from sqlroc.present.tables import Grid
from sqlroc.query.runner import Runner

METRICS = ("auc", "recall", "precision")
_PRINTED = METRICS[:2]
_MOST_PERIODS = 14
# The usual rule of thumb for the population stability index.
PSI_MODERATE, PSI_LARGE = 0.1, 0.25
# With fewer cases on a side, noise alone often gives a moderate PSI.
_FEW_FOR_PSI = 350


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
            periods.setdefault(row["period"], {}).update(
                psi=row["psi"], scored=min(row["n_current"], row["n_reference"])
            )
        return [{"period": period, **periods[period]} for period in sorted(filter(None, periods))]

    def sentences(self, curve: Curve) -> list[str]:
        periods = self.periods(curve)
        return [text for text in (self._change(curve), self._drifted(periods), _estimate(periods)) if text]

    def table(self, curve: Curve) -> Grid:
        periods = self.periods(curve)
        is_estimated = _is_estimated(periods)

        def line(row: Row) -> Iterator[str]:
            yield from (str(row["period"]), amount(row.get("labelled", 0)))
            for name in _PRINTED:
                yield from (figure(row.get(name)), interval(row, name))
                yield from [figure(row.get(f"{name}_estimate"))] if is_estimated else []
            yield figure(row.get("psi"))

        beside = ["95% interval", "estimate"] if is_estimated else ["95% interval"]
        headers = ["period", "labelled", *(text for name in _PRINTED for text in (metric_name(name), *beside)), "PSI"]
        cells = [list(line(row)) for row in periods[-_MOST_PERIODS:]]
        return grid(headers, cells, note=cut_note(len(cells), len(periods), "periods", "metric_table", "last"))

    def legend(self, curve: Curve) -> str:
        rolling = self.timing.get("rolling")
        window = f"Each result covers {rolling} periods, ending with its own. " if rolling else ""
        if not _is_estimated(self.periods(curve)):
            return f"{window}An estimate without labels needs scores that are probabilities, and one threshold."
        return (
            f"{window}The estimate uses no labels. It holds if the probabilities are calibrated, "
            "and cannot see a change in how scores relate to outcomes."
        )

    def reference(self) -> str:
        return f"Each period against all those before {self.first_current}."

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
        since = f"From {self.first_recent} on"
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
        psi = latest["psi"]
        size = "a large" if psi >= PSI_LARGE else "a moderate" if psi >= PSI_MODERATE else "little or no"
        reading = f"by the usual rule of thumb, {size} shift"
        if psi >= PSI_MODERATE and latest["scored"] < _FEW_FOR_PSI:
            reading = "with so few cases, that may be noise"
        return (
            f"Against the scores before {self.first_current}, those of {latest['period']} "
            f"have a PSI of {rate(psi)}: {reading}."
        )


def _estimate(periods: Sequence[Row]) -> str | None:
    """The latest estimate that awaits its labels, and how the last one that has them turned out."""
    estimated = [row for row in periods if row.get("auc_estimate") is not None]
    said = [
        f"For {row['period']}, the scores alone gave an AUC of {rate(row['auc_estimate'])}, "
        f"and the labels {rate(row['auc'])} ({interval(row, 'auc')})."
        for row in [own for own in estimated if own.get("auc_low") is not None][-1:]
    ]
    said += [
        f"For {row['period']}, which has no labels yet, they give {rate(row['auc_estimate'])}."
        if said
        else f"For {row['period']}, the scores alone give an AUC of {rate(row['auc_estimate'])}."
        for row in estimated[-1:]
        if not row.get("labelled")
    ]
    return " ".join(said) or None


def _is_estimated(periods: Sequence[Row]) -> bool:
    return any("auc_estimate" in row for row in periods)


def _quarter(periods: Sequence[Any]) -> int:
    return math.ceil(len(periods) / 4)
