"""Times sqlroc beside its peers and prints a Markdown table. Exits with 1 if an answer differs or is missing."""

import argparse
import json
import math
import os
import random
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from statistics import median

from benchmarks.cases import CASES
from benchmarks.shapes import drawn

SECONDS_FOR_A_PLACE = 900


def trials(options, numbers):
    """The worker's lines. Past its time it is stopped, with the servers that it started."""
    command = [sys.executable, "-m", "benchmarks.worker", *map(str, [options.seed, options.shrink, *numbers])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as worker:
        timer = threading.Timer(SECONDS_FOR_A_PLACE, os.killpg, [worker.pid, signal.SIGKILL])
        timer.start()
        try:
            yield from map(json.loads, worker.stdout)
        except BaseException:
            os.killpg(worker.pid, signal.SIGKILL)
            raise
        finally:
            timer.cancel()


def is_sound(trial):
    """Whether every contestant answered, and all alike. Shows the trial as progress."""
    case, outcomes = CASES[trial["case"]], {"sqlroc": trial["ours"], **trial["theirs"]}
    agrees = all(outcomes.values()) and all(
        math.isclose(a, b, rel_tol=case.tolerance)
        for outcome in outcomes.values()
        for a, b in zip(trial["ours"]["answer"], outcome["answer"], strict=True)
    )
    shown = ", ".join(f"{name} {milliseconds(own['seconds']) if agrees else own}" for name, own in outcomes.items())
    print(f"{'' if agrees else 'FAILED '}{case}; {trial['kind']}: {shown}", file=sys.stderr)
    return agrees


def milliseconds(seconds):
    return f"{seconds * 1000:,.{int(seconds < 0.01)}f}"


def middle(ratios):
    """The median. Between two it is their geometric mean, so that a loss and a win of one size cancel."""
    return math.exp(median(map(math.log, ratios)))


def summed_up(own):
    """A case's median ratio to the fastest peer on each shape, and its row of the table."""
    ours = [trial["ours"]["seconds"] for trial in own]
    fastest = [min((outcome["seconds"], name) for name, outcome in trial["theirs"].items()) for trial in own]
    ratios = [seconds / mine for (seconds, _), mine in zip(fastest, ours, strict=True)]
    names = ", ".join(name for name, _ in Counter(name for _, name in fastest).most_common())
    cells = [CASES[own[0]["case"]], f"{own[0]['rows']:,}", len(own), milliseconds(median(ours)), names]
    cells += [milliseconds(median(seconds for seconds, _ in fastest)), f"{middle(ratios):.2f}", f"{min(ratios):.2f}"]
    return middle(ratios), f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(prog="make bench BENCH_ARGS=", description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="by default, a new one")
    parser.add_argument("--only", default="", help="a regular expression for the rows of the table")
    parser.add_argument("--warehouses", action="store_true", help="also the other engines, which must be installed")
    parser.add_argument("--shrink", type=int, default=1, help="divide every size by this")
    options = parser.parse_args()
    chosen = {}
    for number, case in enumerate(CASES):
        if re.search(options.only, str(case)) and (options.warehouses or case.place == "DuckDB"):
            chosen.setdefault(case.place, []).append(number)
    print(f"Seed {options.seed}:", *drawn(options.seed), sep="\n- ", flush=True)
    sound = [trial for numbers in chosen.values() for trial in trials(options, numbers) if is_sound(trial)]

    rows, ratios, is_whole = [], [], True
    for number in (number for numbers in chosen.values() for number in numbers):
        own = [trial for trial in sound if trial["case"] == number]
        is_whole &= len(own) == len(CASES[number].kinds)
        if own:
            ratio, row = summed_up(own)
            rows.append(row)
            ratios += [] if "our `summary`" in CASES[number].peers else [ratio]
    if ratios:
        losses = sum(ratio < 1 for ratio in ratios)
        print(f"\nMedian ratio {middle(ratios):.2f}; {losses} of {len(ratios)} rows are losses.")
    print("\n| Work | Rows | Shapes | sqlroc ms | Fastest peer | ms | Ratio | Worst |")
    print("| --- | --: | --: | --: | --- | --: | --: | --: |", *rows, sep="\n")
    print("\nEvery answer agreed." if is_whole else "\nSome answers differed, or are missing.")
    return int(not is_whole)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
