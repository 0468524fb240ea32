"""The report in headless Chromium, with the network off."""

import os
import shutil

import pytest

from sqlroc import evaluate_table

pytestmark = pytest.mark.integration

COUNTS = ("tp", "fp", "tn", "fn")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path, width=1100):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.get(path.as_uri())
        self.wait_for("document.querySelector('svg') && document.body.ariaBusy != 'true'")

    def wait_for(self, condition="document.body.ariaBusy == 'false'"):
        from selenium.webdriver.support.ui import WebDriverWait

        WebDriverWait(self.driver, 60, 0.05).until(lambda _: self.value(f"Boolean({condition})"))
        assert [entry for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"] == []

    def value(self, script):
        return self.driver.execute_script(f"return {script}")

    def element(self, selector):
        return self.driver.find_element("css selector", selector)

    def number(self, name):
        return float(self.element(f"#{name}").text.replace(",", "").removesuffix("%"))

    def threshold(self):
        rule = self.element("#rule").text
        return None if rule == "Flag nobody" else float(rule.split()[-1])

    def press(self, key):
        from selenium.webdriver import Keys

        self.element("#slider").send_keys(getattr(Keys, key))
        self.wait_for()

    def set_costs(self, miss, false_alarm):
        for name, cost in [("fn", miss), ("fp", false_alarm)]:
            self.element(f"#cost-{name}").clear()
            self.element(f"#cost-{name}").send_keys(str(cost))
        self.wait_for()

    def dots(self):
        return [
            self.element(f"#{chart} path[stroke-width='1.5']").get_attribute("transform")
            for chart in ("roc", "pr", "cost")
        ]

    def assert_shows(self, row):
        for name in COUNTS:
            assert self.number(name) == pytest.approx(row[name], abs=0.005), name
        assert self.number("total-cost") == pytest.approx(row["total_cost"], abs=0.0051)
        for name in ("recall", "precision", "specificity", "flagged_rate"):
            if row[name] is None:
                assert self.element(f"#{name}").text == "undefined"
            else:
                assert self.number(name) == pytest.approx(100 * row[name], abs=0.0501), name


@pytest.fixture(scope="module")
def page():
    from selenium import webdriver

    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    driver_program = shutil.which("chromedriver")
    assert browser and driver_program, "these tests need chromium and chromedriver on PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in FLAGS + (["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver_program)) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        yield Page(driver)


@pytest.mark.parametrize(
    "inputs",
    [{"score": "p"}, {"score": "rank", "direction": "lower", "weight": "w", "cost_tp": -3}],
    ids=["thinned", "lower and weighted"],
)
def test_the_slider_and_the_costs_agree_with_the_macros(page, scored, tmp_path, inputs):
    evaluation = evaluate_table(scored(50_000, prevalence=0.05), label="y", cost_fn=40, cost_fp=3, **inputs)
    page.open(evaluation.report(tmp_path / "report.html"))
    page.assert_shows(evaluation.best_threshold().rows()[0])

    before = page.dots()
    for key in ("PAGE_UP", "ARROW_RIGHT", "END", "ARROW_LEFT", "HOME", "PAGE_UP"):
        shown = page.threshold()
        page.press(key)
        assert page.threshold() != shown
        page.assert_shows(evaluation.threshold_metrics(thresholds=[page.threshold()]).rows()[0])
    assert all(old != new for old, new in zip(before, page.dots(), strict=True))

    for miss, false_alarm in [(1, 1), (977, 1.5), (2, 300), (0, 1), (1, 0), (0, 0), (19, 1)]:
        page.set_costs(miss, false_alarm)
        page.assert_shows(evaluation.best_threshold(cost_fn=miss, cost_fp=false_alarm).rows()[0])

    page.set_costs(19, -1)
    assert "0 or more" in page.element("#advice").text
    page.element("#reset").click()
    page.assert_shows(evaluation.best_threshold().rows()[0])


def test_tied_costs_are_settled_as_best_threshold_does(page, tmp_path):
    counts = {name: name for name in COUNTS}
    evaluation = evaluate_table("fixtures/campaign_thresholds.csv", score="threshold", **counts)
    page.open(evaluation.report(tmp_path / "report.html"))

    page.set_costs(10_000, 500)
    assert (page.threshold(), page.number("total-cost")) == (0.25, 17_500)
    # Thresholds 0.6 and 0.7 have the same counts.
    page.set_costs(1, 2)
    assert page.threshold() == evaluation.best_threshold(cost_fn=1, cost_fp=2).rows()[0]["threshold"]


def test_a_given_threshold_stays_when_costs_change(page, scored, tmp_path):
    evaluation = evaluate_table(scored(500), score="p", label="y", threshold=0.8)
    page.open(evaluation.report(tmp_path / "report.html"))

    page.set_costs(9, 1)
    page.assert_shows(evaluation.confusion_matrix(cost_fn=9, cost_fp=1).rows()[0])
    page.element("#use-cheapest").click()
    page.assert_shows(evaluation.best_threshold(cost_fn=9, cost_fp=1).rows()[0])


def test_each_group_and_model_can_be_picked(page, scored, tmp_path):
    rows = scored(300).assign(kept=lambda rows: rows.y | (rows.index % 2))
    evaluation = evaluate_table(rows, score=["p", "w"], label="y", group_by="kept", cost_fn="amount", cost_fp=90)
    page.open(evaluation.report(tmp_path / "report.html"))

    for place, best in enumerate(evaluation.best_threshold(), 1):
        page.element(f"#curve option:nth-child({place})").click()
        page.wait_for()
        page.assert_shows(best)
        assert page.element("#roc").is_displayed() == (best["kept"] == 1)
        assert page.element("#calibration").is_displayed() == (best["model"] == "p")


def test_names_that_look_like_code_stay_text_and_fit_a_phone(page, awkward, tmp_path):
    rows, inputs, names = awkward
    evaluation = evaluate_table(rows, **inputs)
    page.open(evaluation.report(tmp_path / "report.html"), width=375)

    assert page.element("h1").text == f"How well does {names[0]} predict {names[2]}?"
    assert sorted(page.value("[...document.querySelectorAll('#curve option')].map(o => o.text)")) == sorted(names)
    assert "a.b[0] (AUC" in page.element("#roc svg").text
    assert page.value("[window.hacked, document.documentElement.scrollWidth <= 375]") == [None, True]

    page.open(evaluation.roc_curve().plot().save(tmp_path / "chart.html"))
    assert names[0] in page.element("svg").text
    assert page.value("window.hacked") is None
