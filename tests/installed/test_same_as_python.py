"""The installed macros give Python's rows and Python's errors."""

import re
from itertools import cycle

import pytest

import sqlroc
from sqlroc.catalog.declarations import input_arguments, public_macros, rate_macros

RISK, TIER = "it's `risk`", 'the "Tier"'
COSTS = {"cost_fn": 5, "cost_fp": 0.5}
PLAIN = {"score": "score", "label": "label"}
PROBABILITIES = [
    PLAIN,
    PLAIN | {"group_by": ["region"], "weight": "weight", "plan": "sort"},
    {"score": "narrow", "label": "word", "positive": "Ill", "count": "count", "plan": "group"},
    PLAIN | {"group_by": ["region", TIER], "plan": "sort"},
    PLAIN | {"weight": "weight", "count": "count"},
]
SCORES = [
    *PROBABILITIES,
    {"score": RISK, "label": "label", "direction": "lower", "group_by": [TIER]},
    {"score": "narrow", "label": "label", "direction": "lower", "plan": "sort"},
]
MANY = ["score", "narrow", RISK, "threshold", "level", "loss", "id", "count", TIER]
MODELS = [
    {"score": ["score", "narrow"], "label": "label"},
    {"score": ["narrow", RISK, "score"], "label": "label", "direction": {RISK: "lower"}, "group_by": ["region"]},
    {"score": ["score", RISK], "label": "word", "positive": "ill", "weight": "weight", "direction": "lower"},
    {"source": "stacked", **PLAIN, "model": "model", "id": "id", "direction": {"second": "lower"}, "plan": "group"},
    {"score": MANY, "label": "label", "direction": {RISK: "lower"}},
    {"score": MANY[:4], "label": "label", "count": "count", "group_by": ["region"]},
]
CLASSES = [{"label": "animal"}, {"label": "animal", "weight": "weight", "group_by": ["region"]}]
AMOUNTS = [{}, {"count": "count", "group_by": [TIER]}]
UNLABELLED = [{"score": "score"}, {"score": "narrow", "weight": "weight", "group_by": ["region"]}]
WEEKS = {"time": "seen", "every": "week"}
CLUSTERS = PLAIN | {"cluster": "patient", "confidence": 0.9}
PER_SCORE = {"source": "per_score", "score": "level", "positives": "positives", "negatives": "negatives"}
PER_THRESHOLD = {"source": "per_threshold", "score": "cut", "group_by": ["region"]} | {
    count: count for count in ("tp", "fp", "tn", "fn")
}
ANIMALS = {"fox": "score", "cat": "narrow", "dog": RISK, "eel": "threshold"}

