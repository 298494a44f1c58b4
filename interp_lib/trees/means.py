"""The value of a node above the leaves: the mean of the training rows that reached it."""

import numpy as np

from interp_lib.trees.ensemble import LEAF


def fill_means(
    feature: np.ndarray, left: np.ndarray, right: np.ndarray, value: np.ndarray, cover: np.ndarray
) -> None:
    """Fill in `value` and `cover` at the splits. This also compiles as a kernel."""
    for node in range(len(feature) - 1, -1, -1):
        if feature[node] != LEAF:
            first, second = left[node], right[node]
            cover[node] = cover[first] + cover[second]
            # CatBoost has whole branches that no training row reached.
            share = cover[first] / cover[node] if cover[node] > 0 else 0.5
            for k in range(value.shape[1]):
                value[node, k] = share * value[first, k] + (1 - share) * value[second, k]
