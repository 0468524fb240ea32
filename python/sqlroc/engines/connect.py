"""Tells what a connection is, and opens database files and URLs."""

import os
import sqlite3
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

import duckdb

from sqlroc.engines.base import Engine, engine_error
from sqlroc.engines.client import Client
from sqlroc.engines.drivers import driver_of
from sqlroc.engines.duck import CallersDuckDB, open_duckdb_file
from sqlroc.errors import ArgumentError, EngineError
from sqlroc.rendering.dialects import dialect_named

_USUAL_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
}


def engine_for(connection: Any, dialect: str | None = None) -> Engine:
    """`dialect` is for drivers that serve several databases, such as ODBC."""
    if isinstance(connection, Engine):
        return connection
    if isinstance(connection, duckdb.DuckDBPyConnection):
        return CallersDuckDB(connection)
    if isinstance(connection, str | os.PathLike):
        return _open(str(connection), dialect)
    if hasattr(getattr(connection, "engine", None), "raw_connection"):
        name = dialect_named(dialect or connection.dialect.name)
        is_pool = connection is connection.engine
        return Client(
            connection if is_pool else connection.connection.dbapi_connection, name, _secrets(connection.engine.url)
        )
    own, _ = driver_of(connection)
    if not (own or (dialect and hasattr(connection, "cursor"))):
        raise ArgumentError(
            f"cannot tell which database a {type(connection).__name__} speaks to. Pass its vendor's own client, a "
            "DB-API connection (with dialect, if its driver serves several), a SQLAlchemy engine or a URL."
        )
    return Client(connection, dialect_named(dialect or own or ""))


def _open(address: str, dialect: str | None) -> Engine:
    scheme, _, rest = address.partition("://")
    if not rest:
        return _open_file(Path(address).expanduser())
    if scheme in ("duckdb", "sqlite"):
        return _open_file(Path(rest.removeprefix("/")))
    try:
        import sqlalchemy
    except ImportError:
        raise EngineError("a database URL needs SQLAlchemy: install sqlroc's `warehouse` extra.") from None
    try:
        url = sqlalchemy.engine.make_url(address)
    except (sqlalchemy.exc.ArgumentError, ValueError):
        url = None
    # An unescaped @ would put the rest of the password into the host's name, and so into messages.
    if url is None or "@" in f"{url.host}{url.database}":
        raise ArgumentError(
            "the URL is not of the form scheme://user:password@host/database; write @ in a password as %40."
        )
    url = url.set(drivername=_USUAL_DRIVERS.get(url.drivername, url.drivername))
    name = dialect_named(dialect or url.get_backend_name())
    try:
        return Client(sqlalchemy.create_engine(url, poolclass=sqlalchemy.pool.NullPool), name, _secrets(url))
    except ImportError as error:
        raise EngineError(f"the driver for {name} is not installed: {error}.") from None
    except (sqlalchemy.exc.SQLAlchemyError, ValueError) as error:
        raise engine_error(error, name, _secrets(url)) from None


def _open_file(path: Path) -> Engine:
    """Read-only, so that a mistyped name creates nothing."""
    if not path.is_file():
        # What is no file may be a connection string, with a password in it.
        named = "" if "=" in str(path) or "@" in str(path) else f" {str(path)!r}"
        raise ArgumentError(f"there is no database file{named}. Give a DuckDB or SQLite file, or a URL.")
    engine: Engine
    try:
        with path.open("rb") as file:
            is_sqlite = file.read(15) == b"SQLite format 3"
        if is_sqlite:
            address = f"{path.resolve().as_uri()}?mode=ro"
            engine = Client(sqlite3.connect(address, uri=True, check_same_thread=False), "sqlite")
        else:
            engine = open_duckdb_file(path)
    except (OSError, duckdb.Error) as error:
        raise engine_error(error, "duckdb", ()) from None
    engine.path = path.absolute()
    return engine


def _secrets(url: Any) -> tuple[str, ...]:
    words = ("password", "passwd", "pwd", "token", "secret", "key")
    given = [
        url.password,
        *(value for key, value in url.query.items() if any(word in key.lower() for word in words)),
    ]
    return tuple(spell(str(value)) for value in given if value for spell in (str, quote, quote_plus))
