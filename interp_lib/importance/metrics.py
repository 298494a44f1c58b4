"""The usual scores in NumPy, each with every row's influence on it.

A row's influence is how fast the score moves as that row's weight grows, up to a constant. It gives
an importance its interval. These are also several times quicker than a scorer and its checks.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Scored = tuple[float, np.ndarray | None]
Metric = Callable[[np.ndarray], Scored]

LOSSES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "r2": lambda y, f: np.square(y - f),
    "neg_mean_squared_error": lambda y, f: np.square(y - f),
    "neg_root_mean_squared_error": lambda y, f: np.square(y - f),
    "neg_mean_absolute_error": lambda y, f: np.abs(y - f),
    "neg_mean_absolute_percentage_error": lambda y, f: np.abs(y - f) / np.abs(y).clip(2.0**-52),
    "neg_mean_poisson_deviance": lambda y, f: 2 * (y * (np.log(y + (y == 0)) - np.log(f)) - y + f),
    "neg_mean_gamma_deviance": lambda y, f: 2 * (np.log(f) - np.log(y) + y / f - 1),
}


def of_numbers(key: str, truth: np.ndarray, shares: np.ndarray) -> Metric:
    """One of LOSSES, averaged over the outputs. `truth` has a column for each."""
    if key == "r2" and (np.ptp(truth[shares > 0], axis=0) == 0).any():
        raise ValueError(
            "y has one value in all the rows that are scored together, so R² is undefined. "
            "Pass more rows or larger folds, or "
            'scoring="neg_mean_squared_error".'
        )
    deviations = np.square(truth - mean(truth, shares))
    variance = mean(deviations, shares)

    def metric(outputs: np.ndarray) -> Scored:
        with np.errstate(divide="ignore", invalid="ignore"):
            losses = LOSSES[key](truth, outputs)
        loss = mean(losses, shares)
        score, slope = -loss, -np.ones(len(loss))
        if key == "r2":
            score, slope = 1 - loss / variance, -1 / variance
            losses -= deviations * (loss / variance)
        elif key == "neg_root_mean_squared_error":
            score, slope = -np.sqrt(loss), -0.5 / np.sqrt(loss.clip(1e-300))
        return score.mean(), np.einsum("rk,k->r", losses, slope / len(loss))

    return metric


def accuracy(positions: np.ndarray, truth: np.ndarray, shares: np.ndarray) -> Scored:
    is_right = positions == truth
    # Counting gives the very number that a model's own score does.
    score = is_right.mean() if (shares == shares[0]).all() else mean(is_right, shares)
    return score, is_right.astype(float)


def balanced_accuracy(positions: np.ndarray, truth: np.ndarray, shares: np.ndarray) -> Scored:
    is_right, sizes = positions == truth, np.bincount(truth + 1, shares)
    parts = np.divide(1 / np.count_nonzero(sizes), sizes, np.zeros(len(sizes)), where=sizes > 0)
    recalls = np.bincount(truth + 1, shares * is_right) / sizes.clip(1e-300)
    return recalls[sizes > 0].mean(), (is_right - recalls[truth + 1]) * parts[truth + 1]


def brier(probabilities: np.ndarray, truth: np.ndarray, shares: np.ndarray) -> Scored:
    """As in scikit-learn: summed over the classes, or for two, that of the second alone."""
    count = probabilities.shape[1]
    classes = range(count == 2, count)
    gains = -np.sum(
        [np.square((truth == k) - probabilities[:, k]) for k in classes], axis=0, dtype=float
    )
    return mean(gains, shares), gains


def log_loss(probabilities: np.ndarray, truth: np.ndarray, shares: np.ndarray) -> Scored:
    least = np.finfo(probabilities.dtype).eps
    own = probabilities[np.arange(len(truth)), truth] * (truth >= 0)
    gains = np.log(own.clip(least, 1 - least))
    return mean(gains, shares), gains


def roc_auc(outputs: np.ndarray, truth: np.ndarray, shares: np.ndarray) -> Scored:
    """For two classes. A row's influence is the share of the other class that it beats (DeLong)."""
    ranks, is_second = np.unique(outputs[:, 1], return_inverse=True)[1], truth == 1
    first, second = (np.bincount(ranks, shares * mask) for mask in (~is_second, is_second))
    if not (first.any() and second.any()):
        return np.nan, None
    below = (first.cumsum() - first / 2) / first.sum()
    above = 1 - (second.cumsum() - second / 2) / second.sum()
    area = mean(below, second) / second.sum()
    of_first, of_second = (above - area) / first.sum(), (below - area) / second.sum()
    return area, np.where(is_second, of_second[ranks], of_first[ranks])


def mean(values: np.ndarray, shares: np.ndarray) -> Any:
    # einsum, because BLAS would wake its threads to compete with the engine's.
    return np.einsum("r,r...->...", shares, values)


OF_LABELS = {"accuracy": accuracy, "balanced_accuracy": balanced_accuracy}
OF_PROBABILITIES = {"neg_brier_score": brier, "neg_log_loss": log_loss, "roc_auc": roc_auc}
