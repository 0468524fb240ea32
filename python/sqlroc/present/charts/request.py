"""What a chart is asked to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlroc.query.result import Result

Marks = Sequence[float | str] | Mapping[str, float | str] | float | str


@dataclass(frozen=True)
class Request:
    """A result, the defaults of the evaluation that gave it, and the options of `plot`."""

    result: Result
    defaults: Mapping[str, Any]
    metric: str | None = None
    thresholds: Marks | None = None
    confidence: float | None = None
    plain: bool = False

    def own(self, *names: str) -> dict[str, Any]:
        """Those of the result's arguments that it was given."""
        return {name: value for name, value in self.result.arguments.items() if name in names}

    def rows_of(self, macro: str, **arguments: Any) -> list[dict[str, Any]]:
        """Another macro's rows, from the same source."""
        return Result(self.result.runner, macro, arguments).rows()