# Each macro's inputs, and the arguments to try; the two lists are walked side by side.
CALLS = {
    "roc_auc": (SCORES, [{}, {"confidence": 0.9}, {"confidence": 0.8, "interval": "wald"}]),
    "summary": (SCORES[1:4], [{}, {"confidence": None}]),
    "partial_auc": (SCORES[4:], [{"min_specificity": 0.8}, {"min_sensitivity": 0.7}]),
    "roc_curve": (SCORES, [{"thresholds": [0.7, 0.1, None, 0.3, 0.7, 0.55]}, {}, {"points": 5}, {"thresholds": [0.7]}]),
    "pr_curve": (SCORES[2:5], [{"thresholds": [i / 40 for i in range(41)]}, {}, {"points": 4}]),
    "cost_curve": (SCORES[:3], [COSTS, COSTS | {"cost_tp": -1, "prevalence": 0.1}, {"cost_fn": "loss", "cost_fp": 2}]),
    "threshold_metrics": (
        SCORES[2:],
        [{}, {"confidence": 0.9, "beta": 2, "points": 6}, COSTS | {"confidence": 0.95, "prevalence": 0.2}],
    ),
    "confusion_matrix": (
        SCORES,
        [
            {"threshold": 0.7},
            {"threshold": "threshold", "confidence": 0.9},
            {"threshold": 0.7, **COSTS},
            {"threshold": None},
        ],
    ),
    "best_threshold": (
        SCORES,
        [
            {},
            COSTS,
            {"min_recall": 0.9, "confidence": 0.9},
            {"metric": "f_beta", "beta": 2, "max_flagged": 20},
            {"cost_fn": "loss", "cost_fp": 3, "prevalence": 0.3},
            {"cost_fn": 1, "cost_fp": 0},
            {"min_precision": 1, "min_specificity": 0.5},
        ],
    ),
    "cross_validated_threshold": (
        SCORES[:3],
        [{"fold": "fold"}, {"fold": "fold", **COSTS}, {"fold": "fold", "min_recall": 0.8, "confidence": 0.9}],
    ),
    "score_counts": (SCORES[:6], [{}, {"decimals": 1}]),
    "lift_table": (SCORES[4:], [{}, {"bins": 4}]),
    "decision_curve": (PROBABILITIES[:3], [{}, {"thresholds": [0.2, 0.7]}]),
    "calibration_curve": (PROBABILITIES[:3], [{}, {"bins": 4, "strategy": "quantile", "confidence": 0.8}]),
    "calibration_summary": (PROBABILITIES[2:], [{}, {"bins": 3}]),
    "fit_isotonic": (SCORES[3:6], [{}]),
    "fit_platt": (SCORES[2:4], [{}]),
    "compare_groups": (SCORES[4:6], [{"between": "fold"}, {"between": "region", "confidence": 0.9}]),
    "compare_models": (MODELS, [{}, {"confidence": 0.9}]),
    "roc_crossings": (MODELS, [{}]),
    "leaderboard": (
        MODELS,
        [
            {"threshold": 0.7},
            {"threshold": {"narrow": 0.7, RISK: 0.3, "score": 0.5}, **COSTS},
            COSTS,
            {},
            {"threshold": 0.7},
            {"threshold": dict.fromkeys(MANY[:4], 0.7), **COSTS},
        ],
    ),
    "classification_report": (SCORES[1:3], [{"threshold": 0.7}]),
    "multiclass_auc": (CLASSES, [{"score": ANIMALS}]),
    "multiclass_summary": (CLASSES, [{"predicted": "guess"}]),
    "metric_table": (
        SCORES[2:6],
        [{}, {"threshold": 0.5, "beta": 2, **COSTS}, {"metrics": ["recall", "auc", "brier"], "threshold": 0.7}],
    ),
    "calibration_tests": ([{"score": "chance", "label": "label"} | own for own in AMOUNTS], [{}, {"bins": 4}]),
    "at_capacity": (SCORES[:3], [{"k": [10, 25]}, {"k": [5], "per": "fold"}, {"k": [20], "value": "loss"}]),
    "decision_bands": (SCORES[4:], [{"min_recall": 0.95, "min_precision": 0.8}, {"thresholds": [0.3, 0.6]}]),
    "estimated_metrics": (UNLABELLED, [{}, {"threshold": 0.5}]),
    "score_drift": (
        [*UNLABELLED, UNLABELLED[0] | WEEKS | {"slice_by": ["fold"]}, UNLABELLED[1] | WEEKS],
        [{"reference": "is_early"}, {"reference": "is_early", "threshold": 0.5, "bins": 4}],
    ),
}
CASES = [
    *(
        (macro, given | own)
        for macro, (inputs, options) in CALLS.items()
        for given, own in zip(inputs, cycle(options), strict=False)
    ),
    *(
        (macro, given | {"predicted": "guess"})
        for macro in ("confusion_matrix", "classification_report")
        for given in CLASSES
    ),
    ("roc_auc", PLAIN | WEEKS),
    ("roc_auc", PLAIN | WEEKS | {"rolling": 3, "group_by": [TIER], "slice_by": ["region", "fold"]}),
    ("confusion_matrix", PLAIN | {"time": "seen", "every": "hour", "threshold": 0.5}),
    ("roc_curve", PLAIN | {"slice_by": [TIER], "points": 3}),
    ("summary", {"score": "grade", "label": "label", "levels": ["low", "mid", "high"]}),
    ("summary", CLUSTERS),
    ("roc_auc", CLUSTERS | {"weight": "weight", "group_by": ["region"]}),
    ("summary", PLAIN | {"weight": "weight"}),
    ("cross_validated_threshold", PLAIN | {"folds": 3, "seed": 5}),
    ("score_counts", PLAIN | {"digits": 1}),
    ("lift_table", PLAIN | {"edges": [0.7, 0.3, 0.3]}),
    ("calibration_curve", PLAIN | {"edges": [0, 0.3, 0.7, 1]}),
    ("roc_auc", PLAIN | {"source": "nobody"}),
    ("roc_curve", PLAIN | {"source": "nobody", "weight": "weight"}),
    ("confusion_matrix", PLAIN | {"source": "nobody", "threshold": 0.5}),
    ("summary", PER_SCORE),
    ("compare_models", PER_SCORE | {"score": ["level", "weight"]}),
    ("roc_auc", PER_SCORE | {"weight": "weight", "confidence": 0.95, "group_by": ["region"]}),
    ("roc_curve", PER_SCORE | {"thresholds": [20, 25]}),
    ("summary", PER_THRESHOLD),
    ("roc_curve", PER_THRESHOLD | {"thresholds": [20, 40]}),
    ("best_threshold", PER_THRESHOLD | COSTS),
    ("confusion_matrix", PER_THRESHOLD | {"threshold": 30}),
]


