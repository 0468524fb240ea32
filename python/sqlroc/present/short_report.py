"""The report that `print(ev)`, the bare command and a notebook show."""

import textwrap
from collections.abc import Iterator

from sqlroc.present.findings import decision, ranking
from sqlroc.present.findings.cautions import cautions_on_all
from sqlroc.present.findings.classes import Classes, is_of_classes
from sqlroc.present.findings.groups import Groups, Slices
from sqlroc.present.findings.models import contest, curves_legend, curves_table, favourite
from sqlroc.present.findings.parts import Notes, Paragraph, Part, grid, paragraph
from sqlroc.present.findings.study import Curve, Evaluated, Study
from sqlroc.present.findings.trend import Trend
from sqlroc.present.tables import Grid, grid_as_text, two_by_two

__all__ = ["Notes", "Paragraph", "Part", "report_as_text", "report_parts"]

_WIDTH = 100
_MOST_MODELS_IN_DETAIL = 5


def report_parts(evaluation: Evaluated) -> list[Part]:
    parts = _of_classes(Classes(evaluation)) if is_of_classes(evaluation) else _of_scores(Study(evaluation))
    return [part for part in parts if isinstance(part, Grid) or part.lines]


def report_as_text(evaluation: Evaluated) -> str:
    return "\n\n".join(map(_as_text, report_parts(evaluation)))


def _of_classes(classes: Classes) -> Iterator[Part]:
    if classes.are_stacked:
        yield from classes.stacked_grids()
        return
    yield paragraph(classes.cases())
    if classes.summary["cases"]:
        yield paragraph(*classes.verdict())
        yield grid(list(classes.figures()), [list(classes.figures().values())], names=0)
        yield classes.per_class()
        yield from classes.matrix_grids()
        yield from classes.by_group()


def _of_scores(study: Study) -> Iterator[Part]:
    yield paragraph(ranking.cases(study))
    if not study.has_cases:
        return
    yield from _side_by_side(study) if study.keys else _one_curve(study, study.curves[0])
    if study.is_pooled:
        yield from _in_parts(study)
    yield Notes(cautions_on_all(study))


def _one_curve(study: Study, curve: Curve) -> Iterator[Part]:
    yield paragraph(ranking.separation(curve.row), *ranking.areas(curve.row))
    if curve.row["auc"] is not None or study.threshold_is_given:
        yield from _decision(study, curve)


def _decision(study: Study, curve: Curve) -> Iterator[Part]:
    yield paragraph(decision.choice(study, curve))
    yield two_by_two(curve.row)
    yield paragraph(decision.effect(curve.row), decision.cost(curve.row), decision.held_out(study, curve))
    yield decision.rates_table(study, curve)


def _side_by_side(study: Study) -> Iterator[Part]:
    yield curves_table(study)
    yield paragraph(curves_legend(study))
    if verdicts := contest(study):
        yield paragraph(str(verdicts.ranking), str(verdicts.deciding or ""), *verdicts.gaps)
    first = favourite(study.curves)
    if study.is_pooled and first.row["auc"] is not None:
        yield paragraph(f"In detail, {first.name}:")
        yield from _decision(study, first)


def _in_parts(study: Study) -> Iterator[Part]:
    """The groups, slices and periods, for each model while they are few."""
    groups, slices, trend = Groups(study), Slices(study), Trend(study)
    for curve in study.curves if len(study.curves) <= _MOST_MODELS_IN_DETAIL else [favourite(study.curves)]:
        rule = decision.rule(curve, curve.text, curve.row)
        of = f" for {curve.name}" if study.keys else ""
        if groups.names:
            yield paragraph(f"By group{of}, all at one threshold ({rule}):")
            yield groups.table(curve)
        if trend.timing:
            yield paragraph(f"By period{of} ({rule}):")
            yield trend.table(curve)
            yield paragraph(trend.legend(curve), *trend.sentences(curve))
        if slices.columns:
            weakness = slices.weakness(curve)
            yield paragraph(f"Weakest slices{of} ({rule}):", *weakness.sentences())
            if weakness.weak and "slice_by" in study.given.inputs:
                yield weakness.table()


def _as_text(part: Part) -> str:
    if isinstance(part, Grid):
        return grid_as_text(part)
    if isinstance(part, Notes):
        wrapper = textwrap.TextWrapper(_WIDTH, initial_indent="- ", subsequent_indent="  ")
    else:
        wrapper = textwrap.TextWrapper(_WIDTH, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, part.lines))
