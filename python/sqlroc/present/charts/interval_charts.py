"""Estimates with their intervals: AUC by group, model or date, and differences between AUCs."""

import datetime
from collections.abc import Sequence
from decimal import Decimal

from sqlroc.present.charts.style import (
    COLOURS,
    DASHED,
    WIDE,
    Spec,
    axis,
    data,
    finished,
    layer,
    line_style,
    number,
    tooltip,
)
from sqlroc.present.charts.threshold_charts import legend_title
from sqlroc.present.curves import (
    MOST_CURVES,
    Row,
    curve_keys,
    curve_names,
    identity,
    name_of,
    require_at_most,
    require_few_curves,
    short_names,
    value_text,
)
from sqlroc.present.formatting import percent, printable, rate
from sqlroc.query.result import Result
from sqlroc.query.runner import Runner

_MOST_ESTIMATES = 5000
_MOST_LINES = 500
_MOST_NUMBERS_AS_NAMES = 12


def auc_chart(result: Result) -> Spec:
    runner = result.runner
    require_few_curves(runner, "the AUC chart", _MOST_ESTIMATES)
    confidence = result.arguments.get("confidence")
    own = {"confidence": confidence or 0.95, "interval": result.arguments.get("interval", "logit")}
    has_intervals = confidence is not None and result.macro in ("roc_auc", "summary")
    rows = (result if has_intervals else Result(runner, "roc_auc", own)).rows()
    note = f"With {percent(float(own['confidence']))} intervals. Chance is 0.5."
    return finished(*auc_drawing(runner, rows), note)


def auc_drawing(runner: Runner, rows: Sequence[Row], with_figures: bool = True) -> tuple[Spec, str]:
    """A line with a band where the groups have an order, else one interval under another; and its title."""
    if ordered := _ordered_group(runner, rows):
        return _series(runner, rows, ordered), f"AUC by {printable(ordered)}"
    names, by = curve_names(runner, rows).values(), legend_title(runner)
    estimates = [
        _estimate(name, row["auc"], row["auc_low"], row["auc_high"]) for name, row in zip(names, rows, strict=True)
    ]
    return _lines(estimates, "AUC", 0.5, with_figures), f"AUC by {by}" if by else "AUC"


def partial_auc_chart(result: Result) -> Spec:
    require_few_curves(result.runner, "the AUC chart", _MOST_LINES)
    rows = result.rows()
    names = curve_names(result.runner, rows).values()
    estimates = [_estimate(name, row["partial_auc_standardized"]) for name, row in zip(names, rows, strict=True)]
    bound = ", ".join(f"{name} {value}" for name, value in result.arguments.items())
    return finished(
        _lines(estimates, "Standardized partial AUC", 0.5), "Partial AUC", f"Within {bound}. Chance is 0.5."
    )


def difference_chart(result: Result) -> Spec:
    runner, rows = result.runner, result.rows()
    side, keys = ("model", runner.group_names) if result.macro == "compare_models" else ("group", curve_keys(runner))
    within = short_names(rows, keys)
    estimates = []
    for row in rows:
        pair = f"{value_text(row[f'{side}_a'])} minus {value_text(row[f'{side}_b'])}"
        name = f"{within[identity(row, keys)]}: {pair}" if keys else pair
        estimate = _estimate(name, row["difference"], row["difference_low"], row["difference_high"])
        estimates.append(estimate | {"text": f"{estimate['text']}, Holm p {rate(row['p_holm'])}"})
    level = percent(float(result.arguments.get("confidence", 0.95)))
    between = "models" if side == "model" else f"values of {name_of(result.arguments['between'])}"
    note = f"With {level} intervals, each for its own pair. A lead is more than noise where Holm's p is below 0.05."
    return finished(_lines(estimates, "Difference in AUC", 0), f"Differences in AUC between {between}", note)


