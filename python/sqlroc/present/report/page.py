"""Puts the report together and writes it."""

import base64
import gzip
import os
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from sqlroc.catalog.declarations import COSTS
from sqlroc.errors import ArgumentError, SqlrocError
from sqlroc.present import formatting
from sqlroc.present.charts import drawings
from sqlroc.present.charts.crossings import Crossing, crossings
from sqlroc.present.charts.interval_charts import auc_drawing
from sqlroc.present.charts.style import COLOURS, CONFIG, Spec
from sqlroc.present.charts.vega import browser_script
from sqlroc.present.curves import Row, has_models, identity, name_of, require_few_curves
from sqlroc.present.findings import (
    Findings,
    at_threshold_column,
    has_threshold_column,
    is_of_classes,
    is_pairable,
    no_cases,
    verdicts,
)
from sqlroc.present.overview import auc_range, cases_of_all, notes_on, overview, overview_legend
from sqlroc.present.report.curve_data import TOO_LARGE, CurveData, has_cost_columns, read_curves
from sqlroc.present.report.shown_sql import STAND_IN, Query, ShownSql
from sqlroc.present.saving import check_destination, replacing

if TYPE_CHECKING:
    from sqlroc.api.evaluation import Evaluation

MOST_BYTES = 2_000_000


def write_report(evaluation: "Evaluation", path: str | os.PathLike[str]) -> Path:
    runner = evaluation.runner
    if is_of_classes(evaluation):
        raise ArgumentError("the HTML report needs score. For predicted labels, plot confusion_matrix.")
    check_destination(path, runner.input_files)
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ArgumentError(f"the report is a web page, so {path} must end in .html. A browser can print it as PDF.")
    vega = base64.b64encode(gzip.compress(browser_script().encode(), 6, mtime=0)).decode()
    curves = read_curves(evaluation, require_few_curves(runner, "a report"))
    page = _template().render(vega=vega, **_contents(evaluation, curves)).encode()
    if len(page) >= MOST_BYTES:
        raise SqlrocError(TOO_LARGE)
    with replacing(path, runner.input_files) as draft:
        draft.write_bytes(page)
    return Path(path).expanduser()


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: files(__package__).joinpath(name).read_text("utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"rate": formatting.rate, "percent": formatting.percent, "amount": formatting.amount}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.get_template("report.html")


def _contents(evaluation: "Evaluation", curves: list[CurveData]) -> dict[str, Any]:
    runner = evaluation.runner
    rows = at_threshold_column(evaluation, [curve.findings.row for curve in curves])
    contents = {"title": _title(evaluation), "nothing": no_cases(rows)}
    if contents["nothing"]:
        return contents
    canvases = _canvases(evaluation, curves)
    crossed = [crossings({curves[place].name: curves[place].stops for place in canvas}) for canvas in canvases]
    several = len(curves) > 1 or bool(runner.group_names)
    shown = ShownSql(runner)
    return contents | {
        "cases": cases_of_all(evaluation, rows),
        "curves": [(curve.name, Findings(evaluation, row)) for curve, row in zip(curves, rows, strict=True)],
        "overview": overview(evaluation, rows) if several else None,
        "overview_legend": overview_legend(evaluation, rows),
        "verdicts": verdicts(evaluation, rows) if has_models(runner) else [],
        "crossing_note": _crossing_note(crossed[0]) if len(crossed) == 1 else "",
        "has_crossings": any(crossed),
        "notes": notes_on(evaluation, rows),
        "auc_range": auc_range(evaluation, rows) if runner.group_names else None,
        "has_costs": "cost_fn" in evaluation.defaults,
        "has_cost_columns": has_cost_columns(evaluation),
        "has_threshold_column": has_threshold_column(evaluation),
        "sql": _queries(evaluation, shown, curves),
        "shown": shown,
        "stand_in": STAND_IN,
        "data": {
            "curves": [curve.for_script() for curve in curves],
            "start": _first_shown(evaluation, rows),
            "canvases": [
                {"curves": canvas, "crossings": [crossing.as_point() for crossing in own]}
                for canvas, own in zip(canvases, crossed, strict=True)
            ],
            "costs": _costs(evaluation),
            "thresholdIsGiven": "threshold" in evaluation.defaults and not has_threshold_column(evaluation),
            "config": CONFIG,
            "drawings": _drawings(),
            "aucDrawing": auc_drawing(runner, rows, with_figures=False)[0] if runner.group_names else None,
        },
    }


def _title(evaluation: "Evaluation") -> str:
    inputs = evaluation.runner.inputs
    outcome = f"predict {name_of(inputs['label'])}" if "label" in inputs else "find the positives"
    subject = "do the models" if has_models(evaluation.runner) else f"does {name_of(inputs['score'])}"
    return f"How well {subject} {outcome}?"


def _first_shown(evaluation: "Evaluation", rows: Sequence[Row]) -> int:
    """The first group's cheapest model, or else its best ranker."""
    groups = evaluation.runner.group_names
    judged = [place for place, row in enumerate(rows) if row["auc"] is not None] or [0]
    rivals = [place for place in judged if identity(rows[place], groups) == identity(rows[judged[0]], groups)]
    return min(rivals, key=lambda place: (rows[place].get("total_cost") or 0, -(rows[place]["auc"] or 0)))


def _canvases(evaluation: "Evaluation", curves: Sequence[CurveData]) -> list[list[int]]:
    """The curves to draw together: a group's models, or else the groups, while each can have its own colour."""
    groups = evaluation.runner.group_names if has_models(evaluation.runner) else []
    together: dict[str, list[int]] = {}
    for place, curve in enumerate(curves):
        together.setdefault(identity(curve.findings.row, groups), []).append(place)
    return [
        canvas
        for places in together.values()
        for canvas in ([places] if len(places) <= len(COLOURS) else [[place] for place in places])
    ]


def _crossing_note(crossed: Sequence[Crossing]) -> str:
    pairs = dict.fromkeys(" and ".join(sorted((crossing.stricter, crossing.looser))) for crossing in crossed)
    return f"ROC curves cross ({'; '.join(pairs)}), so which is better depends on the threshold." if pairs else ""


def _costs(evaluation: "Evaluation") -> dict[str, float] | None:
    """None where costs come from columns. With none given, the page starts from 1 for each error."""
    if has_cost_columns(evaluation):
        return None
    return {
        name.removeprefix("cost_"): float(evaluation.defaults.get(name, default))
        for name, default in zip(COSTS, (1, 1, 0, 0), strict=True)
    }


def _drawings() -> dict[str, Spec]:
    """The script fills in the named data, `names` and `top`."""
    points, marked, extra, names = {"name": "points"}, {"name": "marked"}, {"name": "extra"}, {"expr": "names"}
    return {
        "roc": drawings.roc(points, marked, extra, names),
        "pr": drawings.precision_recall(points, marked, extra, names),
        "rates": drawings.rates(points, marked, "Threshold"),
        "cost": drawings.cost(points, marked, names, "Threshold", {"expr": "top"}),
        "histogram": drawings.distribution(extra, marked, "Score"),
        "calibration": drawings.reliability(extra),
    }


def _queries(evaluation: "Evaluation", shown: ShownSql, curves: Sequence[CurveData]) -> dict[str, list[Query]]:
    defaults = evaluation.defaults
    costs = {name: defaults[name] for name in COSTS if name in defaults}
    if "threshold" in defaults:
        judged = shown.query("confusion_matrix", costs | {"threshold": defaults["threshold"]})
    else:
        judged = shown.query("best_threshold", costs)
    groups = evaluation.runner.group_names
    sizes = Counter(identity(curve.findings.row, groups) for curve in curves)
    is_tested = is_pairable(evaluation, max(sizes.values()))
    binned = [curve for curve in curves if curve.histogram]
    scores = ["chart_bins", *(["calibration_curve"] if all(curve.calibration for curve in binned) else [])]
    return {
        "answer": [shown.query(macro, {}) for macro in ["summary", *(["compare_models"] if is_tested else [])]],
        "threshold": [judged],
        "curves": [shown.query("threshold_metrics", costs)],
        "scores": [shown.query(macro, {}) for macro in scores if binned],
    }
