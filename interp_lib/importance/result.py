"""What the four importances share: groups of columns going in, and one result coming out."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import check_count
from interp_lib.inputs.table import Table, by_recorded_name
from interp_lib.messages import feature_name, joined, level_name, message, said, say, with_facts
from interp_lib.messages.current import wording
from interp_lib.result import Names, Result

Groups = dict[Hashable, list[Hashable]]


@dataclass(frozen=True, eq=False, repr=False)
class Importance(Result):
    """`repeats` has a row for each feature or group, the most important first.

    Its columns are the shuffles, the folds or a forest's trees. `baseline` is the score with
    nothing shuffled or dropped, and None for impurity importance, which scores no rows. A loss
    is negated there, as by scikit-learn's scorers.
    `constant_score` is what guessing one value for all rows would score, or NaN if unknown.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> model = DecisionTreeClassifier(max_depth=2, random_state=42).fit(X[::2], y[::2])
    >>> result = il.permutation_importance(model, X[1::2], y[1::2])
    >>> list(result.table), result.repeats.shape
    (['mean', 'std', 'ci_low', 'ci_high'], (4, 10))
    >>> ax = result.plot(top=3)
    """

    method: str
    quantity: str  # what the numbers are, for an axis
    repeats: pd.DataFrame
    groups: Groups
    baseline: float | None = None
    score: str | None = None
    n_rows: int | None = None
    random_state: int | None = None
    engine: str | None = None
    engine_reason: str | None = None
    intervals: Mapping[Hashable, Any] | None = None  # empty if the score allows none
    constant_score: float = np.nan

    @classmethod
    def of(cls, values: Mapping[Hashable, Any], groups: Groups, **facts: Any) -> Self:
        """Sort the groups by their mean. One that has no values gets zeros."""
        zeros = np.zeros(len(next(iter(values.values()), [0])))
        matrix = np.array([values.get(label, zeros) for label in groups], dtype=float)
        labels = pd.Index(list(groups), name="feature", tupleize_cols=False)
        order = np.argsort(-matrix.mean(axis=1), kind="stable")
        return cls(repeats=pd.DataFrame(matrix[order], labels[order]), groups=groups, **facts)

    @property
    def table(self) -> pd.DataFrame:
        """The `mean` and `std` over the repeats, and for shuffles, `ci_low` and `ci_high`."""
        values = self.repeats.to_numpy()
        columns = {"mean": values.mean(axis=1), "std": values.std(axis=1)}
        if self.intervals is not None:
            ends = np.array([self.intervals.get(at, [np.nan] * 2) for at in self.repeats.index])
            columns |= {"ci_low": ends[:, 0], "ci_high": ends[:, 1]}
        return pd.DataFrame(columns, self.repeats.index)

    @property
    def _features(self) -> Groups:
        return self.groups

    def _heading(self) -> str:
        heading = say("word.about", name=say(f"importance.{self.method}"), words=self.quantity)
        facts = []
        if self.baseline is not None:
            facts.append(say("importance.baseline", score=self._sign * self.baseline))
            facts.append(say("fact.rows", count=self.n_rows))
        if self.random_state is not None:
            facts.append(say("importance.repeats", count=self.repeats.shape[1]))
            facts.append(say("fact.seed", seed=self.random_state))
            facts.append(say("fact.engine", engine=self.engine))
        return self._with_doubt(with_facts(heading, facts, "short_facts") if facts else heading)

    def _with_doubt(self, words: str) -> str:
        doubt = self._doubt()
        return say("importance.then", words=words, sentence=doubt) if doubt else words

    def _doubt(self) -> str:
        """A sentence if the baseline is poor, since the numbers then say little about y."""
        scores = [self.baseline or 0.0, self.constant_score]
        own, constant = (float(f"{round(score, 12):z.4g}") for score in scores)
        if not own < constant:
            return ""
        doubt = say("importance.poor", own=self._sign * own, constant=self._sign * constant)
        if self.score in ("Brier score", "log loss"):
            return say("importance.then", words=doubt, sentence=say("importance.reweighted"))
        return doubt

    @property
    def _sign(self) -> int:
        """scikit-learn negates a loss, and a reader expects the loss itself."""
        return -1 if self.quantity.startswith("rise") else 1

    def _bars(self, name: str) -> Any:
        from interp_lib.plots.bars import Bars

        table, ends, meaning = self.table, None, ""
        if not self.repeats.any(axis=None):
            meaning = "all_zero"
        elif self.intervals:
            ends, meaning = table[["ci_low", "ci_high"]], "interval"
        elif self.repeats.shape[1] > 1:
            ends = pd.concat([table["mean"] + side * table["std"] for side in (-1, 1)], axis=1)
            meaning = {"Impurity": "trees", "Drop-column": "folds"}.get(self.method, "shuffles")
        meaning = meaning and say(f"importance.{meaning}")
        labels = [self._label(label) for label in table.index]
        about = table["mean"], labels, ends, meaning, self._doubt()
        return Bars(name, said(self.quantity), *about)

    def _label(self, label: Hashable) -> str:
        """A group that was given no label is called by its columns."""
        columns = self.groups[label]
        is_made = len(columns) > 1 and label == _joined(columns) and label not in wording().names
        return _joined([feature_name(name) for name in columns]) if is_made else feature_name(label)

    def _shown(self) -> pd.DataFrame:
        table = self.table.dropna(axis=1)
        return table.rename(index=self._label) if wording().names else table

    def plot(
        self,
        ax: Any = None,
        *,
        top: int = 25,
        color: Any = None,
        lang: str | None = None,
        names: Names = None,
    ) -> Any:
        """Sorted bars for the `top` features. Whiskers are the interval, or else the spread."""
        from interp_lib.plots.bars import draw_importances

        with self._drawing(lang, names):
            bars, colours = (
                self._bars(say(f"importance.{self.method}")),
                None if color is None else [color],
            )
            return draw_importances([bars], ax, check_count("top", top), colours)

    def compare(self, *others: "Importance", labels: Sequence[str] | None = None) -> "Comparison":
        """Put this result beside others. `labels` names them all, this one first."""
        results = [self, *others]
        if not others or not all(isinstance(other, Importance) for other in others):
            raise TypeError("compare takes one or more importance results, as in a.compare(b).")
        methods = [message(f"method.{result.method}") for result in results]
        names = methods if labels is None else list(labels)
        if isinstance(labels, str) or not len(set(names)) == len(names) == len(results):
            raise ValueError(
                f"These {len(results)} results need as many different names; got {names}. "
                'Pass them as in labels=["Training rows", "Held out"].'
            )
        typed = [label for result in results if result.n_rows for label in result.groups]
        named = (result if result.n_rows else result._spelt_as(typed) for result in results)
        return Comparison(dict(zip(names, named, strict=True)))

    def _spelt_as(self, names: Sequence[Hashable]) -> Self:
        """Impurity importance sees no table, so it has the names as the model recorded them."""
        known = by_recorded_name(names)
        labels = [known.get(label, label) for label in self.repeats.index]
        index = pd.Index(labels, name="feature", tupleize_cols=False)
        groups: Groups = {label: [label] for label in labels}
        return replace(self, repeats=self.repeats.set_axis(index), groups=groups)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Several importances by name, in the order of the features in the first.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> model = DecisionTreeClassifier(max_depth=2, random_state=42).fit(X[::2], y[::2])
    >>> training = il.permutation_importance(model, X[::2], y[::2])
    >>> held_out = il.permutation_importance(model, X[1::2], y[1::2])
    >>> both = training.compare(held_out, labels=["training", "held out"])
    >>> list(both.table)
    ['training', 'held out']
    >>> ax = both.plot()
    """

    results: dict[str, Importance]

    @property
    def table(self) -> pd.DataFrame:
        """Each result's mean importance, as a column."""
        means = {name: result.table["mean"] for name, result in self.results.items()}
        return pd.concat(means, axis=1, sort=False)

    @property
    def _features(self) -> Groups:
        return next(iter(self.results.values())).groups

    def _heading(self) -> str:
        each = (
            result._with_doubt(say("word.about", name=level_name(name), words=result.quantity))
            for name, result in self.results.items()
        )
        return joined(each, "facts")

    def _shown(self) -> pd.DataFrame:
        return self.table.set_axis([said(name) for name in self.results], axis=1)

    def plot(
        self,
        ax: Any = None,
        *,
        top: int = 25,
        color: Any = None,
        lang: str | None = None,
        names: Names = None,
    ) -> Any:
        """Grouped bars if the results share a unit, and otherwise a panel for each.

        `color` is a list with one colour for each result.
        """
        from interp_lib.plots.bars import draw_importances

        with self._drawing(lang, names):
            bars = [result._bars(str(level_name(name))) for name, result in self.results.items()]
            return draw_importances(bars, ax, check_count("top", top), color)


