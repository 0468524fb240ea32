"""Charts along the thresholds: ROC, precision-recall, rates, cost and the scores' distribution."""

from collections.abc import Mapping, Sequence
from itertools import count

from sqlroc.errors import ArgumentError
from sqlroc.present.charts import drawings
from sqlroc.present.charts.crossings import crossings
from sqlroc.present.charts.request import Request
from sqlroc.present.charts.score_axis import ScoreAxis
from sqlroc.present.charts.style import SQUARE, WIDE, Spec, data, finished, layer, legend_title, panels, sequence
from sqlroc.present.charts.thinned_curves import (
    Curve,
    areas,
    curves_to_draw,
    landmarks,
    score_axes,
    thinned_curves,
)
from sqlroc.present.curves import Row, curve_keys, has_models, name_of, split
from sqlroc.present.formatting import amount, percent, rate

_MOST_LABELLED = 3
_HISTOGRAM_POINTS = 1000
# The height of a label, as a share of the chart's.
_LINE = 0.06
_CRITERIA = {"cost": "the lowest cost", "youden_j": "the highest Youden's J"}


def roc_chart(request: Request) -> Spec:
    runner, curves, summaries = request.result.runner, curves_to_draw(request), areas(request)
    names = _with_areas(curves, summaries, "auc", "AUC")
    points, marked = _points(curves, names)
    if "tp" in runner.inputs and summaries and request.result.arguments.get("thresholds") is None:
        # The area of a table of counts runs on to the corner where everybody is flagged.
        points += [
            {"curve": name, "order": 1e308, "fpr": 1, "recall": 1, "threshold": "flag everybody"} for name in names
        ]
    rivals = {} if request.plain else {curve.name: curve.rows for curve in curves}
    crossed = [crossing.as_point() for crossing in crossings(rivals)]
    legend = None if request.plain and curve_keys(runner) == ["model"] else legend_title(curve_keys(runner))
    spec = drawings.roc(data(points), data(marked), data(crossed), names, legend, request.plain)
    spec["layer"] += _threshold_labels(request, curves, names, "fpr", "recall", align="left", dx=8, dy=11)
    notes = [_mark_note(request, curves), _labels_note(request, curves)]
    if request.confidence is not None:
        spec["layer"].insert(0, drawings.roc_band(data(_band(request, curves, names)), names))
        notes.append(f"Shaded: a pointwise {percent(request.confidence)} confidence band.")
    return finished(spec | SQUARE, "ROC curve", *notes, "Crosses: where the curves cross." if crossed else None)


def precision_recall_chart(request: Request) -> Spec:
    curves, summaries = curves_to_draw(request), areas(request)
    restated = request.result.arguments.get("prevalence")
    names = _with_areas(curves, {} if restated else summaries, "average_precision", "AP")
    points, marked = _points(curves, names)
    levels = {restated} if restated else {row["prevalence"] for row in summaries.values()} - {None}
    chance = [
        {"precision": float(level), "label": "chance" if level == max(levels) else ""} for level in sorted(levels)
    ]
    legend = legend_title(curve_keys(request.result.runner))
    spec = drawings.precision_recall(data(points), data(marked), data(chance), names, legend)
    spec["layer"] += _threshold_labels(request, curves, names, "recall", "precision", align="right", dx=-7, dy=11)
    notes = _mark_note(request, curves), _labels_note(request, curves), _prevalence_note(request)
    return finished(spec | SQUARE, "Precision-recall curve", *notes)


def rates_chart(request: Request) -> Spec:
    curves = curves_to_draw(request)
    axes, specs = score_axes(curves), {}
    for curve in curves:
        points, marked = _points([curve], [curve.name], axes[curve.model])
        specs[curve.name] = drawings.rates(data(points), data(marked), _x(request, axes[curve.model], "Threshold"))
    return finished(panels(specs), "Rates by threshold", _mark_note(request, curves, "Line"), _prevalence_note(request))


