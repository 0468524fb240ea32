"""Times some cases of one place, and prints a line of JSON for each shape: worker SEED SHRINK CASE_NUMBER..."""

import json
import os
import resource
import sys
import traceback
import warnings
from functools import partial
from pathlib import Path

from benchmarks.cases import CASES, Monitor
from benchmarks.places import open_place, python
from benchmarks.shapes import drawn
from benchmarks.timing import measure

MEMORY_CAP = 12 * 2**30
MONITORS = Path(os.environ.get("SQLROC_MONITORS", Path(sys.prefix, "monitors")), "bin", "python")


def timed(contestant, place):
    """None if it fails."""
    try:
        if isinstance(contestant, Monitor):
            output = python(
                "-W", "ignore", "-m", "benchmarks.monitors", *contestant, place.parquet, interpreter=MONITORS
            )
            return json.loads(output.splitlines()[-1])
        return measure(partial(contestant, place))
    except Exception:
        traceback.print_exc(-2)
        return None


def main(seed, shrink, *numbers):
    with open_place(CASES[numbers[0]].place) as place:
        for size in sorted({CASES[number].size for number in numbers}):
            for shape in drawn(seed):
                due = [number for number in numbers if CASES[number].size == size and shape.kind in CASES[number].kinds]
                if due:
                    place.hold(shape.frame(max(size // shrink, 1000)))
                for number in due:
                    ours = timed(CASES[number].ours, place)
                    theirs = {name: timed(peer, place) for name, peer in CASES[number].peers.items()}
                    facts = {"case": number, "kind": shape.kind, "rows": len(place.frame)}
                    print(json.dumps(facts | {"ours": ours, "theirs": theirs}), flush=True)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    warnings.simplefilter("ignore")
    main(*map(int, sys.argv[1:]))
