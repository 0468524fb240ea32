import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

import sqlroc
from sqlroc import evaluate_table
from support import samples
from support.compare import assert_rows, only


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
def test_reliability_bins(strategy):
    frame = samples.scored(30, 200, decimals=9)
    observed, predicted = calibration_curve(frame["y"], frame["p"], n_bins=5, strategy=strategy)
    expected = [{"observed_rate": a, "mean_score": b} for a, b in zip(observed, predicted, strict=True)]
    assert_rows(evaluate_table(frame, score="p", label="y").calibration_curve(5, strategy).rows(), expected)


@pytest.mark.parametrize("width", [np.float64, np.float32])
def test_an_edge_belongs_to_the_bin_above(width):
    ev = evaluate_table(score=np.array([0, 0.29, 0.57, 0.7, 1], width), label=[0, 0, 1, 1, 1])
    assert [row["bin"] for row in ev.calibration_curve(100)] == [1, 30, 58, 71, 100]


def test_scores_of_honesty():
    frame = samples.scored(31, decimals=9)
    y, p, w = frame["y"], frame["p"], frame["w"]
    ece = (w * (y - p)).groupby(p // 0.1).sum().abs().sum() / w.sum()
    expected = {
        "brier": metrics.brier_score_loss(y, p, sample_weight=w),
        "log_loss": metrics.log_loss(y, p, sample_weight=w),
    }
    assert_rows(
        evaluate_table(frame, score="p", label="y", weight="w").calibration_summary().rows(), [expected | {"ece": ece}]
    )


@pytest.mark.parametrize("seed", range(6))
def test_isotonic_fit_and_its_use_on_new_rows(seed):
    frame, new = samples.scored(seed, 400, decimals=1 + seed % 3), samples.scored(99, decimals=5)
    lower, weight = seed % 2, "w" if seed > 2 else None
    frame["p"], new["p"] = (1 - 2 * lower) * frame["p"], (1 - 2 * lower) * (1.2 * new["p"] - 0.1)
    new.loc[0, "p"] = None
    direction, plan = ["higher", "lower"][lower], ["sort", "group", "ranges"][seed % 3]
    fit = evaluate_table(
        frame, score="p", label="y", weight=weight, group_by="part", direction=direction, plan=plan
    ).fit_isotonic()
    calibrated = evaluate_table(new, score="p", group_by="part").calibrate(fit).to_pandas()
    assert list(calibrated["id"]) == list(new["id"])
    assert math.isnan(calibrated["calibrated"][0])
    for part, rows in calibrated.dropna().groupby("part"):
        own = frame[frame["part"] == part]
        model = IsotonicRegression(increasing=not lower, out_of_bounds="clip").fit(own["p"], own["y"], own.get(weight))
        assert list(rows["calibrated"]) == pytest.approx(model.predict(rows["p"]), abs=1e-9)


@pytest.mark.parametrize("stretch", ["p", "1e6 + p", "-1e-7 * p", "exp(14 * p)"])
def test_platt_fit_whatever_the_scale(stretch):
    frame = samples.scored(32, 300)
    frame["s"] = frame.eval(stretch)
    x = ((frame[["s"]] - frame["s"].mean()) / frame["s"].std()).to_numpy()
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-13).fit(x, frame["y"], frame["w"])
    ev = evaluate_table(frame, score="s", label="y", weight="w")
    calibrated = [row["calibrated"] for row in ev.calibrate(ev.fit_platt())]
    assert calibrated == pytest.approx(model.predict_proba(x)[:, 1], abs=1e-6)


@pytest.mark.parametrize(
    ("score", "label"), [([1, 2, 3, 4], [0, 0, 1, 1]), ([1, 2, 2, 3], [1, 1, 0, 0]), ([1, 1], [0, 1]), ([1, 2], [1, 1])]
)
def test_a_fit_that_cannot_converge_says_so(score, label):
    ev = evaluate_table(score=score, label=label)
    assert only(ev.fit_platt()) == {"intercept": None, "slope": None, "converged": False, "n_missing": 0}
    with pytest.raises(sqlroc.DataError, match="did not converge"):
        ev.calibrate(ev.fit_platt()).rows()


