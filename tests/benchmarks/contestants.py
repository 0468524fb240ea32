"""Sets a contestant up, outside the timing, and gives the call to time."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from benchmarks import peers

INSTALL_SCRIPT = Path(__file__).parents[2] / "sql" / "duckdb" / "install.sql"


@contextmanager
def contestant(case, name, path):
    """`name` is "sqlroc" or a peer's. The call gives the values of the compared columns."""
    if case.way in ("postgres", "spark"):
        with {"postgres": on_postgres, "spark": on_spark}[case.way](case, name, path) as call:
            yield call
    else:
        yield ours(case, path) if name == "sqlroc" else theirs(case, name, path)


def as_csv(case, path):
    if not path.with_suffix(".csv").exists():
        pl.read_parquet(path, columns=case.columns).write_csv(path.with_suffix(".csv"))
    return path.with_suffix(".csv")


def as_subprocess(*command):
    return lambda: [float(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split(",")[-1])]


def theirs(case, name, path):
    peer = case.peers[name]
    if case.way == "command":
        frame = f"polars.read_parquet({str(path)!r}, columns={case.columns})"
        script = f"import polars; from benchmarks import peers; print(peers.AUC[{name!r}]({frame})[0])"
        return as_subprocess(sys.executable, "-c", script)
    if case.way == "parquet":
        return lambda: peer(pl.read_parquet(path, columns=case.columns))
    if case.way == "csv":
        csv = as_csv(case, path)
        return lambda: peer(pl.read_csv(csv))
    frame = pl.read_parquet(path, columns=case.columns).rechunk()
    return lambda: peer(frame)


def evaluating(case, source, connection=None):
    import sqlroc

    def call():
        ev = sqlroc.evaluate_table(source, connection=connection, **case.arguments)
        table = getattr(ev, case.macro)(**case.options)
        if case.macro.endswith(("_curve", "_metrics", "calibrate")):
            table = table.to_arrow()
            return [table[name] for name in case.compared]
        rows = table.rows()
        return [[row[name] for row in rows] for name in case.compared]

    return call


def ours(case, path):
    import duckdb

    import sqlroc

    if case.way == "command":
        return as_subprocess(
            sys.executable, "-m", "sqlroc", "roc-auc", path, "--score", "p", "--label", "y", "--format", "csv"
        )
    if case.way in ("parquet", "csv"):
        return evaluating(case, path if case.way == "parquet" else as_csv(case, path))
    if case.way == "pandas":
        return evaluating(case, pl.read_parquet(path, columns=case.columns).to_pandas())
    connection = duckdb.connect()
    connection.read_parquet(str(path)).select(*case.columns).create("scored")
    blocks = pl.DataFrame({"min_score": peers.KNOTS[0], "max_score": peers.KNOTS[0], "probability": peers.KNOTS[1]})
    connection.from_arrow(blocks.to_arrow()).create("fit")
    if case.way == "table":
        return evaluating(case, "scored", connection)
    if case.way == "installed":
        connection.execute(INSTALL_SCRIPT.read_text())
        sql = "select auc from sqlroc.roc_auc('scored', score := 'p', label := 'y')"
    else:
        sql = sqlroc.render(case.macro, "scored", **case.arguments)
    return lambda: [connection.execute(sql).fetchone()[-1]]


@contextmanager
def on_postgres(case, name, path):
    import psycopg

    from support import servers

    def export():
        command = ["psql", "-X", url, "-c", "copy scored to stdout (format csv, header)"]
        return pl.read_csv(subprocess.run(command, capture_output=True, check=True).stdout)

    with servers.postgres() as url, psycopg.connect(url, autocommit=True) as connection:
        connection.execute("create table scored (p double precision, y integer)")
        with connection.cursor().copy("copy scored from stdin (format csv, header)") as copy:
            copy.write(as_csv(case, path).read_bytes())
        connection.execute("vacuum analyze scored")
        yield evaluating(case, "scored", connection) if name == "sqlroc" else lambda: case.peers[name](export())


@contextmanager
def on_spark(case, name, path):
    from pyspark.ml.evaluation import BinaryClassificationEvaluator

    from support import servers

    with servers.spark(**{"spark.sql.execution.arrow.pyspark.enabled": "true"}) as session:
        frame = session.read.parquet(str(path)).select("p", "y")
        frame.createTempView("scored")
        if name == "sqlroc":
            yield evaluating(case, "scored", session)
        elif case.peers[name] is None:
            yield lambda: [BinaryClassificationEvaluator(rawPredictionCol="p", labelCol="y", numBins=0).evaluate(frame)]
        else:
            yield lambda: case.peers[name](pl.from_arrow(frame.toArrow()))
