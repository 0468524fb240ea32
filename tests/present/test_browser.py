"""What the report does, in Chromium and in Firefox."""

import re

import duckdb
import numpy
import pytest
from present.browsers import Page, chromium, firefox

from sqlroc import evaluate_table

pytestmark = pytest.mark.integration

COUNTS = ("tp", "fp", "tn", "fn")
in_chromium = pytest.mark.parametrize("browser", [chromium], indirect=True)


class Report(Page):
    def field(self, name):
        (text,) = set(self.texts(f"[data-field='{name}']"))
        return text

    def number(self, name):
        return float(self.field(name).replace(",", "").removesuffix("%"))

    def threshold(self):
        return None if self.field("threshold") == "none" else self.number("threshold")

    def press(self, key):
        from selenium.webdriver import Keys

        self.element("#slider").send_keys(getattr(Keys, key))
        self.wait_for()

    def set_costs(self, miss, false_alarm):
        from selenium.webdriver import Keys

        for name, cost in [("fn", miss), ("fp", false_alarm)]:
            field = self.element(f"#cost_{name}")
            field.send_keys(Keys.END + Keys.BACKSPACE * len(field.get_property("value")) + str(cost))
            assert field.get_property("value") == str(cost)
        self.wait_for()

    def dots(self):
        marks = (
            "[...document.querySelectorAll(`#${id} path[stroke-width='1.5']`)].map(e => e.getAttribute('transform'))"
        )
        return self.value(f"['roc', 'pr', 'cost'].map(id => {marks})")

    def sql(self, title):
        blocks = "[...document.querySelectorAll('.sql:not([hidden])')]"
        return self.value(f"{blocks}.find(e => e.innerText.includes('{title}')).querySelector('pre').textContent")

    def assert_shows(self, row, prefix=""):
        for name in (*COUNTS, "total_cost"):
            assert self.number(prefix + name) == pytest.approx(row[name], abs=0.0051), name
        for name in ("recall", "precision", "specificity", "flagged_rate") if not prefix else ():
            if row[name] is None:
                assert self.field(name) == "undefined"
            else:
                assert self.number(name) == pytest.approx(100 * row[name], abs=0.0501), name


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request):
    with request.param() as opened:
        yield opened.driver


@pytest.fixture
def page(browser):
    return Report(browser)


def counted(rows, threshold, miss, false_alarm, score="p"):
    """By definition."""
    flagged = rows[score] >= (numpy.inf if threshold is None else threshold)
    tp, fp = (flagged * rows.y).sum(), (flagged * (1 - rows.y)).sum()
    fn, tn = rows.y.sum() - tp, (1 - rows.y).sum() - fp
    rates = {"recall": tp / (tp + fn), "specificity": tn / (tn + fp), "flagged_rate": flagged.mean()}
    counts = {"tp": tp, "fp": fp, "tn": tn, "fn": fn, "total_cost": miss * fn + false_alarm * fp}
    return counts | rates | {"precision": tp / (tp + fp) if tp + fp else None}


def test_the_slider_moves_every_figure_and_mark(page, scored, tmp_path):
    rows = scored(20_000, prevalence=0.02)
    page.open(evaluate_table(rows, score="p", label="y", cost_fn=40, cost_fp=3).report(tmp_path / "report.html"))
    assert "On held-out cases" in page.texts("#answer")[0]

    for key in ("PAGE_DOWN", "END", "HOME"):
        before = page.dots()
        page.press(key)
        for prefix in ("", "all."):
            page.assert_shows(counted(rows, page.threshold(), 40, 3), prefix)
        assert all(len(new) == 1 and old != new for old, new in zip(before, page.dots(), strict=True))
        assert (page.threshold() is None) == (key == "END")
    assert "On held-out cases" not in page.texts("#answer")[0]
    assert page.field("kind") == "Your"


@in_chromium
def test_edited_costs_choose_as_best_threshold_does(page, scored, tmp_path):
    inputs = {"score": "rank", "direction": "lower", "weight": "w", "cost_tp": -3}
    evaluation = evaluate_table(scored(5000, prevalence=0.05), label="y", cost_fn=40, cost_fp=3, **inputs)
    page.open(evaluation.report(tmp_path / "report.html"))

    for miss, false_alarm in [(977, 1.5), (2, 300), (0, 1), (1, 0)]:
        page.set_costs(miss, false_alarm)
        page.assert_shows(evaluation.best_threshold(cost_fn=miss, cost_fp=false_alarm).rows()[0])
    page.click("#reset")
    page.assert_shows(evaluation.best_threshold().rows()[0])


