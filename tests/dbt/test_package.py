"""Real dbt, on DuckDB and PostgreSQL, with the package installed from a git URL."""

import random

import pytest
from dbt.dbt_project import ROOT, Project, publish
from sklearn.metrics import roc_auc_score

import sqlroc
from sqlroc.catalog.declarations import public_macros
from sqlroc.catalog.declarations import rate_macros

pytestmark = pytest.mark.integration

MODELS = {"score": ["p", "q"]}
OWN_ARGUMENTS = {
    "calibrate": {"fit": "fitted", "label": None, "group_by": None},
    "classification_report": {"threshold": 0.5},
    "compare_groups": {"between": "scored_on"},
    "compare_models": MODELS,
    "confusion_matrix": {"threshold": 0.5, "confidence": 0.9},
    "cost_curve": {"cost_fn": "q", "cost_fp": 1, "thresholds": [0.2, 0.5]},
    "cross_validated_threshold": {"fold": "scored_on"},
    "leaderboard": MODELS | {"direction": {"q": "lower"}},
    "multiclass_auc": {"score": {"1": "p", "0": "q"}},
    "partial_auc": {"min_specificity": 0.8},
    "roc_crossings": MODELS,
    "roc_curve": {"points": 10},
}
NAMES = {"p", "q", "churned", "region", "scored_on", "fitted"}

# The region "isle" has three positives, ranked backwards, and "cape" has none.
GATES = {
    "overall_too_low": ({"floor": 0.99}, 1),
    "small_groups_spared": ({"floor": 0.75, "group_by": ["region"], "min_positives": 4}, 0),
    "bad_group": ({"floor": 0.75, "group_by": ["region"], "min_positives": 3}, 1),
    "undefined_group": ({"floor": 0, "group_by": "region"}, 1),
    "overall_despite_groups": ({"floor": 0.99, "group_by": ["region"], "min_positives": 1000}, 1),
    "rate_too_low": ({"metric": "precision", "threshold": 0.1, "floor": 0.9}, 1),
    "rate_undefined": ({"metric": "precision", "threshold": 2, "floor": 0}, 1),
    "rate_at_the_floor": ({"metric": "recall", "threshold": 0, "floor": 1}, 0),
    "one_of_two_scores": ({"metric": "auc_low", "floor": 0.7, "score": ["p", "q"]}, 1),
}


def scored_rows():
    draw, rows = random.Random(3), []
    for _ in range(600):
        churned = int(draw.random() < 0.4)
        p = round(min(max(draw.gauss(0.35 + 0.3 * churned, 0.18), 0), 1), 2)
        rows.append((f"2024-01-0{draw.randint(1, 3)}", draw.choice(["north", "south"]), p, churned))
    rows += [("2024-01-01", "isle", 0.2, 1), ("2024-01-02", "isle", 0.8, 0), ("2024-01-03", "cape", 0.3, 0)] * 3
    return [(*row, round(draw.random(), 2)) for row in rows]


def arguments_of(macro):
    given = {"score": "p", "label": "churned", "group_by": ["region"]} | OWN_ARGUMENTS.get(macro, {})
    return {name: value for name, value in given.items() if value is not None}


def call(macro, source, arguments):
    return f"{{{{ sqlroc.{macro}({source}{', '.join(f'{name}={value!r}' for name, value in arguments.items())}) }}}}"


@pytest.fixture(scope="module")
def package_url(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("package"))


