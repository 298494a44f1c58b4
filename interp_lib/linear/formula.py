"""The terms of a statsmodels formula, made by patsy or by formulaic."""

import copyreg
import io
import pickle
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.linear.terms import Encoder, Term
from interp_lib.models import statsmodels


@dataclass(frozen=True, eq=False)
class FormulaEncoder(Encoder):
    specification: Any  # patsy's DesignInfo or formulaic's ModelSpec
    dtypes: dict[Hashable, Any]

    def values(self, columns: pd.DataFrame) -> list[np.ndarray]:
        columns = statsmodels.as_fitted(columns, self.dtypes)
        if hasattr(self.specification, "factor_infos"):
            from patsy import build_design_matrices

            (matrix,) = build_design_matrices([self.specification], columns)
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
        return _restored, (stored.getvalue(), self.dtypes)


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


def _restored(stored: bytes, dtypes: dict[Hashable, Any]) -> FormulaEncoder:
    return FormulaEncoder(pickle.loads(stored), dtypes)


def formula_terms(model: Any) -> tuple[list[Term], FormulaEncoder]:
    """The terms under statsmodels' own names, each with its columns and reference level."""
    specification = statsmodels.specification_of(model)
    levels = statsmodels.levels_by_factor(specification)
    names, terms = list(specification.column_names), []
    for term, places in specification.term_slices.items():
        codes = statsmodels.codes_of(term)
        columns = statsmodels.mentioned(codes, model)
        if not columns and set(codes) - {"1"}:
            raise ValueError(
                f"The formula's term {':'.join(codes)!r} names no column of its data. Put its "
                "values in a column, and refit with that column's name."
            )
        references = (_reference(code, levels.get(code, ()), names[places]) for code in codes)
        reference = ", ".join(filter(None, references)) or None
        terms += [Term(name, columns, reference) for name in names[places]]
    return terms, FormulaEncoder(specification, statsmodels.fitted_dtypes(model))


def _reference(code: str, levels: Sequence[Any], names: Sequence[str]) -> str | None:
    """The one level that treatment coding leaves without a column."""
    absent = [level for level in levels if not any(f"{code}[T.{level}]" in n for n in names)]
    return str(absent[0]) if len(absent) == 1 < len(levels) else None
