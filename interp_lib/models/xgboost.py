"""XGBoost, as a scikit-learn estimator or a bare booster."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import xgboost
from scipy.special import expit, softmax

from interp_lib.models import scikit_learn
from interp_lib.models.model import Inputs, Link, Model
from interp_lib.models.scikit_learn import then
from interp_lib.result import OutputScale

OLDEST = (3, 2)
IS_SINCE_3_4 = tuple(map(int, xgboost.__version__.split(".")[:2])) >= (3, 4)
OBJECTIVES: dict[tuple[Link | None, OutputScale], str] = {
    ("identity", "prediction"): "reg:squarederror reg:squaredlogerror reg:pseudohubererror "
    "reg:absoluteerror reg:quantileerror reg:expectileerror",
    ("identity", "ranking score"): "rank:pairwise rank:ndcg rank:map",
    ("identity", "log-odds"): "binary:logitraw",
    ("exp", "prediction"): "count:poisson reg:gamma reg:tweedie survival:aft",
    ("exp", "hazard ratio"): "survival:cox",
    ("logistic", "probability"): "binary:logistic reg:logistic",
    ("softmax", "probability"): "multi:softprob multi:softmax",
}


def read(estimator: Any) -> Model:
    is_wrapper = hasattr(estimator, "fit")
    if is_wrapper:
        model, margin = scikit_learn.read(estimator), partial(estimator.predict, output_margin=True)
    else:
        model = Model(estimator, partial(_predict, estimator, False))
        margin = partial(_predict, estimator, True)
    learner = settings_of(estimator)
    name, sizes = learner["objective"]["name"], learner["learner_model_param"]
    found = (key for key, names in OBJECTIVES.items() if name in names.split())
    link, scale = next(found, (None, "output"))
    n_targets, n_classes = int(sizes["num_target"]), int(sizes["num_class"])
    if name == "reg:quantileerror" and n_targets > 1 and IS_SINCE_3_4:
        link = "sort"
    if name == "reg:expectileerror" and n_targets > 1:
        link = None
    model = replace(model, margin=margin, link=link, precision=np.float32, tree_reader="xgboost")
    model = replace(model, jumps=_steps(learner["gradient_booster"]))
    is_binary = name.startswith("binary:") and not is_wrapper
    if model.classes is None and not n_classes and not (is_binary and n_targets == 1):
        # A survival time is censored, so R² would score it against the wrong numbers.
        is_mean = name.startswith(("reg", "count")) or (is_wrapper and name == "binary:logistic")
        return replace(model, scale=scale, scoring=(model.scoring or "r2") if is_mean else None)
    if n_targets > 1:
        is_probability = scale == "probability"
        predict = model.predict if is_probability else margin
        return replace(model, predict=predict, scale=scale, classes=None, link=link or "identity")
    classes = model.classes or list(range(n_classes or 2))
    scoring = model.scoring if model.classes else "accuracy"
    return _classifier(replace(model, classes=classes, scale="probability", scoring=scoring), name)


def inputs(part: Any) -> Inputs:
    booster = booster_of(part)
    kinds = np.array(booster.feature_types or [], dtype=str)
    categories, numbers = (np.flatnonzero(mask).tolist() for mask in (kinds == "c", kinds != "c"))
    return Inputs(
        booster.feature_names, booster.num_features(), categories, numbers=numbers, takes_text=False
    )


def refit_settings(part: Any) -> dict[str, Any]:
    # Loading fills in these two settings and no others, and leaves the booster without a metric.
    is_filled_in = part.booster is not None and part.base_score is not None
    is_filled_in &= "disable_default_eval_metric" not in part.get_params()
    if is_filled_in and part.__sklearn_is_fitted__() and not settings_of(part)["metrics"]:
        raise ValueError(
            f"This {type(part).__name__} was loaded from a file, which does not keep its settings, "
            "so a refit would be another model. Pass an unfitted estimator with the settings of "
            "the original, or call permutation_importance, which needs no refit."
        )
    if hasattr(part, "best_iteration"):
        return {"n_estimators": part.best_iteration + 1, "early_stopping_rounds": None}
    return {}


def booster_of(estimator: Any) -> Any:
    return estimator.get_booster() if hasattr(estimator, "fit") else estimator


def settings_of(estimator: Any) -> dict[str, Any]:
    return json.loads(booster_of(estimator).save_config())["learner"]


def _classifier(model: Model, objective: str) -> Model:
    """With some objectives, what XGBoost calls probabilities are margins, labels or numbers."""
    assert model.margin is not None
    if objective == "binary:logitraw":
        # The wrapper's labels compare the margin with 0.5, as if it were a probability.
        cutoff = float(expit(0.5)) if model.labels else 0.5
        predict = partial(then, model.margin, expit)
        return replace(model, predict=predict, link="logistic", cutoff=cutoff)
    if objective == "multi:softmax":
        model = replace(model, predict=partial(then, model.margin, partial(softmax, axis=1)))
    if model.link in ("logistic", "softmax"):
        return replace(model, cutoff=0.5)
    why = f"has the objective {objective!r}, which gives no probabilities"
    labels = model.labels or model.predict
    return replace(model, predict=None, why_no_predict=why, link=None, labels=labels)


def _predict(booster: Any, margin: bool, batch: Any) -> np.ndarray:
    return booster.predict(xgboost.DMatrix(batch, enable_categorical=True), output_margin=margin)


def _steps(booster: dict[str, Any]) -> str:
    if booster["name"] == "gblinear":
        return ""
    method = booster.get("gbtree", booster)["gbtree_train_param"]["tree_method"]
    return "mid" if method == "exact" else "post"
