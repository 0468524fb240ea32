"""The fixtures' expected results, as queries that compare inside the engine."""

import csv
import json
from dataclasses import dataclass
from typing import Any

from sqlroc.catalog.library import data_folder, macros_for
from sqlroc.engines.base import Engine
from sqlroc.errors import SqlrocError
from sqlroc.rendering.inline import inline_table, literal
from sqlroc.rendering.render import render

_PARSERS = {"double": float, "whole": int, "text": str}


@dataclass
class Check:
    """One macro call on a fixture. `rows` must each be in its result, which has `row_count` rows."""

    fixture: str
    columns: dict[str, str]
    question: str
    macro: str
    arguments: dict[str, Any]
    rows: list[dict[str, Any]]
    row_count: int | None = None
    tolerance: float = 1e-9

    @property
    def name(self) -> str:
        return f"{self.fixture}: {self.question}"

    def query(self, dialect: str) -> str:
        """The macro's SQL, with the fixture's rows written into it."""
        with (data_folder("fixtures") / f"{self.fixture}.csv").open(encoding="utf-8", newline="") as file:
            rows = [[_PARSERS[kind](row[name]) for name, kind in self.columns.items()] for row in csv.DictReader(file)]
        return render(self.macro, inline_table(self.columns, rows, dialect), dialect=dialect, **self.arguments)

    def sql(self, dialect: str) -> str:
        """A query that gives the check's name, and pass or FAIL."""
        found = [f"count(case when {self._matches(row, dialect)} then 1 end) = 1" for row in self.rows]
        conditions = "\n        and ".join([f"count(*) = {self.row_count or len(self.rows)}", *found])
        return (
            f"select\n    {literal(self.name, dialect)} as check_name,\n"
            f"    case when {conditions}\n        then 'pass' else 'FAIL' end as outcome\n"
            f"from (\n{self.query(dialect)}\n) as sqlroc_checked"
        )

    def fault(self, engine: Engine) -> str | None:
        """What went wrong, if anything did."""
        try:
            if engine.fetch(self.sql(engine.dialect)).values[0][1] == "pass":
                return None
            columns, rows = engine.fetch(self.query(engine.dialect))
        except SqlrocError as error:
            return str(error)
        got = [
            {name: value for name, value in zip(columns, row, strict=True) if name.lower() in self.rows[0]}
            for row in rows[:15]
        ]
        return f"expected {self.rows}, got {len(rows)} rows: {got}"

    def _matches(self, row: dict[str, Any], dialect: str) -> str:
        terms = []
        for name, value in row.items():
            column = macros_for(dialect).own_name(name)
            if value is None:
                terms.append(f"{column} is null")
            elif isinstance(value, float):
                terms.append(f"abs({column} - {literal(value, dialect)}) <= {self.tolerance * max(1, abs(value)):.3e}")
            else:
                terms.append(f"{column} = {literal(value, dialect)}")
        return " and ".join(terms)


def all_checks(dialect: str) -> list[Check]:
    """Every check that the dialect can run."""
    checks = []
    for path in sorted(data_folder("fixtures").glob("*.json")):
        fixture = json.loads(path.read_text("utf-8"))
        for check in fixture["checks"]:
            if dialect in check.pop("only_on", [dialect]):
                columns = {name: fixture["columns"][name] for name in check.pop("reads", fixture["columns"])}
                checks.append(Check(path.stem, columns, **check))
    return checks