def as_groups(features: Any, table: Table) -> Groups:
    """Read `features=`: the columns of each group, by label. By default each is a group alone."""
    if features is None:
        return {name: [name] for name in dict.fromkeys([*table.features, *table.names])}
    if isinstance(features, Mapping):
        groups = {label: table.find_all(names) for label, names in features.items()}
    else:
        is_one = isinstance(features, str) or not isinstance(features, Iterable)
        groups = _labelled([table.find_all(item) for item in ([features] if is_one else features)])
    if not groups:
        raise ValueError("features is empty. Name at least one column, or leave it out for all.")
    return groups


def seen_by_model(groups: Groups, table: Table) -> Groups:
    """The groups that hold a column which the model takes, cut down to those columns."""
    taken = set(table.features)
    cut = {label: [name for name in names if name in taken] for label, names in groups.items()}
    return {label: names for label, names in cut.items() if names}


def _joined(names: Sequence[Hashable]) -> str:
    return " + ".join(map(str, names))


def _labelled(members: list[list[Hashable]]) -> Groups:
    groups: Groups = {}
    for names in members:
        label = names[0] if len(names) == 1 else _joined(names)
        if label in groups:
            raise ValueError(
                f"features has {label!r} twice. List it once, or pass a mapping from your own "
                "labels to column names."
            )
        groups[label] = names
    return groups
