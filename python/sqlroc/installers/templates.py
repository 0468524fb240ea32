"""Renders every variant of a macro as a query with placeholders and fixed result columns."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from sqlroc.catalog.library import macro_files, own_arguments, public_macros
from sqlroc.errors import ArgumentError
from sqlroc.installers.remembering import remembering_macros
from sqlroc.installers.variants import COMPARISONS, Signature, signature

_TEXT = {
    "model",
    "model_a",
    "model_b",
    "leader",
    "group_a",
    "group_b",
    "fold",
    "metric",
    "best_at",
    "class",
    "actual",
    "predicted",
}
_TYPES = dict.fromkeys(_TEXT, "text") | dict.fromkeys(["feasible", "pooled", "converged"], "boolean")
_TYPES |= {"n_tied": "bigint", "bin": "bigint", "groups": "jsonb", "source_row": "jsonb"}
_MODEL_COLUMNS = ("model", "model_a", "model_b", "leader")
_SCORE_COLUMNS = ("score", "threshold", "lowest_cost_threshold")


@dataclass
class Templates:
    """A query for each combination of options, the last choice varying fastest. A refused one is its message."""

    signature: Signature
    columns: list[str]
    queries: list[str]


def column_type(name: str) -> str:
    return _TYPES.get(name, "double precision")


def all_templates(dialect: str) -> list[Templates]:
    """Those of each public macro; a macro that takes `predicted` comes twice."""
    return [
        templates(signature(macro, dialect, predicted), dialect)
        for macro in sorted(public_macros())
        for predicted in ([False, True] if "predicted" in own_arguments(macro) else [False])
    ]


def templates(signature: Signature, dialect: str) -> Templates:
    renderer = _Renderer(signature.macro, dialect)
    rendered = []
    for options in product(*signature.choices):
        arguments = {"source": "`source.table`"} | signature.arguments
        for option in options:
            arguments |= option.arguments
        rendered.append(renderer.render(arguments))
    by_width = sorted((variant.columns for variant in rendered), key=len, reverse=True)
    columns = list(dict.fromkeys(name for names in by_width for name in names))
    queries = [renderer.with_fixed_columns(variant, columns) for variant in rendered]
    if signature.macro == "calibrate":
        return Templates(signature, ["source_row", "calibrated"], queries)
    return Templates(signature, ["groups", *columns], queries)


@dataclass
class _Variant:
    sql: str
    columns: list[str]
    is_grouped: bool = False
    is_stacked: bool = False


class _Renderer:
    """The macros, with the few leaves replaced whose Jinja loops over what is known only at run time."""

    def __init__(self, macro: str, dialect: str) -> None:
        self._macro, self._dialect, self._macros = macro, dialect, remembering_macros(dialect)
        self._columns: list[str] = []
        self._result = self._macros.result
        leaves: dict[str, Any] = {"result": self._noting_columns}
        if dialect == "duckdb":
            # DuckDB has no function that searches an array, so it gets a tree of comparisons.
            leaves["array_reached"] = lambda input, score: "`thresholds.search`"
        if macro in COMPARISONS:
            leaves |= {"by_direction": self._by_direction, "threshold_of": self._threshold_of}
        for name, leaf in leaves.items():
            if name not in macro_files():
                raise LookupError(f"there is no macro {name} to replace")
            setattr(self._macros, name, leaf)

    def render(self, arguments: dict[str, Any]) -> _Variant:
        try:
            sql = str(self._macros[self._macro](**arguments)).strip()
        except ArgumentError as refusal:
            return _Variant(f"sqlroc: {refusal}", [])
        return _Variant(sql, self._columns, "group_by" in arguments, "model" in arguments)

    def with_fixed_columns(self, variant: _Variant, columns: list[str]) -> str:
        if variant.sql.startswith("sqlroc: ") or (self._macro == "calibrate" and self._dialect == "duckdb"):
            return variant.sql
        if self._macro == "calibrate":
            items = "to_jsonb(sqlroc_result) - 'calibrated', cast(calibrated as double precision)"
        else:
            no_groups = "cast(null as jsonb), " if self._dialect == "postgres" else ""
            items = "`group_by.columns`, " if variant.is_grouped else no_groups
            items += "\n" + ", ".join(self._result_column(name, variant) for name in columns)
        # Spare classes have an empty name.
        where = " where class <> ''" if self._macro == "multiclass_auc" else ""
        return f"select {items}\nfrom (\n{variant.sql}\n) as sqlroc_result{where}"

    def _result_column(self, name: str, variant: _Variant) -> str:
        is_present = name in variant.columns
        value = name if is_present else "null"
        if variant.is_stacked and name in _MODEL_COLUMNS:
            value = _model_name(name)
        elif variant.is_stacked and name in _SCORE_COLUMNS and is_present:
            shortest = self._macros.as_double(self._macros.as_text(self._macros.as_single(name)))
            value = f"case when {_is_single('sqlroc_result.model')} then {shortest} else {name} end"
        elif self._dialect == "postgres" and name in _SCORE_COLUMNS:
            # By way of text, a 4-byte 0.7 widens to 0.7.
            value = self._macros.as_text(value)
        if self._dialect == "postgres" or not is_present:
            value = f"cast({value} as {column_type(name)})"
        return value if value == name or self._dialect == "postgres" else f"{value} as {name}"

    def _noting_columns(self, input: Any, relation: str, columns: dict[str, str], *rest: Any, **options: Any) -> Any:
        has_model = options.get("per_model", True) and "sqlroc_model" in input["curve_keys"]
        self._columns = ["model", *columns] if has_model else list(columns)
        return self._result(input, relation, columns, *rest, **options)

    def _by_direction(self, input: Any, score: Any, if_higher: str, if_lower: str, model: str = "sqlroc_model") -> str:
        return f"case when {_named(input, score, model)} `direction.lower` then {if_lower} else {if_higher} end"

    def _threshold_of(self, input: Any, score: Any, given: Any, model: str = "sqlroc_model") -> str:
        threshold = f"case {_named(input, score, model)} `threshold.cases` end"
        if input["listed"]:
            return threshold
        # Stacked scores are all doubles, so a 4-byte score's threshold is narrowed here.
        narrowed = self._macros.as_double(self._macros.as_single(threshold))
        return f"case when {_is_single(model)} then {narrowed} else {threshold} end"


def _named(input: Any, score: Any, model: str) -> str:
    """SQL for the name of one listed `score`, or of each row's `model`."""
    if input["listed"]:
        return model if score is None else f"'{score['name']}'"
    return _model_name(model)


def _model_name(key: str) -> str:
    """A stacked model's key is its place in three digits, s or d for its score's width, and its name."""
    return f"substr({key}, 5)"


def _is_single(key: str) -> str:
    return f"substr({key}, 4, 1) = 's'"
