"""Generic tests on one synthetic table, each with the failures that it must report."""

import datetime
import random
from dataclasses import dataclass, field

from scipy.stats import ks_2samp
from sklearn.metrics import brier_score_loss, precision_score, recall_score, roc_auc_score

TYPES = {
    "id": "whole",
    "day": "date",
    "method": "text",
    "y": "whole",
    "p": "double",
    "q": "double",
    "patchy": "double",
    "w": "double",
}
DAYS = [datetime.date(2024, 1, day) for day in (1, 2, 3)]
FIRST_DAY = "day = date '2024-01-01'"


def scored_rows():
    """p is good until it shifts and decays on the third day, and q is noise. patchy is p in a fifth of the rows.

    Of the small groups, cheque is ranked backwards, cash has no positives, and gift has no negatives and no reference.
    """
    draw, rows = random.Random(3), []
    for number in range(360):
        day, y = DAYS[number % 3], int(draw.random() < 0.4)
        centre = 0.6 + 0.05 * y if day == DAYS[2] else 0.3 + 0.4 * y
        rows.append((day, draw.choice(["card", "wire"]), y, round(min(max(draw.gauss(centre, 0.15), 0.01), 0.99), 2)))
    for day in DAYS:
        rows += [(day, "cheque", 1, 0.2), (day, "cheque", 0, 0.8), (day, "cash", 0, 0.3)]
    rows += [(DAYS[1], "gift", 1, 0.9), (DAYS[1], "gift", 1, 0.7)]
    return [
        dict(zip(TYPES, (n, *row, round(draw.random(), 2), None if n % 5 else row[3], 500.0 + row[2]), strict=True))
        for n, row in enumerate(rows)
    ]


ROWS = scored_rows()


def of(metric, score="p", threshold=None, **equal):
    rows = [row for row in ROWS if all(row[name] == value for name, value in equal.items())]
    scores = [row[score] if threshold is None else row[score] >= threshold for row in rows]
    return metric([row["y"] for row in rows], scores)


def ks_from_first_day(day):
    return ks_2samp(*([row["p"] for row in ROWS if row["day"] == own] for own in (DAYS[0], day))).statistic


@dataclass
class Gate:
    """`failures` are (the keys that are not NULL, the problem, and optionally the shortfall)."""

    test: str
    arguments: dict
    failures: list = field(default_factory=list)
    source: str = "scored"

    def __post_init__(self):
        self.arguments = {"score": "p"} | ({} if self.test == "drift_at_most" else {"label": "y"}) | self.arguments


def at_least(*failures, source="scored", **arguments):
    return Gate("metric_at_least", arguments, list(failures), source)


def at_most(*failures, source="scored", **arguments):
    return Gate("metric_at_most", arguments, list(failures), source)


def not_worse(*failures, source="scored", **arguments):
    return Gate("metric_not_worse", arguments, list(failures), source)


def drift(*failures, source="scored", **arguments):
    return Gate("drift_at_most", {"reference": FIRST_DAY} | arguments, list(failures), source)


SOURCES = {
    "scored": "select * from {}",
    "no_rows": "select * from {} where id < 0",
    "card_unscored": "select method, day, y, q, case when method <> 'card' then p end as p from {}",
    "stacked": "select id, method, y, p, 'old' as version from {0} union all select id, method, y, q, 'new' from {0}",
    "stacked_without_card": "select id, method, y, p, 'old' as version from {0} "
    "union all select id, method, y, p, 'new' from {0} where method <> 'card'",
    "per_threshold": "select method, 0.5 as p, sum(y) as a, 1 as b, 9 as c, 0 as d from {} group by method",
}
AUC, NOISE_AUC = of(roc_auc_score), of(roc_auc_score, "q")
MISSING, EMPTY = "the share of missing rows is above 0.5", "nothing to judge"
BY_METHOD = {"group_by": ["method"]}
STACKED = {"source": "stacked", "model_column": "version"}
PER_THRESHOLD = {"source": "per_threshold", "label": None, "tp": "a", "fp": "b", "tn": "c", "fn": "d"} | BY_METHOD

