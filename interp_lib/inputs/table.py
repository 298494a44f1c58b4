"""One view of the user's table, whichever library it is from."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed, unknown_name
from interp_lib.inputs.values import levels_of

Columns = Mapping[Hashable, pd.Series]
Rows = np.ndarray | slice


class Table(ABC):
    """Reads columns as pandas Series, and makes batches in the form that the model takes.

    `names` are all the user's columns. `features` are those that the model takes, in its order.
    Nothing here writes to the user's data, and every batch is a copy, since models may.
    """

    def __init__(self, data: Any, names: Sequence[Hashable], index: pd.Index | None = None) -> None:
        repeated = [name for name, count in Counter(names).items() if count > 1]
        if repeated:
            raise ValueError(f"X has more than one column named {listed(repeated)}. Rename them.")
        if 0 in data.shape:
            raise ValueError(f"X is empty: it has {data.shape[0]} rows and {len(names)} columns.")
        self.data = data
        self.names = list(names)
        self.features = list(names)
        self.index = index
        self.takes_positions = False

    @property
    def n_rows(self) -> int:
        return len(self.data)

    @property
    def row_labels(self) -> pd.Index:
        return pd.RangeIndex(self.n_rows) if self.index is None else self.index

    @abstractmethod
    def column(self, name: Hashable) -> pd.Series:
        """One column, indexed from 0."""

    @abstractmethod
    def _rows(self, rows: np.ndarray) -> Any: ...

    @abstractmethod
    def _batch(self, rows: Rows, replaced: Columns) -> Any: ...

    def native(self, rows: Rows | None = None, replaced: Columns | None = None) -> Any:
        """The model's input for these row positions; `replaced` has a value for each of them."""
        used = {name: new for name, new in (replaced or {}).items() if name in self.features}
        return self._batch(slice(None) if rows is None else rows, used)

    def take(self, rows: np.ndarray) -> Self:
        part = copy(self)
        part.data, part.index = self._rows(rows), self.row_labels.take(rows)
        return part

    def to_pandas(self) -> pd.DataFrame:
        return pd.DataFrame({name: self.column(name) for name in self.names}, copy=False)

    def find(self, name: Any) -> Hashable:
        """The column that the user means, or an error with the nearest names."""
        if self._has(name):
            return self.names[self.names.index(name)]
        if self.takes_positions and isinstance(name, Integral) and 0 <= int(name) < len(self.names):
            return self.names[int(name)]
        raise unknown_name(name, self.names)

    def find_all(self, names: Any) -> list[Hashable]:
        """The columns for one name, or for several."""
        single = isinstance(names, str) or not isinstance(names, Iterable) or self._has(names)
        found = [self.find(name) for name in ([names] if single else names)]
        if not found or len(set(found)) < len(found):
            raise ValueError(f"Name at least one column, and each only once; got {found}.")
        return found

    def _has(self, name: Any) -> bool:
        return isinstance(name, Hashable) and name in self.names


class PandasTable(Table):
    def __init__(self, frame: pd.DataFrame, index: pd.Index | None = None) -> None:
        super().__init__(frame.reset_index(drop=True), frame.columns.tolist(), index)
        self.gives_arrays = False

    def column(self, name: Hashable) -> pd.Series:
        return self.data[name]

    def _rows(self, rows: np.ndarray) -> pd.DataFrame:
        return self.data.take(rows).reset_index(drop=True)

    def _batch(self, rows: Rows, replaced: Columns) -> Any:
        frame = self.data if self.features == self.names else self.data[self.features]
        batch = frame.iloc[rows].copy() if isinstance(rows, slice) else frame.take(rows)
        batch.index = pd.RangeIndex(len(batch))
        for name, values in replaced.items():
            if values.dtype == np.float64 == frame[name].dtype:
                # In place, the frame stays one block, which a model can read without a copy.
                batch.iloc[:, self.features.index(name)] = values.to_numpy()
            else:
                batch[name] = values.set_axis(batch.index)
        return _as_array(batch) if self.gives_arrays else batch


class ArrayTable(Table):
    def __init__(self, array: np.ndarray) -> None:
        super().__init__(array, range(array.shape[1]))
        self.takes_positions = True

    def column(self, name: Hashable) -> pd.Series:
        values = self.data[:, self.names.index(name)]
        if values.dtype != object:
            return pd.Series(values, name=name, copy=False)
        inferred = pd.Series(values, name=name).infer_objects()
        is_number = pd.api.types.is_numeric_dtype(inferred)
        return inferred if is_number else pd.Series(values, name=name, dtype=object)

    def _rows(self, rows: np.ndarray) -> np.ndarray:
        # `take` is the quickest gather, but copies an array that is not in row order first.
        if self.data.T.flags.c_contiguous:
            return self.data.T.take(rows, axis=1).T
        return self.data.take(rows, axis=0) if self.data.flags.c_contiguous else self.data[rows]

    def _batch(self, rows: Rows, replaced: Columns) -> np.ndarray:
        arrays = {self.names.index(name): new.to_numpy() for name, new in replaced.items()}
        dtype = np.result_type(self.data, *arrays.values())
        batch = self.data[rows] if isinstance(rows, slice) else self._rows(rows)
        batch = batch.astype(dtype, copy=isinstance(rows, slice))
        for position, values in arrays.items():
            batch[:, position] = values
        return batch


def as_table(X: Any) -> Table:
    """Wrap a pandas, polars or NumPy table."""
    if isinstance(X, pd.DataFrame):
        return PandasTable(X, X.index)
    if isinstance(X, np.ndarray) and X.ndim == 2:
        return ArrayTable(np.asarray(X))
    from interp_lib.inputs.polars_table import PolarsTable, is_polars_dataframe

    if is_polars_dataframe(X):
        return PolarsTable(X)
    shape = f" of shape {X.shape}" if hasattr(X, "shape") else ""
    raise TypeError(
        "X must be a pandas or polars DataFrame or a dense two-dimensional NumPy array; "
        f"got {type(X).__name__}{shape}."
    )


def distinct_rows(
    table: Table, groups: Sequence[Sequence[Hashable]]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each group of columns: a row for each of their combinations, and which each row has."""
    codes = {name: levels_of(table.column(name))[0] + 1 for name in set().union(*groups)}
    answers = []
    for group in groups:
        first = of_row = np.zeros(table.n_rows, np.int64)
        for name in group:
            keys = of_row * (table.n_rows + 1) + codes[name]
            _, first, of_row = np.unique(keys, return_index=True, return_inverse=True)
            if len(first) == table.n_rows:
                break
        answers.append((first, of_row))
    return answers


def _as_array(frame: pd.DataFrame) -> np.ndarray:
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in frame.dtypes):
        return np.require(frame.to_numpy(), requirements="W")
    numeric = all(pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes)
    return frame.to_numpy(dtype=float if numeric else object, na_value=np.nan, copy=True)
