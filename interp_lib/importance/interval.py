"""How far a permutation importance would move on another sample of rows, for the same model.

Each row takes part twice: it is scored with another's values, and it gives its own values to
another. So the importance is a mean over pairs, and its variance is that of each row's two parts
together, less the pairs that this counts twice (Aronow, Samii and Assenova, 2015).
"""

import numpy as np

from interp_lib.importance.metrics import mean

CONFIDENCE = 0.95
# The rows of a longer table are pooled at random, so that memory does not grow with rows x groups.
MOST_POOLS = 4096


class RowSampling:
    """`shares` are those of the `scored` rows, among the `n_rows` that give their values."""

    def __init__(self, n_groups: int, n_rows: int, scored: np.ndarray, shares: np.ndarray) -> None:
        self.pools = np.random.default_rng(0).permutation(n_rows) % MOST_POOLS
        self.scored, self.own_pools, self.shares = scored, self.pools[scored], shares
        self.sums, self.squares = np.zeros((n_groups, min(n_rows, MOST_POOLS))), np.zeros(n_groups)
        self._donors = self._donor_pools = scored

    def add(self, group: int, donors: np.ndarray, drops: np.ndarray) -> None:
        """One shuffle, with each scored row's influence on the drop in the score."""
        if donors is not self._donors:  # All groups of a repeat share them.
            self._donors, self._donor_pools = donors, self.pools[donors[self.scored]]
        parts = self.shares * (drops - mean(drops, self.shares))
        for pools in (self.own_pools, self._donor_pools):
            self.sums[group] += np.bincount(pools, parts, self.sums.shape[1])
        self.squares[group] += mean(parts, parts)

    def interval(self, n_repeats: int) -> np.ndarray:
        """For each group, how far the two ends lie from its importance."""
        from scipy.special import stdtrit

        total = np.square(self.sums).sum(axis=1)
        error = np.sqrt(np.maximum(total - self.squares, total / 2)) / n_repeats
        parts = self.sums / np.sqrt(total.clip(1e-300))[:, None]
        # Where a few rows decide it, as with a rare class, the tails are heavier and lean one way.
        freedom = np.minimum(2 / (parts**4).sum(axis=1).clip(1e-9), len(self.scored) - 1)
        reach, skew = stdtrit(freedom, (1 + CONFIDENCE) / 2), (parts**3).sum(axis=1)
        lean = skew * (2 * reach**2 + 1) / 6
        return (error * [np.minimum(lean, 0) - reach, np.maximum(lean, 0) + reach]).T
