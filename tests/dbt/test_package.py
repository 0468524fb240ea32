"""dbt 1.11 and dbt 2, with the package installed from a git URL, in a project made of the manual's examples."""

import csv
import io
import re

import pytest
from dbt.calls import as_jinja, rendered_calls
from dbt.dbt_project import ROOT, Project, publish
from dbt.gates import GATES, ROWS, SOURCES, assert_fails_as_expected, of
from sklearn.metrics import fbeta_score

from sqlroc.catalog.declarations import declaration, input_arguments, public_macros, rate_macros
from sqlroc.catalog.library import macros_for

pytestmark = pytest.mark.integration

MANUAL = (ROOT / "docs" / "dbt.md").read_text("utf-8")
TESTS = ["metric_at_least", "metric_at_most", "metric_not_worse", "drift_at_most"]
THROUGH_DBT = [
    "unnamed_expression",
    "slices",
    "weighted_groups",
    "counts_by_group",
    "empty_periods",
    "ceiling_passed",
    "stacked_challenger",
    "period_worse",
    "period_drifted",
]
BETWEEN_CALLS = "\n-- the next call\n"


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write_gates(project):
    """Each is declared on a column, which it takes as its score."""
    models = []
    for source in {GATES[name].source for name in THROUGH_DBT}:
        project.write(f"models/gated_{source}.sql", SOURCES[source].format("{{ ref('payments') }}"))
        tests = [
            {
                f"sqlroc.{gate.test}": {
                    "name": name,
                    "arguments": {key: value for key, value in gate.arguments.items() if key != "score"},
                    "config": {"tags": ["gate"], "store_failures": True},
                }
            }
            for name, gate in GATES.items()
            if name in THROUGH_DBT and gate.source == source
        ]
        models.append({"name": f"gated_{source}", "columns": [{"name": "p", "data_tests": tests}]})
    project.write("models/gates.yml", {"models": models})


@pytest.fixture(scope="module", params=["dbt", "dbt2"])
def project(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop"), request.param)
    package_url = publish(tmp_path_factory.mktemp("package")).as_uri()
    flags = {"send_anonymous_usage_stats": False} | ({"validate_macro_args": True} if request.param == "dbt" else {})
    project.write("dbt_project.yml", {"name": "shop", "profile": "fraud_monitoring", "flags": flags})
    project.write("profiles.yml", (ROOT / "examples" / "fraud_monitoring" / "profiles.yml").read_text("utf-8"))
    for name, text in re.findall(r"```\w+\n(?:--|#) (\S+)\n(.*?)```", MANUAL, re.DOTALL):
        project.write(name, text.replace("file:///path/to/sqlroc", package_url))
    project.write("seeds/pregnancy_test.csv", (ROOT / "fixtures" / "pregnancy_test.csv").read_text("utf-8"))
    project.write("seeds/payments.csv", as_csv(ROWS))
    project.write(
        "models/scored.sql",
        "select day as scored_on, method as region, y as churned, p, 0.9 * p + 0.05 as p_new from {{ ref('payments') }}"
        " where day < '2024-01-03'",
    )
    project.write("models/fitted.sql", as_jinja("fit_isotonic", "ref('payments')", {"score": "p", "label": "y"}))
    project.write("models/calibrated.sql", "{{ sqlroc.calibrate(ref('payments'), score='p', fit=ref('fitted')) }}")
    write_gates(project)
    project.dbt("deps")
    assert "warning" not in project.dbt("build", "--exclude", "tag:gate").lower()
    return project


def test_the_manuals_models(project):
    rows = project.fetch("select threshold, sensitivity, fpr from fraud.pregnancy_roc")
    assert len(rows) == 11
    assert {"threshold": 40, "sensitivity": 0.86, "fpr": 0.16875} in rows
    [row] = project.fetch("select f2 from fraud.churn_by_region where region = 'GIFT'")
    assert row["f2"] == of(lambda y, flagged: fbeta_score(y, flagged, beta=2), threshold=0.5, method="gift")


def test_a_fit_is_given_by_ref(project):
    [row] = project.fetch("select sum(calibrated) as expected, sum(y) as observed from fraud.calibrated")
    assert row["expected"] == pytest.approx(row["observed"])


def test_gates(project):
    project.dbt("test", "--select", "tag:gate", status=1)
    for name in THROUGH_DBT:
        assert_fails_as_expected(GATES[name], project.failures(name))


def test_macros_are_documented(project):
    macros = [
        macro for macro in project.artifact("manifest.json")["macros"].values() if macro["package_name"] == "sqlroc"
    ]
    described = {macro["name"]: macro["description"] for macro in macros if macro.get("description")}
    assert set(described) == {*public_macros(), *rate_macros(), *(f"test_{name}" for name in TESTS)}
    assert "`confidence=0.95`" in described["summary"]


def test_the_calls_use_every_declared_argument():
    used = {
        macro: {name for given, _ in rendered_calls(macro) for name, value in given.items() if value is not None}
        for macro in public_macros()
    }
    unused = {macro: declaration(macro).arguments.keys() - names for macro, names in used.items()}
    assert {macro: names for macro, names in unused.items() if names} == {}
    assert input_arguments().keys() <= set().union(*used.values())


def with_plain_numbers(sql):
    """dbt 2 writes 1e-50 with all its zeros, which may also break a line elsewhere."""
    return re.sub(r"\b\d+(\.\d+)?e[-+]?\d+\b", lambda number: repr(float(number[0])), " ".join(sql.split()))


def test_dbt_renders_what_python_does(project):
    """dbt 1.11 is slow, and has Python's own Jinja: each macro gets its example and another fifth of the variations."""
    wanted, step = {}, 5 if project.tool == "dbt" else 1
    for number, macro in enumerate(public_macros()):
        example, *variations = rendered_calls(macro)
        wanted[macro] = [example, *variations[number % step :: step]]
    for macro, calls in wanted.items():
        text = BETWEEN_CALLS.join(as_jinja(macro, "'t'", arguments) for arguments, _ in calls)
        project.write(f"analyses/{macro}.sql", f"{{% if execute %}}{text}{{% endif %}}")
    wanted["rates"] = [({}, macros_for()[rate]()) for rate in rate_macros()]
    project.write("analyses/rates.sql", BETWEEN_CALLS.join(as_jinja(rate, "", {}) for rate in rate_macros()))
    project.dbt("compile", "--select", "path:analyses", "--quiet")
    for macro, calls in wanted.items():
        found = (project.folder / "target" / "compiled" / "shop" / "analyses" / f"{macro}.sql").read_text("utf-8")
        for (arguments, sql), rendered in zip(calls, found.split(BETWEEN_CALLS), strict=True):
            assert with_plain_numbers(rendered) == with_plain_numbers(sql), (macro, arguments)
