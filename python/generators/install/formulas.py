"""Expressions that are installed as functions: the rates, and long formulas that several stages use."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from generators.install.holes import Sql
from generators.install.layout import Layout
from sqlroc.catalog.declarations import rate_macros
from sqlroc.catalog.library import macros_for

_COUNTS = ["tp", "fp", "tn", "fn"]
_WEIGHTS = ["hit_weight", "miss_weight", "scaling"]


class Formula(NamedTuple):
    """Each of `forms` lists parameters, which are doubles."""

    name: str
    sql: str
    forms: list[list[str]]


def formulas(dialect: str) -> list[Formula]:
    macros = macros_for(dialect)
    bound = ["hits", "misses", "z", "margin", *_WEIGHTS]
    internal = {
        "critical_z": (macros.critical_z(Sql("wanted")), ["wanted"]),
        "two_sided_p": (macros.two_sided_p("z", "t"), ["z", "t"]),
        "as_single": (macros.narrowed("single", "threshold"), ["threshold"]),
        "side_weight": (macros.side_weight("squares", "amount", "typical"), ["squares", "amount", "typical"]),
        "wilson_margin": (macros.wilson_margin("hits", "misses", _WEIGHTS), ["hits", "misses", "z", *_WEIGHTS]),
        "wilson_low": (macros.wilson_bound("low", "hits", "misses", "margin", _WEIGHTS), bound),
        "wilson_high": (macros.wilson_bound("high", "hits", "misses", "margin", _WEIGHTS), bound),
    }
    made = [
        Formula(f"sqlroc_internal.{name}", re.sub(r"\n +", "\n    ", sql), [form])
        for name, (sql, form) in internal.items()
    ]
    for name in rate_macros():
        beta = ["beta"] if name == "f_beta" else []
        sql = macros[name](*_COUNTS, *beta)
        used = [count for count in _COUNTS if macros.as_double(count) in sql]
        made.append(Formula(f"sqlroc.{name}", sql, [_COUNTS + beta] + [used + beta] * (used != _COUNTS)))
    return made


class WithFormulas(Layout):
    """Calls those functions, where the macros would write their text."""

    def __init__(self, dialect: str) -> None:
        super().__init__(dialect)
        self.replace(self.critical_z, self.two_sided_p, self.narrowed, self.wilson_margin, self.wilson_bound)
        self.replace(self.side_weight, self.restated_counts, self.rate_formulas)

    def critical_z(self, _: Any, confidence: Any) -> str:
        return _call("critical_z", confidence)

    def two_sided_p(self, _: Any, z: str, t: str) -> str:
        return _call("two_sided_p", z, t)

    def narrowed(self, macro: Callable[..., str], width: str, threshold: str, in_range: bool = False) -> str:
        return _call("as_single", threshold) if width == "single" else macro(width, threshold, in_range)

    def side_weight(self, _: Any, *values: str) -> str:
        return _call("side_weight", *values)

    def wilson_margin(self, _: Any, hits: str, misses: str, weights: list[str]) -> str:
        return _call("wilson_margin", hits, misses, "z", *weights)

    def wilson_bound(self, _: Any, end: str, hits: str, misses: str, margin: str, weights: list[str]) -> str:
        return _call(f"wilson_{end}", hits, misses, "z", margin, *weights)

    def restated_counts(self, macro: Any, *arguments: Any) -> Any:
        return macro(*arguments) | {"are_at_hand": True}

    def rate_formulas(self, macro: Any, counts: Mapping[str, str], beta: str | None = None) -> Any:
        """A function reads all four counts, which not every stage has."""
        rates = macro(counts, beta)
        if "are_at_hand" not in counts and counts["p"] not in counts["fn"]:
            return rates
        listed = ", ".join(counts[name] for name in _COUNTS)
        return {name: f"sqlroc.{name}({listed}{f', {beta}' * (name == 'f_beta')})" for name in rates}


def _call(name: str, *values: Any) -> str:
    return f"sqlroc_internal.{name}({', '.join(map(str, values))})"
