"""The one flat form that every tree library is read into."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

LEAF = -1
NUMERIC = -1
_WALKS_AT_ONCE = 100_000

Link = Literal["identity", "logistic", "softmax", "exp", "signed_square"]


class UnsupportedTrees(ValueError):
    """The model, or a value given to it, cannot be handled exactly from its trees."""


@dataclass(frozen=True)
class Ensemble:
    """All nodes of all trees, end to end.

    The margin of a row is `bias` plus the value of its leaf in each tree. Forests' averaging,
    learning rates and dart's weights are already in the values. The model's output is
    `link(link_scale * margin)`.

    At a numeric split, a row goes left when `x <= threshold` in float64. At a categorical split
    `x` is a code, and the row goes left when `category_left[category_start + x]`. At either, NaN
    goes left when `missing_left`. A node comes before its children. At a leaf, only `feature`,
    `category_start`, `value` and `cover` mean anything.

    Margin columns: a regressor has one for each output. A classifying tree or forest has one
    probability for each class (identity link). A boosted binary classifier has one margin, for
    the second class (logistic). A boosted multiclass model has one for each class (softmax, or
    logistic if it was fitted one against all).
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
    # For looking at one tree. Each has an array for each tree, which may be the model's own memory.
    own_value: Sequence[np.ndarray] | None = None  # before averaging; None if trees are boosted
    count: Sequence[np.ndarray] | None = None  # training rows at the leaves, where recorded

    @property
    def n_trees(self) -> int:
        return len(self.tree_output)

    def goes_left(self, nodes: np.ndarray, x: np.ndarray) -> np.ndarray:
        """Whether each encoded value in `x` goes left at the split beside it in `nodes`."""
        missing = np.isnan(x)
        left = x <= self.threshold[nodes]
        if len(self.category_left):
            start = self.category_start[nodes]
            coded = (start != NUMERIC) & ~missing
            left[coded] = self.category_left[start[coded] + x[coded].astype(np.intp)]
        left[missing] = self.missing_left[nodes[missing]]
        return left

    def leaves(self, encoded: np.ndarray) -> np.ndarray:
        """The node at which each row ends in each tree, as (rows, trees)."""
        ends = np.tile(self.roots[:-1].astype(np.intp), len(encoded))
        walking, nodes, cells = np.arange(len(ends)), ends, encoded.ravel()
        row_start = walking // self.n_trees * encoded.shape[1]
        while len(nodes):
            feature = self.feature[nodes]
            if (done := feature == LEAF).any():
                ends[walking[done]] = nodes[done]
                on = np.flatnonzero(~done)
                walking, nodes, row_start, feature = (
                    walking[on],
                    nodes[on],
                    row_start[on],
                    feature[on],
                )
            left = self.goes_left(nodes, cells[row_start + feature])
            nodes = np.where(left, self.left[nodes], self.right[nodes]).astype(np.intp)
        return ends.reshape(len(encoded), self.n_trees)

    def margin(self, encoded: np.ndarray) -> np.ndarray:
        """The bias plus the leaves' values, as (rows, margin columns)."""
        margin = np.tile(self.bias, (len(encoded), 1))
        step = max(1, _WALKS_AT_ONCE // max(1, self.n_trees))
        for start in range(0, len(encoded), step):
            values = self.value[self.leaves(encoded[start : start + step])]
            for first in np.unique(self.tree_output):
                added = values[:, self.tree_output == first].sum(axis=1)
                margin[start : start + step, first : first + values.shape[2]] += added
        return margin

    def apply_link(self, margin: np.ndarray) -> np.ndarray:
        """The model's output for margins whose last axis is the margin columns."""
        scaled = self.link_scale * margin
        if self.link == "logistic":
            return 1 / (1 + np.exp(np.minimum(-scaled, 700)))
        if self.link == "softmax":
            odds = np.exp(scaled - scaled.max(axis=-1, keepdims=True))
            return odds / odds.sum(axis=-1, keepdims=True)
        if self.link == "exp":
            return np.exp(scaled)
        return scaled * np.abs(scaled) if self.link == "signed_square" else scaled
