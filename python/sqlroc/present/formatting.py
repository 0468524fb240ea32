"""Numbers and the data's own text, fit to show."""

import math
import re
from ctypes import c_float
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

# Control characters, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(value: Any) -> str:
    """Text from the data, with what a terminal would act on spelt out."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), str(value))


def rate(value: float | None) -> str:
    """Three decimals, or as many more as keep it from reading as 0 or 1 when it is not."""
    if value is None:
        return "undefined"
    if 0 < abs(value) < 0.0005:
        return f"{value:.2g}"
    decimals = next((n for n in range(3, 12) if value >= 1 or round(value, n) < 1), 3)
    return f"{value:.{decimals}f}"


def percent(value: float | None) -> str:
    return "undefined" if value is None else f"{(Decimal(rate(value)) * 100).normalize():f}%"


def amount(value: float | None) -> str:
    """A count or a cost."""
    if value is None:
        return "undefined"
    return f"{value:,.0f}" if value % 1 == 0 else f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3g}"


def exact(value: Any) -> str:
    """A score or threshold with every digit, so that copying it gives the same counts."""
    return str(value or 0).removesuffix(".0")


def shortest_threshold(threshold: Any, next_score: Any, lower: bool, single: bool) -> str:
    """The shortest decimal that flags `threshold` but not `next_score`, the nearest score left out."""
    # An infinite neighbour may stand for a result such as `<5`, whose limit a shorter decimal could pass.
    if not math.isfinite(threshold) or threshold == next_score or math.isinf(next_score or 0):
        return exact(threshold)

    def as_score(value: Any) -> Any:
        if single:
            return c_float(float(value)).value
        return float(value) if isinstance(threshold, float) else Decimal(str(value))

    sign = -1 if lower else 1
    for digits in range(1, 40):
        for rounding in (None, ROUND_CEILING if lower else ROUND_FLOOR):
            candidate = Context(prec=digits, rounding=rounding).create_decimal(threshold)
            flags_it = sign * as_score(candidate) <= sign * as_score(threshold)
            if flags_it and (next_score is None or sign * as_score(candidate) > sign * as_score(next_score)):
                return f"{candidate or Decimal(0):f}" if -7 < candidate.adjusted() < 21 else f"{candidate:e}"
    return exact(threshold)
