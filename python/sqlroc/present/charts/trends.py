"""Estimates along a period, a date or a number: a line, with a band for its interval."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal

from sqlroc.present.charts.estimates import Estimates
from sqlroc.present.charts.style import (
    COLOURS,
    DASHED,
    Spec,
    axis,
    data,
    layer,
    legend_title,
    line_style,
    number,
    panels,
    tooltip,
)
from sqlroc.present.curves import MOST_CURVES, identity, require_at_most, value_text
from sqlroc.present.formatting import printable

_MOST_BANDS = 4
_MOST_DOTS = 60
_MOST_NUMBERS_AS_NAMES = 12
_SIZES = {"width": 560, "height": 280}, {"width": 340, "height": 160}


def ordered_key(found: Estimates) -> str | None:
    """The first key that holds dates, or more numbers than read well as a list."""
    for key in found.keys:
        values = [item.row[key] for item in found.items if item.row[key] is not None]
        if all(isinstance(value, int | float | Decimal) for value in values):
            if len(set(values)) > (1 if key == "k" else _MOST_NUMBERS_AS_NAMES):
                return key
        elif key != "slice_value" and all(map(_moment, values)) and len(set(values)) > 1:
            return key
    return None


def trends(found: Estimates, key: str) -> Spec:
    """A panel for each figure; and for each curve too, where there are so many that their bands would hide them."""
    keys = [other for other in found.keys if other != key]
    names, figures = found.names(keys), found.by_figure()
    is_split = len(names) * len({item.role for item in found.items}) > _MOST_BANDS
    if is_split:
        require_at_most(len(names) * len(figures), MOST_CURVES, "a trend", "panels (metric picks one figure)")
    drawn: dict[str, list[Spec]] = {}
    for item in found.items:
        if item.row[key] is not None:
            name = names[identity(item.row, keys)]
            title = item.figure if not is_split else name if len(figures) == 1 else f"{item.figure}: {name}"
            place = {"at": _position(item.row[key]), "when": value_text(item.row[key])}
            drawn.setdefault(title, []).append(
                item.point(name) | place | {"curve": item.named("" if is_split else name)}
            )
    lines = list(dict.fromkeys(point["curve"] for points in drawn.values() for point in points))
    style = line_style(lines, None if is_split else legend_title(keys)) if lines[1:] else {}
    x = ordered_axis(key, [item.row[key] for item in found.items])
    specs = {}
    for title, points in drawn.items():
        items = figures[points[0]["figure"]]
        ends = [end for item in items for end in map(number, (item.value, item.low, item.high)) if end is not None]
        # The panels of one figure share its scale. Chance would flatten a line that stays far above it.
        guide = None if items[0].guide == 0.5 and min(ends, default=1) > 0.6 else items[0].guide
        ends += [] if guide is None else [guide]
        scale = {"domain": [min(ends), max(ends)], "nice": True} if ends else {}
        specs[title] = trend(points, x, axis("value", title if len(drawn) == 1 else None, **scale), style, guide)
    return panels(specs, *_SIZES)


def trend(points: Sequence[Spec], x: Spec, y: Spec, style: Spec, guide: float | None = None) -> Spec:
    """A point has: name, at, when (text), value, low, high, estimate (text), and what `style` reads."""
    rows, moments = data(points), len({point["at"] for point in points})
    place = {"x": x, "y": y} | ({"color": style["color"]} if style else {})
    look: Spec = {} if style else {"color": COLOURS[0]}
    interval = place | {"y": y | {"field": "low"}, "y2": {"field": "high"}}
    size = {"expr": f"datum.stands_out ? 110 : {28 if moments <= _MOST_DOTS else 4}"}
    tip = {"x": x, "y": y, "tooltip": tooltip("name", "when", "estimate")}
    layers = [
        layer(data([{"value": guide}]), "rule", {"y": y}, **DASHED),
        layer(rows, "area", interval, opacity=0.18, **look) if moments > 1 else layer(rows, "rule", interval, **look),
        layer(rows, "line", place | style, strokeWidth=2 if moments <= _MOST_DOTS else 1.2, **look),
        layer(rows, "circle", place, size=size, opacity=1, **look),
        layer(rows, "circle", tip, size=120, opacity=0, aria=False),
    ]
    return {"layer": layers}


def ordered_axis(key: str, values: Sequence[object]) -> Spec:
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
