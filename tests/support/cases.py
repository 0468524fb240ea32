"""A small table of scored cases, and answers about it by brute force."""

from fractions import Fraction

HEADER = ["site", "label", "score"]
CASES = [
    ("007", 1, 0.91),
    ("Zürich", 0, 0.7),
    ("007", 1, 0.125),
    ("Zürich", 0, 0.00001),
    ("Zürich", 1, 0.7),
    ("007", 0, 0.25),
    ("7", 1, 0.85),
    ("7", 0, 0.5),
]


def pairs_auc(scores, labels):
    """The share of pairs that are ranked rightly, a tie counting half."""
    positives = [score for score, label in zip(scores, labels, strict=True) if label]
    negatives = [score for score, label in zip(scores, labels, strict=True) if not label]
    wins = sum(2 * int(p > n) + int(p == n) for p in positives for n in negatives)
    return float(Fraction(wins, 2 * len(positives) * len(negatives))) if positives and negatives else None


def as_csv(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(map(str, row)) + end for row in rows)


def counts_of(cases):
    """What score_counts by site must give."""
    counts = {}
    for site, label, score in cases:
        positives, negatives = counts.get((site, score), (0, 0))
        counts[site, score] = (positives + label, negatives + 1 - label)
    return counts


def counts_from(evaluation):
    return {(site, score): (p, n) for site, score, p, n in evaluation.score_counts().table.values}
