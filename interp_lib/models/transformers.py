"""Read a fitted imputer, scaler or encoder into steps on single columns."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Column, Fill, IsMissing, Lookup, OneHot, Scale, Step
from interp_lib.models.wrappers import class_name

SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")
READABLE = ("SimpleImputer", *SCALERS, "OrdinalEncoder", "OneHotEncoder")


def read_transformer(
    step: Any, columns: Sequence[Column], sparse: bool
) -> tuple[list[Column], list[Column]]:
    """The columns that come out of a READABLE step, and those that it reads but drops."""
    name = class_name(step)
    if name in SCALERS:
        dtype = _float_dtype(columns)
        scales = (_scale(step, i, dtype, sparse) for i in range(len(columns)))
        return [_then(c, scale, dtype) for c, scale in zip(columns, scales, strict=True)], []
    if name == "SimpleImputer":
        return _impute(step, columns)
    if name == "OrdinalEncoder":
        return [_then(c, _ordinal(step, i, c), step.dtype) for i, c in enumerate(columns)], []
    groups = [_one_hot(step, i, column) for i, column in enumerate(columns)]
    return [c for _, outputs in groups for c in outputs], [lookup for lookup, _ in groups]


def as_one_array(columns: Sequence[Column]) -> list[Column]:
    """The same columns with the dtype of an array that holds them all."""
    dtype = _common_dtype(columns)
    return [replace(column, dtype=dtype) for column in columns]


def _then(column: Column, step: Step, dtype: Any) -> Column:
    return Column(column.source, (*column.steps, step), np.dtype(dtype), column.null_is_none)


def _common_dtype(columns: Sequence[Column]) -> np.dtype:
    def plain(dtype: Any) -> Any:
        if isinstance(dtype, pd.CategoricalDtype):
            return float if dtype.categories.dtype.kind in "iuf" else object
        if dtype is None or (dtype.kind in "biuf" and not isinstance(dtype, np.dtype)):
            return float
        return dtype if dtype.kind in "biuf" else object

    return np.result_type(*{plain(column.dtype) for column in columns} or {float})


def _float_dtype(columns: Sequence[Column]) -> np.dtype:
    dtype = _common_dtype(columns)
    return dtype if dtype.kind == "f" else np.dtype(float)


def _scale(scaler: Any, i: int, dtype: np.dtype, sparse: bool) -> Scale:
    name, clip = type(scaler).__name__, getattr(scaler, "clip", False)
    if name == "MinMaxScaler":
        stretch = (np.multiply, scaler.scale_[i]), (np.add, scaler.min_[i])
        return Scale(stretch, dtype, scaler.feature_range if clip else None)
    # Only StandardScaler rounds its constants to the table's dtype first.
    rounded = dtype.type if name == "StandardScaler" else lambda constant: constant
    operations: list[tuple[np.ufunc, Any]] = []
    if getattr(scaler, "with_mean", False):
        operations.append((np.subtract, rounded(scaler.mean_[i])))
    if getattr(scaler, "with_centering", False):
        operations.append((np.subtract, scaler.center_[i]))
    if scaler.scale_ is not None:
        scale = scaler.scale_[i]
        operations.append((np.multiply, 1 / scale) if sparse else (np.divide, rounded(scale)))
    return Scale(tuple(operations), dtype, (-1, 1) if clip else None)


def _impute(imputer: Any, columns: Sequence[Column]) -> tuple[list[Column], list[Column]]:
    marker, fills = imputer.missing_values, imputer.statistics_
    if imputer.strategy not in ("most_frequent", "constant"):
        dtype = _float_dtype(columns)
    elif any(not isinstance(fill, Real) for fill in fills):
        dtype = np.dtype(object)
    else:
        dtype = _common_dtype(columns)
    kept: list[Column] = []
    dropped: list[Column] = []
    for column, fill in zip(columns, fills, strict=True):
        empty = fill != fill and not imputer.keep_empty_features
        (dropped if empty else kept).append(_then(column, Fill(marker, fill, dtype), dtype))
    for i in imputer.indicator_.features_ if imputer.add_indicator else ():
        kept.append(_then(columns[i], IsMissing(marker, dtype), dtype))
    return kept, dropped


def _level_codes(encoder: Any, i: int, own_code: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each level's code, and whether it is infrequent: those share the code after the others."""
    levels = encoder.categories_[i]
    rare_levels = getattr(encoder, "infrequent_categories_", [None] * (i + 1))[i]
    if rare_levels is None:
        return np.arange(len(levels), dtype=float), np.zeros(len(levels), dtype=bool)
    rare = pd.Index(levels, dtype=object).isin(pd.Index(rare_levels, dtype=object))
    frequent = ~rare & own_code
    return np.where(rare, frequent.sum(), np.cumsum(frequent) - 1).astype(float), rare


def _none_is_nan(encoder: Any, i: int, column: Column) -> bool:
    """Whether an earlier step hands over this column in a frame that holds None as NaN."""
    if not (column.steps and hasattr(encoder, "feature_names_in_")):
        return False
    text = all(isinstance(level, str) or level != level for level in encoder.categories_[i])
    return text and pd.Series(np.array(["text"], dtype=object)).dtype != object


def _ordinal(encoder: Any, i: int, column: Column) -> Lookup:
    levels = encoder.categories_[i]
    is_nan = np.array([level != level for level in levels])
    codes, _ = _level_codes(encoder, i, ~is_nan)
    codes[is_nan] = encoder.encoded_missing_value
    unknown = encoder.unknown_value if encoder.handle_unknown == "use_encoded_value" else None
    return Lookup(levels, codes, unknown, _none_is_nan(encoder, i, column))


def _one_hot(encoder: Any, i: int, column: Column) -> tuple[Column, list[Column]]:
    levels = encoder.categories_[i]
    codes, rare = _level_codes(encoder, i, np.ones(len(levels), dtype=bool))
    unknown = None if encoder.handle_unknown == "error" else -1.0
    if rare.any() and encoder.handle_unknown in ("infrequent_if_exist", "warn"):
        unknown = codes.max()
    looked_up = _then(
        column, Lookup(levels, codes, unknown, _none_is_nan(encoder, i, column)), float
    )

    members: dict[int, list[Any]] = {}
    for code, level in zip(codes.astype(int).tolist(), pd.Index(levels, dtype=object), strict=True):
        members.setdefault(code, []).append(level)
    dropped = None if encoder.drop_idx_ is None else encoder.drop_idx_[i]
    reference = () if dropped is None else tuple(members.pop(int(codes[dropped])))
    rare_code = codes.max() if rare.any() else None
    steps = [OneHot(k, tuple(members[k]), reference, bool(k == rare_code)) for k in sorted(members)]
    return looked_up, [_then(looked_up, step, encoder.dtype) for step in steps]
