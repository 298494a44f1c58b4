"""How a tree library turns one of its input columns into the numbers that its splits test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Lookup, RefusedValue, cast


@dataclass(frozen=True)
class Feature:
    """One column of the encoded matrix. By default, numbers are taken as they are.

    With `levels`, the value `levels[i]` has code i, and any other has code `unseen`: NaN if it
    counts as missing, `len(levels)` if it is a level of its own, or None if it is refused.
    Splits on codes may be numeric too, as for LightGBM's ordered categories.
    """

    levels: Sequence[Any] | None = None
    unseen: float | None = np.nan
    key: Callable[[np.ndarray], np.ndarray] | None = None  # what `levels` holds for given values
    hashed: bool = False  # whether `levels` are hashes, which mean nothing to a reader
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
