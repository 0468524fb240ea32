"""Where the rows live. A place holds one table at a time, `scored`, which sqlroc reads there and a peer exports."""

import subprocess
import sys
from contextlib import closing, contextmanager
from functools import cached_property
from io import BytesIO

import polars as pl

import sqlroc
from benchmarks.peers import KNOTS
from benchmarks.shapes import POSITIVE, with_plain_label
from support import servers
from support.warehouse import SMALL_DATA, open_warehouse


class Place:
    def __init__(self, warehouse, folder):
        self.warehouse, self.connection = warehouse, warehouse.connection
        self.parquet, self.csv = folder / "scored.parquet", folder / "scored.csv"

    def hold(self, frame):
        self.frame, self.positive = frame, POSITIVE if frame.schema["y"] == pl.String else None
        # Between two tied scores, as libraries differ on a score that equals the threshold.
        self.threshold = frame["p"].quantile(0.9) * (1 + 1e-6)
        frame.write_parquet(self.parquet)
        frame.select("p", "y").write_csv(self.csv)
        self.warehouse.execute("drop table if exists scored")
        self.store(frame.select("p", "y"))

    def evaluate(self, source="scored", **inputs):
        inputs = {"score": "p", "label": "y", "positive": self.positive} | inputs
        return sqlroc.evaluate_table(source, connection=self.connection if source == "scored" else None, **inputs)

    def rows(self):
        """What a peer starts from."""
        return with_plain_label(self.export())

    def export(self):
        with closing(self.connection.cursor()) as cursor:
            cursor.execute("select p, y from scored")
            return pl.DataFrame(list(cursor.fetchall()), schema=["p", "y"], orient="row")

    def types(self, frame):
        names = {pl.Float64: "double", pl.Float32: "real", pl.Int32: "integer", pl.Boolean: "boolean"}
        return [names.get(kind, "varchar(16)") for kind in frame.dtypes]


class DuckDB(Place):
    def store(self, frame):
        self.connection.read_parquet(str(self.parquet)).create("scored")

    def export(self):
        """Here a peer has the rows in its own memory already."""
        return self.frame

    @cached_property
    def fit(self):
        blocks = pl.DataFrame({"min_score": KNOTS[0], "max_score": KNOTS[0], "probability": KNOTS[1]})
        self.connection.from_arrow(blocks.to_arrow()).create("fit")
        return "fit"

    def command(self, path):
        options = ["--score", "p", "--label", "y", *(["--positive", POSITIVE] if self.positive else [])]
        return pl.read_csv(BytesIO(python("-m", "sqlroc", "roc-auc", path, *options, "--format", "csv")))["auc"]


class PostgreSQL(Place):
    @cached_property
    def adbc(self):
        from adbc_driver_postgresql import dbapi

        return dbapi.connect(self.warehouse.url, autocommit=True)

    def store(self, frame):
        with self.adbc.cursor() as cursor:
            cursor.adbc_ingest("scored", frame.to_arrow())
        self.warehouse.execute("vacuum analyze scored")

    def export(self):
        with self.adbc.cursor() as cursor:
            cursor.execute("select p, y from scored")
            return pl.from_arrow(cursor.fetch_arrow_table())


class ClickHouse(Place):
    def store(self, frame):
        self.warehouse.execute(f"create table scored engine = Memory as select p, y from file('{self.parquet}')")

    def export(self):
        return pl.read_ipc(self.connection._conn.query("select p, y from scored", "Arrow").bytes())

    def own_auc(self):
        label = f"y = '{POSITIVE}'" if self.positive else "toUInt8(y)"
        return self.warehouse.fetch(f"select arrayAUC(groupArray(p), groupArray({label})) from scored")[0].values()


class MySQL(Place):
    def store(self, frame):
        self.warehouse.execute("create table scored (p {}, y {})".format(*self.types(frame)).replace("real", "float"))
        with self.connection.cursor() as cursor:
            cursor.executemany("insert into scored values (%s, %s)", frame.rows())


class Trino(Place):
    def store(self, frame):
        """A statement may have a million characters, and a long text is parsed far sooner than many values."""
        types = self.types(frame)
        self.warehouse.execute("create table scored (p {}, y {})".format(*types))
        for part in frame.cast(pl.String).iter_slices(25_000):
            lists = ", ".join(f"split('{','.join(column)}', ',')" for column in part)
            typed = "cast(p as {}), cast(y as {})".format(*types)
            self.warehouse.execute(f"insert into scored select {typed} from unnest({lists}) as given (p, y)")


class Spark(Place):
    def store(self, frame):
        self.connection.read.parquet(str(self.parquet)).select("p", "y").createTempView("scored")

    def export(self):
        return pl.from_arrow(self.connection.table("scored").toArrow())

    def own_auc(self):
        from pyspark.ml.evaluation import BinaryClassificationEvaluator

        label = f"y = '{POSITIVE}'" if self.positive else "y"
        numbers = self.connection.sql(f"select cast(p as double) as p, cast({label} as double) as y from scored")
        return [BinaryClassificationEvaluator(rawPredictionCol="p", labelCol="y", numBins=0).evaluate(numbers)]


PLACES = {place.__name__: place for place in (DuckDB, PostgreSQL, ClickHouse, MySQL, Trino, Spark)}


@contextmanager
def open_place(name):
    with (
        servers.scratch_folder() as folder,
        open_warehouse({"PostgreSQL": "postgres"}.get(name, name.lower())) as opened,
    ):
        if name == "Spark":
            # The tests turn off what makes Spark fast on many rows.
            for setting in SMALL_DATA:
                opened.connection.conf.unset(setting)
        yield PLACES[name](opened, folder)


def python(*arguments, interpreter=sys.executable):
    return subprocess.run([interpreter, *arguments], stdout=subprocess.PIPE, check=True).stdout
