"""The manual's recipe in a real Superset on PostgreSQL, driven through its API."""

import json
import os
import re
import secrets
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from sqlroc.catalog.declarations import declaration, public_macros
from support.servers import TOOLS, free_port, program, serving

pytestmark = pytest.mark.integration

ROOT = Path(__file__).parents[2]
RECIPE = (ROOT / "docs" / "bi-tools.md").read_text("utf-8").split("\n## Superset\n")[1].split("\n## ")[0]
CONFIGURATION, PREGNANCY_DATASET, FILTERED_DATASET = re.findall(r"```\w+\n(.*?)```", RECIPE, re.DOTALL)
MODELS = "score=['p', sqlroc.expr('scored_at / 10.0 as q')]"
OWN_ARGUMENTS = {
    "at_capacity": "k=[5, 20]",
    "calibrate": "score='p', fit=sqlroc.expr('select 0 as intercept, 1 as slope'), method='platt'",
    "classification_report": "threshold=0.5",
    "compare_groups": "between='scored_at'",
    "compare_metrics": f"{MODELS}, metrics=['auc', 'recall'], threshold=0.5",
    "compare_models": MODELS,
    "confusion_matrix": "threshold=0.5, confidence=0.9",
    "cost_curve": "cost_fn=5, cost_fp=1, points=20",
    "cross_validated_threshold": "fold='scored_at'",
    "decision_bands": "min_recall=0.95, min_specificity=0.95",
    "leaderboard": MODELS,
    "multiclass_auc": "score={1: 'p', 0: 'scored_at'}",
    "multiclass_summary": "score={1: 'p', 0: sqlroc.expr('1 - p')}",
    "partial_auc": "min_specificity=0.8",
    "roc_crossings": MODELS,
    "score_drift": "reference='scored_at < 5'",
    "weak_slices": "slice_by='scored_at', min_cases=5",
}


class Superset:
    def __init__(self, port):
        self._address, self._headers = f"http://127.0.0.1:{port}/api/v1/", {"Content-Type": "application/json"}
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def log_in(self, password):
        token = self.call("security/login", {"username": "admin", "password": password, "provider": "db"})
        self._headers["Authorization"] = f"Bearer {token['access_token']}"

    def call(self, path, body=None):
        request = urllib.request.Request(self._address + path, body and json.dumps(body).encode(), self._headers)
        try:
            with self._opener.open(request, timeout=120) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise RuntimeError(error.read().decode()[:2000]) from None

    def dataset(self, name, sql):
        return self.call("dataset/", {"database": 1, "schema": "public", "table_name": name, "sql": sql})["id"]

    def chart_data(self, dataset, columns, **query):
        """What a table chart asks for."""
        context = {"datasource": {"id": dataset, "type": "table"}, "queries": [{"columns": columns, **query}]}
        return self.call("chart/data", context | {"form_data": form_data(**query)})["result"][0]["data"]


def form_data(filters=(), url_params=None):
    return {"extra_form_data": {"filters": list(filters)}, "url_params": url_params or {}}


@pytest.fixture(scope="module")
def warehouse_url(postgres_url, create_scored):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("create database dashboards")
    url = postgres_url.removesuffix("postgres") + "dashboards"
    with psycopg.connect(url) as connection:
        create_scored(connection, "postgres")
        header, rows = (ROOT / "fixtures" / "pregnancy_test.csv").read_text("utf-8").split("\n", 1)
        connection.execute(f"create table pregnancy_test ({header.replace(',', ' int, ')} int)")
        with connection.cursor().copy("copy pregnancy_test from stdin csv") as copy:
            copy.write(rows)
    return url


@pytest.fixture(scope="module")
def superset(tmp_path_factory, warehouse_url):
    folder, port, password = tmp_path_factory.mktemp("superset"), free_port(), secrets.token_hex()
    settings = f"SECRET_KEY = {secrets.token_hex()!r}\nWTF_CSRF_ENABLED = False\nRATELIMIT_ENABLED = False\n"
    (folder / "superset_config.py").write_text(CONFIGURATION + settings)
    environment = os.environ | {
        "SUPERSET_HOME": str(folder),
        "SUPERSET_CONFIG_PATH": str(folder / "superset_config.py"),
        "SCARF_ANALYTICS": "false",
        # Superset's environment may have been made from another checkout.
        "PYTHONPATH": str(ROOT / "python"),
    }
    command = program("superset", TOOLS / "superset" / "bin")
    account = f"--username admin --firstname A --lastname A --email admin@example.invalid --password {password}"
    for step in ("db upgrade", f"fab create-admin {account}", "init"):
        done = subprocess.run([command, *step.split()], cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
    client = Superset(port)
    with serving(
        [command, "run", "-h", "127.0.0.1", "-p", str(port)], folder, lambda: client.log_in(password), env=environment
    ):
        client.call("database/", {"database_name": "warehouse", "sqlalchemy_uri": warehouse_url})
        yield client


@pytest.fixture(scope="module")
def counts(superset):
    dataset = superset.dataset("matrix", FILTERED_DATASET)

    def counts(regions=None, **url_params):
        filters = [{"col": "region", "op": "IN", "val": regions}] if regions else []
        (row,) = superset.chart_data(dataset, ["tp", "fp", "tn", "fn"], filters=filters, url_params=url_params)
        return row

    return counts


def counted(rows, regions=None, cutoff=0.5):
    cells = [(p >= cutoff, churned) for region, _, p, churned in rows if regions is None or region in regions]
    return {name: cells.count(cell) for name, cell in {"tp": (1, 1), "fp": (1, 0), "tn": (0, 0), "fn": (0, 1)}.items()}


def test_pregnancy_roc_curve(superset):
    rows = superset.chart_data(
        superset.dataset("pregnancy_roc", PREGNANCY_DATASET), ["threshold", "sensitivity", "fpr"]
    )
    assert len(rows) == 11
    assert {"threshold": 40, "sensitivity": 0.86, "fpr": 0.16875} in rows


def test_a_chart_changes_with_its_filter(counts, scored_rows):
    assert counts() == counted(scored_rows)
    assert counts(["north"]) == counted(scored_rows, ["north"])
    assert counts(["south", None]) == counted(scored_rows, ["south", None])
    assert counts(["north"], cutoff="0.3") == counted(scored_rows, ["north"], 0.3)


def test_a_viewers_value_stays_text(counts, scored_rows):
    for region in {row[0] for row in scored_rows} - {None} | {"north') or ('1' = '1"}:
        assert counts([region]) == counted(scored_rows, [region]), region
    with pytest.raises(RuntimeError, match="expected one number"):
        counts(cutoff="0 or 1 = 1")


@pytest.mark.parametrize("macro", public_macros())
def test_every_macro_survives_supersets_rewriting(superset, warehouse_url, macro):
    """Superset parses a dataset's SQL and writes it out again with its own sqlglot."""
    import psycopg
    from jinja2 import Template

    from sqlroc.superset import Macros

    own = OWN_ARGUMENTS.get(macro, "")
    shared = ("" if "score=" in own else "score='p', ") + (
        "label='churned', group_by='region', " if "label" in declaration(macro).inputs else ""
    )
    template = f"{{{{ sqlroc.{macro}('scored', {shared}{own}) }}}}"
    with psycopg.connect(warehouse_url) as connection:
        cursor = connection.execute(Template(template).render(sqlroc=Macros("postgres")))
        columns = [column.name for column in cursor.description]
        wanted = [dict(zip(columns, row, strict=True)) for row in cursor]
    assert superset.chart_data(superset.dataset(macro, template), columns) == [pytest.approx(row) for row in wanted]
