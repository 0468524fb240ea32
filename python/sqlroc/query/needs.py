"""What a macro and its arguments ask of a source."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlroc.catalog.declarations import Kind, argument
from sqlroc.rendering.translation import Column, Level, Scalar, Translator, UnseenNames
from sqlroc.sources.base import Source
from sqlroc.sources.needs import Needs, Use

_WEIGHTED_COUNTS = ("positives_cases", "negatives_cases", "positives_squares", "negatives_squares")
USES = {
    Kind.COLUMN: Use.KEY,
    Kind.COLUMNS: Use.KEY,
    Kind.LABEL: Use.LABEL,
    Kind.AMOUNT: Use.AMOUNT,
    Kind.COST: Use.AMOUNT,
    Kind.THRESHOLD: Use.AMOUNT,
    Kind.PREDICATE: Use.SQL,
    Kind.SCORES: Use.SCORE,
    Kind.TIME: Use.TIME,
}


def needs_of(arguments: Mapping[str, Any], source: Source, every_column: bool = False) -> Needs:
    """`arguments` are translated. A BI tool's placeholder may come to name any column."""
    pieces: list[tuple[str, Use]] = []
    values: list[str] = []
    for name, value in arguments.items():
        kind = argument(name).kind
        if kind in (Kind.VALUE, Kind.VALUES) or (kind is Kind.SCORES and isinstance(value, Mapping)):
            values += map(str, value if isinstance(value, Mapping) else items_of(value))
        if kind in USES:
            texts = [item for item in items_of(value) if isinstance(item, str) and not isinstance(item, Level)]
            pieces += [(sql, _use(name, sql, arguments)) for sql in texts]
    if arguments.get("weighted"):
        pieces += [(source.column(name, "weighted", True), Use.AMOUNT) for name in _WEIGHTED_COUNTS]
    known = [(sql, use) for sql, use in pieces if not _is_placeholder(sql, use)]
    return Needs(known, values, every_column or len(known) < len(pieces))


def typed(arguments: Mapping[str, Any], source: Source) -> dict[str, Any]:
    """The arguments with each column's type, which the source knows while it is being read."""
    return {
        name: mapped(value, lambda item, name=name: source.typed(item, _use(name, item, arguments), name), Column)
        for name, value in arguments.items()
    }


def mapped(value: Any, change: Callable[..., Any], kind: type) -> Any:
    """An argument with each of its items of that kind changed."""
    if isinstance(value, Mapping):
        return {key: mapped(item, change, kind) for key, item in value.items()}
    if isinstance(value, list):
        return [mapped(item, change, kind) for item in value]
    return change(value) if isinstance(value, kind) else value


def items_of(value: Any) -> list[Any]:
    """An argument may be one value, a list, or a mapping by model."""
    items = value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else [value]
    return [item for item in items if item is not None]


def names_asked_for(arguments: Mapping[str, Any]) -> list[str]:
    """The column names in arguments that are not translated yet."""
    listener = _Listener("duckdb")
    Translator("duckdb", listener, allows_tokens=True).arguments(arguments)
    return listener.names


def _use(name: str, column: str, arguments: Mapping[str, Any]) -> Use:
    use, levels = USES[argument(name).kind], arguments.get("levels")
    if use is not Use.SCORE or levels is None:
        return use
    if not isinstance(levels, Mapping):
        return Use.GRADE
    scores = arguments[name]
    graded = [scores.get(model) for model in levels] if isinstance(scores, Mapping) else []
    is_graded = column in graded if graded else getattr(column, "name", None) in levels
    return Use.GRADE if is_graded else use


def _is_placeholder(sql: str, use: Use) -> bool:
    """A column is a quoted name or, in parentheses, an expression."""
    return isinstance(sql, Scalar) or (use is not Use.SQL and not sql.startswith(('"', "`", "(")))


@dataclass
class _Listener(UnseenNames):
    names: list[str] = field(default_factory=list)

    def column(self, name: str, role: str, numeric: bool) -> Column:
        self.names.append(name)
        return super().column(name, role, numeric)

    def notice(self, expression: str) -> None:
        from sqlroc.rendering.user_sql import columns_in

        self.names += columns_in(expression, "duckdb").names
