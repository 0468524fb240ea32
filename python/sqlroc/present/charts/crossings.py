"""Where the ROC curves on one canvas cross."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sqlroc.engines.duck import private_duckdb
from sqlroc.errors import DataError
from sqlroc.present.curves import Row, split
from sqlroc.query.result import Result
from sqlroc.query.runner import Runner
from sqlroc.rendering.inline import inline_table
from sqlroc.sources.base import Source

MOST_CROSSED = 4
_COUNTS = ("tp", "fp", "tn", "fn")
# A lead over less than this share of a curve's length is the jitter of two steps, and cannot be seen.
_VISIBLE = 0.02


class Crossing(NamedTuple):
    fpr: float
    recall: float
    stricter: str
    looser: str

    def as_point(self) -> dict[str, float | str]:
        text = f"{self.stricter} leads at stricter thresholds, {self.looser} at looser ones"
        return {"fpr": round(self.fpr, 5), "recall": round(self.recall, 5), "crossing": text}


def crossings(curves: Mapping[str, Sequence[Row]]) -> list[Crossing]:
    """Runs `roc_crossings` on the drawn points, which are few, and spares the source another sort."""
    names = list(curves)
    if not 2 <= len(names) <= MOST_CROSSED:
        return []
    rows = [
        [str(number), -place, *(float(point[count]) for count in _COUNTS)]
        for number, points in enumerate(curves.values())
        for place, point in enumerate(points)
    ]
    types = {"model": "text", "score": "whole"} | dict.fromkeys(_COUNTS, "double")
    source = Source(private_duckdb(), inline_table(types, rows, "duckdb"))
    try:
        stretches = Result(Runner(source, {name: name for name in types}), "roc_crossings", {}).rows()
    except DataError:
        # Counts per threshold that are not of one cohort make no curve to cross.
        return []
    found = []
    for pair in split(stretches, ["model_a", "model_b"]).values():
        leads = [lead for lead in pair if lead["leader"] is not None and _length(lead) >= _VISIBLE]
        found += [
            Crossing(
                after["from_fpr"], after["from_sensitivity"], names[int(before["leader"])], names[int(after["leader"])]
            )
            for before, after in pairwise(leads)
            if before["leader"] != after["leader"]
        ]
    return found


def _length(stretch: Row) -> float:
    return float(stretch["to_fpr"] - stretch["from_fpr"] + stretch["to_sensitivity"] - stretch["from_sensitivity"]) / 2
