"""Standard errors from the best fit to the rows, and the reasons for which a term has none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from interp_lib.inputs.checks import check_limit, listed
from interp_lib.linear.terms import Term
from interp_lib.messages import message

BLOCK_NUMBERS = 200_000
# A term is a combination of the others if they predict it to within this share of its spread.
COLLINEAR = 1e-7
# A direction whose curvature is below this is one along which the fit improves without end.
FLAT = 1e-9
MOST_STEPS = 60
# The work grows with the cube of this, in calls that Ctrl-C cannot stop.
MOST_WEIGHTS = 2000


def check_terms(count: int) -> None:
    remedy = "Refit without any identifier column, merge rare levels, or read the model's coef_"
    check_limit("linear_summary", count, MOST_WEIGHTS, "weights", remedy)


class Design:
    """An orthonormal basis of all that the model can fit to these rows.

    `values` holds an array for each term, the first being all ones. The weights that the model
    can take are the span of the columns of `free`; without it, any. Coordinates `a` stand for
    the outputs `block @ a`, and for the weights `to_weights @ a`. `sizes` are the sample weights.
    """

    def __init__(
        self,
        values: Sequence[np.ndarray],
        free: np.ndarray | None = None,
        sizes: np.ndarray | None = None,
    ) -> None:
        self.values, self.n_rows = values, len(values[0])
        self.sizes, self.total = sizes, self.n_rows if sizes is None else sizes.sum()
        self.mean = np.array([0.0, *(np.average(value, weights=sizes) for value in values[1:])])
        self.spread = np.array([standard_deviation(value, sizes) for value in values])
        self.scale = np.where(self.spread > 0, self.spread, np.abs(self.mean))
        self.scale[self.scale == 0] = 1

        standardise = np.diag(self.scale)
        standardise[0, 1:] = self.mean[1:]
        restore = np.diag(1 / self.scale)
        restore[0, 1:] = -self.mean[1:] / self.scale[1:]
        span = np.eye(len(values)) if free is None else _span(standardise @ free)
        _, lengths, directions = np.linalg.svd(self._triangle() @ span)
        self.rank = int((lengths > COLLINEAR * np.sqrt(self.total)).sum())
        self._whiten = span @ directions[: self.rank].T / lengths[: self.rank]
        self.to_weights = restore @ self._whiten
        self.collinear = moves_with(restore @ span, directions[self.rank :].T)

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """The basis, for a few rows at a time."""
        return ((rows, block @ self._whiten) for rows, block in self._standardised())

    def weighted(
        self, numbers: np.ndarray, rows: slice = slice(None), power: float = 1
    ) -> np.ndarray:
        """Numbers for these rows, each times its row's sample weight."""
        return numbers if self.sizes is None else (numbers.T * self.sizes[rows] ** power).T

    def outputs(self, coordinates: np.ndarray) -> np.ndarray:
        weights = self._whiten @ coordinates
        return np.concatenate([block @ weights for _, block in self._standardised()])

    def coordinates(self, outputs: np.ndarray) -> np.ndarray:
        """Least squares: the coordinates whose outputs are closest to these."""
        outputs = self.weighted(outputs)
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
        products = sum(block.T @ self.weighted(block, rows) for rows, block in self._standardised())
        sizes, directions = np.linalg.eigh(products)
        if sizes[0] > 1e-6 * self.total:
            return (directions * np.sqrt(sizes)).T
        # Inner products lose half the digits, too many to tell near from exact collinearity.
        triangle = np.empty((0, len(self.values)))
        for rows, block in self._standardised():
            stacked = np.vstack([triangle, self.weighted(block, rows, 0.5)])
            triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
        return triangle


def standard_deviation(values: np.ndarray, sizes: np.ndarray | None) -> float:
    """Exactly 0 for a constant, which rounding would not give."""
    if values.min() == values.max():
        return 0.0
    return float(values.std() if sizes is None else np.cov(values, aweights=sizes, ddof=0) ** 0.5)


def moves_with(combinations: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Which rows of `combinations` change along some of the orthonormal `directions`."""
    along = np.linalg.norm(combinations @ directions, axis=1)
    return along > 1e-5 * np.linalg.norm(combinations, axis=1)


def _span(matrix: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(matrix, axis=0)
    vectors, sizes, _ = np.linalg.svd(matrix / np.where(lengths, lengths, 1), full_matrices=False)
    return vectors[:, sizes > 1e-13]


class Logistic:
    """Outputs are log-odds against a reference class; `y` marks each of the other classes."""

    def loss(self, outputs: np.ndarray, y: np.ndarray) -> np.ndarray:
        return _log_total(outputs) - (y * outputs).sum(axis=1, keepdims=True)

    def slopes(self, outputs: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the score of its outputs, and their curvature as a matrix."""
        p = np.exp(outputs - _log_total(outputs))
        return y - p, p[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :])


