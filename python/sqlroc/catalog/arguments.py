"""Every argument's kind and help. The macros say which arguments they take, and check the values."""

import enum
from typing import NamedTuple


class Kind(enum.Enum):
    COLUMN = "COLUMN"
    NUMBER_COLUMN = "NUMBER_COLUMN"
    SCORES = "SCORES"
    COLUMNS = "COLUMNS"
    NUMBER = "NUMBER"
    NUMBERS = "NUMBERS"
    NUMBER_OR_COLUMN = "NUMBER_OR_COLUMN"
    WORD = "WORD"
    VALUE = "VALUE"
    FLAG = "FLAG"
    PREDICATE = "PREDICATE"
    TABLE = "TABLE"
    TIME = "TIME"
    VALUES = "VALUES"


class Argument(NamedTuple):
    kind: Kind
    help: str
    per_model: bool = False


INPUT_ARGUMENTS = {
    "score": Argument(Kind.SCORES, "Column of scores. Several compare models."),
    "label": Argument(Kind.COLUMN, "Column of true outcomes."),
    "positive": Argument(Kind.VALUE, "The positive label. Not needed for 0/1, -1/1, true/false or yes/no."),
    "direction": Argument(Kind.WORD, "Which scores point to positive: higher (default) or lower.", True),
    "model": Argument(Kind.COLUMN, "Column that names the model, for models stored one under another."),
    "id": Argument(Kind.COLUMN, "Column that pairs the rows of such models."),
    "group_by": Argument(Kind.COLUMNS, "Columns to give one result for each group."),
    "where": Argument(Kind.PREDICATE, "SQL condition that picks the rows to count."),
    "count": Argument(Kind.NUMBER_COLUMN, "Column: each row stands for so many identical cases."),
    "weight": Argument(Kind.NUMBER_COLUMN, "Column of sampling weights."),
    "positives": Argument(Kind.NUMBER_COLUMN, "In place of label: column of positives at each score."),
    "negatives": Argument(Kind.NUMBER_COLUMN, "In place of label: column of negatives at each score."),
    "weighted": Argument(Kind.FLAG, "The source came from score_counts with a weight."),
    "tp": Argument(Kind.NUMBER_COLUMN, "In place of label: column of true positives at each threshold."),
    "fp": Argument(Kind.NUMBER_COLUMN, "In place of label: column of false positives at each threshold."),
    "tn": Argument(Kind.NUMBER_COLUMN, "In place of label: column of true negatives at each threshold."),
    "fn": Argument(Kind.NUMBER_COLUMN, "In place of label: column of false negatives at each threshold."),
    "plan": Argument(Kind.WORD, "How to count: auto, group, sort or ranges. Changes speed only."),
}

OWN_ARGUMENTS = {
    "threshold": Argument(Kind.NUMBER_OR_COLUMN, "Cases are flagged from this score on.", True),
    "thresholds": Argument(Kind.NUMBERS, "Give rows for these thresholds only."),
    "points": Argument(Kind.NUMBER, "Give at most so many rows a curve, both ends kept."),
    "confidence": Argument(Kind.NUMBER, "Level of the intervals, such as 0.95."),
    "interval": Argument(Kind.WORD, "How the AUC's interval is built: logit (default) or wald."),
    "beta": Argument(Kind.NUMBER, "Adds f_beta, in which recall counts beta times as much as precision."),
    "prevalence": Argument(Kind.NUMBER, "Restate rates and costs for this share of positives."),
    "cost_fn": Argument(Kind.NUMBER_OR_COLUMN, "Cost of a missed positive."),
    "cost_fp": Argument(Kind.NUMBER_OR_COLUMN, "Cost of a false alarm."),
    "cost_tp": Argument(Kind.NUMBER_OR_COLUMN, "Cost of a caught positive; negative for a gain."),
    "cost_tn": Argument(Kind.NUMBER_OR_COLUMN, "Cost of a cleared negative; negative for a gain."),
    "metric": Argument(Kind.WORD, "What makes a threshold best: a rate, cost or closest_topleft."),
    "min_precision": Argument(Kind.NUMBER, "Lowest acceptable precision."),
    "min_recall": Argument(Kind.NUMBER, "Lowest acceptable recall."),
    "min_specificity": Argument(Kind.NUMBER, "Lowest acceptable specificity."),
    "min_sensitivity": Argument(Kind.NUMBER, "Lowest sensitivity of the stretch to measure."),
    "max_flagged": Argument(Kind.NUMBER, "Most cases that may be flagged, per group."),
    "decimals": Argument(Kind.NUMBER, "Round scores to so many decimals, toward not flagged."),
    "between": Argument(Kind.COLUMN, "Column whose values are compared."),
    "fold": Argument(Kind.COLUMN, "Column that names each row's fold."),
    "bins": Argument(Kind.NUMBER, "Number of bins (default 10)."),
    "strategy": Argument(Kind.WORD, "Bins of equal width (uniform, the default) or equal size (quantile)."),
    "predicted": Argument(Kind.COLUMN, "In place of score: column of predicted labels."),
    "fit": Argument(Kind.TABLE, "The table that fit_isotonic or fit_platt gave."),
    "method": Argument(Kind.WORD, "Which fit that is: isotonic (default) or platt."),
}

ARGUMENTS = INPUT_ARGUMENTS | OWN_ARGUMENTS
ARGUMENTS["levels"] = Argument(Kind.VALUES, "The values of a text score in rising order, such as grades.")
COSTS = ("cost_fn", "cost_fp", "cost_tp", "cost_tn")
