"""The questions that a method may ask about a model."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Protocol

import numpy as np
import pandas as pd

from interp_lib.inputs.table import Columns

# These columns take their values from these rows.
Shuffle = tuple[Sequence[Hashable], np.ndarray]


class Engine(Protocol):
    """Every answer is float64, with the model's chosen outputs on its last axis."""

    name: str

    def averages(self, grids: Sequence[Columns]) -> list[np.ndarray]:
        """For each grid, the mean over the rows at each crossing of its columns' values."""

    def averages_at_rows(self, groups: Sequence[Sequence[Hashable]]) -> list[np.ndarray]:
        """For each group of columns, the mean over the rows at each row's own values of them."""

    def curves(self, name: Hashable, values: pd.Series) -> np.ndarray:
        """Each row's output at each value of one column."""

    def outputs(self, replaced: Columns) -> np.ndarray:
        """Each row's output, where each replaced column has a new value for every row."""

    def shuffled(self, shuffles: Iterable[Shuffle], count: int) -> Iterator[np.ndarray]:
        """Each row's output under each of `count` shuffles, which are drawn as they are needed."""
