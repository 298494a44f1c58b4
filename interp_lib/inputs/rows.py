"""Line up what comes with each row of the table: targets and weights."""

from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.table import Table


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
        if positions.min() >= 0:
            return values.iloc[positions]
    raise ValueError(
        f"The index of {argument} cannot be matched with the index of X: the labels differ or "
        f"repeat. If the rows are in the same order, pass {argument}.to_numpy()."
    )
