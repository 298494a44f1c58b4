"""Time and memory of one call."""

import time
import tracemalloc
from collections.abc import Callable
from statistics import median
from typing import Any

MOST_RUNS = 7
ENOUGH_SECONDS = 1.5
# OpenMP threads keep spinning after a call, and would take cores from whatever is timed next.
SECONDS_TO_SETTLE = 0.05


def seconds(call: Callable[[], Any]) -> tuple[float, Any]:
    """The median time of up to seven runs, and the answer."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
        time.sleep(SECONDS_TO_SETTLE)
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return median(times), answer


def peak_megabytes(call: Callable[[], Any]) -> float:
    """What Python and NumPy allocate. A model library's own memory is not seen."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
