"""The figure for a paper: its confidence band, its plain style and its size."""

import re
import struct

import numpy
import pandas
import pytest
from scipy import stats

from sqlroc import evaluate_table
from sqlroc.query.result import Result

RATES = numpy.array([0.05, 0.1, 0.2, 0.5])


def band_of(evaluation):
    return pandas.DataFrame(Result(evaluation.runner, "chart_band", {}).rows())


def studies(count, positives, negatives, copies=1):
    """Scores of two normal classes 1.5 apart, in many studies. Each subject has so many rows."""
    random, size = numpy.random.default_rng(3), positives + negatives
    y = numpy.tile([1] * positives + [0] * negatives, count)
    rows = pandas.DataFrame({"study": numpy.arange(len(y)) // size, "y": y, "s": random.normal(1.5 * y)})
    return pandas.concat([rows.assign(subject=rows.index)] * copies)


@pytest.mark.parametrize(("copies", "inputs"), [(1, {}), (3, {"cluster": "subject"})])
def test_the_band_covers_the_true_curve_at_about_its_level(copies, inputs):
    band = band_of(evaluate_table(studies(100, 60, 100, copies), score="s", label="y", group_by="study", **inputs))
    true = stats.norm.cdf(1.5 + stats.norm.ppf(RATES))
    covered = [
        (numpy.interp(RATES, own.fpr, own.recall_low) <= true) & (true <= numpy.interp(RATES, own.fpr, own.recall_high))
        for _, own in band.groupby("study")
    ]
    assert 0.94 <= numpy.mean(covered) <= 0.995


def test_with_countless_negatives_the_band_is_wilsons_interval_and_follows_a_tie():
    counts = {"score": [3, 2, 1], "positives": [20, 0, 30], "negatives": [0, 5e11, 5e11]}
    band = band_of(evaluate_table(**counts))
    low, high = stats.binomtest(20, 50).proportion_ci(method="wilson")
    flat = band[band.fpr.between(0.01, 0.49)]

    assert len(flat) > 20
    assert list(flat.recall_low) == pytest.approx([low] * len(flat))
    assert list(flat.recall_high) == pytest.approx([high] * len(flat))
    slanted = band[band.fpr > 0.5]
    recall = 0.4 + 1.2 * (slanted.fpr - 0.5)
    assert ((slanted.recall_low <= recall) & (recall <= slanted.recall_high + 1e-9)).all()


def test_the_queries_behind_charts_agree_on_every_engine(warehouse, scored):
    rows = scored(60)[["p", "y", "region"]].round(2)
    table = warehouse.table({"p": "double", "y": "whole", "region": "text"}, rows.to_numpy().tolist())
    inputs = {"score": "p", "label": "y", "group_by": "region"}
    there, here = warehouse.evaluate(table, **inputs), evaluate_table(rows, **inputs)
    for macro, own in [("chart_curves", {}), ("chart_rows", {"points": 9, "cost_fn": 3, "cost_fp": 1})]:
        found, expected = (Result(evaluation.runner, macro, own).rows() for evaluation in (there, here))
        assert found == [pytest.approx(row) for row in expected]
    bands = band_of(there), band_of(here)
    for end in ("recall_low", "recall_high"):
        found, expected = (
            [numpy.interp(RATES, own.fpr, own[end]) for _, own in band.groupby("region")] for band in bands
        )
        assert numpy.allclose(found, expected, atol=1e-6)


@pytest.fixture(scope="module")
def figure(scored):
    markers = evaluate_table(scored(200), score=["p", "w"], label="y")
    return markers.roc_curve().plot(thresholds=[0.5], confidence=0.9, plain=True, size=(3.5, 3))


def test_a_plain_figure_has_no_colour_and_tells_its_curves_apart_by_dashes(figure, scored):
    evaluation = evaluate_table(scored(200), score="p", label="y")
    others = evaluation.threshold_metrics(), evaluation.confusion_matrix(0.5), evaluation.score_counts()
    for chart in (figure, *(result.plot(plain=True) for result in others)):
        svg = chart._repr_svg_()
        shades = re.findall(r'"#(\w\w)(\w\w)(\w\w)"', svg) + re.findall(r"rgb\((\d+), (\d+), (\d+)\)", svg)
        assert all(len(set(shade)) == 1 for shade in shades)
    assert len(set(re.findall(r'aria-label="[^"]*curve: [^>]*stroke-dasharray="([\d,]+)"', figure._repr_svg_()))) == 2
    assert "pointwise 90% confidence band" in figure.caption


def test_the_size_holds_in_every_format(figure, tmp_path):
    png = figure.save(tmp_path / "a.png", ppi=600).read_bytes()
    (per_metre,) = struct.unpack(">I", png.partition(b"pHYs")[2][:4])
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", figure.save(tmp_path / "a.pdf").read_bytes())

    assert struct.unpack(">II", png[16:24]) == (2100, 1800)
    assert per_metre * 0.0254 == pytest.approx(600, abs=0.1)
    assert 'width="252pt" height="216pt"' in figure.save(tmp_path / "a.svg").read_text("utf-8")
    assert [float(side) for side in box.groups()] == [252, 216]
