"""Make a fresh copy of a model that can be fitted without some of its columns."""

import re
from collections.abc import Hashable, Iterator
from copy import deepcopy
from inspect import signature
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor

from interp_lib.inputs.table import Table
from interp_lib.models import wrappers
from interp_lib.models.adapters import adapter_of
from interp_lib.models.scikit_learn import task_of
from interp_lib.models.wrappers import class_name, library_of, unwrap

# Settings that point at columns, by name or by position.
BY_COLUMN = re.compile(
    "(cat|embedding|ignored|text)_features|categori|feature_(contri|types|weights)|interaction_c"
    "|max_bin_by_feature|monoton|per_float_feature|transformers"
)
# Settings that cannot exceed the number of columns. The last must be below it.
COUNTS = ("k", "max_features", "n_components", "n_features_to_select")


def fresh_copy(model: Any) -> Any:
    """An unfitted copy with what the original learned about how to fit, and no unset seed."""
    if class_name(model) == "FrozenEstimator":
        return fresh_copy(model.estimator)
    # CatBoost's raw booster has both methods, but takes its settings as one dictionary.
    final = unwrap(model)[1]
    is_estimator = hasattr(final, "fit") and hasattr(final, "get_params")
    if not is_estimator or isinstance(final, type) or class_name(final) == "CatBoost":
        raise TypeError(
            "drop_column_importance refits the model, so it needs an estimator with scikit-learn's "
            f"fit and get_params; got {type(final).__name__}. Pass its scikit-learn wrapper, or "
            "call permutation_importance, which needs no refit."
        )
    if any(name.endswith("Ranker") for name in wrappers.base_names(final)):
        raise TypeError(
            "A ranker is fitted on groups of rows, which drop_column_importance does not take. "
            "Call permutation_importance with a scorer of your own."
        )
    original = dict(_parts(model))
    if any(class_name(part) == "FrozenEstimator" for part in original.values()):
        raise ValueError(
            "A part of the model is frozen, so it cannot be refitted without a column. Unfreeze "
            "it, or call permutation_importance."
        )
    # CatBoost copies the lists in its settings, which `clone` takes for a change.
    stand_ins = {
        id(part): type(part)(**_scalars(part.get_params()))
        for part in original.values()
        if library_of(part) == "catboost"
    }
    copy = clone(deepcopy(model, stand_ins) if stand_ins else model)
    for path, part in _parts(copy):
        part.set_params(**adapter_of(part).refit_settings(original[path]))
    return copy


def is_classifier(model: Any) -> bool:
    final = unwrap(model)[1]
    return task_of(final) == "classifier" if task_of(final) else hasattr(final, "predict_proba")


def splits_by_group(model: Any) -> bool:
    """Whether it is a search whose own folds need `groups`."""
    return class_name(model) in wrappers.SEARCHES and "Group" in type(model.cv).__name__


def weights_argument(model: Any) -> str:
    """The name under which `fit` hands weights on to the last estimator."""
    if get_config()["enable_metadata_routing"]:
        return "sample_weight"
    if hasattr(model, "steps"):
        return f"{model.steps[-1][0]}__{weights_argument(model.steps[-1][1])}"
    if class_name(model) in (*wrappers.SEARCHES, "TransformedTargetRegressor"):
        return weights_argument(getattr(model, "estimator", getattr(model, "regressor", None)))
    if model is not None and not re.search(r"sample_weight|\*\*", str(signature(model.fit))):
        raise ValueError(
            f"{type(model).__name__} cannot be fitted with weights. Leave sample_weight out, or "
            "call permutation_importance, which needs no refit."
        )
    return "sample_weight"


def variant(template: Any, table: Table, dropped: list[Hashable]) -> tuple[Any, Any]:
    """An estimator and its input, from which it can learn nothing about the dropped columns."""
    names, X = table.features, table.native()
    read = _columns_read(template, names)
    kept = [at for at, name in enumerate(names) if name not in dropped]
    if read <= set(kept):
        return template, X
    if not read & set(kept):
        return (DummyClassifier() if is_classifier(template) else DummyRegressor()), X
    if (narrower := _without_columns(template, names, kept, len(read & set(kept)))) is not None:
        return narrower, X.iloc[:, kept] if isinstance(X, pd.DataFrame) else X[:, kept]
    constants = {name: _most_common(table.column(name)) for name in dropped}
    return template, table.native(None, constants)


