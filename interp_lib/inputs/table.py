"""One view of the user's table, whichever library it is from."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from numbers import Integral
from typing import Any, Self

import narwhals as nw
import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed, unknown_name
from interp_lib.inputs.values import Kind, kind_of, levels_of

Columns = Mapping[Hashable, pd.Series]
Rows = np.ndarray | slice


class Table(ABC):
    """Reads columns as pandas Series, and makes batches in the form that the model takes.

    `names` are all the user's columns. `features` are those that the model takes, in its order,
    and `categorical` those that it treats as categories whatever their dtype, with any levels that
    it recorded. Nothing here writes to the user's data: every batch is a copy, since models may.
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
        self.categorical: dict[Hashable, list[Any]] = {}
        self.index = index
        self.weights: np.ndarray | None = None
        self.origin: tuple[Table, np.ndarray] | None = None  # of a part: the whole, and its rows
        self.takes_positions = False
        self._columns: dict[Hashable, pd.Series] = {}

    @property
    def n_rows(self) -> int:
        return len(self.data)

    @property
    def row_labels(self) -> pd.Index:
        return pd.RangeIndex(self.n_rows) if self.index is None else self.index

    @property
    def shares(self) -> np.ndarray:
        """Each row's part in an average. They add up to 1."""
        if self.weights is None:
            return np.full(self.n_rows, 1 / self.n_rows)
        return self.weights / self.weights.sum()

    def kind(self, name: Hashable) -> Kind:
        return "category" if name in self.categorical else kind_of(self.column(name))

    def spread_rows(self, most: int) -> np.ndarray:
        """The positions of at most this many rows, from all over the table."""
        return np.linspace(0, self.n_rows - 1, min(self.n_rows, most)).astype(int)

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
        part.origin, part._columns = (self, rows), {}
        part.weights = None if self.weights is None else self.weights[rows]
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

    def match(
        self, fitted: Sequence[Hashable], needed: Sequence[Hashable], what: str = "X"
    ) -> list[Hashable]:
        """This table's column for each `needed` one of the columns that a model was `fitted` on.

        They go by name, or by position where either side has no names.
        """
        known = by_recorded_name(self.names)
        absent = [name for name in needed if str(name) not in known]
        is_array = isinstance(self, ArrayTable)
        if is_array or (absent and list(fitted) == list(range(len(fitted)))):
            self.check_width(len(fitted))
            known = dict(zip(map(str, fitted), self.names, strict=True))
        elif absent:
            raise ValueError(
                f"The model was fitted on {listed(absent)}, which {what} lacks. It has "
                f"{listed(self.names)}."
            )
        return [known[str(name)] for name in needed]

    def check_width(self, count: int) -> None:
        if count != len(self.names):
            raise ValueError(
                f"The model takes {count} columns, and X has {len(self.names)}. Without names on "
                "both they cannot be matched: pass the columns it was fitted on, in that order."
            )

    def _has(self, name: Any) -> bool:
        return isinstance(name, Hashable) and name in self.names


class PandasTable(Table):
    def __init__(self, frame: pd.DataFrame, index: pd.Index | None = None) -> None:
        super().__init__(frame.reset_index(drop=True), frame.columns.tolist(), index)
        self.gives_arrays = False

    def column(self, name: Hashable) -> pd.Series:
        if name not in self._columns:  # Even a view costs pandas some time to make.
            self._columns[name] = self.data[name]
        return self._columns[name]

    def _rows(self, rows: np.ndarray) -> pd.DataFrame:
        return self.data.take(rows).reset_index(drop=True)

    def _batch(self, rows: Rows, replaced: Columns) -> Any:
        frame = self.data if self.features == self.names else self.data[self.features]
        batch = frame.iloc[rows].copy() if isinstance(rows, slice) else frame.take(rows)
        batch.index = self.row_labels[rows]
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


class PolarsTable(Table):
    """Columns cross to pandas and back one at a time, which needs no PyArrow."""

    def __init__(self, frame: Any) -> None:
        super().__init__(nw.from_native(frame, eager_only=True), frame.columns)

    def column(self, name: Hashable) -> pd.Series:
        return _to_pandas(self.data[name]).rename(name)

    def _rows(self, rows: np.ndarray) -> Any:
        return self.data[rows]

    def _batch(self, rows: Rows, replaced: Columns) -> Any:
        new = [_to_polars(values, self.data[name]) for name, values in replaced.items()]
        return self.data[rows, self.features].with_columns(new).to_native()


def as_table(X: Any) -> Table:
    """Wrap a pandas, polars or NumPy table."""
    if isinstance(X, pd.DataFrame):
        return PandasTable(X, X.index)
    if isinstance(X, np.ndarray) and X.ndim == 2:
        return ArrayTable(np.asarray(X))
    if nw.dependencies.is_polars_dataframe(X):
        return PolarsTable(X)
    if hasattr(X, "toarray"):
        raise TypeError(
            "X is a sparse matrix, and must be dense. To some models an absent cell is missing, "
            "not 0, so pass X.toarray() together with a function that makes it sparse again: "
            "lambda rows: model.predict(scipy.sparse.csr_matrix(rows))."
        )
    shape = f" of shape {X.shape}" if hasattr(X, "shape") else ""
    raise TypeError(
        "X must be a pandas or polars DataFrame or a dense two-dimensional NumPy array; "
        f"got {type(X).__name__}{shape}."
    )


def by_recorded_name(names: Sequence[Hashable]) -> dict[Any, Hashable]:
    """Some models record "a b" as "a_b", and 7 as "7". An exact name wins."""
    rewritten = {str(name).replace(" ", "_"): name for name in names}
    return rewritten | {str(name): name for name in names}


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


def _to_pandas(column: nw.Series) -> pd.Series:
    dtype = column.dtype
    if isinstance(dtype, nw.Enum):
        return pd.Series(pd.Categorical(column.to_list(), list(dtype.categories)))
    if dtype == nw.Categorical:
        return pd.Series(column.to_list(), dtype="category")
    if isinstance(dtype, nw.Datetime) and dtype.time_zone:
        utc = column.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        return pd.Series(utc.to_numpy()).dt.tz_localize("UTC").dt.tz_convert(dtype.time_zone)
    if column.null_count() and (dtype.is_integer() or dtype == nw.Boolean):
        return pd.Series(column.to_list(), dtype=str(dtype).replace("Boolean", "boolean"))
    return pd.Series(column.to_numpy())


def _to_polars(values: pd.Series, like: nw.Series) -> nw.Series:
    missing = values.isna().to_numpy()
    is_float = pd.api.types.is_float_dtype(values)
    # polars tells NaN from null, so a missing number takes the form that the column uses.
    as_null = missing.any() and not (is_float and like.null_count() == 0)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iufb" and not as_null:
        data: Any = values.to_numpy()
    else:
        data = np.where(missing, np.array(None), values.astype(object)).tolist()
    dtype = nw.Float64 if is_float and like.dtype.is_integer() else like.dtype
    return nw.new_series(like.name, data, backend=like.implementation).cast(dtype)
