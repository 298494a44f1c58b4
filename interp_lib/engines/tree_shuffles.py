"""Margins under shuffles, from the trees."""

from collections.abc import Callable, Sequence

import numpy as np

from interp_lib.engines.base import Shuffle, length, slices
from interp_lib.engines.kernels import large_trees, small_trees
from interp_lib.engines.kernels.nodes import Nodes, Variants
from interp_lib.engines.threads import in_threads, n_cores
from interp_lib.trees.tree_model import EncodedTable

BLOCK_CELLS = 2**20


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
        advance(n_done)
    return margins.swapaxes(1, 2)
