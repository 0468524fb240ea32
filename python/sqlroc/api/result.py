"""A result, with its chart and the ways to show it."""

from typing import TYPE_CHECKING

from sqlroc.query import result

if TYPE_CHECKING:
    from sqlroc.present.charts import Chart


class Result(result.Result):
    """A query that runs when its rows are first asked for. It is read once, and can be pickled."""

    def plot(self, kind: str | None = None) -> "Chart":
        """A chart to show or `save`. `kind` picks another view where a result has several."""
        from sqlroc.present.charts import chart_for

        return chart_for(self, kind)

    def _repr_html_(self) -> str:
        from sqlroc.present.notebook import result_as_html

        return result_as_html(self)

    def __repr__(self) -> str:
        from sqlroc.present.tables import result_as_text

        return result_as_text(self)
