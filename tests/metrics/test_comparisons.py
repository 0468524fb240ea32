import itertools
import math

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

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
    expected = []
    for a, b in itertools.combinations(MODELS, 2):
        shared = frame.dropna(subset=[a, b]).assign(r=lambda rows: -rows["r"])
        cases = {name: samples.cases(shared, name, weight) for name in (a, b)}
        gaps = [x - y for x, y in zip(definitions.placements(cases[a]), definitions.placements(cases[b]), strict=True)]
        error = math.sqrt(definitions.variance_of_means(cases[a], gaps))
        difference = float(definitions.auc(cases[a]) - definitions.auc(cases[b]))
        expected.append({"model_a": a, "model_b": b, "difference": difference, "z": difference / error})
        expected[-1] |= {"n_missing": len(frame) - len(shared)}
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
    macros = macros_for(warehouse.dialect)
    p_value = macros.two_sided_p("z", f"({macros.tail_variable('z')})")
    rows = warehouse.fetch(f"select z, {p_value} as p from {table}")
    assert [row["p"] / (2 * stats.norm.sf(abs(row["z"]))) for row in rows] == pytest.approx([1] * len(values), rel=1e-9)


@pytest.mark.parametrize("plan", ["auto", "group"])
def test_a_random_score_is_compared_from_one_reading(plan):
    connection = duckdb.connect()
    connection.execute("create table scored as select range % 2 as y, range % 2 + range % 7 as s from range(60000)")
    scores = ["s", sqlroc.expr("random() as noise")]
    row = only(evaluate_table("scored", connection=connection, score=scores, label="y", plan=plan).compare_models())
    assert (row["auc_b"], row["n_missing"]) == (pytest.approx(0.5, abs=0.02), 0)
    assert row["difference_low"] < row["difference"] < row["difference_high"]


def test_proportions_between_groups_against_a_baseline():
    frame = samples.scored(7, 200)
    caught = (
        (frame.query("y == 1").assign(hit=lambda rows: rows["p"] >= 0.5)).groupby("part")["hit"].agg(["sum", "size"])
    )
    expected = []
    for part in (0, 2):
        sides = [*caught.loc[part], *caught.loc[1]]
        low, high = confint_proportions_2indep(*sides, method="newcomb")
        p_value = proportions_ztest(sides[::2], sides[1::2])[1]
        expected.append({"a": part, "b": 1, "difference_low": low, "difference_high": high, "p_value": p_value})
    ev = evaluate_table(frame, score="p", label="y")
    assert_rows(ev.compare_metrics("recall", threshold=0.5, between="part", baseline=1).rows(), expected)


def test_paired_recall_has_mcnemars_test():
    frame = samples.scored(8, 200)
    positives = frame.query("y == 1")
    test = mcnemar(pd.crosstab(positives["p"] >= 0.5, positives["q"] >= 0.5), exact=False, correction=False)
    ev = evaluate_table(stacked(frame).query("name != 'r'"), score="s", label="y", model="name", id="id")
    assert only(ev.compare_metrics("recall", threshold=0.5))["p_value"] == pytest.approx(test.pvalue)


def test_groups_that_share_clusters_are_paired_by_them():
    """One case a model in each cluster: the same test as for two models."""
    frame = samples.scored(9)
    as_groups = evaluate_table(stacked(frame), score="s", label="y", cluster="id").compare_groups("name")
    as_models = evaluate_table(frame, score=MODELS, label="y").compare_models()
    assert [row["z"] for row in as_groups] == pytest.approx([row["z"] for row in as_models])


def scans(sql):
    """How often the source is read by an engine that computes a stage again at each use."""
    stages = {stage.alias: stage.this for stage in sqlglot.parse_one(sql, "postgres").find_all(sqlglot.exp.CTE)}

    def of(node):
        names = [table.name for table in node.find_all(sqlglot.exp.Table)]
        return sum(of(stages[name]) if name in stages else name == "scored" for name in names)

    return of(list(stages.values())[-1])


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
@pytest.mark.parametrize("cluster", [None, "patient"])
@pytest.mark.parametrize(
    ("macro", "arguments", "most"),
    [
        ("compare_models", {"score": MODELS}, 3),
        ("compare_models", {"score": "s", "model": "name", "id": "id"}, 3),
        ("compare_groups", {"score": "p", "between": "part"}, 3),
        ("compare_metrics", {"score": MODELS, "resamples": 100}, 3),
        ("best_threshold", {"score": "p", "resamples": 100, "confidence": 0.95}, 2),
        ("metric_table", {"score": "p"}, 1),
    ],
)
def test_how_often_the_source_is_read(macro, arguments, most, cluster, dialect):
    sql = getattr(macros_for(dialect), macro)("scored", label="y", plan="group", cluster=cluster, **arguments)
    assert 1 <= scans(sql) <= most


@pytest.mark.engines("postgres")
@pytest.mark.parametrize(
    ("macro", "inputs", "own"),
    [
        ("compare_models", {"score": ["p", "q"]}, {}),
        ("compare_models", {"score": "p", "model": "name", "id": "id"}, {}),
        ("compare_groups", {"score": "p", "cluster": "id"}, {"between": "name"}),
        ("cross_validated_threshold", {"score": "p"}, {"folds": 3}),
        ("calibration_tests", {"score": "p"}, {}),
    ],
)
def test_postgres_joins_in_linear_time_when_it_expects_few_rows(warehouse, macro, inputs, own):
    rows = "select n / 2 as id, n % 2 as name, n / 2 % 2 as y, n / 2 % 199 as part, random() as p, random() as q"
    warehouse.execute(f"create table if not exists underestimated as {rows} from generate_series(0, 3999) as n")
    unlikely = "id + 0 = id and y + 0 = y"
    ev = warehouse.evaluate("underestimated", label="y", where=unlikely, group_by="part", **inputs)
    (plan,) = warehouse.fetch(f"explain (analyze, timing off, format json) {getattr(ev, macro)(**own).sql}")

    def wasted(node):
        own = node.get("Rows Removed by Join Filter", 0) * node["Actual Loops"]
        return own + sum(map(wasted, node.get("Plans", [])))

    assert wasted(plan["QUERY PLAN"][0]["Plan"]) < 40_000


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
