"""Margins under many variants of the rows, such as shuffles, for trees of any size.

Each row walks each tree once. A variant is walked again only from the first split where it turns
the other way. All walks advance a step at a time together, so the processor overlaps them and has
no branch to mispredict.
"""

from typing import NamedTuple

import numpy as np

from interp_lib.engines.kernels.nodes import Nodes, goes_left
from interp_lib.engines.threads import inlined, kernel
from interp_lib.trees.ensemble import LEAF

ROWS_AT_ONCE = 64


class Variants(NamedTuple):
    """Variant 0 is the rows as they are."""

    values: np.ndarray  # (encoded columns and then their replacements, rows)
    line_of: np.ndarray  # (variants, columns): the line of `values` that a variant reads
    changed_by: np.ndarray  # the variants that replace each column, end to end
    starts: np.ndarray  # (columns + 1): where each column's part of `changed_by` begins


@kernel
def add_detours(nodes: Nodes, variants: Variants, counted: np.ndarray, margins: np.ndarray) -> None:
    """Add the trees to `margins[0]`, and each variant's change to `margins[variant]`.

    `margins` is (variants, margin columns, rows). Unless `counted` (trees, rows) is empty, a tree
    counts only for the rows that it marks.
    """
    n_variants, _, n_rows = margins.shape
    walkers = np.empty((3, ROWS_AT_ONCE * n_variants + 1), np.uint32)  # row, variant, node
    true_node = np.empty(ROWS_AT_ONCE, np.uint32)
    moving = np.empty(ROWS_AT_ONCE + 1, np.uint32)
    has_left = np.zeros((ROWS_AT_ONCE, n_variants), np.bool_)
    order = np.empty(walkers.shape[1], np.uint32)
    for tree in range(len(nodes.tree_output)):
        for first in range(0, n_rows, ROWS_AT_ONCE):
            n_here, n_moving = min(ROWS_AT_ONCE, n_rows - first), 0
            for offset in range(n_here):
                true_node[offset], moving[n_moving] = nodes.roots[tree], offset
                n_moving += len(counted) == 0 or counted[tree, first + offset]
            n_walkers = 0
            if nodes.feature[nodes.roots[tree]] != LEAF:
                n_walkers = _walk_true_rows(
                    nodes, variants, first, moving, n_moving, true_node, has_left, walkers
                )
            _walk_detours(nodes, variants, walkers, n_walkers, order)
            for part in range(nodes.value.shape[1]):
                output = nodes.tree_output[tree] + part
                for offset in range(n_here):
                    if len(counted) == 0 or counted[tree, first + offset]:
                        margins[0, output, first + offset] += nodes.value[true_node[offset], part]
                for walker in range(n_walkers):
                    row, variant = walkers[0, walker], walkers[1, walker]
                    offset = np.uint32(row - first)
                    was = nodes.value[true_node[offset], part]
                    margins[variant, output, row] += nodes.value[walkers[2, walker], part] - was
                    has_left[offset, variant] = False


@inlined
def _walk_true_rows(
    nodes: Nodes,
    variants: Variants,
    first: int,
    moving: np.ndarray,
    n_moving: int,
    true_node: np.ndarray,
    has_left: np.ndarray,
    walkers: np.ndarray,
) -> int:
    """Take the rows to their leaves, and start a walker wherever a variant first turns off."""
    n_walkers = np.uint64(0)
    while n_moving:
        n_still = 0
        for which in range(n_moving):
            offset = moving[which]
            row, node = np.uint32(first + offset), true_node[offset]
            column = np.uint32(nodes.feature[node])
            is_left = goes_left(nodes, node, variants.values[column, row])
            child = _child(nodes, node, is_left)
            other = nodes.left[node] + nodes.right[node] - child
            for place in range(variants.starts[column], variants.starts[column + 1]):
                variant = variants.changed_by[np.uint64(place)]
                x = variants.values[variants.line_of[variant, column], row]
                turns = goes_left(nodes, node, x) != is_left
                walkers[0, n_walkers], walkers[1, n_walkers] = row, variant
                walkers[2, n_walkers] = other
                n_walkers += np.uint64(turns & (not has_left[offset, variant]))
                has_left[offset, variant] |= turns
            true_node[offset], moving[np.uint64(n_still)] = child, offset
            n_still += nodes.feature[child] != LEAF
        n_moving = n_still
    return np.int64(n_walkers)  # type: ignore[return-value]


@inlined
def _walk_detours(
    nodes: Nodes, variants: Variants, walkers: np.ndarray, n_walkers: int, moving: np.ndarray
) -> None:
    n_moving = 0
    for walker in range(n_walkers):
        moving[np.uint64(n_moving)] = walker
        n_moving += nodes.feature[walkers[2, walker]] != LEAF
    while n_moving:
        n_still = 0
        for which in range(n_moving):
            walker = moving[which]
            node = walkers[2, walker]
            line = variants.line_of[walkers[1, walker], np.uint32(nodes.feature[node])]
            x = variants.values[line, walkers[0, walker]]
            child = _child(nodes, node, goes_left(nodes, node, x))
            walkers[2, walker], moving[np.uint64(n_still)] = child, walker
            n_still += nodes.feature[child] != LEAF
        n_moving = n_still


@inlined
def _child(nodes: Nodes, node: int, is_left: bool) -> np.uint32:
    return np.uint32(nodes.right[node] + is_left * (nodes.left[node] - nodes.right[node]))
