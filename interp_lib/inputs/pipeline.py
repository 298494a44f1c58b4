"""See through search wrappers and pipelines, down to the estimator that predicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Column, Finite, UnsupportedStep
from interp_lib.inputs.pipeline_transformers import as_one_array, read_transformer


@dataclass(frozen=True)
class Unwrapped:
    """The final estimator, and each of its inputs as a function of one of the user's columns."""

    estimator: Any
    columns: tuple[Column, ...]
    n_sources: int  # how many columns the whole model takes
    names: tuple[str, ...] | None  # their names at fit, if they had any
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


def split(model: Any) -> tuple[list[Any], Any]:
    """The fitted transformers that a table passes through, in order, and the final estimator."""
    from sklearn.frozen import FrozenEstimator
    from sklearn.pipeline import Pipeline

    if isinstance(model, FrozenEstimator):
        return split(model.estimator)
    if isinstance(model, Pipeline):
        *before, last = (step for _, step in model.steps)
        inner, estimator = split(last)
        return [step for step in before if step not in (None, "passthrough")] + inner, estimator
    if "best_estimator_" in getattr(model, "__dict__", ()):
        return split(model.best_estimator_)
    return [], model


def final_estimator(model: Any) -> Any:
    """The estimator inside any search wrappers and pipelines; any other model is itself."""
    return split(model)[1]


def unwrap(model: Any, X: Any = None) -> Unwrapped:
    """Describe what a fitted model does to each column before its final estimator sees it.

    `X` is a table as the model takes it, columns in order. Only its kind and dtypes are used:
    scalers compute in float32 when all their columns fit in it. Without `X`, they use float64.
    """
    transformers, estimator = split(model)
    names, count = fitted_columns([*transformers, estimator][0])
    block = _start(X, count, named=names is not None)
    if len(block.columns) != count:
        raise ValueError(f"The model was fitted on {count} columns, but got {len(block.columns)}.")
    for transformer in transformers:
        block = _through(transformer, block)
    block = _as_received(estimator, block)
    columns = tuple(block.columns)
    return Unwrapped(
        estimator, columns, count, names, block.sparse, bool(block.frame), block.checks
    )


def fitted_columns(step: Any) -> tuple[tuple[str, ...] | None, int]:
    """The names of the columns that one step was fitted on (None if unnamed), and their count."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(step).__mro__}
    if "lightgbm" in libraries:
        names = getattr(step, "booster_", step).feature_name()
        unnamed = names == [f"Column_{i}" for i in range(len(names))]
        return None if unnamed else tuple(names), len(names)
    if "catboost" in libraries and step.is_fitted():
        names = step.feature_names_
        return None if names == [str(i) for i in range(len(names))] else tuple(names), len(names)
    if "xgboost" in libraries and hasattr(step, "num_features"):
        return step.feature_names and tuple(step.feature_names), step.num_features()
    if not hasattr(step, "n_features_in_"):
        raise UnsupportedStep(
            f"{type(step).__name__} does not say which columns it takes. Is it fitted?"
        )
    names = getattr(step, "feature_names_in_", None)
    return None if names is None else tuple(map(str, names)), step.n_features_in_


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
        return replace(block, frame=True)
    return replace(block, columns=as_one_array(block.columns), frame=False)


def _through(step: Any, block: _Block) -> _Block:
    from sklearn.compose import ColumnTransformer
    from sklearn.feature_selection import SelectorMixin
    from sklearn.preprocessing import FunctionTransformer

    before, step = split(step)
    for transformer in before:
        block = _through(transformer, block)
    if step in (None, "passthrough") or (type(step) is FunctionTransformer and step.func is None):
        return block
    if type(step) is ColumnTransformer:
        return _side_by_side(step, _as_received(step, block))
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
    for _, transformer, chosen in step.transformers_:
        taken = [block.columns[i] for i in _positions(chosen, step)]
        if taken and transformer != "drop":
            part = _through(transformer, replace(block, columns=taken, checks=()))
            columns += part.columns
            checks += part.checks
    return _Block(columns, None, step.sparse_output_, tuple(checks))


def _positions(chosen: Any, step: Any) -> np.ndarray:
    """Resolve a ColumnTransformer's names, positions, slice or mask."""
    positions = np.arange(step.n_features_in_)
    if isinstance(chosen, slice):
        by_name = isinstance(chosen.start, str) or isinstance(chosen.stop, str)
    else:
        chosen = np.atleast_1d(chosen).tolist()
        by_name = any(isinstance(name, str) for name in chosen)
    if by_name:
        return pd.Series(positions, index=step.feature_names_in_).loc[chosen].to_numpy()
    return positions[chosen]


def _select(selector: Any, block: _Block) -> _Block:
    from sklearn.utils import get_tags

    guard = () if get_tags(selector).input_tags.allow_nan else (Finite(),)
    checks = [replace(column, steps=column.steps + guard) for column in block.columns]
    kept = [block.columns[i] for i in selector.get_support(indices=True)]
    return _Block(kept, None, block.sparse, (*block.checks, *checks))
