"""Estimates with their intervals, one under another."""

from sqlroc.present.charts.estimates import Estimates
from sqlroc.present.charts.style import (
    COLOURS,
    DASHED,
    Spec,
    axis,
    data,
    layer,
    tooltip,
)
from sqlroc.present.curves import identity, require_at_most

_MOST_LINES = 500


def interval_lists(found: Estimates) -> Spec:
    """A list for each figure. Those of a lone curve share one list, if they are shares."""
    require_at_most(len(found.items), _MOST_LINES, "a chart of intervals", "lines")
    names, figures = found.names(found.keys), found.by_figure()
    places = {key: place for place, key in enumerate(names)}
    is_alone = len(names) == 1 and len(figures) > 1
    lists: dict[str, list[Spec]] = {}
    for figure, items in figures.items():
        is_share = items[0].guide != 1 and all(abs(end or 0) <= 1 for item in items for end in (item.value, item.high))
        has_roles = len({item.role for item in items}) > 1
        for item in sorted(items, key=lambda item: places[identity(item.row, found.keys)]):
            name = figure if is_alone else names[identity(item.row, found.keys)]
            point = item.point(name, with_role=has_roles) | {"guide": item.guide}
            lists.setdefault("" if is_alone and is_share else figure, []).append(point)
    specs = [_list(points, next(iter(names.values())) if is_alone else title) for title, points in lists.items()]
    return {"concat": specs, "columns": 1, "spacing": 20, "align": "each"} if specs[1:] else specs[0]


def _list(points: list[Spec], title: str) -> Spec:
    """One line each: a dot, its interval, and the figures at the right."""
    # With no interval to judge it by, a small gap would look large on an axis that is cut.
    x = axis("value", title or None, zero=all(point["low"] is None for point in points))
    look = {"title": None, "domain": False, "ticks": False, "labelPadding": 8, "grid": True}
    y = {"field": "name", "type": "nominal", "scale": {"domain": [point["name"] for point in points]}, "axis": look}
    rows, guides = data(points), {point["guide"] for point in points}
    dot = {"x": x, "y": y, "tooltip": tooltip("name", "figure", "estimate")}
    tint = {"expr": f"datum.stands_out ? '{COLOURS[1]}' : '{COLOURS[0]}'"}
    layers = [
        layer(data([{"value": guide} for guide in guides if len(guides) == 1]), "rule", {"x": x}, **DASHED),
        layer(rows, "rule", dot | {"x": x | {"field": "low"}, "x2": {"field": "high"}}, color=tint, strokeWidth=2),
        layer(rows, "circle", dot, color=tint, size={"expr": "datum.stands_out ? 110 : 45"}, opacity=1),
        layer(rows, "text", {"y": y, "text": {"field": "estimate"}}, x="width", dx=12, align="left"),
    ]
    return {"layer": layers, "width": 340, "height": 24 * max(len(points), 1.5), "usermeta": {"narrowest": 560}}
