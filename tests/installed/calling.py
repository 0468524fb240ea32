"""Calls an installed macro with Python's arguments, and gives its rows in Python's form."""

import json

from generators.files import ROOT
from generators.install.variants import takes_models
from sqlroc.catalog.declarations import NUMBERS_OR_NAMES, argument, declaration


def script(dialect):
    return (ROOT / "sql" / dialect / "install.sql").read_text("utf-8")


def quoted(text):
    return "'" + text.replace("'", "''") + "'"


def constant(value, dialect):
    if isinstance(value, dict) and dialect == "postgres":
        return quoted(json.dumps(value))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{quoted(key)}: {constant(item, dialect)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "array[" + ", ".join(constant(item, dialect) for item in value) + "]"
    if value != value:
        return "cast('NaN' as double precision)"
    return "null" if value is None else quoted(value) if isinstance(value, str) else repr(value)


def postgres_argument(macro, name, value):
    has_models = takes_models(declaration(macro))
    if isinstance(value, dict) and has_models:
        return f"{name}_by_model", value
    if isinstance(value, str) and argument(name).kind in NUMBERS_OR_NAMES:
        return f"{name}_column", value
    return name, [value] if name == "score" and has_models and isinstance(value, str) else value


class Installed:
    def __init__(self, connection, dialect):
        self.connection, self.dialect = connection, dialect

    def fetch(self, sql):
        cursor = self.connection.execute(sql)
        columns = [column[0] for column in cursor.description]
        return [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]

    def sql(self, macro, source, **arguments):
        given = arguments.items()
        if self.dialect == "postgres":
            given = [postgres_argument(macro, name, value) for name, value in given if name != "plan"]
        named = "".join(f', "{name}" := {constant(value, self.dialect)}' for name, value in given)
        return f"select * from sqlroc.{macro}({quoted(source)}{named})"

    def rows(self, macro, source, **arguments):
        rows = self.fetch(self.sql(macro, source, **arguments))
        # jsonb keeps no order of keys.
        order = [*(arguments.get("group_by") or []), "slice_column", "slice_value", "period"]
        packed = [row.pop("groups", None) or row.pop("source_row", None) or {} for row in rows]
        return [
            {key: own[key] for key in order if key in own} | own | row for own, row in zip(packed, rows, strict=True)
        ]
