"""Starts throwaway database servers on 127.0.0.1. `.ci/run` installs the programs."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

TOOLS = Path(os.environ.get("SQLROC_TOOLS", Path.home() / ".cache" / "sqlroc"))
AS_ROOT = os.geteuid() == 0


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if found is None:
        raise RuntimeError(f"{name} is not installed; .ci/run shows how to get it")
    return found


@contextmanager
def scratch_folder(owner=None):
    with tempfile.TemporaryDirectory(prefix="sqlroc-test-") as folder:
        if owner:
            shutil.chown(folder, owner)
        yield Path(folder)


@contextmanager
def serving(command, folder, is_ready, seconds=300, **options):
    """Runs a server until the block ends. `is_ready` raises while it is not."""
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT, **options)
    try:
        deadline = time.monotonic() + seconds
        while True:
            try:
                is_ready()
                break
            except Exception:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()[-3000:]}") from None
                time.sleep(0.2)
        yield
    finally:
        # PostgreSQL would wait for its clients after a plain SIGTERM.
        process.send_signal(2 if "postgres" in Path(command[0]).name else 9)
        process.wait()


@contextmanager
def postgres():
    """Yields a URL. PostgreSQL refuses to run as root."""
    import psycopg

    folders = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)  # noqa: PTH207
    user, port = "nobody" if AS_ROOT else None, free_port()
    url = f"postgresql://sqlroc@127.0.0.1:{port}/postgres"
    with scratch_folder(user) as folder:
        create = [
            program("initdb", *folders),
            "-D",
            "data",
            "-U",
            "sqlroc",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "-N",
        ]
        subprocess.run(create, cwd=folder, user=user, check=True, capture_output=True)
        command = [
            program("postgres", *folders),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
            "-k",
            "",
            "-F",
        ]
        with serving(command, folder, lambda: psycopg.connect(url).close(), user=user):
            yield url


@contextmanager
def mysql(flavour):
    """Yields the URL of MySQL or MariaDB."""
    import pymysql

    port = free_port()

    def create_database():
        with pymysql.connect(host="127.0.0.1", port=port, user="root") as connection:
            connection.cursor().execute("create database sqlroc character set utf8mb4")

    with scratch_folder() as folder:
        shared = ["--no-defaults", f"--datadir={folder / 'data'}", *(["--user=root"] if AS_ROOT else [])]
        listening = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder / 'socket'}"]
        if flavour == "mysql":
            server = program("mysqld", TOOLS / "mysql" / "bin")
            subprocess.run([server, *shared, "--initialize-insecure"], check=True, capture_output=True)
            command = [server, *shared, *listening, "--mysqlx=OFF"]
        else:
            (folder / "data").mkdir()
            command = [program("mariadbd", "/usr/sbin"), *shared, *listening, "--skip-grant-tables"]
        with serving(command, folder, create_database):
            yield f"{flavour}://root@127.0.0.1:{port}/sqlroc"


@contextmanager
def trino():
    """Yields a URL, with the memory connector as its catalog."""
    import trino

    port = free_port()
    settings = {
        "config.properties": [
            "coordinator=true",
            "failure-detector.enabled=false",
            "node.environment=test",
            "node.internal-address=127.0.0.1",
            "node.bind-ip=127.0.0.1",
            f"http-server.http.port={port}",
            f"discovery.uri=http://127.0.0.1:{port}",
            "plugin.dir={folder}/plugins",
        ],
        "catalog/memory.properties": ["connector.name=memory"],
    }
    home = TOOLS / "trino" / "opt" / "trino-server"

    def run_a_query():
        cursor = trino.dbapi.connect("127.0.0.1", port, user="sqlroc").cursor()
        cursor.execute("create table if not exists memory.default.ready as select 1 as one").fetchall()
        # A table can be written some seconds before any node offers to read it.
        cursor.execute("select one, count(*) from memory.default.ready group by one").fetchall()

    with scratch_folder() as folder:
        (folder / "etc" / "catalog").mkdir(parents=True)
        (folder / "plugins").mkdir()
        (folder / "plugins" / "memory").symlink_to(home / "plugin" / "memory")
        for name, lines in settings.items():
            (folder / "etc" / name).write_text("\n".join(lines).format(folder=folder))
        command = [
            program("java", TOOLS / "trino" / "bin"),
            "-Xmx3G",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseParallelGC",
            "-XX:ReservedCodeCacheSize=400M",
            "-Djdk.attach.allowAttachSelf=true",
            "-cp",
            f"{home}/lib/*",
            "-Dconfig=etc/config.properties",
            "io.trino.server.TrinoServer",
        ]
        with serving(command, folder, run_a_query):
            yield f"trino://sqlroc@127.0.0.1:{port}/memory/default"


@contextmanager
def spark(master="local[2]", **settings):
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    from pyspark.sql import SparkSession

    with scratch_folder() as folder:
        builder = SparkSession.builder.master(master)
        defaults = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",
            "spark.driver.memory": "3g",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": str(folder),
        }
        for name, value in (defaults | settings).items():
            builder = builder.config(name, value)
        session = builder.getOrCreate()
        try:
            yield session
        finally:
            session.stop()
