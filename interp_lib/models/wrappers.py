"""What is inside a model: the steps of a pipeline, the best of a search, the members of a vote."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

LIBRARIES = ("lightgbm", "xgboost", "catboost", "statsmodels", "sklearn")
METHODS = {"predict", "predict_proba", "decision_function"}
SEARCHES = ("GridSearchCV", "RandomizedSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV")
# Where wrappers that hand their own columns on keep the fitted models that get them.
MEMBERS = {
    "best_estimator_": "BaseSearchCV",
    "estimator": "FrozenEstimator",
    "calibrated_classifiers_": "CalibratedClassifierCV",
    "regressor_": "TransformedTargetRegressor",
    "estimator_": "BaseThresholdClassifier SelfTrainingClassifier RANSACRegressor",
    "estimators_": "VotingClassifier VotingRegressor StackingClassifier StackingRegressor "
    "OneVsRestClassifier MultiOutputRegressor RegressorChain BaseBagging BaseWeightBoosting",
}


def library_of(part: Any) -> str | None:
    """The library that defines the object's class or a base of it, without importing any."""
    packages = {base.__module__.partition(".")[0] for base in type(part).__mro__}
    return next((library for library in LIBRARIES if library in packages), None)


def class_name(part: Any) -> str | None:
    """The class's name, if it is exactly one of a library's own. A subclass may do anything."""
    package = type(part).__module__.partition(".")[0]
    is_known = package in LIBRARIES or type(part).__module__ == "imblearn.pipeline"
    is_patched = METHODS & set(getattr(part, "__dict__", ()))
    return type(part).__name__ if is_known and not is_patched else None


def base_names(part: Any) -> list[str]:
    """The names of the libraries' classes that the object is an instance of, the nearest first."""
    return [base.__name__ for base in type(part).__mro__ if base.__module__.startswith(LIBRARIES)]


def unwrap(model: Any) -> tuple[list[Any], Any]:
    """The transformers that a table passes through, in order, and the estimator behind them."""
    name = class_name(model)
    if name == "FrozenEstimator":
        return unwrap(model.estimator)
    if name in SEARCHES and hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_)
    if name == "Pipeline":
        # Samplers, as in imbalanced-learn, act only while fitting.
        steps = [step for _, step in model.steps[:-1] if hasattr(step, "transform")]
        inner_steps, final = unwrap(model.steps[-1][1])
        return steps + inner_steps, final
    return [], model


def without_target_transform(model: Any) -> Any:
    """The same steps before the same regressor, without a transform of y between them."""
    steps, final = unwrap(model)
    if class_name(final) != "TransformedTargetRegressor" or not members(final):
        return model
    from sklearn.pipeline import make_pipeline

    return make_pipeline(*steps, final.regressor_)


def recorded_importances(estimator: Any) -> np.ndarray | None:
    """The impurity importance of trees that no reader takes, such as AdaBoost's."""
    has_them = library_of(estimator) == "sklearn" and hasattr(estimator, "feature_importances_")
    return np.asarray(estimator.feature_importances_)[None] if has_them else None


def members(wrapper: Any) -> list[Any]:
    """The fitted models that get a wrapper's columns. They tell of its inputs, not its outputs."""
    bases = base_names(wrapper)
    if "Pipeline" in bases:
        from sklearn.pipeline import Pipeline

        return [Pipeline(wrapper.steps)]
    attribute = next((name for name, kinds in MEMBERS.items() if {*kinds.split()} & {*bases}), "")
    found = getattr(wrapper, attribute, [])
    if attribute == "calibrated_classifiers_":
        return [calibrated.estimator for calibrated in found[:1]]
    if hasattr(wrapper, "estimators_features_"):  # A bag's members are alike, on some columns each.
        every = np.arange(wrapper.n_features_in_)
        return found[: np.array_equal(wrapper.estimators_features_[0], every)]
    return found if isinstance(found, list) else [found]


def branches(step: Any) -> list[tuple[str, Any, np.ndarray]]:
    """The transformers that a step runs side by side: label, transformer and input positions."""
    if class_name(step) == "FeatureUnion":
        listed = [(label, part, slice(None)) for label, part in step.transformer_list]
    elif "ColumnTransformer" in base_names(step) and hasattr(step, "transformers_"):
        listed = step.transformers_
    else:
        return []
    names = getattr(step, "feature_names_in_", range(getattr(step, "n_features_in_", 1)))
    found = ((label, part, chosen_positions(chosen, names)) for label, part, chosen in listed)
    return [(label, part, at) for label, part, at in found if part != "drop" and at.size]


def parts(model: Any) -> Iterator[Any]:
    """Every fitted transformer and estimator that a table meets, the first to see it first."""
    steps, final = unwrap(model)
    for step in steps:
        yield from parts(step)
    if final is not None and not isinstance(final, str):
        yield final
    for part in members(final) + [part for _, part, _ in branches(final)]:
        yield from parts(part)


def is_user_code(part: Any) -> bool:
    return class_name(part) is None or any(getattr(part, f, 0) for f in ("func", "inverse_func"))


def all_estimators(model: Any) -> list[Any]:
    """The parts, and every estimator that is only a setting of one, fitted or not."""
    found = list(parts(model))
    own = (part for part in found if class_name(part) and library_of(part) == "sklearn")
    settings = (value for part in own for value in part.get_params().values())
    return found + [value for value in settings if hasattr(value, "fit")]


def chosen_positions(chosen: Any, names: Sequence[Hashable]) -> Any:
    """Resolve a ColumnTransformer's names, positions, slice or mask. One name gives one number."""
    places, every = {name: at for at, name in enumerate(names)}, np.arange(len(names))
    if isinstance(chosen, slice):
        is_named = isinstance(chosen.start, str) or isinstance(chosen.stop, str)
        return every[
            pd.Index(names).slice_indexer(chosen.start, chosen.stop) if is_named else chosen
        ]
    keys = np.asarray(chosen).tolist()
    if isinstance(keys, list):
        return every[[places[key] if isinstance(key, str) else key for key in keys]]
    return every[places[keys] if isinstance(keys, str) else keys]
