"""Margins under many variants of the rows, for trees of at most 64 leaves.

Each leaf is a bit. A split rules out the leaves on the side that a row does not take, and one leaf
survives all the splits (as in QuickScorer, Lucchese et al. 2015). A variant has only to redo the
splits on its own columns, and every step is a vector operation over rows.
"""

from typing import NamedTuple

import numpy as np

from interp_lib.engines.kernels.bitsets import ALL, NONE, ONE, lowest_bit
from interp_lib.engines.kernels.nodes import Nodes, Variants, goes_left
from interp_lib.engines.threads import Kernel, inlined
from interp_lib.trees.ensemble import LEAF, NUMERIC

MOST_LEAVES = 64
MOST_NODES = 2 * MOST_LEAVES - 1
BLOCK_ROWS = 1280


class _Workspace(NamedTuple):
    """Working space: one tree's distinct splits, and the leaves still possible for each row."""

    node: np.ndarray  # (splits)
    allows: np.ndarray  # (splits, 2): the leaves that remain after going right, and left
    slot: np.ndarray  # (splits): the place of its column among those that the tree uses
    column: np.ndarray  # (slots)
    under: np.ndarray  # (nodes): the leaves below each
    value: np.ndarray  # (parts, leaves)
    by_column: np.ndarray  # (slots, rows): what each column allows the true rows
    before: np.ndarray  # (slots + 1, rows): what all earlier slots allow
    after: np.ndarray  # (slots + 1, rows): what this slot and all later ones allow
    possible: np.ndarray  # (rows)
    true_value: np.ndarray  # (parts, rows)


def add_margins(nodes: Nodes, variants: Variants) -> None:
    n_rows, n_parts = variants.values.shape[1], nodes.value.shape[1]
    space = _Workspace(
        node=np.empty(MOST_LEAVES, np.int64),
        allows=np.empty((MOST_LEAVES, 2), np.uint64),
        slot=np.empty(MOST_LEAVES, np.int64),
        column=np.empty(MOST_LEAVES, np.int64),
        under=np.empty(MOST_NODES, np.uint64),
        value=np.empty((n_parts, MOST_LEAVES)),
        by_column=np.empty((MOST_LEAVES, n_rows), np.uint64),
        before=np.empty((MOST_LEAVES, n_rows), np.uint64),
        after=np.empty((MOST_LEAVES, n_rows), np.uint64),
        possible=np.empty(n_rows, np.uint64),
        true_value=np.empty((n_parts, n_rows)),
    )
    space.before[0] = ALL
    add_trees(nodes, variants, space)


@Kernel
def add_trees(nodes: Nodes, variants: Variants, space: _Workspace) -> None:
    for tree in range(len(nodes.tree_output)):
        n_splits = _list_splits(nodes, tree, space)
        n_slots = _fill_by_column(nodes, variants, n_splits, space)
        for variant in range(len(variants.line_of)):
            redone, first, last = _splits_to_redo(nodes, variants, variant, n_splits, space)
            if variant > 0 and not redone:
                continue
            # Start from what the columns allow that this variant leaves alone.
            first, last = (first, last) if redone else (n_slots, n_slots - 1)
            _store_both(space.before[first], space.after[last + 1], space.possible)
            for slot in range(first + 1, last):
                if variants.line_of[variant, space.column[slot]] == space.column[slot]:
                    _store_both(space.possible, space.by_column[slot], space.possible)
            while redone:
                split = lowest_bit(redone)
                line = variants.line_of[variant, nodes.feature[space.node[split]]]
                _rule_out(nodes, space, split, variants.values[line], space.possible, False)
                redone &= redone - ONE
            _add_leaves(variants, variant, nodes.tree_output[tree], space)


