"""Tables, and ways to call a macro on them. No macro is listed: each is offered every scenario, and takes the options
that it has. It may refuse one only as its declaration says, or for a reason that the scenario names."""

import random
import re
from functools import cache

import duckdb

import sqlroc
from sqlroc.catalog.declarations import declaration, public_macros
from support.warehouse import Warehouse


def scored_rows():
    generator = random.Random(7)
    for number in range(90):
        y = int(generator.random() < 0.4)
        p, q = (round(min(1, max(0, generator.gauss(0.35 + lift * y, 0.2))), 2) for lift in (0.3, 0.2))
        region = [None, "north", "south"][number % 3]
        animal, guess = generator.choice(["cat", "dog", "fox"]), generator.choice(["cat", "dog", "owl"])
        extras = [generator.choice([0.1, 0.7, 2.5]), generator.randint(0, 3), generator.randint(1, 9), animal, guess]
        extras += [number // 3, None if number == 11 else f"2026-12-{26 + number // 18}", "ABCD"[min(3, int(q * 4))]]
        yield [number, region, number % 4, None if number == 5 else y, None if number == 8 else p, q, *extras]


ROWS = list(scored_rows())
TYPES = {"n": "whole", "region": "text", "part": "whole", "y": "whole", "p": "double", "q": "double", "w": "double"}
TYPES |= {"copies": "whole", "price": "whole", "animal": "text", "guess": "text"}
TYPES |= {"patient": "whole", "seen": "date", "grade": "text"}
DEGENERATE = {
    "all missing": [(1, None), (None, 0.5)],
    "all tied": [(1, 0.5), (1, 0.5), (0, 0.5), (0, 0.5)],
    "certain and wrong": [(0, 1.0), (0, 1.0), (1, 0.0), (1, 1e-200)],
    "negatives only": [(0, 0.2), (0, 0.7)],
    "one row": [(1, 0.3)],
    "perfect": [(1, 0.9), (1, 0.8), (0, 0.2), (0, 0.1)],
}
TABLES = {
    "rows": (TYPES, ROWS),
    "stacked": (
        {"n": "whole", "part": "whole", "y": "text", "name": "text", "s": "double"},
        [
            [row[0], row[2], ["ok", "Bad"][row[3] or 0], name, row[at]]
            for name, at in (("a", 4), ("b", 5))
            for row in ROWS
        ][:-3],
    ),
    "counts": (
        {"part": "whole", "s": "double", "hits": "whole", "others": "whole"},
        [[n % 2, n / 20, 3_000_000_000 * (n // 3), 1_000_000_000 * (20 - n)] for n in range(20)],
    ),
    "thresholds": (
        {"name": "text", "t": "double", "a": "whole", "b": "whole", "c": "whole", "d": "whole"},
        [
            [name, t, tp, fp, 50 - fp, 20 - tp]
            for name, points in (("a", [(19, 30), (15, 10), (5, 1)]), ("b", [(20, 25), (12, 9), (3, 2)]))
            for t, (tp, fp) in zip((0.25, 0.5, 0.75), points, strict=True)
        ],
    ),
    "isotonic": (
        {"min_score": "double", "max_score": "double", "probability": "double"},
        [[0.1, 0.3, 0.05], [0.4, 0.4, 0.5], [0.6, 0.8, 0.9]],
    ),
    "degenerate": (
        {"kind": "text", "part": "whole", "y": "whole", "p": "double", "q": "double", "w": "double"},
        [
            [kind, number % 2, y, p, p and 1 - p, 0.1]
            for kind, cases in DEGENERATE.items()
            for number, (y, p) in enumerate(cases)
        ],
    ),
    "platt": ({"region": "text", "intercept": "double", "slope": "double"}, [["north", -2.0, 4.0], [None, -1.0, 3.0]]),
}
MONITORING = {"reference": "n < 40", "k": [5, 20], "weak_slices": {"slice_by": ["part", "animal"], "min_cases": 3}}
COSTS = {"cost_fn": 5, "cost_fp": 1}
CLASSES = {"cat": "p", "dog": "q", "fox": "w", "owl": "price"}
SCENARIOS = {
    "plain": (
        "rows",
        {"score": "p", "label": "y"},
        {"threshold": 0.5, "between": "region", "fold": "part", "min_specificity": 0.8, "fit": "isotonic", **COSTS}
        | MONITORING,
    ),
    "everything": (
        "rows",
        {"score": ["q", "p"], "label": "y", "group_by": "region", "weight": "w", "count": "copies", "where": "n > 1"},
        {"threshold": {"p": 0.4, "q": 0.5}, "thresholds": [0.5, 0.25, 0.4], "confidence": 0.9, "beta": 2, "bins": 4}
        | {"prevalence": 0.1, "cost_fn": "price", "cost_fp": 2, "cost_tp": -1, "strategy": "quantile", "decimals": 1}
        | {"between": "part", "fold": "part", "min_sensitivity": 0.7, "min_recall": 0.6, "interval": "wald"}
        | MONITORING
        | {"per": "part", "value": "price", "decision_bands": {"thresholds": [0.3, 0.6], "min_recall": None}},
    ),
    "stacked": (
        "stacked",
        {"score": "s", "label": "y", "positive": "bad", "model": "name", "id": "n", "direction": {"b": "lower"}},
        {"threshold": 0.5, "points": 6, "fold": "part", "min_specificity": 0.5, "metric": "f1", **COSTS},
    ),
    "clusters": (
        "rows",
        {"score": ["p", "q"], "label": "y", "cluster": "patient"},
        {"threshold": 0.5, "confidence": 0.95, "folds": 3, "min_specificity": 0.6, "edges": [0.3, 0.6], **MONITORING},
    ),
    "resamples": (
        "rows",
        {"score": "p", "label": "y"},
        {"threshold": 0.5, "resamples": 100, "seed": 3, "between": "region"},
    ),
    "periods": (
        "rows",
        {"score": "p", "label": "y", "time": "seen", "rolling": 2, "slice_by": "region"},
        {"threshold": 0.5, "between": "part", "min_specificity": 0.5, "min_recall": 0.8, "folds": 2, **MONITORING},
    ),
    "digits": (
        "rows",
        {"score": ["p", "q"], "label": "y", "digits": 1, "direction": {"q": "lower"}},
        {"threshold": 0.45, "min_specificity": 0.5, "min_recall": 0.8, "fold": "part", **MONITORING},
    ),
    "levels": (
        "rows",
        {"score": "grade", "label": "y", "levels": list("ABCD")},
        {
            "threshold": "C",
            "between": "region",
            "min_specificity": 0.5,
            "min_recall": 0.8,
            "fold": "part",
            **MONITORING,
        },
    ),
    "large counts": (
        "counts",
        {"score": "s", "positives": "hits", "negatives": "others"},
        {"threshold": 0.5, "confidence": 0.95, "between": "part", "metric": "mcc", "min_specificity": 0.5, "k": 10**10},
    ),
    "thresholds": (
        "thresholds",
        {"score": "t", "model": "name", "tp": "a", "fp": "b", "tn": "c", "fn": "d"},
        {"threshold": 0.5, "thresholds": [0.25, 0.75], "confidence": 0.95, "min_sensitivity": 0.5},
    ),
    "degenerate": (
        "degenerate",
        {"score": ["p", "q"], "label": "y", "group_by": "kind", "weight": "w"},
        {"threshold": 0.5, "confidence": 0.95, "between": "part", "fold": "part", "min_specificity": 0.5, "points": 3}
        | {"prevalence": 0.2, **COSTS},
    ),
    "no rows": (
        "rows",
        {"score": ["p", "q"], "label": "y", "where": "n < 0"},
        {"threshold": 0.5, "confidence": 0.95, "between": "part", "fold": "part", "min_specificity": 0.5, **COSTS},
    ),
    "predicted": ("rows", {"label": "animal", "group_by": "region", "weight": "w"}, {"predicted": "guess"}),
    "classes": ("rows", {"score": CLASSES, "label": "animal"}, {}),
    "classes by group": ("rows", {"score": CLASSES, "label": "animal", "group_by": "region"}, {}),
    "classes, none left": ("rows", {"score": CLASSES, "label": "animal", "where": "n = 8"}, {}),
    "new rows": ("rows", {"score": "p", "group_by": "region"}, {"fit": "platt", "method": "platt"}),
}
ONE_MODEL, REVERSED = r"needs (2 to 30 )?models", "direction cannot be 'lower'"
EXCUSES = {
    "plain": [ONE_MODEL],
    "stacked": [REVERSED],
    "periods": [ONE_MODEL],
    "digits": [REVERSED],
    "levels": [ONE_MODEL],
    "large counts": [ONE_MODEL, "folds deals out single cases"],
    "thresholds": ["do not pair the cases"],
}


@cache
def stored(warehouse, table):
    return warehouse.table(*TABLES[table])


@cache
def yardstick():
    return Warehouse("duckdb", duckdb.connect())


def arguments_of(macro, scenario):
    """Its input arguments, and its own."""
    _, inputs, options = SCENARIOS[scenario]
    about = declaration(macro)
    own = {name: value for name, value in options.items() if name in about.arguments}
    own |= options.get(macro, {})
    inputs = {name: value for name, value in inputs.items() if name not in about.ignored}
    inputs |= {name: own.pop(name) for name in list(own) if name in about.inputs}
    return inputs, {name: value for name, value in own.items() if value is not None}


def stored_arguments(warehouse, macro, scenario):
    inputs, own = arguments_of(macro, scenario)
    own |= {"fit": stored(warehouse, own["fit"])} if "fit" in own else {}
    return stored(warehouse, SCENARIOS[scenario][0]), inputs, own


def run(warehouse, macro, scenario, plan):
    table, inputs, own = stored_arguments(warehouse, macro, scenario)
    rows = getattr(warehouse.evaluate(table, plan=plan, **inputs), macro)(**own).rows()
    if not declaration(macro).gives_rows:
        return rows
    # SQLite has the user's dates as text.
    return [row | {"seen": str(row["seen"])} for row in sorted(rows, key=lambda row: row["n"])]


@cache
def expected_rows(macro, scenario):
    return run(yardstick(), macro, scenario, "group")


def rendered(macro, scenario, dialect):
    inputs, own = arguments_of(macro, scenario)
    return sqlroc.render(macro, "scored", dialect=dialect, **inputs, **own)


def is_offered(macro, scenario):
    about, given = declaration(macro), {name for part in arguments_of(macro, scenario) for name in part}
    if scenario.startswith("classes") != about.scores_are_classes and not {"predicted"} <= given:
        return False
    if scenario == "resamples" and "resamples" not in given:
        return False
    has_outcomes = given & {"label", "positives", "tp"} or not about.needs_outcomes
    has_scores = given & {"score", "predicted"}
    return bool(has_outcomes and has_scores) and given >= set(about.required) and not given & set(about.refused)


def is_excused(macro, scenario):
    """Any other refusal leaves the call in, to fail its tests."""
    try:
        rendered(macro, scenario, "duckdb")
    except sqlroc.ArgumentError as error:
        return any(re.search(reason, str(error)) for reason in EXCUSES.get(scenario, []))
    return False


CALLS = [
    (macro, scenario)
    for macro in public_macros()
    for scenario in SCENARIOS
    if is_offered(macro, scenario) and not (scenario in EXCUSES and is_excused(macro, scenario))
]
ONE_CALL_EACH = list({macro: (macro, scenario) for macro, scenario in reversed(CALLS)}.values())
