"""What comes with the table's rows: outcomes and weights. And one row by itself."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.inputs.table import Table, as_table
from interp_lib.inputs.values import find_levels


def aligned(values: Any, table: Table, argument: str) -> np.ndarray:
    """`values` in the order of the table's rows: by index where both have one."""
    if np.ndim(values) == 0 or len(values) != table.n_rows:
        came = repr(values) if np.ndim(values) == 0 else f"{len(values):,} values"
        raise ValueError(
            f"{argument} must have a value for each of the {table.n_rows:,} rows of X; got {came}."
        )
    if isinstance(values, pd.Series | pd.DataFrame) and table.index is not None:
        values = _by_index(values, table.index, argument)
    return np.array(values)


def as_target(y: Any, table: Table) -> np.ndarray:
    """The true outcomes: one column, or several for a model with several outputs."""
    target = aligned(y, table, "y")
    if pd.isna(target).any():
        raise ValueError(f"y has {pd.isna(target).sum():,} missing values. Drop those rows.")
    if target.ndim == 2 and target.shape[1] == 1:
        target = target[:, 0]
    # Numbers and booleans from nullable or categorical columns can arrive as objects.
    is_boxed = target.dtype == object and not isinstance(target.flat[0], str)
    return np.array(target.tolist()) if is_boxed else target


def true_positions(classes: list[Any], y: np.ndarray) -> np.ndarray:
    """The position of each true label among the model's classes."""
    if y.ndim != 1:
        raise ValueError(f"y must be one column of class labels; got shape {y.shape}.")
    positions = find_levels(classes, y)
    if (unknown := positions < 0).any():
        raise ValueError(
            f"y has {listed(pd.unique(y[unknown]).tolist(), 5)}, but the model's classes are "
            f"{listed(classes)}. Pass y with the labels that the model was fitted on, or drop the "
            "rows of a class that it never saw."
        )
    return positions


def as_numeric_target(y: np.ndarray, n_outputs: int) -> np.ndarray:
    """The outcomes as floats of shape (rows, outputs)."""
    if y.dtype.kind not in "iufb" or not np.isfinite(y).all():
        came = "infinity" if y.dtype.kind == "f" else f"values such as {y.flat[0]!r}"
        raise ValueError(f"y must hold finite numbers here; got {came}.")
    if y.size != len(y) * n_outputs:
        raise ValueError(
            f"The model gives {n_outputs} output(s) for each row, but y has "
            f"{y.size // len(y)} column(s). Pass a column of y for each output."
        )
    return y.astype(float).reshape(len(y), -1)


def as_weights(sample_weight: Any, table: Table) -> np.ndarray | None:
    if sample_weight is None:
        return None
    given = aligned(sample_weight, table, "sample_weight")
    weights = np.where(pd.isna(given), np.nan, given).astype(float)
    if weights.ndim != 1:
        raise ValueError(f"sample_weight must be one column; got shape {weights.shape}.")
    if not np.isfinite(weights).all():
        raise ValueError("sample_weight must be finite; it has missing or infinite values.")
    if weights.min() < 0:
        raise ValueError(f"sample_weight must not be negative; got {weights.min():g}.")
    if weights.max() == 0:
        raise ValueError("sample_weight is zero for every row, so there is nothing to average.")
    return weights


def _by_index(values: Any, index: pd.Index, argument: str) -> Any:
    if values.index.equals(index):
        return values
    if values.index.is_unique and index.is_unique:
        positions = values.index.get_indexer(index)
        # A fresh index may be what is left of reset_index, or of wrapping an array.
        is_fresh = any(each.equals(pd.RangeIndex(len(index))) for each in (index, values.index))
        if positions.min() >= 0 and is_fresh:
            raise ValueError(
                f"X and {argument} have the same index in another order, and one of them counts "
                f"0, 1, 2, so it could mean labels or positions. To match by label, pass "
                f"{argument}.loc[X.index]; by position, {argument}.to_numpy()."
            )
        if positions.min() >= 0:
            return values.iloc[positions]
    raise ValueError(
        f"The index of {argument} cannot be matched with the index of X: the labels differ or "
        f"repeat. If the rows are in the same order, pass {argument}.to_numpy()."
    )


def as_row(row: Any, fitted: Sequence[Hashable]) -> Table:
    """A table of one row, from a Series, a mapping, a sequence of values or a one-row table."""
    is_unlabelled = isinstance(row, pd.Series) and row.index.equals(pd.RangeIndex(len(row)))
    if is_unlabelled and "0" not in map(str, fitted):
        row = row.tolist()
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
