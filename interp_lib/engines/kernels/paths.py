"""Follow rows down every tree, and credit each change of the mean to the column that was tested."""

from collections.abc import Iterator

import numpy as np

from interp_lib.engines.base import slices
from interp_lib.engines.kernels.nodes import Nodes, child_of, goes_left, nodes_of
from interp_lib.engines.threads import Kernel, in_threads, n_cores
from interp_lib.trees.ensemble import LEAF, fill_means
from interp_lib.trees.tree_model import EncodedTable, TreeModel

NUMBERS_IN_A_BLOCK = 1_000_000
# A block is also short enough for Ctrl-C and the progress bar, and long enough to repay a thread.
MOST_WALKS, FEWEST_WALKS = 5_000_000, 100_000
ROWS_AT_ONCE = 512

_fill_means = Kernel(fill_means)


class Paths:
    """`bias` is the margin before any test, for each margin column."""

    def __init__(self, trees: TreeModel) -> None:
        ensemble, nodes = trees.ensemble, nodes_of(trees.ensemble)
        means, cover = np.array(nodes.value, order="C"), np.array(ensemble.cover)
        _fill_means(nodes.feature, nodes.left, nodes.right, means, cover)
        self.trees, self.nodes = trees, nodes._replace(value=means)
        self.bias = ensemble.bias.copy()
        places = nodes.tree_output[:, None] + np.arange(means.shape[1])
        np.add.at(self.bias, places, means[nodes.roots[:-1]])

    def blocks(self, table: EncodedTable) -> Iterator[tuple[slice, np.ndarray]]:
        """Blocks of rows, each with its contributions as (rows, user's columns, margin columns)."""
        n_rows, sources = table.n_rows, self.trees.sources
        n_trees, width = self.trees.ensemble.n_trees, len(table.lines) * len(self.bias)
        for_a_core = max(-(-n_rows // n_cores()), FEWEST_WALKS // n_trees)
        size = min(for_a_core, MOST_WALKS // n_trees, NUMBERS_IN_A_BLOCK // (width + len(sources)))

        def block(rows: slice) -> tuple[slice, np.ndarray]:
            encoded = np.ascontiguousarray(table.matrix(rows).T)
            totals = np.zeros((len(encoded), len(table.lines), len(self.bias)))
            _add_steps(self.nodes, encoded, sources, totals, np.empty((ROWS_AT_ONCE, 2), np.uint32))
            return rows, totals

        return in_threads(block, slices(n_rows, size))


@Kernel
def _add_steps(
    nodes: Nodes, encoded: np.ndarray, sources: np.ndarray, totals: np.ndarray, moving: np.ndarray
) -> None:
    """Rows step down a tree together, so the processor overlaps them and mispredicts nothing."""
    for start in range(0, len(encoded), len(moving)):
        for tree in range(len(nodes.tree_output)):
            first, root = nodes.tree_output[tree], nodes.roots[tree]
            n_moving = min(len(moving), len(encoded) - start) * (nodes.feature[root] != LEAF)
            for which in range(n_moving):
                moving[which, 0], moving[which, 1] = start + which, root
            while n_moving:
                n_before, n_moving = n_moving, 0
                for which in range(n_before):
                    row, node = moving[which, 0], moving[which, 1]
                    column = np.uint32(nodes.feature[node])
                    child = child_of(nodes, node, goes_left(nodes, node, encoded[row, column]))
                    for k in range(nodes.value.shape[1]):
                        step = nodes.value[child, k] - nodes.value[node, k]
                        totals[row, np.uint32(sources[column]), first + k] += step
                    moving[n_moving, 0], moving[n_moving, 1] = row, child
                    n_moving += nodes.feature[child] != LEAF
