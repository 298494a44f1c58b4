"""A function says nothing of its outputs, so to score one, they are read beside the true y."""

from dataclasses import replace
from typing import Any

import numpy as np

from interp_lib.inputs.checks import listed
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import find_levels
from interp_lib.models.adapters import owner_of
from interp_lib.models.model import Model, Predictor

MOST_CLASSES = 10


def default_scoring(model: Model, table: Table, y: np.ndarray) -> str:
    """Brier for probabilities of the classes in y, accuracy for their labels, and otherwise R²."""
    if y.ndim > 1:
        return "r2"
    answer, classes = _sample_answer(model, table)[1], np.unique(y)
    if answer.dtype.kind not in "iuf":
        return "accuracy"
    has_classes = y.dtype.kind not in "iuf" or answer.shape[1] > 1
    is_binary = len(classes) == 2 and (has_classes or not (classes % 1).any())
    if (has_classes or is_binary) and answer.min() >= 0 and answer.max() <= 1:
        return "neg_brier_score" if answer.dtype.kind == "f" else "accuracy"
    gives_labels = len(classes) <= MOST_CLASSES and np.isin(answer, classes).all()
    return "accuracy" if has_classes or (gives_labels and y.dtype.kind != "f") else "r2"


def as_classifier(model: Model, table: Table, y: np.ndarray, methods: tuple[str, ...]) -> Model:
    """A model without classes, whose outputs a score reads as labels, probabilities or ranks."""
    own = getattr(owner_of(model.given), "classes_", ())  # as of `model.predict_proba`
    classes = np.asarray(own if len(own) else np.unique(y)).tolist()
    rows, answer = _sample_answer(model, table)
    known, is_float = find_levels(classes, answer.ravel()) >= 0, answer.dtype.kind == "f"
    # A tree's probabilities can be all 0 or 1 in a sample, and those are read rightly either way.
    are_labels = known.all() and set(classes) != {0, 1} if is_float else known.any()
    if methods == ("predict",) and answer.shape[1] == 1 and are_labels:
        _check_spellings(classes)
        return replace(model, classes=classes, predict=None, labels=model.predict)
    is_number = answer.dtype.kind in "iufb" and max(answer.shape[1], 2) == len(classes)
    is_probability = is_number and answer.min() >= 0 and answer.max() <= 1
    if not (is_probability or (is_number and "decision_function" in methods)):
        raise ValueError(
            f"This score needs the model to return probabilities of the classes in y, or for a "
            f"score of labels, labels like those in y; it returned values such as "
            f"{answer.ravel()[:3].tolist()}. Change what it returns, or choose another scoring."
        )
    if classes != list(range(len(classes))) and not len(own):
        _check_order(classes, answer, find_levels(classes, y[rows]))
    scale = "probability" if is_probability else model.scale
    return replace(model, classes=classes, scale=scale, margin=None)


def _check_spellings(labels: list[Any]) -> None:
    """A function lists no classes, but it will not give both "yes" and "YES"."""
    spellings = [str(label).strip().casefold() for label in labels]
    if twins := [a for a, b in zip(labels, spellings, strict=True) if spellings.count(b) > 1]:
        raise ValueError(f"y has {listed(twins)}. Spell each label as the model does.")


def _sample_answer(model: Model, table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Rows from all over the table, and what the model returns for them, with a row for each."""
    assert model.predict is not None
    rows = table.spread_rows(2**18)
    batch = table.native(rows if len(rows) < table.n_rows else None)
    answer = np.asarray(model.ask(model.predict, batch)).reshape(len(rows), -1)
    return rows, Predictor.of(model).checked(answer) if answer.dtype.kind == "f" else answer


def _check_order(classes: list[Any], answer: np.ndarray, truth: np.ndarray) -> None:
    """Nothing says which label a column is for, so sorted order must be the one that fits best."""
    from scipy.optimize import linear_sum_assignment

    columns = np.hstack([-answer, answer]) if answer.shape[1] == 1 else answer
    fit = (truth[:, None] == np.arange(len(classes))).T @ (columns - columns.mean(axis=0))
    if fit[linear_sum_assignment(fit, maximize=True)].sum() > np.trace(fit) + 1e-9:
        raise ValueError(
            f"The model's outputs do not seem to be for the classes {listed(classes)} in that "
            "order (for one output, the last). Pass y as each class's column number, or as True "
            "for the class whose probability the model gives."
        )
