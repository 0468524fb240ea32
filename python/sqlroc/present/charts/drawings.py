"""The drawings that both `plot()` and the HTML report use. Each takes its data, inline or by name.

A point has: curve, order, threshold (text), at (its place on the score's axis), tp, fp, recall,
fpr, precision, specificity and, given costs, cost. A marked point may also have a label.
"""

import json
import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from sqlroc.present.charts.score_axis import ScoreAxis
from sqlroc.present.charts.style import (
    COLOURS,
    DASHED,
    INK,
    MUTED,
    Spec,
    axis,
    colour,
    data,
    diagonal,
    layer,
    line_style,
    sequence,
    share_axis,
    tooltip,
)
from sqlroc.present.curves import Row

Names = Sequence[str] | Spec
_POINT_TIP = tooltip("curve", "threshold", tp=",", fp=",", recall=".1%", precision=".1%", specificity=".1%")
_HAS_PLACE = {"filter": "isValid(datum.at)"}
_BIN_ENDS = ("mean_score", "observed", "low", "high")
_RATES = ["recall", "precision", "specificity"]


def roc(
    points: Spec, marked: Spec, crossings: Spec, names: Names, legend: str | None = None, plain: bool = False
) -> Spec:
    """A `plain` one is worded as a diagnostic study would word it."""
    x = share_axis("fpr", "1 - specificity" if plain else "False positive rate (1 - specificity)")
    y = share_axis("recall", "Sensitivity" if plain else "Recall (sensitivity)")
    chance = data([] if plain else [{"fpr": 0.7, "recall": 0.7}])
    place = {"x": x, "y": y}
    crossing: Spec = {
        "shape": "cross",
        "angle": 45,
        "size": 90,
        "fill": INK,
        "stroke": "white",
        "strokeWidth": 0.7,
        "opacity": 1,
    }
    return {
        "layer": [
            diagonal(x, y),
            layer(chance, "text", place, text="chance", color=MUTED, dx=26, dy=6),
            layer(points, "line", place | {"order": sequence()} | line_style(names, legend)),
            _hover(points, place),
            _dots(marked, place, line_style(names, legend)),
            layer(crossings, "point", place | {"tooltip": tooltip("crossing")}, **crossing),
        ],
        "usermeta": {"has_free_corner": True},
    }


def roc_band(band: Spec, names: Names) -> Spec:
    edges = {"x": sequence("fpr"), "y": sequence("recall_low"), "y2": {"field": "recall_high"}}
    return layer(band, "area", edges | {"color": line_style(names)["color"]}, opacity=0.15, aria=False)


def precision_recall(points: Spec, marked: Spec, chance: Spec, names: Names, legend: str | None = None) -> Spec:
    """Drawn in steps, whose area is the average precision: a straight line between points would flatter."""
    place = {"x": share_axis("recall", "Recall (sensitivity)"), "y": share_axis("precision", "Precision")}
    opening: list[Spec] = [
        {
            "window": [{"op": "lead", "field": "precision", "as": "next"}],
            "groupby": ["curve"],
            "sort": [{"field": "order"}],
        },
        {"calculate": "isValid(datum.precision) ? datum.precision : datum.next", "as": "precision"},
    ]
    level = {"y": place["y"]}
    line = place | {"order": sequence()} | line_style(names, legend)
    return {
        "layer": [
            layer(chance, "rule", level, **DASHED),
            layer(chance, "text", level | {"text": {"field": "label"}}, color=MUTED, align="left", x=6, dy=-8),
            layer(points, "line", line, opening, interpolate="step-before"),
            _hover(points, place),
            _dots(marked, place, line_style(names, legend)),
        ]
    }


def score_x(title: str | Spec, ticks: Sequence[Spec] | Spec) -> Spec:
    """The encoding of a ScoreAxis. `ticks` may be an expression that a page fills in."""
    listed = ticks["expr"] if isinstance(ticks, dict) else json.dumps(ticks)
    places = f"pluck({listed}, 'at')"
    labels = {"values": {"expr": places}, "labelExpr": f"pluck({listed}, 'label')[indexof({places}, datum.value)]"}
    look = {"title": title, "tickCount": 50, "labelFlush": False, "labelOverlap": "greedy", "labelSeparation": 4}
    return axis("at", None, domain=[0, 1]) | {"axis": labels | look}


def rates(points: Spec, marked: Spec, x: Spec) -> Spec:
    folded: list[Spec] = [_HAS_PLACE, {"fold": _RATES}]
    place = {"x": x, "y": share_axis("value", "Rate")}
    by_rate = colour(_RATES, field="key")
    by_rate["legend"]["symbolType"] = "stroke"
    return {
        "layer": [
            layer(marked, "rule", {"x": x}, [_HAS_PLACE], color=INK),
            layer(points, "line", place | {"color": by_rate, "order": sequence()}, folded),
            _hover(points, place, folded),
            layer(marked, "circle", place | {"color": by_rate}, folded, size=70, opacity=1, stroke="white"),
        ]
    }


