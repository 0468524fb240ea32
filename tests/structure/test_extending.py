"""A metric is one new file, and so is an engine. Each is added to a copy of the package."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from generators.files import ROOT

METRIC = """
{% macro about_mean_margin() %}{{ return({
    'name': 'mean_margin',
    'summary': 'How far the mean score of positives lies above that of negatives.',
    'arguments': {},
    'needs': 'values',
    'columns': [['margin', 'number', 'The difference of the means.']],
}) }}{% endmacro %}

{% macro mean_margin(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_mean_margin(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set counts = sqlroc.per_score(query, input, sqlroc.rows(query, input)) %}
    {% set means = sqlroc.summed(query, counts, 'means', counts.curve_keys, {
        'above': sqlroc.ratio('sum(score * positives)', 'sum(positives)'),
        'below': sqlroc.ratio('sum(score * negatives)', 'sum(negatives)')}) %}
    {{ return(sqlroc.result(query, input, means, {'margin': 'above - below'})) }}
{% endmacro %}
"""
ENGINE = "{% macro dialect_tiny() %}{{ return({'like': 'sqlite', 'drivers': ['tiny']}) }}{% endmacro %}"
ON_THE_ENGINE = """
import sqlite3, sqlroc
connection = sqlite3.connect(":memory:", factory=type("Connection", (sqlite3.Connection,), {"__module__": "tiny"}))
connection.executescript("create table t (p, y); insert into t values (9, 1), (7, 0), (5, 1), (1, 0)")
print(sqlroc.evaluate_table("t", connection=connection, dialect="tiny", score="p", label="y").auc)
"""


@pytest.fixture
def python(tmp_path):
    for folder in ("macros", "python"):
        shutil.copytree(ROOT / folder, tmp_path / folder)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "python")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    return run


def test_a_new_metric(python, tmp_path):
    (tmp_path / "macros/metrics/areas/mean_margin.sql").write_text(METRIC)
    (tmp_path / "scored.csv").write_text("site,p,y\na,9,1\na,7,0\na,5,1\na,1,0\nb,2,1\nb,4,0\n")
    generate = "from generators.files import *; name = 'python/sqlroc/api/methods.py'"
    python("-c", f"{generate}; (ROOT / name).write_text(GENERATED[name]())")
    command = "-m sqlroc mean-margin scored.csv --score p --label y --group-by site --format json"
    assert json.loads(python(*command.split())) == [{"site": "a", "margin": 3}, {"site": "b", "margin": -2}]


def test_a_new_engine(python, tmp_path):
    (tmp_path / "macros/dialects/tiny.sql").write_text(ENGINE)
    assert python("-c", ON_THE_ENGINE) == "0.75\n"