def python_rows(installed, macro, source="scored", **arguments):
    if installed.dialect == "postgres":
        arguments.pop("plan", None)
    if "reference" in arguments:
        arguments["reference"] = sqlroc.expr(arguments["reference"])
    inputs = {name: arguments.pop(name) for name in input_arguments() if name in arguments}
    evaluation = sqlroc.evaluate_table(source, connection=installed.connection, **inputs)
    return getattr(evaluation, macro)(**arguments).rows()


def assert_same_rows(rows, expected):
    """An installed macro's columns are fixed: those that Python leaves out are NULL."""
    assert len(rows) == len(expected) > 0
    for row, wanted in zip(rows, expected, strict=True):
        assert [name for name in row if name in wanted] == list(wanted)
        if isinstance(row.get("fold"), str):
            wanted["fold"] = str(wanted["fold"])
        if isinstance(row.get("period"), str):
            wanted["period"] = wanted["period"].isoformat()
        for name, value in row.items():
            # A 4-byte score may come back widened exactly, or as its shortest decimal.
            tolerance = 1e-7 if "threshold" in name or name == "score" else 1e-9
            is_float = isinstance(wanted.get(name), float)
            assert value == (pytest.approx(wanted[name], rel=tolerance) if is_float else wanted.get(name)), name


@pytest.mark.parametrize(("macro", "arguments"), CASES, ids=[macro for macro, _ in CASES])
def test_rows(installed, macro, arguments):
    arguments = {"source": "scored"} | arguments
    assert_same_rows(installed.rows(macro, **arguments), python_rows(installed, macro, **arguments))


@pytest.mark.parametrize("method", ["isotonic", "platt"])
@pytest.mark.parametrize("groups", [{}, {"group_by": ["region"]}, {"group_by": ["region", TIER]}])
def test_calibrate(installed, method, groups):
    installed.connection.execute("drop table if exists fitted")
    installed.connection.execute(
        f"create table fitted as {installed.sql(f'fit_{method}', 'scored', **PLAIN, **groups)}"
    )
    rows = installed.rows("calibrate", "scored", score="score", fit="fitted", method=method, **groups)
    evaluation = sqlroc.evaluate_table("scored", connection=installed.connection, **PLAIN, **groups)
    expected = evaluation.calibrate(getattr(evaluation, f"fit_{method}")()).rows()
    assert sum(row["calibrated"] is not None for row in rows) > 200
    assert {row["id"]: row["calibrated"] for row in rows} == pytest.approx(
        {row["id"]: row["calibrated"] for row in expected}
    )


def test_weighted_score_counts_read_back(installed):
    counts = installed.sql("score_counts", "scored", **PLAIN, weight="weight", group_by=["fold"])
    installed.connection.execute(f"create table weighted_counts as {counts}")
    rows = installed.rows(
        "summary", "weighted_counts", score="score", positives="positives", negatives="negatives", weighted=True
    )
    assert_same_rows(rows, python_rows(installed, "summary", **PLAIN, weight="weight"))


@pytest.mark.parametrize("macro", sorted(set(public_macros()) - {"calibrate", "compare_metrics", "weak_slices"}))
def test_every_macro_has_cases(macro):
    assert macro in CALLS


@pytest.mark.parametrize("rate", rate_macros())
def test_rates(installed, rate):
    beta = {"beta": 2} if rate == "f_beta" else {}
    given = "tp := tp, fp := fp, tn := tn, fn := fn" + ", beta := 2" * len(beta)
    rendered = sqlroc.render(rate, dialect=installed.dialect, **beta)
    rows = installed.fetch(f"select sqlroc.{rate}({given}) as found, {rendered} as wanted from per_threshold")
    assert [row["found"] for row in rows] == pytest.approx([row["wanted"] for row in rows])


def test_a_rate_needs_only_its_own_counts(installed):
    row = installed.fetch(
        "select sqlroc.precision(80, 20) as a, sqlroc.recall(tp := 80, fn := 120) as b, sqlroc.npv(0, 0) as c"
    )
    assert row == [{"a": 0.8, "b": 0.4, "c": None}]


