"""The engine for tree models: the same answers as `predict`, worked out from the trees."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from math import prod

import numpy as np
import pandas as pd

from interp_lib.engines.base import Group, Shuffle, in_lists, length, slices
from interp_lib.engines.kernels import large_trees, small_trees
from interp_lib.engines.kernels.nodes import Nodes, Variants, nodes_of
from interp_lib.engines.threads import Kernel, in_threads, n_cores
from interp_lib.engines.tree_grids import Axes, GridAxis, GridWalker, depth_of
from interp_lib.inputs.checks import check_result_size
from interp_lib.inputs.table import Columns, Table, distinct_rows
from interp_lib.models.model import Predictor
from interp_lib.progress import progress
from interp_lib.trees.check import check_trees
from interp_lib.trees.ensemble import UnsupportedTrees
from interp_lib.trees.tree_model import EncodedTable, read_trees

# The margins of this many shuffles are held at once, unless that would be too many numbers.
MOST_SHUFFLES = 48
SHUFFLED_NUMBERS = 50_000_000
BLOCK_CELLS = 2**20


class TreeEngine:
    """Reads the model anew, so one that was refitted in place never gets a stale answer.

    Making one raises UnsupportedTrees unless the trees give the model's own outputs, on the table
    and with the new `values`. That is checked with the kernel that the job will use anyway: the
    one for grids if `on_grids`, or else the one for shuffles.
    """

    name = "trees"

    def __init__(
        self,
        predictor: Predictor,
        table: Table,
        values: Columns,
        n_jobs: int | None,
        on_grids: bool,
    ) -> None:
        self.predictor, self.n_jobs = predictor, n_jobs
        self.trees = read_trees(predictor.model, table)
        if predictor.from_probability or not (predictor.is_margin or predictor.model.link):
            raise UnsupportedTrees(
                'These outputs do not follow from the trees. Use engine="predict".'
            )
        self.nodes = nodes_of(self.trees.ensemble)
        self._encoded = lru_cache(2)(partial(EncodedTable, self.trees))
        self._encoded(table).replacing(values)  # raises for a value that the model would refuse
        check_trees(self.trees, predictor, table, values, partial(self._margins, on_grids))

    @property
    def reason(self) -> str | None:
        return next(iter(Kernel.setbacks), None)

    def averages(self, table: Table, grids: Sequence[Columns]) -> list[np.ndarray]:
        encoded, held = self._encoded(table), {}
        if len(grids) == 1:
            # Held columns go into the rows, where they cost nothing.
            held = {name: values for name, values in [*grids[0].items()][1:] if len(values) == 1}
        crossed = [
            [_axis(encoded, name, grid[name]) for name in grid if name not in held]
            for grid in grids
        ]
        means = self._averages(table, encoded.replacing(held), crossed)
        shapes = [map(len, grid.values()) for grid in grids]
        return [mean.reshape(*shape, -1) for mean, shape in zip(means, shapes, strict=True)]

    def averages_at_rows(self, table: Table, groups: Sequence[Group]) -> list[np.ndarray]:
        encoded, distinct = self._encoded(table), distinct_rows(table, groups)
        pairs = zip(groups, distinct, strict=True)
        grids = [[GridAxis(encoded, group, first)] for group, (first, _) in pairs]
        means = self._averages(table, encoded, grids)
        return [mean[of_row] for mean, (_, of_row) in zip(means, distinct, strict=True)]

    def curves(self, table: Table, name: Hashable, values: pd.Series) -> np.ndarray:
        n_outputs = self.predictor.select(self.trees.ensemble.bias).size
        shape, encoded = (table.n_rows, len(values), n_outputs), self._encoded(table)
        check_result_size(prod(shape))
        curves = np.empty(shape)

        def store(rows: slice, margins: np.ndarray) -> None:
            curves[rows] = self._outputs(margins)

        walker = self._walker(encoded, [[_axis(encoded, name, values)]])
        with progress(table.n_rows) as advance:
            for rows, _ in walker.row_margins(store):
                advance(length(rows))
        return curves

    def outputs(self, table: Table, replaced: Columns) -> np.ndarray:
        with progress(table.n_rows) as advance:
            encoded = self._encoded(table).replacing(replaced)
            margins = shuffled_margins(self.nodes, encoded, [], None, self.n_jobs, advance)
        return self._outputs(margins[0])

    def shuffled(
        self, table: Table, shuffles: Iterable[Shuffle], count: int, counted: np.ndarray | None
    ) -> Iterator[np.ndarray]:
        encoded, n_margins = self._encoded(table), len(self.trees.ensemble.bias)
        most = min(MOST_SHUFFLES, SHUFFLED_NUMBERS // (table.n_rows * n_margins))
        with progress(count * table.n_rows) as advance:
            for several in in_lists(shuffles, length(slices(count, most)[-1])):
                found = shuffled_margins(
                    self.nodes, encoded, several, counted, self.n_jobs, advance
                )
                yield from (self._outputs(margins.copy()) for margins in found[1:])
                del found

    @cached_property
    def _walker(self) -> Callable[[EncodedTable, Sequence[Axes]], GridWalker]:
        return partial(GridWalker, self.nodes, depth_of(self.nodes, self.n_jobs), self.n_jobs)

    def _margins(self, on_grids: bool, table: EncodedTable) -> np.ndarray:
        if not on_grids:
            return shuffled_margins(self.nodes, table, [], None, 1, lambda _: None)[0]
        walker = self._walker(table, [[GridAxis(table, [], np.arange(1))]])
        return np.concatenate([part for _, part in walker.row_margins(lambda _, at: at[:, 0])])

    def _averages(
        self, table: Table, encoded: EncodedTable, grids: Sequence[Axes]
    ) -> list[np.ndarray]:
        # A link does not add over rows, so each row's margins are needed before the mean.
        is_linear = self.predictor.is_margin or self.predictor.model.link == "identity"
        walks = _sharing_walks(grids) if is_linear else [[which] for which in range(len(grids))]
        means: dict[int, np.ndarray] = {}
        with progress(len(walks) * table.n_rows) as advance:
            for walk in walks:
                walker = self._walker(encoded, [grids[at] for at in walk])
                check_result_size(walker.n_cells * len(walker.bias))
                if is_linear:
                    margins = walker.mean_margins(table.weights, advance)
                    means.update(zip(walk, map(self._outputs, margins), strict=True))
                else:
                    means[walk[0]] = self._mean_of_outputs(walker, table.shares, advance)
        return [means[which] for which in range(len(grids))]

    def _mean_of_outputs(
        self, walker: GridWalker, shares: np.ndarray, advance: Callable[[int], None]
    ) -> np.ndarray:
        def part_of_mean(rows: slice, margins: np.ndarray) -> np.ndarray:
            return np.einsum("r,r...->...", shares[rows], self._outputs(margins))

        mean = np.zeros(1)
        for rows, part in walker.row_margins(part_of_mean):
            mean = mean + part
            advance(length(rows))
        return mean

    def _outputs(self, margins: np.ndarray) -> np.ndarray:
        outputs = self.predictor.from_margins(margins)
        # Sums of differences can stray from 0 or 1 by a rounding error.
        is_votes = self.predictor.scale == "probability" and self.predictor.model.link == "identity"
        return outputs.clip(0, 1) if is_votes else outputs


def _axis(table: EncodedTable, name: Hashable, values: pd.Series) -> GridAxis:
    return GridAxis(table.replacing({name: values}), [name], np.arange(len(values)))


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


def shuffled_margins(
    nodes: Nodes,
    table: EncodedTable,
    shuffles: Sequence[Shuffle],
    counted: np.ndarray | None,
    n_jobs: int | None,
    advance: Callable[[int], None],
) -> np.ndarray:
    """The margins as they are, and then under each shuffle: (1 + shuffles, rows, columns)."""
    bias = table.trees.ensemble.bias
    moves = [
        (variant, name, order)
        for variant, (names, order) in enumerate(shuffles, start=1)
        for name in names
        if name in table.lines
    ]
    line_of = np.tile(np.arange(len(table.trees.sources), dtype=np.uint32), (len(shuffles) + 1, 1))
    n_lines = line_of.shape[1]
    for variant, name, _ in moves:
        lines = table.lines[name]
        line_of[variant, lines] = n_lines + np.arange(len(lines))
        n_lines += len(lines)
    margins = np.empty((len(line_of), len(bias), table.n_rows))
    are_small = counted is None and np.diff(nodes.roots).max() <= small_trees.MOST_NODES

    def fill(rows: slice) -> int:
        moved = [table.column(name, order[rows]) for _, name, order in moves]
        values = np.ascontiguousarray(np.vstack([table.matrix(rows), *moved], dtype=float))
        block = np.zeros((len(line_of), len(bias), length(rows)))
        marks = None if counted is None else counted[:, rows].copy()
        if are_small:
            small_trees.add_margins(nodes, Variants(values, line_of, block))
        else:
            large_trees.add_margins(nodes, Variants(values, line_of, block), marks)
        block[1:] += block[0]
        if marks is not None:
            block *= len(marks) / np.maximum(marks.sum(axis=0), 1)
        margins[:, :, rows] = block + bias[:, None]
        return length(rows)

    most = small_trees.BLOCK_ROWS if are_small else large_trees.BLOCK_ROWS
    blocks = slices(table.n_rows, min(most, BLOCK_CELLS // n_lines), n_cores())
    for n_done in in_threads(fill, blocks, n_jobs):
        advance(n_done * max(1, len(shuffles)))
    return margins.swapaxes(1, 2)
