"""Charts along the thresholds: ROC, precision-recall, rates, cost and the scores' distribution."""

from collections.abc import Mapping, Sequence

from sqlroc.errors import ArgumentError
from sqlroc.present.charts import drawings
from sqlroc.present.charts.crossings import crossings
from sqlroc.present.charts.style import SQUARE, WIDE, Spec, data, finished, layer, panels, sequence
from sqlroc.present.charts.thinned_curves import Curve, areas, landmarks, thinned_curves
from sqlroc.present.curves import (
    Row,
    curve_keys,
    curve_names,
    has_models,
    name_of,
    require_few_curves,
    split,
)
from sqlroc.present.formatting import amount, printable, rate
from sqlroc.query.result import Result
from sqlroc.query.runner import Runner

_MOST_LABELLED = 3
_CRITERIA = {"cost": "the lowest cost", "youden_j": "the highest Youden's J"}


def roc_chart(result: Result) -> Spec:
    curves, summaries = thinned_curves(result), areas(result.runner)
    names = _with_areas(curves, summaries, "auc", "AUC")
    points = [point for curve, name in zip(curves, names, strict=True) for point in curve.points(name)]
    if "tp" in result.runner.inputs and summaries and result.arguments.get("thresholds") is None:
        # The area of a table of counts runs on to the corner where everybody is flagged.
        points += [
            {"curve": name, "order": 1e308, "fpr": 1, "recall": 1, "threshold": "flag everybody"} for name in names
        ]
    crossed = [crossing.as_point() for crossing in crossings({curve.name: curve.rows for curve in curves})]
    spec = drawings.roc(data(points), data(_best(curves, names)), data(crossed), names, legend_title(result.runner))
    spec["layer"] += _threshold_labels(result, curves, names, "fpr", "recall", align="left", dx=8, dy=11)
    notes = _best_note(result, curves), _labels_note(curves), "Crosses: where the curves cross." if crossed else None
    return finished(spec | SQUARE, "ROC curve", *notes)


def precision_recall_chart(result: Result) -> Spec:
    curves, summaries = thinned_curves(result), areas(result.runner)
    restated = result.arguments.get("prevalence")
    names = _with_areas(curves, {} if restated else summaries, "average_precision", "AP")
    points = [point for curve, name in zip(curves, names, strict=True) for point in curve.points(name)]
    levels = {restated} if restated else {row["prevalence"] for row in summaries.values()} - {None}
    chance = [
        {"precision": float(level), "label": "chance" if level == max(levels) else ""} for level in sorted(levels)
    ]
    legend = legend_title(result.runner)
    spec = drawings.precision_recall(data(points), data(_best(curves, names)), data(chance), names, legend)
    spec["layer"] += _threshold_labels(result, curves, names, "recall", "precision", align="right", dx=-7, dy=11)
    return finished(
        spec | SQUARE,
        "Precision-recall curve",
        _best_note(result, curves),
        _labels_note(curves),
        _prevalence_note(result),
    )


def rates_chart(result: Result) -> Spec:
    curves = thinned_curves(result)
    specs = {
        curve.name: drawings.rates(
            data(curve.points()), data(_best([curve], [curve.name])), _threshold_title(result.runner)
        )
        for curve in curves
    }
    notes = _best_note(result, curves, "Line"), _prevalence_note(result)
    return finished(panels(specs), "Rates by threshold", *notes)


def cost_chart(result: Result) -> Spec:
    if "cost_fn" not in result.arguments:
        raise ArgumentError("the cost chart needs cost_fn and cost_fp: plot cost_curve, or pass them to this result.")
    curves = thinned_curves(result)
    notes = _best_note(result, curves), _prevalence_note(result)
    title = _threshold_title(result.runner)
    # Each model has a scale of its own, so each gets a panel.
    together = [[curve] for curve in curves] if has_models(result.runner) else [curves]
    names = [
        curve.name + (f": {_lowest(curve, curve.best)}" if curve.best and len(curves) > 1 else "") for curve in curves
    ]
    named = {curve.key: name for curve, name in zip(curves, names, strict=True)}
    tops = [_cost_top(curve) for curve in curves]
    top = None if None in tops else max(filter(None, tops), default=None)
    legend = None if has_models(result.runner) else legend_title(result.runner)
    specs = {}
    for own in filter(None, together):
        marked = _best(own, [named[curve.key] for curve in own])
        points = [point for curve in own for point in curve.points(named[curve.key])]
        spec = drawings.cost(data(points), data(marked), names, title, top, legend)
        if len(own) == 1 and own[0].best and marked[0]["at"] is not None:
            labelled = [marked[0] | {"label": _lowest(own[0], own[0].best)}]
            spec["layer"] += drawings.labels(
                labelled, "at", "cost", names, align="left", dx=6, dy=15, fontWeight="bold"
            )
        specs[own[0].name] = spec
    shared = {"resolve": {"scale": {"y": "shared"}}} if len(specs) > 1 else {}
    return finished(panels(specs, WIDE) | shared, "Cost by threshold", *notes)