def _estimate(name: str, value: float | None, low: float | None = None, high: float | None = None) -> Spec:
    text = rate(value) + ("" if low is None else f" ({rate(low)} to {rate(high)})")
    return {"name": name, "value": value, "low": low, "high": high, "text": text}


def _lines(estimates: list[Spec], title: str, reference: float, with_figures: bool = True) -> Spec:
    """One line each: a dot, its interval, and the figures at the right."""
    require_at_most(len(estimates), _MOST_LINES, "a chart of intervals", "lines")
    x = axis("value", title, zero=False)
    names = {"title": None, "domain": False, "ticks": False, "labelFontSize": 12, "labelPadding": 8, "grid": True}
    y = {"field": "name", "type": "nominal", "scale": {"domain": [row["name"] for row in estimates]}, "axis": names}
    rows = data(estimates)
    layers = [
        layer(data([{"value": reference}]), "rule", {"x": x}, **DASHED),
        layer(
            rows, "rule", {"x": x | {"field": "low"}, "x2": {"field": "high"}, "y": y}, color=COLOURS[0], strokeWidth=2
        ),
        layer(rows, "circle", {"x": x, "y": y}, color=COLOURS[0], size=80, opacity=1),
    ]
    if with_figures:
        layers.append(layer(rows, "text", {"y": y, "text": {"field": "text"}}, x="width", dx=12, align="left"))
    return {"layer": layers, "width": 360, "height": 26 * max(len(estimates), 2)}


def _ordered_group(runner: Runner, rows: Sequence[Row]) -> str | None:
    """The first group column that holds dates, or more numbers than read well as a list."""
    groups: list[str] = runner.group_names
    for group in groups:
        values = [row[group] for row in rows if row[group] is not None]
        if values and all(_moment(value) for value in values) and len(set(values)) > 1:
            return group
        if (
            all(isinstance(value, int | float | Decimal) for value in values)
            and len(set(values)) > _MOST_NUMBERS_AS_NAMES
        ):
            return group
    return None


def _moment(value: object) -> datetime.datetime | None:
    """SQLite gives dates as text. Clock times are drawn as they read, whatever the viewer's zone."""
    if not isinstance(value, datetime.date) and not (isinstance(value, str) and value[4:5] == "-"):
        return None
    try:
        return datetime.datetime.fromisoformat(str(value)).replace(tzinfo=datetime.UTC)
    except ValueError:
        return None


def _series(runner: Runner, rows: Sequence[Row], group: str) -> Spec:
    others = [key for key in curve_keys(runner) if key != group]
    names = short_names(rows, others, name_of(runner.inputs["score"]))
    require_at_most(len(names), MOST_CURVES, "a chart")
    rows = [row for row in rows if row[group] is not None]
    is_time = _moment(rows[0][group]) is not None
    points = [
        {
            "curve": names[identity(row, others)],
            "at": moment.timestamp() * 1000 if (moment := _moment(row[group])) else number(row[group]),
            "group": value_text(row[group]),
            "auc": row["auc"],
            "low": row["auc_low"],
            "high": row["auc_high"],
        }
        for row in rows
    ]
    x = axis("at", printable(group), zero=False, nice=False)
    if is_time:
        x |= {"type": "temporal", "scale": {"type": "utc"}, "axis": {"title": printable(group), "tickCount": 7}}
    y = axis("auc", "AUC", zero=False)
    style = line_style(list(names.values()), ", ".join(map(printable, others)) or None)
    band = {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}, "color": style["color"]}
    dots = {
        "x": x,
        "y": y,
        "color": style["color"],
        "tooltip": tooltip("curve", "group", auc=".3f", low=".3f", high=".3f"),
    }
    layers = [
        layer(data(points), "area", band, opacity=0.15),
        layer(data(points), "line", {"x": x, "y": y} | style),
        layer(data(points), "circle", dots, size=30 if len(points) <= 100 * len(names) else 6, opacity=1),
    ]
    return {"layer": layers} | WIDE
