"""Estimates with their intervals: a line with a band where they have an order, else one under another."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal

from sqlroc.present.charts.estimates import Estimate, Estimates, estimates_of
from sqlroc.present.charts.request import Request
from sqlroc.present.charts.style import (
    COLOURS,
    DASHED,
    Spec,
    axis,
    colour,
    data,
    finished,
    layer,
    legend_title,
    line_style,
    number,
    panels,
    tooltip,
)
from sqlroc.present.curves import MOST_CURVES, identity, require_at_most, short_names, value_text
from sqlroc.present.formatting import amount, printable, rate

_MOST_LINES = 500
_MOST_BANDS = 4
_MOST_NUMBERS_AS_NAMES = 12
_NOISE = 0.05


def estimate_chart(request: Request) -> Spec:
    found = estimates_of(request)
    ordered = _ordered_key(request, found)
    keys = [key for key in found.keys if key != ordered]
    names = short_names([item.row for item in found.items], keys)
    spec = _trends(found, ordered, keys, names) if ordered else _lists(found, names)
    by = ordered or legend_title(keys)
    title = f"{found.title} by {printable(by)}" if by and len(found.title.split()) < 4 else found.title
    tested = "Large marks: more than noise (Holm's p below 0.05)." if any(item.remark for item in found.items) else None
    rolling = request.result.runner.inputs.get("rolling")
    window = f"Each period's figure covers {rolling} periods, ending with it." if rolling else None
    return finished(spec, title, *found.notes, tested, window)


def _ordered_key(request: Request, found: Estimates) -> str | None:
    """The period, or else the first key that holds dates, or more numbers than read well as a list."""
    if "time" in request.result.runner.inputs:
        return "period"
    for key in found.keys:
        values = [item.row[key] for item in found.items if item.row[key] is not None]
        most_listed = 1 if key not in request.result.group_names else _MOST_NUMBERS_AS_NAMES
        are_numbers = all(isinstance(value, int | float | Decimal) for value in values)
        if (are_numbers and len(set(values)) > most_listed) or (all(map(_moment, values)) and len(set(values)) > 1):
            return key
    return None


def _point(item: Estimate, name: str) -> Spec:
    def shown(value: float | None) -> str:
        return amount(value) if value is not None and abs(value) >= 10 else rate(value)

    interval = "" if None in (item.low, item.high) else f" ({shown(item.low)} to {shown(item.high)})"
    p_holm = item.row.get("p_holm")
    return {
        "name": name,
        "figure": item.figure,
        "estimate": shown(item.value) + interval + (f", {item.remark}" if item.remark else ""),
        "is_clear": p_holm is not None and p_holm < _NOISE,
    } | {end: number(value) for end, value in (("value", item.value), ("low", item.low), ("high", item.high))}


def _by_figure(items: Sequence[Estimate]) -> dict[str, list[Estimate]]:
    figures: dict[str, list[Estimate]] = {}
    for item in items:
        figures.setdefault(item.figure, []).append(item)
    return figures


def _lists(found: Estimates, names: dict[str, str]) -> Spec:
    """A list for each figure. Those of a lone curve share one list, if they are shares."""
    require_at_most(len(found.items), _MOST_LINES, "a chart of intervals", "lines")
    figures = _by_figure(found.items)
    is_alone = len(names) == 1 and len(figures) > 1
    lists: dict[str, list[Spec]] = {}
    guides: dict[str, set[float | None]] = {}
    for figure, items in figures.items():
        is_share = all(abs(end or 0) <= 1 for item in items for end in (item.value, item.high)) and items[0].guide != 1
        title = "" if is_alone and is_share else figure
        places = {key: place for place, key in enumerate(names)}
        for item in sorted(items, key=lambda item: places[identity(item.row, found.keys)]):
            parts = figure if is_alone else names[identity(item.row, found.keys)], item.role if items[1:] else ""
            lists.setdefault(title, []).append(_point(item, ", ".join(filter(None, parts)) or figure))
            guides.setdefault(title, set()).add(item.guide)
    shown = next(iter(names.values())) if is_alone else ""
    specs = {
        title: _list(points, guides[title], (shown if is_alone else title) or None) for title, points in lists.items()
    }
    if len(specs) <= 1:
        return panels(specs, {})
    return {"concat": list(specs.values()), "columns": 1, "spacing": 20, "align": "all"}


def _list(points: list[Spec], guides: set[float | None], title: str | None) -> Spec:
    """One line each: a dot, its interval, and the figures at the right."""
    x = axis("value", title, zero=False)
    look = {"title": None, "domain": False, "ticks": False, "labelPadding": 8, "grid": True}
    y = {"field": "name", "type": "nominal", "scale": {"domain": [point["name"] for point in points]}, "axis": look}
    rows, tip = data(points), {"tooltip": tooltip("name", "figure", "estimate")}
    tint = {"expr": f"datum.is_clear ? '{COLOURS[1]}' : '{COLOURS[0]}'"}
    layers = [
        layer(data([{"value": guide} for guide in guides if len(guides) == 1]), "rule", {"x": x}, **DASHED),
        layer(
            rows, "rule", {"x": x | {"field": "low"}, "x2": {"field": "high"}, "y": y} | tip, color=tint, strokeWidth=2
        ),
        layer(
            rows, "circle", {"x": x, "y": y} | tip, color=tint, size={"expr": "datum.is_clear ? 150 : 55"}, opacity=1
        ),
        layer(rows, "text", {"y": y, "text": {"field": "estimate"}}, x="width", dx=12, align="left"),
    ]
    return {"layer": layers, "width": 340, "height": 24 * max(len(points), 1.5), "usermeta": {"narrowest": 600}}


def _trends(found: Estimates, key: str, keys: list[str], names: dict[str, str]) -> Spec:
    """A panel for each figure; and for each line too, where there are so many that their bands would hide them."""
    items = [item for item in found.items if item.row[key] is not None]
    figures = _by_figure(items)
    is_split = len(names) * len({item.role for item in items}) > _MOST_BANDS
    require_at_most(
        len(names) * len(figures) if is_split else 0, MOST_CURVES, "a trend", "panels; metric picks one figure"
    )
    x = _ordered_axis(key, [item.row[key] for item in items])

    def line(item: Estimate) -> str:
        return ", ".join(filter(None, ("" if is_split else names[identity(item.row, keys)], item.role)))

    lines = list(dict.fromkeys(map(line, items)))
    style = (
        line_style(lines, None if is_split else legend_title(keys))
        if lines[1:]
        else {"color": colour(lines, legend=False)}
    )
    specs = {}
    for figure, own in figures.items():
        ends = [end for item in own for end in map(number, (item.value, item.low, item.high)) if end is not None]
        scale = (
            {"domain": [min(ends), max(ends)], "nice": True} if is_split and ends else {"zero": figure in ("PSI", "KS")}
        )
        drawn: dict[str, list[Spec]] = {}
        for item in own:
            name = names[identity(item.row, keys)]
            point = _point(item, ", ".join(filter(None, (name, item.role))) or figure)
            title = figure if not is_split else name if len(figures) == 1 else f"{figure}: {name}"
            drawn.setdefault(title, []).append(
                point | {"curve": line(item), "at": _position(item.row[key]), "when": value_text(item.row[key])}
            )
        y = axis("value", figure if len(figures) == 1 and not is_split else None, **scale)
        guide = own[0].guide
        is_near = guide is not None and (guide != 0.5 or min(ends, default=1) < 0.6)
        specs |= {title: _trend(points, x, y, style, guide if is_near else None) for title, points in drawn.items()}
    return panels(
        specs,
        {"width": 560, "height": 280},
        {"width": 280, "height": 130} if is_split else {"width": 380, "height": 170},
    )


def _trend(points: list[Spec], x: Spec, y: Spec, style: Spec, guide: float | None) -> Spec:
    rows, tint = data(sorted(points, key=lambda point: point["at"] or 0)), {"color": style["color"]}
    moments = len({point["at"] for point in points})
    place, interval = {"x": x, "y": y}, {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}} | tint
    size = {"expr": f"datum.is_clear ? 110 : {28 if moments <= 60 else 4}"}
    return {
        "layer": [
            layer(data([{"value": guide}]), "rule", {"y": y}, clip=True, **DASHED),
            layer(rows, "area", interval, opacity=0.18) if moments > 1 else layer(rows, "rule", interval),
            layer(rows, "line", place | style, strokeWidth=2 if moments <= 60 else 1.2),
            layer(rows, "circle", place | tint, size=size, opacity=1),
            layer(
                rows,
                "circle",
                place | {"tooltip": tooltip("name", "when", "estimate")},
                size=120,
                opacity=0,
                aria=False,
            ),
        ]
    }


def _ordered_axis(key: str, values: Sequence[object]) -> Spec:
    moments = sorted({moment for value in values if (moment := _moment(value))})
    if not moments:
        places = [place for value in values if (place := _position(value)) is not None] or [0]
        is_wide = key == "k" and max(places) >= 30 * min(places)
        x = axis("at", printable(key), **{"type": "log"} if is_wide else {"zero": False}, nice=False, padding=8)
        return x | ({"axis": {"title": key, "values": sorted(set(places))}} if key == "k" else {})
    if (moments[-1] - moments[0]).days >= 120:
        ticks: Spec = {"format": "%b %Y", "tickCount": 5}
    else:
        hours = " %H:%M" if any(moment.time() != datetime.time() for moment in moments) else ""
        shown = moments[:: math.ceil(len(moments) / 5)]
        ticks = {"format": f"%-d %b{hours or ' %Y'}", "values": [_position(moment) for moment in shown]}
    title = None if key == "period" else printable(key)
    return {"field": "at", "type": "temporal", "scale": {"type": "utc", "padding": 8}, "axis": ticks | {"title": title}}


def _position(value: object) -> float | None:
    return moment.timestamp() * 1000 if (moment := _moment(value)) else number(value)


def _moment(value: object) -> datetime.datetime | None:
    """SQLite gives dates as text. Clock times are drawn as they read, whatever the viewer's zone."""
    if not isinstance(value, datetime.date) and not (isinstance(value, str) and value[4:5] == "-"):
        return None
    try:
        return datetime.datetime.fromisoformat(str(value)).replace(tzinfo=datetime.UTC)
    except ValueError:
        return None
