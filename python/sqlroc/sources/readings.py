"""How a column of text is read depends on what it is used for."""

from collections.abc import Collection, Mapping

from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.cells import MISSING_VALUES, MISSING_WORDS, Cells, Reading, matches, round_trips, shown, tidied
from sqlroc.sources.number_cells import NotNumbers, read_numbers
from sqlroc.sources.text_file import FileOptions
from sqlroc.sources.uses import Use

_LIKE_A_DATE = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ](\d\d|\d{4}))([ T]\d\d?:.*)?"
_DATE_FORMATS = ("%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d-%b-%Y")


def choose_reading(
    cells: Cells, uses: Collection[Use], options: FileOptions, settles: Mapping[str, str], classes: Collection[str]
) -> Reading:
    """`classes` are the labels that the arguments name. They are never missing values."""
    if Use.SCORE in uses or Use.AMOUNT in uses:
        return read_numbers(cells, options.decimal, settles, limits=set(uses) == {Use.SCORE})
    if not cells.is_whole and cells.first("true") is None:
        return Reading("false", cells.sql, missing=("N/A",))
    if Use.LABEL in uses:
        return _labels(cells, classes)
    doubt = None
    if set(uses) == {Use.SQL} and not cells.first(f"regexp_matches({cells.sql}, '^0[0-9]')"):
        truth = f"lower({cells.sql}) in ('true', 'false')"
        if cells.first(truth) and cells.all_fit(truth):
            return Reading(truth, f"cast({cells.sql} as boolean)")
        try:
            return read_numbers(cells, options.decimal, settles)
        except NotNumbers as error:
            doubt = str(error)
    reading = _as_spelt(cells, "bigint", "date", "boolean", "timestamp") or _fractions(cells)
    if reading is None and (Use.SQL in uses or options.date_format):
        reading = _dates(cells, options.date_format, needed=Use.SQL in uses)
    return reading or _words(cells, MISSING_WORDS)._replace(not_numbers=doubt)


def _labels(cells: Cells, classes: Collection[str]) -> Reading:
    named = {name.strip().lower() for name in classes}
    missing = tuple(
        word for word in MISSING_VALUES if word.lower() not in named and word not in ("None", "null", "Null")
    )
    digit = matches(cells.sql, r"-?\d([.,]0+)?([eE][-+]?0+)?")
    for fits, value in [
        (round_trips(cells.sql, "bigint"), f"cast({cells.sql} as bigint)"),
        (digit, f"cast(regexp_extract({cells.sql}, '-?[0-9]') as bigint)"),
    ]:
        if cells.first(fits) and cells.all_fit(fits) and not named & {word.lower() for word in MISSING_VALUES}:
            return Reading(fits, value)
    # Among words, None and null may be classes; beside true and false they are how programs write "missing".
    truths = f"lower({cells.sql}) in ('true', 'false', 'yes', 'no')"
    if cells.first(truths) and cells.all_fit(truths):
        return Reading(truths, cells.sql, tuple(word for word in MISSING_VALUES if word.lower() not in named))
    return _words(cells, missing)


def _words(cells: Cells, missing: tuple[str, ...]) -> Reading:
    """Cells that are not tidied yet fit only if they need no tidying."""
    return Reading("true" if cells.is_whole else f"{tidied(cells.sql)} = {cells.sql}", cells.sql, missing)


def _as_spelt(cells: Cells, *kinds: str) -> Reading | None:
    """A type in which every value keeps its spelling, and sorts as it should."""
    for kind in kinds:
        fits = round_trips(cells.sql, kind)
        if cells.all_fit(fits) and cells.first(fits):
            return Reading(fits, f"cast({cells.sql} as {kind})")
    return None


def _fractions(cells: Cells) -> Reading | None:
    """Either 0.5, 1.0, 1.5 or 0.5, 1, 1.5: a column that has both 1 and 1.0 stays text."""
    spelt = f"cast(try_cast({cells.sql} as double) as varchar)"
    for fits in (f"{spelt} = {cells.sql}", f"regexp_replace({spelt}, '[.]0$', '') = {cells.sql}"):
        if cells.all_fit(fits) and cells.first(fits):
            return Reading(fits, f"cast({cells.sql} as double)")
    return None


def _dates(cells: Cells, date_format: str | None, needed: bool) -> Reading | None:
    """Left as text, 31/01/2024 would compare wrongly with any date in a filter."""
    cell = cells.sql
    iso = f"regexp_matches({cell}, '^[0-9]{{4}}-') and try_cast({cell} as timestamp) is not null"
    if cells.all_fit(iso) and cells.first(iso):
        return Reading(iso, f"cast({cell} as timestamp)")
    fitting = []
    for layout in [date_format] if date_format else _DATE_FORMATS:
        times = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p") if not date_format else ("",)
        moment = f"try_strptime({cell}, [{', '.join(duckdb_text(layout + time) for time in times)}])"
        if cells.all_fit(f"year({moment}) > 999") and cells.first("true"):
            fitting.append(Reading(f"year({moment}) > 999", moment))
    if len(fitting) == 1:
        at_midnight = f"{fitting[0].value} = cast({fitting[0].value} as date)"
        if cells.all_fit(at_midnight):
            return Reading(f"{fitting[0].fits} and {at_midnight}", f"cast({fitting[0].value} as date)")
        return fitting[0]
    like_a_date = matches(cell, _LIKE_A_DATE)
    if not needed or not cells.most_fit(like_a_date):
        return None
    if odd := cells.misfit(like_a_date):
        raise DataError(f"{cells.title} holds dates, and {shown(odd)}. Mend it, or leave the cell empty.")
    raise DataError(
        f"{cells.title} holds dates such as {shown(cells.first('true'))}, whose order of day, month and year is "
        "not certain. Give it with date_format (--date-format), such as %d/%m/%Y."
    )
