"""Rows without names, rows with infinities, and rows with weights."""

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from catboost import CatBoostRegressor
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from tests import plain

ONE_TREE = {
    "tree": lambda: DecisionTreeRegressor(max_depth=4),
    "LightGBM": lambda: lgb.LGBMRegressor(n_estimators=1, learning_rate=1, **plain.LIGHTGBM),
    "XGBoost": lambda: xgb.XGBRegressor(n_estimators=1, base_score=0, n_jobs=1),
    "CatBoost": lambda: CatBoostRegressor(1, 1, boost_from_average=False, **plain.CATBOOST),
    "pipeline": lambda: make_pipeline(
        make_column_transformer((StandardScaler(), [2, 0])), DecisionTreeRegressor(max_depth=4)
    ),
}
NAMES = [["z", "y", "x"], [1, 2, 0], [10, 5, 7], ["1", "2", "0"]]
FORMS = [list, tuple, np.array]


@pytest.mark.parametrize("names", NAMES, ids=str)
@pytest.mark.parametrize("name", ONE_TREE)
def test_a_row_without_names_is_in_the_order_of_the_fit(name, names):
    X, y = plain.table(60)
    X = X.set_axis(names, axis=1)
    model = ONE_TREE[name]().fit(X, y)
    for rules in [il.tree_rules(model, X), il.tree_rules(model)]:
        for form in FORMS:
            found = [rules.explain(form(row)).prediction for row in X.to_numpy()[:6]]
            plain.close(found, model.predict(X)[:6], 1e-6)
    found = [il.tree_rules(model, X).explain(X.iloc[at]).prediction for at in range(3)]
    plain.close(found, model.predict(X)[:3], 1e-6)


@pytest.mark.parametrize("names", NAMES, ids=str)
def test_a_linear_model_reads_such_a_row_in_the_same_order(names):
    X, y = plain.table(60)
    X = X.set_axis(names, axis=1)
    model = LinearRegression().fit(X, y)
    summary = il.linear_summary(model, X, y)
    for row in [*(form(X.iloc[0]) for form in FORMS), X.iloc[0], X.iloc[0].to_dict()]:
        plain.close(summary.explain(row).prediction, model.predict(X)[0])


def test_a_row_of_another_length_is_refused():
    X, y = plain.table(60)
    rules = il.tree_rules(ONE_TREE["tree"]().fit(X, y), X)
    for row in [[1.0, 2.0], [1.0, 2.0, 3.0, 4.0]]:
        with pytest.raises(ValueError, match="3 columns"):
            rules.explain(row)


VALUES = [-np.inf, -1.0, 0.0, 2.0, np.inf, np.nan]
TAKING_INFINITY = {
    "LightGBM": ONE_TREE["LightGBM"],
    "CatBoost": ONE_TREE["CatBoost"],
    "CatBoost, missing as largest": lambda: ONE_TREE["CatBoost"]().set_params(nan_mode="Max"),
    "histogram": lambda: ensemble.HistGradientBoostingRegressor(
        max_iter=1, learning_rate=1, min_samples_leaf=2
    ),
}


@pytest.mark.parametrize("left_out", [[], [0], [4], [5], [0, 4], [1, 2, 3]], ids=str)
@pytest.mark.parametrize("name", TAKING_INFINITY)
def test_rules_send_infinities_where_the_model_does(name, left_out):
    seen = np.delete(np.arange(len(VALUES)), left_out).repeat(8)
    y = np.array([9.0, 1, 4, 2, -7, 20])[seen]
    X = pd.DataFrame({"x": VALUES})
    model = plain.fitted(TAKING_INFINITY[name](), X.iloc[seen], y - y.mean())
    X = pd.DataFrame({"x": [*VALUES, -1e308, 1e308, -1e39, 1e39]})
    for rules in [il.tree_rules(model, X.iloc[seen]), il.tree_rules(model)]:
        scope, rows = {}, X.to_dict("records")
        exec(rules.to_python(), scope)
        plain.close([scope["predict"](row) for row in rows], model.predict(X), 1e-6)
        plain.close([rules.explain(row).prediction for row in rows], model.predict(X), 1e-6)
        assert "nan" not in rules.to_text()


def light(**settings):
    return lgb.LGBMRegressor(n_estimators=8, num_leaves=6, **plain.LIGHTGBM | settings)


def histogram(**settings):
    return ensemble.HistGradientBoostingRegressor(
        **{"max_iter": 8, "min_samples_leaf": 5} | settings
    )


WEIGHTED = {
    "LightGBM": light,
    "LightGBM, penalised": lambda: light(reg_lambda=30, reg_alpha=2),
    "LightGBM, absolute": lambda: light(objective="l1"),
    "LightGBM, Huber": lambda: light(objective="huber"),
    "LightGBM, quantile": lambda: light(objective="quantile", alpha=0.8),
    "LightGBM, dart": lambda: light(boosting_type="dart"),
    "LightGBM, out of splits": lambda: light(min_split_gain=300, learning_rate=0.9),
    "histogram": histogram,
    "histogram, penalised": lambda: histogram(l2_regularization=25),
    "histogram, shallow": lambda: histogram(max_depth=2, l2_regularization=1, learning_rate=0.7),
    "histogram, categories": lambda: histogram(categorical_features=["c"]),
    "boosting": lambda: ensemble.GradientBoostingRegressor(n_estimators=8),
    "XGBoost": lambda: xgb.XGBRegressor(n_estimators=8, n_jobs=1),
    "CatBoost": lambda: CatBoostRegressor(8, depth=3, **plain.CATBOOST),
}


@pytest.mark.parametrize("weighting", ["uneven", "some zero", "tiny"])
@pytest.mark.parametrize("name", WEIGHTED)
def test_the_bias_is_the_weighted_mean_prediction_of_the_training_rows(name, weighting):
    X, y = plain.table(200)
    X["c"] = X.index % 5
    uneven = np.exp(X["a"].to_numpy())
    weights = {"uneven": uneven, "some zero": uneven * (X["b"] > -0.5), "tiny": uneven / 100}
    model = WEIGHTED[name]().fit(X, y, sample_weight=weights[weighting])
    expected = np.average(model.predict(X), weights=weights[weighting])
    plain.close(il.tree_contributions(model, X[:3]).bias, expected, 1e-5)


@pytest.mark.parametrize(
    "model", [light(objective="poisson"), histogram(loss="poisson")], ids=["LightGBM", "histogram"]
)
def test_the_bias_counts_rows_where_the_weights_are_not_kept(model):
    X, y = plain.table(200)
    model.fit(X, np.exp(y / 4), sample_weight=np.exp(X["a"]))
    plain.close(il.tree_contributions(model, X[:3]).bias, np.log(model.predict(X)).mean())


def test_under_monotonic_constraints_the_bias_counts_rows_as_its_docs_say():
    X, y = plain.table()
    model = histogram(monotonic_cst={"a": 1}).fit(X, y, sample_weight=np.exp(X["a"]))
    plain.close(il.tree_contributions(model, X).bias, model.predict(X).mean())
