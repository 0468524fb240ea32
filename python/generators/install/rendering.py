"""Renders a macro as stages that follow the opening ones, with holes for its arguments."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from generators.install import holes
from generators.install.formulas import WithFormulas
from generators.install.layout import KEY, Described, Stage, item, stages_of
from generators.install.templates import Facts
from sqlroc.catalog.declarations import COSTS, declaration

# What each row of the opening stages adds to each measure.
AMOUNTS = {"": "amount", "_cases": "cases", "_squares": "squares"}
_CHECKED_FIRST = ("model `", "threshold `", "time `")
_RUNNING = ["positives", "negatives", "tp", "fp", "n_positive", "n_negative"]
_COLUMNS = "COLUMNS"


class Rendering(NamedTuple):
    """The last stage has a gap for the result's `columns`."""

    stages: dict[str, Stage]
    columns: dict[str, str]

    def showing(self, names: Sequence[str]) -> dict[str, Stage]:
        """An installed macro's columns are fixed. Those that a call does not give are NULL."""
        shown = [line for name in names for line in item(self.columns.get(name, f"null as {name}"))]
        text, keys = self.stages["result"]
        lines = [own for line in text for own in (shown if (line,) == item(_COLUMNS) else [line])]
        return self.stages | {"result": Stage(tuple(lines), keys)}


