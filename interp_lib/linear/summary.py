"""The table of a linear model's weights."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.rows import as_row
from interp_lib.inputs.table import as_table
from interp_lib.linear.effects import LinearEffects, LinearExplanation, effects_of, explanation_of
from interp_lib.linear.inference import Inference
from interp_lib.linear.terms import Equation, Quantity, Term
from interp_lib.messages import feature_name, joined, message, said, say
from interp_lib.messages.current import wording
from interp_lib.models.adapters import as_model
from interp_lib.result import Names, OutputScale, Result

CONFIDENCE = 0.95


def linear_summary(
    model: Any, X: Any, y: Any = None, *, sample_weight: Any = None
) -> "LinearSummary":
    """The weights of a linear or logistic model, in the units of X, with their uncertainty.

    output = intercept + sum of weight x value; statistic = weight / se; odds ratio = exp(weight).

    A pipeline's scaling is undone, and each level of a category is compared with a named
    reference level. With several classes, each is compared with the first. Standard errors are
    given only where the textbook formulas hold: for an unpenalised fit that is the best one to
    this X and y. Otherwise they are NaN, and `.notes` says why and what to do. Weights that the
    data cannot decide, through exact collinearity or perfect separation, are NaN too.

    Parameters
    ----------
    model
        A fitted scikit-learn linear model, bare or behind imputers, scalers and encoders; or the
        results of a statsmodels fit, whose own standard errors are used, robust ones included.
    X
        The rows that the model was fitted on.
    y
        Their outcomes. A scikit-learn model needs them for standard errors.
    sample_weight
        The weights that a scikit-learn model was fitted with. A row is taken for the mean of that
        many observations, as a rate is over its exposure. That is statsmodels' `WLS`, or its `GLM`
        with `var_weights`. For survey weights, use its robust errors instead.

    Returns
    -------
    LinearSummary
        Each term's weight and interval in `.table` and `.plot()`, and its effects on rows.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.linear_model import LinearRegression
    >>> X, y = il.datasets.load_bike()
    >>> X = X[["temp", "hum"]]
    >>> summary = il.linear_summary(LinearRegression().fit(X, y), X, y)
    >>> summary.table.loc["temp", ["weight", "se"]].round(1).tolist()
    [146.5, 6.4]
    """
    read = as_model(model)
    reader = import_module(f"interp_lib.linear.{read.linear_reader}")
    equation, inference = reader.read(read, X, y, sample_weight)
    return LinearSummary(
        _table(equation, inference),
        tuple(inference.notes),
        inference.n_rows,
        "z" if np.isinf(inference.degrees_of_freedom) else "t",
        equation,
        inference,
    )


@dataclass(frozen=True, eq=False, repr=False)
class LinearSummary(Result):
    """`table` has a row for each term, under its class or output if there are several.

    Its columns are `weight`, `se`, `statistic` (t or z), `p_value`, the 95% interval `ci_low` to
    `ci_high`, and `weight_per_sd` (the weight times the term's standard deviation). Where they
    apply, it also has `odds_ratio`, `odds_ratio_low`, `odds_ratio_high`, `reference` and `note`.
    `notes` says why a number is missing.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.linear_model import LinearRegression
    >>> X, y = il.datasets.load_bike()
    >>> X = X[["temp", "hum"]]
    >>> summary = il.linear_summary(LinearRegression().fit(X, y), X, y)
    >>> summary.table["weight"].round(1).to_dict()
    {'intercept': 3830.1, 'temp': 146.5, 'hum': -24.9}
    >>> ax = summary.plot(per_sd=True)
    """

    table: pd.DataFrame
    notes: tuple[str, ...]
    n_rows: int
    statistic: str
    equation: Equation
    inference: Inference

    @property
    def scale(self) -> OutputScale:
        return self.equation.output.scale

    @property
    def target(self) -> Any:
        """The class that a binary classifier's weights are for."""
        return self.equation.output.target

    def effects(self, X: Any) -> LinearEffects:
        """Weight x value for each column in each row of X, with `.table` and `.plot(row=)`."""
        return effects_of(self.equation, as_table(X), self._notes_on_weights())

    def explain(self, row: Any) -> LinearExplanation:
        """One row's effects, which add up from the intercept to its prediction."""
        table = as_row(row, self.equation.features)
        return explanation_of(self.equation, table, self._notes_on_weights())

    def plot(
        self, ax: Any = None, *, per_sd: bool = False, lang: str | None = None, names: Names = None
    ) -> Any:
        """Weights, or odds ratios, with their intervals: per unit, or per standard deviation."""
        from interp_lib.plots.terms import draw_weights

        with self._drawing(lang, names):
            return draw_weights(self._record(), per_sd, ax)

    def plot_importance(
        self, ax: Any = None, *, lang: str | None = None, names: Names = None
    ) -> Any:
        """The terms in order of |t|, or of |z|."""
        from interp_lib.plots.terms import draw_statistics

        if self.table["statistic"].isna().all():
            raise ValueError(" ".join(["There is no t or z statistic to plot.", *self.notes]))
        with self._drawing(lang, names):
            return draw_statistics(self._record(), self.statistic, ax)

    @property
    def _features(self) -> tuple[Hashable, ...]:
        return self.equation.features

    def _heading(self) -> str:
        facts = [say("linear.heading", quantity=self.equation.quantity)]
        facts.append(say("fact.rows", count=self.n_rows))
        if self.table["se"].notna().any():
            facts.append(say("linear.statistics", letter=self.statistic, confidence=CONFIDENCE))
        if self.inference.covariance_type:
            facts.append(say("linear.covariance", kind=self.inference.covariance_type))
        return joined(facts, "facts")

    def _record(self) -> Any:
        """Plots leave the intercept out: it is on another scale, and is no feature's weight."""
        from interp_lib.plots.terms import Weights

        terms = self.inference.terms
        kept = [at for at, term in enumerate(terms) if term.columns]
        equation, is_odds = self.equation, self.scale == "log-odds"
        words = Quantity(equation.output, equation.reference_class).said(
            "odds" if is_odds else None
        )
        numbers = self.table.select_dtypes(float).items()
        return Weights(
            [_label(terms[at]) for at in kept],
            {key: column.to_numpy().reshape(-1, len(terms)).T[kept] for key, column in numbers},
            self.inference.spread[kept],
            np.vectorize(lambda why: re.split("[:：]", said(why))[0], "O")(
                self.inference.reasons[kept]
            ),
            self.equation.output.titles,
            "" if words == say("scale.prediction") else words,
            CONFIDENCE,
        )

    def _notes_on_weights(self) -> tuple[str, ...]:
        notes = [note for note in self.notes if not note.startswith("No standard errors")]
        if self.table["weight"].isna().any():
            notes.append(message("linear.arbitrary"))
        return tuple(notes)

    def _shown(self) -> pd.DataFrame:
        terms = self.inference.terms
        numbers = self.table.select_dtypes(float).dropna(axis=1, how="all")
        if "odds_ratio" in numbers:
            numbers = numbers.drop(columns=["ci_low", "ci_high", "weight_per_sd"], errors="ignore")
        shown = numbers.map(_digits).rename_axis(index=[None] * numbers.index.nlevels)
        if "p_value" in shown:
            shown["p_value"] = [_p_value(p) for p in numbers["p_value"]]
        if "odds_ratio_low" in shown:
            ends = zip(shown.pop("odds_ratio_low"), shown.pop("odds_ratio_high"), strict=True)
            ranges = [low and say("linear.range", low=low, high=high) for low, high in ends]
            shown[say("linear.its_interval")] = ranges
        if "reference" in self.table:
            references = {term.name: said(term.reference or "") for term in terms}
            shown.insert(0, "reference", shown.index.get_level_values(-1).map(references))
        return shown.rename(
            index={term.name: said(term.label or term.name) for term in terms}, level=-1
        )

    def _notes(self) -> list[str]:
        return [said(note) for note in self.notes]


def _label(term: Term) -> str:
    name = wording().names.get(term.name) or feature_name(term.label or term.name)
    return say("term.versus", name=name, level=term.reference) if term.reference else name


def _table(equation: Equation, inference: Inference) -> pd.DataFrame:
    output = equation.output
    parts = [_one_output(inference, k, output.scale) for k in range(inference.weights.shape[1])]
    table = output.stacked(parts)
    return table.drop(columns=[name for name in ("reference", "note") if (table[name] == "").all()])


def _one_output(inference: Inference, k: int, scale: OutputScale) -> pd.DataFrame:
    from scipy.special import stdtr, stdtrit

    terms, weight, se = inference.terms, inference.weights[:, k], inference.se[:, k]
    reach = stdtrit(inference.degrees_of_freedom, (1 + CONFIDENCE) / 2) * se
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        statistic = weight / se
        odds = np.exp([weight, weight - reach, weight + reach])
    columns = {
        "weight": weight,
        "se": se,
        "statistic": statistic,
        "p_value": 2 * stdtr(inference.degrees_of_freedom, -np.abs(statistic)),
        "ci_low": weight - reach,
        "ci_high": weight + reach,
        "weight_per_sd": weight * np.where(inference.spread > 0, inference.spread, np.nan),
    }
    if scale == "log-odds":
        columns |= dict(zip(["odds_ratio", "odds_ratio_low", "odds_ratio_high"], odds, strict=True))
    columns |= {"reference": [t.reference or "" for t in terms], "note": inference.reasons[:, k]}
    index = pd.Index([term.name for term in terms], name="term", tupleize_cols=False)
    return pd.DataFrame(columns, index)


def _digits(number: float) -> str:
    if np.isnan(number):
        return ""
    return f"{number:.1f}" if 1e3 <= abs(number) < 1e9 else f"{number:z#.4g}" if number else "0"


def _p_value(p: float) -> str:
    return "" if np.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"
