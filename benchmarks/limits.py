"""Start-up, growth with the rows, and the cost of interactions: figures that have no peer."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import interp_lib as il
from benchmarks.measure import peak_megabytes, seconds
from benchmarks.races import CALLS
from benchmarks.workloads import workload

TIMED = """
import time
{before}
start = time.perf_counter()
{timed}
print(time.perf_counter() - start)
"""


def _in_new_process(before: str, timed: str, **environment: str) -> float:
    command = [sys.executable, "-c", TIMED.format(before=before, timed=timed)]
    return float(subprocess.check_output(command, env=os.environ | environment))


def start_up() -> Iterator[str]:
    added = median(_in_new_process("import pandas, sklearn", "import interp_lib") for _ in range(5))
    yield f"import interp_lib, after pandas and scikit-learn: {added:.3f} s"
    work = workload("LightGBM")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "work.pickle"
        path.write_bytes(pickle.dumps((work.model, work.X, work.y)))
        load = (
            f"import pickle, interp_lib as il\nmodel, X, y = pickle.load(open({str(path)!r}, 'rb'))"
        )
        for call in ("main_effects(model, X,", "permutation_importance(model, X, y,"):
            first, later = (
                _in_new_process(load, f"il.{call} engine='trees')", NUMBA_CACHE_DIR=folder)
                for _ in range(2)
            )
            name = call.partition("(")[0]
            yield f"{name}: first call ever {first:.1f} s, first of a later process {later:.2f} s"


def growth() -> Iterator[str]:
    small, large = workload("50 columns", 100_000), workload("50 columns", 1_000_000)
    calls = {name: CALLS[name] for name in ("main_effects", "three features", "ice")}
    calls["permutation_importance, 2 repeats"] = lambda w: il.permutation_importance(
        w.model, w.X, w.y, n_repeats=2
    )
    calls["tree_contributions"] = CALLS["tree_contributions"]
    for name, call in calls.items():
        call(small)
        (short, _), (long, result) = seconds(partial(call, small)), seconds(partial(call, large))
        kept = getattr(getattr(result, "values", None), "nbytes", 0) / 1e6
        yield (
            f"{name}, 1,000,000 x 50: {long:.2f} s, {long / short:.1f} times a tenth of the rows, "
            f"{peak_megabytes(partial(call, large)) - kept:.0f} MB beyond the data and the result"
        )


def interactions() -> Iterator[str]:
    work = workload("LightGBM")
    call = partial(il.interaction_strength, work.model, work.X, max_rows=None)
    call()
    ours, predict = seconds(call)[0], seconds(partial(work.model.predict, work.X))[0]
    yield f"interaction_strength, all rows: {ours:.2f} s, {ours / predict:.0f} times one predict"
