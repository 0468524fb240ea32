"""The chart of any result that has estimates: a trend where they have an order, else a list."""

from sqlroc.present.charts.estimates import estimates_of
from sqlroc.present.charts.interval_lists import interval_lists
from sqlroc.present.charts.request import Request
from sqlroc.present.charts.style import (
    Spec,
    finished,
    legend_title,
    panels,
)
from sqlroc.present.charts.trends import ordered_key, trends
from sqlroc.present.formatting import printable


def estimate_chart(request: Request) -> Spec:
    found, inputs = estimates_of(request), request.result.runner.inputs
    if not found.items:
        return finished(panels({}), found.title)
    if "time" in inputs:
        every = inputs.get("every", "day")
        window = (
            f"Each figure covers {inputs['rolling']} {every}s, ending with its own." if "rolling" in inputs else None
        )
        return finished(trends(found, "period"), found.title_by(every), *found.notes, window)
    if key := ordered_key(found):
        return finished(trends(found, key), found.title_by(printable(key)), *found.notes)
    return finished(interval_lists(found), found.title_by(legend_title(found.keys)), *found.notes)
