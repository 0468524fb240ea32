"""What a report says, in sentences that the printed and the HTML report share.

Every figure comes from a row of the `report_rows` macro or of `compare_models`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlroc.catalog.declarations import COSTS
from sqlroc.markers import Expr
from sqlroc.present.curves import Row, identity, is_lower, name_of, score_name, split, title
from sqlroc.present.formatting import amount, exact, percent, printable, rate, shortest_threshold
from sqlroc.query.result import Result

if TYPE_CHECKING:
    from sqlroc.api.evaluation import Evaluation

FEW_CASES = 30
MOST_COMPARED = 30


def report_arguments(evaluation: "Evaluation") -> dict[str, Any]:
    """The costs and threshold to judge by. A column of thresholds is left to `confusion_matrix`."""
    defaults = evaluation.defaults
    names = COSTS if has_threshold_column(evaluation) else (*COSTS, "threshold")
    return {name: defaults[name] for name in names if name in defaults}


def is_of_classes(evaluation: "Evaluation") -> bool:
    return "score" not in evaluation.runner.inputs and "predicted" in evaluation.defaults


def report_rows(evaluation: "Evaluation") -> list[Row]:
    rows = Result(evaluation.runner, "report_rows", report_arguments(evaluation)).rows()
    return at_threshold_column(evaluation, rows)


def has_threshold_column(evaluation: "Evaluation") -> bool:
    return isinstance(evaluation.defaults.get("threshold"), str | Expr)


def at_threshold_column(evaluation: "Evaluation", rows: Sequence[Row]) -> list[Row]:
    """The rows, judged instead at each case's own threshold if a column of them was given."""
    if not has_threshold_column(evaluation):
        return list(rows)
    judged = evaluation.confusion_matrix(confidence=0.95).rows()
    return [{**row, **counts} for row, counts in zip(rows, judged, strict=True)]


def no_cases(rows: Sequence[Row]) -> str | None:
    """All there is to say, if no curve has a case."""
    if any(row["positive_cases"] or row["negative_cases"] for row in rows):
        return None
    return f"There are no cases to evaluate. {_left_out(sum(row['n_missing'] for row in rows))}"


def _cost_text(cost: Any) -> str:
    return f"the case's own {name_of(cost)} for" if isinstance(cost, str | Expr) else amount(cost)


def _left_out(missing: float) -> str:
    return f"{amount(missing) if missing else 'None'} left out for missing values."


class Caution(NamedTuple):
    """`general` leaves out one curve's figures, so that it can be said once of many."""

    text: str
    general: str


