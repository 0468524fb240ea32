"""`installed` is a database that has run the committed script and holds the tables of `awkward_rows`."""

import duckdb
import pytest
from installed.awkward_rows import create_tables
from installed.calling import Installed, script


@pytest.fixture(scope="session")
def installed_duckdb():
    with duckdb.connect() as connection:
        connection.execute(script("duckdb"))
        create_tables(connection, "duckdb")
        yield Installed(connection, "duckdb")


@pytest.fixture(scope="session")
def installed_postgres(postgres_url):
    """As a user with no powers beyond a database of its own."""
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as superuser:
        superuser.execute("create role analyst login")
        superuser.execute("create database installed owner analyst")
    with psycopg.connect(postgres_url, user="analyst", dbname="installed", autocommit=True) as connection:
        connection.execute(script("postgres"))
        create_tables(connection, "postgres")
        yield Installed(connection, "postgres")


@pytest.fixture(params=["duckdb", pytest.param("postgres", marks=pytest.mark.integration)])
def installed(request):
    return request.getfixturevalue(f"installed_{request.param}")
