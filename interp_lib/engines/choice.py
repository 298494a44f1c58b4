"""Pick the engine for a job."""

from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from interp_lib.engines import costs
from interp_lib.engines.base import Engine
from interp_lib.engines.costs import Question
from interp_lib.engines.predict import PredictEngine
from interp_lib.inputs.checks import check_choice
from interp_lib.inputs.job import Job
from interp_lib.inputs.table import Columns
from interp_lib.trees.ensemble import UnsupportedTrees
from interp_lib.trees.model import describe

if TYPE_CHECKING:
    from interp_lib.engines.trees import TreeEngine

EngineName = Literal["auto", "trees", "predict"]

# Seconds that a compiled kernel would have saved so far. Many middling jobs repay it too.
_savings: dict[Question, float] = defaultdict(float)


def choose_engine(
    job: Job,
    engine: EngineName,
    *,
    question: Question,
    passes: int,
    values: Columns | None = None,
    n_jobs: int | None = None,
) -> Engine:
    """The engine to ask `question`, which costs `predict` that many passes over the rows.

    `values` are the new values that columns will take, so that the trees can be checked on them.
    """
    check_choice("engine", engine, ("auto", "trees", "predict"))
    if engine == "trees":
        return _tree_engine(job, values, n_jobs)
    trees = trees_if_quicker(job, question, passes, values, n_jobs) if engine == "auto" else None
    return trees or PredictEngine(job, n_jobs)


def trees_if_quicker(
    job: Job,
    question: Question,
    passes: int,
    values: Columns | None = None,
    n_jobs: int | None = None,
) -> "TreeEngine | None":
    """The tree engine, if it would finish sooner and gives this model's own outputs."""
    if _are_trees_quicker(job, question, passes):
        with suppress(UnsupportedTrees):
            return _tree_engine(job, values, n_jobs)
    return None


def _tree_engine(job: Job, values: Columns | None, n_jobs: int | None) -> "TreeEngine":
    from interp_lib.engines.trees import TreeEngine

    return TreeEngine(job, values or {}, n_jobs)


def _are_trees_quicker(job: Job, question: Question, passes: int) -> bool:
    trees = describe(job.model.estimator)
    if trees is None:
        return False
    saving = costs.seconds_by_predict(job, trees, passes)
    saving -= costs.seconds_by_trees(job, trees, question, passes)
    if saving <= 0:
        return False
    _savings[question] += saving
    return _savings[question] > costs.seconds_to_start(question, trees, _savings[question])
