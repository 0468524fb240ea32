"""Choosing a plan from the first rows. It changes speed, never results."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from sqlroc.catalog.declarations import input_arguments
from sqlroc.rendering.dialects import trait
from sqlroc.rendering.render import call_macro
from sqlroc.sources.base import Source

ONE_READING = {"plan": "group"}
# Below the probe's own sample, the simplest plan is also the quickest to prepare.
_SMALL = 20_000


class _ProbeWanted(Exception):
    pass


class _Unprobed:
    """Stands for the probe's answer, to see whether a macro looks at it. One that sorts nothing does not."""

    def __bool__(self) -> NoReturn:
        raise _ProbeWanted


class Prober:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._answers: dict[str, dict[str, bool]] = {}
        self.is_unstable = False

    def settings(self, render: Callable[..., str], table: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """What to add to the arguments. `render` calls the macro with such settings."""
        engine, size = self._source.engine, self._source.size
        if (arguments.get("plan") or "auto") != "auto":
            return {}
        if self.is_unstable or (size is not None and size < _SMALL):
            return ONE_READING
        if not trait(engine.dialect, "may_probe"):
            return {}
        try:
            render(probed=_Unprobed())
            return ONE_READING
        except _ProbeWanted:
            inputs = {name: value for name, value in arguments.items() if name in input_arguments()}
            sql = call_macro("probe", table, inputs, engine.dialect)
        if sql not in self._answers:
            names, [row] = engine.fetch(sql)
            self._answers[sql] = dict(zip(names, map(bool, row), strict=True))
        return {"probed": self._answers[sql]} if self._answers[sql]["is_distinct"] else ONE_READING
