"""How each modelling library is asked for predictions, probabilities and margins."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from interp_lib.inputs.columns import CONSTANT
from interp_lib.inputs.formula import as_fitted, fitted_dtypes, is_formula
from interp_lib.inputs.wrappers import LIBRARIES, library_of

Call = Callable[[Any], Any]

LIGHTGBM_MULTICLASS = ("multiclass", "softmax", "multiclassova", "multiclass_ova", "ova", "ovr")


@dataclass(frozen=True)
class Calls:
    """What one estimator offers. For two classes, one column stands for the second class."""

    usual: Call | None  # probabilities for a classifier
    raw: Call | None = None
    classes: list[Any] | None = None
    raw_is_log_odds: bool = True


def calls_of(estimator: Any) -> Calls:
    match library_of(estimator):
        case "lightgbm":
            return _lightgbm(estimator)
        case "xgboost":
            return _xgboost(estimator)
        case "catboost":
            return _catboost(estimator)
        case "statsmodels":
            return _statsmodels(estimator)
    if hasattr(estimator, "predict") or hasattr(estimator, "predict_proba"):
        return _scikit_learn(estimator)
    if callable(estimator):
        return Calls(estimator)
    raise TypeError(
        "model must be a fitted model with a predict method, or a function of a table; "
        f"got {type(estimator).__name__}."
    )


def _not_fitted(estimator: Any) -> Exception:
    from sklearn.exceptions import NotFittedError

    return NotFittedError(
        f"This {type(estimator).__name__} is not fitted. Call fit first, and pass what it returns."
    )


def _scikit_learn(estimator: Any, raw: Call | None = None) -> Calls:
    if isinstance(estimator, type):
        raise TypeError(f"model is the class {estimator.__name__}. Pass a fitted instance of it.")
    if type(estimator).__module__.startswith(LIBRARIES):
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(estimator)
    classes = getattr(estimator, "classes_", None)
    if classes is None:
        has_log_link = getattr(estimator, "loss", None) in ("poisson", "gamma")
        if has_log_link:
            raw = partial(_then, estimator.predict, np.log)
        return Calls(getattr(estimator, "predict_proba", None) or estimator.predict, raw)
    if np.ndim(classes[0]):
        raise ValueError(
            "The classifier has several targets. Pass a function that gives the output you want, "
            "such as lambda X: model.predict_proba(X)[0][:, 1]."
        )
    # One-against-one margins belong to pairs of classes, not to classes.
    pairwise = getattr(estimator, "decision_function_shape", None) == "ovo" and len(classes) > 2
    margin = raw or (None if pairwise else getattr(estimator, "decision_function", None))
    logistic = raw is not None or getattr(estimator, "loss", None) == "log_loss"
    return Calls(
        getattr(estimator, "predict_proba", None),
        margin,
        np.asarray(classes).tolist(),
        raw_is_log_odds=logistic or type(estimator).__name__.startswith("LogisticRegression"),
    )


def _lightgbm(estimator: Any) -> Calls:
    raw = partial(_lightgbm_margin, estimator)
    if hasattr(estimator, "fit"):
        return _scikit_learn(estimator, raw)
    objective = _setting(estimator, "objective", "objective_type", "app", "application", "loss")
    if objective in LIGHTGBM_MULTICLASS:
        return Calls(estimator.predict, raw, list(range(estimator.num_model_per_iteration())))
    return Calls(estimator.predict, raw, [0, 1] if objective == "binary" else None)


def _lightgbm_margin(estimator: Any, batch: Any) -> np.ndarray:
    booster = getattr(estimator, "booster_", estimator)
    score = estimator.predict(batch, raw_score=True)
    # As a forest, LightGBM reports the sum of its trees, but predicts from their mean.
    if _setting(booster, "boosting", "boosting_type", "boost") in ("rf", "random_forest"):
        return score / (max(booster.best_iteration, 0) or booster.current_iteration())
    return score


def _setting(booster: Any, *aliases: str) -> Any:
    return next((booster.params[name] for name in aliases if name in booster.params), None)


def _xgboost(estimator: Any) -> Calls:
    from scipy.special import expit, softmax

    if hasattr(estimator, "fit"):
        raw = partial(estimator.predict, output_margin=True)
        calls, objective = _scikit_learn(estimator, raw), estimator.objective
    else:
        learner = json.loads(estimator.save_config())["learner"]
        objective = learner["objective"]["name"]
        n_classes = (
            2 if "binary:" in objective else int(learner["learner_model_param"]["num_class"])
        )
        raw = partial(_xgboost_predict, estimator, True)
        calls = Calls(partial(_xgboost_predict, estimator, False), raw, [*range(n_classes)] or None)
    # With these objectives, what XGBoost calls probabilities are labels or margins.
    if objective == "binary:hinge":
        return replace(calls, usual=None, raw_is_log_odds=False)
    if objective == "binary:logitraw" and calls.classes:
        return replace(calls, usual=partial(_then, raw, expit))
    if objective == "multi:softmax" and calls.classes:
        return replace(calls, usual=partial(_then, raw, partial(softmax, axis=1)))
    return calls


def _xgboost_predict(booster: Any, margin: bool, batch: Any) -> np.ndarray:
    from xgboost import DMatrix

    return booster.predict(DMatrix(batch, enable_categorical=True), output_margin=margin)


def _catboost(estimator: Any) -> Calls:
    if not estimator.is_fitted():
        raise _not_fitted(estimator)
    raw = partial(estimator.predict, prediction_type="RawFormulaVal")
    classes = np.asarray(estimator.classes_).tolist()
    if not classes:
        return Calls(estimator.predict, raw)
    if hasattr(estimator, "predict_proba"):
        return Calls(estimator.predict_proba, raw, classes)
    return Calls(partial(estimator.predict, prediction_type="Probability"), raw, classes)


def _statsmodels(results: Any) -> Calls:
    if not hasattr(results, "params"):
        raise _not_fitted(results)
    kind = type(results.model).__name__
    family = getattr(results.model, "family", None)
    usual = partial(_statsmodels_predict, results)
    has_link = family is not None or kind in ("Logit", "Probit", "Poisson", "NegativeBinomial")
    raw = partial(usual, which="linear") if has_link else None
    if kind == "MNLogit":
        return Calls(usual, None, _multinomial_classes(results.model))
    if kind in ("Logit", "Probit") or type(family).__name__ == "Binomial":
        logistic = kind == "Logit" or type(getattr(family, "link", None)).__name__ == "Logit"
        return Calls(usual, raw, [0, 1], raw_is_log_odds=logistic)
    return Calls(usual, raw)


def _multinomial_classes(model: Any) -> list[Any]:
    target = model.data.orig_endog
    return np.unique(target).tolist() if np.squeeze(target).ndim == 1 else list(target.columns)


def _statsmodels_predict(results: Any, batch: Any, **options: Any) -> Any:
    if is_formula(results):
        batch = as_fitted(batch, fitted_dtypes(results.model))
    else:
        names = results.model.exog_names
        batch = np.asarray(batch, dtype=float)
        if batch.shape[1] < len(names):
            batch = np.insert(batch, names.index(CONSTANT), 1.0, axis=1)
    return results.predict(batch, **options)


def _then(call: Call, convert: Call, batch: Any) -> Any:
    return convert(call(batch))
