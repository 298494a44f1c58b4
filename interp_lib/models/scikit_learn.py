"""scikit-learn, and any estimator that follows its conventions."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import d2_tweedie_score, make_scorer
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from interp_lib.models.model import Call, Inputs, Link, Model
from interp_lib.models.wrappers import (
    METHODS,
    all_estimators,
    base_names,
    branches,
    class_name,
    library_of,
)

TREE_READERS = {
    **dict.fromkeys(["DecisionTreeRegressor", "DecisionTreeClassifier"], "scikit_learn"),
    **dict.fromkeys(["ForestRegressor", "ForestClassifier"], "scikit_learn"),
    **dict.fromkeys(["BaggingRegressor", "BaggingClassifier"], "scikit_learn"),
    "BaseGradientBoosting": "scikit_learn",
    "BaseHistGradientBoosting": "hist_gradient_boosting",
}
LOGISTIC = {"LogisticRegression", "LinearDiscriminantAnalysis"}
LINEAR = {"LinearModel", "TweedieRegressor", "BaseSGDRegressor"}


def read(estimator: Any) -> Model:
    """Any object's methods, by their names. Only scikit-learn's own ones get a link or trees."""
    if class_name(estimator):
        check_is_fitted(estimator)
    model = _by_convention(estimator)
    if library_of(estimator) != "sklearn" or has_own_predict(estimator):
        return model
    bases = base_names(estimator)
    reader = next((TREE_READERS[base] for base in bases if base in TREE_READERS), None)
    is_bagged = {"BaggingRegressor", "BaggingClassifier"} & set(bases)
    if is_bagged and not hasattr(estimator.estimators_[0], "tree_"):
        reader = None
    link = _link(model, bases, reader)
    if link == "exp":
        model = replace(model, margin=partial(then, estimator.predict, np.log))
    if class_name(estimator) == "TransformedTargetRegressor":
        model = replace(model, margin=estimator.regressor_.predict)
    if reader is not None:
        # At even odds, GradientBoosting alone says the second class.
        cutoff = 0.5 - 1e-11 * ("BaseGradientBoosting" in bases)
        model = replace(model, tree_reader=reader, cutoff=cutoff, precision=np.float64)
        model = replace(model, jumps="mid")
    scale = 2.0 if link == "logistic" and getattr(estimator, "loss", "") == "exponential" else 1.0
    return replace(model, link=link, link_scale=scale)


def inputs(part: Any) -> Inputs:
    recorded = getattr(part, "feature_names_in_", None)
    names = None if recorded is None else [str(name) for name in recorded]
    count = getattr(part, "n_features_in_", None) if names is None else len(names)
    unread: list[str] = []
    if names is not None and class_name(part) == "ColumnTransformer":
        read = {at for *_, positions in branches(part) for at in positions.flat}
        unread = [name for at, name in enumerate(names) if at not in read]
    # Some third-party steps make a frame of an array, and record the names that they gave it.
    made_up = [[f"{prefix}{at}" for at in range(count or 0)] for prefix in ("", "x")]
    is_made_up = class_name(part) is None and names in made_up
    categories = _categories(part)
    return Inputs(
        names,
        count,
        categories,
        _levels(part, categories),
        unread=unread,
        has_placeholders=is_made_up,
    )


def refit_settings(part: Any) -> dict[str, Any]:
    """What to set on a clone, so that it is fitted as this part was, and with a seed."""
    is_unseeded = part.get_params(deep=False).get("random_state", 0) is None
    return {"random_state": 0} if is_unseeded else {}


def has_own_predict(estimator: Any) -> bool:
    """Whether a subclass has replaced a method of its library, which may then mean anything."""
    library = library_of(estimator) or ""
    outside = [base for base in type(estimator).__mro__ if not base.__module__.startswith(library)]
    return any(METHODS & set(getattr(owner, "__dict__", ())) for owner in [estimator, *outside])


def own_scoring(estimator: Any) -> Any:
    """What `score` computes, by name where it has one. None if there is no such method."""
    if not hasattr(estimator, "score"):
        return None
    method = getattr(type(estimator), "score", None)
    module, task = getattr(method, "__module__", ""), task_of(estimator)
    if module == "catboost.core" and "MultiRMSE" in str(estimator.get_params()):
        return model_score  # It pools the outputs, where R² is usually their mean.
    # An inherited score may pass over a predict that replaces the library's own.
    if module == "catboost.core" or (module.startswith("sklearn") and has_own_predict(estimator)):
        return "accuracy" if task == "classifier" else "r2"
    if module.startswith("sklearn.linear_model._glm"):
        return make_scorer(d2_tweedie_score, power=power_of(estimator))
    is_search = "LogisticRegressionCV" in base_names(estimator)
    is_search = is_search and estimator.scoring not in (None, "warn")
    if module.startswith("sklearn") and task == "classifier" and not is_search:
        return "accuracy"
    return "r2" if method is RegressorMixin.score else model_score


def power_of(estimator: Any) -> float:
    """How the variance grows with the mean, in a generalised linear model."""
    bases = base_names(estimator)
    return getattr(
        estimator, "power", ("PoissonRegressor" in bases) + 2 * ("GammaRegressor" in bases)
    )


def model_score(model: Any, X: Any, y: Any, **weights: Any) -> float:
    return model.score(X, y, **weights)


def task_of(estimator: Any) -> str | None:
    """scikit-learn's word for it: "classifier", "regressor", "clusterer" and so on."""
    if library_of(estimator) == "catboost":
        return "classifier" if hasattr(estimator, "predict_proba") else None
    return get_tags(estimator).estimator_type if "BaseEstimator" in base_names(estimator) else None


