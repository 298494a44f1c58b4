"""Trace each input of a pipeline's final estimator back to one of the user's columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.columns import chosen_positions, fitted_columns
from interp_lib.inputs.pipeline_steps import Column, Finite, UnsupportedStep
from interp_lib.inputs.pipeline_transformers import as_one_array, read_transformer
from interp_lib.inputs.wrappers import unwrap


@dataclass(frozen=True)
class Traced:
    """The final estimator, and each of its inputs as a function of one of the user's columns."""

    estimator: Any
    columns: tuple[Column, ...]
    n_sources: int  # how many columns the whole model takes
    names: list[str] | None  # their names at fit, if they had any
    sparse: bool  # whether the estimator gets a sparse matrix
    frame: bool  # whether it gets a data frame
    checks: tuple[Column, ...]  # work whose result is dropped, but that can still refuse a value


@dataclass(frozen=True)
class _Block:
    """The table between two steps."""

    columns: Sequence[Column]
    frame: bool | None = None  # None: only the next step can tell what `set_output` made
    sparse: bool = False
    checks: tuple[Column, ...] = ()
    in_array: Sequence[Column] | None = None  # if dropped columns had a say in an array's dtype


def trace(model: Any, X: Any = None) -> Traced:
    """Describe what a fitted model does to each column before its final estimator sees it.

    `X` is a table as the model takes it, columns in order. Only its kind and dtypes are used:
    scalers compute in float32 when all their columns fit in it. Without `X`, they use float64.
    """
    transformers, estimator = unwrap(model)
    names, count = fitted_columns(model)
    if not count:
        raise UnsupportedStep(
            f"This {type(model).__name__} does not say which columns it takes. Is it fitted?"
        )
    block = _start(X, count, named=names is not None)
    if names is not None and len(block.columns) < count and hasattr(X, "columns"):
        # A column that X lacks only holds its place, until a ColumnTransformer drops it.
        given = dict(zip(X.columns, block.columns, strict=True))
        block = replace(block, columns=[given.get(name, Column(-1)) for name in names])
        names, count = list(given), len(given)
    elif len(block.columns) != count:
        raise ValueError(f"The model was fitted on {count} columns, but got {len(block.columns)}.")
    for transformer in transformers:
        block = _through(transformer, block)
    block = _as_received(estimator, block)
    columns = tuple(block.columns)
    return Traced(estimator, columns, count, names, block.sparse, bool(block.frame), block.checks)


def _start(X: Any, count: int, named: bool) -> _Block:
    if X is None:
        return _Block([Column(i) for i in range(count)], frame=named)
    if isinstance(X, np.ndarray):
        return _Block([Column(i, dtype=X.dtype) for i in range(X.shape[1])], frame=False)
    if isinstance(X, pd.DataFrame):
        return _Block([Column(i, dtype=dtype) for i, dtype in enumerate(X.dtypes)], frame=True)
    # On polars, scikit-learn computes in float64 whatever the columns hold.
    dtypes = [np.dtype(float if dtype.is_numeric() else object) for dtype in X.dtypes]
    return _Block([Column(i, (), dtype, True) for i, dtype in enumerate(dtypes)], frame=True)


def _as_received(step: Any, block: _Block) -> _Block:
    """A step that was fitted without names got an array, whose columns share one dtype."""
    if block.frame is not None:
        return block
    if not block.sparse and fitted_columns(step)[0] is not None:
        return replace(block, frame=True, in_array=None)
    return _Block(block.in_array or as_one_array(block.columns), False, block.sparse, block.checks)


def _through(step: Any, block: _Block) -> _Block:
    from sklearn.compose import ColumnTransformer
    from sklearn.feature_selection import SelectorMixin
    from sklearn.preprocessing import FunctionTransformer

    before, step = unwrap(step)
    for transformer in before:
        block = _through(transformer, block)
    if step in (None, "passthrough") or (type(step) is FunctionTransformer and step.func is None):
        return block
    block = _as_received(step, block)
    if type(step) is ColumnTransformer:
        return _side_by_side(step, block)
    if isinstance(step, SelectorMixin):
        return _select(step, block)
    columns, dropped = read_transformer(step, block.columns, block.sparse)
    sparse = getattr(step, "sparse_output", block.sparse)
    return _Block(columns, None, sparse, (*block.checks, *dropped))


def _side_by_side(step: Any, block: _Block) -> _Block:
    if step.transformer_weights:
        raise UnsupportedStep("ColumnTransformer with transformer_weights is not supported.")
    columns: list[Column] = []
    checks = [*block.checks, *(column for column in block.columns if column.steps)]
    names = getattr(step, "feature_names_in_", range(step.n_features_in_))
    for _, transformer, chosen in step.transformers_:
        taken = [block.columns[i] for i in np.atleast_1d(chosen_positions(chosen, names))]
        if taken and transformer != "drop":
            part = _through(transformer, replace(block, columns=taken, checks=()))
            columns += part.columns
            checks += part.checks
    return _Block(columns, None, step.sparse_output_, tuple(checks))


def _select(selector: Any, block: _Block) -> _Block:
    from sklearn.utils import get_tags

    guard = () if get_tags(selector).input_tags.allow_nan else (Finite(),)
    checks = [replace(column, steps=column.steps + guard) for column in block.columns]
    chosen, in_array = selector.get_support(indices=True), as_one_array(block.columns)
    kept, kept_in_array = [block.columns[i] for i in chosen], [in_array[i] for i in chosen]
    return _Block(kept, None, block.sparse, (*block.checks, *checks), kept_in_array)
