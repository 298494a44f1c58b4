"""What a preprocessing step does to one column, repeated bit for bit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.values import RefusedValue, as_array, cast, find_levels


class UnsupportedStep(ValueError):
    """A step that does not treat columns one by one, or that we cannot repeat exactly."""


@dataclass(frozen=True, eq=False)
class IsMissing:
    """An imputer's indicator: 1 where the value is `marker`, else 0."""

    marker: Any
    dtype: np.dtype

    def apply(self, values: np.ndarray) -> np.ndarray:
        values = cast(values, self.dtype)
        if self.marker is pd.NA:
            return pd.isna(values)
        if self.marker != self.marker:
            # Unlike pandas, scikit-learn does not count None among text as missing.
            return _without_na(values) != values
        if values.dtype.kind == "f" and np.isnan(values).any():
            raise RefusedValue(f"the imputer expects {self.marker!r} for missing, but got NaN")
        return values == self.marker


@dataclass(frozen=True, eq=False)
class Fill:
    """An imputer: `marker` (usually NaN) becomes `value`."""

    marker: Any
    value: Any
    dtype: np.dtype

    def apply(self, values: np.ndarray) -> np.ndarray:
        filled = _without_infinity(cast(values, self.dtype))
        filled[IsMissing(self.marker, self.dtype).apply(filled)] = self.value
        return filled


@dataclass(frozen=True, eq=False)
class Scale:
    """A scaler: a straight line but for rounding, then clipped if `clip` is a range.

    It never decreases, and NaN stays NaN. `operations` is the scaler's own arithmetic.
    """

    operations: tuple[tuple[np.ufunc, Any], ...]
    dtype: np.dtype
    clip: tuple[float, float] | None = None

    def apply(self, values: np.ndarray) -> np.ndarray:
        scaled = _without_infinity(cast(values, self.dtype))
        with np.errstate(over="ignore"):
            for operation, constant in self.operations:
                operation(scaled, constant, out=scaled)
        if self.clip is None:
            return scaled
        return np.clip(scaled, *np.array(self.clip, self.dtype))


@dataclass(frozen=True, eq=False)
class Lookup:
    """An encoder: `levels[i]` becomes `codes[i]`, and any other value `unknown`.

    NaN and None may be levels. Infrequent levels share a code. With `unknown=None`, other values
    are refused. This is all of an ordinal encoder, and the first half of a one-hot encoder.
    """

    levels: np.ndarray
    codes: np.ndarray
    unknown: float | None
    none_is_nan: bool = False  # pandas 3 does this to text when a step returns a frame

    def apply(self, values: np.ndarray) -> np.ndarray:
        found = find_levels(self.levels, _without_infinity(_without_na(values)))
        if values.dtype == object and not self.none_is_nan:
            # scikit-learn keeps None and NaN apart.
            missing = pd.isna(values)
            by_kind = {self.levels[i] is None: i for i in np.flatnonzero(pd.isna(self.levels))}
            found[missing] = [by_kind.get(value is None, -1) for value in values[missing]]
        codes, unseen = self.codes[found], found < 0
        if unseen.any():
            if self.unknown is None:
                raise RefusedValue(f"the encoder never saw {values[unseen][:1].tolist()[0]!r}")
            codes[unseen] = self.unknown
        return codes


@dataclass(frozen=True, eq=False)
class OneHot:
    """One output of a one-hot encoder: 1 where the `Lookup` before it gave `code`, else 0."""

    code: int
    levels: tuple[Any, ...]  # one level, or all the infrequent ones
    reference: tuple[Any, ...]  # the dropped level, or levels; empty if none was dropped
    infrequent: bool

    def apply(self, values: np.ndarray) -> np.ndarray:
        return values == self.code


@dataclass(frozen=True, eq=False)
class Finite:
    """A selector's input check. It is never among the steps of the estimator's own columns."""

    def apply(self, values: np.ndarray) -> np.ndarray:
        if pd.isna(values).any():
            raise RefusedValue("the feature selector takes no missing values")
        return _without_infinity(values)


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a step that cannot be repeated. It only marks the columns that it touched."""

    name: str
    may_mix: bool = False  # whether an output may hold other columns than its name says

    def apply(self, values: np.ndarray) -> np.ndarray:
        raise UnsupportedStep(f"The pipeline step {self.name} cannot be repeated.")


Step = IsMissing | Fill | Scale | Lookup | OneHot | Finite | Opaque


@dataclass(frozen=True)
class Column:
    """One input of the final estimator: the user's column number `source`, after `steps`."""

    source: int
    steps: tuple[Step, ...] = ()
    dtype: Any = None  # as the estimator gets it; None when no table says
    null_is_none: bool = False  # polars gives missing text and booleans as None, not NaN

    def first(self, kind: Any) -> Any:
        """The first step of this kind, or None."""
        return next((step for step in self.steps if isinstance(step, kind)), None)

    def apply(self, values: Any) -> np.ndarray:
        """What the estimator gets in this column for these values of the source column."""
        return apply_columns([self], values)[0]


def line_of(steps: Sequence[Step]) -> tuple[float, float]:
    """The joint slope and offset of the scalers since the last step that made a new quantity."""
    slope, offset = 1.0, 0.0
    for step in steps:
        if isinstance(step, Lookup | OneHot | IsMissing):
            slope, offset = 1.0, 0.0
        for operation, constant in getattr(step, "operations", ()):
            offset = float(operation(offset, float(constant)))
            if operation in (np.multiply, np.divide):
                slope = float(operation(slope, float(constant)))
    return slope, offset


def apply_columns(columns: Sequence[Column], values: Any) -> list[np.ndarray]:
    """Apply columns that have one source, doing the steps that they share only once."""
    plain = as_array(values)
    as_objects = plain.dtype == object or isinstance(getattr(values, "dtype", 0), pd.BooleanDtype)
    if as_objects and any(column.null_is_none for column in columns):
        plain = np.where(pd.isna(plain), np.array(None), plain)
    done: dict[tuple[Step, ...], np.ndarray] = {(): plain}
    for column in columns:
        for count, step in enumerate(column.steps):
            if column.steps[: count + 1] not in done:
                done[column.steps[: count + 1]] = step.apply(done[column.steps[:count]])
    return [done[column.steps] for column in columns]


def _without_infinity(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise RefusedValue("scikit-learn's preprocessing takes no infinite values")
    return values


def _without_na(values: np.ndarray) -> np.ndarray:
    if values.dtype == object and any(value is pd.NA for value in values[pd.isna(values)]):
        raise RefusedValue("scikit-learn's preprocessing takes NaN for missing text, not pd.NA")
    return values
