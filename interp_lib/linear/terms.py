"""A linear model as plain numbers: its terms, their weights, and their values on a table."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.table import Table
from interp_lib.messages import label_name, message, say
from interp_lib.result import Output


@dataclass(frozen=True)
class Term:
    """What one weight multiplies."""

    name: Hashable
    columns: tuple[Hashable, ...] = ()  # the user's columns behind it; none for the intercept
    reference: str | None = None  # the level that a category is compared with
    only_if_present: bool = False  # listed only when some row has it
    label: str | None = None  # to show, where the name is a formula's code


@dataclass(frozen=True)
class Quantity:
    output: Output
    reference_class: Any

    def said(self, scale: str | None = None) -> str:
        words = self.output.said(scale)
        if self.reference_class is None:
            return words
        return say("output.against", output=words, name=label_name(self.reference_class))


class Encoder(ABC):
    """Turns the user's columns into the values of the terms."""

    @abstractmethod
    def values(self, columns: pd.DataFrame) -> list[np.ndarray]:
        """An array of numbers or booleans for each term."""


@dataclass(frozen=True, eq=False)
class Equation:
    """Each output is the sum of weight x value over the terms, in the user's own units."""

    terms: tuple[Term, ...]
    weights: np.ndarray  # terms x outputs
    encoder: Encoder
    features: tuple[Hashable, ...]  # in the order in which an array holds them
    output: Output
    reference_class: Any = None  # what the log-odds of several classes are taken against

    @property
    def used(self) -> list[Hashable]:
        """The user's columns that some term reads."""
        used = {name for term in self.terms for name in term.columns}
        return [name for name in self.features if name in used]

    @property
    def quantity(self) -> str:
        """What the terms add up to, in words."""
        return message("word.as_is", words=Quantity(self.output, self.reference_class))

    def columns_of(self, table: Table) -> pd.DataFrame:
        """The columns that the terms read: by name, or by position where one side has no names."""
        pairs = zip(self.used, table.match(self.features, self.used), strict=True)
        columns = {name: table.column(own) for name, own in pairs}
        return pd.DataFrame(columns, index=pd.RangeIndex(table.n_rows), copy=False)

    def values(self, columns: pd.DataFrame) -> list[np.ndarray]:
        """The value of each term in each row."""
        values = self.encoder.values(columns)
        for term, value in zip(self.terms, values, strict=True):
            if value.dtype != bool and not np.isfinite(value).all():
                raise ValueError(
                    f"{term.name!r} is missing or infinite in {(~np.isfinite(value)).sum():,} "
                    "rows, for which the model has no prediction. Drop or fill them."
                )
        return values


def ones(n_rows: int) -> np.ndarray:
    """The intercept's values."""
    return np.ones(n_rows, dtype=bool)
