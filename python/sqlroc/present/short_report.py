"""The report that `print(ev)`, the bare command and a notebook show."""

import textwrap
from typing import TYPE_CHECKING, NamedTuple

from sqlroc.present.curves import MOST_CURVES, Row, has_models
from sqlroc.present.findings import Findings, is_of_classes, no_cases, report_rows, verdicts
from sqlroc.present.overview import cases_of_all, notes_on, overview, overview_legend
from sqlroc.present.tables import Grid, grid_as_text, result_as_grids, two_by_two

if TYPE_CHECKING:
    from sqlroc.api.evaluation import Evaluation

_MOST_VERDICTS = 15
_WIDTH = 100


class Paragraph(NamedTuple):
    lines: list[str]


class Notes(NamedTuple):
    lines: list[str]


Part = Grid | Paragraph | Notes


def report_parts(evaluation: "Evaluation") -> list[Part]:
    if is_of_classes(evaluation):
        return [*result_as_grids(evaluation.classification_report()), *result_as_grids(evaluation.confusion_matrix())]
    rows = report_rows(evaluation)
    if nothing := no_cases(rows):
        return [_paragraph(nothing)]
    is_one = len(rows) == 1 and not evaluation.runner.group_names
    parts = [
        _paragraph(cases_of_all(evaluation, rows)),
        *(_one_curve(Findings(evaluation, rows[0])) if is_one else _several_curves(evaluation, rows)),
        Notes(notes_on(evaluation, rows)),
    ]
    return [part for part in parts if isinstance(part, Grid) or part.lines]


def report_as_text(evaluation: "Evaluation") -> str:
    return "\n\n".join(map(_as_text, report_parts(evaluation)))


def _one_curve(findings: Findings) -> list[Part]:
    if findings.row["auc"] is None and not findings.threshold_is_given:
        return [_paragraph(findings.auc())]
    return [
        _paragraph(findings.auc(), findings.average_precision()),
        _paragraph(findings.choice()),
        two_by_two(findings.row),
        _paragraph(findings.rates(), findings.cost()),
    ]


def _several_curves(evaluation: "Evaluation", rows: list[Row]) -> list[Part]:
    cut = f"The first {MOST_CURVES} of {len(rows):,} curves are shown. summary gives them all."
    contests = verdicts(evaluation, rows)[:_MOST_VERDICTS] if has_models(evaluation.runner) else []
    return [
        overview(evaluation, rows[:MOST_CURVES]),
        _paragraph(cut if len(rows) > MOST_CURVES else None),
        _paragraph(overview_legend(evaluation, rows)),
        *(_paragraph(*verdict.lines()) for verdict in contests),
    ]


def _paragraph(*lines: str | None) -> Paragraph:
    return Paragraph([line for line in lines if line])


def _as_text(part: Part) -> str:
    if isinstance(part, Grid):
        return grid_as_text(part)
    if isinstance(part, Notes):
        wrapper = textwrap.TextWrapper(_WIDTH, initial_indent="- ", subsequent_indent="  ")
    else:
        wrapper = textwrap.TextWrapper(_WIDTH, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, part.lines))
