"""Each generated file, and what makes it."""

from collections.abc import Callable
from pathlib import Path

from generators import dbt_docs, python_methods, reference_page
from generators.install import scripts

ROOT = Path(__file__).parents[2]
GENERATED: dict[str, Callable[[], str]] = {
    "python/sqlroc/api/methods.py": python_methods.module,
    "macros/dbt/macros.yml": dbt_docs.document,
    "docs/macros.md": reference_page.page,
    "sql/duckdb/install.sql": scripts.duckdb,
    "sql/postgres/install.sql": scripts.postgres,
}
