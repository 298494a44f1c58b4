"""The terms of a statsmodels formula, made by patsy or by formulaic."""

import copyreg
import io
import pickle
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.linear.terms import Encoder, Term
from interp_lib.messages import message
from interp_lib.models import statsmodels

SPLINES = ("bs", "cc", "cr", "cs")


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
        known = list(filter(None, references))
        reference = reduce(_both, known) if known else None
        for name in names[places]:
            terms.append(Term(name, columns, reference, label=_label(name, codes, levels, model)))
    return terms, FormulaEncoder(specification, statsmodels.fitted_dtypes(model))


def _reference(code: str, levels: Sequence[Any], names: Sequence[str]) -> str | None:
    """The one level that treatment coding leaves without a column."""
    absent = [
        level
        for level in levels
        if not any(f"{code}[T.{text}]" in name for text in _spellings(level) for name in names)
    ]
    return str(absent[0]) if len(absent) == 1 < len(levels) else None


def _both(first: str, second: str) -> str:
    return message("term.both", level=first, other_level=second)


def _spellings(level: Any) -> tuple[str, str]:
    """patsy writes a level that is not text by its repr."""
    return str(level), repr(level)


def _label(name: str, codes: list[str], levels: dict[str, Any], model: Any) -> str | None:
    """A term as it reads in a plot: `band = (59, 69] × log(income)`."""
    found = re.fullmatch(":".join(rf"{re.escape(code)}(?:\[(.*)\])?" for code in codes), name)
    if not found:
        return message("term.intercept") if name == "Intercept" else None
    pairs = zip(codes, found.groups(), strict=True)
    *firsts, label = (_factor(code, part, levels.get(code, ()), model) for code, part in pairs)
    for first in reversed(firsts):
        label = message("term.product", feature=first, other_feature=label)
    return label


def _factor(code: str, part: str | None, levels: Sequence[Any], model: Any) -> Any:
    """`part` stood in brackets: a level, or the number of one of a spline's columns."""
    columns, wrapper = statsmodels.mentioned([code], model), code.partition("(")[0]
    words: Any = re.sub(r"^I\((.*)\)$", r"\1", code).replace("np.", "")
    if len(columns) == 1:
        column = columns[0]
        before, found, after = words.partition(str(column))
        if wrapper in SPLINES:
            words = message("term.spline", feature=column)
        elif wrapper in ("C", "Q") and len(re.findall(r"[(<>=]", code.split(",")[0])) <= 1:
            words = message("word.feature", feature=column)
        elif found and str(column) not in after:
            words = message("term.function", before=before, feature=column, after=after)
    if part is None:
        return words
    if matching := [level for level in levels if part.removeprefix("T.") in _spellings(level)]:
        return message("word.equals", feature=words, level=str(matching[0]))
    return message("term.part", name=words, number=int(part) + 1 if part.isdigit() else part)
