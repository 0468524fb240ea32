"""Whatever Python takes, the command takes, and means the same by it."""

import json
import shlex
import shutil

import pandas as pd
import pytest

from sqlroc import evaluate_table
from sqlroc.catalog.declarations import Kind, declaration, input_arguments, public_macros
from sqlroc.catalog.library import data_folder
from sqlroc.cli.commands import macro_command
from sqlroc.cli.options import read_arguments
from support.compare import assert_rows

# For each kind of argument: what is typed after its option, and what Python is then given.
TYPED = {
    Kind.NUMBER: ("0.5", 0.5),
    Kind.NUMBERS: ("10,20", [10, 20]),
    Kind.THRESHOLD: ("-1e-3", -0.001),
    Kind.THRESHOLDS: ("0.1,2", [0.1, 2]),
    Kind.COST: ("5", 5),
    Kind.WORDS: ("auc,recall", ["auc", "recall"]),
    Kind.VALUES: ("low,high", ["low", "high"]),
    Kind.FLAG: (None, True),
}
CLASSES = "wine.csv --label cultivar --score p_a --score p_b --score p_c --classes a,b,c"


@pytest.mark.parametrize("macro", public_macros())
def test_every_argument_has_an_option(macro):
    about, command = declaration(macro), macro_command(macro)
    kinds = {name: about.kinds[name] for name in [*about.arguments, *input_arguments()]}
    typed = {name: TYPED.get(kind.kind, ("a b", "a b")) for name, kind in kinds.items()}
    words = [word for name, (text, _) in typed.items() for word in (f"--{name.replace('_', '-')}", text) if word]
    options = command.make_context(macro, words).params
    assert read_arguments(options, kinds) == {name: value for name, (_, value) in typed.items()}


@pytest.mark.parametrize(
    ("macro", "line", "arguments"),
    [
        (
            "metric_table",
            "--metrics auc,recall --threshold 0.5 --cluster patient --resamples 100 --seed 3",
            {"metrics": ["auc", "recall"], "threshold": 0.5, "cluster": "patient", "resamples": 100, "seed": 3},
        ),
        (
            "roc_auc",
            "--time day --every week --rolling 2 --slice-by site --slice-by grade --digits 1",
            {"time": "day", "every": "week", "rolling": 2, "slice_by": ["site", "grade"], "digits": 1},
        ),
        (
            "threshold_metrics",
            "--score grade --levels mild,moderate,severe --thresholds severe",
            {"score": "grade", "levels": ["mild", "moderate", "severe"], "thresholds": ["severe"]},
        ),
        ("at_capacity", "--k 3,5 --k 10 --per site --value p", {"k": [3, 5, 10], "per": "site", "value": "p"}),
        ("score_drift", "--reference \"site = 'a'\" --bins 3", {"reference": "site = 'a'", "bins": 3}),
        ("calibration_curve", "--edges 0.2,0.6", {"edges": [0.2, 0.6]}),
        ("cross_validated_threshold", "--folds 3 --seed 1", {"folds": 3, "seed": 1}),
        (
            "diagnostic_table",
            "--score p --score patient --threshold p=0.5 --threshold patient=9 --direction patient=lower",
            {"score": ["p", "patient"], "threshold": {"p": 0.5, "patient": 9}, "direction": {"patient": "lower"}},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_the_command_gives_what_python_gives(run, macro, line, arguments):
    grades = ["mild", "moderate", "severe"]
    rows = [
        (n * 7 % 40 / 40, n % 5 // 3, n // 2, "ab"[n % 2], grades[n % 3], f"2026-03-{n // 2 + 1:02}") for n in range(40)
    ]
    pd.DataFrame(rows, columns=["p", "y", "patient", "site", "grade", "day"]).to_csv("a.csv", index=False)
    usual = "--score p " * ("score" not in arguments) + "--label y" * (macro != "score_drift")
    outcome = run(f"{macro} a.csv {usual} --format json", *shlex.split(line))
    assert outcome.status == 0, outcome.error
    result = getattr(evaluate_table("a.csv", score="p", label="y"), macro)(**arguments)
    assert_rows(json.loads(outcome.out), json.loads(json.dumps(result.rows(), default=str)))


def test_a_score_for_each_class(run):
    shutil.copy(data_folder("fixtures") / "wine.csv", "wine.csv")
    named = run("multiclass-summary wine.csv --label cultivar --score a=p_a --score b=p_b --score c=p_c")
    assert run(f"multiclass-summary {CLASSES}") == named
    for command in ("classification-report", "report"):
        assert "0.78" in run(f"{command} {CLASSES}").out
    assert "actual \\ predicted" in run(f"confusion-matrix {CLASSES}").out


def test_chart_options(run, folder):
    line = "roc-curve scored.csv --score score --label label"
    assert run(f"{line} --plot a.png --band --mark 0.5 --plain --size 3.5x3 --ppi 200").status == 0
    header = (folder / "a.png").read_bytes()[16:24]
    assert (int.from_bytes(header[:4]), int.from_bytes(header[4:])) == (700, 600)
    assert "needs --plot" in run(f"{line} --band").error
    assert "such as 3.5x3.5" in run(f"{line} --plot b.png --size big").error
