"""The plain way to overwrite columns, which shares no code with the library."""

import numpy as np
import pandas as pd
import polars as pl


def names_of(X):
    return list(range(X.shape[1])) if isinstance(X, np.ndarray) else list(X.columns)


def with_value(X, name, value):
    """A copy of X with one value in every row of a column, whose dtype is kept."""
    if isinstance(X, pl.DataFrame):
        constant = pl.Series(name, [None if pd.isna(value) else _plain(value)] * len(X))
        return X.with_columns(constant.cast(X.schema[name]))
    changed = X.copy()
    if isinstance(X, np.ndarray):
        changed[:, name] = value
    else:
        changed[name] = pd.array([value] * len(X), dtype=X[name].dtype)
    return changed


def with_rows_of(X, names, order):
    """A copy of X whose named columns come from other rows."""
    if isinstance(X, pl.DataFrame):
        return X.with_columns(X[name].gather(order) for name in names)
    changed = X.copy()
    for name in names:
        if isinstance(X, np.ndarray):
            changed[:, name] = X[order, name]
        else:
            changed[name] = X[name].array.take(order)
    return changed


def rows_of(X, rows):
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]


def curves(predict, X, name, values):
    return np.stack([np.asarray(predict(with_value(X, name, value))) for value in values], axis=1)


def dependence(predict, X, grid, weights=None):
    if not grid:
        return np.average(np.asarray(predict(X), dtype=float), axis=0, weights=weights)
    (name, values), *rest = grid.items()
    parts = [dependence(predict, with_value(X, name, v), dict(rest), weights) for v in values]
    return np.array(parts)


def _plain(value):
    if isinstance(value, np.datetime64 | pd.Timestamp):
        return pd.Timestamp(value).to_pydatetime()
    return value.item() if isinstance(value, np.generic) else value


def brier(y, probabilities, classes=None):
    """Minus the squared error of each class's probability, summed; of two, the second's alone."""
    classes = np.unique(y).tolist() if classes is None else classes
    columns = np.asarray(probabilities, dtype=float).reshape(len(y), -1).T
    if len(classes) == 2:
        classes, columns = classes[1:], columns[-1:]
    pairs = zip(classes, columns, strict=True)
    return -sum(np.mean(((np.asarray(y) == label) - column) ** 2) for label, column in pairs)
