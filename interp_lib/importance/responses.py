"""Decide what to ask a model for, so that a given score can be computed from the answers."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.importance import labels, metrics
from interp_lib.importance.judge import Judge
from interp_lib.importance.scoring import Scoring
from interp_lib.inputs.job import Job
from interp_lib.inputs.libraries import calls_of
from interp_lib.inputs.model import ALL_CLASSES, Model, as_model
from interp_lib.inputs.table import Table
from interp_lib.inputs.wrappers import library_of, unwrap

LABEL_SCORES = ("accuracy", "balanced_accuracy", "f1", "jaccard", "matthews", "precision", "recall")
MOST_CLASSES_OF_A_FUNCTION = 10


def default_scoring(model: Any, table: Table, y: np.ndarray) -> str:
    """Accuracy or R², for a model that has no `score` of its own."""
    final = unwrap(model)[1]
    if calls_of(final).classes is not None or hasattr(getattr(final, "__self__", 0), "classes_"):
        return "accuracy"
    if library_of(final) is not None or y.ndim > 1:
        return "r2"
    answer, classes = _sample_answer(model, table), pd.unique(y)
    if y.dtype.kind not in "iuf" or (answer.ndim == 2 and answer.shape[1] > 1):
        return "accuracy"
    gives_probability = set(classes) == {0, 1} and answer.min() >= 0 and answer.max() <= 1
    gives_labels = len(classes) <= MOST_CLASSES_OF_A_FUNCTION and np.isin(answer, classes).all()
    return "accuracy" if gives_probability or (gives_labels and y.dtype.kind != "f") else "r2"


def judge_for(
    model: Any, table: Table, y: np.ndarray, weights: np.ndarray | None, scoring: Scoring
) -> Judge | None:
    """None if the scorer needs more than an engine can give: the model and the table itself."""
    final = unwrap(model)[1]
    if not scoring.needs_only_predictions or (y.ndim > 1 and hasattr(final, "classes_")):
        return None
    calls = calls_of(final)
    if calls.classes is None:
        adapter, method, classes = _without_classes(model, table, y, scoring)
        return Judge(Job(adapter, table, weights), (method,), classes)
    offered = {
        "predict": True,
        "predict_proba": calls.usual is not None,
        "decision_function": hasattr(final, "decision_function") or calls.usual is None,
    }
    method = _method(scoring, [name for name, has in offered.items() if has], calls.classes, y)
    if method == "decision_function" and calls.raw is None:
        return None
    if method == "predict" and not (calls.usual and labels.predicts_most_probable(final)):
        predict = final.predict if hasattr(final, "classes_") else _above_zero(calls.raw)
        adapter = labels.giving_positions(model, predict, calls.classes)
    elif method == "decision_function":
        adapter = as_model(model, target=ALL_CLASSES, response="raw")
    else:
        adapter = as_model(model, target=ALL_CLASSES)
    return Judge(Job(adapter, table, weights), (method,), calls.classes)


def _without_classes(
    model: Any, table: Table, y: np.ndarray, scoring: Scoring
) -> tuple[Model, str, list[Any] | None]:
    """A regressor; or a function, which is a classifier if the score treats it as one."""
    adapter = as_model(model)
    if hasattr(unwrap(model)[1], "fit") or scoring.key in metrics.FOR_NUMBERS or y.ndim > 1:
        return adapter, _method(scoring, ["predict"], None, y), None
    owner = getattr(model, "__self__", None)
    classes = np.asarray(getattr(owner, "classes_", np.unique(y))).tolist()
    method = _method(scoring, ["predict", "predict_proba"], classes, y)
    if method == "predict" and not scoring.key.startswith(LABEL_SCORES):
        return adapter, method, None
    answer = _sample_answer(model, table)
    is_number = answer.dtype.kind in "iufb"
    if answer.size == len(answer) and method == "predict" and _are_labels(answer, classes):
        return labels.giving_positions(model, adapter.call, classes), method, classes
    if not is_number or (not scoring.key.startswith("roc_auc") and _is_outside_0_to_1(answer)):
        raise ValueError(
            f"{scoring.name} needs the model to return probabilities"
            f"{', or labels like those in y' * (method == 'predict')}; it returned values such as "
            f"{answer.ravel()[:3].tolist()}. Change what it returns, or choose another scoring."
        )
    return labels.giving_probabilities(adapter, classes), method, classes


def _method(scoring: Scoring, offered: list[str], classes: list[Any] | None, y: Any) -> str:
    from interp_lib.importance.replay import method_asked

    method = method_asked(scoring.scorer, offered, classes, y)
    if method is None:
        remedy = (
            'It is a regressor: choose a score such as "r2".'
            if classes is None
            else "Choose a score of labels, or wrap it in scikit-learn's CalibratedClassifierCV."
        )
        raise ValueError(f"{scoring.name} needs probabilities, and the model gives none. {remedy}")
    return method


def _sample_answer(model: Any, table: Table) -> np.ndarray:
    """What a function returns, on rows from all over the table."""
    rows = np.linspace(0, table.n_rows - 1, min(table.n_rows, 1000)).astype(int)
    return np.asarray(as_model(model).answer(table.native(rows)))


def _are_labels(answer: np.ndarray, classes: list[Any]) -> bool:
    known = labels.positions_in(classes, answer.ravel()) >= 0
    # A tree's probabilities can be all 0 or 1 in a sample, and those are read rightly either way.
    is_zero_or_one = answer.dtype.kind == "f" and set(classes) == {0, 1}
    return bool(known.any() if answer.dtype.kind != "f" else known.all() and not is_zero_or_one)


def _is_outside_0_to_1(answer: np.ndarray) -> bool:
    return bool(answer.min() < 0 or answer.max() > 1)


def _above_zero(margin: Any) -> Callable[[Any], np.ndarray]:
    """The labels of a raw booster with a hinge loss, which has a margin and nothing else."""
    return lambda batch: margin(batch) > 0
