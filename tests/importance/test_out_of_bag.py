import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    BaggingClassifier,
    BaggingRegressor,
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import interp_lib as il

FORESTS = [
    RandomForestRegressor(),
    RandomForestRegressor(max_depth=2, max_samples=0.5),
    RandomForestRegressor(criterion="absolute_error", min_samples_leaf=5),
    RandomForestClassifier(),
    RandomForestClassifier(max_depth=2, class_weight="balanced"),
    RandomForestClassifier(max_depth=2, class_weight="balanced_subsample"),
    ExtraTreesClassifier(bootstrap=True, max_samples=100),
    BaggingClassifier(max_features=2),
    BaggingRegressor(max_samples=0.7),
]


def fitted(forest, data, weights=None, **params):
    X, y = data[0], np.asarray(data[1]["three" if is_classifier(forest) else "number"])
    forest = clone(forest).set_params(n_estimators=32, random_state=0, **params)
    return forest.fit(X, y, sample_weight=weights), X, y


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("forest", FORESTS, ids=str)
@pytest.mark.filterwarnings("ignore:.*max_samples.*:UserWarning")
def test_the_baseline_is_the_oob_score_and_other_rows_are_refused(data, forest, weighted):
    weights = np.random.default_rng(0).choice([0, 1, 1, 1, 1, 1.2], 240) if weighted else None
    twin = fitted(forest, data, weights, oob_score=True)[0]
    model, X, y = fitted(forest, data, weights)
    result = il.oob_importance(model, X, y, n_repeats=1)
    if is_classifier(forest):
        brier = metrics.brier_score_loss(y, twin.oob_decision_function_)
        assert result.baseline == pytest.approx(-brier, abs=1e-12)
        assert result.table.index[0] == "a"
        result = il.oob_importance(model, X, y, scoring="accuracy", n_repeats=1)
    assert result.baseline == pytest.approx(twin.oob_score_, abs=1e-12)
    assert result.table.index[0] == "a"
    order = np.random.default_rng(0).permutation(len(X))
    twice = np.tile(np.arange(len(X)), 2)
    for rows in (order, np.arange(200), twice):
        with pytest.raises(ValueError, match="in their order.*permutation_importance"):
            il.oob_importance(model, X.iloc[rows].to_numpy(), y[rows])
    with pytest.raises(ValueError, match="do not fall in the leaves"):
        il.oob_importance(model, X + 0.3, y)
    with pytest.raises(ValueError, match="y is not"):
        il.oob_importance(model, X, y[order])


def test_two_swapped_rows_are_noticed(data):
    model, X, y = fitted(RandomForestRegressor(), data)
    rows = np.r_[1, 0, 2 : len(X)]
    with pytest.raises(ValueError, match="in their order"):
        il.oob_importance(model, X.iloc[rows], y[rows])


@pytest.mark.parametrize(
    "scoring", ["neg_log_loss", lambda model, X, y: -metrics.log_loss(y, model.predict_proba(X))]
)
def test_it_equals_a_plain_loop_over_the_trees(data, scoring):
    model, X, y = fitted(RandomForestClassifier(min_samples_leaf=5), data)

    def loss(X):
        votes = np.zeros((len(X), 3))
        for tree, drawn in zip(model.estimators_, model.estimators_samples_, strict=True):
            rows = np.setdiff1d(np.arange(len(X)), drawn)
            votes[rows] += tree.predict_proba(X[rows])
        return metrics.log_loss(y, votes / votes.sum(axis=1, keepdims=True))

    order = np.random.RandomState(np.random.RandomState(0).randint(2**31)).permutation(len(X))
    shuffled = X.to_numpy(copy=True)
    shuffled[:, :2] = shuffled[order, :2]
    result = il.oob_importance(model, X, y, features=[["a", "b"]], scoring=scoring, n_repeats=1)
    assert result.table["mean"].item() == pytest.approx(loss(shuffled) - loss(X.to_numpy()))


@pytest.mark.parametrize("sparse_threshold", [0, 1])
def test_a_pipeline_is_shuffled_by_the_users_columns(mixed, sparse_threshold):
    X, y = mixed
    encode = make_column_transformer(
        (OneHotEncoder(), ["kind", "town"]),
        ("passthrough", ["x"]),
        sparse_threshold=sparse_threshold,
    )
    model = make_pipeline(encode, RandomForestRegressor(32, oob_score=True, random_state=0))
    result = il.oob_importance(model.fit(X, y), X.iloc[:, ::-1], y, n_repeats=2)
    assert result.baseline == pytest.approx(model[-1].oob_score_)
    assert list(result.table.index[:2]) == ["kind", "x"]
    assert result.table.loc["count", ["mean", "std", "ci_low", "ci_high"]].tolist() == [0] * 4


@pytest.mark.parametrize("forest", [RandomForestRegressor, ExtraTreesRegressor])
def test_missing_values_and_several_outputs_are_fine(data, forest):
    X, y = data[0].mask(data[0] > 0.8), data[0][["a", "b"]]
    model = forest(32, bootstrap=True, oob_score=True, random_state=0).fit(X, y)
    assert il.oob_importance(model, X, y, n_repeats=1).baseline == pytest.approx(model.oob_score_)


def test_a_forests_own_oob_metric_is_the_default(data):
    model, X, y = fitted(RandomForestClassifier(oob_score=metrics.balanced_accuracy_score), data)
    assert il.oob_importance(model, X, y, n_repeats=1).baseline == pytest.approx(model.oob_score_)


def test_rows_that_every_tree_drew_are_left_out_and_not_scored_as_zero(data):
    X, y = data[0], data[1]["number"] + 1000
    model = RandomForestRegressor(3, random_state=0).fit(X, y)
    with pytest.warns(UserWarning, match="drawn by every tree"):
        result = il.oob_importance(model, X, y, n_repeats=1)
    in_all = set.intersection(*map(set, model.estimators_samples_))
    assert result.n_rows == len(X) - len(in_all)
    assert result.baseline > 0.3


def test_other_models_are_told_what_to_call(data):
    X, y = data[0], data[1]["number"]
    for model in (ExtraTreesRegressor(2), GradientBoostingRegressor(n_estimators=2)):
        with pytest.raises(ValueError, match="permutation_importance"):
            il.oob_importance(model.fit(X, y), X, y)
    with pytest.raises(NotFittedError):
        il.oob_importance(RandomForestRegressor(), X, y)


@pytest.mark.skipif(
    "categorical_features" not in RandomForestRegressor().get_params(),
    reason="Forests take categories from scikit-learn 1.10",
)
@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_a_forest_with_native_categories_is_fine(mixed):
    model = RandomForestRegressor(
        32, oob_score=True, categorical_features=["kind", "town"], random_state=0
    )
    result = il.oob_importance(model.fit(*mixed), *mixed, n_repeats=1)
    assert result.baseline == pytest.approx(model.oob_score_) and result.table.index[0] == "kind"
