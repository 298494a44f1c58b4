"""The user's table as the numbers that the trees' splits test."""

from collections.abc import Hashable
from copy import copy

import numpy as np
import pandas as pd

from interp_lib.engines.batches import slices
from interp_lib.inputs.table import Columns, Rows, Table
from interp_lib.trees.model import TreeModel

CHUNK_ROWS = 2**16


class EncodedTable:
    """Holds at most one number for each cell of the table, however wide a one-hot encoding is.

    Making one raises UnsupportedTrees if the table has a value that the model would refuse.
    """

    def __init__(self, trees: TreeModel, table: Table) -> None:
        self.trees, self.n_rows = trees, table.n_rows
        self.positions = {name: position for position, name in enumerate(table.features)}
        self.lines = {
            name: np.flatnonzero(trees.sources == position)
            for name, position in self.positions.items()
        }
        self._stored = {name: self._store(name, table.column(name)) for name in table.features}

    def replacing(self, replaced: Columns) -> "EncodedTable":
        """This table with other values in some columns. A single value stands for all rows."""
        changed = copy(self)
        changed._stored = dict(self._stored)
        for name in self.positions.keys() & replaced.keys():
            numbers, picks = self._store(name, replaced[name])
            if len(replaced[name]) == 1:
                picks = np.broadcast_to(0, self.n_rows)
            changed._stored[name] = numbers, picks
        return changed

    def column(self, name: Hashable, rows: Rows) -> np.ndarray:
        numbers, picks = self._stored[name]
        return numbers[:, rows if picks is None else picks[rows]]

    def matrix(self, rows: slice) -> np.ndarray:
        """These rows, as (encoded columns, rows)."""
        matrix = np.empty((len(self.trees.sources), len(range(self.n_rows)[rows])))
        for name, lines in self.lines.items():
            matrix[lines] = self.column(name, rows)
        return matrix

    def _encode(self, name: Hashable, values: pd.Series) -> np.ndarray:
        return self.trees.encode(self.positions[name], values).T

    def _is_unchanged(self, name: Hashable, values: pd.Series) -> bool:
        """Whether a long column is its own encoding, which spares a copy of it."""
        is_plain = isinstance(values.dtype, np.dtype) and values.dtype.kind in "iuf"
        if len(values) <= CHUNK_ROWS or not is_plain:
            return False
        chunks = (values.iloc[rows] for rows in slices(len(values), CHUNK_ROWS))
        pairs = ((self._encode(name, chunk), chunk.to_numpy()[None]) for chunk in chunks)
        return all(np.array_equal(*pair, equal_nan=True) for pair in pairs)

    def _store(self, name: Hashable, values: pd.Series) -> tuple[np.ndarray, np.ndarray | None]:
        if self._is_unchanged(name, values):
            return values.to_numpy()[None], None
        if len(self.lines[name]) <= 2:
            return self._encode(name, values), None
        # None and NaN can be different levels to an encoder, so objects are told apart by type too.
        keys = pd.factorize(values, use_na_sentinel=False)[0] * 2
        if values.dtype == object:
            keys += np.equal(values.to_numpy(), np.array(None))
        _, first, picks = np.unique(keys, return_index=True, return_inverse=True)
        return self._encode(name, values.take(first)), picks
