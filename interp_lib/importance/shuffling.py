"""Draw the shuffles, and measure how far a score falls under each."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from interp_lib.engines.base import Shuffle
from interp_lib.importance.groups import Groups, seen_by_model
from interp_lib.importance.judge import Judge
from interp_lib.importance.metrics import Metric
from interp_lib.importance.result import Importance
from interp_lib.importance.scoring import Scoring
from interp_lib.inputs.checks import check_count
from interp_lib.inputs.table import Table


@dataclass(frozen=True)
class Shuffles:
    """A shuffle of no columns, for the baseline, and then every group in each repeat.

    All groups of a repeat share one order of the rows. So a group's numbers do not depend on
    which others were asked for, and only one order is in memory at a time.
    """

    groups: Groups
    table: Table
    weights: np.ndarray | None
    n_repeats: int
    seed: int

    def __post_init__(self) -> None:
        check_count("n_repeats", self.n_repeats)
        n_rows = self.table.n_rows if self.weights is None else np.count_nonzero(self.weights)
        if n_rows < 2:
            raise ValueError("X has one row that counts, so there is nothing to shuffle it with.")

    @property
    def moved(self) -> Groups:
        return seen_by_model(self.groups, self.table)

    def __len__(self) -> int:
        return 1 + self.n_repeats * len(self.moved)

    def __iter__(self) -> Iterator[Shuffle]:
        yield (), np.arange(self.table.n_rows)
        moved = self.moved
        for order in self._orders():
            for names in moved.values():
                yield names, order

    def result(self, scores: Iterable[float], scoring: Scoring, **facts: Any) -> Importance:
        """The importances, from the score under each of these shuffles."""
        found = checked_scores(list(scores), scoring)
        drops = (found[0] - found[1:]).reshape(self.n_repeats, -1).T
        by_label: dict[Hashable, Any] = dict.fromkeys(self.groups, np.zeros(self.n_repeats))
        by_label.update(zip(self.moved, drops, strict=True))
        return Importance.of(
            by_label,
            self.groups,
            baseline=float(found[0]),
            score=scoring.name,
            random_state=self.seed,
            **facts,
        )

    def _orders(self) -> Iterator[np.ndarray]:
        # Drawn as scikit-learn draws them, so that a seed gives its numbers too.
        random = np.random.RandomState(np.random.RandomState(self.seed).randint(2**31))
        offsets = np.random.default_rng(self.seed)
        step = np.arange(self.table.n_rows)
        order = step.copy()
        for _ in range(self.n_repeats):
            random.shuffle(step)
            order = order[step]
            yield order if self.weights is None else _donors(self.weights, offsets.random())[order]


def as_seed(random_state: Any) -> int:
    """A whole number to state in the result, also when given None or a generator."""
    if isinstance(random_state, Integral):
        return check_count("random_state", random_state, least=0)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return int(np.random.default_rng(random_state).integers(2**31))


def scores_of(outputs: Iterator[np.ndarray], metric: Metric, judge: Judge) -> Iterator[float]:
    """The score of each answer. One that is the first but for rounding has the first's score."""
    first = next(outputs)
    baseline, noise = metric(first), judge.noise(first)
    yield baseline
    for shuffled in outputs:
        # A few rows settle it for nearly every feature that the model does use.
        parts = (slice(64), slice(None))
        is_same = all((np.abs(shuffled[rows] - first[rows]) <= noise).all() for rows in parts)
        yield baseline if is_same else metric(shuffled)


def checked_scores(scores: list[Any], scoring: Scoring) -> np.ndarray:
    if np.ndim(scores[0]) or isinstance(scores[0], dict):
        raise TypeError(f"scoring must return one number; got {scores[0]!r}.")
    found = np.array(scores, dtype=float)
    if not np.isfinite(found).all():
        raise ValueError(
            f"The {scoring.name} came out as {found[~np.isfinite(found)][0]} on these rows. "
            "Check that there are enough of them, from every class, or choose another scoring."
        )
    return found


def without_rounding(scores: np.ndarray, baseline: Any) -> np.ndarray:
    """Scores that differ from the baseline only in their last digits, set to the baseline."""
    return np.where(np.isclose(scores, baseline, rtol=1e-13, atol=0), baseline, scores)


def _donors(weights: np.ndarray, offset: float) -> np.ndarray:
    """As many rows as there are, each as often as its weight asks: all once if those are equal."""
    edges = np.cumsum(weights / weights.max())
    points = (np.arange(len(weights)) + offset) * (edges[-1] / len(weights))
    return np.searchsorted(edges, points, side="right").clip(max=np.flatnonzero(weights)[-1])
