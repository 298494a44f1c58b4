"""Where the values of a numeric column lie, and which points cover them well."""

from dataclasses import dataclass

import numpy as np

CENTRAL_RANGE = (0.05, 0.95)
SPIKE_SHARE = 0.5
HISTOGRAM_BINS = 40


@dataclass(frozen=True)
class Distribution:
    """The distinct finite values, rising, each with its weight.

    Everything derives from these two, so a weight acts exactly like repeating the row.
    """

    values: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, numbers: np.ndarray, weights: np.ndarray | None = None) -> "Distribution":
        if weights is None:
            values, counts = np.unique(numbers, return_counts=True)
        else:
            values, positions = np.unique(numbers, return_inverse=True)
            counts = np.bincount(positions, weights)
        keep = np.isfinite(values) & (counts > 0)
        return cls(values, counts) if keep.all() else cls(values[keep], counts[keep])

    def quantiles(self, levels: np.ndarray | tuple[float, ...]) -> np.ndarray:
        """The smallest values with at least these shares of the weight at or below them."""
        running = np.cumsum(self.weights)
        # The margin keeps rounding in the sums from moving a quantile that falls on a step.
        wanted = np.asarray(levels) * running[-1] * (1 - 1e-12)
        return self.values[np.searchsorted(running, wanted)]

    def weight_between(self, edges: np.ndarray) -> np.ndarray:
        """The weight in each interval. The last includes its upper edge."""
        cuts = np.searchsorted(self.values, edges)
        cuts[-1] = np.searchsorted(self.values, edges[-1], side="right")
        return np.diff(np.append(0, np.cumsum(self.weights))[cuts])

    def histogram(self, low: float, high: float, total: float) -> tuple[np.ndarray, np.ndarray]:
        """The edges of equal bins, and the share of `total` in each."""
        edges = np.linspace(low, high, HISTOGRAM_BINS + 1)
        weights = self.weights * (self.values != 0)
        if high - low > 5 and weights[self.values % 1 == 0].sum() > 0.8 * weights.sum():
            # Bins that hold unequal counts of whole numbers would look like a comb.
            width = max(1, round((high - low) / HISTOGRAM_BINS))
            edges = np.arange(np.ceil(low) - 0.5, high + width, width)
        return edges, self.weight_between(edges) / total

    def covering_points(self, count: int) -> np.ndarray:
        """At most `count` rising points over the bulk of the values."""
        if len(self.values) <= count:
            return self.values
        heaviest = self.weights.argmax()
        if self.weights[heaviest] > SPIKE_SHARE * self.weights.sum():
            rest = Distribution(np.delete(self.values, heaviest), np.delete(self.weights, heaviest))
            return np.union1d(rest._spread_points(count - 1), self.values[heaviest])
        return self._spread_points(count)

    def _spread_points(self, count: int) -> np.ndarray:
        low, high = self.quantiles(CENTRAL_RANGE)
        if count < 2 or low == high:
            return np.unique(self.quantiles(np.linspace(0, 1, count + 2)[1:-1]))
        even = np.linspace(low, high, count)
        crowded = max(1 / 3, 4 / count) * self.weights.sum()
        if self.weight_between(even).max() <= crowded:
            return even
        # A long tail crowds most rows into one step, so half the points follow the rows.
        by_rank = np.unique(self.quantiles(np.linspace(*CENTRAL_RANGE, count // 2 + 2)[1:-1]))
        return np.union1d(np.linspace(low, high, count - len(by_rank)), by_rank)
