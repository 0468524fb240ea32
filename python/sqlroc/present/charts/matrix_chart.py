"""The confusion matrix as a grid of shaded cells."""

from collections.abc import Sequence
from itertools import product

from sqlroc.present.charts.request import Request
from sqlroc.present.charts.style import COLOURS, INK, Spec, data, finished, layer, panels, tooltip
from sqlroc.present.charts.thinned_curves import Curve, thinned_curves
from sqlroc.present.curves import (
    MOST_CURVES,
    Row,
    curve_keys,
    curve_names,
    group_keys,
    is_lower,
    require_at_most,
    require_few_curves,
    short_names,
    split,
    value_text,
)
from sqlroc.present.formatting import amount, exact
from sqlroc.query.result import Result

_MOST_CLASSES = 100
_CELLS = [
    ("positive", "flagged", "tp", "caught"),
    ("positive", "not flagged", "fn", "missed"),
    ("negative", "flagged", "fp", "false alarms"),
    ("negative", "not flagged", "tn", "cleared"),
]


def matrix_chart(request: Request) -> Spec:
    result, shading = request.result, "Shaded by share of the row."
    if result.arguments.get("predicted") is not None:
        return finished(_class_matrices(result), "Confusion matrix", shading)
    runner = result.runner
    require_few_curves(runner, "a chart")
    rows = result.rows()
    names = curve_names(runner, rows)
    chosen = {} if "threshold" in result.arguments else {curve.key: curve for curve in thinned_curves(request, 2)}
    specs = {}
    for key, (row,) in split(rows, curve_keys(runner)).items():
        cells = [
            {"actual": actual, "predicted": predicted, "cases": row[count], "text": [amount(row[count]), word]}
            for actual, predicted, count, word in _CELLS
        ]
        specs[f"{names[key]}: {_rule(result, row, chosen.get(key))}"] = _grid(
            cells, ["positive", "negative"], ["flagged", "not flagged"], None, 15
        )
    only = f"{next(iter(specs))}." if len(specs) == 1 else None
    size, small = {"width": 300, "height": 220}, {"width": 230, "height": 150}
    return finished(panels(specs, size, small), "Confusion matrix", only, shading)


def _rule(result: Result, row: Row, curve: Curve | None) -> str:
    """A threshold that was chosen is printed as the charts of its curve print it."""
    if row.get("feasible") is False:
        return "no threshold meets the constraints"
    if row["threshold"] is None:
        return "each case at its own threshold" if row["tp"] + row["fp"] else "nobody is flagged"
    if curve and curve.best and curve.best[0]["threshold"] == row["threshold"]:
        return f"flag when {curve.rule(curve.best[0])}".replace("when flag ", "")
    return f"flag when {'≤' if is_lower(result.runner, row) else '≥'} {exact(row['threshold'])}"


def _class_matrices(result: Result) -> Spec:
    rows, groups = result.rows(), group_keys(result.runner)
    names = short_names(rows, groups)
    classes = list(dict.fromkeys(value_text(row[side]) for side in ("actual", "predicted") for row in rows))
    require_at_most(len(names), MOST_CURVES, "a chart", "groups")
    require_at_most(len(classes), _MOST_CLASSES, "a confusion matrix chart", "classes")
    specs = {}
    for key, own in split(rows, groups).items():
        counted = {(value_text(row["actual"]), value_text(row["predicted"])): row["cases"] for row in own}
        cells = [
            {"actual": actual, "predicted": predicted, "cases": cases, "text": amount(cases)}
            for (actual, predicted), cases in (dict.fromkeys(product(classes, classes), 0) | counted).items()
        ]
        specs[names[key]] = _grid(cells, classes, classes, "Predicted", 12 if len(classes) <= 10 else 9)
    side = max(240, len(classes) * (48 if len(classes) <= 10 else 30))
    return panels(specs, {"width": side, "height": side}, {"width": side, "height": side})


def _grid(cells: Sequence[Spec], down: Sequence[str], across: Sequence[str], title: str | None, font: int) -> Spec:
    bare = {"domain": False, "ticks": False, "labelFontSize": 12, "labelPadding": 6}
    angle = 0 if len(across) * max(map(len, across)) <= 44 else -45
    place = {
        "x": {
            "field": "predicted",
            "type": "nominal",
            "scale": {"domain": across},
            "axis": bare | {"title": title, "orient": "top", "labelAngle": angle},
        },
        "y": {"field": "actual", "type": "nominal", "scale": {"domain": down}, "axis": bare | {"title": "Actual"}},
    }
    shares: list[Spec] = [
        {"joinaggregate": [{"op": "sum", "field": "cases", "as": "row"}], "groupby": ["actual"]},
        {"calculate": "datum.row ? datum.cases / datum.row : 0", "as": "share"},
    ]
    shade = {
        "field": "share",
        "type": "quantitative",
        "scale": {"domain": [0, 1], "range": ["#f3f7fa", COLOURS[0]]},
        "legend": None,
    }
    ink = {"expr": f"datum.share > 0.62 ? 'white' : '{INK}'"}
    tip = {"tooltip": tooltip("actual", "predicted", cases=",", share=".1%")}
    lift = -font * 0.6 if title is None else 0
    return {
        "layer": [
            layer(data(cells), "rect", place | {"color": shade} | tip, shares, stroke="white", strokeWidth=2),
            layer(
                data(cells),
                "text",
                place | {"text": {"field": "text"}} | tip,
                shares,
                color=ink,
                fontSize=font,
                dy=lift,
            ),
        ]
    }
