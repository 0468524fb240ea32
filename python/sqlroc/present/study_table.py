"""The tables that a diagnostic study prints. Every number in them is a macro's."""

from collections.abc import Mapping, Sequence
from ctypes import c_float
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from sqlroc.present.formatting import amount, exact, printable
from sqlroc.present.tables import Grid, grid_as_text

Row = Mapping[str, Any]
RATES = {
    "sensitivity": "Sensitivity, %",
    "specificity": "Specificity, %",
    "ppv": "PPV, %",
    "npv": "NPV, %",
    "lr_positive": "LR+",
    "lr_negative": "LR\N{MINUS SIGN}",
}
ENDS = ("", "_low", "_high")
UNDEFINED = "n/a"


def rates_of(row: Row) -> dict[str, Any]:
    """The counts and rates of a threshold's row, under the names that a study uses."""
    rates = {name + end: row.get(name.replace("ppv", "precision") + end) for name in RATES for end in ENDS}
    return {name: row.get(name) for name in ("tp", "fp", "fn", "tn")} | rates


def marker_grid(rows: Sequence[Row], keys: Sequence[str], weighted: bool, methods: str) -> Grid:
    """`keys` are the columns that tell the rows apart, the marker last."""
    counts = {"n_positive": "Positive", "n_negative": "Negative"}
    counts = {name: f"{title}\n{'weight' if weighted else 'cases'}" for name, title in counts.items()}
    if any(row["n_missing"] for row in rows):
        counts["n_missing"] = "Left\nout"
    headers = [*map(printable, keys[:-1]), "Marker", *counts.values(), "AUC", "Cut-off", *RATES.values()]
    cells = [
        [
            *(_key(key, row) for key in keys),
            *(amount(row[name]) for name in counts),
            _estimate("auc", row),
            row["cut_off"],
            *(_estimate(name, row) for name in RATES),
        ]
        for row in rows
    ]
    return Grid(headers, cells, ["left"] * len(keys) + ["right"] * (len(headers) - len(keys)), methods)


def fitted(grid: Grid, width: int) -> list[Grid]:
    """A table that is wider than the terminal is turned, with as many markers side by side as fit."""
    if len(grid_as_text(grid).partition("\n")[0]) <= width:
        return [grid]
    titles, *markers = ([text.replace("\n", " ") for text in row] for row in (grid.headers, *grid.cells))
    step = max(1, (width - max(map(len, titles)) - 2) // (max(len(text) for row in markers for text in row) + 4))
    grids = []
    for start in range(0, len(markers), step):
        headers, *cells = zip(titles, *markers[start : start + step], strict=True)
        grids.append(Grid(headers, cells, ["left"] * len(headers)))
    return [*grids[:-1], grids[-1]._replace(note=grid.note)]


def two_by_two_grids(row: Row, level: str, methods: str) -> list[Grid]:
    counts = [
        ["Test positive", amount(row["tp"]), amount(row["fp"])],
        ["Test negative", amount(row["fn"]), amount(row["tn"])],
    ]
    rates = [[title, _number(name, row[name]), _interval(name, row)] for name, title in RATES.items()]
    sides = ["left", "right", "right"]
    return [
        Grid(["", "Condition present", "Condition absent"], counts, sides),
        Grid(["", "Estimate", f"{level} CI"], rates, sides, methods),
    ]


def cut_off(threshold: Any, lower: bool, limits: Mapping[float, str], is_single: bool) -> str:
    """Which results count as positive. It has every digit of the score, a 4-byte float if `is_single`."""
    if threshold is None:
        return "none"
    # Beside a graded marker, every threshold is text.
    if str(threshold).removeprefix("-") in ("inf", "Infinity"):
        end = float(threshold)
        return "any" if (end > 0) == lower else printable(limits.get(end, end))
    if is_single and isinstance(threshold, float):
        shorter = (float(f"{threshold:.{digits}g}") for digits in range(1, 10))
        threshold = next(value for value in shorter if c_float(value).value == c_float(threshold).value)
    return f"{'≤' if lower else '≥'} {printable(threshold if isinstance(threshold, str) else exact(threshold))}"


def _key(name: str, row: Row) -> str:
    if name.startswith("slice_") and row.get("slice_column", "") is None:
        return "all"
    return "missing" if row[name] is None else printable(row[name]).removesuffix(" 00:00:00")


def _estimate(name: str, row: Row) -> str:
    interval = _interval(name, row)
    return _number(name, row[name]) + (f"\n({interval})" if interval else "")


def _interval(name: str, row: Row) -> str:
    ends = [row[name + end] for end in ENDS[1:]]
    return "" if None in ends else "\N{EN DASH}".join(_number(name, value) for value in ends)


def _number(name: str, value: float | None) -> str:
    """Halves round up, as by hand. More decimals are given where it would read as 0 or as perfect, and is not."""
    if value is None:
        return UNDEFINED
    is_ratio = name.startswith("lr_")
    scale, decimals = (1, 3) if name == "auc" else (1, 2 if value < 10 else 1) if is_ratio else (100, 1)
    number = Decimal(f"{value:.12g}") * scale
    while True:
        rounded = number.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)
        if rounded == number or (rounded and (is_ratio or rounded != scale)):
            return f"{rounded:.{decimals}f}"
        decimals += 1
