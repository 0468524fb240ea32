"""The best threshold under a limit on the cases flagged, or a floor on the negative predictive value."""

import pytest

import sqlroc
from sqlroc import evaluate_table
from support import definitions, samples
from support.compare import assert_rows

FRAME = samples.scored(60)


@pytest.mark.parametrize("plan", ["group", "sort", "ranges"])
@pytest.mark.parametrize(
    ("options", "qualifies", "maximised"),
    [
        ({"max_flagged_rate": 0.25}, lambda rates: rates["flagged_rate"] <= 0.25, "recall"),
        ({"max_flagged_rate": 0.25, "prevalence": 0.02}, lambda rates: rates["flagged_rate"] <= 0.25, "recall"),
        ({"min_npv": 0.93}, lambda rates: (rates["npv"] or 0) >= 0.93, "specificity"),
        ({"min_npv": 0.9, "metric": "f1"}, lambda rates: (rates["npv"] or 0) >= 0.9, "f1"),
    ],
)
def test_the_best_of_those_that_qualify(options, qualifies, maximised, plan):
    odds = options["prevalence"] / (1 - options["prevalence"]) if "prevalence" in options else None
    factor = odds * (1 - FRAME["y"].mean()) / FRAME["y"].mean() if odds else 1

    def objective(row):
        rates = definitions.rates(row | {"tp": factor * row["tp"], "fn": factor * row["fn"]})
        return rates[maximised] if qualifies(rates) else None

    expected, _ = definitions.best(definitions.curve(samples.cases(FRAME)), objective)
    ev = evaluate_table(FRAME, score="p", label="y", plan=plan)
    assert_rows(ev.best_threshold(**options).rows(), [definitions.as_floats(expected)])


@pytest.mark.parametrize("macro", ["best_threshold", "cross_validated_threshold"])
@pytest.mark.parametrize(
    ("options", "way_out"),
    [({"max_flagged": 0.01}, "max_flagged_rate"), ({"max_flagged": 3, "prevalence": 2 / 202}, "weight")],
)
def test_a_limit_in_the_wrong_units_is_refused(macro, options, way_out):
    with pytest.raises(sqlroc.ArgumentError, match=way_out):
        getattr(evaluate_table(FRAME, score="p", label="y"), macro)(**options).rows()
