"""The axis of a score: linear, log or rank, whichever spreads out the part where the rates change."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import partial
from itertools import accumulate, pairwise

from sqlroc.present.charts.style import Spec
from sqlroc.present.curves import Row
from sqlroc.present.formatting import exact, shortest_threshold

# Shares of the axis: the margin at each end, and the step to a place that is off the scale.
_MARGIN, _STEP = 0.03, 0.11
# A scale is crowded if one of so many cells holds more than this share of the curves' length.
_CELLS, _CROWDED = 20, 0.25
_OUTLYING = 0.005
_TICKS, _LEVEL_TICKS, _BARS = 6, 12, 40

Stretch = Callable[[float], float]


class ScoreAxis:
    """Gives each row of some curves a place from 0 to 1, low scores first.

    Rows run from strict to loose, with point_score, text, recall and fpr. What no scale can hold gets a place past
    its end: flagging nobody, a result such as >1000, and outliers. `marked` are further rows that need a place.
    The scores of a `graded` axis are the ranks of levels.
    """

    def __init__(
        self, curves: Iterable[Sequence[Row]], lower: bool, graded: bool = False, marked: Sequence[Row] = ()
    ) -> None:
        lengths: dict[float, float] = defaultdict(float)
        rows = list(marked)
        for curve in curves:
            rows += curve
            for row, (before, after) in zip(curve, pairwise([0, *map(length_behind, curve)]), strict=True):
                if row["point_score"] is not None:
                    lengths[float(row["point_score"])] += abs(after - before)
        self._texts = {float(row["point_score"]): row["text"] for row in rows if row["point_score"] is not None}
        finite = {score: lengths[score] for score in sorted(self._texts) if math.isfinite(score)} or {0.0: 0.0}
        self.scale, self._scores, self._stretch = ("level", list(finite), float) if graded else _least_crowded(finite)

        below = [score for score in self._texts if score < self._scores[0]]
        above = [score for score in self._texts if score > self._scores[-1]]
        has_nobody = any(row["point_score"] is None for row in rows)
        self._start = _MARGIN + _STEP * (bool(below) + (has_nobody and lower))
        self._end = 1 - _MARGIN - _STEP * (bool(above) + (has_nobody and not lower))
        self._nobody = _MARGIN if lower else 1 - _MARGIN

        labels = {self._along(score): label for score, label in self._round_scores().items()}
        for beyond, word in ((below, "lower"), (above, "higher")):
            if beyond:
                is_named = len(beyond) == 1 and len(self._texts[beyond[0]]) <= 8
                labels[self._place(beyond[0])] = self._texts[beyond[0]] if is_named else word
        labels |= {self._nobody: "nobody"} if has_nobody else {}
        self.ticks: list[Spec] = [{"at": place, "label": labels[place]} for place in sorted(labels)]

    @property
    def note(self) -> str:
        return f"{self.scale} scale" if self.scale in ("log", "rank") else ""

    def titled(self, name: str) -> str:
        return f"{name} ({self.note})" if self.note else name

    def place(self, row: Row) -> float:
        return self._nobody if row["point_score"] is None else self._place(float(row["point_score"]))

    def bar(self, row: Row) -> tuple[float, float]:
        """The two ends of the histogram's bar that holds a row."""
        score, place = float(row["point_score"]), self.place(row)
        low, high = self._scores[0], self._scores[-1]
        if self.scale == "level" or len(self._scores) <= _BARS or not low <= score <= high:
            gaps = [b - a for a, b in pairwise(map(self._place, self._scores))] if low <= score <= high else [0.03]
            half = max(0.004, min(_MARGIN, 0.45 * min(gaps, default=1)))
            return place - half, place + half
        if self.scale == "linear":
            # A round width gives every bar as many whole numbers.
            step = _round_step(low, high, _BARS)
            start = math.floor(Decimal(repr(score)) / step) * step
            return max(0, self._along(float(start))), min(1, self._along(float(start + step)))
        width = (self._end - self._start) / _BARS
        number = min(int((place - self._start) / width), _BARS - 1)
        return self._start + number * width, self._start + (number + 1) * width

    def _place(self, score: float) -> float:
        if score < self._scores[0]:
            return round(self._start - _STEP, 5)
        return round(self._end + _STEP, 5) if score > self._scores[-1] else self._along(score)

    def _along(self, score: float) -> float:
        share = _share(self._stretch, self._scores[0], self._scores[-1], score)
        return round(self._start + (self._end - self._start) * share, 5)

    def _round_scores(self) -> dict[float, str]:
        scores, low, high = self._scores, self._scores[0], self._scores[-1]
        if self.scale == "level" or len(scores) == 1:
            shown = scores[:: math.ceil(len(scores) / _LEVEL_TICKS)]
            return {score: self._texts[score] for score in shown if score in self._texts}
        if self.scale == "rank":
            places = [_share(self._stretch, low, high, score) for score in scores]
            middles = [(number + 0.5) / _TICKS for number in range(_TICKS)]
            ends = [[scores[bisect_left(places, middle + side)] for side in (0.04, -0.04)] for middle in middles]
            texts = [shortest_threshold(top, bottom, lower=False, single=False) for top, bottom in ends]
            return {float(text): text for text in texts}
        if self.scale == "log":
            powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
            digits = (1, 2, 5) if len(powers) <= 4 else (1,)
            round_ones = [float(f"{d}e{power}") for power in powers[:: -math.ceil(len(powers) / 10)] for d in digits]
        else:
            step = _round_step(low, high, _TICKS)
            step = max(step, Decimal(1)) if all(score.is_integer() for score in scores) else step
            first = math.floor(Decimal(repr(low)) / step)
            round_ones = [float((first + number) * step) for number in range(_TICKS + 2)]
            # Probabilities stop just short of 0 and 1.
            low, high = low - (high / 100 - low / 100), high + (high / 100 - low / 100)
        return {score: exact(score) for score in round_ones if low <= score <= high}


