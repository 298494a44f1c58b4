"""Partial dependence and ICE from one walk of each tree.

A leaf is a box. On a grid's own columns the box holds a set of grid points; on all the others it
holds a set of rows. The leaf's value counts for each such row at each such point. So a split on a
grid's column divides its points, and any other split divides its rows. At a leaf, the value is
added at the corners of the points' box, and cumulative sums afterwards fill the grid.

Grids over separate columns share one walk. Until the path splits on one of its columns, a grid
needs no rows of its own: it follows the *true* rows, those that really take this path. From then
on it has a *track*: its own rows and points. Track 0 is the true rows.
"""

from typing import NamedTuple

import numpy as np

from interp_lib.engines.kernels import bitsets
from interp_lib.engines.kernels.bitsets import ALL, NONE, ONE, Ranked
from interp_lib.engines.kernels.nodes import Nodes
from interp_lib.engines.threads import Kernel, inlined
from interp_lib.trees.ensemble import LEAF

NO_GRID = -1
EMPTY = -1


class Grids(NamedTuple):
    points: Ranked  # for each encoded column, its values along its axis
    grid_of: np.ndarray  # (columns): the grid that sets the column, or NO_GRID
    axis_of: np.ndarray  # (columns)
    sizes: np.ndarray  # (grids, axes)
    all_points: np.ndarray  # (grids, axes * words)
    first_cell: np.ndarray  # (grids + 1); the one cell after them is for the true rows


class Walk(NamedTuple):
    """Working space. Level `d` is the state at depth `d` of the current path."""

    path: np.ndarray  # (levels): the node
    pending: np.ndarray  # (levels, 2): node and level of the right children still to visit
    n_tracks: np.ndarray  # (levels)
    grid: np.ndarray  # (tracks)
    rows_at: np.ndarray  # (levels, tracks): where in row_sets, or EMPTY
    points_at: np.ndarray  # (levels, tracks): where in point_sets
    row_sets: np.ndarray  # (levels * tracks, words); the first is all rows
    row_counts: np.ndarray  # (levels * tracks)
    point_sets: np.ndarray  # (grids + levels, axes * words); the first are the whole grids
    left_rows: np.ndarray  # (levels, words)
    left_points: np.ndarray  # (levels, words)
    members: np.ndarray  # (rows)
    spare: np.ndarray  # (2, words)
    corners: np.ndarray  # (axes + 1, most corners): twice the cell, plus 1 to subtract


def new_walk(grids: Grids, all_rows: np.ndarray, n_rows: int, depth: int) -> Walk:
    (n_grids, n_axes), levels = grids.sizes.shape, depth + 1
    tracks = min(n_grids, levels) + 1
    walk = Walk(
        path=np.zeros(levels, np.int64),
        pending=np.zeros((levels + 1, 2), np.int64),
        n_tracks=np.ones(levels, np.int64),
        grid=np.zeros(tracks, np.int64),
        rows_at=np.zeros((levels, tracks), np.int64),
        points_at=np.zeros((levels, tracks), np.int64),
        row_sets=np.empty((levels * tracks, len(all_rows)), np.uint64),
        row_counts=np.full(levels * tracks, n_rows, np.int64),
        point_sets=np.empty((n_grids + levels, grids.all_points.shape[1]), np.uint64),
        left_rows=np.empty((levels, len(all_rows)), np.uint64),
        left_points=np.empty((levels, grids.points.lowest.shape[2]), np.uint64),
        members=np.empty(n_rows, np.uint32),
        spare=np.empty((2, len(all_rows)), np.uint64),
        corners=np.zeros((n_axes + 1, grids.sizes.prod(axis=1).max()), np.int64),
    )
    walk.row_sets[0], walk.point_sets[:n_grids] = all_rows, grids.all_points
    if n_grids == 1:
        # With nothing to share, the grid has its track from the root, and no true rows are kept.
        walk.n_tracks[0], walk.rows_at[0, 0] = 2, EMPTY
    return walk


@Kernel
def add_trees(
    nodes: Nodes,
    first_tree: int,
    last_tree: int,
    rows: Ranked,
    weights: np.ndarray,
    grids: Grids,
    walk: Walk,
    corners: np.ndarray,
) -> None:
    """Add the trees' leaves to `corners`, of shape (margin columns, cells + 1, rows or 1).

    With a last axis of 1 the rows are summed, by `weights` unless that is empty. The true rows'
    sum goes to the last cell, and each grid's cells hold the difference from it.
    """
    for tree in range(first_tree, last_tree):
        walk.pending[0, 0], walk.pending[0, 1] = nodes.roots[tree], 0
        n_pending = 1
        while n_pending:
            n_pending -= 1
            node, level = walk.pending[n_pending, 0], walk.pending[n_pending, 1]
            while level == 0 or _descend(nodes, node, level, grids, walk):
                if nodes.feature[node] == LEAF:
                    output = nodes.tree_output[tree]
                    _add_leaf(nodes, node, output, level, weights, grids, walk, corners)
                    break
                walk.path[level] = node
                bitsets.store_left_set(nodes, node, rows, walk.left_rows, level)
                if grids.grid_of[nodes.feature[node]] != NO_GRID:
                    bitsets.store_left_set(nodes, node, grids.points, walk.left_points, level)
                level += 1
                walk.pending[n_pending, 0], walk.pending[n_pending, 1] = nodes.right[node], level
                n_pending += 1
                node = np.int64(nodes.left[node])