GATES = {
    "floor_met": at_least(floor=0.7),
    "floor_missed": at_least(("", "auc is below 0.99", 0.99 - AUC), floor=0.99),
    "small_groups_spared": at_least(floor=0.7, min_positives=4, **BY_METHOD),
    "bad_group": at_least(("cheque", "auc is below 0.7", 0.7), floor=0.7, min_positives=3, **BY_METHOD),
    "overall_despite_groups": at_least(("", "auc is below 0.99"), floor=0.99, min_positives=1000, **BY_METHOD),
    "one_class": at_least(
        *[(group, "average_precision needs both classes") for group in ("cash", "gift")],
        metric="average_precision",
        floor=0,
        group_by="method",
    ),
    "unnamed_expression": at_least(
        ("CHEQUE", "auc is below 0.7"), floor=0.7, min_positives=3, group_by="upper(method)"
    ),
    "slices": at_least(
        ("", "auc is below 0.99"),
        *[(f"method {value}", "auc is below 0.99") for value in ("card", "wire")],
        floor=0.99,
        min_positives=4,
        slice_by=["method"],
    ),
    "periods": at_least(
        ("2024-01-03", "auc is below 0.7", 0.7 - of(roc_auc_score, day=DAYS[2])), floor=0.7, time="day"
    ),
    "rate_too_low": at_least(
        ("", "precision is below 0.9", 0.9 - of(precision_score, threshold=0.1)),
        metric="precision",
        threshold=0.1,
        floor=0.9,
    ),
    "rate_undefined": at_least(("", "precision is undefined"), metric="precision", threshold=2, floor=0),
    "rate_at_the_floor": at_least(metric="recall", threshold=0, floor=1),
    "rate_restated": at_least(
        ("", "precision is below 0.3", 0.29), metric="precision", threshold=0, prevalence=0.01, floor=0.3
    ),
    "low_end": at_least(("q", f"auc_low is below {NOISE_AUC}"), metric="auc_low", floor=NOISE_AUC, score=["p", "q"]),
    "high_end": at_least(metric="recall_high", threshold=0.5, floor=of(recall_score, threshold=0.5) + 0.01),
    "stacked_models": at_least(("new", "auc is below 0.7", 0.7 - NOISE_AUC), floor=0.7, **STACKED),
    "empty": at_least(("", EMPTY), floor=0, source="no_rows"),
    "empty_periods": at_least(("", EMPTY), floor=0, time="day", model_column="method", source="no_rows"),
    "mostly_missing": at_least(("", MISSING), floor=0, score="patchy"),
    "mostly_missing_allowed": at_least(floor=0, score="patchy", max_missing_rate=0.9),
    "mostly_missing_weighted": at_least(("", MISSING), floor=0, score="patchy", weight="w"),
    "weighted_groups": at_least(("cheque", "auc is below 0.7"), floor=0.7, min_positives=1200, weight="w", **BY_METHOD),
    "group_with_no_scores": at_least(
        ("card", "every row is missing"),
        floor=0,
        min_positives=30,
        max_missing_rate=1,
        source="card_unscored",
        **BY_METHOD,
    ),
    "counts_by_group": at_least(
        ("cheque", "precision is below 0.8", 0.05),
        metric="precision",
        threshold=0.5,
        floor=0.8,
        min_positives=3,
        **PER_THRESHOLD,
    ),
    "every_group_spared": at_least(("", EMPTY), floor=0, min_positives=1000, **PER_THRESHOLD),
    "ceiling_met": at_most(metric="expected_cost", threshold=0.5, cost_fn=5, cost_fp=1, ceiling=1),
    "ceiling_passed": at_most(("", "brier is above 0.1", of(brier_score_loss) - 0.1), metric="brier", ceiling=0.1),
    "challenger_better": not_worse(baseline="q"),
    "challenger_the_same": not_worse(score="p + 0 as copy", baseline="p"),
    "challenger_worse": not_worse(
        ("q", "auc is worse than p by more than 0.01", AUC - NOISE_AUC - 0.01), score="q", baseline="p", margin=0.01
    ),
    "challenger_not_proven": not_worse(
        ("nudged", "auc_low is worse than p by more than 0.001"),
        score="p + (q - 0.5) / 50 as nudged",
        baseline="p",
        metric="auc_low",
        margin=0.001,
    ),
    "lower_is_better": not_worse(
        ("q", "brier is worse than p by more than 0", of(brier_score_loss, "q") - of(brier_score_loss)),
        score="q",
        baseline="p",
        metric="brier",
    ),
    "challenger_mostly_missing": not_worse(("patchy", MISSING), score="patchy", baseline="q"),
    "challenger_by_group": not_worse(
        ("cheque p", "auc is worse than q by more than 0"), baseline="q", min_positives=3, **BY_METHOD
    ),
    "stacked_challenger": not_worse(
        ("new", "auc is worse than old by more than 0", AUC - NOISE_AUC), baseline="old", id="id", **STACKED
    ),
    "challenger_absent": not_worse(
        ("card old", "nothing to compare with"),
        baseline="old",
        id="id",
        min_positives=4,
        max_missing_rate=0.6,
        **STACKED | BY_METHOD | {"source": "stacked_without_card"},
    ),
    "challenger_empty": not_worse(("p", EMPTY), baseline="q", source="no_rows"),
    "reference_empty": not_worse(("", EMPTY), reference=FIRST_DAY, source="no_rows"),
    "no_reference_rows": not_worse(("", "nothing to compare with"), reference="id < 0"),
    "no_current_rows": not_worse(("", "nothing to compare with"), reference="id >= 0"),
    "periods_with_no_reference": not_worse(
        *[(place, "nothing to compare with") for place in ["", *map(str, DAYS)]], reference="id < 0", time="day"
    ),
    "period_worse": not_worse(
        (
            "2024-01-03",
            "auc is worse than the reference by more than 0.2",
            of(roc_auc_score, day=DAYS[0]) - of(roc_auc_score, day=DAYS[2]) - 0.2,
        ),
        reference=FIRST_DAY,
        time="day",
        margin=0.2,
    ),
    "group_with_no_reference": not_worse(
        ("gift", "nothing to compare with"),
        reference=FIRST_DAY,
        metric="recall",
        threshold=0.5,
        margin=0.5,
        min_positives=1,
        **BY_METHOD,
    ),
    "no_drift": drift(ceiling=5),
    "period_drifted": drift(
        ("2024-01-03", "ks is above 0.3", ks_from_first_day(DAYS[2]) - 0.3), metric="ks", ceiling=0.3, time="day"
    ),
    "drift_with_no_reference": drift(("gift", "nothing to compare with"), ceiling=5, **BY_METHOD),
    "drift_spares_small_groups": drift(ceiling=5, min_cases=3, **BY_METHOD),
    "drift_with_no_current_rows": drift(("", EMPTY), ceiling=5, reference="id >= 0"),
    "drift_mostly_missing": drift(("", MISSING), ceiling=5, score="patchy"),
    "drift_empty": drift(("", EMPTY), ceiling=5, source="no_rows"),
}


def assert_fails_as_expected(gate, rows):
    keys = ["method", "upper_method", "slice_column", "slice_value", "period", "model"]
    found = {" ".join(str(row[key]) for key in keys if row.get(key) is not None): row for row in rows}
    assert len(found) == len(rows), rows
    problems = {place: row["sqlroc_problem"] for place, row in found.items()}
    assert problems == {place: problem for place, problem, *_ in gate.failures}, rows
    for place, _, *shortfall in gate.failures:
        assert not shortfall or abs(found[place]["sqlroc_shortfall"] - shortfall[0]) < 1e-9, rows