@in_chromium
def test_tied_costs_are_settled_as_best_threshold_does(page, tmp_path):
    evaluation = evaluate_table("fixtures/campaign_thresholds.csv", score="threshold", **{n: n for n in COUNTS})
    page.open(evaluation.report(tmp_path / "report.html"))
    assert page.texts("#cost, [data-field=total_cost]") == []

    page.set_costs(10_000, 500)
    assert (page.threshold(), page.number("total_cost")) == (0.25, 17_500)
    # Thresholds 0.6 and 0.7 have the same counts.
    for miss, false_alarm in [(1, 2), (0, 0)]:
        page.set_costs(miss, false_alarm)
        assert page.threshold() == evaluation.best_threshold(cost_fn=miss, cost_fp=false_alarm)["threshold"]


def test_an_edited_cost_reaches_the_tiles_the_table_the_claims_and_the_sql(page, scored, tmp_path):
    rows = scored(600)
    evaluation = evaluate_table(rows, score=["p", "w"], label="y", cost_fn=2, cost_fp=1)
    page.open(evaluation.report(tmp_path / "report.html"))
    assert "p costs least" in page.texts("#models")[0]

    page.set_costs(9, "0,5")
    cheapest = [min(counted(rows, cut, 9, 0.5, score)["total_cost"] for cut in rows[score]) for score in ("p", "w")]
    assert page.number("all.total_cost") == cheapest[0]
    assert list(map(float, page.texts("#models td:last-child"))) == cheapest
    assert "at 9 a miss and 0.5 a false alarm" in page.texts("#choice")[0]
    assert "costs least" not in page.texts("#models")[0]
    with duckdb.connect() as elsewhere:
        elsewhere.register("scored", rows)
        for title in ("best_threshold", "confusion_matrix"):
            assert elsewhere.sql(page.sql(title)).df().total_cost.tolist() == cheapest

    for typed, message in [("-1", "0 or more"), ("1,000", "Write 1000 or 1.000")]:
        page.set_costs(9, typed)
        assert message in page.texts(".price:has(#cost_fp)")[0]


@in_chromium
def test_a_given_threshold_stays_when_costs_change(page, scored, tmp_path):
    rows = scored(500)
    page.open(evaluate_table(rows, score="p", label="y", threshold=0.8).report(tmp_path / "report.html"))

    page.set_costs(9, 1)
    page.assert_shows(counted(rows, 0.8, 9, 1))
    page.click("#use-cheapest")
    assert page.number("total_cost") == min(counted(rows, cut, 9, 1)["total_cost"] for cut in rows.p)


@pytest.fixture(scope="module")
def year(monitored, tmp_path_factory):
    inputs = {"group_by": "shop", "time": "day", "every": "week", "cost_fn": 4, "cost_fp": 1}
    return evaluate_table(monitored, score="p", label="y", **inputs).report(tmp_path_factory.mktemp("year") / "a.html")


def test_groups_are_sorted_named_and_share_the_threshold(page, monitored, year):
    page.open(year)
    assert page.value("[...document.querySelectorAll('.scrolls')].every(e => e.scrollWidth <= e.clientWidth)")
    assert [len(page.texts(f"#{chart}:has(svg)")) for chart in ("trend-auc", "trend-recall", "drift")] == [1, 1, 1]

    page.click("#parts-recall")
    assert page.texts("#groups tbody th")[:2] == ["all rows", "7weak"]
    page.click("#parts-line-7")
    page.press("PAGE_DOWN")
    page.assert_shows(counted(monitored.dropna().query("shop == 7"), page.threshold(), 4, 1))
    page.assert_shows(counted(monitored.dropna(), page.threshold(), 4, 1), "all.")
    assert page.texts("#curves h2") == ["What each threshold trades: 7"]
    assert "Tested at the threshold that this page opened with" in page.texts("#answer")[0]


@in_chromium
def test_dark_mode_is_for_screens_only(page, year):
    def colours(media):
        features = [{"name": "prefers-color-scheme", "value": "dark"}]
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})
        looks = "[getComputedStyle(document.body).backgroundColor, getComputedStyle(roc.querySelector('text')).fill]"
        return [int(re.findall(r"\d+", colour)[0]) > 128 for colour in page.value(looks)]

    page.open(year)
    try:
        assert (colours("screen"), colours("print")) == ([False, True], [True, False])
    finally:
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "", "features": []})


@in_chromium
def test_names_that_look_like_code_stay_text_and_fit_a_phone(page, awkward, tmp_path):
    rows, inputs, names = awkward
    page.open(evaluate_table(rows, **inputs).report(tmp_path / "report.html"), width=375)

    assert page.element("h1").text == f"How well does {names[0]} predict {names[2]}?"
    assert sorted(page.texts("#groups tbody th")[1:]) == sorted(names)
    assert "a.b[0] (AUC" in page.element("#roc svg").text
    assert page.value("[window.hacked, document.documentElement.scrollWidth <= 375]") == [None, True]
    page.value("document.querySelector('#groups .scrolls').scrollLeft = 999")
    assert page.value("document.querySelector('#groups tbody th').getBoundingClientRect().left") > 0
