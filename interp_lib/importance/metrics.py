"""The common scores in plain NumPy: scikit-learn's checks would cost more than the predictions.

Each takes the truth and the rows' shares, and returns a function of a prediction. For a
classifier the truth is each row's position in the classes, or -1 for an unknown class.
"""

from collections.abc import Callable

import numpy as np

Metric = Callable[[np.ndarray], float]


def accuracy(truth: np.ndarray, shares: np.ndarray) -> Metric:
    if (shares == shares[0]).all():
        return lambda labels: np.count_nonzero(labels == truth) / len(truth)
    return lambda labels: _mean(labels == truth, shares)


def neg_log_loss(truth: np.ndarray, shares: np.ndarray) -> Metric:
    rows = np.arange(len(truth))

    def score(probabilities: np.ndarray) -> float:
        least = np.finfo(probabilities.dtype).eps
        return _mean(np.log(probabilities[rows, truth].clip(least, 1 - least)), shares)

    return score


def r2(truth: np.ndarray, shares: np.ndarray) -> Metric:
    if (np.ptp(truth[shares > 0], axis=0) == 0).any():
        raise ValueError(
            "y has one value in all rows, so R² is undefined. Pass more rows, or "
            'scoring="neg_mean_squared_error".'
        )
    variance = _squared_errors(truth, shares @ truth, shares)
    return lambda predicted: 1 - np.mean(_squared_errors(truth, predicted, shares) / variance)


def neg_mean_squared_error(truth: np.ndarray, shares: np.ndarray) -> Metric:
    return lambda predicted: -_squared_errors(truth, predicted, shares).mean()


def neg_root_mean_squared_error(truth: np.ndarray, shares: np.ndarray) -> Metric:
    return lambda predicted: -np.sqrt(_squared_errors(truth, predicted, shares)).mean()


def neg_mean_absolute_error(truth: np.ndarray, shares: np.ndarray) -> Metric:
    return lambda predicted: -np.einsum("r,rk->k", shares, np.abs(truth - predicted)).mean()


FOR_CLASSES = {metric.__name__: metric for metric in (accuracy, neg_log_loss)}
FOR_NUMBERS = {
    metric.__name__: metric
    for metric in (r2, neg_mean_squared_error, neg_root_mean_squared_error, neg_mean_absolute_error)
}


# einsum, because BLAS would wake its threads to compete with the engine's.
def _mean(values: np.ndarray, shares: np.ndarray) -> float:
    return np.einsum("r,r->", shares, values)


def _squared_errors(truth: np.ndarray, predicted: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.einsum("r,rk->k", shares, np.square(truth - predicted))
