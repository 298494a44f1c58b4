"""The one flat form that every tree library is read into."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

LEAF = -1
NUMERIC = -1

Link = Literal["identity", "logistic", "softmax", "exp", "signed_square"]


@dataclass(frozen=True)
class Ensemble:
    """All nodes of all trees, end to end.

    The margin of a row is `bias` plus the value of its leaf in each tree. Forests' averaging,
    learning rates and dart's weights are already in the values. The model's output is
    `link(link_scale * margin)`.

    At a numeric split, a row goes left when `x <= threshold` in float64. At a categorical split
    `x` is a code, and the row goes left when `category_left[category_start + x]`. At either, NaN
    goes left when `missing_left`. A node comes before its children.
    """

    roots: np.ndarray  # int32 (trees + 1): tree t is nodes roots[t] to roots[t + 1], root first
    tree_output: np.ndarray  # int32 (trees): the first margin column that the tree adds to
    feature: np.ndarray  # int32 (nodes): column of the encoded matrix, or LEAF
    threshold: np.ndarray  # float64 (nodes)
    missing_left: np.ndarray  # bool (nodes)
    category_start: np.ndarray  # int32 (nodes): offset into category_left, or NUMERIC
    category_left: np.ndarray  # bool: for each categorical split, one entry for every code
    left: np.ndarray  # int32 (nodes): index into these same arrays
    right: np.ndarray  # int32 (nodes)
    value: np.ndarray  # float64 (nodes, columns that one tree adds to); only leaves count
    cover: np.ndarray  # float64 (nodes): training weight; only leaves count
    bias: np.ndarray  # float64 (margin columns)
    link: Link = "identity"
    link_scale: float = 1.0
