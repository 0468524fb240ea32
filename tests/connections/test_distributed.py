"""On distributed engines the running sums are split by range of scores, so no worker sees them all."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import sqlroc

TYPES = {"y": "whole", "s": "double"}


def explained(warehouse, plan, explain):
    table = warehouse.table(TYPES, [[1, 0.9], [0, 0.7]])
    sql = sqlroc.render("summary", table, score="s", label="y", dialect=warehouse.dialect, plan=plan)
    (text,) = warehouse.fetch(f"{explain} {sql}")[0].values()
    return text


@pytest.mark.engines("spark")
@pytest.mark.parametrize(("plan", "is_split"), [("auto", True), ("group", False)])
def test_sparks_windows_over_scores_are_split_by_range(warehouse, plan, is_split):
    windows = re.findall(
        r"windowspecdefinition\(score_range#\d+, score#\d+ DESC", explained(warehouse, plan, "explain")
    )
    assert bool(windows) == is_split


@pytest.mark.engines("trino")
@pytest.mark.parametrize(("plan", "is_split"), [("auto", True), ("group", False)])
def test_trinos_windows_over_scores_are_split_by_range(warehouse, plan, is_split):
    fragments = explained(warehouse, plan, "explain (type distributed)").split("Fragment ")
    running = [fragment for fragment in fragments if re.search(r"Window\[.*orderBy = \[\S+ DESC NULLS FIRST", fragment)]
    assert (
        any(re.match(r"\d+ \[HASH\].*Window\[partitionBy = .[^\n]*DESC", part, re.DOTALL) for part in running)
        == is_split
    )


@pytest.mark.integration
def test_skewed_scores_on_several_spark_executors(tmp_path):
    generator = np.random.default_rng(0)
    y = generator.integers(0, 2, 200_000)
    # Nearly all scores lie within a billionth of 0.5, beside outliers and a spike. Less 0.5, they spread over ranges.
    s = 0.5 + 1e-10 * (generator.normal(size=len(y)) + y)
    s[:1000], s[1000:30_000] = generator.standard_cauchy(1000) * 1e9, 0
    np.savetxt(tmp_path / "scored.csv", np.c_[y, s], fmt=["%d", "%.17g"], delimiter=",")
    job = [sys.executable, "-m", "support.spark_cluster_job", str(tmp_path / "scored.csv")]
    done = subprocess.run(job, cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=600, check=True)
    outcome = json.loads(done.stdout.splitlines()[-1])
    assert outcome["aucs"] == pytest.approx([roc_auc_score(y, s), roc_auc_score(y, s - 0.5)], abs=1e-12)
    assert outcome["executors"] == 2
    assert outcome["largest_range"] < 0.02 * len(np.unique(s))
