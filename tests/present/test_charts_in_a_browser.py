"""Charts saved as HTML, in headless Chromium."""

import pytest
from present.browsers import chromium

from sqlroc import evaluate_table

pytestmark = pytest.mark.integration

WIDTHS = "[...document.querySelectorAll('main svg')].map(svg => svg.getBoundingClientRect().width)"


@pytest.fixture(scope="module")
def page():
    with chromium() as opened:
        yield opened


@pytest.mark.parametrize("width", [375, 1100])
def test_a_chart_and_its_panels_follow_the_pages_width(page, scored, tmp_path, width):
    evaluation = evaluate_table(scored(300), score="p", label="y", cost_fn=3, cost_fp=1)
    for result, panels in [
        (evaluation.cost_curve(), 1),
        (evaluation.roc_auc(group_by="region"), 1),
        (evaluation.score_counts(group_by="region"), 2),
    ]:
        page.open(result.plot().save(tmp_path / "chart.html"), width)
        page.wait_for(f"{WIDTHS}.length == {panels}")
        across = panels if width > 800 else 1

        assert all(0.85 * width < across * own < width for own in page.value(WIDTHS))
        assert page.value("document.documentElement.scrollWidth") <= width


def test_a_tooltip_shows_a_name_that_looks_like_code_as_text(page, awkward, tmp_path):
    from selenium.webdriver import ActionChains

    rows, inputs, names = awkward
    page.open(evaluate_table(rows, **inputs).roc_auc().plot().save(tmp_path / "chart.html"))
    ActionChains(page.driver).move_to_element(page.element(".mark-symbol path")).perform()
    page.wait_for("document.querySelector('#vg-tooltip-element.visible')")

    assert any(name in page.texts("#vg-tooltip-element")[0] for name in names)
    assert page.value("window.hacked") is None
