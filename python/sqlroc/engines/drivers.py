"""Running one query through each vendor's client, and cancelling it on Ctrl-C."""

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from typing import Any

from sqlroc.engines.interrupts import stopping
from sqlroc.rendering.dialects import dialects_by

# Each column's name and type, and the rows.
Answer = tuple[Sequence[Sequence[Any]], list[tuple[Any, ...]]]
Run = Callable[[Any, str], Answer]


def _by_cursor(connection: Any, sql: str, **plain: Any) -> Answer:
    """`plain` overrides the caller's choice of rows. With no parameters, % and ? are just text."""
    with closing(connection.cursor(**plain)) as cursor, stopping(getattr(cursor, "cancel", None)):
        cursor.execute(sql)
        rows = [tuple(row.values() if isinstance(row, Mapping) else row) for row in cursor.fetchall()]
        return cursor.description, rows


def _psycopg(connection: Any, sql: str) -> Answer:
    return _by_cursor(connection, sql, row_factory=lambda _: tuple)


def _psycopg2(connection: Any, sql: str) -> Answer:
    with stopping(connection.cancel):
        return _by_cursor(connection, sql)


def _sqlite(connection: Any, sql: str) -> Answer:
    with _set(connection, "text_factory", str), _set(connection, "row_factory", None), stopping(connection.interrupt):
        return _by_cursor(connection, sql)


def _bigquery(client: Any, sql: str) -> Answer:
    if hasattr(client, "cursor"):
        # The DB-API's cursor cannot cancel, and would halve each %%.
        client = client._client
    job = client.query(sql)
    with stopping(job.cancel):
        rows = job.result()
        types = [(field.name, "array" if field.mode == "REPEATED" else field.field_type) for field in rows.schema]
        return types, [tuple(row) for row in rows]


def _clickhouse(client: Any, sql: str) -> Answer:
    # The DB-API's cursor would halve each %%.
    client, name = getattr(client, "client", client), str(uuid.uuid4())
    # The client's own session is busy until the query ends.
    kill = partial(client.command, f"kill query where query_id = '{name}'", settings={"session_id": f"kill-{name}"})
    with stopping(kill), _set(client, "query_limit", 0):
        result = client.query(sql, settings={"query_id": name})
        rows = list(map(tuple, result.result_rows))
    return [(column, kind.name) for column, kind in zip(result.column_names, result.column_types, strict=True)], rows


def _spark(session: Any, sql: str) -> Answer:
    tag = f"sqlroc-{uuid.uuid4()}"
    with ExitStack() as stack:
        # Spark has tags from 3.5 on. A classic session forgets its own on Ctrl-C, before they can be used.
        with suppress(AttributeError):
            if ".connect." in type(session).__module__:
                add, remove, cancel = session.addTag, session.removeTag, session.interruptTag
            else:
                context = session.sparkContext
                add, remove, cancel = context.addJobTag, context.removeJobTag, context.cancelJobsWithTag
            add(tag)
            stack.callback(remove, tag)
            stack.enter_context(stopping(partial(cancel, tag)))
        frame = session.sql(sql)
        return frame.dtypes, [tuple(row) for row in frame.collect()]


@contextmanager
def _set(connection: Any, attribute: str, value: Any) -> Iterator[None]:
    earlier = getattr(connection, attribute)
    setattr(connection, attribute, value)
    try:
        yield
    finally:
        setattr(connection, attribute, earlier)


# Drivers that need more than a cursor. psycopg, PyAthena and Snowflake cancel by themselves.
_OWN_WAYS: dict[str, Run] = {
    "clickhouse_connect": _clickhouse,
    "google.cloud.bigquery": _bigquery,
    "psycopg": _psycopg,
    "psycopg2": _psycopg2,
    "pyspark": _spark,
    "snowflake.snowpark": lambda session, sql: _by_cursor(session.connection, sql),
    "sqlite3": _sqlite,
    "trino": partial(_by_cursor, legacy_primitive_types=False),
}


def driver_of(connection: Any) -> tuple[str | None, Run]:
    """Its dialect, by the module that defines its class; None for a DB-API driver that no dialect lists."""
    modules = [f"{kind.__module__}." for kind in type(connection).__mro__]
    for driver, dialect in dialects_by("drivers").items():
        if any(module.startswith(f"{driver}.") for module in modules):
            return dialect, _OWN_WAYS.get(driver, _by_cursor)
    return None, _by_cursor
