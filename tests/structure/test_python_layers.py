"""Each layer of the Python package imports only from those before it, and no module is in a cycle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import sqlroc

PACKAGE = Path(sqlroc.__file__).parent
LAYERS = ["errors", "markers", "catalog", "rendering", "engines", "sources", "query", "present", "api", "cli"]


def imports():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("sqlroc.") and layer(module) is not None:
                folder = PACKAGE.parent.joinpath(*node.module.split("."))
                for name in (alias.name for alias in node.names):
                    yield module, f"{node.module}.{name}" if (folder / f"{name}.py").exists() else node.module


def layer(module):
    name = module.removeprefix("sqlroc.").split(".")[0]
    return LAYERS.index(name) if name in LAYERS else None


def test_layers_and_cycles():
    edges = list(imports())
    assert [(module, imported) for module, imported in edges if layer(imported) > layer(module)] == []
    graph = TopologicalSorter()
    for module, imported in edges:
        graph.add(module, imported)
    graph.prepare()
