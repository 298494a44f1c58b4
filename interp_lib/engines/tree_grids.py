"""Margins over grids, from the trees: blocks of rows in, filled grids out."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from interp_lib.engines.base import length, slices
from interp_lib.engines.kernels import bitsets, boxes
from interp_lib.engines.kernels.nodes import Nodes, greatest_depth
from interp_lib.engines.threads import in_threads, n_cores
from interp_lib.trees.tree_model import EncodedTable


class GridAxis(NamedTuple):
    """An axis of a grid: it sets these columns together, to their values in each of these rows."""

    table: EncodedTable
    names: Sequence[Hashable]
    rows: np.ndarray


Axes = Sequence[GridAxis]

BLOCK_ROWS = 8192
BLOCK_CELLS = 2**20  # of the encoded matrix, at about 60 bytes each once ranked
BLOCK_NUMBERS = 2**21  # of margins held row by row
TASK_NODES = 2**20  # keeps a task short enough for Ctrl-C


class GridWalker:
    """Walks the trees for grids that share no column and have the same number of axes."""

    def __init__(
        self,
        nodes: Nodes,
        depth: int,
        n_jobs: int | None,
        table: EncodedTable,
        grids: Sequence[Axes],
    ) -> None:
        self.nodes, self.depth, self.table, self.n_jobs = nodes, depth, table, n_jobs
        self.bias = table.trees.ensemble.bias
        self.shapes = [tuple(len(axis.rows) for axis in axes) for axes in grids]
        self.grids = _encoded_grids(table, grids, np.array(self.shapes))
        self.n_cells = int(self.grids.first_cell[-1])

    def mean_margins(self, weights: np.ndarray | None, advance: Callable) -> list[np.ndarray]:
        """For each grid, the weighted mean margin at each cell: (*shape, margin columns)."""
        blocks = self._blocks(BLOCK_ROWS)
        total = np.zeros((len(self.bias), self.n_cells + 1, 1))
        answers = in_threads(
            lambda rows: self._corners(rows, 1, weights, len(blocks)), blocks, self.n_jobs
        )
        for rows, corners in zip(blocks, answers, strict=True):
            total += corners
            advance(length(rows))
        total /= self.table.n_rows if weights is None else weights.sum()
        return [self._filled(total, grid)[0] for grid in range(len(self.shapes))]

    def row_margins(self, finish: Callable[[slice, np.ndarray], Any]) -> Iterator[tuple]:
        """For each block of rows, `finish` of their margins on the one grid: (rows, *shape, k)."""
        blocks = self._blocks(min(BLOCK_ROWS, BLOCK_NUMBERS // (self.n_cells * len(self.bias))))

        def answer(rows: slice) -> tuple[slice, Any]:
            corners = self._corners(rows, length(rows), None, len(blocks))
            return rows, finish(rows, self._filled(corners, 0))

        return in_threads(answer, blocks, self.n_jobs)

    def _blocks(self, most: int) -> list[slice]:
        most = min(most, max(64, BLOCK_CELLS // len(self.table.trees.sources)))
        return slices(self.table.n_rows, most, 1 if self.table.n_rows <= most else n_cores())

    def _corners(
        self, rows: slice, width: int, weights: np.ndarray | None, n_blocks: int
    ) -> np.ndarray:
        """One block's corners. The cores share its trees only if it is the only block."""
        ranked, n_rows = _ranked(self.table, self.table.matrix(rows)), length(rows)
        block_weights = np.empty(0) if weights is None else weights[rows]

        def walk_trees(trees: slice) -> np.ndarray:
            walk = boxes.new_walk(
                self.grids, bitsets.first_items(n_rows, n_rows), n_rows, self.depth
            )
            corners = np.zeros((len(self.bias), self.n_cells + 1, width))
            ends = trees.start, trees.stop
            boxes.add_trees(self.nodes, *ends, ranked, block_weights, self.grids, walk, corners)
            return corners

        parts = _tasks(self.nodes, n_cores() if n_blocks == 1 else 1)
        answers = in_threads(walk_trees, parts, self.n_jobs if n_blocks == 1 else 1)
        total = next(answers)
        for corners in answers:
            total += corners
        return total

    def _filled(self, corners: np.ndarray, grid: int) -> np.ndarray:
        first, shape = self.grids.first_cell[grid], self.shapes[grid]
        cells = corners[:, first : first + prod(shape)]
        cells[:, 0] += corners[:, -1] + self.bias[:, None]
        margins = cells.reshape(len(self.bias), *shape, -1)
        for axis in range(1, len(shape) + 1):
            _accumulate(np.moveaxis(margins, axis, 0))
        return margins.swapaxes(0, -1)


def depth_of(nodes: Nodes, n_jobs: int | None) -> int:
    return max(in_threads(partial(greatest_depth, nodes), _tasks(nodes, 1), n_jobs))


def _tasks(nodes: Nodes, multiple_of: int) -> list[slice]:
    n_trees = len(nodes.tree_output)
    return slices(n_trees, TASK_NODES * n_trees // len(nodes.feature), multiple_of)


def _accumulate(array: np.ndarray) -> None:
    """Cumulative sums along the first axis, in place."""
    if array[0].size < 512:
        np.cumsum(array, axis=0, out=array)
        return
    # Across wide slices, this is several times quicker than NumPy's own.
    for point in range(1, len(array)):
        array[point] += array[point - 1]


def _ranked(table: EncodedTable, matrix: np.ndarray) -> bitsets.Ranked:
    return bitsets.ranked(matrix, n_splits=len(table.trees.ensemble.feature) // 2)


def _encoded_grids(table: EncodedTable, grids: Sequence[Axes], sizes: np.ndarray) -> boxes.Grids:
    n_columns, longest = len(table.trees.sources), int(sizes.max())
    points = np.full((n_columns, longest), np.nan)
    grid_of, axis_of = np.full(n_columns, boxes.NO_GRID), np.zeros(n_columns, np.int64)
    for grid, axes in enumerate(grids):
        for axis, (source, names, rows) in enumerate(axes):
            for name in filter(table.lines.__contains__, names):
                lines = table.lines[name]
                points[lines, : len(rows)] = source.column(name, rows)
                grid_of[lines], axis_of[lines] = grid, axis
    whole = [np.hstack([bitsets.first_items(size, longest) for size in shape]) for shape in sizes]
    first_cell = np.append(0, np.cumsum(sizes.prod(axis=1)))
    return boxes.Grids(_ranked(table, points), grid_of, axis_of, sizes, np.array(whole), first_cell)
