"""What every result shares: a table, a plot and a display."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Literal

import numpy as np
import pandas as pd

from interp_lib.messages import label_name, level_name, say
from interp_lib.messages.current import ENGLISH, worded, wording

DISPLAY_ROWS = 20
Names = Mapping[Any, str] | None

OutputScale = Literal[
    "prediction", "probability", "log-odds", "margin", "link",
    "ranking score", "outlier score", "hazard ratio", "log hazard ratio", "output",
]  # fmt: skip
INNER_SCALES = ("log-odds", "odds", "margin", "link", "log hazard ratio")


class Result(ABC):
    """Subclasses are `@dataclass(frozen=True, eq=False, repr=False)` with a `.table`."""

    def describe(self) -> str:
        """One line of plain text: what this is, with its class, scale, rows, seed and engine."""
        with self._wording():
            return self._heading()

    @abstractmethod
    def _heading(self) -> str: ...

    @property
    def _features(self) -> Iterable[Hashable]:
        return getattr(self, "features", ())

    def _shown(self) -> Any:
        """The table that the display shows."""
        return self.table  # type: ignore[attr-defined]

    def _notes(self) -> list[str]:
        """The sentences under that table."""
        return []

    def _wording(
        self, lang: str | None = None, names: Names = None
    ) -> AbstractContextManager[None]:
        is_numbered = any(isinstance(name, int | np.integer) for name in self._features)
        return worded(replace(wording().changed(lang, names), numbers_are_features=is_numbered))

    @contextmanager
    def _drawing(self, lang: str | None, names: Names) -> Iterator[None]:
        from interp_lib.plots.layout import drawing

        with self._wording(lang, names), drawing():
            yield

    def _display(self) -> tuple[str, pd.DataFrame, list[str]]:
        with self._wording():
            return self._heading(), _with_names(self._shown()), self._notes()

    def __repr__(self) -> str:
        heading, table, notes = self._display()
        with pd.option_context("display.unicode.east_asian_width", True):
            return "\n".join([heading, table.to_string(max_rows=DISPLAY_ROWS), *notes])

    def _repr_html_(self) -> str:
        heading, table, notes = self._display()
        above, *below = (f"<p>{escape(words)}</p>" for words in [heading, *notes])
        middle = table.to_html(max_rows=DISPLAY_ROWS, border=0)
        # These classes keep a notebook from reading the dollar signs in names as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{above}{middle}{"".join(below)}</div>'


def _with_names(table: pd.DataFrame) -> pd.DataFrame:
    """The table, with display names in its labels and its text."""
    if not wording().names:
        return table
    named = table.rename(index=level_name, columns=level_name)
    for at in np.flatnonzero([dtype.kind == "O" for dtype in table.dtypes]):
        named.isetitem(at, table.iloc[:, at].astype(object).map(level_name).to_numpy())
    return named


@dataclass(frozen=True)
class Output:
    """Which of the model's outputs a result is about."""

    scale: OutputScale
    target: Any  # the one class or output, if one was chosen
    labels: tuple[Any, ...] | None  # of the last axis of the values, if there is one
    is_classifier: bool
    conditions: tuple[str, ...] = ()  # such as "per unit of exposure"

    @property
    def noun(self) -> str:
        return "class" if self.is_classifier else "output"

    @property
    def titles(self) -> list[str | None]:
        """A title for each output's panel in a plot. One output needs none."""
        return [self.title(label) for label in self.labels] if self.labels else [None]

    def title(self, label: Any) -> str:
        return say(f"output.one_{self.noun}", name=label_name(label))

    def stacked(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        """A table for each output, under the class as an outer index if there are several."""
        return pd.concat(tables, keys=self.labels, names=[self.noun]) if self.labels else tables[0]

    def squeezed(self, values: np.ndarray) -> np.ndarray:
        """An engine's answer, without its last axis if that holds one output."""
        return values if self.labels else values[..., 0]

    def said(self, scale: str | None = None) -> str:
        """In the wording that is in force, perhaps with another word for the scale."""
        names, scale = wording().names, scale or self.scale
        words = say(f"scale.{scale}")
        if name := names.get(scale, names.get("output")):
            # A name for the model's output must not pass off its log-odds as that output.
            is_inner = scale in INNER_SCALES and scale not in names
            return say("word.aside", words=name, facts=words) if is_inner else name
        if self.target is not None:
            name = label_name(self.target)
            form = "of_name" if isinstance(name, str) else f"of_{self.noun}"
            words = say(f"output.{form}", scale=words, name=name)
        for condition in self.conditions:
            words = say("output.under", output=words, condition=condition)
        return words

    def quantity(self, form: str) -> str:
        """Such as its mean or its change. A unit in brackets stays at the end."""
        name, *unit = re.split(r"( ?[(（][^(（]*[)）])$", self.said())
        return say(f"quantity.{form}", output=name) + "".join(unit)

    def __str__(self) -> str:
        with worded(ENGLISH):
            return self.said()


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
