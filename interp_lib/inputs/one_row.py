"""One row, in any of the forms in which people hold one."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.table import Table, as_table


def as_row(row: Any) -> Table:
    """A table of one row, from a Series, a mapping, a sequence of values or a one-row table."""
    if isinstance(row, pd.Series | Mapping):
        row = pd.DataFrame([[value for _, value in row.items()]], columns=list(row.keys()))
    elif isinstance(row, list | tuple) or (isinstance(row, np.ndarray) and row.ndim == 1):
        row = np.array([list(row)], dtype=getattr(row, "dtype", object))
    elif not hasattr(row, "shape") or len(row.shape) != 2:
        raise TypeError(f"row must hold one row's values, such as X.iloc[0]; got {row!r}.")
    table = as_table(row)
    if table.n_rows != 1:
        raise ValueError(f"row must be one row, such as X.iloc[0]; got {table.n_rows:,} rows.")
    return table
