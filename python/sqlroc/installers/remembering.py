"""Macros that remember their results. Thousands of variants call the same small ones millions of times."""

from collections.abc import Callable
from typing import Any

from sqlroc.catalog.library import Macros, macro_files
from sqlroc.installers.placeholders import Marked


def remembering_macros(dialect: str) -> Macros:
    macros = Macros(dialect)
    for name, macro in {name: macros[name] for name in macro_files()}.items():
        setattr(macros, name, _remembering(macro))
    return macros


def _remembering(macro: Callable[..., Any]) -> Callable[..., Any]:
    """A macro that is given only text can change nothing, so its result is all that it does."""
    results: dict[tuple[Any, ...], Any] = {}

    def call(*arguments: Any, **keywords: Any) -> Any:
        if keywords or not all(isinstance(argument, str) for argument in arguments):
            return macro(*arguments, **keywords)
        key = tuple((text, *vars(text).items()) if isinstance(text, Marked) else text for text in arguments)
        if key not in results:
            results[key] = macro(*arguments)
        return results[key]

    return call
