"""Where the figures could mislead."""

from sqlroc.present.findings.parts import listed
from sqlroc.present.findings.ranking import is_like_chance, is_worse_than_chance
from sqlroc.present.findings.study import Curve, Study
from sqlroc.present.formatting import percent

FEW_CASES = 30
_LOPSIDED = 0.9


def cautions(study: Study, curve: Curve) -> list[str]:
    """They hold at any threshold."""
    row, said = curve.row, []
    if row["auc"] is None:
        return []
    if max(row["prevalence"], 1 - row["prevalence"]) >= _LOPSIDED:
        is_rare = row["prevalence"] <= 0.5
        trivial = percent(1 - row["prevalence"] if is_rare else row["prevalence"])
        said.append(
            f"Accuracy says little here: flagging {'nobody' if is_rare else 'everybody'} already scores {trivial}. "
            f"Go by recall and {'precision' if is_rare else 'specificity'}."
        )
    if is_worse_than_chance(row):
        other = "higher" if curve.is_lower else "lower"
        said.append(f"The score ranks worse than chance. If {other} scores mean positive, set direction to {other}.")
    elif is_like_chance(row):
        said.append("On these cases the score cannot be told from chance.")
    if curve.smaller_class < FEW_CASES:
        said.append(
            f"The sample is small: a class has fewer than {FEW_CASES} cases, so figures and intervals are rough."
        )
    if not study.threshold_is_given and study.held_out(curve) is None and not study.is_too_large_to_flatter:
        said.append("No cases could be held out, so the threshold is judged on those that chose it, which flatters it.")
    return said


def cautions_on_all(study: Study) -> list[str]:
    """Each caution once, with the curves that it holds for unless that is all of them."""
    judged = [curve for curve in study.curves if curve.row["auc"] is not None]
    holders: dict[str, list[str]] = {}
    for curve in judged:
        for text in cautions(study, curve):
            holders.setdefault(text, []).append(curve.name)
    return [text if len(names) == len(judged) else f"{listed(names)}: {text}" for text, names in holders.items()]
