"""One tree in the user's own terms. It is flat, so that no depth meets a recursion limit."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from interp_lib.inputs.checks import listed
from interp_lib.inputs.rows import as_row
from interp_lib.inputs.values import as_array
from interp_lib.rules.conditions import Condition, Levels, subject

# Code for a subtree of up to this height reads in the plainest order; see `Tree.for_code`.
LOW_HEIGHT = 6


@dataclass(frozen=True)
class Branch:
    """The way into a node."""

    parent: int
    condition: Condition
    merged: Condition  # with the earlier conditions on the same column


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and a node comes before its children."""

    children: list[tuple[int, ...]]  # left and right, or none
    branches: dict[int, Branch]
    values: np.ndarray  # nodes x outputs; above the leaves, the mean of those below
    weights: np.ndarray  # training weight
    rows: np.ndarray | None
    leaves: np.ndarray  # how many lie below each node
    heights: np.ndarray
    classes: list[Any] | None  # if the values are their shares
    is_boosted: bool
    columns: list[Hashable]  # of a row, in order
    refusals: list[Condition]  # values that the model raises on, in the columns that are read

    @property
    def features(self) -> list[Hashable]:
        """The columns that the tree reads."""
        used = {branch.condition.feature for branch in self.branches.values()}
        return [name for name in self.columns if name in used]

    def prediction(self, node: int) -> Any:
        """A label, a number, or a list of numbers."""
        value = self.values[node]
        if self.classes is not None:
            return self.classes[value.argmax()]
        return value.item() if len(value) == 1 else value.tolist()

    def counts(self, node: Any) -> np.ndarray:
        """The training weight of each class, at a node or at an array of them."""
        return (self.values[node] * self.weights[node, None]).round(6)

    def walk(self, max_depth: int | None = None) -> Iterator[tuple[int, int]]:
        """Each node and its depth, in reading order."""
        waiting = [(0, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            if depth != max_depth:
                waiting += [(child, depth + 1) for child in reversed(self.children[node])]

    def rule(self, node: int) -> list[Condition]:
        """What a row must meet to reach the node, in the order of the first test of each."""
        merged: dict[Hashable, Condition] = {}
        while node:
            branch = self.branches[node]
            key = subject(branch.merged)
            merged[key] = merged.pop(key, branch.merged)
            node = branch.parent
        return list(reversed(merged.values()))

    def for_code(self, node: int) -> tuple[int, int]:
        """The child to test for, and the child that follows it at the same indentation.

        Nesting the smaller child keeps the nesting logarithmic in the leaves, however deep the
        tree. Lower down, the test is for the side without missing values, which is shorter.
        """
        left, right = self.children[node]
        if self.heights[node] > LOW_HEIGHT:
            return (right, left) if self.leaves[right] < self.leaves[left] else (left, right)
        return (right, left) if self.branches[left].condition.missing else (left, right)

    def path(self, values: Mapping[Hashable, Any]) -> list[int]:
        """The nodes that a row passes, from the root to its leaf."""
        arrays = {name: as_array([values[name]]) for name in self.features}
        for refusal in self.refusals:
            name = refusal.feature
            if refusal.holds(arrays[name])[0]:
                known = refusal.known if isinstance(refusal, Levels) and refusal.unseen else ()
                wanted = f"one of {listed(known)}" if known else "a value"
                raise ValueError(f"The model needs {wanted} in {name!r}; got {values[name]!r}.")
        path = [0]
        while self.children[path[-1]]:
            left, right = self.children[path[-1]]
            test = self.branches[left].condition
            path.append(left if test.holds(arrays[test.feature])[0] else right)
        return path

    def read_row(self, row: Any) -> dict[Hashable, Any]:
        """The row's value in each column that the tree reads."""
        table = as_row(row, self.columns)
        pairs = zip(self.features, table.match(self.columns, self.features, "the row"), strict=True)
        return {name: table.column(own).iloc[0] for name, own in pairs}