def cost(points: Spec, marked: Spec, names: Names, x: Spec, top: Any, legend: str | None = None) -> Spec:
    """`top` cuts off the axis where one end costs so much that the minimum would not show."""
    y = axis("cost", "Total cost", **({} if top is None else {"domainMax": top, "nice": False}))
    place = {"x": x, "y": y}
    style = line_style(names, legend)
    style = style if legend else {channel: look | {"legend": None} for channel, look in style.items()}
    tip = {"tooltip": tooltip("curve", "threshold", cost=",")}
    return {
        "layer": [
            layer(points, "line", place | style | {"order": sequence()}, [_HAS_PLACE], clip=True),
            layer(points, "circle", place | tip, opacity=0, size=120, clip=True, aria=False),
            _dots(marked, place | tip, style),
        ]
    }


def distribution(bins: Spec, marked: Spec, x: Spec) -> Spec:
    bars = {
        "x": x,
        "x2": {"field": "to"},
        "y": axis("share", None) | {"axis": {"title": "Share of the class", "format": "~%"}},
        "y2": {"datum": 0},
        "color": colour(["negatives", "positives"], field="class"),
        "tooltip": tooltip("class", "scores", cases=",", share=".1%"),
    }
    return {"layer": [layer(bins, "rect", bars, opacity=0.6), layer(marked, "rule", {"x": x}, [_HAS_PLACE], color=INK)]}


def distribution_bins(rows: Sequence[Row], along: ScoreAxis, lower: bool = False) -> list[Spec]:
    """The bars of a curve's rows. Each holds the cases between two of its thresholds, which `scores` names."""
    bins, before = [], rows[0]
    for (start, end), (*_, row) in groupby(rows[1:], along.bar):
        reached, passed = ("≤", ">") if lower else ("≥", "<")
        scores = f"{reached} {row['text']}" + (f", {passed} {before['text']}" if before["text"] else "")
        for name, count, share in (("negatives", "fp", "fpr"), ("positives", "tp", "recall")):
            if cases := row[count] - before[count]:
                sizes = {"cases": cases, "share": float(f"{row[share] - before[share]:.4g}")}
                bins.append({"class": name, "at": round(start, 5), "to": round(end, 5), "scores": scores} | sizes)
        before = row
    return sorted(bins, key=lambda bar: (bar["class"], bar["at"]))


def reliability(bins: Spec, floor: float | None = None) -> Spec:
    """With a `floor` both axes are logarithmic, and start there."""
    x, y = share_axis("mean_score", "Mean predicted probability"), share_axis("observed", "Observed share of positives")
    if floor:
        powers = [10.0**power for power in range(round(math.log10(floor)), 1)]
        for own in (x, y):
            own["scale"] = {"type": "log", "domain": [floor, 1], "clamp": True}
            own["axis"] = {"title": own["axis"]["title"] + " (log scale)", "format": "~%", "values": powers}
    at_floor: list[Spec] = [
        {"calculate": f"max(isValid(datum.{end}) ? datum.{end} : datum.observed, {floor or 0})", "as": f"{end}_at"}
        for end in _BIN_ENDS
    ]
    place = {"x": x | {"field": "mean_score_at"}, "y": y | {"field": "observed_at"}}
    interval = place | {"y": y | {"field": "low_at"}, "y2": {"field": "high_at"}}
    tip = {"tooltip": tooltip(cases=",", **dict.fromkeys(_BIN_ENDS, ".3~p"))}
    return {
        "layer": [
            diagonal(x, y, floor or 0),
            layer(bins, "rule", interval, at_floor, color=COLOURS[0], opacity=0.45, strokeWidth=1.5),
            layer(bins, "line", place, at_floor, color=COLOURS[0]),
            layer(bins, "circle", place | tip, at_floor, color=COLOURS[0], size=50, opacity=1),
        ]
    }


def reliability_floor(bins: Sequence[Spec]) -> float | None:
    """A power of ten below every bin, if most of them would crowd into the corner."""
    means = sorted(own["mean_score"] for own in bins)
    if not means or means[len(means) // 2] >= 0.05:
        return None
    return float(10 ** math.floor(math.log10(max(means[0], 1e-6))))


def reliability_bin(row: Row, cases: float) -> Spec:
    columns = {
        "mean_score": "mean_score",
        "observed": "observed_rate",
        "low": "observed_rate_low",
        "high": "observed_rate_high",
    }
    return {"cases": cases} | {field: row[column] and round(row[column], 8) for field, column in columns.items()}


def labels(points: Sequence[Spec], x: str, y: str, names: Sequence[str], **look: Any) -> list[Spec]:
    """Each point's label in its curve's colour, over a white outline that keeps it legible across lines."""
    rows = data([point | {"tint": COLOURS[names.index(point["curve"]) % len(COLOURS)]} for point in points])
    encoding = {"x": sequence(x), "y": sequence(y), "text": {"field": "label"}}
    return [
        layer(rows, "text", encoding, stroke="white", strokeWidth=3, strokeJoin="round", aria=False, **look),
        layer(rows, "text", encoding, color={"expr": "datum.tint"}, **look),
    ]


def _hover(points: Spec, place: Spec, transform: Sequence[Spec] = ()) -> Spec:
    return layer(points, "circle", place | {"tooltip": _POINT_TIP}, transform, opacity=0, size=120, aria=False)


def _dots(marked: Spec, place: Spec, style: Spec) -> Spec:
    encoding = {"color": style["color"], "tooltip": _POINT_TIP} | place
    is_crowded = "strokeDash" in style
    return layer(marked, "circle", encoding, size=40 if is_crowded else 130, opacity=1, stroke=INK, strokeWidth=1.5)
