"""The look that all charts share, and the Vega-Lite pieces that they are built from.

Field names are always our own. The user's text goes only into data values and into the titles of
charts, axes and legends, never where Vega would read it as a path or an expression, unless as JSON.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from sqlroc.present.charts.vega import SCHEMA
from sqlroc.present.formatting import printable

Spec = dict[str, Any]

# Okabe and Ito's palette for colour-blind readers, with olive for their yellow, which fades on white.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999933"]
DASHES = [[1, 0], [8, 3], [2, 2], [8, 3, 2, 3], [14, 4], [4, 6], [14, 3, 2, 3, 2, 3], [1, 5]]
INK, MUTED, GUIDE = "#1c2530", "#566270", "#8a94a0"
WIDE, SQUARE, PANEL = {"width": 480, "height": 300}, {"width": 360, "height": 360}, {"width": 320, "height": 190}
DASHED: Spec = {"color": GUIDE, "strokeDash": [4, 4], "strokeWidth": 1}

CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "title": {"anchor": "start", "color": INK, "fontSize": 15, "offset": 12, "subtitleColor": MUTED},
    "axis": {
        "labelColor": MUTED,
        "labelFontSize": 11,
        "labelLimit": 260,
        "titleColor": INK,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titleLimit": 420,
        "titlePadding": 8,
        "gridColor": "#e9edf1",
        "domainColor": "#c5ccd4",
        "tickColor": "#c5ccd4",
    },
    "axisQuantitative": {"tickCount": 6},
    "legend": {
        "labelColor": INK,
        "labelFontSize": 12,
        "labelLimit": 320,
        "symbolLimit": 100,
        "symbolOpacity": 1,
        "symbolStrokeWidth": 2.5,
        "titleColor": MUTED,
        "titleFontWeight": "normal",
    },
    "line": {"strokeWidth": 2, "strokeJoin": "round"},
    "text": {"color": INK, "fontSize": 11},
}


def finished(spec: Spec, title: str, *notes: str | None) -> Spec:
    heading: Spec = {"text": title, "subtitle": [note for note in notes if note]}
    description = " ".join([f"{title}.", *heading["subtitle"]])
    return {"$schema": SCHEMA, "config": CONFIG, "padding": 12, **spec, "title": heading, "description": description}


def panels(specs: Mapping[str, Spec], size: Spec = WIDE, small: Spec = PANEL) -> Spec:
    """One chart, or a titled small one for each name."""
    if not specs:
        return layer(data([{}]), "text", {}, text="There are no cases to draw.") | {"width": 240, "height": 40}
    if len(specs) == 1:
        return next(iter(specs.values())) | size
    titled = [
        spec | small | {"title": {"text": name, "fontSize": 12, "offset": 6, "frame": "group", "limit": small["width"]}}
        for name, spec in specs.items()
    ]
    return {"concat": titled, "columns": 2 if len(specs) in (2, 4) else 3, "spacing": 28}


def data(rows: Sequence[Mapping[str, Any]]) -> Spec:
    return {"values": list(rows)}


def number(value: Any) -> float | None:
    """A position on an axis. JSON has no infinity."""
    return None if value is None or not math.isfinite(value) else float(value)


def axis(field: str, title: str | None, **scale: Any) -> Spec:
    return {"field": field, "type": "quantitative", "axis": {"title": title}, "scale": scale}


def share_axis(field: str, title: str) -> Spec:
    return axis(field, title, domain=[0, 1]) | {"axis": {"title": title, "format": ".0%"}}


def colour(names: Sequence[str] | Spec, title: str | None = None, field: str = "curve", legend: bool = True) -> Spec:
    """A colour for each name. `names` may be an expression that a page fills in."""
    shown = ({"title": title} | ({"columns": 2} if len(names) > 20 else {})) if legend else None
    return {"field": field, "type": "nominal", "scale": {"domain": names, "range": COLOURS}, "legend": shown}


def legend_title(keys: Sequence[str]) -> str | None:
    named = ["slice" if key == "slice_column" else printable(key) for key in keys if key != "slice_value"]
    return ", ".join(named) or None


def line_style(names: Sequence[str] | Spec, title: str | None = None) -> Spec:
    """Colours, and dashes as well once the colours run out."""
    style = {"color": colour(names, title)}
    style["color"]["legend"]["symbolType"] = "stroke"
    if len(names) > len(COLOURS):
        dashes = [DASHES[place // len(COLOURS) % len(DASHES)] for place in range(len(names))]
        style["color"]["legend"]["symbolSize"] = 700
        style["strokeDash"] = style["color"] | {"scale": {"domain": names, "range": dashes}}
    return style


def layer(source: Spec, mark: str, encoding: Spec, transform: Sequence[Spec] = (), **look: Any) -> Spec:
    return {"data": source, "transform": list(transform), "mark": {"type": mark, **look}, "encoding": encoding}


def diagonal(x: Spec, y: Spec, start: float = 0) -> Spec:
    ends = data([{x["field"]: end, y["field"]: end} for end in (start, 1)])
    return layer(ends, "line", {"x": x, "y": y}, **DASHED)


def tooltip(*texts: str, **numbers: str) -> list[Spec]:
    """Fields shown as they are, then numbers with their formats."""
    return [{"field": field, "type": "nominal", "title": field.replace("_", " ")} for field in texts] + [
        {"field": field, "type": "quantitative", "format": form, "title": field.replace("_", " ")}
        for field, form in numbers.items()
    ]


def sequence(field: str = "order") -> Spec:
    return {"field": field, "type": "quantitative"}
