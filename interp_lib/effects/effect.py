"""What partial dependence, ICE and ALE results have in common."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.grid import Axis
from interp_lib.inputs.model import Scale
from interp_lib.result import Output, Result, free_name


@dataclass(frozen=True, eq=False, repr=False)
class Effect(Result):
    axes: tuple[Axis, ...]
    values: np.ndarray
    output: Output
    n_rows: int
    engine: str

    @property
    def features(self) -> tuple[Hashable, ...]:
        return tuple(axis.name for axis in self.axes)

    @property
    def grid(self) -> dict[Hashable, Any]:
        """Each feature's values."""
        return {axis.name: axis.array for axis in self.axes}

    @property
    def target(self) -> Any:
        """The class or output that was chosen, if any."""
        return self.output.target

    @property
    def classes(self) -> tuple[Any, ...] | None:
        """The labels of the last axis of `values`, for several classes or outputs."""
        return self.output.labels

    @property
    def scale(self) -> Scale:
        return self.output.scale

    def _facts(self) -> str:
        return f"{self.output}; {self.n_rows:,} rows; {self.engine} engine"

    def _tidy(self, keys: Sequence[pd.Series], numbers: dict[str, np.ndarray]) -> pd.DataFrame:
        """A row for each crossing of the keys, and for each class if there are several."""
        shape = self.values.shape
        if self.classes:
            keys = [*keys, pd.Series(self.classes, name=free_name(self.output.noun, self.features))]
        picks = np.unravel_index(np.arange(self.values.size), shape)
        columns = {
            key.name: key.take(pick).reset_index(drop=True)
            for key, pick in zip(keys, picks, strict=True)
        }
        for name, array in numbers.items():
            padded = array.reshape(array.shape + (1,) * (len(shape) - array.ndim))
            columns[free_name(name, columns)] = np.broadcast_to(padded, shape).flatten()
        return pd.DataFrame(columns)
