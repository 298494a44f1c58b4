"""The values of all terms on all rows, in well-conditioned coordinates and bounded memory."""

from collections.abc import Iterator, Sequence

import numpy as np

BLOCK_NUMBERS = 200_000
# A term is a combination of the others if they predict it to within this share of its spread.
COLLINEAR = 1e-7


class Design:
    """An orthonormal basis of all that the model can fit to these rows.

    `values` holds an array for each term, the first being all ones. The weights that the model
    can take are the span of the columns of `free`; without it, any. Coordinates `a` stand for
    the outputs `block @ a`, and for the weights `to_weights @ a`.
    """

    def __init__(self, values: Sequence[np.ndarray], free: np.ndarray | None = None) -> None:
        self.values, self.n_rows = values, len(values[0])
        self.mean = np.array([0.0, *(value.mean() for value in values[1:])])
        self.spread = np.array([standard_deviation(value) for value in values])
        self.scale = np.where(self.spread > 0, self.spread, np.abs(self.mean))
        self.scale[self.scale == 0] = 1

        standardise = np.diag(self.scale)
        standardise[0, 1:] = self.mean[1:]
        restore = np.diag(1 / self.scale)
        restore[0, 1:] = -self.mean[1:] / self.scale[1:]
        span = np.eye(len(values)) if free is None else _span(standardise @ free)
        _, sizes, directions = np.linalg.svd(self._triangle() @ span)
        self.rank = int((sizes > COLLINEAR * np.sqrt(self.n_rows)).sum())
        self._whiten = span @ directions[: self.rank].T / sizes[: self.rank]
        self.to_weights = restore @ self._whiten
        self.collinear = moves_with(restore @ span, directions[self.rank :].T)

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """The basis, for a few rows at a time."""
        return ((rows, block @ self._whiten) for rows, block in self._standardised())

    def outputs(self, coordinates: np.ndarray) -> np.ndarray:
        weights = self._whiten @ coordinates
        return np.concatenate([block @ weights for _, block in self._standardised()])

    def coordinates(self, outputs: np.ndarray) -> np.ndarray:
        """Least squares: the coordinates whose outputs are closest to these."""
        return self._whiten.T @ sum(block.T @ outputs[rows] for rows, block in self._standardised())

    def _standardised(self) -> Iterator[tuple[slice, np.ndarray]]:
        size = max(BLOCK_NUMBERS // len(self.values), 4 * len(self.values))
        for start in range(0, self.n_rows, size):
            rows = slice(start, start + size)
            block = np.array([value[rows] for value in self.values], dtype=float).T
            block -= self.mean
            block /= self.scale
            yield rows, block

    def _triangle(self) -> np.ndarray:
        """A small matrix with the same inner products as the standardised terms."""
        products = sum(block.T @ block for _, block in self._standardised())
        sizes, directions = np.linalg.eigh(products)
        if sizes[0] > 1e-6 * self.n_rows:
            return (directions * np.sqrt(sizes)).T
        # Inner products lose half the digits, too many to tell near from exact collinearity.
        triangle = np.empty((0, len(self.values)))
        for _, block in self._standardised():
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
        return triangle


def standard_deviation(values: np.ndarray) -> float:
    """Exactly 0 for a constant, which rounding would not give."""
    return 0.0 if values.min() == values.max() else float(values.std())


def moves_with(combinations: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Which rows of `combinations` change along some of the orthonormal `directions`."""
    along = np.linalg.norm(combinations @ directions, axis=1)
    return along > 1e-5 * np.linalg.norm(combinations, axis=1)


def _span(matrix: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(matrix, axis=0)
    vectors, sizes, _ = np.linalg.svd(matrix / np.where(lengths, lengths, 1), full_matrices=False)
    return vectors[:, sizes > 1e-13]