def cost_chart(request: Request) -> Spec:
    if "cost_fn" not in request.result.arguments:
        raise ArgumentError("the cost chart needs cost_fn and cost_fp: plot cost_curve, or pass them to this result.")
    runner, curves = request.result.runner, curves_to_draw(request)
    names = {
        curve.key: curve.name + (f": {_price(curve, curve.marked[0])}" if curve.marked and curves[1:] else "")
        for curve in curves
    }
    top = max((_cost_top(curve) for curve in curves), default=0) or None
    axes, specs = score_axes(curves), {}
    legend = None if has_models(runner) else legend_title(curve_keys(runner))
    # Each model has a scale of its own, so each gets a panel.
    for own in [[curve] for curve in curves] if has_models(runner) else [curves] if curves else []:
        first, axis = own[0], axes[own[0].model]
        points, marked = _points(own, [names[curve.key] for curve in own], axis)
        spec = drawings.cost(
            data(points), data(marked), list(names.values()), _x(request, axis, "Threshold"), top, legend
        )
        if len(own) == 1:
            priced = [point | {"label": _price(first, row)} for point, row in zip(marked, first.marked, strict=True)]
            look = {
                "align": {"expr": "datum.at < 0.7 ? 'left' : 'right'"},
                "dy": {"expr": f"datum.cost < {0.15 * (top or 0)} ? -15 : 16"},
                "fontWeight": "bold",
            }
            spec["layer"] += drawings.labels(priced, "at", "cost", list(names.values()), **look)
        specs[first.name] = spec
    only = curves[0] if len(curves) == 1 and curves[0].given and curves[0].best else None
    lowest = f"The lowest cost is {_price(only, only.best[0])}." if only else None
    return finished(
        panels(specs, WIDE), "Cost by threshold", _mark_note(request, curves), lowest, _prevalence_note(request)
    )


def distribution_chart(request: Request) -> Spec:
    if "tp" in request.result.runner.inputs:
        raise ArgumentError("the distribution chart needs the score of each case, which counts per threshold lack.")
    curves = thinned_curves(request, _HISTOGRAM_POINTS)
    axes, specs = score_axes(curves, with_nobody=False), {}
    for curve in curves:
        axis = axes[curve.model]
        bins = drawings.distribution_bins(curve.rows, axis, curve.is_lower)
        marked = curve.points([row for row in curve.given if row["point_score"] is not None], axis=axis)
        specs[curve.name] = drawings.distribution(data(bins), data(marked), _x(request, axis, "Score"))
    is_marked = any(curve.given for curve in curves)
    notes = "Each class adds up to 100%.", _mark_note(request, curves, "Line") if is_marked else None
    return finished(panels(specs), "Scores by class", *notes)


def _x(request: Request, axis: ScoreAxis, word: str) -> Spec:
    runner = request.result.runner
    score = name_of(runner.inputs["score"])
    title = word if has_models(runner) else score if word == "Score" else f"{word} on {score}"
    return drawings.score_x(axis.titled(title), axis.ticks)


def _points(curves: Sequence[Curve], names: Sequence[str], axis: ScoreAxis | None = None) -> list[list[Spec]]:
    """The points of the lines, and the marked ones."""
    named = list(zip(curves, names, strict=True))
    return [
        [point for curve, name in named for point in curve.points(curve.line if axis else curve.rows, name, axis)],
        [point for curve, name in named for point in curve.points(curve.marked, name, axis)],
    ]


def _band(request: Request, curves: Sequence[Curve], names: Sequence[str]) -> list[Spec]:
    bands = split(request.rows_of("chart_band", confidence=request.confidence), curve_keys(request.result.runner))
    return [
        {"curve": name}
        | {column: row[column] and round(row[column], 5) for column in ("fpr", "recall_low", "recall_high")}
        for curve, name in zip(curves, names, strict=True)
        for row in bands.get(curve.key, [])
    ]


def _with_areas(curves: Sequence[Curve], summaries: Mapping[str, Row], column: str, word: str) -> list[str]:
    def area(row: Row) -> str:
        low, high = row.get(f"{column}_low"), row.get(f"{column}_high")
        return rate(row[column]) + ("" if low is None else f", {rate(low)} to {rate(high)}")

    return [
        f"{curve.name} ({word} {area(summaries[curve.key])})" if curve.key in summaries else curve.name
        for curve in curves
    ]


