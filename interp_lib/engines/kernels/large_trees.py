"""Margins under many variants of the rows, for trees of any size.

Each row walks each tree once. A variant is walked again only from the first split where it turns
the other way. All walks advance a step at a time together, so the processor overlaps them and has
no branch to mispredict. Indices are unsigned, which spares numba a test for negative ones.
"""

from typing import NamedTuple

import numpy as np

from interp_lib.engines.kernels.nodes import Nodes, Variants, child_of, goes_left
from interp_lib.engines.threads import Kernel, inlined
from interp_lib.trees.ensemble import LEAF

BLOCK_ROWS = 2048
ROWS_AT_ONCE = 64


class _Walkers(NamedTuple):
    """Working space. The first walkers are the true rows, and the rest are variants."""

    row: np.ndarray
    variant: np.ndarray
    node: np.ndarray
    origin: np.ndarray  # the true walker that a variant turned off from
    moving: np.ndarray  # the walkers that are not yet at a leaf
    has_left: np.ndarray  # (true walkers, variants)
    changed_by: np.ndarray  # the variants that replace each column, end to end
    starts: np.ndarray  # (columns + 1): where each column's part of `changed_by` begins


def add_margins(nodes: Nodes, variants: Variants, counted: np.ndarray | None) -> None:
    """With `counted` (trees, rows), a tree counts only for the rows that it marks."""
    n_variants, n_columns = variants.line_of.shape
    columns, changed_by = np.nonzero((variants.line_of != variants.line_of[0]).T)
    row, variant, node, origin, moving = np.zeros((5, ROWS_AT_ONCE * n_variants + 1), np.uint32)
    has_left = np.zeros((ROWS_AT_ONCE, n_variants), bool)
    starts = np.searchsorted(columns, np.arange(n_columns + 1))
    walkers = _Walkers(
        row, variant, node, origin, moving, has_left, changed_by.astype(np.uint32), starts
    )
    add_trees(nodes, variants, np.empty((0, 0), bool) if counted is None else counted, walkers)


@Kernel
def add_trees(nodes: Nodes, variants: Variants, counted: np.ndarray, walkers: _Walkers) -> None:
    margins, n_rows = variants.margins, variants.margins.shape[2]
    for tree in range(len(nodes.tree_output)):
        row = 0
        while row < n_rows:
            n_true = 0
            while row < n_rows and n_true < ROWS_AT_ONCE:
                walkers.row[n_true], walkers.node[n_true] = row, nodes.roots[tree]
                n_true += len(counted) == 0 or counted[tree, row]
                row += 1
            n_walkers = _walk_true_rows(nodes, variants, walkers, n_true)
            _walk_variants(nodes, variants, walkers, n_true, n_walkers)
            for part in range(nodes.value.shape[1]):
                output = nodes.tree_output[tree] + part
                for which in range(n_true):
                    margins[0, output, walkers.row[which]] += nodes.value[walkers.node[which], part]
                for walker in range(np.uint64(n_true), np.uint64(n_walkers)):
                    origin, variant = walkers.origin[walker], walkers.variant[walker]
                    was = nodes.value[walkers.node[origin], part]
                    change = nodes.value[walkers.node[walker], part] - was
                    margins[variant, output, walkers.row[walker]] += change
                    walkers.has_left[origin, variant] = False


@inlined
def _walk_true_rows(nodes: Nodes, variants: Variants, walkers: _Walkers, n_true: int) -> int:
    """Take the rows to their leaves, and start a walker wherever a variant first turns off."""
    new, n_moving = np.uint64(n_true), _list_moving(nodes, walkers, 0, n_true)
    while n_moving:
        n_still = 0
        for which in range(n_moving):
            walker = walkers.moving[which]
            row, node = walkers.row[walker], walkers.node[walker]
            column = np.uint32(nodes.feature[node])
            is_left = goes_left(nodes, node, variants.values[column, row])
            other = child_of(nodes, node, not is_left)
            for place in range(walkers.starts[column], walkers.starts[column + 1]):
                variant = walkers.changed_by[np.uint64(place)]
                x = variants.values[variants.line_of[variant, column], row]
                turns = goes_left(nodes, node, x) != is_left
                walkers.row[new], walkers.variant[new] = row, variant
                walkers.node[new], walkers.origin[new] = other, walker
                new += np.uint64(turns & (not walkers.has_left[walker, variant]))
                walkers.has_left[walker, variant] |= turns
            n_still = _step(nodes, walkers, walker, child_of(nodes, node, is_left), n_still)
        n_moving = n_still
    return int(np.int64(new))


@inlined
def _walk_variants(
    nodes: Nodes, variants: Variants, walkers: _Walkers, first: int, last: int
) -> None:
    n_moving = _list_moving(nodes, walkers, first, last)
    while n_moving:
        n_still = 0
        for which in range(n_moving):
            walker = walkers.moving[which]
            node = walkers.node[walker]
            line = variants.line_of[walkers.variant[walker], np.uint32(nodes.feature[node])]
            is_left = goes_left(nodes, node, variants.values[line, walkers.row[walker]])
            n_still = _step(nodes, walkers, walker, child_of(nodes, node, is_left), n_still)
        n_moving = n_still


@inlined
def _list_moving(nodes: Nodes, walkers: _Walkers, first: int, last: int) -> int:
    n_moving = 0
    for walker in range(np.uint32(first), np.uint32(last)):
        n_moving = _step(nodes, walkers, np.uint32(walker), walkers.node[walker], n_moving)
    return n_moving


@inlined
def _step(
    nodes: Nodes, walkers: _Walkers, walker: np.uint32, node: np.uint32, n_moving: int
) -> int:
    """Put a walker at a node, and keep it on the moving list unless that is a leaf."""
    walkers.node[walker], walkers.moving[np.uint64(n_moving)] = node, walker
    return n_moving + (nodes.feature[node] != LEAF)
