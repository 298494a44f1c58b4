"""The safety net: compare what was read with the model's own output, on a few rows.

A new release of a tree library can then make us slow, but not wrong.
"""

from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.model import ALL_CLASSES, Model, as_model
from interp_lib.inputs.pipeline_steps import Fill, Lookup, Scale
from interp_lib.inputs.table import Columns, Table, as_table
from interp_lib.trees.ensemble import UnsupportedTrees
from interp_lib.trees.model import TreeModel, read_trees

N_ROWS = 24
N_UNCHANGED = 8  # the first rows stay as the user gave them
N_OVERWRITTEN = 8  # columns; each costs a few pandas calls


def read_checked(model: Any, table: Table | None = None) -> TreeModel:
    """Read the user's model and check it, with or without a table from `table_for`."""
    trees = read_trees(model, None if table is None else table.native(np.arange(1)))
    try:
        adapter = as_model(model, target=ALL_CLASSES)
    except ValueError as error:
        raise UnsupportedTrees(str(error)) from error
    check_trees(trees, adapter, table)
    return trees


def check_trees(
    trees: TreeModel,
    model: Model,
    table: Table | None = None,
    values: Columns | None = None,
) -> None:
    """Raise UnsupportedTrees unless the trees give the model's own outputs, in one small call.

    The rows are the table's, some with other rows' values, missing values and the grid `values`.
    With no table they are made from the thresholds.
    """
    from joblib import parallel_config

    random = np.random.default_rng(0)
    if table is None:
        sample = as_table(_rows_at_thresholds(trees, random))
    else:
        sample = table.take(random.integers(table.n_rows, size=N_ROWS))
    replaced = _overwritten(trees, sample, values or {}, random)
    encoded = trees.encode_all(
        replaced[name] if name in replaced else sample.column(name) for name in sample.features
    )
    try:
        # A forest's thread pool would take longer to start than these rows take to predict.
        with parallel_config(backend="sequential"):
            expected = model.outputs(sample.native(replaced=replaced))
        found = trees.outputs(trees.ensemble.margin(encoded), model)
    except Exception as error:  # whatever the model's library raises
        raise UnsupportedTrees(
            f"The trees could not be compared with the model's own output: {error}"
        ) from error
    if found.shape != expected.shape:
        raise UnsupportedTrees(
            f"The trees give {found.shape[1]} output(s), but the model gives {expected.shape[1]}."
        )
    gap = np.abs(found - expected).max()
    # A probability is only as exact as 1 minus it.
    scale = max(np.abs(expected).max(), model.classes is not None)
    if not gap <= trees.tolerance * scale:
        raise UnsupportedTrees(
            f"The trees as read differ from the model's own output by {gap:.3g}, so this "
            f"{type(trees.traced.estimator).__name__} has a setting or a version that is not "
            'understood. Methods with an engine still work with engine="predict".'
        )


def _overwritten(
    trees: TreeModel, sample: Table, values: Columns, random: np.random.Generator
) -> Columns:
    names = sample.features
    order = sorted(random.permutation(len(names)), key=lambda i: names[i] not in values)
    replaced = {}
    for position in order[:N_OVERWRITTEN]:
        name = names[position]
        pool = _own_then_grid(sample.column(name), values.get(name))
        picks = random.integers(N_ROWS if name in values else 0, len(pool), size=N_ROWS)
        if _takes_missing(trees, position, pool):
            picks[random.integers(N_ROWS, size=4)] = -1
        picks[:N_UNCHANGED] = np.arange(N_UNCHANGED)
        picked = pd.api.extensions.take(pool, picks, allow_fill=True)
        replaced[name] = pd.Series(picked, dtype=pool.dtype, copy=False)
    return replaced


def _own_then_grid(column: pd.Series, grid: pd.Series | None) -> Any:
    """One array in the grid's dtype, which may be wider: fractions, or one more category."""
    parts = [column] if grid is None else [column, grid]
    if all(isinstance(part.dtype, np.dtype) for part in parts):
        return np.concatenate([part.to_numpy() for part in parts])
    return pd.concat([part.astype(parts[-1].dtype) for part in parts], ignore_index=True).array


def _takes_missing(trees: TreeModel, position: int, pool: Any) -> bool:
    """Whether a missing value keeps the column's dtype, and draws no error or warning."""
    if isinstance(pool, np.ndarray) and pool.dtype.kind != "f":
        return False
    for j in np.flatnonzero(trees.sources == position):
        for step in trees.traced.columns[j].steps[:1]:
            if isinstance(step, Lookup) and not pd.isna(step.levels[-1]):
                return False
    try:
        trees.encode(position, pd.api.extensions.take(pool, [-1], allow_fill=True))
    except UnsupportedTrees:
        return False
    return True


def _rows_at_thresholds(trees: TreeModel, random: np.random.Generator) -> Any:
    columns = [_telling_values(trees, source, random) for source in range(trees.traced.n_sources)]
    frame = pd.concat(columns, axis=1)
    if trees.traced.names is not None:
        return frame.set_axis(trees.traced.names, axis=1)
    has_categories = any(isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes)
    return frame if has_categories else frame.to_numpy()


def _telling_values(trees: TreeModel, source: int, random: np.random.Generator) -> pd.Series:
    """Values of one user's column: its known levels, or on and beside its thresholds."""
    made = np.flatnonzero(trees.sources == source)
    users = [trees.traced.columns[j] for j in made]
    users += [column for column in trees.traced.checks if column.source == source]
    steps = [step for column in users for step in column.steps]
    for step in steps:
        if isinstance(step, Lookup):
            return _drawn(step.levels, random)
    for step in steps:
        if isinstance(step, Fill) and isinstance(step.value, str):
            return _drawn([step.value], random)
    if not len(made):
        return pd.Series(np.zeros(N_ROWS))

    feature = trees.features[made[0]]
    if feature.hashed:
        return _drawn(["0", "1", "2"], random)
    if feature.levels:
        drawn = _drawn(feature.levels, random)
        if trees.library not in ("lightgbm", "xgboost"):
            return drawn
        return drawn.astype(float if feature.key else pd.CategoricalDtype(feature.levels))
    at = trees.ensemble.threshold[trees.ensemble.feature == made[0]]
    at = _drawn(np.append(at[np.abs(at) < 1e38], 0.0), random).to_numpy()
    at = np.where(random.random(N_ROWS) < 0.5, at, np.nextafter(at, np.inf))
    for step in reversed(users[0].steps):
        if isinstance(step, Scale):
            at = (at - step.offset) / step.slope
    return pd.Series(at)


def _drawn(values: Any, random: np.random.Generator) -> pd.Series:
    # Objects stay objects: an encoder that saw them at fit fails on numbers, and None stays None.
    pool = values if isinstance(values, np.ndarray) else np.fromiter(values, dtype=object)
    return pd.Series(random.choice(pool, N_ROWS), dtype=pool.dtype)
