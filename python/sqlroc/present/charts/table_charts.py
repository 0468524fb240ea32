"""Charts of results that are small already: each draws the result's own rows."""

from collections.abc import Sequence
from typing import Any

from sqlroc.present.charts import drawings
from sqlroc.present.charts.request import Request
from sqlroc.present.charts.style import (
    COLOURS,
    DASHED,
    MUTED,
    SQUARE,
    WIDE,
    Spec,
    axis,
    colour,
    data,
    diagonal,
    finished,
    layer,
    legend_title,
    line_style,
    number,
    panels,
    share_axis,
    tooltip,
)
from sqlroc.present.curves import (
    MOST_CURVES,
    curve_keys,
    curve_names,
    group_keys,
    identity,
    is_lower,
    require_at_most,
    require_few_curves,
    short_names,
    split,
    value_text,
)
from sqlroc.present.formatting import exact, percent
from sqlroc.query.result import Result

_MOST_ROWS = 20_000
_MOST_BARS = 100
_BANDED = {"all cases": "cases", "positives": "positives", "negatives": "negatives"}


def reliability_chart(request: Request) -> Spec:
    result = request.result
    own = request.own("bins", "strategy", "confidence") | (
        {"strategy": "quantile"} if result.macro == "calibration_tests" else {}
    )
    curve = result if result.macro == "calibration_curve" else Result(result.runner, "calibration_curve", own)
    curves = {
        rows[0]["sqlroc_curve"]: [drawings.reliability_bin(row, row["cases"]) for row in rows]
        for rows in split(_named_rows(curve)[0], ["sqlroc_curve"]).values()
    }
    floor = drawings.reliability_floor([own for bins in curves.values() for own in bins])
    specs = {name: drawings.reliability(data(bins), floor) for name, bins in curves.items()}
    note = (
        f"Honest probabilities lie on the dashed line. Bars: {percent(float(own.get('confidence', 0.95)))} intervals."
    )
    return finished(panels(specs, SQUARE, {"width": 240, "height": 240}), "Reliability diagram", note)


def isotonic_chart(request: Request) -> Spec:
    result = request.result
    rows, names = _named_rows(result)
    ends = [
        {"curve": row["sqlroc_curve"], "score": number(row[end]), "probability": row["probability"]}
        for row in rows
        for end in ("min_score", "max_score")
    ]
    encoding = {"x": axis("score", "Score", zero=False), "y": share_axis("probability", "Calibrated probability")}
    line = layer(data(ends), "line", encoding | line_style(names, legend_title(curve_keys(result.runner))))
    tip = {"tooltip": tooltip("curve", score=".4~g", probability=".3~p")}
    hover = layer(data(ends), "circle", encoding | tip, opacity=0, size=120, aria=False)
    return finished({"layer": [line, hover]} | WIDE, "Isotonic fit")


def gain_chart(request: Request) -> Spec:
    result = request.result
    points, names = _ranked(result)
    x, y = share_axis("flagged", "Cases flagged, highest risk first"), share_axis("gain", "Positives caught")
    origins = [{"curve": name, "flagged": 0, "gain": 0} for name in names]
    spec = {"layer": [diagonal(x, y), *_dotted_line(result, points, origins, {"x": x, "y": y}, names)]}
    return finished(spec | SQUARE, "Cumulative gain", "Dashed: picking at random.")


def lift_chart(request: Request) -> Spec:
    result = request.result
    points, names = _ranked(result)
    x, y = share_axis("flagged", "Cases flagged, highest risk first"), axis("lift", "Lift (times the overall rate)")
    chance = layer(data([{"lift": 1}]), "rule", {"y": y}, **DASHED)
    spec = {"layer": [chance, *_dotted_line(result, points, [], {"x": x, "y": y}, names)]}
    return finished(spec | WIDE, "Cumulative lift", "Dashed: picking at random.")


def decision_chart(request: Request) -> Spec:
    result = request.result
    rows, names = _named_rows(result)
    groups = group_keys(result.runner)
    fields = {"net_benefit": "net_benefit", "treat_all": "net_benefit_treat_all"}
    points = [
        {"curve": row["sqlroc_curve"], "group": identity(row, groups), "risk": number(row["threshold"])}
        | {field: row[column] for field, column in fields.items()}
        for row in rows
    ]
    # Treating everyone falls without bound, so the axis stops a little below zero.
    top = max((point[field] or 0 for point in points for field in fields), default=0)
    top = top if top > 0 else 0.1
    x = axis("risk", None, nice=False) | {"axis": {"title": "Risk at which one would treat", "format": ".0%"}}
    y = axis("net_benefit", "Net benefit (true positives per case)", domain=[-top / 4, top * 1.05], nice=False)
    everyone = {"x": x, "y": y | {"field": "treat_all"}, "detail": {"field": "group", "type": "nominal"}}
    line = {"x": x, "y": y} | line_style(names, legend_title(curve_keys(result.runner)))
    tip = {"x": x, "y": y, "tooltip": tooltip("curve", risk="~%", net_benefit=".4f", treat_all=".4f")}
    layers = [
        layer(data([{"net_benefit": 0}]), "rule", {"y": y}, color=MUTED),
        layer(data(points), "line", everyone, clip=True, **DASHED),
        layer(data(points), "line", line, clip=True),
        layer(data(points), "circle", tip, opacity=0, clip=True, aria=False),
    ]
    note = "A score helps where it is above both treating all (dashed) and none (zero)."
    return finished({"layer": layers} | WIDE, "Decision curve", note)


