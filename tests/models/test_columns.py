import catboost
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import xgboost
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import interp_lib as il
from tests.promises import loops
from tests.promises.zoo import QUIET_CATBOOST, SMALL_LIGHTGBM

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(80, 3)), columns=["a", "b c", "d"])
Y = X @ [1.0, 5.0, -2.0]
BOOSTERS = {
    "LightGBM": lambda: lightgbm.LGBMRegressor(n_estimators=5, **SMALL_LIGHTGBM),
    "XGBoost": lambda: xgboost.XGBRegressor(n_estimators=5),
    "CatBoost": lambda: catboost.CatBoostRegressor(iterations=5, **QUIET_CATBOOST),
}
MODELS = {"scikit-learn": LinearRegression, **BOOSTERS}


def effect(model, table, name):
    return il.partial_dependence(model, table, name, grid={name: [-1, 0, 1]}).values


def expected(model):
    return loops.dependence(model.predict, X, {"a": [-1, 0, 1]})


@pytest.mark.parametrize("name", MODELS)
def test_any_kind_of_table_serves_a_model_fitted_on_any_other(name):
    named, unnamed = MODELS[name]().fit(X, Y), MODELS[name]().fit(X.to_numpy(), Y)
    for model in (named, unnamed):
        for table, feature in [(X, "a"), (pl.from_pandas(X), "a"), (X.to_numpy(), 0)]:
            np.testing.assert_allclose(effect(model, table, feature), expected(named), atol=1e-5)


def test_a_model_fitted_on_an_array_gets_an_array():
    model = make_pipeline(FunctionTransformer(lambda array: array[:, :1]), LinearRegression())
    model.fit(X.to_numpy(), 2 * X["a"])
    np.testing.assert_allclose(effect(model, X, "a"), [-2, 0, 2], atol=1e-9)


@pytest.mark.parametrize("name", BOOSTERS)
def test_boosters_line_up_integer_names(name):
    numbered = X.set_axis([0, 1, 2], axis=1)
    model = BOOSTERS[name]().fit(numbered, Y)
    np.testing.assert_allclose(effect(model, numbered[[2, 0, 1]], 0), effect(model, numbered, 0))


def test_names_are_found_behind_a_bound_method_and_a_calibrator():
    model = BOOSTERS["LightGBM"]().fit(X, Y)
    np.testing.assert_allclose(effect(model.predict, X.iloc[:, ::-1], "a"), expected(model))
    inner = lightgbm.LGBMClassifier(n_estimators=5, **SMALL_LIGHTGBM)
    model = CalibratedClassifierCV(inner, cv=2).fit(X, Y > 0)
    np.testing.assert_allclose(effect(model, X.iloc[:, ::-1], "a"), effect(model, X, "a"))


def test_a_column_that_the_model_does_not_take_has_a_flat_effect():
    model = LinearRegression().fit(X, Y)
    np.testing.assert_allclose(effect(model, X.assign(y=Y), "y"), Y.mean())
    assert list(il.main_effects(model, X.assign(y=Y))) == list(X.columns)


@pytest.mark.parametrize("as_array", [False, True])
def test_a_statsmodels_constant_may_be_given_or_left_out(as_array):
    design = sm.add_constant(X)
    model = sm.OLS(Y, design.to_numpy() if as_array else design).fit()
    for table in (design, X):
        np.testing.assert_allclose(np.diff(effect(model, table, "b c")), 5)


def test_an_unnamed_table_of_another_width_is_refused():
    with pytest.raises(ValueError, match="takes 3 columns, and X has 2"):
        effect(LinearRegression().fit(X, Y), X.to_numpy()[:, :2], 0)


def test_a_model_that_writes_to_its_input_cannot_reach_the_callers_table():
    def vandal(table):
        table *= 0
        return np.ones(len(table))

    for table, name in [(X.copy(), "a"), (X.to_numpy(copy=True), 0)]:
        effect(vandal, table, name)
        np.testing.assert_array_equal(table, X)
