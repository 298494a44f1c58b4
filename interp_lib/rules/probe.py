"""Send values of a user's column through the model's own preprocessing, to see where they go.

Conditions are found this way, since undoing a scaler by algebra would be off by a few floats.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Fill, IsMissing, Lookup, as_array
from interp_lib.trees.ensemble import UnsupportedTrees
from interp_lib.trees.model import TreeModel


@dataclass(frozen=True, eq=False)
class Source:
    """One of the user's columns. Below, `j` is one of the encoded columns made from it."""

    trees: TreeModel
    position: int
    name: Hashable
    given: pd.Series | None  # its values in X

    @cached_property
    def made(self) -> list[int]:
        return np.flatnonzero(self.trees.sources == self.position).tolist()

    @cached_property
    def distinct(self) -> np.ndarray:
        return np.zeros(0) if self.given is None else pd.unique(as_array(self.given))

    @cached_property
    def present(self) -> np.ndarray:
        return self.distinct[~pd.isna(self.distinct)]

    @cached_property
    def is_boolean(self) -> bool:
        return self.given is not None and pd.api.types.infer_dtype(self.given) == "boolean"

    @cached_property
    def blanks(self) -> np.ndarray:
        """What stands for a missing value: as in X, or else as when the model was fitted."""
        if len(self.present) < len(self.distinct):
            return self.distinct[pd.isna(self.distinct)]
        seen = [marker for j in self.made for marker in self.markers(j)]
        if lookup := self.first(self.made[0], Lookup):
            seen += list(lookup.levels)
        if all(isinstance(value, Real) for value in seen):
            return np.array([np.nan])
        is_none = {value is None for value in seen if pd.isna(value)} == {True}
        return np.array([None if is_none else np.nan], dtype=object)

    @cached_property
    def takes_missing(self) -> bool:
        return self.takes(self.blanks)

    def takes(self, values: np.ndarray) -> bool:
        try:
            self.trees.encode(self.position, values)
        except UnsupportedTrees:
            return False
        return True

    def missing_sides(self, j: int, nodes: np.ndarray) -> list[tuple[bool, bool]]:
        """Whether a missing value goes left, and whether right, at each node."""
        if not self.takes_missing:
            return [(False, False)] * len(nodes)
        sides = self.sides(j, nodes, self.blanks)
        if (sides != sides[:, :1]).any():
            raise self.unreadable("the tree tells None from NaN in it. Use only one, and refit")
        return [(left, not left) for left in sides[:, 0].tolist()]

    def sides(self, j: int, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Whether each value goes left at each node, as (nodes, values)."""
        x = self.encode(j, values)
        sides = self.trees.ensemble.goes_left(np.repeat(nodes, len(x)), np.tile(x, len(nodes)))
        return sides.reshape(len(nodes), len(x))

    def encode(self, j: int, values: np.ndarray) -> np.ndarray:
        if not len(values):
            return np.zeros(0)
        return self.trees.features[j].encode(self.trees.traced.columns[j].apply(values))

    def steps(self, j: int) -> tuple[Any, ...]:
        return self.trees.traced.columns[j].steps

    def first(self, j: int, kind: type) -> Any:
        return next((step for step in self.steps(j) if isinstance(step, kind)), None)

    def markers(self, j: int) -> list[Any]:
        """The values that imputers take for missing."""
        return [step.marker for step in self.steps(j) if isinstance(step, Fill | IsMissing)]

    def unreadable(self, reason: str) -> UnsupportedTrees:
        return UnsupportedTrees(f"No exact rule can be written for {self.name!r}: {reason}.")