class Renderer(WithFormulas):
    """Leaves to the opening stages what they do once for every macro: checks, amounts, lists and periods."""

    def __init__(self, dialect: str) -> None:
        super().__init__(dialect)
        self.default_thresholds: dict[str, list[float]] = {}
        self._facts: Facts = {}
        self._columns: dict[str, str] = {}
        self._is_listed, self._dialect = False, dialect
        self.replace(
            *(self.whole_query, self.declared_columns, self.result_keys),
            *(self.check_arguments, self.text_faults, self.is_number, self.usable_score, self.source_rows),
            *(self.read_outcomes, self.planned, self.has_distinct_scores, self.read_costs, self.flags),
            *(self.period_start, self.at_threshold, self.at_thresholds, self.bands_reached),
            *(self.oriented, self.by_direction, self.given_threshold, self.model_name, self.class_place),
            *(self.constant_rows, self.read_metrics),
        )

    def render(self, macro: str, source: str, facts: Facts, arguments: Mapping[str, Any]) -> Rendering:
        self._facts = facts
        self._columns, self._is_listed = {}, isinstance(arguments.get("score"), list | dict)
        return Rendering(self.macros[macro](source, **arguments), self._columns)

    # The result

    def whole_query(self, _: Any, query: Described, input: Described, closing: str) -> dict[str, Stage]:
        self._keys = [KEY]
        self.macros.add_stage(query, "result", closing)
        return stages_of(query)

    def declared_columns(self, macro: Any, input: Described, columns: Mapping[str, str]) -> dict[str, str]:
        for name, sql in macro(input | {"is_whole": False, "cases_are_whole": False}, columns).items():
            kind = declaration(input["about"]["name"]).kind_of(name)
            if kind in ("count", "cases") and self._dialect == "duckdb":
                sql = f"{self.macros.grouped(sql)}::`{kind.upper()}`"
            [self._columns[name]] = self.macros.select_items([{self.macros.own_name(name): sql}])
        return {_COLUMNS: _COLUMNS}

    def result_keys(self, macro: Any, input: Described, with_model: bool, unordered: list[str]) -> list[Any]:
        keys, order = macro(input, with_model, unordered)
        if with_model:
            [self._columns["model"]] = self.macros.select_items([{"model": keys["model"]}])
        return [self.macros.as_they_are(input["group_keys"]), order]

    # Checks

    def check_arguments(self, macro: Any, about: Described, arguments: Described) -> list[Any]:
        """Only a missing argument and a word that is no choice are refused here."""
        words: Described = {
            name: value if type(value) is str or value is None else [] for name, value in arguments.items()
        }
        macro(about, words | {name: 1 for name in about.get("required", []) if words[name] == []})
        return []

    def text_faults(self, macro: Any, role: str, *others: Any) -> Any:
        return [] if role == "score" else macro(role, *others)

    def is_number(self, macro: Any, column: Described) -> Any:
        return macro(column | {"type": "integer"} if column["value"].startswith("score") else column)

    def usable_score(self, _: Any, score: Described, value: str, complete: list[str]) -> Any:
        is_null_with_score = score["value"] in value and ("case" not in value or "is_scored" in value)
        return value if is_null_with_score else self.macros.value_where(self.macros.is_number(score), value)

    def source_rows(
        self, macro: Any, query: Described, input: Described, scored: Described, split: Described, *rest: Any
    ) -> Any:
        within, faults, is_shared = rest
        if is_shared and input["is_listed"]:
            scored = scored | {"score": [self.macros.value_where("is_scored", sql) for sql in scored["score"]]}
        self._keys = [KEY]
        own: Described = {"weight": None, "cluster": None, "checks": []}
        own["faults"] = [fault for fault in input["faults"] if not fault["message"].startswith(_CHECKED_FIRST)]
        own |= {} if input["scores"] else {"cluster": {"value": "nullif(is_complete, false)"}}
        return macro(query, input | own, scored, split, within, faults)

    def read_costs(self, macro: Any, input: Described) -> Any:
        costs = macro(input) | {"faults": [], "checks": []}
        if costs["row_costs"]:
            costs["row_values"] |= {name: f"coalesce(known_{name}, 0)" for name in COSTS}
        return costs

    # Counting

    def read_outcomes(self, macro: Any, about: Described, arguments: Described) -> Any:
        outcomes = macro(about, arguments) | {"faults": [], "nonzero": []}
        if outcomes["shape"] == "threshold counts" or about.get("gives_rows"):
            return outcomes
        own = AMOUNTS if outcomes["is_weighted"] else {"": "amount"}
        values = {name: f"coalesce({name}, 0)" for name in own.values()}
        measures = {suffix: [name] * 2 for suffix, name in (own | {"_rows": "rows_read"}).items()}
        amounts = self.macros.as_they_are(values) | {"rows_read": "1"}
        return outcomes | {"row_values": values, "amounts": amounts, "measures": measures, "is_whole": False}

    def has_distinct_scores(self, _: Any, input: Described, rows: Described) -> bool:
        """Labels are already plain, so nothing is gained by folding the rows first."""
        return not rows["has_few_scores"]

    def planned(self, _: Any, query: Described, input: Described, rows: Described, wanted: Described) -> Any:
        """A sort leaves out a key that is the same in every row, and amounts that are all 1. They are then put back."""
        facts = self._facts
        if not facts.get("sorting") or rows["curve_keys"] != [KEY] or rows["within"] or not rows["label"]:
            return self.macros.group_plan(query, input, rows, wanted)
        if not rows["measures"].keys() <= {*AMOUNTS, "_rows"}:
            return self.macros.group_plan(query, input, rows, wanted)
        plain: Described = {}
        restored = {}
        if not facts.get("groups"):
            plain["curve_keys"], restored[KEY] = [], "0"
        if not facts.get("amounts"):
            plain |= {"measures": {"": ["one"] * 2}, "amounts": {"one": "1"} | self.macros.as_they_are(rows["cases"])}
            restored |= {name + suffix: name for suffix in rows["measures"] if suffix for name in _RUNNING}
        self.prefix = "sort_"
        curve = self.macros.extended(
            query, self.macros.sort_plan(query, input, rows | plain, wanted), "restored", restored
        )
        self.prefix = ""
        return curve | {name: rows[name] for name in plain}

    # What the opening stages have computed

    def flags(self, _: Any, input: Described) -> list[str]:
        return [score["value"].replace("score", "flagged") for score in input["scores"]]

    def period_start(self, _: Any, input: Described) -> str:
        return "own_period"

    def at_threshold(
        self, macro: Any, query: Described, input: Described, measures: Any, names_classes: bool = False
    ) -> Any:
        name = "(select min(class_name) from sqlroc_input_classes where {}is_positive)".format
        names = {"positive_name": name(""), "negative_name": name("not ")} if names_classes else {}
        return self.macros.extended(query, macro(query, input, measures), "class_names", names)

    def at_thresholds(self, macro: Any, query: Described, input: Described, *rest: Any, **named: Any) -> Any:
        if isinstance(input["thresholds"], list):
            self.default_thresholds[input["about"]["name"]] = input["thresholds"]
            input = input | {"thresholds": holes.numbers("thresholds")}
        return macro(query, input, *rest, **named)

    def bands_reached(self, macro: Any, input: Described) -> list[str]:
        """An edge at 0 or 1 only closes a band."""
        closing = "cast(0 = any({0}) as integer) - cast(score = 1 and 1 = any({0}) as integer)"
        return [f"{band} - {closing.format(input['thresholds'])}" for band in macro(input)]

    def read_metrics(self, macro: Any, input: Described, asked: Any) -> Any:
        """All are rendered. The opening stage input_metrics has those that are wanted."""
        return macro(input, None)

    def constant_rows(self, macro: Any, alias: str, names: list[str], rows: list[list[Any]]) -> Any:
        if alias == "pairs" and self._is_listed:
            return "sqlroc_input_pairs as pairs"
        if alias in ("models", "classes") and names == ["model"]:
            return f"sqlroc_input_models as {alias}"
        if alias == "metrics":
            terms = macro("terms", names[1:], [row[1:] for row in rows])
            return f"(select * from sqlroc_input_metrics join {terms} using (metric)) as metrics"
        return macro(alias, names, rows)

    # Directions, and what differs by model

    def _by_model(self, input: Described, score: Described | None, argument: str) -> str:
        if not input["has_models"]:
            return f"`{argument}`"
        if score and input["is_listed"]:
            return f"`{argument} {score['column'].removeprefix('score_')}`"
        if input["is_listed"]:
            return f"(`each {argument}`)[model]"
        return f"case {self.macros.as_text('model') if score else 'model'} `cases {argument}` end"

    def oriented(self, macro: Any, input: Described, score: Described | None, value: str) -> Any:
        if not isinstance(input["direction"], holes.Sql):
            return macro(input, score, value)
        return f"({self._by_model(input, score, 'sign')} * {self.macros.grouped(value)})"

    def by_direction(self, macro: Any, input: Described, score: Described | None, higher: str, lower: str) -> Any:
        if not isinstance(input["direction"], holes.Sql):
            return macro(input, score, higher, lower)
        return f"case when {self._by_model(input, score, 'sign')} > 0 then {higher} else {lower} end"

    def given_threshold(self, macro: Any, input: Described, score: Described | None = None) -> Any:
        return macro(input, score) if input["threshold_is_column"] else self._by_model(input, score, "threshold")

    def model_name(self, _: Any, input: Described, column: str = "model") -> str:
        return f"(`list score`)[{column}]" if input["is_listed"] else column

    def class_place(self, _: Any, input: Described, key: str) -> str:
        own_key = self.macros.class_key(self.macros.model_name(input))
        return f"(select min(model) from sqlroc_input_models where {own_key} = {key})"