@dataclass(frozen=True)
class LogLink:
    """Outputs are the log of a mean whose variance grows with its `power`: 1 is Poisson."""

    power: float

    def loss(self, outputs: np.ndarray, y: np.ndarray) -> np.ndarray:
        def integral(exponent: float) -> np.ndarray:
            return np.exp(exponent * outputs) / exponent if exponent else outputs

        return integral(2 - self.power) - y * integral(1 - self.power)

    def slopes(self, outputs: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean = np.exp(outputs)
        return (y - mean) * mean ** (1 - self.power), mean[:, :, None] ** (2 - self.power)


Family = Logistic | LogLink


@dataclass(frozen=True)
class Optimum:
    """How the best fit relates to the model's own. Each array is terms x outputs."""

    shift: np.ndarray  # from the model's weights to the best ones
    se: np.ndarray
    separated: np.ndarray  # whether the best weight is infinite, or arbitrary because others are


def maximise(design: Design, family: Family, outputs: np.ndarray, y: np.ndarray) -> Optimum:
    """Newton's method. A model that is already at the optimum takes one step."""
    with np.errstate(over="ignore", invalid="ignore"):
        step, _, covariance, flat = _newton_step(design, family, outputs, y)
        # A step that moves no row's output by 1 proves that the optimum is finite.
        if flat.size or not np.abs(design.outputs(step)).max() < 0.5:
            best, covariance, flat = _from_scratch(design, family, y)
            step = best - design.coordinates(outputs)
    to_weights = design.to_weights
    parts = [slice(k * design.rank, (k + 1) * design.rank) for k in range(y.shape[1])]
    variances = [(to_weights @ covariance[part, part] * to_weights).sum(axis=1) for part in parts]
    separated = [moves_with(to_weights, flat[part]) for part in parts]
    return Optimum(to_weights @ step, np.sqrt(np.abs(variances)).T, np.transpose(separated))


def _from_scratch(
    design: Design, family: Family, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    start = np.log(y.mean() or 1) if isinstance(family, LogLink) else 0.0
    best = design.coordinates(np.full(y.shape, start))
    outputs = design.outputs(best)
    for _ in range(MOST_STEPS):
        step, gain, covariance, flat = _newton_step(design, family, outputs, y)
        if gain < FLAT / 10:
            break
        change = design.outputs(step)
        length = _step_length(design, family, outputs, change, y)
        best, outputs = best + length * step, outputs + length * change
    return best, covariance, flat


def _newton_step(
    design: Design, family: Family, outputs: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray, np.ndarray]:
    """The step, twice what it should gain, the inverse curvature, and the flat directions."""
    count, rank = y.shape[1], design.rank
    score, curvature = np.zeros((count, rank)), np.zeros((count, rank, count, rank))
    for rows, block in design.blocks():
        slopes = family.slopes(outputs[rows], y[rows])
        residuals, weights = (design.weighted(each, rows) for each in slopes)
        score += residuals.T @ block
        for j, k in combinations_with_replacement(range(count), 2):
            curvature[k, :, j] += block.T @ (block * weights[:, j, k, None])
    sizes, directions = np.linalg.eigh(np.nan_to_num(curvature).reshape(count * rank, -1), "L")
    curved = sizes > FLAT
    inverse = directions[:, curved] / sizes[curved] @ directions[:, curved].T
    step = inverse @ score.ravel()
    return step.reshape(count, rank).T, step @ score.ravel(), inverse, directions[:, ~curved]


def _step_length(
    design: Design, family: Family, outputs: np.ndarray, change: np.ndarray, y: np.ndarray
) -> float:
    """Shorter if the full step overshoots; longer if it falls short, as under separation."""

    def loss(length: float) -> float:
        return design.weighted(family.loss(outputs + length * change, y)).sum()

    before = loss(0)
    rounding = 1e-12 * abs(before)
    length, after = 1.0, loss(1)
    while not after <= before + rounding and length > 1e-9:
        length /= 2
        after = loss(length)
    while 1 <= length < 4:
        further = loss(2 * length)
        if not further < after - rounding:
            break
        length, after = 2 * length, further
    return length


def _log_total(outputs: np.ndarray) -> np.ndarray:
    """The log of 1 plus the sum of the odds, without overflow."""
    top = outputs.max(axis=1, keepdims=True, initial=0)
    return top + np.log(np.exp(-top) + np.exp(outputs - top).sum(axis=1, keepdims=True))


@dataclass
class Inference:
    """What is known about the weights of the listed terms. Filled in while a model is read."""

    terms: Sequence[Term]
    weights: np.ndarray  # terms x outputs; NaN where the data do not decide
    spread: np.ndarray  # each term's standard deviation
    n_rows: int
    degrees_of_freedom: float = np.inf  # finite for t, infinite for z
    covariance_type: str | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.weights = self.weights.copy()
        self.se = np.full(self.weights.shape, np.nan)
        self.reasons = np.full(self.weights.shape, "", dtype=object)

    @property
    def is_open(self) -> np.ndarray:
        """The weights against which nothing has been found."""
        return self.reasons == ""

    def accept(self, se: np.ndarray) -> None:
        self.se = np.where(self.is_open, se, np.nan)

    def withhold(self, why: str, where: Any = True, **facts: Any) -> None:
        """Give no standard error for these weights. `why` is a key of the message catalogue."""
        # As a bare string, NumPy would keep only the English.
        self.reasons[self.is_open & where] = np.array([message(f"reason.{why}", **facts)], object)
        self.notes.append(message(f"withheld.{why}", **facts))

    def discard(self, why: str, chosen: np.ndarray) -> None:
        """The data do not decide the `chosen` weights, of the design's terms x (outputs or 1)."""
        chosen = chosen[-len(self.terms) :] & self.is_open
        names = [term.name for term, row in zip(self.terms, chosen, strict=True) if row.any()]
        if names:
            self.withhold(why, chosen, terms=listed(names))
            self.weights[chosen & ~self.is_open] = np.nan
