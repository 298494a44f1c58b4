"""The questions that a method may ask about a model, and how the work is cut into parts."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Protocol

import numpy as np
import pandas as pd

from interp_lib.inputs.table import Columns, Table

Group = Sequence[Hashable]
# These columns take their values from these rows.
Shuffle = tuple[Group, np.ndarray]


class Engine(Protocol):
    """Answers for one `Predictor`. Each question is about the rows and weights of a table.

    Every answer is float64, with the chosen outputs on its last axis.
    """

    name: str
    reason: str | None  # why `predict` runs if the choice was left open, or why the trees were slow

    def averages(self, table: Table, grids: Sequence[Columns]) -> list[np.ndarray]:
        """For each grid, the mean over the rows at each crossing of its columns' values."""

    def averages_at_rows(self, table: Table, groups: Sequence[Group]) -> list[np.ndarray]:
        """For each group of columns, the mean over the rows at each row's own values of them."""

    def curves(self, table: Table, name: Hashable, values: pd.Series) -> np.ndarray:
        """Each row's output at each value of one column."""

    def outputs(self, table: Table, replaced: Columns) -> np.ndarray:
        """Each row's output, where each replaced column has a new value for every row."""

    def shuffled(
        self, table: Table, shuffles: Iterable[Shuffle], count: int, counted: np.ndarray | None
    ) -> Iterator[np.ndarray]:
        """Each row's output under each of `count` shuffles, which are drawn as they are needed.

        For a bagged forest, `counted` (trees, rows) marks the trees to average for each row.
        """


def slices(total: int, most: int, multiple_of: int = 1) -> list[slice]:
    """Cut `total` into the fewest nearly equal parts of at most `most`.

    Their number is a multiple of `multiple_of` where it can be, so that cores finish together.
    """
    parts = -(-total // max(1, most))
    parts = min(total, -(-parts // multiple_of) * multiple_of)
    return [slice(total * part // parts, total * (part + 1) // parts) for part in range(parts)]


def positions(part: slice) -> np.ndarray:
    return np.arange(part.start, part.stop)


def length(part: slice) -> int:
    return part.stop - part.start


def in_lists(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while several := list(islice(remaining, max(1, size))):
        yield several
