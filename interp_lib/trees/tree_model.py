"""A fitted tree model with its preprocessing: from the user's columns to the Ensemble."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Column, Lookup, UnsupportedStep, apply_columns
from interp_lib.inputs.table import Columns, Rows, Table
from interp_lib.inputs.values import RefusedValue
from interp_lib.models.model import Model
from interp_lib.models.pipeline import Traced, trace_exactly
from interp_lib.trees.ensemble import Ensemble, Feature, Outline, UnsupportedTrees

CHUNK_ROWS = 2**16


@dataclass(frozen=True)
class TreeModel:
    """The trees, and how the user's columns become the encoded matrix that they split.

    Encoded column j is input j of the final estimator: the pipeline makes it as
    `traced.columns[j]` says, and the library then reads it as `features[j]` says.
    """

    ensemble: Ensemble
    features: Sequence[Feature]
    traced: Traced

    @cached_property
    def sources(self) -> np.ndarray:
        """For each encoded column, the position of the user's column that it comes from."""
        return np.array([column.source for column in self.traced.columns], dtype=np.intp)

    def made_from(self, position: int) -> list[int]:
        """The encoded columns that come from one of the user's."""
        return self._made.get(position, [])

    def reads_levels(self, j: int) -> bool:
        """Whether encoded column j depends on which level a value is, and not on its size."""
        return self.features[j].levels is not None or bool(self.traced.columns[j].first(Lookup))

    def takes(self, position: int, values: Any) -> bool:
        try:
            self.encode(position, values)
        except UnsupportedTrees:
            return False
        return True

    def encode(self, position: int, values: Any) -> np.ndarray:
        """Encode values of one user's column, as (values, encoded columns from that source).

        Raises UnsupportedTrees for a value that the model itself would refuse.
        """
        dtype = getattr(values, "dtype", None)
        if isinstance(dtype, pd.CategoricalDtype | pd.StringDtype):
            rows, distinct = pd.factorize(values, use_na_sentinel=False)
            return self._encode(position, distinct)[rows]
        return self._encode(position, values)

    def _encode(self, position: int, values: Any) -> np.ndarray:
        made = self.made_from(position)
        columns = [self.traced.columns[j] for j in made]
        columns += [self.traced.checks[j] for j in self._checked.get(position, [])]
        encoded = np.empty((len(made), len(values)))
        try:
            results = apply_columns(columns, values) if columns else []
            for row, j in enumerate(made):
                encoded[row] = self.features[j].encode(results[row])
        except RefusedValue as error:
            name = self.traced.sources[position]
            raise UnsupportedTrees(f"Column {name!r} cannot be used: {error}.") from error
        return encoded.T

    @cached_property
    def _made(self) -> dict[int, list[int]]:
        return _by_source(self.traced.columns)

    @cached_property
    def _checked(self) -> dict[int, list[int]]:
        return _by_source(self.traced.checks)


class EncodedTable:
    """The user's table as the numbers that the splits test.

    It holds at most one number for each cell of the table, however wide a one-hot encoding is.
    Making one raises UnsupportedTrees if the table has a value that the model would refuse.
    """

    def __init__(self, trees: TreeModel, table: Table) -> None:
        self.trees, self.n_rows = trees, table.n_rows
        self.positions = {name: position for position, name in enumerate(table.features)}
        self.lines = {name: trees.made_from(at) for name, at in self.positions.items()}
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

    def blocks(self) -> Iterator[np.ndarray]:
        """All rows, a few at a time, as (rows, encoded columns)."""
        size = max(1, 16 * CHUNK_ROWS // len(self.trees.sources))
        return (self.matrix(slice(at, at + size)).T for at in range(0, self.n_rows, size))

    def _encode(self, name: Hashable, values: pd.Series) -> np.ndarray:
        return self.trees.encode(self.positions[name], values).T

    def _is_unchanged(self, name: Hashable, values: pd.Series) -> bool:
        """Whether a long column is its own encoding, which spares a copy of it."""
        is_plain = isinstance(values.dtype, np.dtype) and values.dtype.kind in "iuf"
        if len(values) <= CHUNK_ROWS or not is_plain:
            return False
        chunks = (values.iloc[at : at + CHUNK_ROWS] for at in range(0, len(values), CHUNK_ROWS))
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


def read_trees(model: Model, table: Table | None = None) -> TreeModel:
    """Read a tree model, bare or behind search wrappers and column-wise preprocessing.

    Only the table's dtypes are used: they decide the precision of scalers, and which columns a
    booster reads as categories.
    """
    with reader_of(model) as reader:
        traced = trace_exactly(model.given, table)
        ensemble, features = reader.read(model.estimator, traced)
    return TreeModel(ensemble, features, traced)


def outline_of(model: Model) -> Outline:
    with reader_of(model) as reader:
        return reader.outline(model.estimator)


@contextmanager
def reader_of(model: Model) -> Iterator[ModuleType]:
    """Readers rely on private layouts. If a release changes one, `predict` must still work."""
    if model.tree_reader is None:
        raise UnsupportedTrees(
            "Expected a tree model of a supported library, with no predict of its own beyond its "
            f"trees, but got {model.name}."
        )
    try:
        yield import_module(f"interp_lib.trees.readers.{model.tree_reader}")
    except UnsupportedTrees:
        raise
    except UnsupportedStep as error:
        raise UnsupportedTrees(str(error)) from error
    except Exception as error:
        raise UnsupportedTrees(
            f"The trees of this {model.name} cannot be read: {error!r}"
        ) from error


def _by_source(columns: Sequence[Column]) -> dict[int, list[int]]:
    places: dict[int, list[int]] = {}
    for place, column in enumerate(columns):
        places.setdefault(column.source, []).append(place)
    return places