def then(call: Call, convert: Call, batch: Any) -> Any:
    return convert(call(batch))


def _by_convention(estimator: Any) -> Model:
    predict, proba, margin = (
        getattr(estimator, name, None) for name in ("predict", "predict_proba", "decision_function")
    )
    model = Model(estimator, proba, scale="probability", scoring=own_scoring(estimator))
    classes, task = getattr(estimator, "classes_", None), task_of(estimator)
    if classes is not None and len(classes):
        model = replace(model, labels=predict, scoring=model.scoring or "accuracy")
        if np.ndim(classes[0]):
            why = "has several targets, each with classes of its own"
            return replace(model, predict=None, why_no_predict=why)
        inner = all_estimators(estimator)
        if any(map(_is_multilabel, inner)):
            return replace(model, margin=margin)
        # One-against-one margins belong to pairs of classes, not to classes.
        pairwise = (getattr(part, "decision_function_shape", "") for part in inner)
        margin = None if "ovo" in pairwise and len(classes) > 2 else margin
        return replace(model, margin=margin, classes=np.asarray(classes).tolist())
    if task == "outlier_detector":
        why = "only flags outliers with -1 and 1"
        model = replace(model, margin=margin, link="identity", why_no_predict=why)
        return replace(model, scale="outlier score")
    if proba is not None:
        return replace(model, labels=predict, is_function=task in (None, "classifier"))
    if task in ("clusterer", "classifier") or predict is None:
        why = "has no predict" if predict is None else "gives labels or cluster numbers alone"
        return replace(model, scale="margin", why_no_predict=why)
    return replace(
        model, predict=predict, scale="prediction", is_function=not class_name(estimator)
    )


def _is_multilabel(part: Any) -> bool:
    binarizer = getattr(part, "label_binarizer_", getattr(part, "_label_binarizer", None))
    return getattr(binarizer, "y_type_", None) == "multilabel-indicator"


def _link(model: Model, bases: list[str], reader: str | None) -> Link | None:
    estimator, loss = model.estimator, getattr(model.estimator, "loss", None)
    if model.classes is not None:
        is_boosted = reader is not None and hasattr(estimator, "learning_rate")
        is_binary = len(model.classes) == 2
        if is_boosted or LOGISTIC & set(bases) or (loss == "log_loss" and is_binary):
            return "logistic" if is_binary else "softmax"
    elif _has_log_link(estimator, bases):
        return "exp"
    is_linear = model.scale == "prediction" and LINEAR & set(bases)
    return "identity" if reader or is_linear else model.link


def _has_log_link(estimator: Any, bases: list[str]) -> bool:
    if "TweedieRegressor" in bases:
        return estimator.link == "log" or (estimator.link == "auto" and estimator.power > 0)
    is_glm = "PoissonRegressor" in bases or "GammaRegressor" in bases
    return is_glm or getattr(estimator, "loss", None) in ("poisson", "gamma")


def _categories(part: Any) -> list[Any]:
    if getattr(part, "is_categorical_", None) is not None:
        return np.flatnonzero(part.is_categorical_).tolist()
    if hasattr(part, "categories_") or hasattr(part, "n_categories_"):
        return list(range(part.n_features_in_))
    module, inner = type(part).__module__, getattr(part, "transformer_", None)
    if module.startswith("category_encoders"):
        return list(getattr(part, "feature_encoder", part).cols or ())
    if module.startswith("feature_engine") and ("encoding" in module or inputs(inner).categories):
        return list(part.variables_)
    if not module.startswith("skrub"):
        return []
    each = dict.fromkeys(getattr(part, "used_inputs_", ()), inner)
    each |= getattr(part, "transformers_", {})
    keys = list(getattr(part, "_main_key", ()))
    return keys + [name for name in each if inputs(each[name]).categories]


def _levels(part: Any, categories: list[Any]) -> dict[Any, Any]:
    inner = getattr(getattr(part, "_preprocessor", None), "named_transformers_", {})
    recorded = getattr(inner.get("encoder", part), "categories_", ())
    return dict(zip(categories, recorded, strict=False))