@inlined
def _descend(nodes: Nodes, node: int, level: int, grids: Grids, walk: Walk) -> bool:
    """Work out the tracks at `node` from its parent's. Say whether any rows are left."""
    above = level - 1
    column = nodes.feature[walk.path[above]]
    flip = NONE if nodes.left[walk.path[above]] == node else ALL
    grid, n_tracks = grids.grid_of[column], walk.n_tracks[above]
    own, any_rows = n_tracks, False
    for track in range(n_tracks):
        source = walk.rows_at[above, track]
        walk.points_at[level, track] = walk.points_at[above, track]
        if track > 0 and walk.grid[track] == grid:
            own = track
        elif source != EMPTY:
            source = _divide_rows(source, level * len(walk.grid) + track, above, flip, walk)
            any_rows |= source != EMPTY
        walk.rows_at[level, track] = source
    if grid != NO_GRID and own == n_tracks and walk.rows_at[above, 0] != EMPTY:
        walk.grid[own], walk.points_at[level, own] = grid, grid
        walk.rows_at[level, own] = walk.rows_at[above, 0]
        n_tracks += 1
    if own < n_tracks and walk.rows_at[level, own] != EMPTY:
        any_rows |= _divide_points(own, grids.axis_of[column], level, flip, grids, walk)
    walk.n_tracks[level] = n_tracks
    return any_rows


@inlined
def _divide_rows(source: int, target: int, above: int, flip: np.uint64, walk: Walk) -> int:
    count = NONE
    for word in range(walk.row_sets.shape[1]):
        bits = walk.row_sets[source, word] & (walk.left_rows[above, word] ^ flip)
        walk.row_sets[target, word] = bits
        count += bitsets.count_bits(bits)
    walk.row_counts[target] = count
    return target if count else EMPTY


@inlined
def _divide_points(
    track: int, axis: int, level: int, flip: np.uint64, grids: Grids, walk: Walk
) -> bool:
    source, target = walk.points_at[level, track], len(grids.sizes) + level
    words, any_points = walk.left_points.shape[1], NONE
    for word in range(walk.point_sets.shape[1]):
        bits = walk.point_sets[source, word]
        if axis * words <= word < (axis + 1) * words:
            bits &= walk.left_points[level - 1, word - axis * words] ^ flip
            any_points |= bits
        walk.point_sets[target, word] = bits
    walk.points_at[level, track] = target
    if not any_points:
        walk.rows_at[level, track] = EMPTY
    return any_points != NONE


@inlined
def _add_leaf(
    nodes: Nodes,
    leaf: int,
    output: int,
    level: int,
    weights: np.ndarray,
    grids: Grids,
    walk: Walk,
    corners: np.ndarray,
) -> None:
    by_row, n_axes, true_weight = corners.shape[2] > 1, grids.sizes.shape[1], 0.0
    for track in range(walk.n_tracks[level]):
        source, grid = walk.rows_at[level, track], walk.grid[track]
        weight, n_members, n_corners = 0.0, 0, 0
        if source != EMPTY:
            weight = float(walk.row_counts[source])
            if by_row or len(weights):
                n_members = bitsets.store_members(walk.row_sets, source, walk.members, walk.spare)
            if len(weights):
                weight = 0.0
                for member in range(n_members):
                    weight += weights[walk.members[member]]
            if track > 0:
                n_corners = _store_corners(walk.points_at[level, track], grid, grids, walk)
        if track == 0:
            true_weight = weight
        for part in range(nodes.value.shape[1]):
            value = nodes.value[leaf, part]
            if true_weight and track == 0:
                corners[output + part, corners.shape[1] - 1, 0] += value * true_weight
            elif true_weight:
                corners[output + part, grids.first_cell[grid], 0] -= value * true_weight
            for which in range(n_corners if value else 0):
                corner = walk.corners[n_axes, which]
                cell, signed = np.uint64(grids.first_cell[grid] + (corner >> 1)), value
                signed *= 1 - 2 * (corner & 1)
                if by_row:
                    for member in range(n_members):
                        corners[output + part, cell, walk.members[member]] += signed
                else:
                    corners[output + part, cell, 0] += signed * weight


@inlined
def _store_corners(source: int, grid: int, grids: Grids, walk: Walk) -> int:
    """List the cells where the points begin and end, crossed over the axes, and count them."""
    words, n_corners = walk.left_points.shape[1], 1
    for axis in range(grids.sizes.shape[1]):
        size, carry, is_end, n_crossed = grids.sizes[grid, axis], NONE, 0, 0
        for word in range(words):
            bits = walk.point_sets[source, axis * words + word]
            changes = bits ^ (bits << ONE | carry)
            carry = bits >> np.uint64(63)
            while changes:
                point = 64 * word + bitsets.lowest_bit(changes)
                for which in range(n_corners if point < size else 0):
                    corner = walk.corners[axis, which]
                    cell = (corner >> 1) * size + point
                    walk.corners[axis + 1, n_crossed] = 2 * cell + ((corner & 1) ^ is_end)
                    n_crossed += 1
                changes &= changes - ONE
                is_end ^= 1
        n_corners = n_crossed
    return n_corners
