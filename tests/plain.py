"""A small table, and each method worked out by a plain loop over a model's own calls."""

import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score

import interp_lib as il
from tests.promises import loops

CATBOOST = {"verbose": 0, "thread_count": 1, "allow_writing_files": False}
LIGHTGBM = {"verbose": -1, "n_jobs": 1, "min_child_samples": 3}


def table(n_rows=120, seed=0):
    """`y` rises steeply with `a`, gently with `b`, and not at all with `c`."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(n_rows, 3)), columns=list("abc"))
    return X, 3 * X["a"].to_numpy() + X["b"].to_numpy() + random.normal(size=n_rows) / 2


def fitted(model, *data, **options):
    """Fit without the library's own remarks, which would fail the test."""
    with warnings.catch_warnings(action="ignore"):
        return model.fit(*data, **options)


def close(actual, expected, tolerance=1e-8):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def check_dependence(model, predict, X, name="a", tolerance=1e-8, **options):
    result = il.partial_dependence(model, X, name, **{"grid": 3} | options)
    close(result.values, loops.dependence(predict, X, result.grid), tolerance)
    return result


def check_ice(model, predict, X, name="a", tolerance=1e-8, **options):
    result = il.ice(model, X, name, **{"grid": 3} | options)
    close(result.values, loops.curves(predict, X, name, result.grid[name]), tolerance)
    return result


def check_ale(model, predict, X, name="a", tolerance=1e-8, **options):
    result = il.ale(model, X, name, bins=3, **options)
    edges = result.grid[name]
    steps = np.diff(loops.curves(predict, X, name, edges), axis=1)
    bins = np.searchsorted(edges[1:-1], X[name])
    weights = np.asarray(options.get("sample_weight", np.ones(len(X))))
    means = [np.average(step, weights=weights * (bins == at)) for at, step in enumerate(steps.T)]
    close(np.diff(result.values), means, tolerance)


def check_interaction(model, predict, X, tolerance=1e-8, **options):
    def centred(names):
        copies = (loops.with_rows_of(X, names, np.full(len(X), row)) for row in range(len(X)))
        means = np.array([np.mean(np.asarray(predict(copy))) for copy in copies])
        return means - means.mean()

    residual = centred(["a", "b"]) - centred(["a"]) - centred(["b"])
    result = il.interaction_strength(model, X, ["a", "b"], **options)
    close(result.table["strength"], np.sqrt(np.mean(residual**2)), tolerance)


def check_permutation(model, score, X, y, name="a", tolerance=1e-8, **options):
    """`score` takes a table. The shuffle is the first that scikit-learn draws for seed 0."""
    order = np.random.RandomState(np.random.RandomState(0).randint(2**31)).permutation(len(X))
    result = il.permutation_importance(model, X, y, features=[name], n_repeats=1, **options)
    close(result.baseline, score(X), tolerance)
    close(result.table["mean"], score(X) - score(loops.with_rows_of(X, [name], order)), tolerance)
    return result


def r2_of(predict, y):
    return lambda X: r2_score(y, predict(X))
