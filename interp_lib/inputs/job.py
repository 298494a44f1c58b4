"""A model, a table and weights, checked and lined up with each other."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from interp_lib.inputs.columns import table_for
from interp_lib.inputs.model import Model, Response, as_model
from interp_lib.inputs.rows import as_weights
from interp_lib.inputs.table import Table


@dataclass(frozen=True)
class Job:
    model: Model
    table: Table
    weights: np.ndarray | None = None

    @property
    def shares(self) -> np.ndarray:
        """Each row's part in an average. They add up to 1."""
        if self.weights is None:
            return np.full(self.table.n_rows, 1 / self.table.n_rows)
        return self.weights / self.weights.sum()

    def take(self, rows: np.ndarray) -> "Job":
        weights = None if self.weights is None else self.weights[rows]
        return Job(self.model, self.table.take(rows), weights)


def prepare(
    model: Any,
    X: Any,
    *,
    target: Any = None,
    response: Response = "probability",
    sample_weight: Any = None,
) -> Job:
    adapter = as_model(model, target=target, response=response)
    table = table_for(model, X)
    return Job(adapter, table, as_weights(sample_weight, table))
