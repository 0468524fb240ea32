"""A dbt project, run by real dbt, and this working tree as a package for it."""

import json
import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path
from urllib.parse import urlparse

import duckdb

from sqlroc.engines.connect import engine_for
from support.servers import TOOLS, program

ROOT = Path(__file__).parents[2]
# dbt 2 downloads a DuckDB driver unless it finds one among the system's libraries.
DUCKDB_LIBRARY = TOOLS / "libduckdb" / "lib" / "libduckdb.so"


def publish(folder):
    """Commits the working tree to a repository of its own, so that uncommitted changes are tested too."""

    def git(*arguments, cwd=folder):
        return subprocess.run(["git", *arguments], cwd=cwd, check=True, capture_output=True, text=True).stdout

    for name in git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git("init", "--initial-branch=main")
    git("add", "--all")
    git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--message=Package")
    return folder


class Project:
    """`tool` is the environment of dbt or dbt2. With no `postgres_url` it runs on warehouse.duckdb."""

    def __init__(self, folder, tool, postgres_url=None):
        self.folder, self.tool, self.postgres_url = folder, tool, postgres_url
        self.environment = os.environ | {"DO_NOT_TRACK": "1", "DBT_USE_COLORS": "false"}
        if tool == "dbt2":
            assert DUCKDB_LIBRARY.exists(), "libduckdb is not installed; .ci/run shows how to get it"
            self.environment |= {"LD_LIBRARY_PATH": str(DUCKDB_LIBRARY.parent), "DBT_DISABLE_VERSION_CHECK": "1"}
        if postgres_url:
            url = urlparse(postgres_url)
            self.environment |= {"DBT_TARGET": "postgres", "PGHOST": url.hostname, "PGPORT": str(url.port)}
            self.environment |= {"PGUSER": url.username, "PGDATABASE": url.path[1:]}

    def write(self, name, content):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")

    def dbt(self, *arguments, status=0):
        command = [program("dbt", TOOLS / self.tool / "bin"), *arguments]
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        output = done.stdout + done.stderr
        assert done.returncode == status, output[-6000:]
        return output

    def artifact(self, name):
        return json.loads((self.folder / "target" / name).read_text("utf-8"))

    def fetch(self, sql):
        if self.postgres_url:
            import psycopg

            connection = psycopg.connect(self.postgres_url)
        else:
            connection = duckdb.connect(self.folder / "warehouse.duckdb")
        with closing(connection):
            columns, rows = engine_for(connection).fetch(sql)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def failures(self, test):
        """The rows that `store_failures` kept."""
        return self.fetch(f"select * from fraud_dbt_test__audit.{test}")
