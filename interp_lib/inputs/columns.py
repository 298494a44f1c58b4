"""Line the user's columns up with those that the model was fitted on."""

from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.inputs.formula import fitted_dtypes, is_formula
from interp_lib.inputs.table import ArrayTable, PandasTable, Table, as_table
from interp_lib.inputs.wrappers import LIBRARIES, library_of, unwrap

CONSTANT = "const"


def fitted_columns(model: Any) -> tuple[list[str] | None, int | None]:
    """The names that the model recorded when it was fitted, and how many columns it takes."""
    first = _first_step(model)
    names = _recorded_names(first)
    if names is None:
        count = first.num_features() if hasattr(first, "num_features") else None
        return None, getattr(first, "n_features_in_", count)
    return (None if _are_placeholders(names, first) else names), len(names)


def table_for(model: Any, X: Any, *, to_refit: bool = False) -> Table:
    """The user's table, set up to give the model its own columns in the form it was fitted on.

    X may lack a column that a ColumnTransformer drops, unless the model is to be refitted.
    """
    table = as_table(X)
    first = _first_step(model)
    if library_of(first) == "statsmodels":
        return (_table_for_formula if is_formula(first) else _table_for_design)(first, table)
    names, count = fitted_columns(model)
    if isinstance(table, ArrayTable):
        _check_width(table, count)
        return table if names is None else _named(table, names)
    if library_of(first) not in ("sklearn", None):
        table = _in_pandas(table)
    names = names or _numbered_like(table, first)
    if names is not None:
        spared = set() if to_refit else _dropped(first, names) - set(table.names)
        table.features = _matching(table, [name for name in names if name not in spared])
        if library_of(first) == "xgboost":
            _check_no_new_categories(first, table)
    elif count is not None and type(first).__module__.startswith(LIBRARIES):
        _check_width(table, count)
        table = _in_pandas(table)
        # Only text names are recorded, so a model may well have been fitted on numbered columns.
        table.gives_arrays = any(isinstance(name, str) for name in table.names)
    return table


def by_recorded_name(names: Sequence[Hashable]) -> dict[Any, Hashable]:
    """LightGBM records "a b" as "a_b", and every booster records 7 as "7". An exact name wins."""
    rewritten = {str(name).replace(" ", "_"): name for name in names}
    return rewritten | {str(name): name for name in names}


def chosen_positions(chosen: Any, names: Sequence[Hashable]) -> Any:
    """Resolve a ColumnTransformer's names, positions, slice or mask. One name gives one number."""
    parts = [chosen.start, chosen.stop] if isinstance(chosen, slice) else np.atleast_1d(chosen)
    key: Any = chosen if isinstance(chosen, str | Integral | slice) else list(chosen)
    if any(isinstance(part, str) for part in parts):
        return np.asarray(pd.Series(range(len(names)), index=names).loc[key])
    return np.arange(len(names))[key]


def _dropped(step: Any, names: list[str]) -> set[str]:
    if not hasattr(step, "transformers_"):
        return set()
    used = (chosen for _, transformer, chosen in step.transformers_ if transformer != "drop")
    read = {names[at] for chosen in used for at in np.atleast_1d(chosen_positions(chosen, names))}
    return set(names) - read


def _first_step(model: Any) -> Any:
    # A bound method, such as `model.predict`, takes the columns of its model.
    steps, final = unwrap(getattr(model, "__self__", model))
    if steps:
        return _first_step(steps[0])
    if hasattr(final, "calibrated_classifiers_"):
        return _first_step(final.calibrated_classifiers_[0].estimator)
    return _first_step(final.regressor_) if hasattr(final, "regressor_") else final


def _recorded_names(step: Any) -> list[str] | None:
    match library_of(step):
        case "lightgbm":
            names = getattr(step, "booster_", step).feature_name()
        case "xgboost":
            names = _booster(step).feature_names
        case "catboost":
            names = step.feature_names_
        case _:
            names = getattr(step, "feature_names_in_", None)
    return None if names is None else [str(name) for name in names]


def _are_placeholders(names: list[str], step: Any) -> bool:
    prefix = "" if library_of(step) == "catboost" else "Column_"
    return names == [f"{prefix}{position}" for position in range(len(names))]


def _numbered_like(table: Table, step: Any) -> list[str] | None:
    """Names that look like a library's placeholders are real if the table has them too."""
    names = _recorded_names(step)
    return names if names and set(names) <= set(map(str, table.names)) else None


def _matching(table: Table, names: list[str]) -> list[Hashable]:
    known = by_recorded_name(table.names)
    absent = [name for name in names if name not in known]
    if absent:
        raise ValueError(
            f"The model was fitted on {listed(absent)}, which X lacks. X has {listed(table.names)}."
        )
    return [known[name] for name in names]


def _table_for_formula(results: Any, table: Table) -> Table:
    if isinstance(table, ArrayTable):
        raise TypeError("A formula needs a table with column names; X is a NumPy array.")
    table = _in_pandas(table)
    table.features = _matching(table, [*map(str, fitted_dtypes(results.model))]) or table.names
    return table


def _table_for_design(results: Any, table: Table) -> Table:
    """A statsmodels fit without a formula. Its constant may be left out of X."""
    design = results.model.data.orig_exog
    names = [str(name) for name in getattr(design, "columns", results.model.exog_names)]
    by_name = hasattr(design, "columns") and not isinstance(table, ArrayTable)
    has_constant = CONSTANT in table.names if by_name else len(table.names) == len(names)
    names = [name for name in names if has_constant or name != CONSTANT]
    if by_name:
        table = _in_pandas(table)
        table.features = _matching(table, names)
        return table
    _check_width(table, len(names))
    return _named(table, names) if hasattr(design, "columns") else table


def _check_no_new_categories(model: Any, table: Table) -> None:
    """XGBoost would take the codes of such a column for its numbers, without a word."""
    kinds = zip(table.features, _booster(model).feature_types or (), strict=False)
    new = [name for name, kind in kinds if kind != "c" and table.column(name).dtype == "category"]
    if new:
        raise ValueError(
            f"The model was fitted on numbers in {listed(new)}, where X has categories. "
            "Pass the numbers that it was fitted on."
        )


def _booster(model: Any) -> Any:
    return model.get_booster() if hasattr(model, "get_booster") else model


def _check_width(table: Table, count: int | None) -> None:
    if count not in (None, len(table.names)):
        raise ValueError(
            f"The model takes {count} columns, and X has {len(table.names)}. Without names on "
            "both they cannot be matched: pass the columns it was fitted on, in that order."
        )


def _in_pandas(table: Table) -> PandasTable:
    return table if isinstance(table, PandasTable) else PandasTable(table.to_pandas())


def _named(table: Table, names: list[str]) -> Table:
    named = PandasTable(table.to_pandas().set_axis(names, axis=1))
    named.takes_positions = True
    return named
