"""Drop-column importance: what the model loses when it is refitted without a feature."""

from collections.abc import Hashable
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.importance import refitting
from interp_lib.importance.groups import as_groups, seen_by_model
from interp_lib.importance.result import Importance
from interp_lib.importance.scoring import as_scoring, own_scoring
from interp_lib.importance.shuffling import checked_scores, without_rounding
from interp_lib.inputs.columns import table_for
from interp_lib.inputs.rows import as_target
from interp_lib.inputs.table import Table, as_table
from interp_lib.inputs.wrappers import unwrap
from interp_lib.progress import progress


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
    from sklearn.model_selection import check_cv

    template = refitting.fresh_copy(model)
    table = table_for(model, X, to_refit=True) if refitting.is_fitted(model) else as_table(X)
    truth, groups = as_target(y, table), as_groups(features, table)
    classifies = _is_classifier(template)
    usual = "accuracy" if classifies else "r2"
    score = as_scoring((own_scoring(model) or usual) if scoring is None else scoring)
    folds = list(check_cv(cv, truth, classifier=classifies).split(table.native(), truth))
    dropped = seen_by_model(groups, table)
    variants = (_variant(template, table, names) for names in [[], *dropped.values()])
    tasks = (
        delayed(_fit_and_score)(estimator, inputs, truth, fold, score.scorer)
        for estimator, inputs in variants
        for fold in folds
    )
    scores = []
    with progress((1 + len(dropped)) * len(folds), "fits") as bar:
        for value in Parallel(n_jobs, return_as="generator")(tasks):
            scores.append(value)
            bar.update()
    baseline, *others = checked_scores(scores, score).reshape(-1, len(folds))
    drops = [baseline - without_rounding(other, baseline) for other in others]
    return Importance.of(
        dict(zip(dropped, drops, strict=True)),
        groups,
        method="Drop-column",
        quantity=f"{score.change} when refitted without it",
        baseline=float(baseline.mean()),
        score=score.name,
        n_rows=table.n_rows,
    )


def _is_classifier(model: Any) -> bool:
    from sklearn.base import is_classifier

    final = unwrap(model)[1]
    has_tags = hasattr(final, "__sklearn_tags__")
    return is_classifier(final) if has_tags else hasattr(final, "predict_proba")


def _variant(template: Any, table: Table, dropped: list[Hashable]) -> tuple[Any, Any]:
    """An estimator and its input, from which it can learn nothing about the dropped columns."""
    from sklearn.dummy import DummyClassifier, DummyRegressor

    names = table.features
    read = refitting.columns_read(template, names)
    kept = [at for at, name in enumerate(names) if name not in dropped]
    if read <= set(kept):
        return template, table.native()
    if not read & set(kept):
        return (DummyClassifier() if _is_classifier(template) else DummyRegressor()), table.native()
    narrower = refitting.without_columns(template, names, kept)
    if narrower is not None:
        return narrower, _cut(table.native(), (slice(None), kept))
    constants = {name: _most_common(table.column(name)) for name in dropped}
    return template, table.native(None, constants)


def _most_common(column: pd.Series) -> pd.Series:
    codes = pd.factorize(column)[0]
    row = np.argmax(codes == np.bincount(codes[codes >= 0], minlength=1).argmax())
    return column.take(np.full(len(column), row))


def _cut(X: Any, key: Any) -> Any:
    return X.iloc[key] if isinstance(X, pd.DataFrame) else X[key]


def _fit_and_score(estimator: Any, X: Any, y: np.ndarray, fold: Any, scorer: Any) -> float:
    train, test = map(np.asarray, fold)
    estimator = deepcopy(estimator)
    try:
        estimator.fit(_cut(X, train), y[train])
    except Exception as error:
        error.add_note(
            "The model raised this while drop_column_importance refitted it with fit(X, y). "
            "permutation_importance needs no refit."
        )
        raise
    return scorer(estimator, _cut(X, test), y[test])
