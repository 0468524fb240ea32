"""How every contestant is timed."""

import time

import numpy as np

SECONDS_OF_REPEATS = 0.6
LONGEST_TO_REPEAT = 4
MOST_REPEATS = 200


def measure(call):
    """The best of several runs, and the sum of each column of the answer."""
    times = []
    while len(times) < MOST_REPEATS and sum(times) < (SECONDS_OF_REPEATS if times[1:] else LONGEST_TO_REPEAT):
        answer = None
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return {"seconds": min(times), "answer": [float(np.nansum(np.asarray(values, dtype=float))) for values in answer]}
