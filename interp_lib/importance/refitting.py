"""Make a fresh copy of a model that can be fitted without some of its columns."""

from collections.abc import Hashable, Iterator
from copy import deepcopy
from numbers import Integral
from typing import Any

import numpy as np

from interp_lib.inputs.columns import chosen_positions
from interp_lib.inputs.wrappers import LIBRARIES, library_of, unwrap

# Settings that point at columns, by name or by position.
BY_COLUMN = (
    "cat_features",
    "categorical_",
    "categories",
    "embedding_features",
    "feature_contri",
    "feature_types",
    "feature_weights",
    "ignored_features",
    "interaction_c",
    "max_bin_by_feature",
    "monoton",
    "per_float_feature",
    "text_features",
    "transformers",
)
# Settings that cannot exceed the number of columns.
COUNTS = ("k", "max_features", "n_components", "n_features_to_select")


def fresh_copy(model: Any) -> Any:
    """An unfitted copy with what the original learned about how to fit, and no unset seed."""
    from sklearn.base import clone
    from sklearn.frozen import FrozenEstimator

    if isinstance(model, FrozenEstimator):
        return fresh_copy(model.estimator)
    # CatBoost's raw booster has both methods, but takes its settings as one dictionary.
    is_estimator = hasattr(model, "fit") and hasattr(model, "get_params")
    if not is_estimator or isinstance(model, type) or type(model).__name__ == "CatBoost":
        raise TypeError(
            "drop_column_importance refits the model, so it needs an estimator with scikit-learn's "
            f"fit and get_params; got {type(model).__name__}. Pass its scikit-learn wrapper, or "
            "call permutation_importance, which needs no refit."
        )
    original = dict(_parts(model))
    if any(isinstance(part, FrozenEstimator) for part in original.values()):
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
        part.set_params(**_settings(original[path]))
    return copy


def without_columns(model: Any, names: list[Hashable], kept: list[int]) -> Any:
    """A copy for a table of only the `kept` positions; None if its settings need every column."""
    copy = deepcopy(model)
    entry = _entry(copy)
    if hasattr(entry, "transformers"):
        entry.transformers = [
            (label, step, _remaining(chosen, names, kept))
            for label, step, chosen in entry.transformers
        ]
    if any(_needs_all(part, len(kept), part is entry) for _, part in _parts(copy)):
        return None
    return copy


def columns_read(model: Any, names: list[Hashable]) -> set[int]:
    """The positions of the columns that get past a ColumnTransformer at the model's entry."""
    entry, every = _entry(model), list(range(len(names)))
    steps = [step for step in getattr(entry, "transformers", []) if step[1] != "drop"]
    if getattr(entry, "remainder", None) != "drop" or any(callable(step[2]) for step in steps):
        return set(every)
    return {int(at) for step in steps for at in np.atleast_1d(chosen_positions(step[2], names))}


def _parts(model: Any) -> Iterator[tuple[str, Any]]:
    yield "", model
    for path, value in model.get_params(deep=True).items():
        if hasattr(value, "get_params") and hasattr(value, "fit"):
            yield path, value


def _scalars(params: dict[str, Any]) -> dict[str, Any]:
    """`_catboost_settings` puts the other settings back, after the cloning."""
    return {name: value for name, value in params.items() if np.isscalar(value)}


def _settings(part: Any) -> dict[str, Any]:
    """Early stopping has no validation rows in a refit, so it keeps the rounds that it found."""
    params = part.get_params(deep=False)
    match library_of(part):
        case "catboost":
            return _catboost_settings(part, params)
        case "xgboost" if hasattr(part, "best_iteration"):
            return {"n_estimators": part.best_iteration + 1, "early_stopping_rounds": None}
        case "lightgbm" if hasattr(part, "booster_"):
            found = {name: None for name in params if name.startswith("early_stopping")}
            if part.best_iteration_:
                found["n_estimators"] = part.best_iteration_
            if part.booster_.params.get("categorical_column"):
                found["categorical_column"] = part.booster_.params["categorical_column"]
            return found
        case "sklearn" if params.get("random_state", 0) is None:
            return {"random_state": 0}
    return {}


def _catboost_settings(part: Any, params: dict[str, Any]) -> dict[str, Any]:
    # Refits would otherwise all write to one folder, and print every round.
    found = params | {"allow_writing_files": False}
    if not {"verbose", "silent", "logging_level"} & set(params):
        found["verbose"] = False
    if part.is_fitted():
        rounds = ("n_estimators", "num_boost_round", "num_trees")
        if part.best_iteration_ is not None:
            found[next((name for name in rounds if name in params), "iterations")] = (
                part.tree_count_
            )
            found |= {"use_best_model": False}
            found |= {} if "eta" in params else {"learning_rate": part.learning_rate_}
        found["cat_features"] = tuple(part.get_cat_feature_indices()) or None
        found["text_features"] = tuple(part.get_text_feature_indices()) or None
    return found


def _entry(model: Any) -> Any:
    """The first estimator to see the table, inside any pipelines and wrappers."""
    if hasattr(model, "steps"):
        return _entry(model.steps[0][1])
    inner = getattr(model, "regressor", None) or getattr(model, "estimator", None)
    # Bagging hands its members arrays of some columns; a search may swap the entry for another.
    passes_table_on = inner is not None and not hasattr(model, "n_estimators")
    return _entry(inner) if passes_table_on else model


def _needs_all(part: Any, n_kept: int, is_entry: bool) -> bool:
    is_own_code = not type(part).__module__.startswith(LIBRARIES) or getattr(part, "func", None)
    if is_own_code:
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
        return isinstance(value, Integral) and int(value) > n_kept
    is_unset = value is None or (isinstance(value, str) and value in ("auto", "from_dtype"))
    is_one_for_each = name == "drop" and isinstance(value, list | np.ndarray)
    return (name.startswith(BY_COLUMN) and not is_unset) or is_one_for_each


def _remaining(chosen: Any, names: list[Hashable], kept: list[int]) -> Any:
    """A ColumnTransformer's choice of columns, as positions among those that are kept."""
    if callable(chosen):
        return chosen
    positions = chosen_positions(chosen, names)
    remaining = [kept.index(at) for at in np.atleast_1d(positions) if at in kept]
    # One name, not in a list, asks for a single column rather than a table.
    return remaining[0] if remaining and np.ndim(positions) == 0 else remaining


def is_fitted(model: Any) -> bool:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    final = unwrap(model)[1]
    if library_of(final) == "catboost":
        return final.is_fitted()
    try:
        check_is_fitted(final)
    except NotFittedError:
        return False
    return True
