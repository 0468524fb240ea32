"""The example project finds its planted faults, and is quiet without them."""

import datetime
import re

import pytest
from dbt.dbt_project import ROOT, Project, publish
from sklearn.metrics import recall_score, roc_auc_score

pytestmark = pytest.mark.integration

EXAMPLE = "examples/fraud_monitoring"
COUNTS = "select scored_on, channel, {} from fraud.{} group by 1, 2 order by 1, 2"


def week(day):
    return datetime.date(2025, 2, day)


@pytest.fixture(params=[("dbt", "duckdb"), ("dbt", "postgres"), ("dbt2", "duckdb")], ids="-".join)
def project(request, tmp_path):
    tool, engine = request.param
    url = request.getfixturevalue("postgres_url") if engine == "postgres" else None
    return Project(publish(tmp_path) / EXAMPLE, tool, url)


def test_the_example(project):
    project.dbt("deps")
    project.dbt("run", "--select", "+daily_counts", "--vars", "{today: '2025-02-12'}")
    project.dbt("run")
    assert_late_labels_were_counted(project)
    assert_dashboard_agrees_with_scikit_learn(project)
    project.dbt("test", status=1)
    assert_finds_the_faults(project)

    # Once on each engine: dbt 1.11 is slow to start.
    if project.postgres_url or project.tool == "dbt2":
        project.dbt("build", "--full-refresh", "--exclude", "dashboard", "--vars", "{faults: false}")
        assert [result["status"] for result in project.artifact("run_results.json")["results"]].count("pass") == 4


def assert_late_labels_were_counted(project):
    stored = "sum(positives) as fraud, sum(case when score is null then negatives else 0 end) as waiting, "
    stored += "sum(positives + negatives) as payments"
    actual = (
        "count(case when is_fraud then 1 end) as fraud, count(*) - count(is_fraud) as waiting, count(*) as payments"
    )
    assert project.fetch(COUNTS.format(stored, "daily_counts")) == project.fetch(COUNTS.format(actual, "transactions"))


def assert_finds_the_faults(project):
    def places(test):
        return {(row.get("channel"), row.get("period")) for row in project.failures(test)}

    assert places("scores_are_stable") == {(None, week(17))}
    assert places("every_channel_ranks_well") == {("app", week(3)), ("app", week(10))}
    assert places("challenger_may_ship") == {("store", None)}
    assert places("few_false_alarms") == set()

    manual = (ROOT / "docs" / "monitoring.md").read_text("utf-8")
    shown = re.findall(r"^\| `(\w+)` \|.*\| (\d\.\d+) \|$", manual, re.MULTILINE)
    found = [(test, f"{row['sqlroc_shortfall']:.3f}") for test in dict(shown) for row in project.failures(test)]
    assert len(shown) == 4
    assert sorted(shown) == sorted(found)


def assert_dashboard_agrees_with_scikit_learn(project):
    rows = project.fetch(
        "select champion, is_fraud from fraud.transactions "
        "where channel = 'web' and scored_on between date '2025-02-03' and date '2025-02-09'"
    )
    labels, scores = [row["is_fraud"] for row in rows], [row["champion"] for row in rows]
    shown = project.fetch("select * from fraud.dashboard where channel = 'web' and week = date '2025-02-03'")
    values = {row["metric"]: row["value"] for row in shown}
    assert values["recall"] == pytest.approx(recall_score(labels, [score >= 0.2 for score in scores]))
    # The counts keep two digits of each score.
    assert values["auc"] == pytest.approx(roc_auc_score(labels, scores), abs=0.002)
    assert values["estimated_auc"] == pytest.approx(values["auc"], abs=0.04)
    assert values["psi"] < 0.02

    broken = project.fetch("select * from fraud.dashboard where channel = 'app' and week = date '2025-02-03'")
    values = {row["metric"]: row["value"] for row in broken}
    assert values["auc"] < 0.6 < 0.8 < values["estimated_auc"]
    assert values["psi"] < 0.02
