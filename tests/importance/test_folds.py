"""The folds of drop-column importance: their order, their groups and their weights."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import interp_lib as il
from tests import plain

X, Y = plain.table(200)
GROUPS = np.arange(200) % 40


def by_loop(splits, weights):
    def score(columns, train, test):
        model = LinearRegression().fit(X[columns].iloc[train], Y[train], weights[train])
        return r2_score(Y[test], model.predict(X[columns].iloc[test]), sample_weight=weights[test])

    return np.mean([score(["a", "b", "c"], *s) - score(["a", "c"], *s) for s in splits])


def test_sorted_rows_give_about_what_unsorted_ones_do():
    order = np.argsort(Y)
    unsorted = il.drop_column_importance(LinearRegression(), X, Y).table["mean"]
    found = il.drop_column_importance(LinearRegression(), X.iloc[order], Y[order]).table["mean"]
    np.testing.assert_allclose(found, unsorted, atol=0.05)


@pytest.mark.parametrize(
    "model",
    [
        LinearRegression(),
        make_pipeline(StandardScaler(), make_pipeline(LinearRegression())),
        GridSearchCV(make_pipeline(LinearRegression()), {}, cv=2),
    ],
)
def test_weights_reach_the_fit_and_the_score_and_groups_stay_whole(model):
    weights = np.exp(X["b"].to_numpy())
    splits = GroupKFold(5, shuffle=True, random_state=0).split(X, Y, GROUPS)
    result = il.drop_column_importance(
        model, X, Y, features=["b"], groups=GROUPS, sample_weight=weights
    )
    plain.close(result.table["mean"], by_loop(splits, weights))


def test_a_splitter_gets_the_groups():
    result = il.drop_column_importance(LinearRegression(), X, Y, cv=GroupKFold(4), groups=GROUPS)
    plain.close(result.table["mean"]["b"], by_loop(GroupKFold(4).split(X, Y, GROUPS), np.ones(200)))


def test_groups_or_weights_that_would_be_ignored_are_refused():
    with pytest.raises(ValueError, match="one group on both sides"):
        il.drop_column_importance(LinearRegression(), X, Y, cv=KFold(4), groups=GROUPS)
    with pytest.raises(ValueError, match="KNeighborsRegressor cannot be fitted with weights"):
        il.drop_column_importance(KNeighborsRegressor(), X, Y, sample_weight=1 + GROUPS)


def hospitals():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat(np.arange(10), 12))
    X = pd.DataFrame({"size": rng.normal(size=10)[groups], "age": rng.normal(size=120)})
    return X, 3 * X["size"] + rng.normal(0, 0.3, 120), groups


@pytest.mark.parametrize("cv", [LeaveOneGroupOut(), GroupKFold(4)], ids=["one out", "four"])
def test_a_splitter_gets_the_labels_and_the_constant_is_learnt_on_the_training_rows(cv):
    X, y, groups = hospitals()
    options = {"cv": cv, "groups": groups, "scoring": "neg_mean_squared_error"}
    result = il.drop_column_importance(Ridge(), X, y, **options)
    own, dummy = (cross_val_score(m, X, y, **options).mean() for m in (Ridge(), DummyRegressor()))
    assert (result.baseline, result.constant_score) == pytest.approx((own, dummy))
    assert "worse" not in result.describe() and f"baseline {-own:.4g}" in result.describe()


def test_a_search_over_groups_is_handed_those_of_its_training_rows():
    X, y, groups = hospitals()
    search = GridSearchCV(Ridge(), {"alpha": [1, 30]}, cv=GroupKFold(3))
    options = {"cv": GroupKFold(2), "groups": groups}
    expected = cross_val_score(search, X, y, params={"groups": groups}, **options).mean()
    assert il.drop_column_importance(search, X, y, **options).baseline == pytest.approx(expected)


def test_fewer_groups_than_folds_are_told_how_many_folds_to_ask_for():
    X, y, groups = hospitals()
    with pytest.raises(ValueError, match="groups has 3 labels, too few for 5 folds"):
        il.drop_column_importance(Ridge(), X, y, groups=groups % 3)
