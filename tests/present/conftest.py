"""Synthetic scored rows, and ways to read a report and a chart."""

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
    """Writes an evaluation's report. Gives its text without the drawing library, and its curves."""

    def write(evaluation):
        page = evaluation.report(tmp_path / "report.html").read_text("utf-8")
        found = re.search(r'id="data">(.*?)</script>', page)
        data = json.loads(found[1]) if found else {"curves": []}
        for curve in data["curves"]:
            for table in ("stops", "histogram", "calibration"):
                fields, *rows = curve[table]
                curve[table] = [dict(zip(fields, row, strict=True)) for row in rows]
        return page[: found.end()] if found else page, data["curves"]

    return write


@pytest.fixture(scope="session")
def drawn():
    """The rows of a chart's marks of one type, in all its panels."""

    def rows(spec, mark):
        if "mark" in spec:
            return spec["data"]["values"] if spec["mark"]["type"] == mark else []
        return [row for part in spec.get("layer") or spec["concat"] for row in rows(part, mark)]

    return lambda chart, mark: rows(chart.spec, mark)
