"""The printed report, the notebook's tables, and how numbers are written."""

from decimal import Decimal
from xml.etree import ElementTree

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlroc import evaluate_table
from sqlroc.present.formatting import amount, percent, printable, rate, shortest_threshold


def said(evaluation):
    return " ".join(str(evaluation).split())


def cells(displayed):
    page = ElementTree.fromstring(displayed._repr_html_().replace("<br>", "<br/>"))
    return [[cell.text or "" for cell in line] for line in page.iter("tr")]


@pytest.mark.parametrize("width", [32, 64])
@settings(max_examples=200)
@given(data=st.data(), lower=st.booleans())
def test_a_printed_threshold_parts_the_same_two_scores(width, data, lower):
    scores = data.draw(st.lists(st.floats(allow_nan=False, width=width), min_size=2, max_size=2, unique=True))
    flagged, left_out = sorted(scores, reverse=not lower)
    with numpy.errstate(over="ignore"):
        cut = float(numpy.dtype(f"float{width}").type(shortest_threshold(flagged, left_out, lower, width == 32)))

    assert flagged <= cut < left_out if lower else left_out < cut <= flagged


@pytest.mark.parametrize(
    ("threshold", "left_out", "lower", "text"),
    [
        (0.083921, 0.0712, False, "0.08"),
        (0.083921, 0.0835, False, "0.0839"),
        (0.083921, 0.09, True, "0.084"),
        (Decimal("0.35"), Decimal("0.30"), False, "0.35"),
        (2**60 + 1, 2**60, False, str(2**60 + 1)),
        (-0.0, -1.0, False, "0"),
    ],
)
def test_a_printed_threshold_is_short(threshold, left_out, lower, text):
    assert shortest_threshold(threshold, left_out, lower, single=False) == text


def test_numbers_never_round_to_certainty():
    assert [rate(value) for value in (0.99996, 0.00004, 1, None)] == ["0.99996", "4e-05", "1.000", "undefined"]
    assert [percent(value) for value in (0.8, 0.99996, 0.00004)] == ["80%", "99.996%", "0.004%"]
    assert [amount(value) for value in (17500.0, 1234.567, 0.01234)] == ["17,500", "1,234.57", "0.0123"]
    assert printable("a\x1b[2Jb") == "a\\x1b[2Jb"


def test_the_model_that_always_says_no_looks_useless():
    text = said(evaluate_table("fixtures/always_no.csv", score="score", label="fraud", count="transactions"))
    for words in ("AUC 0.500", "flag nobody", "100 missed", "Precision is undefined", "cannot be told from chance"):
        assert words in text
    assert "flagging nobody already scores 99%" in text


def test_cautions_appear_only_where_they_apply(scored):
    cautions = ("sample is small", "set direction to lower", "No cases could be held out", "Accuracy says little")

    def raised(rows, **inputs):
        text = said(evaluate_table(rows, label="y", **inputs))
        return [words for words in cautions if words in text]

    assert raised(scored(1000, 0.5), score="p") == []
    assert raised(scored(40, 0.5), score="p") == ["sample is small"]
    assert raised(scored(100, 0.5), score="p", count="amount") == ["No cases could be held out"]
    assert "set direction to lower" in raised(scored(1000), score="rank")
    assert "Accuracy says little" in raised(scored(2000, 0.95), score="p")


def test_a_caution_about_several_models_is_said_once(scored):
    text = said(evaluate_table(scored(70), score=["p", "rank"], label="y"))

    assert "- rank: The score ranks worse than chance" in text
    assert text.count("- The sample is small") == text.count("The sample is small") == 1


def test_the_costs_and_the_cheapest_threshold_are_stated():
    counts = {name: name for name in ("tp", "fp", "tn", "fn")}
    text = said(
        evaluate_table("fixtures/campaign_thresholds.csv", score="threshold", cost_fn=10_000, cost_fp=500, **counts)
    )
    assert "threshold >= 0.25. It has the lowest cost, at 10,000 a miss and 500 a false alarm. 2 thresholds tie" in text
    assert "Cost: 17,500 in all, 175 a case." in text


def test_a_column_of_thresholds_is_judged_row_by_row():
    text = said(evaluate_table(score=[1, 2, 3, 4], label=[1, 0, 1, 0], threshold=[0, 5, 0, 5]))
    assert "2 caught 0 missed negative 0 false alarms 2 cleared" in text


def test_a_single_group_is_named(scored):
    assert "north" in said(
        evaluate_table(scored(60), score="p", label="y", group_by="region", where="region = 'north'")
    )


def test_a_notebook_shows_tables():
    evaluation = evaluate_table(score=[0.1, 0.4, 0.35, 0.8], label=[0, 0, 1, 1], threshold=0.3)
    matrix = [
        ["", "flagged", "not flagged"],
        ["positive", "2 caught", "0 missed"],
        ["negative", "1 false alarm", "1 cleared"],
    ]

    assert cells(evaluation)[:3] == matrix
    assert cells(evaluation.confusion_matrix())[:3] == matrix
    assert ["auc", "0.75"] in cells(evaluation.roc_auc())
    assert [line[0] for line in cells(evaluation.roc_curve())] == ["threshold", "NULL", "0.8", "0.4", "0.35", "0.1"]


def test_a_notebook_shows_the_ends_of_a_long_result_and_names_as_text(awkward):
    rows, inputs, names = awkward
    evaluation = evaluate_table(rows, **inputs)

    assert len(cells(evaluation.roc_curve())) == 42
    for head, *body in (cells(evaluation.roc_auc()), [cells(evaluation)[-6], *cells(evaluation)[-4:]]):
        assert (head[0], sorted(line[0] for line in body)) == (inputs["group_by"], sorted(names))
