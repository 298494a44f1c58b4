"""Permutation importance: on any rows for any model, and on the rows that a forest left out."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.engines.base import Engine, Shuffle
from interp_lib.engines.choice import EngineName, choose_engine
from interp_lib.engines.predict import shuffled_table
from interp_lib.importance.interval import RowSampling
from interp_lib.importance.metrics import Scored
from interp_lib.importance.result import Groups, Importance, as_groups, seen_by_model
from interp_lib.importance.scoring import (
    OutputScorer,
    Scoring,
    constant_score,
    scoring_for,
    weights_of,
)
from interp_lib.inputs.checks import as_seed, check_choice, check_count, listed
from interp_lib.inputs.rows import as_target, true_positions
from interp_lib.inputs.table import Table
from interp_lib.models.adapters import as_model
from interp_lib.models.tables import table_for
from interp_lib.progress import counted_off

INSTEAD = "call permutation_importance(model, X_test, y_test) on held-out rows"


def permutation_importance(
    model: Any,
    X: Any,
    y: Any,
    *,
    features: Any = None,
    scoring: Any = None,
    n_repeats: int = 10,
    sample_weight: Any = None,
    random_state: int | None = 0,
    engine: EngineName = "auto",
    n_jobs: int | None = None,
) -> Importance:
    """How much worse the model scores when a feature, or a group of them, is shuffled.

    `I(j) = score(X, y) - score(X with the rows of column j shuffled, y)`, averaged over repeats.
    Without weights, a seed gives the same shuffles as in scikit-learn.

    `ci_low` to `ci_high` is a 95% interval for this fitted model's importance, over other samples
    of independent rows. It is NaN unless the score is named, and is R², accuracy, balanced
    accuracy, the Brier score, log loss, a two-class ROC AUC, or a mean squared, absolute or
    percentage error or deviance. It is too narrow where a handful of rows decide the importance,
    as for a flag that only five rows have.

    Parameters
    ----------
    model
        A fitted model or pipeline, or a function of a table.
    X, y
        Rows that the model was not fitted on, and their true outcomes.
    features
        A list of names and lists of names, or a mapping from a label to names. A group's columns
        move together, by one shuffle of the rows, and groups may overlap. By default each column.
    scoring
        A scikit-learn scorer or its name, or a callable `scorer(model, X, y)` for which higher
        is better. By default the Brier score for a classifier with probabilities, a search's
        own `scoring`, and otherwise the model's own `score`, accuracy or R².
    n_repeats
        How many times each feature is shuffled. `std` is the spread over these.
    sample_weight
        How much each row counts: in the score, and in how often its values are handed to others.
        For the interval, a row is one observation whatever its weight.
    random_state
        The seed of the shuffles.
    engine
        `"trees"` or `"predict"`; `"auto"` takes the quicker. The answer is the same. A callable
        scorer calls the model itself, so it needs `"predict"`.
    n_jobs
        Workers for the `predict` engine, as in joblib, and a cap on the tree engine's threads.

    Returns
    -------
    Importance
        Each feature's mean drop in score, with its interval, in `.table` and `.plot()`.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> stump = DecisionTreeClassifier(max_depth=1, random_state=42).fit(X[::2], y[::2])
    >>> groups = {"petal": ["petal length", "petal width"], "sepal": X.columns[:2]}
    >>> il.permutation_importance(stump, X[1::2], y[1::2], features=groups).table["mean"].round(1)
    feature
    petal    0.7
    sepal    0.0
    Name: mean, dtype: float64
    """
    check_choice("engine", engine, ("auto", "trees", "predict"))
    read = as_model(model)
    table = table_for(read, X, sample_weight)
    truth = as_target(y, table)
    shuffles = Shuffles(as_groups(features, table), table, n_repeats, as_seed(random_state))
    score, chosen = scoring_for(read, table, truth, scoring), None
    # A scorer of one's own may take y to be anything, such as a profit.
    if read.classes and (score.compares_labels or (scoring is None and not score.compares_numbers)):
        true_positions(read.classes, truth)
    if OutputScorer.can_score(read, truth, score):
        scorer = OutputScorer(read, table, truth, score)
        chosen = choose_engine(scorer.predictor, table, engine, n_jobs, "shuffled", len(shuffles))
        scores = scorer.scores(chosen.shuffled(table, shuffles, len(shuffles), None))
    elif engine == "trees":
        raise ValueError(
            'This scorer calls the model itself, so engine="trees" cannot serve it. Leave engine '
            "out, or pass a scorer's name or sklearn.metrics.make_scorer(...)."
        )
    else:
        is_series = isinstance(y, pd.Series)
        as_given = pd.Series(truth, table.row_labels, name=y.name) if is_series else truth
        scores = ((s, None) for s in _scores_on_tables(model, shuffles, as_given, score, n_jobs))
    constant = constant_score(read, table, truth, score)
    return shuffles.result("Permutation", scores, score, np.arange(table.n_rows), chosen, constant)


def oob_importance(
    forest: Any,
    X: Any,
    y: Any,
    *,
    features: Any = None,
    scoring: Any = None,
    n_repeats: int = 10,
    random_state: int | None = 0,
) -> Importance:
    """Permutation importance without a test set: each row is judged by the trees that left it out.

    `I(j) = out-of-bag score(X, y) - out-of-bag score(X with column j shuffled, y)`, averaged over
    repeats. By R² or accuracy, the baseline is the forest's `oob_score_`. A row that every tree
    drew has no such prediction, and is left out with a warning. The interval is as in
    `permutation_importance`.

    Parameters
    ----------
    forest
        A random forest, or extra trees or bagged trees with `bootstrap=True`; bare or in a
        pipeline.
    X, y
        The training rows, in their order. Any others are refused.
    features
        Names and groups of names, as in `permutation_importance`.
    scoring
        A scikit-learn scorer or its name; by default the Brier score or R². A callable scorer gets
        a stand-in model whose `predict` and `predict_proba` give the out-of-bag outputs.
    n_repeats
        How many times each feature is shuffled.
    random_state
        The seed of the shuffles.

    Returns
    -------
    Importance
        Each feature's mean drop in out-of-bag score, with its interval.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> X, y = il.datasets.load_iris()
    >>> forest = RandomForestClassifier(30, oob_score=True, random_state=0).fit(X, y)
    >>> result = il.oob_importance(forest, X, y, scoring="accuracy")
    >>> result.baseline == forest.oob_score_, sorted(result.table.index[:2])
    (True, ['petal length', 'petal width'])
    """
    from interp_lib.models import bagging

    model = as_model(forest)
    bagging.check_bagged(model, INSTEAD)
    table = table_for(model, X)
    truth = as_target(y, table)
    shuffles = Shuffles(as_groups(features, table), table, n_repeats, as_seed(random_state))
    left_out = bagging.rows_left_out(model, table, truth)
    rows = _rows_with_votes(left_out, truth, model.classes)
    scoring = bagging.out_of_bag_scoring(model, truth) if scoring is None else scoring
    about = model, table.take(rows), truth[rows], scoring_for(model, table, truth, scoring)
    scorer = OutputScorer(*about)
    passes = round(len(shuffles) * left_out.mean())
    chosen = choose_engine(scorer.predictor, table, "auto", None, "shuffled", passes)
    answers = chosen.shuffled(table, shuffles, len(shuffles), left_out)
    scores = scorer.scores(outputs.take(rows, axis=0) for outputs in answers)
    return shuffles.result(
        "Out-of-bag", scores, scorer.scoring, rows, chosen, constant_score(*about)
    )


@dataclass(frozen=True)
class Shuffles:
    """A shuffle of no columns, for the baseline, and then every group in each repeat.

    All groups of a repeat share one order of the rows. So a group's numbers do not depend on
    which others were asked for, and only one order is in memory at a time.
    """

    groups: Groups
    table: Table
    n_repeats: int
    seed: int

    def __post_init__(self) -> None:
        check_count("n_repeats", self.n_repeats)
        if np.count_nonzero(self.table.shares) < 2:
            raise ValueError("X has one row that counts, so there is nothing to shuffle it with.")

    def __len__(self) -> int:
        return 1 + self.n_repeats * len(seen_by_model(self.groups, self.table))

    def __iter__(self) -> Iterator[Shuffle]:
        step, weights = np.arange(self.table.n_rows), self.table.weights
        order, moved = step.copy(), seen_by_model(self.groups, self.table)
        yield (), order
        # Drawn as sklearn.inspection draws them, so that a seed gives its numbers too.
        random = np.random.RandomState(np.random.RandomState(self.seed).randint(2**31))
        offsets = np.random.default_rng(self.seed)
        for _ in range(self.n_repeats):
            random.shuffle(step)
            order = order[step]
            donors = order if weights is None else _donors(weights, offsets.random())[order]
            for names in moved.values():
                yield names, donors

    def result(
        self,
        method: str,
        scores: Iterator[Scored],
        scoring: Scoring,
        rows: np.ndarray,
        engine: Engine | None,
        constant: float,
    ) -> Importance:
        """The importances, from the score of these `rows` under each of the shuffles."""
        labels, shares = list(seen_by_model(self.groups, self.table)), self.table.shares[rows]
        sampling = RowSampling(len(labels), self.table.n_rows, rows, shares / shares.sum())
        first, unshuffled = next(scores)
        found, donors_of_each = [first], (donors for _, donors in islice(self, 1, None))
        for at, (score, influence) in enumerate(scores):
            donors = next(donors_of_each)
            found.append(score)
            if unshuffled is not None and influence is not unshuffled:
                sampling.add(at % len(labels), donors, unshuffled - influence)
        baseline, drops = scoring.drops(found)
        drops = drops.reshape(self.n_repeats, -1).T
        ends = drops.mean(axis=1, keepdims=True) + sampling.interval(self.n_repeats)
        by_label = dict.fromkeys(self.groups, np.zeros(self.n_repeats))
        by_label.update(zip(labels, drops, strict=True))
        intervals = dict.fromkeys(self.groups, np.zeros(2)) | dict(zip(labels, ends, strict=True))
        return Importance.of(
            by_label,
            self.groups,
            intervals={} if unshuffled is None else intervals,
            method=method,
            quantity=scoring.change("shuffled"),
            baseline=baseline.item(),
            constant_score=constant,
            score=scoring.name,
            n_rows=len(rows),
            random_state=self.seed,
            engine=engine.name if engine else "predict",
            engine_reason=engine.reason if engine else "The scorer calls the model itself.",
        )


def _donors(weights: np.ndarray, offset: float) -> np.ndarray:
    """As many rows as there are, each as often as its weight asks: all once if those are equal."""
    edges = np.cumsum(weights / weights.max())
    points = (np.arange(len(weights)) + offset) * (edges[-1] / len(weights))
    return np.searchsorted(edges, points, side="right").clip(max=np.flatnonzero(weights)[-1])


def _scores_on_tables(
    model: Any, shuffles: Shuffles, y: Any, scoring: Scoring, n_jobs: int | None
) -> Iterator[float]:
    """Give the scorer the model itself and a whole shuffled table, one shuffle at a time."""
    from joblib import Parallel, delayed

    table = shuffles.table
    tables = (shuffled_table(table, shuffle) for shuffle in shuffles)
    parallel = Parallel(n_jobs, prefer="threads", return_as="generator", batch_size=1)
    tasks = (delayed(scoring.scorer)(model, X, y.copy(), **weights_of(table)) for X in tables)
    return counted_off(parallel(tasks), len(shuffles), "shuffles")


def _rows_with_votes(left_out: np.ndarray, y: np.ndarray, classes: list[Any] | None) -> np.ndarray:
    has_votes = left_out.sum(axis=0) > 0
    n_kept, n_rows = has_votes.sum(), len(has_votes)
    if n_kept < 2:
        raise ValueError(f"Every tree drew nearly every row. Fit more trees, or {INSTEAD}.")
    # Class weights can make the trees draw a rare class's rows far more often than the others.
    least = 0.75 * n_kept / n_rows
    if lost := [label for label in classes or () if has_votes[y == label].mean() < least]:
        raise ValueError(
            f"Every tree drew many or all rows of the class {listed(lost)}, so an out-of-bag score "
            f"would miss that class. Instead, {INSTEAD}."
        )
    if n_kept < n_rows:
        warnings.warn(
            f"{n_rows - n_kept:,} of {n_rows:,} rows were drawn by every tree, and are left "
            "out. The baseline then differs from oob_score_, which scores them as if the forest "
            "had predicted 0. Fit more trees to use all rows.",
            stacklevel=3,
        )
    return np.flatnonzero(has_votes)
