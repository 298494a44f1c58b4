import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import KFold

import interp_lib as il
from tests.promises import loops
from tests.promises.zoo import case_of


def unfitted(model):
    # scikit-learn cannot clone a CatBoost model that has categories.
    return type(model)(**model.get_params()) if hasattr(model, "tree_count_") else clone(model)


def has_probabilities(case):
    return case.labels is not None and case.response != "raw"


def score(case, X, scoring):
    if has_probabilities(case) and scoring is None:
        return loops.brier(case.y, case.predict(X))
    if case.labels:
        return accuracy_score(case.y, case.labels(X))
    return r2_score(case.y, case.predict(X))


def test_permutation_importance_equals_a_plain_loop(case, engines):
    names = loops.names_of(case.X)
    groups = {f"only {name}": [name] for name in names} | {"ends": [names[0], names[-1]]}
    # The shuffle that scikit-learn draws first for this seed.
    seed = np.random.RandomState(0).randint(np.iinfo(np.int32).max + 1)
    order = np.random.RandomState(seed).permutation(len(case.X))
    for scoring in [None, "accuracy"] if has_probabilities(case) else [None]:
        baseline = score(case, case.X, scoring)
        drops = {
            label: baseline - score(case, loops.with_rows_of(case.X, group, order), scoring)
            for label, group in groups.items()
        }
        for engine in engines:
            options = {"features": groups, "scoring": scoring, "n_repeats": 1, "engine": engine}
            result = il.permutation_importance(case.model, case.X, case.y, **options)
            assert result.baseline == pytest.approx(baseline, abs=case.tolerance)
            assert result.table["mean"].to_dict() == pytest.approx(drops, abs=case.tolerance)


def test_ale_steps_are_mean_differences_within_each_bin(case, engines):
    name = loops.names_of(case.X)[0]
    column = case.X[:, name] if isinstance(case.X, np.ndarray) else case.X[name].to_numpy()
    for engine in engines:
        ale = il.ale(case.model, case.X, name, bins=3, response=case.response, engine=engine)
        edges = ale.grid[name]
        steps = np.diff(loops.curves(case.predict, case.X, name, edges), axis=1)
        bins = np.searchsorted(edges[1:-1], column)
        expected = [steps[bins == which, which].mean(axis=0) for which in range(len(edges) - 1)]
        np.testing.assert_allclose(np.diff(ale.values, axis=0), expected, atol=case.tolerance)


def test_ale_takes_every_column_and_both_engines_agree(case, engines):
    names = loops.names_of(case.X)
    for features in [*names, [names[1], names[-1]]]:
        first, *others = (
            il.ale(case.model, case.X, features, bins=3, response=case.response, engine=engine)
            for engine in engines
        )
        assert np.isfinite(first.values).all()
        for other in others:
            np.testing.assert_allclose(other.values, first.values, atol=10 * case.tolerance)


def test_interaction_strength_equals_a_plain_loop(case, engines):
    X = loops.rows_of(case.X, slice(0, 8))
    pair = loops.names_of(X)[:2]

    def centred(names):
        copies = (loops.with_rows_of(X, names, np.full(len(X), row)) for row in range(len(X)))
        means = np.array([np.mean(np.asarray(case.predict(copy)), axis=0) for copy in copies])
        return means - means.mean(axis=0)

    residual = centred(pair) - centred(pair[:1]) - centred(pair[1:])
    expected = np.sort(np.sqrt((residual**2).mean(axis=0)).ravel())[::-1]
    for engine in engines:
        result = il.interaction_strength(case.model, X, pair, response=case.response, engine=engine)
        np.testing.assert_allclose(result.table["strength"], expected, atol=10 * case.tolerance)


def test_drop_column_starts_from_the_cross_validated_score(case):
    name, folds = loops.names_of(case.X)[0], KFold(2, shuffle=True, random_state=0)
    if not hasattr(case.model, "score"):
        with pytest.raises(TypeError, match="refits.*permutation_importance"):
            il.drop_column_importance(case.model, case.X, case.y)
        return
    result = il.drop_column_importance(case.model, case.X, case.y, features=[name], cv=folds)
    scores = []
    for train, test in folds.split(case.y):
        model = unfitted(case.model).set_params(**case.found_by_stopping)
        model.fit(loops.rows_of(case.X, train), case.y[train])
        X, y = loops.rows_of(case.X, test), case.y[test]
        if has_probabilities(case):
            scores.append(loops.brier(y, model.predict_proba(X), model.classes_))
        else:
            scores.append(model.score(X, y))
    assert result.baseline == pytest.approx(np.mean(scores))


def test_trees_are_read_and_other_models_refused(case):
    if not case.trees:
        with pytest.raises((TypeError, ValueError), match="tree|target statistics|probabilities"):
            il.tree_contributions(case.model, case.X)
        return
    parts = il.tree_contributions(case.model, case.X)
    response = "probability" if parts.output.scale in ("probability", "prediction") else "raw"
    name = loops.names_of(case.X)[0]
    own = case.X[:, name] if isinstance(case.X, np.ndarray) else case.X[name].to_numpy()
    ice = il.ice(case.model, case.X, name, grid={name: own}, response=response, engine="predict")
    rows = np.arange(len(own))
    total = parts.bias + parts.values.sum(axis=1)
    np.testing.assert_allclose(total, ice.values[rows, rows], atol=case.tolerance)
    assert il.impurity_importance(case.model).table["mean"].sum() == pytest.approx(1)
    assert len(il.tree_rules(case.model, case.X).table) > 1


def test_linear_models_are_read_and_others_refused(case):
    if not case.linear:
        with pytest.raises((TypeError, ValueError), match="linear"):
            il.linear_summary(case.model, case.X, case.y)
        return
    row = loops.rows_of(case.X, slice(3, 4))
    explained = il.linear_summary(case.model, case.X, case.y).explain(row)
    total = explained.probability if case.labels else explained.prediction
    assert np.asarray(total) == pytest.approx(np.asarray(case.predict(case.X))[3])


@pytest.mark.parametrize("function", [il.correlation, il.feature_dependence])
@pytest.mark.parametrize("name", ["function of polars", "function of Arrow dtypes"])
def test_relations_between_columns_do_not_depend_on_the_kind_of_table(function, name):
    columns = ["size", "age", "gappy", "owner", "visits", "city", "day"]
    ours, plain = (function(case_of(which).X[columns]).table for which in (name, "function"))
    pd.testing.assert_frame_equal(ours, plain)


def test_every_column_can_be_drawn_from_a_pickled_result(case):
    names, options = loops.names_of(case.X), {"response": case.response}
    results = [
        il.main_effects(case.model, case.X, grid=4, **options),
        il.partial_dependence(case.model, case.X, [names[1], names[-1]], grid=3, **options),
        il.permutation_importance(case.model, case.X, case.y, n_repeats=2),
    ]
    for result in results:
        axes = np.ravel(pickle.loads(pickle.dumps(result)).plot())
        axes[0].figure.canvas.draw()
        assert axes[0].has_data()
        plt.close(axes[0].figure)
