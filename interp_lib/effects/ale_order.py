"""An order for categories that have none, so that ALE only swaps a level for a similar one."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from interp_lib.inputs.distribution import Distribution
from interp_lib.inputs.job import Job
from interp_lib.inputs.values import as_numbers, kind_of, levels_of

MOST_GROUPS = 100
# Rounding in the sums must not decide between levels that are equally alike.
DECIMALS = 9


def similarity_order(job: Job, name: Hashable, levels: pd.Series, own: np.ndarray) -> np.ndarray:
    """The positions of `levels`, so that neighbours have like values of the other features.

    `own` is each row's position, or negative for none. As in Apley and Zhu, the distances between
    the levels are summed over the other features and laid on a line by classical scaling.
    """
    # Starting from the labels keeps ties from depending on how the column lists its levels.
    by_label = np.argsort([str(level) for level in levels], kind="stable")
    others = [other for other in job.table.features if other != name]
    if len(levels) < 3 or not others:
        return by_label
    squared = _distances(job, others, own, len(levels))[np.ix_(by_label, by_label)] ** 2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1)[:, None] + squared.mean()
    line = np.linalg.eigh(-centred.round(DECIMALS)).eigenvectors[:, -1].round(DECIMALS)
    line *= np.sign(line[np.abs(line).argmax()])
    return by_label[np.argsort(line, kind="stable")]


def _distances(job: Job, others: Sequence[Hashable], own: np.ndarray, count: int) -> np.ndarray:
    """Kolmogorov-Smirnov distances for numbers, and total variation for categories."""
    from scipy.spatial.distance import cdist

    rows = np.flatnonzero(own >= 0)
    distances = np.zeros((count, count))
    for other in others:
        column = job.table.column(other)
        cells = own[rows] * (MOST_GROUPS + 1) + _groups(column, job.shares)[rows]
        shares = np.bincount(cells, job.shares[rows], count * (MOST_GROUPS + 1)).reshape(count, -1)
        shares = shares / shares.sum(axis=1, keepdims=True)
        if kind_of(column) == "category":
            distances += cdist(shares, shares, "cityblock") / 2
        else:
            running = shares.cumsum(axis=1)
            distances += cdist(running, running, "chebyshev")
    return distances.round(DECIMALS)


def _groups(column: pd.Series, shares: np.ndarray) -> np.ndarray:
    """Each row's percentile, or its level among the commonest; MOST_GROUPS for the rest."""
    if kind_of(column) == "category":
        codes = levels_of(column.astype("string"))[0] + 1
        commonest = np.argsort(-np.bincount(codes, shares).round(DECIMALS), kind="stable")
        return np.minimum(np.argsort(commonest), MOST_GROUPS)[codes]
    numbers = as_numbers(column)
    data = Distribution.of(numbers, shares)
    if len(data.values) == 0:
        return np.zeros(len(column), dtype=int)
    return np.searchsorted(data.quantiles(np.linspace(0, 1, MOST_GROUPS + 1)[1:]), numbers)