def class_chart(request: Request) -> Spec:
    result = request.result
    if result.macro == "multiclass_auc":
        return finished(_bars(result, "class", ["auc"]), "AUC of each class against the rest")
    return finished(_bars(result, "class", ["precision", "recall", "f1"]), "Precision, recall and F1 by class")


def fold_chart(request: Request) -> Spec:
    result = request.result
    spec = _bars(result, "fold", ["recall", "precision", "specificity"])
    return finished(spec, "Rates on held-out folds", "Each fold is judged at the threshold that the others chose.")


def band_chart(request: Request) -> Spec:
    """How the cases of each class fall into the three bands."""
    specs = {}
    for bands in split(_named_rows(request.result)[0], ["sqlroc_curve"]).values():
        parts = [
            {"cases": row[column], "of": of, "band": row["band"], "order": place}
            for of, column in _BANDED.items()
            for place, row in enumerate(reversed(bands))
        ]
        shares: list[Spec] = [
            {
                "stack": "cases",
                "groupby": ["of"],
                "sort": [{"field": "order"}],
                "offset": "normalize",
                "as": ["from", "to"],
            },
            {"calculate": "datum.to - datum.from", "as": "share"},
            {"calculate": "(datum.to + datum.from) / 2", "as": "middle"},
        ]
        sign = "≤" if is_lower(request.result.runner, bands[0]) else "≥"
        rules = [f"{row['band']} {sign} {_rounded(row['threshold'])}" for row in bands if row["threshold"] is not None]
        x = share_axis("from", ", ".join(rules))
        y = {"field": "of", "type": "nominal", "scale": {"domain": list(_BANDED)}, "axis": {"title": None}}
        tint = colour(["clear", "review", "flag"], field="band")
        tint["scale"]["range"] = [COLOURS[5], "#d5dae0", COLOURS[4]]
        bar = {
            "x": x,
            "x2": {"field": "to"},
            "y": y,
            "color": tint,
            "tooltip": tooltip("band", "of", cases=",", share=".1%"),
        }
        text = {
            "x": x | {"field": "middle"},
            "y": y,
            "text": {"field": "share", "type": "quantitative", "format": ".0%"},
        }
        layers = [
            layer(data(parts), "bar", bar, shares),
            layer(data(parts), "text", text, [*shares, {"filter": "datum.share > 0.07"}]),
        ]
        specs[bands[0]["sqlroc_curve"]] = {"layer": layers}
    return finished(panels(specs, {"width": 480, "height": 130}, {"width": 280, "height": 90}), "Decision bands")


def _bars(result: Result, column: str, rates: Sequence[str]) -> Spec:
    rows, _ = _named_rows(result)
    specs = {}
    for own in split(rows, ["sqlroc_curve"]).values():
        require_at_most(len(own), _MOST_BARS, "a bar chart", "rows")
        bars = [
            {
                "name": "pooled" if row.get("pooled") is True else value_text(row[column]),
                "rate": name,
                "value": row[name],
            }
            for row in own
            for name in rates
        ]
        order = list(dict.fromkeys(bar["name"] for bar in bars))
        place = {
            "x": axis("value", None, domain=[0, 1]),
            "y": {"field": "name", "type": "nominal", "scale": {"domain": order}, "axis": {"title": column}},
            "yOffset": {"field": "rate", "type": "nominal", "scale": {"domain": rates}},
        }
        tip = {"tooltip": tooltip("name", "rate", value=".3f")}
        text = {"text": {"field": "value", "type": "quantitative", "format": ".3f"}}
        specs[own[0]["sqlroc_curve"]] = {
            "layer": [
                layer(data(bars), "bar", place | {"color": colour(rates, field="rate", legend=len(rates) > 1)} | tip),
                layer(data(bars), "text", place | text, align="left", dx=4, fontSize=10),
            ],
            "height": len(order) * (13 * len(rates) + 12),
        }
    return panels(specs, {"width": 380}, {"width": 260})


def _named_rows(result: Result) -> tuple[list[dict[str, Any]], list[str]]:
    runner = result.runner
    if result.macro == "multiclass_auc" or result.arguments.get("predicted") is not None:
        # Here the scores, if any, stand for classes and not for models.
        rows, keys = result.rows(), group_keys(runner)
        names = short_names(rows, keys)
        require_at_most(len(names), MOST_CURVES, "a chart", "groups")
    else:
        require_few_curves(runner, "a chart")
        rows, keys = result.rows(), curve_keys(runner)
        names = curve_names(runner, rows)
    require_at_most(len(rows), _MOST_ROWS, "a chart", "rows")
    return [row | {"sqlroc_curve": names[identity(row, keys)]} for row in rows], list(names.values())


def _ranked(result: Result) -> tuple[list[Spec], list[str]]:
    rows, names = _named_rows(result)
    return [
        {"curve": row["sqlroc_curve"], "threshold": _rounded(row["threshold"]), "flagged": row["flagged_rate"]}
        | {"gain": row["gain"], "lift": row["lift"]}
        for row in rows
    ], names


def _rounded(threshold: Any) -> str:
    is_long = isinstance(threshold, float) and float(f"{threshold:.4g}") != threshold and threshold % 1
    return f"about {threshold:.4g}" if is_long else exact(threshold)


def _dotted_line(result: Result, points: list[Spec], origins: list[Spec], place: Spec, names: list[str]) -> list[Spec]:
    style = line_style(names, legend_title(curve_keys(result.runner)))
    tip = tooltip("curve", "threshold", flagged=".1%", gain=".1%", lift=".2f")
    return [
        layer(data(origins + points), "line", place | style),
        layer(data(points), "circle", place | {"color": style["color"], "tooltip": tip}, size=36, opacity=1),
    ]
