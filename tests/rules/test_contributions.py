import pickle

import catboost
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import interp_lib as il
from interp_lib.engines.kernels import paths

CATBOOST = {"cat_features": ("city",), "one_hot_max_size": 9, "allow_writing_files": False}


def encoded(estimator):
    steps = make_column_transformer((OneHotEncoder(), ["city"]), remainder=SimpleImputer())
    return make_pipeline(steps, estimator)


def test_a_forest_agrees_with_a_plain_loop_in_any_blocks(messy, monkeypatch):
    X, y = messy
    model = encoded(RandomForestRegressor(5, random_state=0)).fit(X, y)
    matrix, column_of = model[0].transform(X), [4, 4, 4, 4, 0, 1, 2, 3]
    expected = np.zeros(X.shape)
    for member in model[1].estimators_:
        for row, visited in enumerate(member.decision_path(matrix).tolil().rows):
            for node, step in zip(
                visited, np.diff(member.tree_.value[visited, 0, 0]), strict=False
            ):
                expected[row, column_of[member.tree_.feature[node]]] += step / 5
    monkeypatch.setattr(paths, "MOST_WALKS", 350)
    result = il.tree_contributions(model, X)
    np.testing.assert_allclose(result.values, expected, atol=1e-12)
    np.testing.assert_allclose(result.prediction, model.predict(X), atol=1e-9, rtol=0)


def test_xgboost_agrees_with_its_own_approximate_contributions(messy):
    X, y = messy
    model = xgboost.XGBClassifier(n_estimators=8, enable_categorical=True).fit(X, y > 17)
    matrix = xgboost.DMatrix(X, enable_categorical=True)
    expected = model.get_booster().predict(matrix, pred_contribs=True, approx_contribs=True)
    result = il.tree_contributions(model, X)
    np.testing.assert_allclose(result.values, expected[:, :-1], atol=1e-5)
    np.testing.assert_allclose(result.prediction, model.predict(X, output_margin=True), atol=1e-5)
    assert "log-odds of class 1" in result.describe()


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    ("model", "output"),
    [
        (encoded(RandomForestClassifier(5)), lambda m, X: m.predict_proba(X)),
        (encoded(GradientBoostingClassifier(n_estimators=5)), lambda m, X: m.decision_function(X)),
        (
            lightgbm.LGBMClassifier(n_estimators=5, verbose=-1),
            lambda m, X: m.predict(X, raw_score=True),
        ),
        (
            catboost.CatBoostClassifier(5, silent=True, **CATBOOST),
            lambda m, X: m.predict(X, prediction_type="RawFormulaVal"),
        ),
    ],
)
def test_contributions_add_up_for_every_class(model, output, n_classes, messy):
    X, y = messy
    model = clone(model).fit(X, pd.qcut(y, n_classes, list("abc"[:n_classes])).astype(str))
    expected = output(model, X)
    expected = np.c_[-expected, expected] if expected.ndim == 1 else expected
    result, first = il.tree_contributions(model, X), il.tree_contributions(model, X, target="a")
    default = expected[:, 1] if n_classes == 2 else expected
    np.testing.assert_allclose(result.bias + result.values.sum(axis=1), default, atol=1e-9, rtol=0)
    np.testing.assert_allclose(first.prediction, expected[:, 0], atol=1e-9, rtol=0)


def test_a_log_link_adds_up_on_the_link_scale(messy):
    X, y = messy
    model = HistGradientBoostingRegressor(loss="poisson", max_iter=5).fit(X, y)
    result = il.tree_contributions(model, X)
    np.testing.assert_allclose(np.exp(result.prediction), model.predict(X), rtol=1e-12)
    assert "link scale" in result.describe()


def test_values_follow_the_columns_of_x_and_an_ignored_one_gets_zero(messy):
    X, y = messy
    model = encoded(RandomForestRegressor(3)).fit(X, y)
    shuffled = pl.from_pandas(X[X.columns[::-1]].assign(note="free text"))
    expected = np.c_[il.tree_contributions(model, X).values[:, ::-1], np.zeros(len(X))]
    np.testing.assert_allclose(il.tree_contributions(model, shuffled).values, expected)


def test_the_table_is_tidy_and_the_result_pickles_without_the_model(messy):
    X, y = messy[0].set_axis(range(1000, 1400)), messy[1]
    model = encoded(RandomForestRegressor(3)).fit(X, np.c_[y, y**2])
    saved = pickle.dumps(il.tree_contributions(model, X))
    assert b"sklearn" not in saved
    result = pickle.loads(saved)
    table = result.table.set_index(["row", "feature", "output"])
    assert table.loc[(1007, "visits", 1), "contribution"] == result.values[7, 2, 1]


def test_a_model_without_trees_is_refused(messy):
    X, y = messy[0][["income"]], messy[1]
    with pytest.raises(ValueError, match="Expected a tree model"):
        il.tree_contributions(LinearRegression().fit(X, y), X)
