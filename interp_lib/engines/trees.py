"""The engine for tree models: the same answers as `predict`, worked out from the trees."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import prod

import numpy as np
import pandas as pd

from interp_lib.engines.base import Shuffle
from interp_lib.engines.batches import in_lists, length, slices
from interp_lib.engines.encoded import EncodedTable
from interp_lib.engines.kernels.nodes import nodes_of
from interp_lib.engines.tree_grids import Axes, GridWalker, Points
from interp_lib.engines.tree_shuffles import shuffled_margins
from interp_lib.inputs.checks import check_result_size
from interp_lib.inputs.job import Job
from interp_lib.inputs.table import Columns, distinct_rows
from interp_lib.progress import progress
from interp_lib.trees.ensemble import UnsupportedTrees
from interp_lib.trees.model import read_trees
from interp_lib.trees.safety import check_trees

# The margins of this many shuffles are held at once, unless that would be too many numbers.
MOST_SHUFFLES = 48
SHUFFLED_NUMBERS = 50_000_000


class TreeEngine:
    """Reads the model anew, so one that was refitted in place never gets a stale answer.

    Making one raises UnsupportedTrees unless the trees give the model's own outputs, on the
    table and with the new `values`.
    """

    name = "trees"

    def __init__(self, job: Job, values: Columns, n_jobs: int | None = None) -> None:
        if job.model.from_probability:
            raise UnsupportedTrees("The model has no margin of its own to take from its trees.")
        self.job, self.n_jobs = job, n_jobs
        self.trees = read_trees(job.model.estimator, job.table.native(np.arange(1)))
        self.nodes = nodes_of(self.trees.ensemble)
        self.table = EncodedTable(self.trees, job.table)
        self.table.replacing(values)  # raises for a value that the model would refuse
        check_trees(self.trees, job.model, job.table, values)

    def averages(self, grids: Sequence[Columns]) -> list[np.ndarray]:
        held = {}
        if len(grids) == 1:
            # Held columns go into the rows, where they cost nothing.
            held = {name: values for name, values in [*grids[0].items()][1:] if len(values) == 1}
        crossed = [
            [self._axis(name, grid[name]) for name in grid if name not in held] for grid in grids
        ]
        means = self._averages(self.table.replacing(held), crossed)
        shapes = [map(len, grid.values()) for grid in grids]
        return [mean.reshape(*shape, -1) for mean, shape in zip(means, shapes, strict=True)]

    def averages_at_rows(self, groups: Sequence[Sequence[Hashable]]) -> list[np.ndarray]:
        distinct = distinct_rows(self.job.table, groups)
        grids = [
            [Points(self.table, group, first)]
            for group, (first, _) in zip(groups, distinct, strict=True)
        ]
        means = self._averages(self.table, grids)
        return [mean[of_row] for mean, (_, of_row) in zip(means, distinct, strict=True)]

    def curves(self, name: Hashable, values: pd.Series) -> np.ndarray:
        n_outputs = self._outputs(self.trees.ensemble.bias[None]).shape[-1]
        shape = (self.table.n_rows, len(values), n_outputs)
        check_result_size(prod(shape))
        curves = np.empty(shape)

        def store(rows: slice, margins: np.ndarray) -> None:
            curves[rows] = self._outputs(margins)

        walker = GridWalker(self.nodes, self.table, [[self._axis(name, values)]], self.n_jobs)
        with progress(self.table.n_rows) as bar:
            for rows, _ in walker.row_margins(store):
                bar.update(length(rows))
        return curves

    def outputs(self, replaced: Columns) -> np.ndarray:
        with progress(self.table.n_rows) as bar:
            table = self.table.replacing(replaced)
            margins = shuffled_margins(self.nodes, table, [], None, self.n_jobs, bar.update)
        return self._outputs(margins[0])

    def shuffled(
        self, shuffles: Iterable[Shuffle], count: int, counted: np.ndarray | None = None
    ) -> Iterator[np.ndarray]:
        """With `counted` (trees, rows), each row's output is the mean of only those trees."""
        n_rows, n_margins = self.table.n_rows, len(self.trees.ensemble.bias)
        most = min(MOST_SHUFFLES, SHUFFLED_NUMBERS // (n_rows * n_margins))
        with progress(count * n_rows) as bar:
            for several in in_lists(shuffles, length(slices(count, most)[-1])):

                def advance(rows: int, times: int = len(several)) -> None:
                    bar.update(rows * times)

                margins = shuffled_margins(
                    self.nodes, self.table, several, counted, self.n_jobs, advance
                )
                yield from (self._outputs(each.copy()) for each in margins[1:])
                del margins

    def _axis(self, name: Hashable, values: pd.Series) -> Points:
        return Points(self.table.replacing({name: values}), [name], np.arange(len(values)))

    def _averages(self, table: EncodedTable, grids: Sequence[Axes]) -> list[np.ndarray]:
        # A link does not add over rows, so each row's margins are needed before the mean.
        is_linear = self.trees.ensemble.link == "identity" or self.job.model.is_raw
        walks = _sharing_walks(grids) if is_linear else [[which] for which in range(len(grids))]
        average = self._mean_of_margins if is_linear else self._mean_of_outputs
        means: dict[int, np.ndarray] = {}
        with progress(len(walks) * table.n_rows) as bar:
            for walk in walks:
                walker = GridWalker(self.nodes, table, [grids[at] for at in walk], self.n_jobs)
                means.update(zip(walk, average(walker, bar.update), strict=True))
        return [means[which] for which in range(len(grids))]

    def _mean_of_margins(self, walker: GridWalker, advance: Callable) -> list[np.ndarray]:
        return [self._outputs(mean) for mean in walker.mean_margins(self.job.weights, advance)]

    def _mean_of_outputs(self, walker: GridWalker, advance: Callable) -> list[np.ndarray]:
        shares = self.job.shares

        def part_of_mean(rows: slice, margins: np.ndarray) -> np.ndarray:
            return np.einsum("r,r...->...", shares[rows], self._outputs(margins))

        mean = np.zeros(1)
        for rows, part in walker.row_margins(part_of_mean):
            mean = mean + part
            advance(length(rows))
        return [mean]

    def _outputs(self, margins: np.ndarray) -> np.ndarray:
        outputs = self.trees.outputs(margins, self.job.model)
        # Sums of differences can stray from 0 or 1 by a rounding error.
        return outputs.clip(0, 1) if self.job.model.scale == "probability" else outputs


def _sharing_walks(grids: Sequence[Axes]) -> list[list[int]]:
    """Sort the grids into walks. Those with as many axes and no column in common share one."""
    walks: list[tuple[list[int], set[Hashable]]] = []
    for which, grid in enumerate(grids):
        names = {name for axis in grid for name in axis.names}
        for members, taken in walks:
            if taken.isdisjoint(names) and len(grids[members[0]]) == len(grid):
                members.append(which)
                taken |= names
                break
        else:
            walks.append(([which], names))
    return [members for members, _ in walks]
