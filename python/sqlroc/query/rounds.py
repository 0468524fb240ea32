"""A logistic fit on an engine with no recursion: one query for each round. The macros do all the arithmetic."""

from collections.abc import Callable
from typing import Any

from sqlroc.engines.base import Engine
from sqlroc.rendering.inline import inline_table

_KINDS = {"curve": "text", "has_slope": "whole", "rounds": "whole", "converged": "whole"}


def fitted_by_rounds(engine: Engine, sql: Callable[[dict[str, Any]], str]) -> dict[str, Any]:
    """The macro's `fitted_so_far`, once every fit is done. `sql` renders the round that follows one such."""
    done: list[Any] = []
    table = None
    while True:
        names, rows = engine.fetch(sql({"table": table, "is_done": False}))
        kinds = {name.lower(): _KINDS.get(name.lower(), "double") for name in names[:-1]}
        done += [row[:-1] for row in rows if row[-1]]
        if not (going := [row[:-1] for row in rows if not row[-1]]):
            return {"table": inline_table(kinds, done, engine.dialect), "is_done": True}
        table = inline_table(kinds, going, engine.dialect)