@pytest.mark.parametrize(
    ("macro", "arguments"),
    [
        ("roc_auc", {"score": "score", "label": "animal"}),
        ("roc_auc", {"score": "score", "label": "word"}),
        ("roc_auc", PLAIN | {"count": "weight"}),
        ("roc_auc", PLAIN | {"confidence": 95}),
        ("roc_auc", PLAIN | {"direction": "up"}),
        ("roc_auc", PLAIN | {"confidence": 0.9, "interval": "exact"}),
        ("roc_auc", PLAIN | {"positives": "count", "negatives": "count"}),
        ("roc_auc", {"score": "score"}),
        ("roc_curve", PER_THRESHOLD | {"group_by": None}),
        ("roc_curve", PLAIN | {"points": 5, "thresholds": [0.5]}),
        ("roc_curve", PER_THRESHOLD | {"thresholds": [25]}),
        ("lift_table", PLAIN | {"bins": 0}),
        ("partial_auc", PLAIN),
        ("cost_curve", PLAIN | {"cost_fn": -1, "cost_fp": 1}),
        ("cost_curve", PLAIN | {"cost_fn": "weight", "cost_fp": 1}),
        ("best_threshold", PLAIN | {"metric": "cost"}),
        ("confusion_matrix", PLAIN),
        ("calibration_summary", {"score": "level", "label": "label"}),
        ("calibration_summary", {"score": RISK, "label": "label", "direction": "lower"}),
        ("decision_curve", PLAIN | {"thresholds": [0.5, 1.5]}),
        ("compare_models", {"score": ["score"], "label": "label"}),
        ("multiclass_auc", {"score": {"cat": "score", "dog": "narrow"}, "label": "animal"}),
    ],
)
def test_errors(installed, macro, arguments):
    arguments = {"source": "scored"} | arguments
    with pytest.raises(sqlroc.SqlrocError) as python_error:
        python_rows(installed, macro, **arguments)
    with pytest.raises(Exception, match="sqlroc: ") as error:
        installed.rows(macro, **arguments)
    # Python also quotes a wrong argument back, and which of several faults comes first may differ.
    opening = re.split(r", not |\. | \d| holds the class", str(python_error.value))[0]
    assert opening in str(error.value)


@pytest.mark.parametrize(
    ("macro", "arguments", "message"),
    [
        ("roc_auc", {"label": "label"}, "score is needed"),
        ("roc_curve", PLAIN | {"thresholds": [0.5, float("nan")]}, "thresholds holds NaN"),
        ("weak_slices", PLAIN | {"slice_by": ["fold"]}, "do not take this macro"),
        ("best_threshold", PLAIN | {"resamples": 200}, "do not take resamples"),
        ("confusion_matrix", CLUSTERS | {"threshold": 0.5}, "do not take cluster"),
        ("lift_table", {"score": "level", "tp": "count"}, "tp cannot be used with this macro"),
        ("best_threshold", PLAIN | {"max_flagged": 0.01}, "pass max_flagged_rate"),
        ("roc_curve", {"score": "grade", "label": "label", "direction": "lower"}, "score grade holds text"),
        ("summary", {"score": "grade", "label": "label", "levels": ["low", "mid"]}, "not among its levels"),
        ("metric_table", {"score": "level", "label": "label", "metrics": ["brier"]}, "outside 0 to 1"),
        ("metric_table", PLAIN | {"metrics": ["recall"]}, "allow the metrics auc"),
        ("compare_groups", PLAIN, "between is needed"),
        ("best_threshold", PLAIN | {"cost_fn": 1}, "cost_fn and cost_fp go together"),
        ("best_threshold", PLAIN | {"metric": "f2"}, "metric must be one of precision, recall"),
        ("leaderboard", MODELS[0] | {"threshold": {"score": 0.5}}, "threshold has no value for some models"),
        ("leaderboard", MODELS[0] | {"direction": {"scor": "lower"}}, "each key of direction"),
        ("leaderboard", MODELS[0] | {"direction": {"score": "low"}}, "direction must be one of"),
        ("leaderboard", {"score": ["score", "score"], "label": "label"}, "twice"),
    ],
)
def test_refusals(installed, macro, arguments, message):
    with pytest.raises(Exception, match=f"sqlroc: .*{message}"):
        installed.rows(macro, "scored", **arguments)


@pytest.mark.parametrize("text", ["x' or '1' = '1", "x\\' || 'y", "`label.column`", "%s {} $1"])
def test_a_value_stays_text(installed, text):
    installed.connection.execute("drop table if exists worded")
    word = text.replace("'", "''")
    installed.connection.execute(f"create table worded as select * from (values (2, '{word}'), (1, 'no')) as t (p, y)")
    assert installed.rows("roc_auc", "worded", score="p", label="y", positive=text)[0]["auc"] == 1


def test_a_name_stays_a_name(installed):
    with pytest.raises(Exception, match=r"not found|does not exist"):
        installed.rows("roc_auc", "scored", score='score" + "level', label="label")