def _most_common(column: pd.Series) -> pd.Series:
    codes = pd.factorize(column)[0]
    row = np.argmax(codes == np.bincount(codes[codes >= 0], minlength=1).argmax())
    return column.take(np.full(len(column), row))


def _without_columns(model: Any, names: list[Hashable], kept: list[int], n_read: int) -> Any:
    """A copy for a table of only the `kept` positions; None if its settings need every column."""
    copy = deepcopy(model)
    entry = _entry(copy)
    widths = {id(part): n_read for _, part in _parts(copy)}
    if hasattr(entry, "transformers"):
        entry.transformers = [
            (label, step, _remaining(chosen, names, kept))
            for label, step, chosen in entry.transformers
        ]
        for _, step, chosen in [*entry.transformers, ("", entry.remainder, None)]:
            width = 0 if chosen is None or callable(chosen) else np.size(chosen) or n_read
            widths |= {
                id(part): width for _, part in (() if isinstance(step, str) else _parts(step))
            }
    needs_all = (_needs_all(part, widths[id(part)], part is entry) for _, part in _parts(copy))
    return None if any(needs_all) else copy


def _columns_read(model: Any, names: list[Hashable]) -> set[int]:
    """The positions of the columns that get past a ColumnTransformer at the model's entry."""
    entry, every = _entry(model), list(range(len(names)))
    steps = [step for step in getattr(entry, "transformers", []) if step[1] != "drop"]
    if getattr(entry, "remainder", None) != "drop" or any(callable(step[2]) for step in steps):
        return set(every)
    return {
        int(at) for step in steps for at in np.atleast_1d(wrappers.chosen_positions(step[2], names))
    }


def _parts(model: Any) -> Iterator[tuple[str, Any]]:
    yield "", model
    for path, value in model.get_params(deep=True).items():
        if hasattr(value, "get_params") and hasattr(value, "fit"):
            yield path, value


def _scalars(params: dict[str, Any]) -> dict[str, Any]:
    """`refit_settings` puts the other settings back, after the cloning."""
    return {name: value for name, value in params.items() if np.isscalar(value)}


def _entry(model: Any) -> Any:
    """The first estimator to see the table, inside any pipelines and wrappers."""
    if hasattr(model, "steps"):
        return _entry(model.steps[0][1])
    inner = getattr(model, "regressor", None) or getattr(model, "estimator", None)
    # Bagging hands its members arrays of some columns; a search may swap the entry for another.
    passes_table_on = inner is not None and not hasattr(model, "n_estimators")
    return _entry(inner) if passes_table_on else model


def _needs_all(part: Any, n_kept: int, is_entry: bool) -> bool:
    if wrappers.is_user_code(part):
        return True
    params = part.get_params(deep=False)
    if is_entry:
        params.pop("transformers", None)
    searched = params.get("param_grid") or params.get("param_distributions") or []
    options = [*params.items()] + [
        (path.rpartition("__")[2], value)
        for grid in ([searched] if isinstance(searched, dict) else searched)
        for path, values in grid.items()
        for value in (values if isinstance(values, list | tuple | range | np.ndarray) else [])
    ]
    return any(_points_at_columns(name, value, n_kept) for name, value in options)


def _points_at_columns(name: str, value: Any, n_kept: int) -> bool:
    if name in COUNTS:
        return isinstance(value, Integral) and int(value) > n_kept - (name == COUNTS[-1])
    is_unset = value is None or (isinstance(value, str) and value in ("auto", "from_dtype"))
    is_one_for_each = name == "drop" and isinstance(value, list | np.ndarray)
    return (bool(BY_COLUMN.match(name)) and not is_unset) or is_one_for_each


def _remaining(chosen: Any, names: list[Hashable], kept: list[int]) -> Any:
    """A ColumnTransformer's choice of columns, as positions among those that are kept."""
    if callable(chosen):
        return chosen
    positions = wrappers.chosen_positions(chosen, names)
    remaining = [kept.index(at) for at in np.atleast_1d(positions) if at in kept]
    # One name, not in a list, asks for a single column rather than a table.
    return remaining[0] if remaining and np.ndim(positions) == 0 else remaining
