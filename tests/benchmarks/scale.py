"""200 million distinct scores from Parquet, under a memory limit of 2 GB: PYTHONPATH=tests python -m benchmarks.scale

The scores are a shuffle of 0 ... n - 1, and those that leave 0, 1 or 2 when divided by 10 are positive,
so the answers are known in closed form.
"""

import math
import resource
import tempfile
import time

import duckdb

import sqlroc

SIZE = 200_000_000
SHUFFLER = 2_654_435_761
# A positive beats the negatives of every lower block of ten, and no others.
AUC = (1 - 10 / SIZE) / 2

with (
    tempfile.TemporaryDirectory() as folder,
    duckdb.connect(config={"memory_limit": "2GB", "temp_directory": folder}) as connection,
):
    ranks = f"select i * {SHUFFLER} % {SIZE} as rank from range({SIZE}) as numbers (i)"
    path = f"{folder}/scored.parquet"
    connection.sql(f"select rank / {SIZE} as p, rank % 10 < 3 as y from ({ranks})").write_parquet(path)
    ev = sqlroc.evaluate_table(path, connection=connection, score="p", label="y")
    for name, result, is_right in [
        ("exact AUC", ev.roc_auc(), lambda row: math.isclose(row["auc"], AUC, rel_tol=1e-12)),
        ("digits=4", ev.roc_auc(digits=4), lambda row: abs(row["auc"] - AUC) <= row["auc_error_bound"]),
        ("lift_table", ev.lift_table(), lambda row: row["positives"] == 3 * SIZE // 100),
    ]:
        start = time.perf_counter()
        assert all(map(is_right, result.rows())), name
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{name}: {time.perf_counter() - start:.1f} s, peak so far {peak:,.0f} MB")