@pytest.mark.parametrize("method", ["fit_isotonic", "fit_platt"])
def test_a_fit_by_group_needs_its_groups(method):
    frame = samples.scored(33)
    fit = getattr(evaluate_table(frame, score="p", label="y", group_by="part"), method)()
    with pytest.raises(sqlroc.DataError, match="several maps"):
        evaluate_table(frame, score="p").calibrate(fit).rows()


def logistic(y, columns, **options):
    return sm.GLM(y, columns, sm.families.Binomial(), **options)


@pytest.mark.parametrize("outlier", [1e9, -1e9, 1e15])
@pytest.mark.parametrize("label", [0, 1])
def test_one_far_score_does_not_stop_platt(outlier, label):
    """On its own side it changes nothing. On the other, it forces the slope to all but zero."""
    frame = samples.scored(34, 200)
    row = only(evaluate_table(score=[*frame["p"], outlier], label=[*frame["y"], label]).fit_platt())
    is_as_expected = (outlier > 0) == label
    intercept, slope = logistic(frame["y"], sm.add_constant(frame["p"])).fit().params
    expected = [intercept, slope] if is_as_expected else [special.logit(frame["y"].mean()), 0]
    assert [row["intercept"], row["slope"]] == pytest.approx(expected, abs=1e-5)


def test_the_intercept_and_slope_on_every_engine(warehouse):
    frame = samples.scored(35, 100).assign(half=lambda rows: rows["id"] % 2)
    rows = frame[["p", "y", "half"]].astype(object).to_numpy().tolist()
    table = warehouse.table({"p": "double", "y": "whole", "half": "whole"}, rows)
    expected = []
    for _, own in frame.groupby("half"):
        y, x = own["y"].to_numpy(), special.logit(own["p"].to_numpy())
        fits = {"intercept": logistic(y, np.ones(len(y)), offset=x), "slope": logistic(y, sm.add_constant(x))}
        expected.append({})
        for name, model in fits.items():
            fit = model.fit(tol=1e-13)
            numbers = zip(("", "_low", "_high"), [fit.params[-1], *fit.conf_int()[-1]], strict=True)
            expected[-1] |= {f"calibration_{name}{end}": number for end, number in numbers}
    ev = warehouse.evaluate(table, score="p", label="y", group_by="half")
    assert_rows(ev.calibration_tests().rows(), expected, tolerance=1e-6)


@pytest.mark.parametrize("bins", [1, 5, 10])
def test_hosmer_lemeshow_and_spiegelhalter(bins):
    frame = samples.scored(36, 200, decimals=9).sort_values("p")
    y, p = frame["y"].to_numpy(), frame["p"].to_numpy()
    seen, hoped = (values.reshape(bins, -1).sum(axis=1) for values in (y, p))
    chi = ((seen - hoped) ** 2 / (hoped * (1 - hoped * bins / len(y)))).sum()
    z = (y - p) @ (1 - 2 * p) / math.sqrt((1 - 2 * p) ** 2 @ (p * (1 - p)))
    expected = {"hosmer_lemeshow": chi, "hosmer_lemeshow_p": stats.chi2.sf(chi, bins), "spiegelhalter_z": z}
    expected["observed_expected"] = y.sum() / p.sum()
    assert_rows(evaluate_table(frame, score="p", label="y").calibration_tests(bins).rows(), [expected])


def test_each_band_is_tested_against_its_probabilities():
    frame = samples.scored(37, 300)
    expected = []
    for number, band in frame.groupby(np.digitize(frame["p"], [0.2, 0.5])):
        z = (band["y"] - band["p"]).sum() / math.sqrt(band["p"] @ (1 - band["p"]))
        expected.append({"bin": number + 1, "cases": len(band), "z": z, "p_value": 2 * stats.norm.sf(abs(z))})
    assert_rows(evaluate_table(frame, score="p", label="y").calibration_curve(edges=[0.2, 0.5]).rows(), expected)
