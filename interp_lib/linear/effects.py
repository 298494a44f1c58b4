"""Weight x value for each of the user's columns: on many rows, and on one."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import check_result_size
from interp_lib.inputs.table import Table
from interp_lib.linear.terms import Equation
from interp_lib.messages import feature_name, joined, message, said, say
from interp_lib.result import Attribution, Names, Output, free_name


@dataclass(frozen=True, eq=False, repr=False)
class _Parts(Attribution):
    """`intercept` plus `values`, summed over `features`, is `prediction`."""

    features: tuple[Hashable, ...]  # columns; "a × b" for an interaction in a formula
    values: np.ndarray
    intercept: Any
    prediction: Any
    output: Output
    quantity: str
    notes: tuple[str, ...]

    @property
    def bias(self) -> Any:
        return self.intercept

    def _with_notes(self, key: str, **facts: Any) -> str:
        return joined([say(key, quantity=self.quantity, **facts), *self.notes], "sentences")


@dataclass(frozen=True, eq=False, repr=False)
class LinearEffects(_Parts):
    """`values` is rows x features, with a last axis if there are several classes or outputs.

    `intercept` plus a row's values is its `prediction`.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.linear_model import LinearRegression
    >>> X, y = il.datasets.load_bike()
    >>> X = X[["temp", "hum"]]
    >>> summary = il.linear_summary(LinearRegression().fit(X, y), X, y)
    >>> effects = summary.effects(X)
    >>> effects.table.shape
    (731, 2)
    >>> ax = effects.plot(row=0)
    """

    row_labels: pd.Index

    @property
    def table(self) -> pd.DataFrame:
        """A row for each row of X (and class), and a column for each feature."""
        parts, names = np.moveaxis(np.atleast_3d(self.values), -1, 0), list(self.features)
        return self.output.stacked([pd.DataFrame(part, self.row_labels, names) for part in parts])

    def _heading(self) -> str:
        return self._with_notes("linear.effects", count=len(self.values))

    def plot(
        self,
        ax: Any = None,
        *,
        row: int | None = None,
        lang: str | None = None,
        names: Names = None,
    ) -> Any:
        """A box plot for each feature. `row` marks one row of X, by its position."""
        from interp_lib.plots.terms import draw_boxes

        count = len(self.values)
        if row is not None and not (isinstance(row, int | np.integer) and -count <= row < count):
            raise ValueError(f"row must be a position from 0 to {count - 1:,}; got {row!r}.")
        marked = None if row is None else (row, self.row_labels[row], np.atleast_1d(self.intercept))
        with self._drawing(lang, names):
            values, labels = np.atleast_3d(self.values), list(map(feature_name, self.features))
            return draw_boxes(values, labels, self.output.titles, said(self.quantity), marked, ax)


@dataclass(frozen=True, eq=False, repr=False)
class LinearExplanation(_Parts):
    """`values` has an effect for each feature, and a last axis for several classes or outputs.

    `intercept` plus these is `prediction`.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.linear_model import LinearRegression
    >>> X, y = il.datasets.load_bike()
    >>> X = X[["temp", "hum"]]
    >>> summary = il.linear_summary(LinearRegression().fit(X, y), X, y)
    >>> explanation = summary.explain({"temp": 20, "hum": 50})
    >>> explanation.table["total"].round().tolist()
    [3830.0, 6761.0, 5514.0]
    >>> ax = explanation.plot()
    """

    inputs: tuple[Any, ...]  # the row's value for each feature; None for an interaction

    @property
    def probability(self) -> Any:
        """For log-odds: of the class, or of all classes with the reference first. Else None."""
        from scipy.special import softmax

        if self.output.scale != "log-odds":
            return None
        shares = softmax(np.append(0.0, self.prediction))
        return shares if self.output.labels else float(shares[1])

    @property
    def table(self) -> pd.DataFrame:
        """The intercept and each feature, with the running total, which ends at the prediction."""
        names = [free_name("intercept", self.features), *self.features]
        index = pd.Index(names, name="feature", tupleize_cols=False)
        inputs = pd.Series([None, *self.inputs], index, dtype=object)
        effects = np.vstack([self.intercept, self.values.reshape(len(self.features), -1)])
        parts = ({"value": inputs, "effect": part, "total": part.cumsum()} for part in effects.T)
        return self.output.stacked([pd.DataFrame(part) for part in parts])

    def _heading(self) -> str:
        is_one = isinstance(self.probability, float)
        form = "linear.row_with_probability" if is_one else "linear.row"
        return self._with_notes(form, probability=self.probability)

    def _shown(self) -> pd.DataFrame:
        table = self.table
        words = [
            f"{v:.6g}" if isinstance(v, float) else "" if v is None else v for v in table.value
        ]
        return table.assign(value=words).rename(index={"intercept": say("term.intercept")})

    def plot(self, ax: Any = None, *, lang: str | None = None, names: Names = None) -> Any:
        """A waterfall from the intercept to the prediction."""
        from interp_lib.plots.waterfall import with_value

        with self._drawing(lang, names):
            pairs = zip(map(feature_name, self.features), self.inputs, strict=True)
            labels = [name if value is None else with_value(name, value) for name, value in pairs]
            titles = dict(enumerate(self.output.titles))
            if isinstance(self.probability, float):
                titles[0] = say("waterfall.probability", probability=self.probability)
            ends = say("term.intercept"), say("scale.prediction")
            words = {"quantity": said(self.quantity), "ends": ends}
            return self._waterfalls(self.values, labels, titles, ax, **words)


def effects_of(equation: Equation, table: Table, notes: tuple[str, ...]) -> LinearEffects:
    places = _by_feature(equation)
    constants = places.pop((), [])
    shape = (table.n_rows, len(places), equation.weights.shape[1])
    check_result_size(int(np.prod(shape)))
    values, effects = equation.values(equation.columns_of(table)), np.zeros(shape, order="F")
    for feature, terms in enumerate(places.values()):
        for term in terms:
            effects[:, feature] += values[term][:, None] * equation.weights[term]
    intercept = sum((values[i][0] * equation.weights[i] for i in constants), np.zeros(shape[2]))
    output = equation.output
    return LinearEffects(
        tuple(reduce(_product, key) for key in places),
        output.squeezed(effects),
        output.squeezed(intercept)[()],
        output.squeezed(intercept + effects.sum(axis=1)),
        output,
        equation.quantity,
        notes,
        table.row_labels,
    )


def explanation_of(equation: Equation, row: Table, notes: tuple[str, ...]) -> LinearExplanation:
    effects, columns = effects_of(equation, row, notes), equation.columns_of(row)
    keys = [key for key in _by_feature(equation) if key]
    inputs = tuple(columns[key[0]].tolist()[0] if len(key) == 1 else None for key in keys)
    numbers = effects.values[0], effects.intercept, effects.prediction[0]
    words = effects.output, effects.quantity, notes
    return LinearExplanation(effects.features, *numbers, *words, inputs)


def _product(first: Hashable, second: Hashable) -> Hashable:
    return message("term.product", feature=first, other_feature=second)


def _by_feature(equation: Equation) -> dict[tuple[Hashable, ...], list[int]]:
    """The places of the terms that read the same columns."""
    places: dict[tuple[Hashable, ...], list[int]] = {}
    for place, term in enumerate(equation.terms):
        places.setdefault(term.columns, []).append(place)
    return places
