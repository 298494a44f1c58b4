"""Drop-column importance: what the model loses when it is refitted without a feature."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.importance.result import Importance, as_groups, seen_by_model
from interp_lib.importance.scoring import Scoring, as_scoring, check_comparable
from interp_lib.inputs.rows import as_target
from interp_lib.inputs.table import as_table
from interp_lib.models.adapters import as_model
from interp_lib.models.tables import table_for
from interp_lib.progress import counted_off


def drop_column_importance(
    model: Any,
    X: Any,
    y: Any,
    *,
    features: Any = None,
    scoring: Any = None,
    cv: Any = 5,
    n_jobs: int | None = None,
) -> Importance:
    """How much worse the model scores when it is refitted without a feature, or a group of them.

    `I(j) = score(fitted on all columns) - score(fitted without column j)`, on the held-out rows of
    each fold, averaged over the folds. It takes (features + 1) x folds fits.

    A ColumnTransformer is told of the missing columns. Where other settings point at columns
    (monotone constraints, `cat_features`, a step of your own), the feature is held at its most
    common value instead, which leaves as little to learn from it.

    Parameters
    ----------
    model
        A scikit-learn estimator or pipeline, fitted or not. Copies of it are fitted, with seed 0
        where it has none. A fitted one keeps its own columns, its categories and the number of
        rounds that early stopping found.
    X, y
        The rows to cross-validate on.
    features
        Names and groups of names, as in `permutation_importance`.
    scoring
        A scikit-learn scorer or its name, or a callable. By default the model's own `score`.
    cv
        As in scikit-learn: a number of folds (not shuffled), a splitter, or a list of splits.
        `std` is the spread over the folds.
    n_jobs
        Refits to run at once, through joblib, and so on Dask with its backend.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.linear_model import LinearRegression
    >>> X, y = il.datasets.load_california()
    >>> features = ["HouseAge", ["Latitude", "Longitude"]]
    >>> il.drop_column_importance(LinearRegression(), X, y, features=features).table.index[0]
    'Latitude + Longitude'
    """
    from joblib import Parallel, delayed
    from sklearn.exceptions import NotFittedError
    from sklearn.model_selection import check_cv

    from interp_lib.models import refitting

    template = refitting.fresh_copy(model)
    try:
        table = table_for(as_model(model), X, to_refit=True)
    except NotFittedError:
        table = as_table(X)
    truth, groups = as_target(y, table), as_groups(features, table)
    score = as_scoring(refitting.default_scoring(model) if scoring is None else scoring)
    splitter = check_cv(cv, truth, classifier=refitting.is_classifier(template))
    folds = list(splitter.split(table.native(), truth))
    dropped = seen_by_model(groups, table)
    variants = (refitting.variant(template, table, names) for names in [[], *dropped.values()])
    tasks = (
        delayed(_fit_and_score)(estimator, inputs, truth, fold, score)
        for estimator, inputs in variants
        for fold in folds
    )
    n_fits = (1 + len(dropped)) * len(folds)
    scores = counted_off(Parallel(n_jobs, return_as="generator")(tasks), n_fits, "fits")
    baseline, drops = score.drops(scores, len(folds))
    return Importance.of(
        dict(zip(dropped, drops, strict=True)),
        groups,
        method="Drop-column",
        quantity=f"{score.change} when refitted without it",
        baseline=float(baseline.mean()),
        score=score.name,
        n_rows=table.n_rows,
    )


def _fit_and_score(estimator: Any, X: Any, y: np.ndarray, fold: Any, scoring: Scoring) -> float:
    train, test = map(np.asarray, fold)
    estimator = deepcopy(estimator)
    try:
        estimator.fit(_rows(X, train), y[train])
    except Exception as error:
        error.add_note(
            "The model raised this while drop_column_importance refitted it with fit(X, y). "
            "permutation_importance needs no refit."
        )
        raise
    check_comparable(as_model(estimator), scoring)
    return scoring.scorer(estimator, _rows(X, test), y[test])


def _rows(X: Any, rows: np.ndarray) -> Any:
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]
