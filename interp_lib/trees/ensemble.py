"""The one flat form that every tree library is read into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Lookup
from interp_lib.inputs.values import RefusedValue, cast

LEAF = -1
NUMERIC = -1
_WALKS_AT_ONCE = 100_000


class UnsupportedTrees(ValueError):
    """The model, or a value given to it, cannot be handled exactly from its trees."""


@dataclass(frozen=True)
class Ensemble:
    """All nodes of all trees, end to end.

    The margin of a row is `bias` plus the value of its leaf in each tree. Forests' averaging,
    learning rates and dart's weights are already in the values. The `Model` knows the link.

    At a numeric split, a row goes left when `x <= threshold` in float64. At a categorical split
    `x` is a code, and the row goes left when `category_left[category_start + x]`. At either, NaN
    goes left when `missing_left`. A node comes before its children. At a leaf, only `feature`,
    `category_start`, `value` and `cover` mean anything.

    Margin columns: a regressor has one for each output. A classifying tree or forest has one
    probability for each class. A boosted classifier has one margin for the second of two
    classes, or one for each of more.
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
    splits_at_values: bool = False  # whether a threshold is a training value, not between two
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
        walking = np.flatnonzero(self.feature[ends] != LEAF)
        while len(walking):
            nodes = ends[walking]
            left = self.goes_left(nodes, encoded[walking // self.n_trees, self.feature[nodes]])
            ends[walking] = np.where(left, self.left[nodes], self.right[nodes])
            walking = walking[self.feature[ends[walking]] != LEAF]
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


@dataclass(frozen=True)
class Feature:
    """How a library turns one of its inputs into a column of the encoded matrix, which splits test.

    By default, numbers are taken as they are.
    With `levels`, the value `levels[i]` has code i, and any other has code `unseen`: NaN if it
    counts as missing, `len(levels)` if it is a level of its own, or None if it is refused.
    Splits on codes may be numeric too, as for LightGBM's ordered categories.
    """

    levels: Sequence[Any] | None = None
    unseen: float | None = np.nan
    key: Callable[[np.ndarray], np.ndarray] | None = None  # what `levels` holds for given values
    hashed: bool = False  # whether `levels` are hashes, which mean nothing to a reader
    is_pandas_category: bool = False  # whether `levels` must come as a category column
    as_missing: tuple[tuple[float, float], ...] = ()  # closed ranges that count as missing
    takes_missing: bool = True
    largest: float = np.inf  # any greater magnitude is refused

    @property
    def n_codes(self) -> int:
        """How many entries a categorical split on this column has in `category_left`."""
        return 0 if self.levels is None else len(self.levels) + (self.unseen == len(self.levels))

    def encode(self, values: np.ndarray) -> np.ndarray:
        """The float64 values or codes, with NaN for whatever the library treats as missing."""
        if not self.takes_missing and pd.isna(values).any():
            raise RefusedValue("the model takes no missing values here")
        if self.key is not None:
            return self._codes(self.key(self._hide(values) if self.as_missing else values))
        numbers = self._hide(values if self.levels is None else self._codes(values))
        if self.largest < np.inf and (np.abs(numbers) > self.largest).any():
            raise RefusedValue("the model takes no infinite values, nor any beyond float32")
        return numbers

    def _hide(self, values: np.ndarray) -> np.ndarray:
        numbers = cast(values, np.float64)
        for low, high in self.as_missing:
            numbers[(low <= numbers) & (numbers <= high)] = np.nan
        return numbers

    def _codes(self, values: np.ndarray) -> np.ndarray:
        assert self.levels is not None
        levels = np.fromiter([*self.levels, np.nan], dtype=object)
        codes = np.append(np.arange(len(self.levels)), np.nan)
        return Lookup(levels, codes, self.unseen, None not in self.levels).apply(values)


class Outline(NamedTuple):
    """The rough size and speed of a tree model, known without reading it."""

    trees: int
    depth: float  # of a typical leaf
    leaves: float  # in a typical tree
    ns_to_step: float = 4  # for a row to pass one level of one tree, in the model's own predict
    ns_to_read: float = 25  # for the reader to read one node
    is_symmetric: bool = False


def fill_means(
    feature: np.ndarray, left: np.ndarray, right: np.ndarray, value: np.ndarray, cover: np.ndarray
) -> None:
    """Give each split the mean `value` of the leaves below it. This also compiles as a kernel."""
    for node in range(len(feature) - 1, -1, -1):
        if feature[node] != LEAF:
            first, second = left[node], right[node]
            cover[node] = cover[first] + cover[second]
            # CatBoost has whole branches that no training row reached.
            share = cover[first] / cover[node] if cover[node] > 0 else 0.5
            for k in range(value.shape[1]):
                value[node, k] = share * value[first, k] + (1 - share) * value[second, k]
