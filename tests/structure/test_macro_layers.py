"""Each folder of macros calls only those before it, and no file is in a cycle."""

import re
from graphlib import TopologicalSorter

from sqlroc.catalog.library import data_folder, macro_files

LAYERS = ["dialects", "sql", "input", "rows", "counts", "formulas", "metrics", "reports", "dbt"]


def calls():
    """Each file, and a macro that it names."""
    for path in set(macro_files().values()):
        text = re.sub(r"{#.*?#}", "", (data_folder("macros") / path).read_text("utf-8"), flags=re.DOTALL)
        yield from ((path, name) for name in re.findall(r"\bsqlroc\.(\w+)\(", text))


def test_a_layer_calls_only_those_before_it():
    def layer(path):
        return LAYERS.index(path.parts[0])

    assert [(str(path), name) for path, name in calls() if layer(macro_files()[name]) > layer(path)] == []


def test_no_file_is_in_a_cycle():
    graph = TopologicalSorter()
    for path, name in calls():
        graph.add(path, *{macro_files()[name]} - {path})
    graph.prepare()


def test_a_name_is_defined_once():
    texts = [path.read_text("utf-8") for path in data_folder("macros").rglob("*.sql")]
    assert sum(len(re.findall(r"^{% macro ", text, re.MULTILINE)) for text in texts) == len(macro_files())
