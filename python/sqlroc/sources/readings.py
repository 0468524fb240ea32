"""How a column of text is read depends on what it is used for."""

from collections.abc import Collection, Mapping

from sqlroc.sources.cells import MISSING_VALUES, MISSING_WORDS, Cells, Reading, matches, round_trips, tidied
from sqlroc.sources.date_cells import read_dates
from sqlroc.sources.needs import Use
from sqlroc.sources.number_cells import NotNumbers, read_numbers
from sqlroc.sources.text_file import FileOptions


def choose_reading(
    cells: Cells, uses: Collection[Use], options: FileOptions, settles: Mapping[str, str], classes: Collection[str]
) -> Reading:
    """`classes` are the labels and levels that the arguments name. They are never missing values."""
    named = {name.strip().lower() for name in classes}
    if Use.GRADE in uses:
        return _words(cells, tuple(word for word in MISSING_VALUES if word.lower() not in named))
    if Use.SCORE in uses or Use.AMOUNT in uses:
        return read_numbers(cells, options.decimal, settles, limits=set(uses) == {Use.SCORE})
    if not cells.is_whole and cells.first("true") is None:
        return Reading("false", cells.sql, missing=("N/A",))
    if Use.TIME in uses:
        return read_dates(cells, options.date_format, Use.TIME) or Reading("false", f"cast({cells.sql} as date)")
    if Use.LABEL in uses:
        return _labels(cells, named)
    doubt = None
    if set(uses) == {Use.SQL} and not cells.first(f"regexp_matches({cells.sql}, '^0[0-9]')"):
        truth = f"lower({cells.sql}) in ('true', 'false')"
        if cells.only(truth):
            return Reading(truth, f"cast({cells.sql} as boolean)")
        try:
            return read_numbers(cells, options.decimal, settles)
        except NotNumbers as error:
            doubt = str(error)
    reading = _as_spelt(cells)
    if reading is None and (Use.SQL in uses or options.date_format):
        reading = read_dates(cells, options.date_format, Use.SQL if Use.SQL in uses else Use.KEY)
    return reading or _words(cells, MISSING_WORDS)._replace(not_numbers=doubt)


def _labels(cells: Cells, named: set[str]) -> Reading:
    missing = tuple(
        word for word in MISSING_VALUES if word.lower() not in named and word not in ("None", "null", "Null")
    )
    digit = matches(cells.sql, r"-?\d([.,]0+)?([eE][-+]?0+)?")
    for fits, value in [
        (round_trips(cells.sql, "bigint"), f"cast({cells.sql} as bigint)"),
        (digit, f"cast(regexp_extract({cells.sql}, '-?[0-9]') as bigint)"),
    ]:
        if cells.only(fits) and not named & {word.lower() for word in MISSING_VALUES}:
            return Reading(fits, value)
    # Among words, None and null may be classes; beside true and false they are how programs write "missing".
    truths = f"lower({cells.sql}) in ('true', 'false', 'yes', 'no')"
    if cells.only(truths):
        return Reading(truths, cells.sql, tuple(word for word in MISSING_VALUES if word.lower() not in named))
    return _words(cells, missing)


def _words(cells: Cells, missing: tuple[str, ...]) -> Reading:
    """Cells that are not tidied yet fit only if they need no tidying."""
    return Reading("true" if cells.is_whole else f"{tidied(cells.sql)} = {cells.sql}", cells.sql, missing)


def _as_spelt(cells: Cells) -> Reading | None:
    """A type in which every value keeps its spelling, and sorts as it should. 1 beside 1.0 stays text."""
    cell = cells.sql
    kinds = [(kind, round_trips(cell, kind)) for kind in ("bigint", "date", "boolean", "timestamp", "double")]
    kinds.append(("double", f"regexp_replace(cast(try_cast({cell} as double) as varchar), '[.]0$', '') = {cell}"))
    return next((Reading(fits, f"cast({cell} as {kind})") for kind, fits in kinds if cells.only(fits)), None)
