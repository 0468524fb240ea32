"""How often intervals hold the truth, and tests reject it, in seeded studies.

Each study is a group, so one query judges thousands. The truth comes from the population, by NumPy alone.
`python -m support.simulation` prints every figure.
"""

import argparse
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

from sqlroc import evaluate_table
from support import definitions

OPTIONS = {"cost_fn": 5, "cost_fp": 1, "beta": 2, "min_specificity": 0.8}
BOUNDED = ["precision", "recall", "specificity", "npv", "accuracy", "flagged_rate", "lr_positive", "lr_negative"]


class Population:
    """Binormal scores, cut into grades. A grade's score is the share of its cases that are positive."""

    def __init__(self, auc, prevalence, grades):
        self.gap, self.prevalence = np.sqrt(2) * stats.norm.ppf(auc), prevalence
        self.edges = self.gap / 2 + np.linspace(-1, 1, grades - 1) * (5 if grades > 20 else 1.4)
        bounds = np.r_[-np.inf, self.edges, np.inf]
        self.positives = prevalence * np.diff(stats.norm.cdf(bounds - self.gap))
        self.negatives = (1 - prevalence) * np.diff(stats.norm.cdf(bounds))
        self.scores = self.positives / (self.positives + self.negatives)

    def score(self, noise, labels):
        return self.scores[np.searchsorted(self.edges, noise + self.gap * labels)]

    def rates_at(self, thresholds):
        tp, fp = (np.r_[np.cumsum(cases[::-1])[::-1], 0] for cases in (self.positives, self.negatives))
        rows = [
            {"tp": tp[k], "fp": fp[k], "fn": tp[0] - tp[k], "tn": fp[0] - fp[k]}
            for k in np.searchsorted(self.scores, thresholds)
        ]
        return pd.DataFrame([definitions.rates(row) | row for row in rows], dtype=float)

    @cached_property
    def curve(self):
        return self.rates_at(self.scores)

    def metrics(self, threshold):
        curve, p, at = self.curve, self.scores, self.rates_at([threshold]).iloc[0]
        x, y = (np.r_[0, curve[rate][::-1]] for rate in ("fpr", "recall"))
        stretch = np.linspace(0, 1 - OPTIONS["min_specificity"], 2001)
        return dict(at) | {
            "auc": np.trapezoid(y, x),
            "gini": 2 * np.trapezoid(y, x) - 1,
            "average_precision": self.positives @ curve["precision"] / self.prevalence,
            "ks": curve["youden_j"].max(),
            "partial_auc": np.trapezoid(np.interp(stretch, x, y), stretch),
            "expected_cost": OPTIONS["cost_fn"] * at["fn"] + OPTIONS["cost_fp"] * at["fp"],
            "brier": self.positives @ (1 - p) ** 2 + self.negatives @ p**2,
            "log_loss": -self.positives @ np.log(p) - self.negatives @ np.log(1 - p),
        }