def _mark_note(request: Request, curves: Sequence[Curve], mark: str = "Large dot") -> str | None:
    result = request.result
    curve = next((curve for curve in curves if curve.marked), None)
    if curve is None:
        return "No threshold meets the constraints." if result.macro == "best_threshold" else None
    rules = {own.rule(row): None for own in curves for row in own.marked}
    which = f" ({', '.join(rules)})." if len(rules) == len(curve.marked) <= _MOST_LABELLED else "."
    if curve.given:
        return f"{mark}s: the given thresholds{which}" if curve.given[1:] else f"{mark}: the given threshold{which}"
    metric = curve.best[0]["metric"]
    bounds = [f"{name} {value}" for name, value in result.arguments.items() if name.startswith(("min_", "max_"))]
    within = f" with {', '.join(bounds)}" if bounds and result.macro == "best_threshold" else ""
    return f"{mark}: {_CRITERIA.get(metric, 'the best ' + metric.replace('_', ' '))}{within}{which}"


def _has_landmarks(request: Request, curves: Sequence[Curve]) -> bool:
    return 1 <= len(curves) <= _MOST_LABELLED and request.thresholds is None and not request.plain


def _labels_note(request: Request, curves: Sequence[Curve]) -> str | None:
    return "Labels along the curve are thresholds." if _has_landmarks(request, curves) else None


def _prevalence_note(request: Request) -> str | None:
    prevalence = request.result.arguments.get("prevalence")
    return None if prevalence is None else f"Restated for a prevalence of {prevalence}."


def _price(curve: Curve, row: Row) -> str:
    return f"{amount(row['total_cost'])} ({curve.rule(row)})"


def _cost_top(curve: Curve) -> float:
    """Twice the cheaper of flagging nobody and everybody, if the curve climbs far past that; else its highest cost."""
    costs = [row["total_cost"] or 0 for row in curve.rows]
    marked = max([0, *(row["total_cost"] or 0 for row in curve.marked)])
    cut = max(2 * min(costs[0], costs[-1]), 1.15 * marked)
    is_cut = curve.rows[0]["text"] is None and 0 < cut < max(costs) / 1.5
    return float(cut if is_cut else 1.03 * max(marked, *costs))


def _threshold_labels(
    request: Request, curves: list[Curve], names: list[str], x: str, y: str, **look: str | int
) -> list[Spec]:
    """The marked thresholds and a few round ones, leaving out any that would print over another."""
    if len(curves) > _MOST_LABELLED:
        return []
    # Without colour, only its name ties a label to its curve.
    is_named = request.plain and len(curves) > 1
    marked: list[Spec] = [
        point | {"label": f"{curve.name} {point['threshold']}" if is_named else point["threshold"]}
        for curve, name in zip(curves, names, strict=True)
        for point in curve.points(curve.marked, name)
    ]
    along = landmarks(request, curves) if _has_landmarks(request, curves) else []
    others = [
        point | {"label": row["text"]}
        for curve, name, rows in zip(curves, names, along, strict=False)
        for point, row in zip(curve.points(rows, name), rows, strict=True)
        # Near these edges a label would run into the axis.
        if (point[y] or 0) > 0.1 and ((point[x] or 0) < 0.95 if x == "fpr" else (point[x] or 0) > 0.08)
    ]
    bold: list[Spec] = []
    for point in marked:
        if None not in (point[x], point[y]):
            # A mark keeps its label, which moves by a line at a time, away from the axis.
            step = -_LINE if point[y] > 0.2 else _LINE
            heights = (point[y] + step * lines for lines in count(0 if step < 0 else 1.4))
            bold.append(next(moved for moved in (point | {y: at} for at in heights) if _is_free(moved, bold, x, y)))
    small: list[Spec] = []
    for point in others:
        if None not in (point[x], point[y]) and _is_free(point, bold + small, x, y):
            small.append(point)
    dots = {"x": sequence(x), "y": sequence(y), "color": {"field": "curve", "type": "nominal"}}
    return [
        layer(data(small), "circle", dots, size=30, opacity=1),
        *drawings.labels(small, x, y, names, **look),
        *drawings.labels(bold, x, y, names, fontWeight="bold", **look),
    ]


def _is_free(point: Spec, placed: Sequence[Spec], x: str, y: str) -> bool:
    return not any(
        abs(point[x] - other[x]) < 0.03 + 0.022 * max(len(point["label"]), len(other["label"]))
        and abs(point[y] - other[y]) < 0.9 * _LINE
        for other in placed
    )
