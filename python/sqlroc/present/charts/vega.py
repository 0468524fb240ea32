"""The optional packages that draw, imported only when needed."""

from functools import cache
from importlib import import_module
from typing import Any

from sqlroc.errors import SqlrocError

SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"


def plot_package(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise SqlrocError("charts and the HTML report need more packages: install sqlroc's `plot` extra.") from None


@cache
def browser_script() -> str:
    """Vega, Vega-Lite and Vega-Embed, to put in a page that must work offline."""
    return str(plot_package("vl_convert").javascript_bundle())
