"""What `help()` says of each method is so."""

import inspect
import re
import textwrap

import pytest

import sqlroc
from sqlroc.catalog.declarations import public_macros
from sqlroc.catalog.library import data_folder

FUNCTIONS = [*(getattr(sqlroc.Evaluation, name) for name in [*public_macros(), "diagnostic_table"]), sqlroc.two_by_two]
KEYS = {"model", "period", "slice_column", "slice_value"}


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_help_gives_the_arguments_the_columns_and_an_example_that_runs(function, monkeypatch):
    monkeypatch.chdir(data_folder("fixtures"))
    _, arguments, columns, example = re.split(r"\n(?:Arguments|Columns|Example):\n", inspect.getdoc(function))
    assert set(inspect.signature(function).parameters) - {"self"} <= set(re.findall(r"\w+", arguments))

    *opening, call = re.split(r"\n(?=\S)", textwrap.dedent(example))
    names = {"sqlroc": sqlroc, "evaluate_table": sqlroc.evaluate_table}
    exec("\n".join(opening), names)
    result = eval(call, names)
    passed_on = result.runner.source.names if function.__name__ == "calibrate" else getattr(result, "group_names", [])
    described = {word + end for word in re.findall(r"\w+", columns) for end in ("", "_low", "_high")}
    assert set(result.columns) <= described | KEYS | set(passed_on)

    values = [row[result.columns[-1]] for row in result.rows()]
    assert result[result.columns[-1]] == (values if values[1:] else values[0])
    assert result._repr_html_().count("<tr>") > 1


def test_a_column_by_name():
    ev = sqlroc.evaluate_table(score=[0.9, 0.8, 0.7, 0.1], label=[1, 0, 1, 0])
    assert ev.summary()["auc"] == 0.75
    assert ev.roc_curve()["threshold"] == [None, 0.9, 0.8, 0.7, 0.1]
    assert "auc" in ev.summary()
    with pytest.raises(KeyError, match="Did you mean 'auc'"):
        ev.summary()["aucc"]
