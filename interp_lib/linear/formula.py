"""The terms of a statsmodels formula, made by patsy or by formulaic."""

import copyreg
import io
import pickle
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.linear.terms import Encoder, Term

# A quoted column, or else a string to pass over, or else a name that is not called or assigned.
MENTION = re.compile(
    r"""Q\((["'])(?P<quoted>.*?)\1\)|`(?P<ticked>.*?)`|"[^"]*"|'[^']*'"""
    r"|(?<![\w.])(?P<name>[^\W\d]\w*)\b(?!\s*(?:\(|=[^=]))"
)


@dataclass(frozen=True, eq=False)
class FormulaEncoder(Encoder):
    specification: Any  # patsy's DesignInfo or formulaic's ModelSpec

    def values(self, columns: pd.DataFrame) -> list[np.ndarray]:
        # As plain values, levels are matched by label however this table lists them.
        columns = pd.DataFrame(
            {name: _plain(column) for name, column in columns.items()}, columns.index
        )
        if hasattr(self.specification, "factor_infos"):
            from patsy import build_design_matrices

            matrix = build_design_matrices([self.specification], columns, return_type="dataframe")[
                0
            ]
        else:
            matrix = self.specification.get_model_matrix(columns)
        if len(matrix) < len(columns):
            gaps = columns.columns[columns.isna().any()].tolist() or columns.columns.tolist()
            raise ValueError(
                f"The formula gives no prediction for {len(columns) - len(matrix):,} rows, which "
                f"have missing values in {listed(gaps)}. Drop or fill them."
            )
        return list(np.asarray(matrix, dtype=float).T)

    def __reduce__(self) -> tuple[Any, ...]:
        stored = io.BytesIO()
        _PatsyPickler(stored).dump(self.specification)
        return _restored, (stored.getvalue(),)


def _plain(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, np.dtype) or column.dtype.kind in "mM":
        return column
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind not in "iuf":
        return column.astype(object).where(column.notna(), np.nan)
    return column.astype(float)


class _PatsyPickler(pickle.Pickler):
    """patsy's objects decline to be pickled, though they hold only levels, means and knots."""

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, ModuleType):
            return import_module, (item.__name__,)
        if isinstance(item, FunctionType) and hasattr(item, "__patsy_stateful_transform__"):
            return import_module("patsy").stateful_transform, (item.__patsy_stateful_transform__,)
        if getattr(type(item).__getstate__, "__module__", "").startswith("patsy."):
            return copyreg.__newobj__, (type(item),), object.__getstate__(item)  # type: ignore[attr-defined]
        return NotImplemented


def _restored(stored: bytes) -> FormulaEncoder:
    return FormulaEncoder(pickle.loads(stored))


def formula_terms(model: Any) -> tuple[list[Term], FormulaEncoder]:
    """The terms under statsmodels' own names, each with its columns and reference level."""
    data = model.data
    specification = getattr(data, "model_spec", None) or data.design_info
    is_patsy = hasattr(specification, "factor_infos")
    levels = _levels(specification, is_patsy)
    names, terms = list(specification.column_names), []
    for term, places in specification.term_slices.items():
        codes = [factor.name() if is_patsy else factor.expr for factor in term.factors]
        columns = _mentioned(codes, list(data.frame.keys()))
        if not columns and set(codes) - {"1"}:
            raise ValueError(
                f"The formula's term {':'.join(codes)!r} names no column of its data. Put its "
                "values in a column, and refit with that column's name."
            )
        references = (_reference(code, levels.get(code, ()), names[places]) for code in codes)
        reference = ", ".join(filter(None, references)) or None
        terms += [Term(name, columns, reference) for name in names[places]]
    return terms, FormulaEncoder(specification)


def _levels(specification: Any, is_patsy: bool) -> dict[str, Sequence[Any]]:
    if is_patsy:
        return {f.name(): info.categories or () for f, info in specification.factor_infos.items()}
    return {f.expr: state.levels for f, state in specification.factor_contrasts.items()}


def _mentioned(codes: Sequence[str], columns: Sequence[Hashable]) -> tuple[Hashable, ...]:
    words: list[str] = []
    for code in codes:
        found = (m["quoted"] or m["ticked"] or m["name"] for m in MENTION.finditer(code))
        words += [code] if code in columns else found
    return tuple(column for column in columns if column in words)


def _reference(code: str, levels: Sequence[Any], names: Sequence[str]) -> str | None:
    """The one level that treatment coding leaves without a column."""
    absent = [level for level in levels if not any(f"{code}[T.{level}]" in n for n in names)]
    return str(absent[0]) if len(absent) == 1 < len(levels) else None
