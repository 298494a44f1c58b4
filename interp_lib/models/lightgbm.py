"""LightGBM, as a scikit-learn estimator or a bare booster."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from interp_lib.models import scikit_learn
from interp_lib.models.model import Inputs, Link, Model
from interp_lib.result import OutputScale

OLDEST = (4, 6)
OBJECTIVES: dict[tuple[Link | None, OutputScale], str] = {
    ("identity", "prediction"): "regression regression_l1 huber fair quantile mape",
    ("identity", "ranking score"): "lambdarank rank_xendcg",
    ("identity", "output"): "custom",
    ("exp", "prediction"): "poisson gamma tweedie",
    ("logistic", "probability"): "binary multiclassova cross_entropy",
    ("softmax", "probability"): "multiclass",
}


def read(estimator: Any) -> Model:
    is_wrapper = hasattr(estimator, "fit")
    model = scikit_learn.read(estimator) if is_wrapper else Model(estimator, estimator.predict)
    header = _header(estimator)
    name, *words = header.get("objective", "custom").split()
    options = dict(word.partition(":")[::2] for word in words)
    found = (key for key, names in OBJECTIVES.items() if name in names.split())
    link, scale = next(found, (None, "output"))
    model = replace(
        model,
        margin=partial(_margin, estimator, "average_output" in header),
        link="signed_square" if link == "identity" and "sqrt" in options else link,
        link_scale=float(options.get("sigmoid", 1)),
        precision=np.float64,
        tree_reader="lightgbm",
        jumps="" if booster_of(estimator).params.get("linear_tree") else "mid",
    )
    if model.classes is not None and scale != "probability":
        why = f"has the objective {name!r}, which gives no probabilities"
        labels = None if name == "custom" else model.labels
        return replace(model, predict=None, why_no_predict=why, link=None, labels=labels)
    if model.classes is not None:
        return replace(model, cutoff=0.5)
    width = int(header["num_tree_per_iteration"])
    if scale == "probability" and (width > 1 or (name == "binary" and not is_wrapper)):
        classes = list(range(max(width, 2)))
        return replace(model, scale=scale, classes=classes, cutoff=0.5, scoring="accuracy")
    default = None if name == "custom" else "r2"
    return replace(model, scale=scale, scoring=(model.scoring or default) if link else None)


def inputs(part: Any) -> Inputs:
    names = booster_of(part).feature_name()
    # A number's entry is "[low:high]", and an unused column's is "none".
    infos = _header(part)["feature_infos"].split()
    declared = booster_of(part).params.get("categorical_column", ())
    categories = [at for at, info in enumerate(infos) if info[0] not in "[n" or at in declared]
    is_made_up = names == [f"Column_{at}" for at in range(len(names))]
    recorded = booster_of(part).pandas_categorical or ()
    if not recorded:
        levels = {at: [*map(int, re.findall(r"(?<!-)\b\d+", infos[at]))] for at in categories}
    elif len(recorded) == len(categories):
        levels = dict(zip(categories, recorded, strict=True))
    else:  # Nothing says which list is for which column.
        levels = dict.fromkeys(categories, [level for each in recorded for level in each])
    return Inputs(
        names, len(names), categories, levels, takes_text=False, has_placeholders=is_made_up
    )


def refit_settings(part: Any) -> dict[str, Any]:
    if not hasattr(part, "booster_"):
        return {}
    settings = {name: None for name in part.get_params() if name.startswith("early_stopping")}
    if part.best_iteration_:
        settings["n_estimators"] = part.best_iteration_
    if part.booster_.params.get("categorical_column"):
        settings["categorical_column"] = part.booster_.params["categorical_column"]
    return settings


def booster_of(estimator: Any) -> Any:
    return estimator.booster_ if hasattr(estimator, "fit") else estimator


def _header(estimator: Any) -> dict[str, str]:
    """The top of the saved model. Unlike the settings, it has no aliases, and survives loading."""
    text = booster_of(estimator).model_to_string(num_iteration=1).partition("\n\n")[0]
    return dict(line.partition("=")[::2] for line in text.split("\n"))


def _margin(estimator: Any, is_forest: bool, batch: Any) -> np.ndarray:
    booster, score = booster_of(estimator), estimator.predict(batch, raw_score=True)
    # As a forest, LightGBM reports the sum of its trees, but predicts from their mean.
    count = max(booster.best_iteration, 0) or booster.current_iteration()
    return score / count if is_forest else score