@inlined
def _list_splits(nodes: Nodes, tree: int, space: _Workspace) -> int:
    root, n_leaves, n_splits = nodes.roots[tree], 0, 0
    for node in range(nodes.roots[tree + 1] - 1, root - 1, -1):
        if nodes.feature[node] == LEAF:
            space.under[node - root] = ONE << np.uint64(n_leaves)
            for part in range(nodes.value.shape[1]):
                space.value[part, n_leaves] = nodes.value[node, part]
            n_leaves += 1
            continue
        left, right = space.under[nodes.left[node] - root], space.under[nodes.right[node] - root]
        space.under[node - root] = left | right
        # A level of a symmetric tree is one split.
        if n_splits == 0 or not _is_same_split(nodes, node, space.node[n_splits - 1]):
            space.node[n_splits] = node
            space.allows[n_splits, 0], space.allows[n_splits, 1] = ALL, ALL
            n_splits += 1
        space.allows[n_splits - 1, 0] &= ~left
        space.allows[n_splits - 1, 1] &= ~right
    return n_splits


@inlined
def _is_same_split(nodes: Nodes, one: int, other: int) -> bool:
    return (
        nodes.feature[one] == nodes.feature[other]
        and nodes.threshold[one] == nodes.threshold[other]
        and nodes.missing_left[one] == nodes.missing_left[other]
        and nodes.category_start[one] == nodes.category_start[other]
    )


@inlined
def _fill_by_column(nodes: Nodes, variants: Variants, n_splits: int, space: _Workspace) -> int:
    """Give each of the tree's columns a slot, with what it allows the true rows. Count them."""
    n_slots = 0
    for split in range(n_splits):
        column, slot = nodes.feature[space.node[split]], 0
        while slot < n_slots and space.column[slot] != column:
            slot += 1
        space.slot[split], space.column[slot], is_new = slot, column, slot == n_slots
        _rule_out(nodes, space, split, variants.values[column], space.by_column[slot], is_new)
        n_slots += is_new
    _store_both(space.before[0], space.before[0], space.after[n_slots])
    for slot in range(n_slots):
        back = n_slots - 1 - slot
        _store_both(space.before[slot], space.by_column[slot], space.before[slot + 1])
        _store_both(space.after[back + 1], space.by_column[back], space.after[back])
    return n_slots


@inlined
def _splits_to_redo(
    nodes: Nodes, variants: Variants, variant: int, n_splits: int, space: _Workspace
) -> tuple[np.uint64, int, int]:
    """The splits on the variant's own columns, as bits, and the first and last of their slots."""
    redone, first, last = NONE, MOST_LEAVES, 0
    for split in range(n_splits):
        column = nodes.feature[space.node[split]]
        if variants.line_of[variant, column] != column:
            redone |= ONE << np.uint64(split)
            first, last = min(first, space.slot[split]), max(last, space.slot[split])
    return redone, first, last


@inlined
def _rule_out(
    nodes: Nodes, space: _Workspace, split: int, x: np.ndarray, possible: np.ndarray, afresh: bool
) -> None:
    node, if_right, if_left = space.node[split], space.allows[split, 0], space.allows[split, 1]
    reset, threshold = ALL if afresh else NONE, nodes.threshold[node]
    if nodes.category_start[node] != NUMERIC:
        for row in range(len(x)):
            allowed = if_left if goes_left(nodes, node, x[row]) else if_right
            possible[row] = (possible[row] | reset) & allowed
        return
    # The test of `goes_left`, with what is the same for all rows taken out so that it vectorises.
    otherwise = if_left if nodes.missing_left[node] else if_right
    for row in range(len(x)):
        allowed = if_left if x[row] <= threshold else if_right if x[row] > threshold else otherwise
        possible[row] = (possible[row] | reset) & allowed


@inlined
def _store_both(one: np.ndarray, other: np.ndarray, target: np.ndarray) -> None:
    for row in range(len(target)):
        target[row] = one[row] & other[row]


@inlined
def _add_leaves(variants: Variants, variant: int, output: int, space: _Workspace) -> None:
    for part in range(len(space.value)):
        margins, was = variants.margins[variant, output + part], space.true_value[part]
        if variant == 0:
            for row in range(len(was)):
                was[row] = space.value[part, np.uint64(lowest_bit(space.possible[row]))]
                margins[row] += was[row]
        else:
            for row in range(len(was)):
                value = space.value[part, np.uint64(lowest_bit(space.possible[row]))]
                margins[row] += value - was[row]
