"""An `Ensemble`, and a block of rows with its variants, as the kernels take them."""

from typing import NamedTuple

import numpy as np

from interp_lib.engines.threads import Kernel, inlined
from interp_lib.trees.ensemble import LEAF, NUMERIC, Ensemble


class Nodes(NamedTuple):
    roots: np.ndarray
    tree_output: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    missing_left: np.ndarray
    category_start: np.ndarray
    category_left: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray


def nodes_of(ensemble: Ensemble) -> Nodes:
    # One memory layout for every model, so that each kernel is compiled only once.
    arrays = (getattr(ensemble, field) for field in Nodes._fields)
    return Nodes(*(np.require(array, requirements=("C", "W")) for array in arrays))


@inlined
def goes_left(nodes: Nodes, node: int, x: float) -> bool:
    if nodes.category_start[node] != NUMERIC and x == x:
        return nodes.category_left[nodes.category_start[node] + int(x)]
    return (x <= nodes.threshold[node]) | ((x != x) & nodes.missing_left[node])


@inlined
def child_of(nodes: Nodes, node: int, is_left: bool) -> np.uint32:
    """By arithmetic, since a branch here could not be predicted."""
    return np.uint32(nodes.right[node] + is_left * (nodes.left[node] - nodes.right[node]))


def greatest_depth(nodes: Nodes, trees: slice) -> int:
    start, stop = int(nodes.roots[trees.start]), int(nodes.roots[trees.stop])
    return _greatest_depth(nodes, start, stop, np.zeros(stop - start + 1, np.int32))


@Kernel
def _greatest_depth(nodes: Nodes, start: int, stop: int, depths: np.ndarray) -> int:
    deepest = 0
    for node in range(start, stop):
        depth = depths[node - start]
        deepest = max(deepest, depth)
        # A leaf writes to a spare place, which is quicker than a branch that cannot be predicted.
        is_split = nodes.feature[node] != LEAF
        depths[(nodes.left[node] if is_split else stop) - start] = depth + 1
        depths[(nodes.right[node] if is_split else stop) - start] = depth + 1
    return deepest


class Variants(NamedTuple):
    """A block of rows with variants of it, such as shuffles. Variant 0 is the rows as they are.

    Kernels add the trees to `margins[0]`, and each other variant's change from that to
    `margins[variant]`, so a change that no tree notices is exactly 0.
    """

    values: np.ndarray  # (encoded columns and then their replacements, rows)
    line_of: np.ndarray  # (variants, columns): the line of `values` that a variant reads
    margins: np.ndarray  # (variants, margin columns, rows)
