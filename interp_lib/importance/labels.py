"""Predicted classes: from probabilities where that is the model's own rule, else from `predict`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.inputs.model import Model
from interp_lib.inputs.wrappers import library_of, unwrap

# Probabilities this close are tied: the engines add up a forest's votes in different orders.
TIE = 1e-12


def tree_kind(model: Any) -> Literal["averaged", "boosted"] | None:
    """None unless the model is trees alone, with no `predict` of its own beyond them."""
    from interp_lib.trees.model import describe

    outline = describe(model)
    if outline is None:
        return None
    is_boosted = outline.library != "scikit_learn" or hasattr(unwrap(model)[1], "learning_rate")
    return "boosted" if is_boosted else "averaged"


def predicts_most_probable(model: Any) -> bool:
    """True for trees, and for models without a `predict` of labels, such as statsmodels'."""
    final = unwrap(model)[1]
    return tree_kind(final) is not None or not hasattr(final, "classes_")


def most_probable(model: Any, n_classes: int) -> Callable[[np.ndarray], np.ndarray]:
    """A function from probabilities to class positions, with the model's own ties and cut-off."""
    if n_classes != 2:
        return _first_of_largest
    final, cutoff = unwrap(model)[1], 0.5 + TIE
    if library_of(final) == "catboost" and hasattr(final, "get_probability_threshold"):
        cutoff = final.get_probability_threshold()
    elif type(final).__name__ == "GradientBoostingClassifier":
        cutoff = 0.5 - TIE
    return lambda probabilities: (probabilities[:, 1] > cutoff).astype(np.intp)


def _first_of_largest(probabilities: np.ndarray) -> np.ndarray:
    # Class by class, which is several times quicker than reducing along so short an axis.
    by_class = np.ascontiguousarray(probabilities.T)
    enough = by_class.max(axis=0) - TIE
    positions = np.zeros(len(probabilities), dtype=np.intp)
    for position in reversed(range(len(by_class))):
        positions[by_class[position] >= enough] = position
    return positions


def giving_positions(model: Any, predict: Callable[[Any], Any], classes: list[Any]) -> Model:
    """An adapter whose one output is the position in `classes` of the label that was predicted."""
    call = partial(_predicted_positions, predict, classes)
    return Model(model, unwrap(model)[0], call, None, "prediction", None)


def giving_probabilities(adapter: Model, classes: list[Any]) -> Model:
    """A function's outputs, read as the probabilities of these classes."""
    return replace(adapter, classes=classes, scale="probability")


def positions_in(classes: list[Any], labels: np.ndarray) -> np.ndarray:
    """Each label's position in `classes`, or -1. True matches 1, and 1.0 matches 1."""
    codes, distinct = pd.factorize(labels, use_na_sentinel=False)
    known = {label: position for position, label in enumerate(classes)}
    return np.array([known.get(label, -1) for label in distinct.tolist()])[codes]


def true_positions(classes: list[Any], y: np.ndarray, *, all_known: bool) -> np.ndarray:
    """The positions of the true labels. A class that the model never saw can only be missed."""
    if y.ndim != 1:
        raise ValueError(f"y must be one column of class labels; got shape {y.shape}.")
    positions = positions_in(classes, y)
    unknown = positions < 0
    # Labels from another coding, such as 1 and 2 for 0 and 1, leave a class of the model unused.
    is_recoded = unknown.any() and len(np.unique(positions[~unknown])) < len(classes)
    if is_recoded or (all_known and unknown.any()):
        raise ValueError(
            f"y has {listed(pd.unique(y[unknown]).tolist(), 5)}, but the model's classes are "
            f"{listed(classes)}. Pass y with the labels that the model was fitted on."
        )
    return positions


def _predicted_positions(predict: Callable[[Any], Any], classes: list[Any], batch: Any) -> Any:
    return positions_in(classes, np.ravel(predict(batch)))