@dataclass(frozen=True)
class Setting:
    """A study has `units` cases, or clusters of 5 to 10. In a cluster, half the variance of a score is shared."""

    units: int
    prevalence: float = 0.35
    auc: float = 0.8
    grades: int = 4000
    negative_weight: int = 1
    weight_spread: float = 0
    shared_label: float | None = None

    @cached_property
    def population(self):
        return Population(self.auc, self.prevalence, self.grades)

    @cached_property
    def weaker(self):
        return Population(self.auc - 0.07, self.prevalence, self.grades)

    @property
    def threshold(self):
        return self.prevalence * 1.001

    def draw(self, studies, seed=0):
        """`score` and `twin` are equally good, and `weaker` is not."""
        generator = np.random.default_rng(seed)
        is_clustered = self.shared_label is not None
        unit = np.arange(studies * self.units)
        unit = np.repeat(unit, generator.integers(5, 11, len(unit))) if is_clustered else unit

        def noise(shared=0.5):
            of_unit, own = generator.normal(size=unit[-1] + 1)[unit], generator.normal(size=len(unit))
            return np.sqrt(shared) * of_unit + np.sqrt(1 - shared) * own

        sampled = self.prevalence / (self.prevalence + (1 - self.prevalence) / self.negative_weight)
        labels, common = (noise(self.shared_label or 0) < stats.norm.ppf(sampled)).astype(int), noise()
        frame = pd.DataFrame({"study": unit // self.units, "label": labels})
        for name, population in {"score": self.population, "twin": self.population, "weaker": self.weaker}.items():
            frame[name] = population.score(np.sqrt(0.6) * common + np.sqrt(0.4) * noise(), labels)
        if self.negative_weight > 1 or self.weight_spread:
            spread = generator.lognormal(0, self.weight_spread, len(unit))
            frame["weight"] = np.where(labels, 1, self.negative_weight) * spread
        return frame.assign(cluster=unit) if is_clustered else frame


SETTINGS = {
    "small": Setting(110),
    "strong": Setting(110, auc=0.95),
    "rare": Setting(1300, prevalence=0.03, grades=200),
    "ties": Setting(110, grades=5),
    "sampled": Setting(250, prevalence=0.02, negative_weight=20),
    "weights": Setting(300, weight_spread=0.8),
    "clusters": Setting(30, shared_label=0.3),
    "patients": Setting(80, prevalence=0.45, shared_label=1),
}


def run(frame, macro, score="score", **options):
    """Studies share their resamples' draws, so they are resampled a few at a time, with a seed each time."""
    inputs = {name: name for name in ("weight", "cluster") if name in frame}
    batches = frame.groupby(frame["study"] // 40) if "resamples" in options else [(None, frame)]
    results = []
    for seed, batch in batches:
        ev = evaluate_table(batch, score=score, label="label", group_by="study", **inputs)
        results.append(getattr(ev, macro)(**options, **({} if seed is None else {"seed": int(seed)})).to_pandas())
    return pd.concat(results, ignore_index=True)


def share(happened, given):
    """Among the studies that have an answer. Most must."""
    return float(happened[given].mean()) if given.mean() > 0.5 else np.nan


def covered(rows, prefix, truth):
    low, high = (rows[prefix + end].astype(float).to_numpy() for end in ("low", "high"))
    truth = np.asarray(truth)
    return share((low <= truth + 1e-12) & (truth - 1e-12 <= high), ~np.isnan(low + high + truth))


def rejected(p_values):
    return share(p_values.astype(float) < 0.05, p_values.notna())


def of_metrics(setting, frame, **options):
    truth = setting.population.metrics(setting.threshold)
    rows = run(frame, "metric_table", threshold=setting.threshold, **OPTIONS, **options)
    return {("covers", name): covered(own, "", truth[name]) for name, own in rows.groupby("metric", sort=False)}


def of_differences(setting, rows):
    """`rows` compare `twin` and `weaker` with `score`."""
    stronger, weaker = (population.metrics(setting.threshold) for population in (setting.population, setting.weaker))
    found = {}
    for (a, name), own in rows.groupby(["a", "metric"], sort=False):
        if a == "twin":
            found["rejects", name] = rejected(own["p_value"])
        else:
            found["covers", name] = covered(own, "difference_", weaker[name] - stronger[name])
    return found


def of_models(setting, frame, **options):
    options |= OPTIONS | {"threshold": setting.threshold, "baseline": "score"}
    return of_differences(setting, run(frame, "compare_metrics", ["twin", "weaker", "score"], **options))


def of_groups(setting, frame, **options):
    """Each side has the cases of another study."""
    studies = frame["study"].max() + 1
    sides = pd.concat(
        frame.assign(side=name, score=frame[name], study=(frame["study"] + shift) % studies)
        for shift, name in enumerate(["score", "twin", "weaker"])
    )
    options |= OPTIONS | {"threshold": setting.threshold, "baseline": "score"}
    return of_differences(setting, run(sides, "compare_metrics", between="side", **options))


def choices(setting):
    """Ways to choose a threshold, and what each makes most of in the population."""
    curve, missed = setting.population.curve, round(2 / setting.prevalence)
    return {
        "youden_j": ({}, curve["youden_j"]),
        "f1": ({"metric": "f1"}, curve["f1"]),
        "cost": ({"cost_fn": missed, "cost_fp": 1}, -missed * curve["fn"] - curve["fp"]),
        "min_recall": ({"min_recall": 0.8}, curve["specificity"].where(curve["recall"] >= 0.8)),
    }


def of_chosen_rates(setting, frame):
    """The truth is the population's rate at the threshold that each study chose."""
    found = {}
    for by, (options, _) in choices(setting).items():
        rows = run(frame, "best_threshold", confidence=0.95, **options)
        truth = setting.population.rates_at(rows["threshold"].fillna(np.inf))
        found |= {("covers", f"{name} by {by}"): covered(rows, f"{name}_", truth[name]) for name in BOUNDED}
    return found


def of_thresholds(setting, frame):
    found = {}
    for by, (options, objective) in choices(setting).items():
        rows = run(frame, "best_threshold", resamples=200, **options)
        rows["threshold_high"] = rows["threshold_high"].fillna(np.inf)
        found["covers", by] = covered(rows, "threshold_", setting.population.scores[objective.idxmax()])
    return found


def of_calibration(setting, frame):
    tests = run(frame, "calibration_tests")
    truths = {"observed_expected": 1, "calibration_intercept": 0, "calibration_slope": 1}
    found = {("covers", name): covered(tests, f"{name}_", truth) for name, truth in truths.items()}
    found |= {("rejects", name): rejected(tests[f"{name}_p"]) for name in ("spiegelhalter", "hosmer_lemeshow")}
    bands = run(frame, "calibration_curve", edges=[setting.threshold])
    at = setting.population.rates_at([setting.threshold]).iloc[0]
    for band, name, truth in ((1, "low band", 1 - at["npv"]), (2, "high band", at["precision"])):
        own = bands[bands["bin"] == band]
        found |= {("covers", name): covered(own, "observed_rate_", truth), ("rejects", name): rejected(own["p_value"])}
    return found


RESAMPLED = {"resamples": 100, "metrics": ["auc", "average_precision", "recall", "mcc", "lr_positive", "brier"]}
# Each check, and the share of the studies that it can afford.
CHECKS = {
    "metrics": (of_metrics, {}, 1),
    "calibration": (of_calibration, {}, 1),
    "chosen": (of_chosen_rates, {}, 0.5),
    "models": (of_models, {}, 0.5),
    "groups": (of_groups, {}, 0.5),
    "resampled": (of_metrics, RESAMPLED, 0.2),
    "resampled_groups": (of_groups, RESAMPLED, 0.1),
    "thresholds": (of_thresholds, {}, 0.1),
}


def measured(check, settings, studies):
    """Percentages: a row for each quantity and a column for each setting."""
    judge, options, afforded = CHECKS[check]
    frames = ((name, SETTINGS[name].draw(int(studies * afforded))) for name in settings)
    return 100 * pd.DataFrame({name: judge(SETTINGS[name], frame, **options) for name, frame in frames})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--studies", type=int, default=2000)
    arguments = parser.parse_args()
    for check in arguments.checks:
        table = measured(check, arguments.settings, arguments.studies)
        print(f"\n{check}\n{table.sort_index(level=0, sort_remaining=False).round(1).to_string()}", flush=True)


if __name__ == "__main__":
    main()
