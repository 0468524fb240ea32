"""What the page's script knows of each curve. It looks figures up here, and words too."""

import math
from collections.abc import Sequence
from typing import Any

from sqlroc.catalog.library import macros_for
from sqlroc.present.charts import drawings
from sqlroc.present.charts.score_axis import ScoreAxis
from sqlroc.present.charts.style import Spec
from sqlroc.present.curves import ALL_ROWS, Row, identity, short_names, value_text
from sqlroc.present.findings import decision
from sqlroc.present.findings.groups import Groups
from sqlroc.present.findings.parts import figure, interval
from sqlroc.present.findings.study import COUNTS, Study, for_model
from sqlroc.present.formatting import rate
from sqlroc.present.report.stops import Stops
from sqlroc.rendering.inline import literal

_RATES = (*(f"{name}{end}" for name in decision.RATES for end in ("", "_low", "_high")), "fpr")
POINTS, MARKED, EXTRA = {"name": "points"}, {"name": "marked"}, {"name": "extra"}
NAMES = {"expr": "names"}


def curve_data(study: Study, stops: Stops, groups: Groups, weak: Sequence[Row]) -> dict[str, Any]:
    """`parts` are all rows and then each group, with their figures at each of the `stops`."""
    curve = stops.curve
    placed = [_placed(row, curve.is_lower) for row in stops.rows]
    on_curve = [row for place, row in enumerate(placed) if place != stops.apart]
    axis = ScoreAxis([on_curve], curve.is_lower, study.whole.has_levels())
    x = drawings.score_x(axis.titled("Threshold"), axis.ticks)

    def part(name: str, areas: Row, rows: Sequence[Row]) -> dict[str, Any]:
        counted = [{**row, **own} for row, own in zip(placed, map(_counted, rows), strict=True)]
        counted = [row for place, row in enumerate(counted) if place != stops.apart]
        return {
            "name": name,
            **_areas(areas),
            "isWeak": _is_weak(areas, groups.names, weak),
            "rows": _packed([_figures(row, study.has_cost_columns) for row in rows]),
            "histogram": [] if "tp" in study.inputs else drawings.distribution_bins(counted, axis, curve.is_lower),
        }

    parts = [part(ALL_ROWS, curve.row, stops.rows)]
    if groups.names:
        areas = for_model(groups.rows, curve)
        names = short_names(areas, groups.names)
        parts += [
            part(names[identity(own, groups.names)], own, rows)
            for own, rows in zip(areas, stops.by_group(groups), strict=True)
        ]
    return {
        "name": curve.name,
        "isLower": curve.is_lower,
        "opening": stops.opening,
        "corners": [] if study.has_cost_columns else stops.corners(),
        "stops": _packed(
            [
                _words(study, stops, row) | {"at": None if place == stops.apart else axis.place(placed[place])}
                for place, row in enumerate(stops.rows)
            ]
        ),
        "parts": parts,
        "drawings": {
            "rates": drawings.rates(POINTS, MARKED, x),
            "cost": drawings.cost(POINTS, MARKED, NAMES, x, {"expr": "top"}),
            "histogram": drawings.distribution(EXTRA, MARKED, drawings.score_x(axis.titled("Score"), axis.ticks)),
        },
    }


def shared_drawings() -> dict[str, Spec]:
    return {
        "roc": drawings.roc(POINTS, MARKED, EXTRA, NAMES),
        "pr": drawings.precision_recall(POINTS, MARKED, EXTRA, NAMES),
    }


def _placed(row: Row, lower: bool) -> Row:
    """The row that closes a table of counts lies past its loosest threshold."""
    if row["point_score"] is None and (row["tp"] or row["fp"]):
        return {**row, "point_score": math.inf if lower else -math.inf, "text": "all"}
    return row


def _counted(row: Row) -> Row:
    return {name: row[name] for name in ("tp", "fp", "recall", "fpr")}


def _areas(row: Row) -> dict[str, Any]:
    return {
        **{name: row[name] for name in ("auc", "average_precision", "prevalence", "n_positive", "n_negative")},
        "aucText": figure(row["auc"]),
        "aucInterval": interval(row, "auc"),
        "averagePrecisionText": figure(row["average_precision"]),
    }


def _figures(row: Row, with_costs: bool) -> dict[str, Any]:
    return {
        **{name: row[name] for name in (*COUNTS, *(["total_cost", "expected_cost"] if with_costs else []))},
        **{name: None if row[name] is None else float(rate(row[name])) for name in _RATES},
    }


def _words(study: Study, stops: Stops, row: Row) -> dict[str, Any]:
    rule = decision.rule(stops.curve, row["text"], row)
    return {
        "text": decision.threshold_cell(row["text"], row),
        "rule": rule.replace(" >= ", " ≥ ").replace(" <= ", " ≤ "),
        "effect": decision.effect(row),
        "literal": _literal(row, study.whole.engine.dialect),
    }


def _literal(row: Row, dialect: str) -> str:
    """The threshold in SQL, with the digits that the page shows."""
    threshold = row["threshold"]
    if threshold is None:
        return str(macros_for(dialect).null_double())
    if isinstance(threshold, str) or math.isinf(threshold):
        return literal(threshold, dialect)
    return literal(float(row["text"]) if isinstance(threshold, float) else threshold, dialect)


def _is_weak(group: Row, names: Sequence[str], weak: Sequence[Row]) -> bool:
    """A slice is a group only where there is one column of them."""
    if len(names) != 1 or names[0] not in group:
        return False
    own = (names[0], value_text(group[names[0]]).lower())
    return any((row["slice_column"], value_text(row["slice_value"]).lower()) == own for row in weak)


def _packed(rows: Sequence[Row]) -> dict[str, Any]:
    return {"fields": list(rows[0]), "values": [list(row.values()) for row in rows]}
