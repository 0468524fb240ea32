"""Stand-ins for vendors' clients, with the calls that their documents give. Each asks a `Service` for its answers."""

import os
import signal
import time
from types import SimpleNamespace


class Service:
    """Has a table of a double p and an integer y, and gives `answer` to every other query: rows, an error, or never."""

    def __init__(self):
        self.queries, self.cancelled = [], False
        self.answer = {"n_positive": 2, "n_negative": 2, "n_missing": 0, "auc": 0.75}

    def run(self, sql, double, integer, spell=str):
        """The description and the rows. The arguments are the vendor's codes for types, and its case for names."""
        self.queries.append(sql)
        if sql.endswith("limit 0"):
            return [(spell("p"), double), (spell("y"), integer)], []
        answer = self.answer(sql) if callable(self.answer) else self.answer
        return [(spell(name), double) for name in answer], [list(answer.values())] if answer else []

    def ctrl_c(self, sql):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(10)

    def cancel(self):
        self.cancelled = True


class Cursor:
    def __init__(self, run):
        self._run = run

    def execute(self, operation, parameters=None):
        self.description, self._rows = self._run(operation)

    def fetchall(self):
        return self._rows

    def close(self):
        pass


class CancellingCursor(Cursor):
    def __init__(self, run, cancel):
        super().__init__(run)
        self.cancel = cancel


def instance(module, **members):
    return type("StandIn", (SimpleNamespace,), {"__module__": module})(**members)


def bigquery(service):
    def query(sql):
        def result():
            description, rows = service.run(sql, "FLOAT", "INTEGER")
            schema = [SimpleNamespace(name=name, field_type=kind, mode="NULLABLE") for name, kind in description]
            return type("RowIterator", (list,), {"schema": schema})(rows)

        return SimpleNamespace(result=result, cancel=service.cancel)

    return instance("google.cloud.bigquery.client", query=query)


def bigquery_dbapi(service):
    def cursor():
        return Cursor(lambda sql: service.run(sql.replace("%%", "%"), "FLOAT", "INTEGER"))

    return instance("google.cloud.bigquery.dbapi.connection", cursor=cursor, _client=bigquery(service))


def snowflake(service):
    return instance(
        "snowflake.connector.connection", cursor=lambda: Cursor(lambda sql: service.run(sql, 1, 0, str.upper))
    )


def snowpark(service):
    return instance("snowflake.snowpark.session", connection=snowflake(service))


def clickhouse(service):
    running = []

    def query(sql, settings):
        assert not client.query_limit
        running.append(settings["query_id"])
        description, rows = service.run(sql, "Nullable(Float64)", "UInt8")
        types = [SimpleNamespace(name=kind) for _, kind in description]
        return SimpleNamespace(column_names=[name for name, _ in description], column_types=types, result_rows=rows)

    def command(sql, settings):
        if sql == f"kill query where query_id = '{running[-1]}'" and settings["session_id"]:
            service.cancel()

    client = instance("clickhouse_connect.driver.httpclient", query=query, command=command, query_limit=5)
    return client


def clickhouse_dbapi(service):
    def cursor():
        return Cursor(lambda sql: service.run(sql.replace("%%", "%"), "Float64", "UInt8"))

    return instance("clickhouse_connect.dbapi.connection", cursor=cursor, client=clickhouse(service))


def databricks(service):
    def cursor():
        return CancellingCursor(lambda sql: service.run(sql, "double", "bigint"), service.cancel)

    return instance("databricks.sql.client", cursor=cursor)


def athena(service):
    def cursor():
        return CancellingCursor(lambda sql: service.run(sql, "double", "integer"), service.cancel)

    return instance("pyathena.connection", cursor=cursor)


def spark_connect(service):
    tags = []

    def sql(query):
        description, rows = service.run(query, "double", "bigint")
        return SimpleNamespace(dtypes=description, collect=lambda: rows)

    def interrupt(tag):
        if tag in tags:
            service.cancel()

    return instance(
        "pyspark.sql.connect.session", sql=sql, addTag=tags.append, removeTag=tags.remove, interruptTag=interrupt
    )


def redshift(service):
    """Without autocommit, each query begins a transaction, and one that fails spoils it until a rollback."""

    def run(sql):
        if connection.is_aborted:
            raise RuntimeError({"C": "25P02", "M": "current transaction is aborted"})
        connection.in_transaction = connection.is_aborted = True
        answer = service.run(sql, 701, 23)
        connection.is_aborted = False
        return answer

    def rollback():
        connection.in_transaction = connection.is_aborted = False

    connection = instance("redshift_connector.core", cursor=lambda: Cursor(run), rollback=rollback, autocommit=False)
    rollback()
    return connection
