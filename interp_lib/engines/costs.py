"""Rough times for each engine, good to a factor of about two. They only ever pick the engine."""

import sys
from importlib import import_module
from typing import Literal

from interp_lib.engines.threads import is_on_disk, n_cores
from interp_lib.inputs.job import Job
from interp_lib.trees.model import Outline

Question = Literal["averages", "averages_at_rows", "curves", "outputs", "shuffled"]

SECONDS_TO_LOAD = 0.5
SECONDS_TO_COMPILE = 4.0
SECONDS_TO_CHECK = 0.004

# Nanoseconds on one core: for a row to pass one level of one tree in `predict`, and to read a node.
PREDICT_LEVEL = {"catboost": 0.1, "xgboost": 1.3}
READ_NODE = {"lightgbm": 600, "xgboost": 300}


def seconds_by_predict(job: Job, trees: Outline, passes: int) -> float:
    walking = trees.trees * trees.depth * PREDICT_LEVEL.get(trees.library, 4) / n_cores()
    copying = 10 * len(job.table.features)
    return 1e-9 * passes * job.table.n_rows * (walking + copying)


def seconds_by_trees(job: Job, trees: Outline, question: Question, passes: int) -> float:
    n_rows, n_nodes = job.table.n_rows, 2 * trees.trees * trees.leaves
    if _kernel_for(question, trees) == "boxes":
        # Bit sets cost by the node, but a few rows reach only a few nodes.
        walking = min(n_nodes * (60 + n_rows / 20), 2000 * n_rows * trees.trees)
        is_by_row = question == "curves" or job.model.scale == "probability"
        walking += is_by_row * n_rows * (10 * trees.trees + 10 * passes)
        walking *= len(job.table.features) if question == "averages_at_rows" else 1
    elif _kernel_for(question, trees) == "leaf_bits":
        walking = (
            n_rows * trees.trees * (0.4 if trees.library == "catboost" else 1.5) * (passes + 8)
        )
    else:
        walking = n_rows * trees.trees * trees.depth * (passes + 4)
    reading = n_nodes * READ_NODE.get(trees.library, 25) + 2e5 * len(job.table.features)
    return SECONDS_TO_CHECK + 1e-9 * (reading + walking / n_cores())


def seconds_to_start(question: Question, trees: Outline, worth: float) -> float:
    """What the first use of the kernel costs. numba is imported only if it may be `worth` it."""
    name = f"interp_lib.engines.kernels.{_kernel_for(question, trees)}"
    if name not in sys.modules and worth < SECONDS_TO_LOAD:
        return SECONDS_TO_LOAD
    kernel = import_module(name).add_trees
    if kernel.signatures:
        return 0.0
    return SECONDS_TO_LOAD if is_on_disk(kernel) else SECONDS_TO_COMPILE


def _kernel_for(question: Question, trees: Outline) -> str:
    if question not in ("outputs", "shuffled"):
        return "boxes"
    return "leaf_bits" if trees.leaves <= 64 else "detours"
