"""The cases, and how well the score ranks them."""

from sqlroc.present.curves import Row, name_of
from sqlroc.present.findings.parts import interval
from sqlroc.present.findings.study import Curve, Study
from sqlroc.present.formatting import amount, printable, rate


def cases(study: Study, curve: Curve | None = None) -> str:
    """Of one curve; or else of all, as far as they agree."""
    rows = [own.row for own in ([curve] if curve else study.curves)]
    if not study.has_cases:
        return f"There are no cases to evaluate. {left_out(sum(row['n_missing'] for row in rows))}"
    row = max(rows, key=lambda row: row["positive_cases"])
    positives, negatives = row["positive_cases"], row["negative_cases"]
    sentences = []
    if curve or share_cases(study):
        classes = f"{amount(positives)} positive, {amount(negatives)} negative"
        sentences += [f"{amount(positives + negatives)} cases: {classes}.", left_out(row["n_missing"])]
    if "label" in study.inputs and not curve:
        sentences.append(f"Positive means {name_of(study.inputs['label'])} = {printable(study.positive)}.")
    if study.is_weighted:
        sentences.append("Counts below are sums of weights.")
    return " ".join(sentences)


def share_cases(study: Study) -> bool:
    counted = ("positive_cases", "negative_cases", "n_missing")
    return study.is_pooled and len({tuple(curve.row[name] for name in counted) for curve in study.curves}) == 1


def is_worse_than_chance(row: Row) -> bool:
    return row["auc"] is not None and (row["auc"] if row["auc_high"] is None else row["auc_high"]) < 0.5


def is_like_chance(row: Row) -> bool:
    return row["auc"] is not None and (row["auc"] if row["auc_low"] is None else row["auc_low"]) <= 0.5


def separation(row: Row, subject: str = "The score") -> str:
    """The AUC in plain words, by the usual rule of thumb."""
    auc = row["auc"]
    if auc is None:
        return f"{subject} cannot be judged without both positive and negative cases."
    if is_worse_than_chance(row):
        return f"{subject} ranks cases the wrong way round."
    if is_like_chance(row):
        return f"{subject} may be no better than chance."
    how = "very well" if auc >= 0.9 else "well" if auc >= 0.8 else "moderately" if auc >= 0.7 else "weakly"
    return f"{subject} separates positives from negatives {how}."


def areas(row: Row) -> list[str]:
    if row["auc"] is None:
        return ["AUC is undefined: it needs both positive and negative cases."]
    bounds = "no interval" if row["auc_low"] is None else f"95% interval {interval(row, 'auc')}"
    return [
        f"AUC {rate(row['auc'])} ({bounds}): how often a positive outranks a negative. Chance is 0.5.",
        f"Average precision {rate(row['average_precision'])}. Chance is {rate(row['prevalence'])}.",
    ]


def left_out(missing: float) -> str:
    return f"{amount(missing) if missing else 'None'} left out for missing values."
