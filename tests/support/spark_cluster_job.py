"""Evaluates a CSV of label and score on two executor processes. A process can hold only one Spark context."""

import json
import os
import sys
from pathlib import Path

import pyspark

import sqlroc
from support import servers

os.environ.setdefault("SPARK_HOME", str(Path(pyspark.__file__).parent))
os.environ.setdefault("SPARK_SCALA_VERSION", "2.13")
with servers.scratch_folder() as work:
    os.environ["SPARK_WORKER_DIR"] = str(work)
    settings = {"spark.sql.shuffle.partitions": "8", "spark.scheduler.minRegisteredResourcesRatio": "1"}
    with servers.spark("local-cluster[2,1,1024]", **settings) as session:
        session.read.csv(sys.argv[1], schema="y int, s double").createTempView("scored")
        ev = sqlroc.evaluate_table("scored", connection=session, score="s", label="y", plan="ranges")
        centred = ev.roc_auc(score=sqlroc.expr("s - 0.5"))
        sizes = "select count(*) as n from sqlroc_per_score group by score_range"
        stages = centred.sql.rpartition("\nselect")[0]
        outcome = {
            "aucs": [ev.auc, centred["auc"]],
            "largest_range": session.sql(f"{stages} select max(n) from ({sizes})").first()[0],
            # The driver is listed too.
            "executors": len(session.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) - 1,
        }
print(json.dumps(outcome))
