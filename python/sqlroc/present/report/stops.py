"""The thresholds that the slider stops at, with the counts of all rows and of each group at every one."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from sqlroc.errors import SqlrocError
from sqlroc.present.curves import Row, identity, point_threshold, split
from sqlroc.present.findings.groups import Groups
from sqlroc.present.findings.study import CONFIDENCE, COUNTS, Curve, Study, for_model, rows_of
from sqlroc.query.opening import open_runner

TOO_LARGE = (
    "the report would be over 2 MB. Use fewer groups or models, or pass digits, which gives the curves fewer corners."
)
_POINTS_IN_ALL, _FEWEST_POINTS, _MOST_POINTS = 6000, 100, 1000
_MOST_STOPS = 20_000
_MOST_LISTED = 2000


@dataclass
class Stops:
    """`rows` run from the strictest threshold to the loosest, each with its `text`. The slider starts at `opening`.

    The row of a column of thresholds lies `apart` from the curve.
    """

    curve: Curve
    rows: list[Row]
    opening: int
    apart: int | None = None

    @property
    def on_curve(self) -> list[Row]:
        return [row for place, row in enumerate(self.rows) if place != self.apart]

    def corners(self) -> list[Row]:
        """`report_corners` of these rows, which are few and hold every corner. It needs an engine with recursion."""
        places = [place for place in range(1, len(self.rows)) if place != self.apart]
        if not places:
            return []
        table = {count: [float(self.rows[place][count]) for place in places] for count in COUNTS}
        table["score"] = [-float(place) for place in places]
        runner, _ = open_runner(table, {name: name for name in table}, {})
        corners = rows_of(runner, "report_corners")
        return [{"place": -int(row["threshold"] or 0), "price": row["price"]} for row in corners]

    def by_group(self, groups: Groups) -> list[list[Row]]:
        """For each of the curve's groups, its row at each stop."""
        study, judged = groups.study, for_model(groups.rows, self.curve)
        runner = study.alone(groups.runner, self.curve)
        thresholds = [row["threshold"] for place, row in enumerate(self.rows) if place != self.opening]
        found: list[Row] = []
        for start in range(0, len(thresholds), _MOST_LISTED):
            listed = thresholds[start : start + _MOST_LISTED]
            found += rows_of(runner, "threshold_metrics", thresholds=listed, **study.costs, **CONFIDENCE)
        others = split(for_model(found, self.curve), groups.names)
        return [
            [*own[: self.opening], row, *own[self.opening :]]
            for row in judged
            for own in [others.get(identity(row, groups.names), [])]
        ]


def read_stops(study: Study, lines: int) -> list[Stops]:
    """The page's `lines` share a number of points, so that it stays small."""
    points = max(_FEWEST_POINTS, min(_MOST_POINTS, _POINTS_IN_ALL // lines))
    rows = rows_of(study.whole, "report_stops", points=points, **study.costs)
    if len(rows) > _MOST_STOPS:
        raise SqlrocError(TOO_LARGE)
    by_curve = split([{**row, "text": point_threshold(study.whole, row)} for row in rows], study.keys)
    return [_with_judged(study, curve, by_curve[identity(curve.row, study.keys)]) for curve in study.curves]


def _with_judged(study: Study, curve: Curve, rows: Sequence[Row]) -> Stops:
    """Puts the threshold that the findings speak of among the stops, in place of one with the same counts."""
    judged = {"point_score": curve.row["threshold"], **curve.row, "text": curve.text}
    after = max(1, bisect(rows, _flagged(judged) * (1 + 1e-12), key=_flagged))
    if study.has_threshold_column:
        return Stops(curve, [*rows[:after], judged, *rows[after:]], after, apart=after)
    same = [place for place, row in enumerate(rows) if all(_is_near(row[count], judged[count]) for count in COUNTS)]
    own = [place for place in same if rows[place]["threshold"] == judged["threshold"]]
    # The stop that flags nobody stays, beside a given threshold that happens to flag nobody too.
    start = next(iter(own or [place for place in same if place]), None)
    if isinstance(judged["point_score"], str):
        judged["point_score"] = rows[after - 1 if start is None else start]["point_score"]
    if start is None:
        return Stops(curve, [*rows[:after], judged, *rows[after:]], after)
    return Stops(curve, [*rows[:start], judged, *rows[start + 1 :]], start)


def _flagged(row: Row) -> float:
    return float(row["tp"] + row["fp"])


def _is_near(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-12)
