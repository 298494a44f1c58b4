"""What every result shares: a table, a plot and a display."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

import numpy as np
import pandas as pd

DISPLAY_ROWS = 20

OutputScale = Literal[
    "prediction", "probability", "log-odds", "margin", "link",
    "ranking score", "outlier score", "hazard ratio", "log hazard ratio", "output",
]  # fmt: skip


class Result(ABC):
    """Subclasses are `@dataclass(frozen=True, eq=False, repr=False)` with a `.table`."""

    @abstractmethod
    def describe(self) -> str:
        """One line of plain text: what this is, with its class, scale, rows, seed and engine."""

    def _shown(self) -> Any:
        """The table that the display shows."""
        return self.table  # type: ignore[attr-defined]

    def __repr__(self) -> str:
        return f"{self.describe()}\n{self._shown().to_string(max_rows=DISPLAY_ROWS)}"

    def _repr_html_(self) -> str:
        table = self._shown().to_html(max_rows=DISPLAY_ROWS, border=0)
        # These classes keep a notebook from reading the dollar signs in names as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p>{escape(self.describe())}</p>{table}</div>"
        )


@dataclass(frozen=True)
class Output:
    """Which of the model's outputs a result is about."""

    scale: OutputScale
    target: Any  # the one class or output, if one was chosen
    labels: tuple[Any, ...] | None  # of the last axis of the values, if there is one
    is_classifier: bool
    condition: str = ""  # such as "per unit of exposure"

    @property
    def noun(self) -> str:
        return "class" if self.is_classifier else "output"

    @property
    def titles(self) -> list[str | None]:
        """A title for each output's panel in a plot. One output needs none."""
        return [f"{self.noun} {label}" for label in self.labels] if self.labels else [None]

    def stacked(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        """A table for each output, under the class as an outer index if there are several."""
        return pd.concat(tables, keys=self.labels, names=[self.noun]) if self.labels else tables[0]

    def squeezed(self, values: np.ndarray) -> np.ndarray:
        """An engine's answer, without its last axis if that holds one output."""
        return values if self.labels else values[..., 0]

    def __str__(self) -> str:
        words: str = "prediction on the link scale" if self.scale == "link" else self.scale
        if isinstance(self.target, str):
            words += f' of "{self.target}"'
        elif self.target is not None:
            words += f" of {self.noun} {self.target}"
        return f"{words} {self.condition}".strip()


def free_name(name: str, taken: Collection[Hashable]) -> str:
    """A column name of ours, with underscores added until no feature has it."""
    return free_name(f"{name}_", taken) if name in taken else name


class Attribution(Result):
    """An answer to "why this row?": `bias` plus the row's `values` is the model's output for it.

    Both have a last axis if there are several classes or outputs.
    """

    def _waterfalls(
        self,
        values: np.ndarray,
        labels: Sequence[str],
        titles: Mapping[int, str | None],
        ax: Any,
        **words: Any,
    ) -> Any:
        """One row's `values`, with a panel for each output whose position is in `titles`."""
        from interp_lib.plots.waterfall import Waterfall, draw_waterfalls

        bias = np.atleast_1d(self.bias)  # type: ignore[attr-defined]
        amounts = np.reshape(values, (len(labels), len(bias)))
        each = [Waterfall(bias[k], amounts[:, k], labels, titles[k], **words) for k in titles]
        return draw_waterfalls(each, ax)


def tidy_table(keys: Sequence[pd.Series], numbers: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """A row for each crossing of the keys. An array has an axis for each, or the first few."""
    shape = tuple(map(len, keys))
    picks = zip(keys, np.unravel_index(np.arange(np.prod(shape)), shape), strict=True)
    columns = {key.name: key.take(pick).reset_index(drop=True) for key, pick in picks}
    for name, array in numbers.items():
        padded = array.reshape(array.shape + (1,) * (len(shape) - array.ndim))
        columns[free_name(name, columns)] = np.broadcast_to(padded, shape).flatten()
    return pd.DataFrame(columns)
