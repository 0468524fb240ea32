"""Groups and slices, all judged at the threshold of all rows. A weak one is named only where `weak_slices` finds it."""

from dataclasses import dataclass
from functools import cached_property

from sqlroc.errors import DataError
from sqlroc.present.curves import ALL_ROWS, MOST_CURVES, Row, curve_keys, identity, slice_name, value_text
from sqlroc.present.findings.parts import SIGNIFICANT, cut_note, figure, grid, interval, metric_name, p_text
from sqlroc.present.findings.study import CONFIDENCE, Curve, Study, for_model, rows_of
from sqlroc.present.formatting import amount, printable, rate
from sqlroc.present.tables import Grid
from sqlroc.query.needs import items_of
from sqlroc.query.runner import Runner

# A group whose scores have shifted keeps its AUC, and shows only at the shared threshold.
TESTED = ("auc", "recall", "specificity")
_MOST_SENTENCES, _MOST_SLICES = 3, 10


class Groups:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.names = study.given.group_names if study.is_pooled else []
        self.title = ", ".join(map(printable, self.names))

    @cached_property
    def runner(self) -> Runner:
        return self.study.whole.replacing({"group_by": self.study.given.inputs["group_by"]})

    @cached_property
    def rows(self) -> list[Row]:
        """Each group's areas, and its counts and rates at the shared threshold."""
        study, keys = self.study, curve_keys(self.runner)
        matrices = rows_of(self.runner, "confusion_matrix", threshold=study.threshold, **study.costs, **CONFIDENCE)
        judged = {identity(row, keys): row for row in matrices}
        return [{**judged[identity(row, keys)], **row} for row in rows_of(self.runner, "summary")]

    def table(self, curve: Curve) -> Grid:
        rows = for_model(self.rows, curve)
        costs = {"cost a case": "expected_cost"} if self.study.costs else {}
        names = [[ALL_ROWS] + [""] * (len(self.names) - 1)]
        names += [[value_text(row[name]) for name in self.names] for row in rows[:MOST_CURVES]]
        cells = [
            [
                *name,
                *(amount(row[column]) for column in ("n_positive", "n_negative")),
                *(text for metric in ("auc", "recall") for text in (figure(row[metric]), interval(row, metric))),
                *(figure(row[column]) for column in ("specificity", "precision")),
                *(figure(row[column], amount) for column in costs.values()),
            ]
            for name, row in zip(names, [curve.row, *rows], strict=False)
        ]
        figures = ["positive", "negative", "AUC", "95% interval", "recall", "95% interval", "specificity", "precision"]
        headers = [*map(printable, self.names), *figures, *costs]
        return grid(headers, cells, len(self.names), cut_note(MOST_CURVES, len(rows), "groups", "summary"))


@dataclass
class Weakness:
    """The tests of one curve's slices. `weak` are worse than the other rows by more than noise, the clearest first."""

    weak: list[Row]
    tried: int
    obstacle: str | None

    def sentences(self) -> list[str]:
        if self.obstacle or not self.tried:
            return [f"No group was tested against the others: {self.obstacle or 'too few have enough cases.'}"]
        if not self.weak:
            tested = ", ".join(map(metric_name, TESTED))
            return [f"No slice is weaker than the other rows by more than noise ({self.tried:,} tested, on {tested})."]
        by_slice: dict[str, list[Row]] = {}
        for row in self.weak:
            by_slice.setdefault(slice_name(row), []).append(row)
        said = [
            f"{name} is weaker than the other rows: {'; '.join(map(_shortfall, rows))}."
            for name, rows in list(by_slice.items())[:_MOST_SENTENCES]
        ]
        rest = len(by_slice) - _MOST_SENTENCES
        return [*said, f"So {'is' if rest == 1 else 'are'} {rest:,} more."] if rest > 0 else said

    def table(self) -> Grid:
        cells = [
            [
                slice_name(row),
                metric_name(row["metric"]),
                *(rate(row[column]) for column in ("value", "value_rest", "difference")),
                interval(row, "difference"),
                p_text(row["p_holm"]),
            ]
            for row in self.weak[:_MOST_SLICES]
        ]
        headers = ["slice", "metric", "value", "other rows", "difference", "95% interval", "Holm"]
        return grid(headers, cells, 2, cut_note(len(cells), len(self.weak), "findings", "weak_slices"))


class Slices:
    """Each value of each column of `group_by` and `slice_by`, against the other rows."""

    def __init__(self, study: Study) -> None:
        self.study = study
        given = [items_of(study.given.inputs.get(name)) for name in ("group_by", "slice_by")] if study.is_pooled else []
        self.columns = list(dict.fromkeys(column for columns in given for column in columns))

    @cached_property
    def runner(self) -> Runner:
        return self.study.whole.replacing({"slice_by": self.columns, **self.study.rounding})

    def weakness(self, curve: Curve) -> Weakness:
        rows, obstacle = self._tests
        tested = [row for row in for_model(rows, curve) if row["p_holm"] is not None]
        # Holm's p-value allows for the slices, and the stricter level for the metrics.
        weak = [row for row in tested if row["p_holm"] < SIGNIFICANT / len(TESTED) and row["difference"] < 0]
        return Weakness(sorted(weak, key=lambda row: row["p_value"]), len(set(map(slice_name, tested))), obstacle)

    @cached_property
    def _tests(self) -> tuple[list[Row], str | None]:
        judged = {"threshold": self.study.threshold}
        try:
            return [
                row
                for metric in TESTED
                for row in rows_of(self.runner, "weak_slices", metric=metric, **({} if metric == "auc" else judged))
            ], None
        except DataError as error:
            # Too many slices. The rest of the report still holds.
            return [], str(error)


def _shortfall(row: Row) -> str:
    values = f"{rate(row['value'])} against {rate(row['value_rest'])}"
    return f"{metric_name(row['metric'])} {values} (Holm-adjusted {p_text(row['p_holm'])})"
