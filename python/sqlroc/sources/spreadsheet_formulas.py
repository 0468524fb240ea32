"""Text that a spreadsheet would run as a formula gets an apostrophe before it, in a way that can be undone."""

import re

from sqlroc.rendering.dialects import duckdb_text

_FORMULA = r"'*([ \n]*[-+=@]|[\t\r])"
_NUMBER = r"-[0-9]*[.]?[0-9]+([eE][-+]?[0-9]+)?"


def escaped(text: str) -> str:
    return f"'{text}" if re.match(_FORMULA, text) and not re.fullmatch(_NUMBER, text) else text


def unescaped(text: str) -> str:
    return text[1:] if re.match(f"'{_FORMULA}", text) else text


def escaped_in_sql(text: str) -> str:
    risky = f"regexp_matches({text}, {duckdb_text('^' + _FORMULA)}) and not regexp_full_match({text}, '{_NUMBER}')"
    return f"case when {risky} then '''' || {text} else {text} end"


def unescaped_in_sql(text: str) -> str:
    pattern = duckdb_text(f"^'{_FORMULA}")
    return f"case when regexp_matches({text}, {pattern}) then substr({text}, 2) else {text} end"
