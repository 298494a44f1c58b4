"""The small steps that ALE takes along one feature, and the rows that take each of them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from interp_lib.inputs.grid import MAX_LEVELS, NOWHERE, Axis, Distribution, make_axes
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import as_numbers, levels_of

TAIL_SHARE = 0.05
WIDE = 5  # times the usual bin
MOST_GROUPS = 100
# Rounding in the sums must not decide between levels that are equally alike.
DECIMALS = 9


@dataclass(frozen=True)
class Steps:
    """Step `k` leads from point `path[k]` of the axis to point `path[k + 1]`.

    A "missing" point that is not on the path is one last step away from the point `branch`.
    """

    axis: Axis
    path: np.ndarray
    # Each array gives every row a step, or NOWHERE. A row takes one step from each.
    taken: list[np.ndarray]
    # A row's own value lies `fraction` of the way from point `below` to point `above`.
    below: np.ndarray
    above: np.ndarray
    fraction: np.ndarray
    branch: int | None = None

    def __len__(self) -> int:
        return len(self.axis.values) - 1

    @property
    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        """The points where each step starts and stops."""
        if self.branch is None:
            return self.path[:-1], self.path[1:]
        return np.append(self.path[:-1], self.branch), np.append(self.path[1:], len(self))

    @property
    def widths(self) -> np.ndarray:
        """Each step's length, relative to the usual one."""
        if self.axis.kind == "category" or len(self.path) < 2:
            return np.ones(len(self))
        widths = np.diff(self.axis.numbers[self.path])
        return np.append(widths / np.median(widths), 1)[: len(self)]

    def neighbours(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The two points round each row, with their parts in a linear interpolation."""
        placed = self.below != NOWHERE
        return [(self.below, placed * (1 - self.fraction)), (self.above, placed * self.fraction)]

    def accumulate(self, changes: np.ndarray) -> np.ndarray:
        """From a change for each step, along the first axis, to a total for each point."""
        totals = np.zeros((len(self) + 1, *changes.shape[1:]))
        totals[self.path[1:]] = changes[: len(self.path) - 1].cumsum(axis=0)
        if self.branch is not None:
            totals[-1] = totals[self.branch] + changes[-1]
        return totals


def steps_along(table: Table, name: Hashable, bins: int) -> Steps:
    """Every row of the table must have a weight above zero."""
    is_category = table.kind(name) == "category"
    steps = _between_levels(table, name) if is_category else _across_bins(table, name, bins)
    return steps if len(steps.path) > len(steps) else _with_branch(steps, table)


def bin_edges(data: Distribution, bins: int) -> np.ndarray:
    """Quantiles from the least value to the greatest. A tied value uses up one bin at most."""
    if len(data.values) <= bins + 1:
        return data.values
    heaviest = np.sort(data.weights)[::-1]
    # The weight of a bin, if the first 0, 1, 2, ... of the heaviest values had one each.
    fair = heaviest[::-1].cumsum()[::-1][:bins] / np.arange(bins, 0, -1)
    capped = Distribution(data.values, np.minimum(data.weights, fair.min()))
    return np.union1d(capped.quantiles(np.linspace(0, 1, bins + 1)), data.values[-1])


def tail_ends(axis: Axis) -> np.ndarray:
    """Marks an outer edge that few rows are near, if its bin is wider than all the inner ones."""
    ends, edges = np.zeros(len(axis.values), dtype=bool), axis.numbers[~axis.missing]
    if len(edges) > 4:
        ends[[0, len(edges) - 1]] = np.diff(edges)[[0, -1]] > edges[-2] - edges[1]
    return ends & (axis.share < TAIL_SHARE)


def wide_ends(axis: Axis) -> list[np.ndarray]:
    """The outermost bins, if they are so wide that crossing them takes a row far from the data."""
    edges = axis.numbers[~axis.missing]
    if axis.discrete or len(edges) < 5:
        return []
    inner = np.median(np.diff(edges))
    return [ends for ends in (edges[:2], edges[-2:]) if np.ptp(ends) > WIDE * inner]


def _across_bins(table: Table, name: Hashable, bins: int) -> Steps:
    """A row crosses the bin that it is in. Infinities count as the nearest finite value."""
    column = table.column(name)
    numbers = as_numbers(column)
    data, missing = Distribution.of(numbers, table.shares), np.isnan(numbers)
    edges = bin_edges(data, bins)
    # Edges are taken from the column, so that the model sees its dtype, zone and missing marker.
    on_edge = np.flatnonzero(np.isin(numbers, edges) | missing)
    rows = on_edge[np.unique(numbers[on_edge], return_index=True)[1]]
    (axis,) = make_axes(table, [name], {name: column.take(rows) if len(rows) else 2}, joint=False)
    if len(edges) < 2:
        own = np.where(missing, len(edges), 0)
        return Steps(axis, np.zeros(1, dtype=int), [], own, own, np.zeros(len(own)))
    drawn = axis.numbers[~axis.missing & ~tail_ends(axis)]
    place = np.interp(numbers.clip(edges[0], edges[-1]), edges, np.arange(len(edges)))
    step = np.searchsorted(edges[1:-1], numbers)
    return Steps(
        replace(axis, histogram=data.histogram(drawn[0], drawn[-1], 1)),
        path=np.arange(len(edges)),
        taken=[np.where(missing, NOWHERE, step)],
        below=np.where(missing, len(edges), step),
        above=np.where(missing, len(edges), step + 1),
        fraction=np.where(missing, 0, place - step),
    )


def _between_levels(table: Table, name: Hashable) -> Steps:
    """A row takes the step that leads to its level, and the one that leads on from it."""
    column = table.column(name)
    (axis,) = make_axes(table, [name], {name: MAX_LEVELS}, joint=False)
    own = axis.nearest(column)
    if getattr(column.dtype, "ordered", False):
        path = np.arange(max(1, (~axis.missing).sum()))
    else:
        path = _similarity_order(table, name, axis.values, own)
    ranks = np.full(len(axis.values) + 1, NOWHERE)
    ranks[path] = np.arange(len(path))
    rank = ranks[own]
    if len(path) == 2:
        taken = [np.minimum(rank, 0)]
    else:
        taken = [np.maximum(rank - 1, NOWHERE), np.where(rank < len(path) - 1, rank, NOWHERE)]
    return Steps(axis, path, taken if len(path) > 1 else [], own, own, np.zeros(len(own)))


def _with_branch(steps: Steps, table: Table) -> Steps:
    """Missing is one more level, next to the median: the rows of both take the step between."""
    missing = steps.above == len(steps)
    present = ~missing & (steps.above != NOWHERE)
    nearest = np.where(steps.fraction > 0.5, steps.above, steps.below)
    median = int(Distribution.of(nearest[present], table.shares[present]).quantiles((0.5,))[0])
    step = np.where(missing | (nearest == median), len(steps) - 1, NOWHERE)
    return replace(steps, taken=[*steps.taken, step], branch=median)


def _similarity_order(
    table: Table, name: Hashable, levels: pd.Series, own: np.ndarray
) -> np.ndarray:
    """An order for levels that have none: neighbours have like values of the other features.

    `own` is each row's position, or negative for none. As in Apley and Zhu, the distances between
    the levels are summed over the other features and laid on a line by classical scaling.
    """
    # Starting from the labels keeps ties from depending on how the column lists its levels.
    by_label = np.argsort([str(level) for level in levels], kind="stable")
    others = [other for other in table.features if other != name]
    if len(levels) < 3 or not others:
        return by_label
    squared = _distances(table, others, own, len(levels))[np.ix_(by_label, by_label)] ** 2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1)[:, None] + squared.mean()
    line = np.linalg.eigh(-centred.round(DECIMALS)).eigenvectors[:, -1].round(DECIMALS)
    line *= np.sign(line[np.abs(line).argmax()])
    return by_label[np.argsort(line, kind="stable")]


def _distances(table: Table, others: Sequence[Hashable], own: np.ndarray, count: int) -> np.ndarray:
    """Kolmogorov-Smirnov distances for numbers, and total variation for categories."""
    from scipy.spatial.distance import cdist

    rows = np.flatnonzero(own >= 0)
    distances = np.zeros((count, count))
    for other in others:
        cells = own[rows] * (MOST_GROUPS + 1) + _groups(table, other)[rows]
        mass = np.bincount(cells, table.shares[rows], count * (MOST_GROUPS + 1)).reshape(count, -1)
        shares = mass / mass.sum(axis=1, keepdims=True)
        if table.kind(other) == "category":
            distances += cdist(shares, shares, "cityblock") / 2
        else:
            running = shares.cumsum(axis=1)
            distances += cdist(running, running, "chebyshev")
    return distances.round(DECIMALS)


def _groups(table: Table, name: Hashable) -> np.ndarray:
    """Each row's percentile, or its level among the commonest; MOST_GROUPS for the rest."""
    column, shares = table.column(name), table.shares
    if table.kind(name) == "category":
        codes = levels_of(column.astype("string"))[0] + 1
        commonest = np.argsort(-np.bincount(codes, shares).round(DECIMALS), kind="stable")
        return np.minimum(np.argsort(commonest), MOST_GROUPS)[codes]
    numbers = as_numbers(column)
    data = Distribution.of(numbers, shares)
    if len(data.values) == 0:
        return np.zeros(len(column), dtype=int)
    return np.searchsorted(data.quantiles(np.linspace(0, 1, MOST_GROUPS + 1)[1:]), numbers)
