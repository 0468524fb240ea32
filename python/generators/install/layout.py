"""Lays the macros' SQL out so that renderings differ by whole lines, and stages that do the same read the same."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from generators.install.templates import Line, Text
from sqlroc.catalog.library import Macros

# A list of scores is rendered with so many, to find the lines that repeat.
LISTED = 3
KEY = "group_1"
_FIRST_LISTED = re.compile("(score|flagged)_1")
# Macros whose text may be written once, as a phrase. These give several texts, each under a name.
_GIVE_SEVERAL = ["counts_of", "read_choice"]
_PHRASES = [
    *_GIVE_SEVERAL,
    "cut_of",
    "gap_at",
    "is_flagged_row",
    "later_period",
    "number_or_null",
    "over",
    "spelling",
    "total_cost",
]
_PURE = [
    "as_double",
    "as_text",
    "double_constant",
    "grouped",
    "ln",
    "own_name",
    "ratio",
    "sorted_by",
    "spell",
    "text_constant",
]

Described = dict[str, Any]


class Stage(NamedTuple):
    """In its text, `previous` stands for the stage before, and `keys` for the groups and its further `keys`."""

    text: Text
    keys: str


class Layout:
    def __init__(self, dialect: str) -> None:
        self.macros = Macros(dialect)
        self.written: dict[str, str] = {}
        self.prefix = ""
        self._keys = [KEY]
        for name in _PURE:
            setattr(self.macros, name, cache(self.macros[name]))
        for name in _PHRASES:
            setattr(self.macros, name, partial(self._noted, name, self.macros[name]))
        self.replace(self.then, self.add_stage, self.select, self.case_of, self.real_number)

    def replace(self, *methods: Callable[..., Any]) -> None:
        """Each method is called in place of the macro of its name, and is first given that macro."""
        for method in methods:
            setattr(self.macros, method.__name__, partial(method, self.macros[method.__name__]))

    def _noted(self, name: str, macro: Any, /, *arguments: Any, **named: Any) -> Any:
        result = macro(*arguments, **named)
        for key, sql in result.items() if name in _GIVE_SEVERAL else [(name, result)]:
            if isinstance(sql, str) and len(sql) > 30:
                self.written[sql.replace(KEY, "`keys`")] = key
        return result

    def then(self, macro: Any, query: Described, relation: Described, *rest: Any, **named: Any) -> Any:
        self._keys = relation.get("curve_keys") or [KEY]
        return macro(query, relation, *rest, **named)

    def add_stage(self, macro: Any, query: Described, name: str, *rest: Any, **named: Any) -> Any:
        name = macro(query, self.prefix + name, *rest, **named)
        query.setdefault("keys", {})[name] = ", ".join(self._keys)
        return name

    def real_number(self, macro: Any, value: Any) -> Any:
        """A hole is filled with a double, unless it is the threshold."""
        return value if re.fullmatch(r"`(?!threshold)\w+`", str(value)) else macro(value)

    def case_of(self, macro: Any, column: str, options: Mapping[Any, str], quoted: bool = False) -> Any:
        if not _FIRST_LISTED.search(str(options.get(1))):
            return macro(column, options, quoted)
        return "case" + "".join(f"\n    when {column} = {key} then {sql}" for key, sql in options.items()) + "\n    end"

    def select(
        self,
        _: Any,
        columns: list[Any],
        table: str,
        joins: Sequence[str] = (),
        where: Sequence[str] = (),
        group_by: Sequence[Any] = (),
        order_by: Sequence[str] = (),
        margin: int = 0,
    ) -> str:
        """Every item ends in a comma. The scripts drop the last."""
        items = list(map(_indented, self.macros.select_items(columns)))
        keys = [items[key - 1].rsplit(" as ", 1)[0] if isinstance(key, int) else key for key in group_by]
        clauses = {
            "where": "\n  and ".join(map(_indented, where)),
            "group by": "".join(f"\n  {key}," for key in keys) if "score_1" in keys else ", ".join(keys),
            "order by": ", ".join(order_by),
        }
        return "\n".join(
            [
                "select" + "".join(f"\n  {item}," for item in items),
                *map(_indented, [f"from {table}", *joins]),
                *(f"{word} {sql}" for word, sql in clauses.items() if sql),
            ]
        )


def stages_of(query: Mapping[str, Any]) -> dict[str, Stage]:
    names = list(query["stages"])
    return {
        name.removeprefix("sqlroc_"): _stage(query["stages"][name], previous, query["keys"][name])
        for previous, name in zip(["nothing", *names], names, strict=False)
    }


def item(sql: str) -> Text:
    return _lines(f"  {_indented(sql)},")


@cache
def _indented(sql: str) -> str:
    flat = re.sub(r"\n +", " ", sql)
    return flat if len(flat) < 130 and not _FIRST_LISTED.search(sql) else re.sub(r"\n +", "\n    ", sql)


@cache
def _stage(sql: str, previous: str, keys: str) -> Stage:
    """The scripts write its name before it, and the parenthesis that closes it."""
    sql = re.sub(rf"\bfrom {previous}\b", "from `previous`", sql).replace("(\n    select", "(select")
    sql = re.sub(r"^(/\*.*\*/)?\n?sqlroc_\w+ (.*)", r"\2 \1", sql)
    sql = sql.replace("\n    union all\n    ", "\nunion all ").removesuffix("\n)")
    keys = keys if keys.startswith(KEY) else KEY
    sql = re.sub(r"(?<=[ (])" + keys.replace(", ", r",\s+") + r"\b", "`keys`", sql)
    return Stage(_lines(sql), keys.removeprefix(KEY).removeprefix(", ") if "`keys`" in sql else "")


@cache
def _lines(sql: str) -> Text:
    """Lines that come once for each listed score become a loop."""
    texts = [text.rstrip() for text in sql.split("\n") if text.strip()]
    lines: list[Line] = []
    while texts:
        if loop := _loop(texts) if _FIRST_LISTED.search(sql) else None:
            lines.append(Line(loop, "score"))
            del texts[: LISTED * (loop.count("\n") + 1)]
        elif re.search(rf"(score|flagged)[ _]{LISTED}", texts[0]):
            raise ValueError(f"this cannot be written for any number of scores: {texts[0]}")
        else:
            lines.append(Line(texts.pop(0)))
    return tuple(lines)


def _loop(texts: list[str]) -> str | None:
    for size in range(1, len(texts) // LISTED + 1):
        blocks = ["\n".join(texts[size * place :][:size]) for place in range(LISTED)]
        body = "".join(own[0] if len(set(own)) == 1 else "#" for own in zip(*blocks, strict=False))
        if re.search("(score|flagged)[ _]#", body) and blocks == [body.replace("#", str(n + 1)) for n in range(LISTED)]:
            return body
    return None
