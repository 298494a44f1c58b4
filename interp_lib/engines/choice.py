"""Pick the engine for a job."""

from typing import Literal

from interp_lib.engines.base import Engine
from interp_lib.engines.predict import PredictEngine
from interp_lib.inputs.checks import check_choice
from interp_lib.inputs.job import Job
from interp_lib.inputs.table import Columns

EngineName = Literal["auto", "trees", "predict"]
Question = Literal["averages", "averages_at_rows", "curves", "outputs", "shuffled"]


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
        from interp_lib.engines.trees import TreeEngine

        return TreeEngine(job, values or {}, n_jobs)
    return PredictEngine(job, n_jobs)