def length_behind(row: Row) -> float:
    """How far along its ROC curve a row lies, from 0 to 1."""
    return float((row["recall"] or 0) + (row["fpr"] or 0)) / 2


def _least_crowded(lengths: dict[float, float]) -> tuple[str, list[float], Stretch]:
    """The scale, the scores that lie on it, and how it stretches them."""
    scores, total = list(lengths), sum(lengths.values())
    central = [
        score
        for score, behind in zip(scores, accumulate(lengths.values()), strict=True)
        if behind >= _OUTLYING * total and behind - lengths[score] <= (1 - _OUTLYING) * total
    ]
    for kept in (scores, central):
        options: list[tuple[str, list[float], Stretch]] = [("linear", kept, float)]
        if kept[0] >= 0 and kept[-1] > 0:
            options.append(("log", [score for score in kept if score > 0], math.log))
        for scale, own, stretch in options:
            cells = defaultdict(list)
            for score in own:
                cells[int(_CELLS * _share(stretch, own[0], own[-1], score))].append(lengths[score])
            # No scale spreads out a tie, so the largest in each cell is not held against it.
            if max(sum(cell) - max(cell) for cell in cells.values()) <= _CROWDED * total:
                return scale, own, stretch
    widths = [min(max(length / total, 1e-6), 1 / _BARS) for length in lengths.values()]
    return (
        "rank",
        scores,
        partial(_interpolated, scores, list(accumulate((a + b) / 2 for a, b in pairwise([0, *widths])))),
    )


def _interpolated(scores: list[float], places: list[float], score: float) -> float:
    after = min(max(bisect_left(scores, score), 1), len(scores) - 1)
    share = _share(float, scores[after - 1], scores[after], score)
    return places[after - 1] * (1 - share) + places[after] * share


def _share(stretch: Stretch, low: float, high: float, score: float) -> float:
    # Halves keep the difference of two huge scores finite.
    start, end, own = (stretch(value) / 2 for value in (low, high, score))
    return (own - start) / (end - start) if end > start else 0.5


def _round_step(low: float, high: float, most: int) -> Decimal:
    """1, 2 or 5 times a power of ten: the least of which so many span the range."""
    rough = (Decimal(high) - Decimal(low)) / most
    return next(step for digit in (1, 2, 5, 10) if (step := Decimal(digit).scaleb(rough.adjusted())) >= rough)
