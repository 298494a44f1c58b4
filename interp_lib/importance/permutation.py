"""Permutation importance, for any model."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.engines.choice import EngineName, choose_engine
from interp_lib.importance.groups import as_groups
from interp_lib.importance.responses import default_scoring, judge_for
from interp_lib.importance.result import Importance
from interp_lib.importance.scoring import Scoring, as_scoring, own_scoring
from interp_lib.importance.shuffling import (
    Shuffles,
    as_seed,
    checked_scores,
    scores_of,
    without_rounding,
)
from interp_lib.inputs.checks import check_choice
from interp_lib.inputs.columns import table_for
from interp_lib.inputs.libraries import calls_of
from interp_lib.inputs.rows import as_target, as_weights
from interp_lib.inputs.wrappers import unwrap
from interp_lib.progress import progress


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
        is better. By default the model's own `score`, or else accuracy or R².
    n_repeats
        How many times each feature is shuffled. `std` is the spread over these.
    sample_weight
        A weight for each row. It acts like repeating the row: in the score, and in how often the
        row's values are handed to others.
    random_state
        The seed of the shuffles.
    engine
        `"trees"` or `"predict"`; `"auto"` takes the quicker. The answer is the same. A callable
        scorer calls the model itself, so it always runs on `"predict"`.
    n_jobs
        Workers for the `predict` engine, as in joblib, and a cap on the tree engine's threads.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = il.datasets.load_iris()
    >>> stump = DecisionTreeClassifier(max_depth=1, random_state=42).fit(X[::2], y[::2])
    >>> groups = {"petal": ["petal length", "petal width"], "sepal": X.columns[:2]}
    >>> il.permutation_importance(stump, X[1::2], y[1::2], features=groups).table["mean"].round(1)
    feature
    petal    0.3
    sepal    0.0
    Name: mean, dtype: float64
    """
    check_choice("engine", engine, ("auto", "trees", "predict"))
    _check_fitted(model)
    table = table_for(model, X)
    truth, weights = as_target(y, table), as_weights(sample_weight, table)
    groups = as_groups(features, table)
    shuffles = Shuffles(groups, table, weights, n_repeats, as_seed(random_state))
    if scoring is None:
        scoring = own_scoring(model) or default_scoring(model, table, truth)
    score = as_scoring(scoring)
    judge = judge_for(model, table, truth, weights, score)
    scores: Iterable[float]
    if judge is None:
        as_given = pd.Series(truth, name=y.name) if isinstance(y, pd.Series) else truth
        scores, used = _scores_on_tables(model, shuffles, as_given, score, n_jobs), "predict"
    else:
        metric = judge.metric(score, truth)
        chosen = choose_engine(
            judge.job, engine, question="shuffled", passes=len(shuffles), n_jobs=n_jobs
        )
        outputs = chosen.shuffled(shuffles, len(shuffles))
        scores, used = scores_of(outputs, metric, judge), chosen.name
    quantity = f"{score.change} when shuffled"
    return shuffles.result(
        scores, score, method="Permutation", quantity=quantity, n_rows=table.n_rows, engine=used
    )


def _check_fitted(model: Any) -> None:
    final = unwrap(model)[1]
    if not hasattr(final, "classes_"):
        calls_of(final)


def _scores_on_tables(
    model: Any, shuffles: Shuffles, y: Any, scoring: Scoring, n_jobs: int | None
) -> np.ndarray:
    """Give the scorer the model itself and a whole shuffled table, one shuffle at a time."""
    from joblib import Parallel, delayed

    table, scorer = shuffles.table, scoring.scorer
    weights = {} if shuffles.weights is None else {"sample_weight": shuffles.weights}
    tables = (
        table.native(None, {name: table.column(name).take(order) for name in names})
        for names, order in shuffles
    )
    parallel = Parallel(n_jobs, prefer="threads", return_as="generator", batch_size=1)
    scores = []
    with progress(len(shuffles), "shuffles") as bar:
        for score in parallel(delayed(scorer)(model, X, y.copy(), **weights) for X in tables):
            scores.append(score)
            bar.update()
    found = checked_scores(scores, scoring)
    return without_rounding(found, found[0])
