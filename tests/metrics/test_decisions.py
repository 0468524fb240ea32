"""at_capacity and decision_bands against brute force."""

import itertools
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlroc
from support.compare import assert_rows
from support.samples import scored

CASES = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 1)), min_size=1, max_size=25)
SHARES = st.sampled_from([None, "0", "0.5", "0.7", "0.9", "1"])


def top(frame, k, per=None, weight=None):
    """Each case is taken by the share of its tie that fits into the places left."""
    frame = frame.assign(size=frame[weight] if weight else 1, queue=frame[per] if per else 0)
    shares = []
    for case in frame.itertuples():
        queue = frame[frame.queue == case.queue]
        above, tied = queue["size"][queue.p > case.p].sum(), queue["size"][queue.p == case.p].sum()
        shares.append(min(max(k - above, 0), tied) / tied if tied else 0)
    taken, positives = frame["size"] * shares, frame["size"] * frame.y
    flagged, caught, value = (
        float(taken.sum()),
        float((taken * frame.y).sum()),
        float((taken * frame.y * frame.price).sum()),
    )
    rates = {"precision": caught / flagged, "recall": caught / positives.sum()}
    return rates | {
        "k": k,
        "flagged": flagged,
        "caught": caught,
        "lift": rates["precision"] / (positives.sum() / frame["size"].sum()),
        "value_caught": value,
        "value_share": value / (positives * frame.price).sum(),
    }


def bands(cases, flag_from, review_from):
    """A threshold of None is one that nobody reaches."""
    totals = [sum(label == own for _, label in cases) for own in (1, 0)]
    members = {"flag": [], "review": [], "clear": []}
    for score, label in cases:
        reached = [cut is not None and score >= cut for cut in (flag_from, review_from)]
        members["flag" if reached[0] else "review" if reached[1] else "clear"].append(label)
    rows = []
    for (band, labels), threshold in zip(members.items(), (flag_from, review_from, None), strict=True):
        positives, negatives = sum(labels), len(labels) - sum(labels)
        ratio = positives / totals[0] / (negatives / totals[1]) if negatives and totals[0] else None
        counts = {
            "cases": len(labels),
            "positives": positives,
            "negatives": negatives,
            "share": len(labels) / len(cases),
        }
        rates = {"positive_rate": positives / len(labels) if labels else None, "likelihood_ratio": ratio}
        rows.append({"band": band, "threshold": threshold} | counts | rates)
    return rows


def widest_bands(cases, **floors):
    """Of all pairs of cuts that meet the floors, the one with the fewest to review, and then the fewest flagged."""
    positives, negatives = (sum(label == own for _, label in cases) for own in (1, 0))

    def meets(size, **rates):
        given = [(floors[name], *rate) for name, rate in rates.items() if floors.get(name) is not None]
        return not size or (
            given and all(whole and Fraction(part, whole) >= Fraction(floor) for floor, part, whole in given)
        )

    def is_allowed(flag, clear):
        return meets(
            flag["cases"],
            min_specificity=(negatives - flag["negatives"], negatives),
            min_precision=(flag["positives"], flag["cases"]),
        ) and meets(
            clear["cases"],
            min_recall=(positives - clear["positives"], positives),
            min_npv=(clear["negatives"], clear["cases"]),
        )

    cuts = [None, *sorted({score for score, _ in cases}, reverse=True)]
    options = [bands(cases, *pair) for pair in itertools.combinations_with_replacement(cuts, 2)]
    return min(
        (rows for rows in options if is_allowed(rows[0], rows[2])),
        key=lambda rows: (rows[1]["cases"], rows[0]["cases"]),
    )


def evaluate(cases, **arguments):
    return sqlroc.evaluate_table(pd.DataFrame(cases, columns=["p", "y"]), score="p", label="y", **arguments)


