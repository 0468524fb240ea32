"""Times one contestant on one case, in a process of its own: worker CASE_NUMBER NAME PARQUET."""

import json
import resource
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.cases import CASES
from benchmarks.contestants import contestant

MEMORY_CAP = 14 * 2**30
SECONDS_OF_REPEATS = 8
MOST_REPEATS = 15
LONGEST_TO_REPEAT = 30


def measure(call):
    """The best of several runs. The first few also pay for imports and fresh memory."""
    times = []
    while len(times) < MOST_REPEATS and sum(times) < (SECONDS_OF_REPEATS if times[1:] else LONGEST_TO_REPEAT):
        answer = None
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    sums = [float(np.nansum(np.asarray(values, dtype=float))) for values in answer]
    return {"seconds": min(times), "megabytes": peak / 1024, "answer": sums}


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    with contestant(CASES[int(sys.argv[1])], sys.argv[2], Path(sys.argv[3])) as timed:
        print(json.dumps(measure(timed)))
