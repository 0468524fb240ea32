"""Synthetic scored rows, and ways to read a report and a chart."""

import base64
import gzip
import json
import re

import numpy
import pandas
import pytest

AWKWARD = ["</script><script>window.hacked=1</script>", "a.b[0]", "\"q\" 'r' \\", "<img src=x onerror=window.hacked=1>"]


@pytest.fixture(scope="session")
def scored():
    """Makes seeded rows in which `p` is a probability and `rank` falls as the risk rises."""

    def make(size, prevalence=0.3, seed=1):
        random = numpy.random.default_rng(seed)
        y = (random.random(size) < prevalence).astype(int)
        margin = random.normal(1.5 * y - 0.75)
        return pandas.DataFrame(
            {
                "y": y,
                "p": 1 / (1 + numpy.exp(-margin)),
                "rank": numpy.round(50 - 10 * (margin + random.normal(size=size)), 1),
                "w": random.uniform(0.1, 3, size),
                "amount": random.integers(1, 500, size),
                "region": random.choice(["north", "south"], size),
                "patient": [f"private-{number}" for number in range(size)],
            }
        )

    return make


@pytest.fixture(scope="session")
def awkward(scored):
    """Rows whose score, label and group columns, and whose groups, have names that look like code."""
    rows = scored(400)
    rows["region"] = AWKWARD * 100
    names = {"p": AWKWARD[0], "y": AWKWARD[2], "region": AWKWARD[1]}
    return rows.rename(columns=names), {"score": names["p"], "label": names["y"], "group_by": names["region"]}, AWKWARD


@pytest.fixture
def written(tmp_path):
    """Writes an evaluation's report. Gives its text, with its data unpacked and no drawing library, and its curves."""

    def unpacked(table):
        return [dict(zip(table["fields"], row, strict=True)) for row in table["values"]]

    def write(evaluation):
        page = evaluation.report(tmp_path / "report.html").read_text("utf-8")
        if not (found := re.search(r'id="data">(.*?)</script>', page)):
            return page, []
        data = gzip.decompress(base64.b64decode(found[1])).decode()
        curves = json.loads(data)["curves"]
        for curve in curves:
            for part in curve["parts"]:
                part["stops"] = [a | b for a, b in zip(unpacked(curve["stops"]), unpacked(part["rows"]), strict=True)]
            curve["stops"] = curve["parts"][0]["stops"]
        return page[: found.start()] + data, curves

    return write


@pytest.fixture(scope="session")
def monitored():
    """A year of calibrated scores with four planted events.

    Shop 7's scores are too low; from October they say less; in December they rise; and December has no labels yet.
    """
    random, size = numpy.random.default_rng(3), 12_000
    day = pandas.Timestamp("2026-01-01") + pandas.to_timedelta(random.integers(0, 365, size), "D")
    odds = random.normal(-2, 2, size) + 2 * (day.month == 12)
    y = (random.random(size) < 1 / (1 + numpy.exp(-odds * numpy.where(day.month >= 10, 0.4, 1)))).astype(float)
    shop = random.integers(1, 13, size)
    p = 1 / (1 + numpy.exp(-odds + 1.5 * (shop == 7)))
    return pandas.DataFrame({"day": day, "shop": shop, "p": p, "y": numpy.where(day.month == 12, numpy.nan, y)})


@pytest.fixture(scope="session")
def drawn():
    """The rows of a chart's marks of one type, in all its panels."""

    def rows(spec, mark):
        if "mark" in spec:
            return spec["data"]["values"] if spec["mark"]["type"] == mark else []
        return [row for part in spec.get("layer") or spec["concat"] for row in rows(part, mark)]

    return lambda chart, mark: rows(chart.spec, mark)
