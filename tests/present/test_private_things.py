"""A report is passed on, so it holds no path, address or password from any expression."""

from itertools import cycle

import pytest

from sqlroc import evaluate_table, expr

ARGUMENTS = ["score", "scores", "label", "weight", "group_by", "slice_by", "cluster", "where", "cost_fn", "threshold"]
PRIVATE = [
    "(select count(*) from '{folder}/secret.csv')",
    "length('{folder}/secret')",
    "length('secret.csv')",
    r"length($$C:\secret$$)",
    "length('host=db password=secret')",
    "1 /* from {folder}/secret */",
]


@pytest.mark.parametrize(("argument", "private"), list(zip(ARGUMENTS, cycle(PRIVATE))), ids=ARGUMENTS)
def test_no_expression_shows_a_private_thing(tmp_path, written, argument, private):
    (tmp_path / "secret.csv").write_text("a\n1\n")
    one = f"sign({private.format(folder=tmp_path)})"
    arguments = {
        "scores": {"score": ["p", expr(f"{one} - p")]},
        "label": {"label": expr(f"{one} = y")},
        "where": {"where": f"{one} = 1"},
        "cost_fn": {"cost_fn": expr(one), "cost_fp": 1},
        "group_by": {"group_by": expr(one)},
        "slice_by": {"slice_by": expr(one)},
    }.get(argument, {argument: expr(f"{one} * p")})
    evaluation = evaluate_table(
        {"p": [0.9, 0.7, 0.5, 0.1], "y": [1, 0, 1, 0]}, **{"score": "p", "label": "y"} | arguments
    )
    page = written(evaluation)[0] + str(evaluation)
    assert "secret" not in page + str(evaluation.roc_curve().plot().spec)
    assert tmp_path.name not in page