def test_on_every_engine(warehouse):
    frame = scored(1, 60, decimals=1)
    rows = [(row.p, int(row.y), int(row.part), int(row.price)) for row in frame.itertuples()]
    table = warehouse.table(
        {"p": "double", "y": "whole", "part": "whole", "price": "whole"}, [*rows, (None, 1, 0, 5), (0.9, None, 1, 5)]
    )
    evaluation = warehouse.evaluate(table, score="p", label="y")
    expected = [top(frame, k, "part") | {"n_missing": 2} for k in (4, 100)]
    assert_rows(evaluation.at_capacity([4, 100], per="part", value="price").rows(), expected)
    expected = widest_bands([row[:2] for row in rows], min_recall="0.95", min_precision="0.9")
    assert_rows(evaluation.decision_bands(min_recall=0.95, min_precision=0.9).rows(), expected)


@pytest.mark.parametrize("arguments", [{}, {"weight": "w"}, {"count": "copies"}], ids=str)
@pytest.mark.parametrize(
    ("per", "decimals", "plan"), [(None, 1, "group"), (None, 9, "ranges"), (None, 1, "sort"), ("part", 2, "auto")]
)
def test_capacity(per, decimals, plan, arguments):
    frame = scored(2, 50, decimals)
    result = sqlroc.evaluate_table(frame, score="p", label="y", plan=plan, **arguments).at_capacity(
        [13, 1, 500], per, "price"
    )
    assert_rows(result.rows(), [top(frame, k, per, *arguments.values()) for k in (1, 13, 500)])


def test_capacity_takes_the_lowest_scores_if_they_point_to_positive():
    frame = scored(3, 50)
    result = sqlroc.evaluate_table(frame, score="p", label="y", direction="lower").at_capacity(7, value="price")
    assert_rows(result.rows(), [top(frame.assign(p=-frame.p), 7)])


def test_only_a_positive_needs_a_value():
    frame = scored(3, 50)
    evaluation = sqlroc.evaluate_table(
        frame.assign(loss=frame.price.where(frame.y == 1), gap=frame.price.where(frame.y == 0)), score="p", label="y"
    )
    assert_rows(evaluation.at_capacity(7, value="loss").rows(), [top(frame, 7)])
    with pytest.raises(sqlroc.DataError, match="value gap is NULL"):
        evaluation.at_capacity(7, value="gap").rows()


@pytest.mark.parametrize("k", [0, -1, 2.5, [], [5, None], list(range(1, 102))], ids=lambda k: str(k)[:12])
def test_a_capacity_that_is_no_number_of_cases_is_refused(k):
    with pytest.raises(sqlroc.ArgumentError, match=r"\bk\b"):
        sqlroc.render("at_capacity", "scored", score="p", label="y", k=k)


@pytest.mark.parametrize(
    "names",
    [
        ("min_recall", "min_specificity"),
        ("min_npv", "min_precision"),
        ("min_recall", "min_npv", "min_specificity", "min_precision"),
    ],
)
@given(cases=CASES, shares=st.lists(SHARES, min_size=4, max_size=4))
def test_the_outer_bands_are_as_wide_as_allowed(names, cases, shares):
    floors = {name: share for name, share in zip(names, shares, strict=False) if share} or {names[0]: "0.8"}
    result = evaluate(cases).decision_bands(**{name: float(share) for name, share in floors.items()})
    assert_rows(result.rows(), widest_bands(cases, **floors))


@pytest.mark.parametrize("thresholds", [[2, 5], [5, 2], [3, 3], [2.5, 99], [-1, 4]])
@pytest.mark.parametrize("sign", [1, -1])
def test_given_thresholds(thresholds, sign):
    cases = [(score % 8, int(score % 3 == 0)) for score in range(30)]
    expected = bands(cases, max(thresholds), min(thresholds))
    for row in expected[:2]:
        row["threshold"] *= sign
    evaluation = evaluate(
        [(sign * score, label) for score, label in cases], direction="higher" if sign == 1 else "lower"
    )
    assert_rows(evaluation.decision_bands(thresholds=[sign * cut for cut in thresholds]).rows(), expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({}, "min_recall"), ({"thresholds": [1]}, "two scores"), ({"thresholds": [1, 2], "min_npv": 0.9}, "min_npv")],
)
def test_bands_need_floors_or_two_thresholds(arguments, message):
    with pytest.raises(sqlroc.ArgumentError, match=message):
        sqlroc.render("decision_bands", "scored", score="p", label="y", **arguments)
