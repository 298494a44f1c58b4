"""CatBoost, as a classifier, a regressor, a ranker or its base class."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError

from interp_lib.models.model import Inputs, Link, Model
from interp_lib.models.scikit_learn import own_scoring
from interp_lib.models.wrappers import base_names
from interp_lib.result import OutputScale

OLDEST = (1, 2)
# What the sum of the trees is, by loss. Only a regressor's predict undoes the logarithm of some.
SCALES: dict[OutputScale, str] = {
    "prediction": "RMSE MAE MAPE Quantile MultiQuantile Expectile Lq Huber LogCosh MultiRMSE "
    "MultiRMSEWithMissingValues",
    "link": "Poisson Tweedie LogLinQuantile SurvivalAft",
    "log hazard ratio": "Cox",
    "ranking score": "YetiRank YetiRankPairwise PairLogit PairLogitPairwise QueryRMSE QuerySoftMax "
    "QueryCrossEntropy LambdaMart StochasticRank StochasticFilter GroupQuantile",
}
SEVERAL_TARGETS = ("MultiLogloss", "MultiCrossEntropy")


def read(estimator: Any) -> Model:
    if not estimator.is_fitted():
        raise NotFittedError(f"This {type(estimator).__name__} is not fitted. Call fit first.")
    loss = estimator.get_all_params().get("loss_function", "").partition(":")[0]
    model = Model(
        estimator,
        estimator.predict,
        partial(estimator.predict, prediction_type="RawFormulaVal"),
        link="identity",
        scoring=own_scoring(estimator),
        precision=np.float64,
        tree_reader="catboost",
        jumps="mid",
    )
    if "CatBoostRanker" in base_names(estimator):
        return replace(model, margin=estimator.predict, scale="ranking score", scoring=None)
    if hasattr(estimator, "predict_proba") or len(estimator.classes_):
        return _classifier(model, loss)
    found = (scale for scale, losses in SCALES.items() if loss in losses.split())
    scale: OutputScale = next(found, "output")
    is_regressor = "CatBoostRegressor" in base_names(estimator)
    if is_regressor and loss in ("Poisson", "Tweedie"):
        return replace(model, link="exp")
    if is_regressor and loss == "RMSEWithUncertainty":
        return replace(model, scale="output", link=None, scoring=None)
    default = "r2" if scale == "prediction" else None
    return replace(model, scale=scale, scoring=model.scoring or default)


def inputs(part: Any) -> Inputs:
    names = [str(name) for name in part.feature_names_]
    is_made_up = names == [str(at) for at in range(len(names))]
    found = Inputs(names, len(names), part.get_cat_feature_indices(), has_placeholders=is_made_up)
    return found._replace(most_unrecorded=part.get_all_params().get("one_hot_max_size", 0))


def refit_settings(part: Any) -> dict[str, Any]:
    params = part.get_params()
    # Refits would otherwise all write to one folder, and print every round.
    settings = params | {"allow_writing_files": False}
    if not {"verbose", "silent", "logging_level"} & set(params):
        settings["verbose"] = False
    if not part.is_fitted():
        return settings
    rounds = ("n_estimators", "num_boost_round", "num_trees")
    key = next((name for name in rounds if name in params), "iterations")
    if part.best_iteration_ is not None or part.tree_count_ != params.get(key, 1000):
        settings |= {key: part.tree_count_, "use_best_model": False}
        settings |= {} if "eta" in params else {"learning_rate": part.learning_rate_}
    settings["cat_features"] = tuple(part.get_cat_feature_indices()) or None
    settings["text_features"] = tuple(part.get_text_feature_indices()) or None
    return settings


def _classifier(model: Model, loss: str) -> Model:
    estimator = model.estimator
    link: Link = "softmax" if loss == "MultiClass" else "logistic"
    if hasattr(estimator, "predict_proba"):
        cutoff = estimator.get_probability_threshold()
        model = replace(model, predict=estimator.predict_proba, labels=estimator.predict)
    else:
        probability = partial(estimator.predict, prediction_type="Probability")
        model, cutoff = replace(model, predict=probability, scoring="accuracy"), 0.5
    model = replace(model, scale="probability", link=link)
    if loss in SEVERAL_TARGETS:
        return replace(model, scoring=model.scoring if model.labels else None)
    return replace(model, classes=np.asarray(estimator.classes_).tolist(), cutoff=cutoff)
