"""Permutation importance on the rows that each tree of a forest left out."""

import warnings
from typing import Any

import numpy as np

from interp_lib.engines.out_of_bag import OutOfBagEngine
from interp_lib.importance.groups import as_groups
from interp_lib.importance.judge import Judge
from interp_lib.importance.result import Importance
from interp_lib.importance.scoring import as_scoring
from interp_lib.importance.shuffling import Shuffles, as_seed, scores_of
from interp_lib.importance.training_rows import rows_left_out
from interp_lib.inputs.job import Job, prepare
from interp_lib.inputs.model import ALL_CLASSES
from interp_lib.inputs.rows import as_target
from interp_lib.inputs.wrappers import unwrap

INSTEAD = "call permutation_importance(model, X_test, y_test) on held-out rows"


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
    repeats. The baseline is the forest's `oob_score_`, whether or not it was asked to keep one.
    A row that every tree drew has no such prediction, and is left out with a warning.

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
        A scikit-learn scorer or its name; by default accuracy or R². A callable scorer gets a
        stand-in model whose `predict` and `predict_proba` give the out-of-bag outputs.
    n_repeats
        How many times each feature is shuffled.
    random_state
        The seed of the shuffles.

    Examples
    --------
    >>> import interp_lib as il
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> X, y = il.datasets.load_iris()
    >>> forest = RandomForestClassifier(30, oob_score=True, random_state=0).fit(X, y)
    >>> result = il.oob_importance(forest, X, y)
    >>> result.baseline == forest.oob_score_, sorted(result.table.index[:2])
    (True, ['petal length', 'petal width'])
    """
    final = unwrap(forest)[1]
    _check_bagged(final)
    job = prepare(forest, X, target=ALL_CLASSES)
    table, truth = job.table, as_target(y, job.table)
    shuffles = Shuffles(as_groups(features, table), table, None, n_repeats, as_seed(random_state))
    score = as_scoring(_oob_scoring(final, job) if scoring is None else scoring)
    left_out = rows_left_out(final, job, truth)
    rows = _rows_with_votes(left_out)
    methods = ("predict",) if job.model.classes is None else ("predict", "predict_proba")
    judge = Judge(job.take(rows), methods, job.model.classes)
    engine = OutOfBagEngine(job, left_out, len(shuffles))
    outputs = (each.take(rows, axis=0) for each in engine.shuffled(shuffles, len(shuffles)))
    return shuffles.result(
        scores_of(outputs, judge.metric(score, truth[rows]), judge),
        score,
        method="Out-of-bag",
        quantity=f"{score.change} when shuffled",
        n_rows=len(rows),
        engine=engine.name,
    )


def _check_bagged(forest: Any) -> None:
    from sklearn.utils.validation import check_is_fitted

    name = type(forest).__name__
    if hasattr(forest, "oob_score") and hasattr(forest, "bootstrap"):
        check_is_fitted(forest)
        if not forest.bootstrap:
            raise ValueError(
                f"This {name} was fitted without bootstrap, so no row is out of bag. "
                f"Refit it with bootstrap=True, or {INSTEAD}."
            )
        if hasattr(forest.estimators_[0], "tree_") and hasattr(forest, "score"):
            return
    raise ValueError(
        f"oob_importance needs a scikit-learn forest of bagged trees; got {name}. "
        f"For any other model, {INSTEAD}."
    )


def _oob_scoring(forest: Any, job: Job) -> Any:
    from sklearn.metrics import make_scorer

    if callable(forest.oob_score):
        return make_scorer(forest.oob_score)
    return "r2" if job.model.classes is None else "accuracy"


def _rows_with_votes(left_out: np.ndarray) -> np.ndarray:
    rows, n_rows = np.flatnonzero(left_out.any(axis=0)), left_out.shape[1]
    if len(rows) < 2:
        raise ValueError(f"Every tree drew nearly every row. Fit more trees, or {INSTEAD}.")
    if len(rows) < n_rows:
        warnings.warn(
            f"{n_rows - len(rows):,} of {n_rows:,} rows were drawn by every tree, and are left "
            "out. The baseline then differs from oob_score_, which scores them as if the forest "
            "had predicted 0. Fit more trees to use all rows.",
            stacklevel=3,
        )
    return rows
