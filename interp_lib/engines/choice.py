"""Pick the engine for a job, from rough times that are good to a factor of about two."""

import sys
from collections import defaultdict
from typing import Literal

from interp_lib.engines.base import Engine
from interp_lib.engines.predict import PredictEngine
from interp_lib.engines.threads import load, n_cores
from interp_lib.inputs.checks import check_choice
from interp_lib.inputs.table import Columns, Table
from interp_lib.models.model import Predictor
from interp_lib.trees.ensemble import Outline, UnsupportedTrees
from interp_lib.trees.tree_model import outline_of

EngineName = Literal["auto", "trees", "predict"]
Question = Literal["averages", "averages_at_rows", "curves", "outputs", "shuffled"]

SECONDS_TO_LOAD = 0.5
SECONDS_TO_COMPILE = 4.0
SECONDS_TO_CHECK = 0.004
# Seconds that a compiled kernel would have saved so far. Many middling jobs repay it too.
_savings: dict[Question, float] = defaultdict(float)


def choose_engine(
    predictor: Predictor,
    table: Table,
    engine: EngineName,
    n_jobs: int | None,
    question: Question,
    passes: int,
    values: Columns | None = None,
) -> Engine:
    """The engine to ask `question`, which costs `predict` that many passes over the rows.

    `values` are the new values that columns will take, so that the trees can be checked on them.
    """
    check_choice("engine", engine, ("auto", "trees", "predict"))
    reason = None if engine == "predict" else "For a job of this size, predict is quicker."
    try:
        is_open = engine == "auto"
        if engine == "trees" or (
            is_open and _are_trees_quicker(predictor, table, question, passes)
        ):
            on_grids = question not in ("outputs", "shuffled")
            return load("trees").TreeEngine(predictor, table, values or {}, n_jobs, on_grids)
    except UnsupportedTrees as error:
        if engine == "trees":
            raise
        reason = str(error) if predictor.model.tree_reader else "The model has no trees to read."
    return PredictEngine(predictor, n_jobs, reason)


def _are_trees_quicker(predictor: Predictor, table: Table, question: Question, passes: int) -> bool:
    trees = outline_of(predictor.model)
    is_by_row = question == "curves" or predictor.scale == "probability"
    saving = seconds_by_predict(table, trees, passes)
    saving -= seconds_by_trees(table, trees, question, passes, is_by_row)
    if saving <= 0:
        return False
    _savings[question] += saving
    return _savings[question] > seconds_to_start(question, trees, _savings[question])


def seconds_by_predict(table: Table, trees: Outline, passes: int) -> float:
    walking = trees.trees * trees.depth * trees.ns_to_step / n_cores()
    copying = 10 * len(table.features)
    return 1e-9 * passes * table.n_rows * (walking + copying)


def seconds_by_trees(
    table: Table, trees: Outline, question: Question, passes: int, is_by_row: bool
) -> float:
    n_rows, n_nodes = table.n_rows, 2 * trees.trees * trees.leaves
    if _kernel_for(question, trees) == "boxes":
        # Bit sets cost by the node, but a few rows reach only a few nodes.
        walking = min(n_nodes * (60 + n_rows / 20), 2000 * n_rows * trees.trees)
        walking += is_by_row * n_rows * (10 * trees.trees + 10 * passes)
        walking *= len(table.features) if question == "averages_at_rows" else 1
    elif _kernel_for(question, trees) == "small_trees":
        walking = n_rows * trees.trees * (0.4 if trees.is_symmetric else 1.5) * (passes + 8)
    else:
        walking = n_rows * trees.trees * trees.depth * (passes + 4)
    reading = n_nodes * trees.ns_to_read + 2e5 * len(table.features)
    return SECONDS_TO_CHECK + 1e-9 * (reading + walking / n_cores())


def seconds_to_start(question: Question, trees: Outline, worth: float) -> float:
    """What the first use of the kernel costs. numba is imported only if it may be `worth` it."""
    name = f"kernels.{_kernel_for(question, trees)}"
    if f"interp_lib.engines.{name}" not in sys.modules and worth < SECONDS_TO_LOAD:
        return SECONDS_TO_LOAD
    kernel = load(name).add_trees
    if kernel.is_loaded:
        return 0.0
    return SECONDS_TO_LOAD if kernel.is_on_disk else SECONDS_TO_COMPILE


def _kernel_for(question: Question, trees: Outline) -> str:
    if question not in ("outputs", "shuffled"):
        return "boxes"
    return "small_trees" if trees.leaves <= 64 else "large_trees"
