"""The defaults in a macro's signature, which a compiled Jinja macro does not show."""

from functools import cache
from typing import Any

import jinja2
from jinja2 import nodes

from sqlroc.catalog.library import macro_files


@cache
def declared_defaults(macro: str) -> dict[str, Any]:
    tree = jinja2.Environment(extensions=["jinja2.ext.do"]).parse(macro_files()[macro].read_text("utf-8"))
    node = next(node for node in tree.find_all(nodes.Macro) if node.name == macro)
    optional = node.args[len(node.args) - len(node.defaults) :]
    return {argument.name: default.as_const() for argument, default in zip(optional, node.defaults, strict=True)}
