"""Reading a column of text as dates or times. Left as text, 31/01/2024 would compare wrongly with any date."""

from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.base import as_dates
from sqlroc.sources.cells import Cells, Reading, matches, shown
from sqlroc.sources.needs import Use

_LIKE_A_DATE = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ](\d\d|\d{4}))([ T]\d\d?:.*)?"
_FORMATS = ("%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d-%b-%Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def read_dates(cells: Cells, date_format: str | None, use: Use) -> Reading | None:
    """None if they are no dates. That is an error for a TIME, and in SQL if most cells look like dates."""
    cell = cells.sql
    if date_format:
        fitting = _written(cells, [date_format]) or _iso(cells)
    else:
        fitting = _iso(cells) or [one for form in _FORMATS for one in _written(cells, [form + time for time in _TIMES])]
    if len(fitting) == 1:
        return fitting[0]
    like_a_date = matches(cell, _LIKE_A_DATE)
    if use is not Use.KEY and cells.most_fit(like_a_date):
        if odd := cells.misfit(like_a_date):
            raise DataError(f"{cells.title} holds dates, and {shown(odd)}. Mend it, or leave the cell empty.")
        raise DataError(
            f"{cells.title} holds dates such as {shown(cells.first('true'))}, whose order of day, month and year is "
            "not certain. Give it with date_format (--date-format), such as %d/%m/%Y."
        )
    if use is Use.TIME and (odd := cells.misfit(like_a_date)):
        advice = as_dates("day", "double") if odd[:5].isdigit() and odd[5:6] in ".," else ""
        raise DataError(
            f"{cells.title} holds {shown(odd)}, which is not a date. "
            f"{advice or 'Say how dates are written with date_format (--date-format), such as %Y%m%d.'}"
        )
    return None


def _iso(cells: Cells) -> list[Reading]:
    cell = cells.sql
    # DuckDB wants seconds before an offset, and no space.
    whole = rf"regexp_replace(regexp_replace({cell}, ' ([-+]\d)', '\1'), '([ T]\d\d?:\d\d)([-+Z]| \pL)', '\1:00\2')"
    is_iso = f"regexp_matches({cell}, '^[0-9]{{4}}-') and try_cast({whole} as timestamptz) is not null"
    zoned = rf"regexp_matches({cell}, ':[\d:.]+ ?([-+]\d|\pL)')"
    if not cells.only(is_iso):
        return []
    if cells.all_fit(zoned):
        return [Reading(f"{is_iso} and {zoned}", f"cast({whole} as timestamptz)")]
    if one := cells.first(zoned):
        raise DataError(f"{cells.title} holds {shown(one)}, and {shown(cells.misfit(zoned))} with no time zone.")
    return [_narrowest(cells, Reading(f"{is_iso} and not {zoned}", f"cast({cell} as timestamp)"))]


def _written(cells: Cells, formats: list[str]) -> list[Reading]:
    moment = f"try_strptime({cells.sql}, [{', '.join(map(duckdb_text, formats))}])"
    reading = Reading(f"year({moment}) > 999", moment)
    if not cells.only(reading.fits):
        return []
    return [reading if "%z" in formats[0].lower() else _narrowest(cells, reading)]


def _narrowest(cells: Cells, times: Reading) -> Reading:
    at_midnight = f"{times.value} = cast({times.value} as date)"
    if cells.all_fit(at_midnight):
        return Reading(f"{times.fits} and {at_midnight}", f"cast({times.value} as date)")
    return times
