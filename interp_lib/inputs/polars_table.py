"""A polars table. Columns cross to pandas and back one at a time, which needs no PyArrow."""

from collections.abc import Hashable
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from narwhals.dependencies import is_polars_dataframe

from interp_lib.inputs.table import Columns, Rows, Table

__all__ = ["PolarsTable", "is_polars_dataframe"]


class PolarsTable(Table):
    def __init__(self, frame: Any) -> None:
        super().__init__(nw.from_native(frame, eager_only=True), frame.columns)

    def column(self, name: Hashable) -> pd.Series:
        return _to_pandas(self.data[name]).rename(name)

    def _rows(self, rows: np.ndarray) -> Any:
        return self.data[rows]

    def _batch(self, rows: Rows, replaced: Columns) -> Any:
        new = [_to_polars(values, self.data[name]) for name, values in replaced.items()]
        return self.data[rows, self.features].with_columns(new).to_native()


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