def distribution_chart(result: Result) -> Spec:
    runner = result.runner
    require_few_curves(runner, "a chart")
    rows = Result(runner, "chart_bins", {}).rows()
    names = curve_names(runner, rows)
    specs = {
        names[key]: drawings.distribution(data(drawings.distribution_bins(bins)), data([]), _score_title(runner))
        for key, bins in split(rows, curve_keys(runner)).items()
    }
    return finished(panels(specs), "Scores by class", "Each class adds up to 100%. The end bins hold any outliers.")


def legend_title(runner: Runner) -> str | None:
    return ", ".join(map(printable, curve_keys(runner))) or None


def _score_title(runner: Runner) -> str:
    return "Score" if has_models(runner) else name_of(runner.inputs["score"])


def _threshold_title(runner: Runner) -> str:
    return "Threshold" if has_models(runner) else f"Threshold on {_score_title(runner)}"


def _with_areas(curves: Sequence[Curve], summaries: Mapping[str, Row], column: str, word: str) -> list[str]:
    return [
        f"{curve.name} ({word} {rate(summaries[curve.key][column])})" if curve.key in summaries else curve.name
        for curve in curves
    ]


def _best(curves: Sequence[Curve], names: Sequence[str]) -> list[Spec]:
    return [curve.point(curve.best, name) for curve, name in zip(curves, names, strict=True) if curve.best]


def _best_note(result: Result, curves: Sequence[Curve], mark: str = "Large dot") -> str | None:
    chosen = [(curve, curve.best) for curve in curves if curve.best]
    if not chosen:
        return "No threshold meets the constraints." if result.macro == "best_threshold" else None
    curve, best = chosen[0]
    criterion = _CRITERIA.get(best["metric"], f"the best {best['metric'].replace('_', ' ')}")
    bounds = [f"{name} {value}" for name, value in result.arguments.items() if name.startswith(("min_", "max_"))]
    within = f" with {', '.join(bounds)}" if bounds else ""
    return f"{mark}: {criterion}{within}" + (f" ({curve.rule(best)})." if len(curves) == 1 else ".")


def _labels_note(curves: Sequence[Curve]) -> str | None:
    return "Numbers along the curve are thresholds." if 1 <= len(curves) <= _MOST_LABELLED else None


def _prevalence_note(result: Result) -> str | None:
    prevalence = result.arguments.get("prevalence")
    return None if prevalence is None else f"Restated for a prevalence of {prevalence}."


def _lowest(curve: Curve, best: Row) -> str:
    return f"{amount(best['total_cost'])} ({curve.rule(best)})"


def _cost_top(curve: Curve) -> float | None:
    """Twice the cheaper of flagging nobody and everybody, if the curve climbs far past that."""
    costs = [row["total_cost"] for row in curve.rows]
    if None in costs or curve.rows[0]["threshold"] is not None:
        return None
    top: float = 2 * min(costs[0], costs[-1])
    marked = curve.best["total_cost"] if curve.best else 0
    return top if max(0, marked) < top < max(costs) / 1.5 else None


def _threshold_labels(
    result: Result, curves: list[Curve], names: list[str], x: str, y: str, **look: str | int
) -> list[Spec]:
    """The best threshold and a few round ones, leaving out any that would print over another."""
    if not curves or len(curves) > _MOST_LABELLED:
        return []
    along = landmarks(result, curves)
    named = list(zip(curves, names, strict=True))
    best = [curve.point(curve.best, name) | {"label": curve.rule(curve.best)} for curve, name in named if curve.best]
    others = [
        curve.point(row, name) | {"label": row["text"]} for curve, name in named for row in along.get(curve.key, [])
    ]
    # Near these edges a label would run into the axis.
    others = [point for point in others if (point[y] or 0) > 0.06 and (x != "fpr" or (point[x] or 0) < 0.95)]
    placed: list[Spec] = []
    for point in best + others:
        if (
            None not in (point[x], point[y])
            and point["at"] is not None
            and not any(_overlap(point, other, x, y) for other in placed)
        ):
            placed.append(point)
    small = [point for point in placed if point not in best]
    dots = {"x": sequence(x), "y": sequence(y), "color": {"field": "curve", "type": "nominal"}}
    return [
        layer(data(small), "circle", dots, size=30, opacity=1),
        *drawings.labels(small, x, y, names, **look),
        *drawings.labels([point for point in placed if point in best], x, y, names, fontWeight="bold", **look),
    ]


def _overlap(point: Spec, other: Spec, x: str, y: str) -> bool:
    width = 0.03 + 0.018 * max(len(point["label"]), len(other["label"]))
    return bool(abs(point[x] - other[x]) < width and abs(point[y] - other[y]) < 0.05)
