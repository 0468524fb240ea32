from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import sqlroc
from sqlroc import evaluate_table
from support import samples
from support.compare import assert_rows


def animals(seed):
    generator = np.random.default_rng(seed)
    truth = generator.choice(4, 150, p=[0.5, 0.3, 0.15, 0.05])
    votes = generator.multinomial(4, [0.25] * 4, 150) + np.eye(4)[truth]
    frame = pd.DataFrame(votes / 5, columns=list("abcd"))
    return frame.assign(y=truth, guess=np.minimum(votes.argmax(1), 2), w=generator.choice([0.1, 2.0], 150))


def as_report(y, guess, weights):
    report = metrics.classification_report(y, guess, sample_weight=weights, output_dict=True, zero_division=0)
    accuracy = dict.fromkeys(("precision", "recall", "f1-score"), report["accuracy"]) | {
        "support": report["macro avg"]["support"]
    }
    return [
        {
            "class": name,
            "precision": row["precision"],
            "recall": row["recall"],
            "f1": row["f1-score"],
            "support": row["support"],
        }
        for name, row in (report | {"accuracy": accuracy}).items()
    ]


@pytest.mark.parametrize("weight", [None, "w"])
def test_report_with_a_class_that_is_never_predicted(weight):
    frame = animals(0)
    expected = as_report(frame["y"], frame["guess"], frame.get(weight))
    expected[3]["precision"] = None
    assert_rows(
        evaluate_table(frame, label="y", weight=weight).classification_report(predicted="guess").rows(), expected
    )


def test_report_from_a_threshold():
    frame = samples.scored(40)
    expected = as_report(frame["y"], (frame["p"] >= 0.5).astype(int), None)
    assert_rows(evaluate_table(frame, score="p", label="y", threshold=0.5).classification_report().rows(), expected)


def test_confusion_matrix_of_classes():
    frame = animals(1)
    matrix = metrics.confusion_matrix(frame["y"], frame["guess"])
    expected = [{"actual": str(a), "predicted": str(b), "cases": n} for (a, b), n in np.ndenumerate(matrix) if n]
    assert_rows(
        evaluate_table(frame.astype({"guess": float}), label="y", predicted="guess").confusion_matrix().rows(), expected
    )


def test_spellings_of_a_class_are_one_and_gaps_are_counted():
    ev = evaluate_table(label=["Cat", "cat ", "dog", None, "10", "9"], predicted=["CAT", "dog", "", "dog", "10", "9"])
    rows = ev.classification_report().rows()
    assert [(row["class"], row["support"]) for row in rows[:4]] == [("9", 1), ("10", 1), ("Cat", 2), ("dog", 0)]
    assert rows[0]["n_missing"] == 2


@pytest.mark.parametrize("plan", ["group", "sort"])
def test_multiclass_auc(plan):
    frame = animals(2)
    y, scores = frame["y"], frame[list("abcd")]
    expected = [
        *metrics.roc_auc_score(y, scores, multi_class="ovr", average=None),
        metrics.roc_auc_score(y, scores, multi_class="ovr", average="macro"),
        metrics.roc_auc_score(y, scores, multi_class="ovr", average="weighted"),
        metrics.roc_auc_score(y, scores, multi_class="ovo", average="macro"),
    ]
    rows = evaluate_table(frame, score=dict(enumerate("abcd")), label="y", plan=plan).multiclass_auc().rows()
    assert [row["class"] for row in rows] == ["0", "1", "2", "3", "macro avg", "weighted avg", "hand_till"]
    assert [row["auc"] for row in rows] == pytest.approx(expected, abs=1e-12)


def test_a_class_without_cases_is_left_out_and_one_without_a_score_is_an_error():
    frame = animals(3)
    three = frame[frame["y"] < 3]
    with_spare, without = (
        evaluate_table(three, score=dict(enumerate(names)), label="y").multiclass_auc().rows()
        for names in ("abcd", "abc")
    )
    assert with_spare.pop(3)["auc"] is None
    assert_rows(with_spare, without)
    with pytest.raises(sqlroc.DataError, match="holds the class 3, for which score names no column"):
        evaluate_table(frame, score=dict(enumerate("abc")), label="y").multiclass_auc().rows()


TYPES = {"site": "text", "y": "text", "guess": "text", "w": "double"} | dict.fromkeys("abcd", "double")
BY_CLASS = {name: name for name in "abcd"}


def stored_animals(warehouse):
    """Two sites, with many tied scores. A row that lacks a score or a label is added to the first."""
    frame = pd.concat([animals(4)[:70].assign(site="north"), animals(5)[:70].assign(site="south")])
    frame = frame.assign(**{name: np.array(list("abcd"))[frame[name]] for name in ("y", "guess")})[list(TYPES)]
    gaps = [["north", "a", None, 1.0, 0.2, None, 0.4, 0.4], ["north", None, "a", 1.0, 0.2, 0.2, 0.2, 0.4]]
    return warehouse.table(TYPES, frame.to_numpy().tolist() + gaps), frame.groupby("site")


def highest(part):
    return part[list("abcd")].idxmax(axis=1)


def agreement(y, guess, weights):
    return {
        "accuracy": metrics.accuracy_score(y, guess, sample_weight=weights),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, guess, sample_weight=weights),
        "mcc": metrics.matthews_corrcoef(y, guess, sample_weight=weights),
        "kappa": metrics.cohen_kappa_score(y, guess, sample_weight=weights),
        "macro_f1": metrics.f1_score(y, guess, average="macro", sample_weight=weights),
    }


def losses(y, scores, weights=None):
    return {
        "log_loss": metrics.log_loss(y, scores, sample_weight=weights),
        "brier": metrics.brier_score_loss(y, scores, sample_weight=weights),
    }


