"""Reading a column of text as numbers, all written one way and none rounded."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.cells import TEXT_TABLE, Cells, Reading, matches, round_trips, shown
from sqlroc.sources.json_file import NESTED

_UNITS = ("", "%", "$", "€", "£")
_LIMIT = "[<>≤≥]=? ?"
_NAMED_LIMIT = "(?i:[lu]?lo[bdq]|[mlr]?dl|[mp]?ql|m?rl)"
_MINUS = "\u2212"
_SPACES = " \xa0\u202f'\u2019"


class NotNumbers(DataError):
    """Some cell is no number in any style."""


class Style(NamedTuple):
    """How the numbers of one column are written."""

    mark: str
    unit: str = ""
    limits: bool = False

    def fits(self, cell: str) -> str:
        separator = "," if self.mark == "." else "."
        whole = rf"([1-9]\d{{0,2}}([{separator}{_SPACES}]\d{{3}})+|\d+)"
        number = rf"({whole}([{self.mark}]\d*)?|[{self.mark}]\d+)"
        if self.unit == "%":
            # Beside 85%, a bare 0.9 is a share; a bare 90 could be either.
            pattern = rf"{number}[{_SPACES}]?%|0?[{self.mark}]\d+|0|1([{self.mark}]0*)?"
        elif self.unit:
            pattern = rf"([{self.unit}] ?-?)?{number}|{number}[{_SPACES}]?[{self.unit}]"
        else:
            pattern = rf"{number}([eE][-+]?\d+)?|(?i:inf(inity)?)"
        signed = f"[-+{_MINUS}]?({pattern})"
        return matches(cell, f"({_LIMIT})?{signed}|{_LIMIT}{_NAMED_LIMIT}" if self.limits else signed)

    def plain(self, cell: str) -> str:
        """The number as a program would write it. Moving the point of a percentage loses nothing."""
        dropped = ("," if self.mark == "." else ".") + _SPACES + "$€£<>≤≥="
        text = f"translate({cell}, {duckdb_text(_MINUS + self.mark + dropped)}, '-.')"
        return f"replace({text}, '%', 'e-2')" if self.unit == "%" else text


def read_numbers(cells: Cells, decimal: str | None, settles: Mapping[str, str], limits: bool = False) -> Reading:
    """`settles` gives the decimal mark to assume for `1.234` and for `1,234`, where the file shows it."""
    cell = cells.sql
    if cells.all_fit(round_trips(cell, "bigint")):
        return Reading(round_trips(cell, "bigint"), f"cast({cell} as bigint)")
    if (decimal or settles.get(".")) == "." and cells.all_fit(_is_plain(cell)):
        reading = _typed(cells, cell, _is_plain(cell))
        if cells.is_whole or "double" not in reading.value:
            return reading
        # Most cells show by their length and size that they need no other check.
        number = f"{cell}_as_double"
        is_usual = f"strlen({cell}) < 20 and not contains({cell}, '_') and not prefix({cell}, '+')"
        is_sure = f"(abs({number}) between 1e-300 and 1e15 and {is_usual}) or {cell} in ('0', '0.0')"
        return reading._replace(shortcuts=f"when {is_sure} then {number}")
    pointed = f"replace({cell}, ',', '.')"
    has_commas = f"not contains({cell}, '.') and {_is_plain(pointed)}"
    if (decimal or settles.get(",")) == "," and cells.all_fit(has_commas):
        return _typed(cells, pointed, has_commas)
    truth = f"lower({cell}) in ('true', 'false')"
    if cells.all_fit(truth):
        return Reading(truth, f"cast(lower({cell}) = 'true' as bigint)")
    style, fits = _style(cells, decimal, settles, limits)
    if not style.limits:
        return _typed(cells, style.plain(cell), fits)
    is_named = matches(cell, _LIMIT + _NAMED_LIMIT)
    text = f"case when not {is_named} then {style.plain(cell)} else '0' end"
    reading = _typed(cells, text, fits)
    if "double" not in reading.value and cells.first(f"abs({reading.value}) > {2**53}"):
        raise DataError(f"{cells.title} mixes detection limits with whole numbers too long for a 64-bit float.")
    below, above = f"left({cell}, 1) in ('<', '≤')", f"left({cell}, 1) in ('>', '≥')"
    number = f"cast({text} as double)"
    return Reading(
        reading.fits,
        f"case when {below} then '-inf'::double when {above} then 'inf'::double else {number} end",
        limit=f"case when {below} or {above} then "
        f"{{bound: if({is_named}, null, {number}), included: regexp_matches({cell}, '[=≤≥]'), spelt: {cell}}} end",
    )


def _is_plain(cell: str) -> str:
    # DuckDB's cast also takes 1_000 and +-1.
    return f"(try_cast({cell} as double) is not null and not contains({cell}, '_') and not prefix({cell}, '+-'))"


def _style(cells: Cells, decimal: str | None, settles: Mapping[str, str], limits: bool) -> tuple[Style, str]:
    cell = cells.sql
    kinds = [(unit, limited) for limited in (False, True)[: 1 + limits] for unit in _UNITS]
    marks = decimal or ".,"
    for kind in kinds:
        fitting = [Style(mark, *kind) for mark in marks if cells.all_fit(Style(mark, *kind).fits(cell))]
        if len(fitting) == 1:
            return fitting[0], fitting[0].fits(cell)
        if fitting:
            marked = f"regexp_matches({cell}, '[.,]')"
            doubtful = cells.first(marked)
            if doubtful is None:
                return fitting[0], f"{fitting[0].fits(cell)} and not {marked}"
            meant = {settles.get(mark) for mark in ".," if cells.first(f"contains({cell}, '{mark}')")}
            if len(meant) > 1 or None in meant:
                raise DataError(
                    f"{cells.title} holds {shown(doubtful)}, which may have decimals or thousands. "
                    "Give the decimal mark: --decimal . or --decimal , (decimal= in Python)."
                )
            style = Style(str(meant.pop()), *kind)
            return style, style.fits(cell)
    raise _fault(cells, [Style(mark, *kind) for kind in kinds for mark in marks], decimal)


def _fault(cells: Cells, styles: list[Style], decimal: str | None) -> DataError:
    cell = cells.sql
    odd = cells.misfit(" or ".join(style.fits(cell) for style in styles))
    if odd is not None:
        if odd[0] in "<>≤≥" and not any(style.limits for style in styles):
            advice = "A detection limit can be ranked as a score, but not used as an amount, a group or in SQL."
        elif odd[0] in "[{":
            advice = f"It is nested JSON. {NESTED}"
        elif any(style.limits for style in styles) and not cells.first(styles[0].fits(cell)):
            advice = "If the scores are grades, list them in rising order with levels."
        else:
            advice = "Mend it. If the value is missing, leave the cell empty or name its code with --missing."
        kind = f" with the decimal mark {decimal!r}" if decimal else ""
        return NotNumbers(f"{cells.title} holds {shown(odd)}, which is not a number{kind}. {advice}")
    one = cells.misfit(styles[0].fits(cell)) or ""
    its_style = next(style for style in styles if cells.first(f"{cell} = {duckdb_text(one)} and {style.fits(cell)}"))
    other = cells.misfit(its_style._replace(limits=styles[-1].limits).fits(cell))
    return DataError(f"{cells.title} holds both {shown(one)} and {shown(other)}. Write all its numbers one way.")


def _typed(cells: Cells, text: str, fits: str) -> Reading:
    """The narrowest type that keeps every two different numbers apart."""
    whole = f"regexp_replace({text}, '[.]0*$', '')"
    double = f"cast({text} as double)"
    # Every float that a program prints has at most 17 digits, or an exponent within range.
    kept_apart = f"""case
        when strlen({cells.sql}) < 16 and not contains({cells.sql}, 'e') and not contains({cells.sql}, 'E') then true
        when contains({text}, 'e') or contains({text}, 'E')
            then not regexp_matches({text}, '[eE][-+]?(3(09|[1-9][0-9])|[4-9][0-9]{{2}}|[0-9]{{4}})|[0-9]{{20}}')
        else (strpos({text}, '.') between 1 and 16 or strlen({text}) < 16)
            and (strlen({text}) < 20 or strlen(ltrim({text}, '-0.')) < 18)
    end"""
    if cells.all_fit(kept_apart):
        return Reading(f"{fits} and {kept_apart}", double)
    for kind in ("bigint", "ubigint", "hugeint"):
        is_whole = f"{matches(whole, '[-+]?[0-9]+')} and try_cast({whole} as {kind}) is not null"
        if cells.all_fit(is_whole):
            return Reading(f"{fits} and {is_whole}", f"cast({whole} as {kind})")
    digits = f"regexp_replace({text}, '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')"
    merged = cells.engine.fetch(f"""
        select min({cells.sql}), max({cells.sql}) from {TEXT_TABLE}
        where {fits}
        group by {double}
        having min({digits}) <> max({digits}) and not bool_and({kept_apart})
        limit 1""")
    for one, other in merged.values:
        raise DataError(
            f"{cells.title} holds {shown(one)} and {shown(other)}, which a 64-bit float cannot tell apart. "
            "Round them, or store them as DECIMAL in Parquet or a table."
        )
    # Only the whole column can show that no two of these merge.
    return Reading(fits if cells.is_whole else "false", double)
