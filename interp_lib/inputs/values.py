"""What kind of values a column holds, and how other values are brought to its dtype."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from interp_lib.inputs.checks import listed

Kind = Literal["float", "integer", "date", "category"]


class RefusedValue(ValueError):
    """A value on which the model's own preprocessing raises."""


def kind_of(column: pd.Series) -> Kind:
    """Booleans and text count as categories, and durations as dates."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    match types.infer_dtype(column, skipna=True):
        case "floating" | "mixed-integer-float" | "integer-na" | "decimal":
            return "float"
        case "integer":
            return "integer"
        case "datetime64" | "datetime" | "date" | "timedelta64" | "timedelta":
            return "date"
    return "category"


def as_numbers(column: pd.Series) -> np.ndarray:
    """Numbers or dates as float64, with NaN where missing. Dates are days since 1970, in UTC."""
    if kind_of(column) != "date":
        return column.to_numpy(dtype=float, na_value=np.nan)
    if types.infer_dtype(column, skipna=True).startswith("timedelta"):
        spans = column.astype("timedelta64[us]")
    else:
        spans = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    return (spans / pd.Timedelta(days=1)).to_numpy(dtype=float, na_value=np.nan)


def levels_of(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each row's level number (-1 if missing), and the levels that occur, in their order."""
    try:  # pandas cannot list float16 values.
        hashable = column.astype(np.float32) if column.dtype == np.float16 else column
        codes, levels = pd.factorize(hashable, sort=True)
    except TypeError as error:
        raise TypeError(
            f"Column {column.name!r} must hold numbers, dates, text or categories: {error}"
        ) from error
    return codes, pd.Series(levels, name=column.name, dtype=hashable.dtype).astype(column.dtype)


def like(column: pd.Series, values: Any) -> pd.Series:
    """`values` in the column's dtype, or in a wider one where that would change them."""
    given = pd.Series(list(values), dtype=object, name=column.name)
    try:
        return _converted(given, column)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"Column {column.name!r} holds {column.dtype} values, and cannot be set to "
            f"{listed(given.tolist(), 5)}: {error}"
        ) from error


def _converted(given: pd.Series, column: pd.Series) -> pd.Series:
    dtype, kind = column.dtype, kind_of(column)
    present = given.dropna()
    if kind == "category" and not types.is_bool_dtype(dtype):
        _check_spelling(present, column.dropna().unique())
    if isinstance(dtype, pd.CategoricalDtype):
        # A level that this table lacks may still be one that the model knows.
        new = present[~present.isin(dtype.categories)].unique().tolist()
        levels = dtype.categories.append(pd.Index(new)) if new else dtype.categories
        return given.astype(pd.CategoricalDtype(levels, dtype.ordered))
    if types.is_object_dtype(dtype):
        return given
    if kind == "date":
        if any(types.is_number(value) for value in present):
            raise TypeError("give dates, not numbers.")
        return given.astype(dtype)
    if types.is_bool_dtype(dtype) and not present.isin([False, True]).all():
        raise TypeError("give True or False.")
    if kind == "category" and not types.is_bool_dtype(dtype):
        return given.astype(dtype)
    if any(isinstance(value, str) for value in present):
        raise TypeError("give numbers, not text.")
    numbers = given.where(given.notna(), np.nan).astype(float)
    if kind == "float":
        return numbers.astype(dtype)
    lacks_missing = isinstance(dtype, np.dtype) and len(present) < len(given)
    if lacks_missing or (kind == "integer" and not _fit_integers(numbers.dropna(), dtype)):
        return numbers
    whole = [None if pd.isna(value) else int(value) for value in given]
    return pd.Series(whole, dtype=object, name=column.name).astype(dtype)


def _check_spelling(given: pd.Series, levels: Any) -> None:
    """A model takes "Male" for "male", or "1" for 1, as a new level, and answers all the same."""
    by_spelling = {str(level).strip().casefold(): level for level in levels}
    for value in set(given) - set(levels):
        if (meant := by_spelling.get(str(value).strip().casefold())) is not None:
            raise ValueError(f"it has no level {value!r}. Did you mean {meant!r}?")


def _fit_integers(numbers: pd.Series, dtype: Any) -> bool:
    limits = np.iinfo(getattr(dtype, "numpy_dtype", dtype))
    return bool(((numbers == numbers.round()) & numbers.between(limits.min, limits.max)).all())


def find_levels(levels: Any, values: np.ndarray) -> np.ndarray:
    """The position of each value among `levels`, or -1. As in Python, 1, 1.0 and True are one."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    if values.dtype.kind in "mM":
        return pd.Index(levels).get_indexer(distinct)[codes]
    absent = pd.isna(np.fromiter(levels, object))
    position = {level: i for i, level in enumerate(levels) if not absent[i]}
    missing = int(absent.argmax()) if absent.any() else -1
    found = np.array([position.get(value, -1) for value in distinct.tolist()], dtype=np.intp)
    return np.where(pd.isna(distinct), missing, found)[codes]


def as_array(values: Any) -> np.ndarray:
    """Values as scikit-learn sees them: nullable numbers are floats with NaN."""
    dtype = getattr(values, "dtype", None)
    if dtype is None:
        return pd.Series(values).to_numpy()
    if not isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return values.to_numpy(np.float64, na_value=np.nan)
    array = np.asarray(values)
    return array.astype(object) if array.dtype.kind in "US" else array


def cast(values: np.ndarray, dtype: Any) -> np.ndarray:
    """A copy in `dtype`; among floats, every kind of missing value is NaN."""
    if values.dtype == object and np.dtype(dtype).kind == "f":
        values = np.where(pd.isna(values), np.nan, values)
    elif values.dtype.kind == "f" and np.dtype(dtype).kind in "biu":
        return values.copy()  # a grid may hold fractions or NaN that the table's dtype cannot
    try:
        with np.errstate(over="ignore"):
            return values.astype(dtype)
    except (TypeError, ValueError) as error:
        raise RefusedValue(f"expected numbers, but {error}") from error
