"""Synthetic tables whose shapes are drawn from a seed, so that no plan can be tuned to them."""

from typing import NamedTuple

import numpy as np
import polars as pl

PROBABILITIES = ("probabilities", "FLOAT probabilities")
DISTINCT = (*PROBABILITIES, "logits")
TIED = ("lab values", "integer points")
KINDS = DISTINCT + TIED
LABELS = ("boolean", "integer", "text")
POSITIVE = "fraud"
FEWEST_POSITIVES = 30


class Shape(NamedTuple):
    kind: str
    prevalence: float
    label: str
    separation: float
    seed: int

    def __str__(self):
        return f"{self.kind}, {self.prevalence:.1%} positive, {self.label} labels"

    def frame(self, size):
        """The score p and label y, a weight w, groups g and h, and a second half whose scores have drifted."""
        generator = np.random.default_rng(self.seed)
        y = generator.random(size) < self.prevalence
        y[generator.choice(size, FEWEST_POSITIVES)] = True
        is_reference = np.arange(size) < size // 2
        evidence = generator.normal(size=size) + self.separation * (y - 0.5) + 0.1 * ~is_reference
        logit = np.log(self.prevalence / (1 - self.prevalence)) + self.separation * evidence
        p = {
            "probabilities": lambda: 1 / (1 + np.exp(-logit)),
            "FLOAT probabilities": lambda: (1 / (1 + np.exp(-logit))).astype(np.float32),
            "logits": lambda: logit,
            "lab values": lambda: np.exp(3 + evidence).round(1),
            "integer points": lambda: (600 + 50 * evidence).astype(np.int32),
        }[self.kind]()
        labels = {
            "boolean": pl.col("y"),
            "integer": pl.col("y").cast(pl.Int32),
            "text": pl.when("y").then(pl.lit(POSITIVE)).otherwise(pl.lit("legitimate")),
        }
        columns = {"p": p, "y": y, "w": generator.lognormal(0, 0.5, size), "is_reference": is_reference}
        groups = {name: generator.integers(0, count, size, np.int32) for name, count in {"g": 10, "h": 40}.items()}
        return pl.DataFrame(columns | groups).with_columns(y=labels[self.label])


def drawn(seed):
    """A shape of each kind. Their prevalences are spread over 0.1% to 50%, evenly on a log scale."""
    generator = np.random.default_rng(seed)
    shapes = []
    for kinds in (DISTINCT, TIED):
        places = (generator.permutation(len(kinds)) + generator.random(len(kinds))) / len(kinds)
        for kind, place, label in zip(kinds, places, generator.permutation(LABELS), strict=False):
            separation, own_seed = generator.uniform(0.7, 2.5), int(generator.integers(2**32))
            shapes.append(Shape(kind, 0.001 * 500**place, str(label), separation, own_seed))
    return shapes


def with_plain_label(frame):
    """What a library that takes no text labels needs first."""
    return frame.with_columns(pl.col("y") == POSITIVE) if frame.schema["y"] == pl.String else frame
