"""One batch, overwritten again and again, for models that predict as fast as a table is copied."""

from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.job import Job
from interp_lib.inputs.table import Columns, Table
from interp_lib.inputs.wrappers import unwrap

# These take any numbers as floats, and neither write to their input nor keep it.
READ_ONLY_ESTIMATORS = (
    "sklearn.linear_model.",
    "sklearn.discriminant_analysis",
    "sklearn.naive_bayes",
    "sklearn.neural_network.",
)
# So do these, but an integer column may be a category to them.
READ_ONLY_BOOSTERS = ("catboost.", "lightgbm.", "xgboost.")
READ_ONLY_STEPS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")


def suits_workbench(job: Job) -> bool:
    final = unwrap(job.model.estimator)[1]
    module = type(final).__module__
    if not module.startswith(READ_ONLY_ESTIMATORS + READ_ONLY_BOOSTERS):
        return False
    if hasattr(final, "estimator_"):
        return False
    for step in job.model.steps:
        is_own = type(step).__module__.startswith("sklearn.")
        if not (is_own and type(step).__name__ in READ_ONLY_STEPS and step.copy):
            return False
    dtypes = {job.table.column(name).dtype for name in job.table.features}
    if module.startswith(READ_ONLY_BOOSTERS) and len(dtypes) > 1:
        return False
    are_plain = all(isinstance(dtype, np.dtype) for dtype in dtypes)
    return are_plain and np.asarray(job.table.native(slice(0, 1))).dtype == np.float64


class Workbench:
    """The table with each row `copies` times. A batch is valid until the next one is made."""

    def __init__(self, table: Table, copies: int) -> None:
        self.table, self.copies = table, copies
        self.places = {name: place for place, name in enumerate(table.features)}
        self.numbers = np.empty((len(self.places), table.n_rows * copies))
        self.changed = set(self.places)
        names = getattr(table.native(slice(0, 1)), "columns", None)
        rows = self.numbers.T
        self._batch = rows if names is None else pd.DataFrame(rows, columns=names, copy=False)

    def batch(self, replaced: Columns) -> Any:
        for name in self.changed - replaced.keys():
            own = self.table.column(name).to_numpy()
            self.numbers[self.places[name]] = own if self.copies == 1 else own.repeat(self.copies)
        self.changed = self.places.keys() & replaced.keys()
        for name in self.changed:
            self.numbers[self.places[name]] = replaced[name].to_numpy()
        return self._batch
