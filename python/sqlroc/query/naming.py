"""Gives a name to each array and expression among the arguments, so that the rest sees only names and SQL."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlroc.catalog.declarations import NUMBERS_OR_NAMES, Kind, argument
from sqlroc.markers import Expr
from sqlroc.query.needs import USES
from sqlroc.rendering.dialects import quote_name
from sqlroc.sources.arrays import is_array, library_of
from sqlroc.sources.base import Source
from sqlroc.sources.frames import FrameSource
from sqlroc.sources.paths import suffix_of

_NOT_A_TABLE = r"(?i)\bdistinct\s+from\b|\bextract\s*\(\s*\w+\s+from\b"
_PLACE_OR_SECRET = r"(?i)[/\\].*[a-z]{2}|[a-z]{2}.*[/\\]|(password|pwd|secret|token|key)\s*="


@dataclass(frozen=True)
class Titled(Expr):
    """An expression, and what charts and reports may call it."""

    title: str


def named(arguments: Mapping[str, Any], source: Source | None) -> dict[str, Any]:
    """With no source, as before a file is opened, only the numbers that stand for names are changed."""
    # The label comes first: its length tells a list of columns from one column of pairs.
    order = sorted(arguments, key=lambda name: name != "label")
    return {name: _named(name, arguments[name], source) for name in order}


def is_private(sql: str) -> bool:
    """Whether it reads another table, or holds a path, an address or a password."""
    texts = [text or dollars for text, dollars in re.findall(r"'([^']*)'|\$\w*\$(.*?)\$", sql, re.DOTALL)]
    if re.search(r"(?i)\b(select|from)\b", re.sub(_NOT_A_TABLE, "", sql)):
        return True
    return any(re.search(_PLACE_OR_SECRET, text) or suffix_of(text) for text in texts)


def _named(role: str, value: Any, source: Source | None) -> Any:
    kind = argument(role).kind
    if kind not in USES or kind is Kind.PREDICATE or isinstance(value, str):
        return value
    frame = source if isinstance(source, FrameSource) else None
    labels = frame.labels if frame else []

    def name_of(item: Any, name: str) -> Any:
        if isinstance(item, Expr) and source:
            return _titled(item, role, name, source.engine.dialect)
        is_label = isinstance(item, int | float | tuple) and (item in labels if frame else type(item) is int)
        if is_label and kind not in NUMBERS_OR_NAMES:
            return str(item)
        return frame.add(item, name) if frame and is_array(item) else item

    def default_name(item: Any, number: str = "") -> str:
        """A group keeps the name of its series."""
        own = getattr(item, "name", None)
        if kind is Kind.COLUMNS and own and isinstance(own, str):
            return own
        return role.removesuffix("_by") + number

    if isinstance(value, Mapping):
        by_key = {key: name_of(item, str(key)) for key, item in value.items()}
        return list(by_key.values()) if kind is Kind.COLUMNS else by_key
    if kind in (Kind.SCORES, Kind.COLUMNS) and (
        _lists_columns(value, labels, frame.size) if frame else is_array(value)
    ):
        return [name_of(item, default_name(item, f"_{number}")) for number, item in enumerate(value, 1)]
    return name_of(value, default_name(value))


def _titled(given: Expr, role: str, name: str, dialect: str) -> Titled:
    """An expression is called by its own text, unless that is private."""
    from sqlroc.rendering.user_sql import checked_expression

    sql, alias = checked_expression(given.sql, dialect, role)
    if is_private(sql):
        return Titled(f"{sql} as {quote_name(alias or name, dialect)}", alias or name)
    return Titled(given.sql, f"{sql} as {alias}" if alias else sql)


def _lists_columns(value: Any, labels: Sequence[Any], size: int | None) -> bool:
    """Whether a list holds several columns, and not one column's values."""
    if labels and library_of(value) == "pandas" and not hasattr(value, "index"):
        return True
    if not isinstance(value, list | tuple) or (isinstance(value, tuple) and value in labels):
        return False
    if not value:
        return bool(size)
    if labels:
        return len(value) != size or all(is_array(item) or isinstance(item, Expr) or item in labels for item in value)
    return is_array(value[0]) and (bool(library_of(value[0])) or size in (None, len(value[0])))
