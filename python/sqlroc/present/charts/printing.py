"""A finished chart made fit for print: black and white, and of a set size."""

import copy
import numbers
from collections.abc import Iterator, Sequence

from sqlroc.errors import ArgumentError
from sqlroc.present.charts.style import DASHES, INK, Spec
from sqlroc.present.curves import require_at_most

POINTS_PER_INCH = 72
_INCHES = (2, 30)
_GREYS = {"bar": ["#e4e4e4", "#b8b8b8", "#848484"], "rect": ["#b8b8b8", "black"]}


def in_black_and_white(chart: Spec) -> Spec:
    """Dashes tell lines apart, and greys areas. The title goes, as a paper has its own caption."""
    spec = copy.deepcopy(chart)
    del spec["title"]
    for part in _layers(spec):
        mark, encoding = part["mark"], part["encoding"]
        for paint in {"color", "stroke"} & set(mark):
            if isinstance(mark[paint], dict) and "white" in mark[paint]["expr"]:
                mark[paint] = {"expr": mark[paint]["expr"].replace(INK, "black")}
            elif mark[paint] != "white":
                mark[paint] = "black"
        if mark["type"] in ("line", "rule"):
            mark["strokeWidth"] = 0.5 if "strokeDash" in mark else 1.2
        if mark["type"] == "circle" and mark.get("opacity") and isinstance(mark.get("size"), int):
            mark["size"] = min(mark["size"], 30)
        if "scale" not in (tint := encoding.get("color", {})):
            continue
        if tint["type"] == "quantitative":
            encoding["color"] = tint | {"scale": tint["scale"] | {"range": ["white", "black"]}}
            continue
        shades = _GREYS.get(mark["type"], ["black"])
        legend = tint["legend"] and tint["legend"] | (
            {"symbolSize": 500, "clipHeight": 9} if shades == ["black"] else {}
        )
        encoding["color"] = tint = tint | {"scale": tint["scale"] | {"range": shades}, "legend": legend}
        if mark["type"] == "line":
            require_at_most(len(tint["scale"]["domain"]), len(DASHES), "a plain chart")
            encoding["strokeDash"] = tint | {"scale": tint["scale"] | {"range": DASHES}}
    config, black = spec["config"], {"labelColor": "black", "titleColor": "black"}
    config["axis"] |= black | {"grid": False, "gridColor": "#e4e4e4", "domainColor": "black", "tickColor": "black"}
    config["legend"] |= black | {"symbolStrokeWidth": 1.2}
    config["mark"] = {"color": "black"}
    config["title"]["color"] = config["text"]["color"] = "black"
    return spec


def sized(chart: Spec, size: Sequence[float]) -> Spec:
    """The whole figure at so many inches, with type of 8 and 9 points."""
    sides = list(size) if isinstance(size, list | tuple) else []
    if len(sides) != 2 or not all(isinstance(s, numbers.Real) and _INCHES[0] <= float(s) <= _INCHES[1] for s in sides):
        raise ArgumentError(
            f"size must be a width and a height, each from {_INCHES[0]} to {_INCHES[1]} inches, not {size}."
        )
    if "concat" in chart:
        raise ArgumentError("size is for a chart of one panel, and this has several. Plot one group, model or metric.")
    spec = copy.deepcopy(chart)
    width, height = (round(side * POINTS_PER_INCH) for side in sides)
    config = spec["config"]
    config["axis"] |= {"labelFontSize": 8, "titleFontSize": 9, "titlePadding": 5, "labelLimit": width / 3}
    config["title"] |= {"fontSize": 10, "subtitleFontSize": 8, "offset": 6, "limit": width - 10}
    config["text"]["fontSize"] = 8
    tints = [part["encoding"].get("color", {}) for part in _layers(spec)]
    names = {name for tint in tints if tint.get("legend") for name in tint["scale"]["domain"]}
    entry = 30 + 4 * max(map(len, names), default=0)
    # Below an ROC chart's diagonal lies an empty triangle.
    fits_inside = (
        spec.get("usermeta", {}).get("has_free_corner") and entry / width + (len(names) + 1) * 12 / height < 0.72
    )
    below = {"orient": "bottom", "direction": "horizontal", "columns": max(1, (width - 50) // (entry + 15))}
    config["legend"] |= {"orient": "bottom-right"} if fits_inside else below
    config["legend"] |= {"offset": 6, "labelFontSize": 8, "titleFontSize": 8, "labelLimit": width - 80}
    return spec | {"width": width, "height": height, "padding": 5, "autosize": {"type": "fit", "contains": "padding"}}


def _layers(spec: Spec) -> Iterator[Spec]:
    if "mark" in spec:
        yield spec
    for part in spec.get("layer") or spec.get("concat") or ():
        yield from _layers(part)
