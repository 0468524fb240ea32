"""Calls that between them use every public macro with every argument that it declares."""

from functools import cache

from sqlroc.catalog.declarations import declaration
from sqlroc.catalog.examples import example_of
from sqlroc.errors import ArgumentError
from sqlroc.rendering.render import call_macro

NO_LABEL = {"label": None, "positive": None}
INPUTS = [
    {"group_by": ["a", "upper(b) as c", "lower(d)"], "where": "a > 1 -- why"},
    {"weight": "w", "count": "n", "direction": "lower"},
    {"cluster": "patient"},
    {"time": "day", "every": "week", "rolling": 3, "slice_by": ["b", "a"]},
    {"digits": 3, "plan": "ranges"},
    {"plan": "sort"},
    {"plan": "gaps"},
    {"levels": ["low", 0.5, 1, "high"], "label": "y", "positive": 2},
    {"score": ["z", "a"], "direction": {"z": "lower", "a": "higher"}},
    {"score": "p", "model": "version", "id": "k"},
    NO_LABEL | {"positives": "hits", "negatives": "misses"},
    NO_LABEL | {"positives": "positives", "negatives": "negatives", "weighted": True},
    NO_LABEL | {"tp": "a", "fp": "b", "tn": "c", "fn": "d"},
]
COSTS = {"cost_fn": "amount", "cost_fp": 1, "cost_tp": -0.5, "cost_tn": 0.25}
OWN = [
    {"threshold": None},
    {"threshold": "cutoff"},
    {"thresholds": [0.25, -1, 1e-50, 1e20], "points": None},
    {"thresholds": [0.2, 0.6], "min_recall": None, "min_precision": None},
    {"points": 5, "thresholds": None},
    {"min_specificity": 0.9, "metrics": None},
    {"confidence": 0.9, "interval": "wald"},
    {"resamples": 200, "seed": 3},
    {"threshold": 0.5, "metrics": None, "beta": 2} | COSTS,
    {
        "metrics": ["partial_auc"],
        "metric": "partial_auc",
        "threshold": "",
        "min_specificity": None,
        "min_sensitivity": 0.8,
    },
    {"prevalence": 0.01},
    {"metric": "f1", "min_precision": 0.5, "min_recall": 0.6, "min_specificity": 0.7, "min_npv": 0.8},
    {"max_flagged": 10, "max_flagged_rate": 0.5},
    {"between": "site", "baseline": "north", "score": "p"},
    {"bins": 4, "strategy": "quantile"},
    {"edges": [0.1, 0.5]},
    {"predicted": "guess", "score": None, "positive": None, "threshold": "", "confidence": None},
    {"fit": "fitted", "method": "platt"},
    {"fold": "part", "folds": None},
    {"decimals": 2, "digits": None},
    {"min_cases": 5},
    {"per": "day", "value": "amount"},
]


def example_call(macro):
    _, inputs, own = example_of(declaration(macro))
    return inputs | own | ({"fit": "fitted"} if "fit" in own else {})


@cache
def rendered_calls(macro):
    """The example with each variation that the macro accepts, and the SQL that Python renders for it."""
    about, example = declaration(macro), example_call(macro)
    own = [
        {name: value for name, value in change.items() if name in [*about.arguments, *about.inputs]}
        for change in OWN
        if change.keys() & about.arguments.keys()
    ]
    found = {}
    for change in [{}, *INPUTS, *own]:
        try:
            found.setdefault(call_macro(macro, "t", example | change, "duckdb"), example | change)
        except ArgumentError:
            continue
    return [(arguments, sql) for sql, arguments in found.items()]


def as_jinja(macro, source, arguments):
    given = [*([source] if source else []), *(f"{name}={value!r}" for name, value in arguments.items())]
    return f"{{{{ sqlroc.{macro}({', '.join(given)}) }}}}"
