"""The small steps that ALE takes along one feature, and the rows that take each of them."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from interp_lib.effects.ale_order import similarity_order
from interp_lib.inputs.distribution import Distribution
from interp_lib.inputs.grid import NOWHERE, Axis, make_axes
from interp_lib.inputs.job import Job
from interp_lib.inputs.values import as_numbers, kind_of

TAIL_SHARE = 0.05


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


def steps_along(job: Job, name: Hashable, bins: int) -> Steps:
    """Every row of the job must have a weight above zero."""
    is_category = kind_of(job.table.column(name)) == "category"
    steps = _between_levels(job, name) if is_category else _across_bins(job, name, bins)
    return steps if len(steps.path) > len(steps) else _with_branch(steps, job)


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


def _across_bins(job: Job, name: Hashable, bins: int) -> Steps:
    """A row crosses the bin that it is in. Infinities count as the nearest finite value."""
    column = job.table.column(name)
    numbers = as_numbers(column)
    data, missing = Distribution.of(numbers, job.shares), np.isnan(numbers)
    edges = bin_edges(data, bins)
    # Edges are taken from the column, so that the model sees its dtype, zone and missing marker.
    on_edge = np.flatnonzero(np.isin(numbers, edges) | missing)
    rows = on_edge[np.unique(numbers[on_edge], return_index=True)[1]]
    (axis,) = make_axes(job, [name], {name: column.take(rows) if len(rows) else 2}, joint=False)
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


def _between_levels(job: Job, name: Hashable) -> Steps:
    """A row takes the step that leads to its level, and the one that leads on from it."""
    column = job.table.column(name)
    (axis,) = make_axes(job, [name], None, joint=False)
    own = axis.nearest(column)
    if getattr(column.dtype, "ordered", False):
        path = np.arange(max(1, (~axis.missing).sum()))
    else:
        path = similarity_order(job, name, axis.values, own)
    ranks = np.full(len(axis.values) + 1, NOWHERE)
    ranks[path] = np.arange(len(path))
    rank = ranks[own]
    if len(path) == 2:
        taken = [np.minimum(rank, 0)]
    else:
        taken = [np.maximum(rank - 1, NOWHERE), np.where(rank < len(path) - 1, rank, NOWHERE)]
    return Steps(axis, path, taken if len(path) > 1 else [], own, own, np.zeros(len(own)))


def _with_branch(steps: Steps, job: Job) -> Steps:
    """Missing is one more level, next to the median: the rows of both take the step between."""
    missing = steps.above == len(steps)
    present = ~missing & (steps.above != NOWHERE)
    nearest = np.where(steps.fraction > 0.5, steps.above, steps.below)
    median = int(Distribution.of(nearest[present], job.shares[present]).quantiles((0.5,))[0])
    step = np.where(missing | (nearest == median), len(steps) - 1, NOWHERE)
    return replace(steps, taken=[*steps.taken, step], branch=median)
