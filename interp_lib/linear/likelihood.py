"""Find the maximum-likelihood fit from a model's own outputs, or that there is none."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from interp_lib.linear.design import Design, moves_with

# A direction whose curvature is below this is one along which the fit improves without end.
FLAT = 1e-9
MOST_STEPS = 60


class Logistic:
    """Outputs are log-odds against a reference class; `y` marks each of the other classes."""

    def loss(self, outputs: np.ndarray, y: np.ndarray) -> float:
        return float((_log_total(outputs) - (y * outputs).sum(axis=1, keepdims=True)).sum())

    def slopes(self, outputs: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the score of its outputs, and their curvature as a matrix."""
        p = np.exp(outputs - _log_total(outputs))
        return y - p, p[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :])


@dataclass(frozen=True)
class LogLink:
    """Outputs are the log of a mean whose variance grows with its `power`: 1 is Poisson."""

    power: float

    def loss(self, outputs: np.ndarray, y: np.ndarray) -> float:
        def integral(exponent: float) -> np.ndarray:
            return np.exp(exponent * outputs) / exponent if exponent else outputs

        return float((integral(2 - self.power) - y * integral(1 - self.power)).sum())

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
        length = _step_length(family, outputs, change, y)
        best, outputs = best + length * step, outputs + length * change
    return best, covariance, flat


def _newton_step(
    design: Design, family: Family, outputs: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray, np.ndarray]:
    """The step, twice what it should gain, the inverse curvature, and the flat directions."""
    count, rank = y.shape[1], design.rank
    score, curvature = np.zeros((count, rank)), np.zeros((count, rank, count, rank))
    for rows, block in design.blocks():
        residuals, weights = family.slopes(outputs[rows], y[rows])
        score += residuals.T @ block
        for j, k in combinations_with_replacement(range(count), 2):
            curvature[k, :, j] += block.T @ (block * weights[:, j, k, None])
    sizes, directions = np.linalg.eigh(np.nan_to_num(curvature).reshape(count * rank, -1), "L")
    curved = sizes > FLAT
    inverse = directions[:, curved] / sizes[curved] @ directions[:, curved].T
    step = inverse @ score.ravel()
    return step.reshape(count, rank).T, step @ score.ravel(), inverse, directions[:, ~curved]


def _step_length(family: Family, outputs: np.ndarray, change: np.ndarray, y: np.ndarray) -> float:
    """Shorter if the full step overshoots; longer if it falls short, as under separation."""
    before = family.loss(outputs, y)
    rounding = 1e-12 * abs(before)
    length, after = 1.0, family.loss(outputs + change, y)
    while not after <= before + rounding and length > 1e-9:
        length /= 2
        after = family.loss(outputs + length * change, y)
    while 1 <= length < 4:
        further = family.loss(outputs + 2 * length * change, y)
        if not further < after - rounding:
            break
        length, after = 2 * length, further
    return length


def _log_total(outputs: np.ndarray) -> np.ndarray:
    """The log of 1 plus the sum of the odds, without overflow."""
    top = outputs.max(axis=1, keepdims=True, initial=0)
    return top + np.log(np.exp(-top) + np.exp(outputs - top).sum(axis=1, keepdims=True))