@dataclass
class Findings:
    """Sentences about one curve."""

    evaluation: "Evaluation"
    row: Row

    @property
    def inputs(self) -> Mapping[str, Any]:
        return self.evaluation.runner.inputs

    @property
    def threshold_is_given(self) -> bool:
        return "threshold" in self.evaluation.defaults

    @property
    def score_name(self) -> str:
        return score_name(self.evaluation.runner, self.row)

    @property
    def is_lower(self) -> bool:
        return is_lower(self.evaluation.runner, self.row)

    @property
    def is_worse_than_chance(self) -> bool:
        row = self.row
        return row["auc"] is not None and (row["auc"] if row["auc_high"] is None else row["auc_high"]) < 0.5

    @property
    def is_like_chance(self) -> bool:
        row = self.row
        return row["auc"] is not None and (row["auc"] if row["auc_low"] is None else row["auc_low"]) <= 0.5

    def separation(self) -> str:
        """The AUC in plain words, by the usual rule of thumb."""
        auc = self.row["auc"]
        if auc is None:
            return "The score cannot be judged without both positive and negative cases."
        if self.is_worse_than_chance:
            return "The score ranks cases the wrong way round."
        if self.is_like_chance:
            return "The score does not separate positives from negatives on these cases."
        how = "very well" if auc >= 0.9 else "well" if auc >= 0.8 else "moderately" if auc >= 0.7 else "weakly"
        return f"The score separates positives from negatives {how}."

    def cases(self) -> str:
        row = self.row
        total = row["positive_cases"] + row["negative_cases"]
        text = (
            f"{amount(total)} cases: {amount(row['positive_cases'])} positive, {amount(row['negative_cases'])} negative"
        )
        if "label" in self.inputs:
            positive = self.inputs.get("positive", row["positive_name"] if row["positive_cases"] else "1, true or yes")
            text += f". Positive means {name_of(self.inputs['label'])} = {printable(positive)}"
        if "weight" in self.inputs or self.inputs.get("weighted"):
            text += ". Counts below are sums of weights"
        return f"{text}. {_left_out(row['n_missing'])}"

    def auc(self) -> str:
        row = self.row
        if row["auc"] is None:
            return "AUC is undefined: it needs both positive and negative cases."
        bounds = (
            "no interval"
            if row["auc_low"] is None
            else f"95% interval {rate(row['auc_low'])} to {rate(row['auc_high'])}"
        )
        return f"AUC {rate(row['auc'])} ({bounds}): how often a positive outranks a negative. Chance is 0.5."

    def average_precision(self) -> str:
        return f"Average precision {rate(self.row['average_precision'])}. Chance is {rate(self.row['prevalence'])}."

    def threshold(self) -> str:
        """The threshold as people should copy it."""
        row = self.row
        if has_threshold_column(self.evaluation):
            return name_of(self.evaluation.defaults["threshold"])
        if row["threshold"] is None:
            return "none"
        if self.threshold_is_given:
            return exact(row["threshold"])
        return shortest_threshold(row["threshold"], row["best_next_score"], self.is_lower, bool(row["is_single"]))

    def rule(self) -> str:
        if self.threshold() == "none" and not has_threshold_column(self.evaluation):
            return "flag nobody"
        return f"flag when {self.score_name} {'<=' if self.is_lower else '>='} {self.threshold()}"

    def criterion(self) -> str:
        if self.row["metric"] != "cost":
            return "the highest Youden's J (sensitivity + specificity - 1)"
        costs = self.evaluation.defaults
        outcomes = zip(COSTS, ("a miss", "a false alarm", "a catch", "a cleared negative"), strict=True)
        *most, last = [
            f"{_cost_text(costs[name])} {outcome}" for name, outcome in outcomes if name in COSTS[:2] or costs.get(name)
        ]
        return f"the lowest cost, at {', '.join(most)} and {last}"

    def choice(self) -> str:
        if self.threshold_is_given:
            return f"Given threshold: {self.rule()}."
        tied = self.row["n_tied"]
        ties = f" {tied:,} thresholds tie; this one raises the fewest false alarms." if tied > 1 else ""
        return f"Best threshold: {self.rule()}. It has {self.criterion()}.{ties}"

    def rates(self) -> str:
        row = self.row
        effects = [
            f"{verb} {percent(row[name])} of {cases} ({name})"
            for verb, cases, name in [("catches", "positives", "recall"), ("clears", "negatives", "specificity")]
            if row[name] is not None
        ]
        caught = f"It {' and '.join(effects)}." if effects else "There are no cases."
        if row["precision"] is None:
            return f"{caught} Precision is undefined, as nobody is flagged."
        return f"{caught} Of those flagged, {percent(row['precision'])} are positive (precision)."

    def cost(self) -> str | None:
        if "total_cost" not in self.row:
            return None
        return f"Cost: {amount(self.row['total_cost'])} in all, {amount(self.row['expected_cost'])} a case."

    def cautions(self) -> list[Caution]:
        row = self.row
        if row["auc"] is None:
            return []
        said = []
        if self.is_worse_than_chance:
            other = "higher" if self.is_lower else "lower"
            said.append(
                f"The score ranks worse than chance. If {other} scores mean positive, set direction to {other}."
            )
        elif self.is_like_chance:
            said.append("On these cases the score cannot be told from chance.")
        if min(row["positive_cases"], row["negative_cases"]) < FEW_CASES:
            said.append(
                f"The sample is small: a class has fewer than {FEW_CASES} cases, so figures and intervals are rough."
            )
        if not self.threshold_is_given:
            said.append(
                "The threshold was chosen on the rows that judge it, so expect it to do somewhat worse on new ones."
            )
        return [*self._accuracy_caution(), *(Caution(text, text) for text in said)]

    def _accuracy_caution(self) -> list[Caution]:
        row = self.row
        if row["majority_accuracy"] < 0.9 and row["accuracy"] > row["majority_accuracy"]:
            return []
        majority, other = ("nobody", "precision") if row["prevalence"] <= 0.5 else ("everybody", "specificity")
        accuracy, trivial = percent(row["accuracy"]), percent(row["majority_accuracy"])
        own = f"({accuracy}) says little here: flagging {majority} already scores {trivial}"
        general = f"says little here: flagging {majority} would already score well"
        return [Caution(*(f"Accuracy {text}. Go by recall and {other}." for text in (own, general)))]