@pytest.fixture(scope="module", params=["duckdb", "postgres"])
def project(request, tmp_path_factory, package_url):
    """Built once, when two of the three days had been scored."""
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    project = Project(tmp_path_factory.mktemp("shop"), package_url, url)
    lines = ["scored_on,region,p,churned,q", *(",".join(map(str, row)) for row in scored_rows())]
    project.write("seeds/all_days.csv", "\n".join(lines))
    project.write("seeds/pregnancy_test.csv", (ROOT / "fixtures" / "pregnancy_test.csv").read_text("utf-8"))
    project.write(
        "models/scored.sql", "select * from {{ ref('all_days') }} where scored_on <= '{{ var('today', '2024-01-02') }}'"
    )
    project.write("models/fitted.sql", call("fit_isotonic", "ref('all_days'), ", {"score": "p", "label": "churned"}))
    for macro in public_macros():
        model = call(macro, "ref('all_days'), ", arguments_of(macro)).replace("'fitted'", "ref('fitted')")
        project.write(f"models/each_{macro}.sql", "{{ config(materialized='table') }}" + model)
        project.write(f"analyses/text_{macro}.sql", call(macro, "'\"t\"', ", arguments_of(macro)))
    for rate in rate_macros():
        project.write(f"analyses/text_{rate}.sql", call(rate, "", {}))
    gates = [
        {
            "sqlroc.metric_at_least": {
                "name": name,
                "arguments": {"label": "churned"} | arguments,
                "config": {"tags": ["gate"]},
            }
        }
        for name, (arguments, _) in GATES.items()
    ]
    no_rows = {"arguments": {"label": "churned", "floor": 0}, "config": {"tags": ["gate"], "where": "p > 1"}}
    gates.append({"sqlroc.metric_at_least": {"name": "no_rows", **no_rows}})
    project.write("seeds/gates.yml", {"seeds": [{"name": "all_days", "columns": [{"name": "p", "data_tests": gates}]}]})
    for command in (["deps"], ["build", "--exclude", "tag:gate"]):
        done = project.dbt(*command)
        assert done.returncode == 0, done.stdout[-5000:]
        assert "WARNING" not in done.stdout, done.stdout[-5000:]
    return project


def test_pregnancy_roc_curve(project):
    rows = project.fetch("select threshold, sensitivity, fpr from shop.pregnancy_roc")
    assert len(rows) == 11
    assert (40, 0.86, 0.16875) in rows


@pytest.mark.parametrize("macro", public_macros())
def test_every_macro_builds_a_model(project, macro):
    assert project.fetch(f"select * from shop.each_{macro}")


def test_dbt_renders_the_same_text_as_python(project):
    assert project.dbt("compile", "--select", "path:analyses").returncode == 0
    for macro in [*public_macros(), *rate_macros()]:
        arguments = {"source": "t", **arguments_of(macro)} if macro in public_macros() else {}
        wanted = sqlroc.render(macro, dialect=project.dialect, **arguments)
        found = (project.folder / "target" / "compiled" / "shop" / "analyses" / f"text_{macro}.sql").read_text("utf-8")
        # Python quotes every name; in dbt that is left to the user.
        for name in NAMES:
            wanted = wanted.replace(f'"{name}"', name)
        assert found.strip() == wanted, macro


def test_macros_are_documented(project):
    macros = {
        macro["name"]: macro
        for macro in project.artifact("manifest.json")["macros"].values()
        if macro["package_name"] == "sqlroc"
    }
    shown = {name for name, macro in macros.items() if macro["docs"]["show"] and macro["description"]}
    assert shown == {*public_macros(), *rate_macros(), "test_metric_at_least"}
    assert [argument["name"] for argument in macros["roc_curve"]["arguments"]] == ["source", "thresholds", "points"]
    assert not macros["clean_rows"]["docs"]["show"]


def test_metric_at_least(project):
    done = project.dbt("test", "--select", "tag:gate")
    results = project.artifact("run_results.json")["results"]
    failures = {result["unique_id"].split(".")[2]: result["failures"] for result in results}
    assert failures == {name: rows for name, (_, rows) in GATES.items()} | {"no_rows": 1}, done.stdout[-5000:]
    assert done.returncode == 1


def test_daily_counts_roll_up_to_the_auc_of_the_rows(project):
    def auc_until(day):
        rows = [row for row in scored_rows() if row[0] <= day]
        return [(pytest.approx(roc_auc_score([row[3] for row in rows], [row[2] for row in rows])),)]

    assert project.fetch("select auc from shop.auc_to_date") == auc_until("2024-01-02")
    done = project.dbt("run", "--select", "scored", "daily_counts+", "--vars", "today: '2024-01-03'")
    assert done.returncode == 0, done.stdout[-5000:]
    assert "select max(scored_on)" in (project.folder / "target/compiled/shop/models/daily_counts.sql").read_text(
        "utf-8"
    )
    assert project.fetch("select auc from shop.auc_to_date") == auc_until("2024-01-03") != auc_until("2024-01-02")
