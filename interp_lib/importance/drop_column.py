"""Drop-column importance: what the model loses when it is refitted without a feature."""

import warnings
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.importance.result import Importance, as_groups, seen_by_model
from interp_lib.importance.scoring import (
    OutputScorer,
    Scoring,
    constant_score,
    scoring_for,
    weights_of,
)
from interp_lib.inputs.rows import aligned, as_target, as_weights
from interp_lib.inputs.table import Table, as_table
from interp_lib.models.adapters import as_model
from interp_lib.models.model import Model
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
    groups: Any = None,
    sample_weight: Any = None,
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
        A scikit-learn scorer or its name, or a callable. The default is as in
        `permutation_importance`.
    cv
        A number of folds, a scikit-learn splitter, or a list of splits. A number shuffles the rows,
        with seed 0, and is stratified by class. For rows in time, pass `TimeSeriesSplit()`.
        `std` is the spread over the folds.
    groups
        A label for each row, such as its customer. Rows with one label stay in one fold.
    sample_weight
        How much each row counts, in the last estimator's fit and in the score.
    n_jobs
        Refits to run at once, through joblib, and so on Dask with its backend.

    Returns
    -------
    Importance
        Each feature's mean drop in score, with its spread over the folds.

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

    from interp_lib.models import refitting

    template = refitting.fresh_copy(model)
    try:
        table = table_for(as_model(model), X, to_refit=True)
    except NotFittedError:
        table = as_table(X)
    truth, weights = as_target(y, table), as_weights(sample_weight, table)
    dropped = seen_by_model(asked := as_groups(features, table), table)
    labels = None if groups is None else aligned(groups, table, "groups")
    splits = _splits(cv, table, truth, labels, refitting.is_classifier(template))
    inner = labels if refitting.splits_by_group(template) else None
    folds = [_Fold(train, test, truth, weights, inner) for train, test in splits]
    # The default score depends on what the model gives, which only a fitted one can tell.
    fitted, whole = folds[0].fit(template, table.native()), table.native()
    score = scoring_for(*folds[0].part(folds[0].test, fitted, whole), scoring)
    variants = (refitting.variant(template, table, names) for names in [[], *dropped.values()])
    tasks = (delayed(fold.fit_and_score)(*each, score) for each in variants for fold in folds)
    rest = Parallel(n_jobs, return_as="generator")(islice(tasks, 1, None))
    n_fits = (1 + len(dropped)) * len(folds)
    scores = [folds[0].score(fitted, whole, score), *counted_off(rest, n_fits - 1, "fits")]
    constants = [fold.constant_score(fitted, whole, score) for fold in folds]
    baseline, drops = score.drops(scores, len(folds))
    return Importance.of(
        dict(zip(dropped, drops, strict=True)),
        asked,
        method="Drop-column",
        quantity=score.change("refitted"),
        baseline=float(baseline.mean()),
        constant_score=float(np.mean(constants)),
        score=score.name,
        n_rows=table.n_rows,
    )


def _splits(cv: Any, table: Table, y: np.ndarray, groups: Any, has_classes: bool) -> list[Any]:
    from sklearn import model_selection as selection

    splitter = selection.check_cv(cv, y, classifier=has_classes)
    codes = None if groups is None else pd.factorize(groups)[0]
    if codes is not None and codes.min() < 0:
        raise ValueError("groups has missing values. Give every row a label.")
    if cv is None or isinstance(cv, Integral):
        if codes is not None and (count := codes.max() + 1) < splitter.n_splits:
            raise ValueError(
                f"groups has {count} labels, too few for {splitter.n_splits} folds. Pass a cv of "
                "at least 2 and at most that many."
            )
        is_stratified = isinstance(splitter, selection.StratifiedKFold)
        kind = f"{'Stratified' * is_stratified}{'Group' * (codes is not None)}KFold"
        splitter = getattr(selection, kind)(splitter.n_splits, shuffle=True, random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        splits = [tuple(map(np.asarray, s)) for s in splitter.split(table.native(), y, groups)]
    if codes is not None and any(np.isin(codes[a], codes[b]).any() for a, b in splits):
        raise ValueError(
            "This cv puts rows of one group on both sides of a split. With groups, pass a number "
            "of folds, or a splitter such as GroupKFold. To keep this cv, leave groups out."
        )
    return splits


@dataclass(frozen=True)
class _Fold:
    train: np.ndarray
    test: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None
    groups: np.ndarray | None  # for a search that makes folds of its own

    def fit(self, template: Any, X: Any) -> Any:
        from interp_lib.models.refitting import weights_argument

        estimator, weights = deepcopy(template), self.weights
        options = {} if weights is None else {weights_argument(template): weights[self.train]}
        if self.groups is not None:
            options["groups"] = self.groups[self.train]
        try:
            estimator.fit(_rows(X, self.train), self.y[self.train], **options)
        except Exception as error:
            error.add_note(
                "The model raised this while drop_column_importance refitted it with fit(X, y). "
                "permutation_importance needs no refit."
            )
            raise
        return estimator

    def part(self, rows: np.ndarray, fitted: Any, X: Any) -> tuple[Model, Table, np.ndarray]:
        table = as_table(_rows(X, rows))
        table.weights = None if self.weights is None else self.weights[rows]
        return as_model(fitted), table, self.y[rows]

    def constant_score(self, fitted: Any, X: Any, scoring: Scoring) -> float:
        """Like the model, the constant is learnt without the held-out rows."""
        test, train = (self.part(rows, fitted, X) for rows in (self.test, self.train))
        return constant_score(*test, scoring, learnt_on=train)

    def score(self, fitted: Any, X: Any, scoring: Scoring) -> float:
        model, table, y = self.part(self.test, fitted, X)
        if not OutputScorer.can_score(model, y, scoring):
            return scoring.scorer(fitted, table.native(), y, **weights_of(table))
        scorer = OutputScorer(model, table, y, scoring)
        return scorer.score(scorer.predictor.outputs(table.native()))

    def fit_and_score(self, template: Any, X: Any, scoring: Scoring) -> float:
        return self.score(self.fit(template, X), X, scoring)


def _rows(X: Any, rows: np.ndarray) -> Any:
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]
