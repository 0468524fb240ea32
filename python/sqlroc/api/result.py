"""A result, with its chart and the ways to show it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sqlroc.api.shown import Shown
from sqlroc.present.tables import Grid, Sheet, result_as_grids
from sqlroc.query import result

if TYPE_CHECKING:
    from sqlroc.present.charts import Chart


class Result(result.Result, Shown):
    """A query that runs when its rows are first asked for. It is read once, and can be pickled."""

    def plot(
        self,
        kind: str | None = None,
        *,
        metric: str | None = None,
        thresholds: Sequence[float | str] | None = None,
        confidence: float | None = None,
        plain: bool = False,
        size: tuple[float, float] | None = None,
    ) -> "Chart":
        """A chart to show or `save`.

        Arguments:
            kind: Another view, where a result has several.
            metric: The column that a chart of periods or slices draws.
            thresholds: Cut-offs to mark.
            confidence: Draws the ROC curve's confidence band at this level.
            plain: Black and white, for print.
            size: The figure's width and height in inches.
        """
        from sqlroc.present.charts import chart_for

        return chart_for(
            self,
            kind,
            self.defaults,
            metric=metric,
            thresholds=thresholds,
            confidence=confidence,
            plain=plain,
            size=size,
        )

    def grids(self, most_rows: int | None = None) -> list[Grid]:
        return result_as_grids(self, most_rows)

    def sheets(self) -> list[Sheet]:
        return [Sheet(self.macro, *self.table)]
