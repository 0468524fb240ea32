"""The generated files, and where a checkout keeps them."""

from pathlib import Path

from sqlroc.catalog.library import data_folder
from sqlroc.installers import dbt_docs, duckdb_script, postgres_script


def script_path(dialect: str) -> Path:
    return data_folder("sql") / dialect / "install.sql"


GENERATED = {
    script_path("duckdb"): duckdb_script.script,
    script_path("postgres"): postgres_script.script,
    data_folder("macros") / "dbt" / "macros.yml": dbt_docs.properties,
}
