"""Charts of results, as Vega-Lite."""

from sqlroc.present.charts.chart import Chart
from sqlroc.present.charts.kinds import chart_for

__all__ = ["Chart", "chart_for"]
