import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import sqlroc
from sqlroc import evaluate_table
from sqlroc.catalog.library import macros_for
from support import definitions, samples
from support.compare import assert_rows, only

MODELS = ["p", "q", "r"]


def stacked(frame):
    return frame.melt(["id", "y", "w", "part"], MODELS, "name", "s")


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("plan", ["group", "sort"])
def test_paired_delong(weight, plan):
    frame = samples.scored(1, 60)
    frame.loc[3, "q"] = None
    complete = frame.dropna()
    cases = {name: samples.cases(complete.assign(r=-complete["r"]), name, weight) for name in MODELS}
    expected = []
    for a, b in itertools.combinations(MODELS, 2):
        gaps = [x - y for x, y in zip(definitions.placements(cases[a]), definitions.placements(cases[b]), strict=True)]
        error = math.sqrt(definitions.variance_of_means(cases[a], gaps))
        difference = float(definitions.auc(cases[a]) - definitions.auc(cases[b]))
        expected.append({"model_a": a, "model_b": b, "difference": difference, "z": difference / error, "n_missing": 1})
        expected[-1] |= {"difference_low": difference - stats.norm.ppf(0.95) * error}
        expected[-1] |= {"p_value": 2 * stats.norm.sf(abs(difference / error))}
    for row, p_holm in zip(
        expected, multipletests([row["p_value"] for row in expected], method="holm")[1], strict=True
    ):
        row["p_holm"] = p_holm
    shared = {"label": "y", "weight": weight, "direction": {"r": "lower"}, "plan": plan}
    assert_rows(evaluate_table(frame, score=MODELS, **shared).compare_models(0.9).rows(), expected)
    assert_rows(
        evaluate_table(stacked(frame), score="s", model="name", id="id", **shared).compare_models(0.9).rows(), expected
    )


def test_models_that_rank_alike_do_not_differ():
    ev = evaluate_table(samples.scored(2), score=["p", sqlroc.expr("2 * p as twice")], label="y")
    assert_rows(ev.compare_models().rows(), [{"difference": 0, "z": 0, "p_value": 1, "p_holm": 1}])
    assert_rows(ev.roc_crossings().rows(), [{"leader": None, "from_fpr": 0, "to_fpr": 1}])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: pd.concat([rows, rows.head(1)]), "id id occurs more than once"),
        (lambda rows: rows.assign(y=np.where(rows.index == 0, 1 - rows["y"], rows["y"])), "differ in label"),
    ],
)
def test_stacked_models_must_pair_up(change, message):
    ev = evaluate_table(change(stacked(samples.scored(3))), score="s", label="y", model="name", id="id")
    with pytest.raises(sqlroc.DataError, match=message):
        ev.compare_models().rows()


def test_unpaired_delong_with_a_null_side():
    frame = samples.scored(4, 90)
    sides = [samples.cases(frame[frame["part"] == part], weight="w") for part in range(3)]
    expected = [
        {"group_a": names[0], "group_b": names[1]}
        | {
            "z": float(definitions.auc(a) - definitions.auc(b))
            / math.hypot(definitions.auc_se(a), definitions.auc_se(b))
        }
        for names, (a, b) in zip(itertools.combinations([0, 1, None], 2), itertools.combinations(sides, 2), strict=True)
    ]
    ev = evaluate_table(frame, score="p", label="y", weight="w")
    assert_rows(ev.compare_groups(sqlroc.expr("nullif(part, 2)")).rows(), expected)


def test_p_values_far_into_the_tail(warehouse):
    values = [0, 1e-9, 0.3, -1, 1.96, 4, 8.5, -15, 25, 36.9]
    table = warehouse.table({"z": "double"}, [[z] for z in values])
    rows = warehouse.fetch(f"select z, {macros_for(warehouse.dialect).two_sided_p('z')} as p from {table}")
    assert [row["p"] / (2 * stats.norm.sf(abs(row["z"]))) for row in rows] == pytest.approx([1] * len(values), rel=1e-9)


def on_a_fine_grid(frame):
    """Counts per threshold, in which many neighbouring rows are alike."""
    rows = [
        definitions.as_floats(definitions.counts_at(samples.cases(frame, name), step / 200)) | {"name": name}
        for name in "pq"
        for step in range(201)
    ]
    return evaluate_table(pd.DataFrame(rows), score="threshold", model="name", tp="tp", fp="fp", tn="tn", fn="fn")


@pytest.mark.parametrize("as_counts", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_each_stretch_has_its_leader_on_top(seed, as_counts):
    frame = samples.scored(seed, 70, decimals=1 + seed % 2)
    ev = on_a_fine_grid(frame) if as_counts else evaluate_table(frame, score=["p", "q"], label="y")
    stretches = ev.roc_crossings().rows()
    along = np.linspace(0, 2, 20_001)
    heights = {}
    for name in "pq":
        points = [definitions.rates(row) for row in definitions.curve(samples.cases(frame, name))]
        x, y = (np.array([float(point[rate]) for point in points]) for rate in ("fpr", "recall"))
        heights[name] = np.interp(along, x + y, y)
    gap = heights["p"] - heights["q"]
    leaders = [leader for leader, _ in itertools.groupby("p" if g > 0 else "q" for g in gap if abs(g) > 1e-9)]
    assert [row["leader"] for row in stretches] == leaders
    for row in stretches:
        start, end = (row[f"{side}_fpr"] + row[f"{side}_sensitivity"] for side in ("from", "to"))
        assert (gap[(along >= start) & (along <= end)] * (1 if row["leader"] == "p" else -1) > -1e-9).all()
        assert np.interp(start, along, heights["q"]) == pytest.approx(row["from_sensitivity"], abs=1e-4)


@pytest.mark.parametrize("plan", ["group", "sort", "ranges"])
@pytest.mark.parametrize("threshold", [None, -1, 0.3, 0.305, 0.5, 2])
def test_the_leaderboard_at_a_threshold(plan, threshold):
    frame = samples.scored(5, decimals=3)
    ev = evaluate_table(frame, score=["p", "q"], label="y", plan=plan, cost_fn=3, cost_fp=1, direction={"q": "lower"})
    expected = []
    for cases, sign in ((samples.cases(frame), 1), (samples.cases(frame.assign(q=-frame["q"]), "q"), -1)):
        row = definitions.counts_at(cases, threshold and sign * threshold) | {"threshold": threshold}
        lowest = min(3 * point["fn"] + point["fp"] for point in definitions.curve(cases))
        expected.append(definitions.as_floats(row | {"auc": definitions.auc(cases), "lowest_cost": lowest}))
    assert_rows(ev.leaderboard(threshold).rows(), expected)


def test_ties_on_the_leaderboard_share_the_win():
    ev = evaluate_table(samples.scored(6), score=["p", sqlroc.expr("p + 0 as same"), "r"], label="y")
    assert ["auc" in row["best_at"] for row in ev.leaderboard(0.5)] == [True, True, False]
    assert only(evaluate_table(samples.scored(6), score=["p"], label="y").roc_auc())["model"] == "p"