def test_weighted_groups_on_every_engine(warehouse):
    table, sites = stored_animals(warehouse)
    ev = warehouse.evaluate(table, score=BY_CLASS, label="y", weight="w", group_by="site")
    summaries, aucs, reports = [], [], []
    for site, part in sites:
        y, scores, w = part["y"], part[list("abcd")], part["w"]
        summaries.append(agreement(y, highest(part), w) | losses(y, scores, w) | {"n_missing": 2 * (site == "north")})
        reports += as_report(y, highest(part), w)
        each = [metrics.roc_auc_score(y == name, part[name], sample_weight=w) for name in "abcd"]
        weighted = metrics.roc_auc_score(y, scores, multi_class="ovr", average="weighted", sample_weight=w)
        pairs = [(a, part[y.isin([a, b])]) for a, b in permutations("abcd", 2)]
        paired = [metrics.roc_auc_score(two["y"] == a, two[a], sample_weight=two["w"]) for a, two in pairs]
        aucs += [{"site": site, "auc": auc} for auc in (*each, np.mean(each), weighted, np.mean(paired))]
    assert_rows(ev.multiclass_summary().rows(), summaries)
    assert_rows(ev.multiclass_auc().rows(), aucs)
    assert_rows(ev.classification_report().rows(), reports)


@pytest.mark.engines("duckdb", "sqlite", "postgres", "mysql", "mariadb", "clickhouse")
def test_predicted_classes_on_every_engine(warehouse):
    table, sites = stored_animals(warehouse)
    ev = warehouse.evaluate(table, label="y", predicted="guess", group_by="site")
    expected = [agreement(part["y"], part["guess"], None) | {"cases": 70} for _, part in sites]
    assert_rows(ev.multiclass_summary().rows(), expected)
    reports = [as_report(part["y"], part["guess"], None) for _, part in sites]
    for report in reports:
        report[3]["precision"] = None
    assert_rows(ev.classification_report().rows(), [*reports[0], *reports[1]])


@pytest.mark.engines("duckdb", "sqlite", "postgres", "mysql", "mariadb", "clickhouse")
def test_two_classes_match_however_they_are_spelt(warehouse):
    types = {"word": "text", "digit": "whole", "sign": "whole", "animal": "text"}
    table = warehouse.table(types, [["yes", 1, 1, "cat"], ["No", 0, -1, "dog"]] * 2)
    for label, predicted in (("word", "digit"), ("sign", "digit"), ("digit", "sign")):
        ev = warehouse.evaluate(table, label=label, predicted=predicted)
        assert ev.classification_report()["recall"] == [1] * 5
    assert ev.multiclass_summary()["accuracy"] == 1
    assert ev.multiclass_summary(where="digit > 1")["macro_f1"] is None
    with pytest.raises(sqlroc.DataError, match="no class in common"):
        warehouse.evaluate(table, label="animal", predicted="digit").multiclass_summary().rows()


@pytest.mark.parametrize(
    "names", [[0, 1, 2, 3], [-1.0, 0.0, 1.0, 10.0], ["Été", "no", "x y", "yes"], [0.5, 1.5, 2.5, 3.5]], ids=str
)
def test_a_matrix_of_probabilities(names):
    frame = animals(6)
    scores, classes = frame[list("abcd")].to_numpy(), np.array(names)
    ev = evaluate_table(score=scores, label=classes[frame["y"]], classes=classes)
    expected = agreement(frame["y"], scores.argmax(1), None) | losses(frame["y"], scores)
    assert_rows(ev.multiclass_summary().rows(), [expected])
    assert ev.multiclass_auc()["auc"][-1] == pytest.approx(metrics.roc_auc_score(frame["y"], scores, multi_class="ovo"))
    matrix = metrics.confusion_matrix(frame["y"], scores.argmax(1))
    assert sorted(ev.confusion_matrix()["cases"]) == sorted(matrix[matrix > 0])
    with pytest.raises(sqlroc.ArgumentError, match="multiclass_auc"):
        ev.roc_auc()


@pytest.mark.parametrize("names", [[0, 1], [False, True], ["ham", "spam"]], ids=str)
def test_a_matrix_of_two_columns_is_also_one_score(names):
    frame = samples.scored(40)
    y, scores = frame["y"], np.column_stack([1 - frame["p"], frame["p"]])
    ev = evaluate_table(score=scores, label=np.array(names)[y], classes=names)
    assert ev.auc == pytest.approx(metrics.roc_auc_score(y, frame["p"]))
    assert_rows(ev.multiclass_summary().rows(), [agreement(y, scores.argmax(1), None) | losses(y, frame["p"])])


@pytest.mark.engines("duckdb", "sqlite", "postgres", "mysql", "mariadb", "clickhouse")
def test_of_many_tied_classes_the_first_is_predicted(warehouse):
    scores = np.random.default_rng(7).integers(0, 9, (40, 21))
    columns = {f"c{number}": f"p{number}" for number in range(21)}
    rows = [[f"c{row.argmax()}", *row.tolist()] for row in scores]
    table = warehouse.table({"y": "text"} | dict.fromkeys(columns.values(), "whole"), rows)
    assert warehouse.evaluate(table, score=columns, label="y").multiclass_summary()["accuracy"] == 1


def test_scores_that_are_no_probabilities_have_no_losses():
    scores = [[2.0, -1, 0], [0, 3, 1], [0, 1, 0.5]]
    summary = evaluate_table(score=scores, label=list("abc"), classes=list("abc")).multiclass_summary()
    assert (summary["accuracy"], summary["log_loss"], summary["brier"]) == (2 / 3, None, None)
