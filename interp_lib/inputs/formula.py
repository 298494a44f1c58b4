"""The columns that a statsmodels formula reads, and the form in which it knows them."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed

# A quoted column, or else a string to pass over, or else a name that is not called or assigned.
MENTION = re.compile(
    r"""Q\((["'])(?P<quoted>.*?)\1\)|`(?P<ticked>.*?)`|"[^"]*"|'[^']*'"""
    r"|(?<![\w.])(?P<name>[^\W\d]\w*)\b(?!\s*(?:\(|=[^=]))"
)


def is_formula(results: Any) -> bool:
    return getattr(results.model, "formula", None) is not None


def specification_of(model: Any) -> Any:
    """patsy's DesignInfo or formulaic's ModelSpec."""
    return getattr(model.data, "model_spec", None) or model.data.design_info


def codes_of(term: Any) -> list[str]:
    """Each factor of a term, as it was typed."""
    return [factor.expr if hasattr(factor, "expr") else factor.name() for factor in term.factors]


def mentioned(codes: Sequence[str], model: Any) -> tuple[Hashable, ...]:
    """The columns of the model's data that these factors name."""
    columns = list(model.data.frame.keys())
    words: list[str] = []
    for code in codes:
        found = (m["quoted"] or m["ticked"] or m["name"] for m in MENTION.finditer(code))
        words += [code] if code in columns else found
    return tuple(column for column in columns if column in words)


def fitted_dtypes(model: Any) -> dict[Hashable, Any]:
    """Each column on the formula's right side, with the dtype that it had at fit."""
    codes = [code for term in specification_of(model).term_slices for code in codes_of(term)]
    return {name: pd.Series(model.data.frame[name]).dtype for name in mentioned(codes, model)}


def as_fitted(table: pd.DataFrame, dtypes: Mapping[Hashable, Any]) -> pd.DataFrame:
    """Levels are matched by label, however this table lists them."""
    columns = {name: _as_dtype(column, dtypes.get(name)) for name, column in table.items()}
    return pd.DataFrame(columns, table.index)


def _as_dtype(column: pd.Series, dtype: Any) -> pd.Series:
    if not isinstance(dtype, pd.CategoricalDtype):
        return _plain(column)
    unseen = column[column.notna() & ~column.isin(dtype.categories)].unique().tolist()
    if unseen:
        raise ValueError(
            f"The formula knows the levels {listed(dtype.categories)} of {column.name!r}; "
            f"got {listed(unseen)}."
        )
    return column.astype("category").cat.set_categories(dtype.categories, ordered=dtype.ordered)


def _plain(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    if isinstance(column.dtype, np.dtype) or column.dtype.kind in "mM":
        return column
    if column.dtype.kind not in "iuf":
        return column.astype(object).where(column.notna(), np.nan).infer_objects()
    return column.astype(float)
