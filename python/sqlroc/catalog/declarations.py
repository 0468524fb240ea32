"""What each macro declares about itself, beside its SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache
from typing import Any

from sqlroc.catalog.library import macro_files, macros_for
from sqlroc.errors import ArgumentError, suggestion

COSTS = ("cost_fn", "cost_fp", "cost_tp", "cost_tn")


class Kind(StrEnum):
    SCORES = auto()
    LABEL = auto()
    COLUMN = auto()
    COLUMNS = auto()
    TIME = auto()
    AMOUNT = auto()
    COST = auto()
    THRESHOLD = auto()
    THRESHOLDS = auto()
    NUMBER = auto()
    NUMBERS = auto()
    WORD = auto()
    WORDS = auto()
    VALUE = auto()
    VALUES = auto()
    FLAG = auto()
    PREDICATE = auto()
    TABLE = auto()


NAMES = (Kind.SCORES, Kind.LABEL, Kind.COLUMN, Kind.COLUMNS, Kind.TIME, Kind.AMOUNT)
NUMBERS_OR_NAMES = (Kind.COST, Kind.THRESHOLD)
LISTS = (Kind.SCORES, Kind.COLUMNS, Kind.THRESHOLDS, Kind.NUMBERS, Kind.WORDS, Kind.VALUES)


@dataclass(frozen=True)
class Argument:
    kind: Kind
    help: str
    choices: Sequence[str] = ()
    within: str = ""
    per_model: bool = False


@dataclass(frozen=True)
class Declaration:
    """docs/contributing.md says what each field means."""

    name: str
    summary: str
    arguments: Mapping[str, Any]
    notes: str = ""
    columns: Sequence[tuple[str, str, str]] = ()
    required: Sequence[str] = ()
    may_be_none: Sequence[str] = ()
    example: Mapping[str, Any] = field(default_factory=dict)
    needs: str = ""
    needs_values: bool = False
    needs_outcomes: bool = True
    gives_rows: bool = False
    scores_are_classes: bool = False
    fits_by_rounds: bool = False
    # Every argument that it knows, and of the input ones those that it cannot use and those that it has no use for.
    kinds: Mapping[str, Argument] = field(default_factory=dict)
    refused: Sequence[str] = ()
    ignored: Sequence[str] = ()

    @property
    def inputs(self) -> list[str]:
        return [name for name in input_arguments() if name not in self.refused]

    def kind_of(self, column: str) -> str:
        return next((kind for names, kind, _ in self.columns if column in names.split()), "key")


@cache
def public_macros() -> list[str]:
    """The macros that give a whole query."""
    files = macro_files()
    return [name for name in files if f"about_{name}" in files and files[name].parts[0] == "metrics"]


def rate_macros() -> list[str]:
    """The macros that give one rate of four counts, as an expression."""
    return [*macros_for().rate_names(), "f_beta"]


@cache
def declaration(macro: str) -> Declaration:
    macros = macros_for()
    about = macros[f"about_{macro}"]()
    fields = {name: value for name, value in about.items() if name not in ("defines", "refuses", "ignores")}
    return Declaration(
        **fields | {"needs_values": about.get("needs_values", about.get("needs") == "values")},
        kinds=_arguments(macros.argument_kinds(about)),
        refused=[name for names in macros.unusable_arguments(about).values() for name in names],
        ignored=[name for names in macros.ignored_arguments(about).values() for name in names],
    )


@cache
def input_arguments() -> dict[str, Argument]:
    return _arguments(macros_for().input_arguments())


@cache
def argument(name: str) -> Argument:
    """A name has one kind in every macro."""
    known = input_arguments() | _arguments(macros_for().shared_arguments())
    for macro in public_macros() if name not in known else ():
        known |= declaration(macro).kinds
    if name not in known:
        raise ArgumentError(f"unknown argument {name!r}. {suggestion(name, known)}")
    return known[name]


def _arguments(declared: Mapping[str, Any]) -> dict[str, Argument]:
    return {name: Argument(**about | {"kind": Kind(about["kind"])}) for name, about in declared.items()}