class Verdict(NamedTuple):
    """Which of one group's models wins at what."""

    group: str
    winners: list[tuple[str, str, str]]
    lead: str

    def lines(self) -> list[str]:
        return [self.group, *(f"{question}: {winner} ({by})" for question, winner, by in self.winners), self.lead]


def verdicts(evaluation: "Evaluation", rows: Sequence[Row]) -> list[Verdict]:
    groups = evaluation.runner.group_names
    contests = [models for models in split(rows, groups).values() if len(models) > 1]
    is_tested = is_pairable(evaluation, max(map(len, contests), default=0))
    tests = evaluation.compare_models().rows() if is_tested else None
    by_group = split(tests or [], groups)
    return [
        Verdict(
            title(models[0], groups),
            winners(models),
            lead(models, None if tests is None else by_group.get(identity(models[0], groups), [])),
        )
        for models in contests
    ]


def winners(models: Sequence[Row]) -> list[tuple[str, str, str]]:
    """Each question about these models of one group, who wins it, and by what measure."""
    questions = [
        ("Decides best", "f1", "F1", max, rate),
        ("Safest flags", "precision", "precision", max, rate),
        ("Ranks best", "auc", "AUC", max, rate),
        ("Cheapest", "total_cost", "cost", min, amount),
    ]
    answers = []
    for question, column, word, pick, show in questions:
        if values := [row[column] for row in models if row.get(column) is not None]:
            best = pick(values)
            names = [
                printable(row["model"])
                for row in models
                if row[column] is not None and abs(row[column] - best) <= 1e-12 * abs(best)
            ]
            answers.append((question, ", ".join(names), f"{word} {show(best)}"))
    return answers


def is_pairable(evaluation: "Evaluation", most_models: int) -> bool:
    """Whether `compare_models` can test these models."""
    inputs = evaluation.runner.inputs
    return "tp" not in inputs and ("model" not in inputs or "id" in inputs) and 2 <= most_models <= MOST_COMPARED


def lead(models: Sequence[Row], tests: Sequence[Row] | None) -> str:
    """Whether the best AUC of one group is more than noise, by Holm's p-values."""
    if tests is None:
        return (
            f"The AUC lead is untested: that takes 2 to {MOST_COMPARED} models scored on the same cases, paired by id."
        )
    leader = max(models, key=lambda row: row["auc"] or 0)["model"]
    against = {
        printable(test["model_b"] if test["model_a"] == leader else test["model_a"]): test["p_holm"]
        for test in tests
        if leader in (test["model_a"], test["model_b"]) and test["p_holm"] is not None
    }
    if not against:
        return "There are too few cases, or too little spread, to test the AUC lead."
    beaten = [name for name, p_holm in against.items() if p_holm < 0.05]
    opening = f"The AUC lead of {printable(leader)}"
    if len(beaten) == len(models) - 1:
        return (
            f"{opening} is more than noise (paired DeLong test, Holm-adjusted p {rate(max(against.values()))} or less)."
        )
    if beaten:
        return (
            f"{opening} is more than noise over {', '.join(beaten)} (paired DeLong test, Holm-adjusted p below 0.05). "
            "Over the others it may be noise."
        )
    return f"{opening} may be noise (paired DeLong test, Holm-adjusted p {rate(min(against.values()))} or more)."
