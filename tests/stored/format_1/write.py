"""Wrote the files beside it from synthetic cases, with sqlroc at commit 9d6c61c. Never write them again."""

import random
import subprocess
import sys
from pathlib import Path

import duckdb

FOLDER = Path(__file__).parent
CALLS = {
    "counts": "score-counts --score p --group-by site",
    "rounded_counts": "score-counts --score p --decimals 1",
    "weighted_counts": "score-counts --score p --weight w",
    "counts_of_two_models": "score-counts --score p --score q",
    "isotonic": "fit-isotonic --score p --group-by site",
    "platt": "fit-platt --score p --group-by site",
}

generator = random.Random(1)
lines = ["site,y,p,q,w"]
for number in range(60):
    y = int(generator.random() < 0.4)
    p, q = (round(min(1, max(0, generator.gauss(0.4 + lift * y, 0.2))), 2) for lift in (0.2, 0.1))
    lines.append(f"{['007', '=north'][number % 2]},{'' if number == 9 else y},{p},{q},{generator.choice([0.5, 1, 4])}")
(FOLDER / "cases.csv").write_text("\n".join(lines) + "\n")

for name, call in CALLS.items():
    macro, *options = call.split()
    command = [sys.executable, "-m", "sqlroc", macro, "cases.csv", "--label", "y", *options]
    subprocess.run([*command, "--output", f"{name}.csv"], cwd=FOLDER, check=True)
    query = subprocess.run([*command, "--sql"], cwd=FOLDER, check=True, capture_output=True, text=True).stdout
    duckdb.sql(f"set file_search_path = '{FOLDER}'; copy ({query}) to '{FOLDER / name}.parquet'")
