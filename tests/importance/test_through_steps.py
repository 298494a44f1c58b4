"""Importance goes to the user's own columns, whatever the steps make of them."""

import pickle

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from catboost import CatBoostRegressor
from sklearn import preprocessing
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import RFE, SelectKBest, SequentialFeatureSelector, f_regression
from sklearn.impute import KNNImputer, MissingIndicator
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from tests import plain

FOLDS = KFold(2)


def branch(step, columns):
    return make_column_transformer((step, columns), remainder="passthrough")


class Reversing(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.n_features_in_ = X.shape[1]
        return self

    def transform(self, X):
        return np.asarray(X)[:, ::-1]


class OwnOneHot(OneHotEncoder):
    pass


def shares_behind(steps, X, y):
    """None for a refusal, which must say what to call."""
    model = plain.fitted(make_pipeline(*steps, DecisionTreeRegressor(max_depth=1)), X, y)
    try:
        return il.impurity_importance(model).table["mean"]
    except ValueError as error:
        assert "permutation_importance" in str(error)
        return None


NAMES = [["age", "age_sp_0", "age^2"], ["x1", "x0", "x2"], ["pca1", "pca0", "1"]]
TRACEABLE = {
    "power": lambda names: [preprocessing.PowerTransformer()],
    "quantiles": lambda names: [preprocessing.QuantileTransformer(n_quantiles=20)],
    "reordered": lambda names: [branch(preprocessing.PowerTransformer(), names[:0:-1])],
    "reordered twice": lambda names: [
        branch(preprocessing.PowerTransformer(), names[:0:-1]),
        preprocessing.PowerTransformer(),
    ],
    "one column's function": lambda names: [branch(FunctionTransformer(np.tanh), names[1:2])],
    "neighbours": lambda names: [KNNImputer()],
}
DOUBTFUL = {
    "bins": lambda names: [preprocessing.KBinsDiscretizer(3, strategy="uniform")],
    "splines": lambda names: [preprocessing.SplineTransformer(n_knots=2, degree=1)],
    "products": lambda names: [PolynomialFeatures(include_bias=False)],
    "components": lambda names: [PCA()],
    "reversed": lambda names: [Reversing()],
    "reversed in a branch": lambda names: [branch(Reversing(), names[:2])],
    "a reversed frame": lambda names: [FunctionTransformer(lambda X: X.iloc[:, ::-1])],
    "a union": lambda names: [make_union(Reversing(), preprocessing.PowerTransformer())],
}


@pytest.mark.parametrize("names", NAMES, ids=" ".join)
@pytest.mark.parametrize("name", [*TRACEABLE, *DOUBTFUL])
def test_impurity_goes_to_the_column_that_was_split_or_to_none(name, names):
    X = plain.table()[0].set_axis(names, axis=1) * [1, 30, 900]
    for used in names:
        shares = shares_behind((TRACEABLE | DOUBTFUL)[name](names), X, 1.0 * (X[used] > 0))
        assert (shares is None and name in DOUBTFUL) or shares[used] == pytest.approx(1)


@pytest.mark.parametrize(
    "step",
    [
        FunctionTransformer(lambda X: X.assign(a_ratio=X["b"] / X["c"])),
        FunctionTransformer(lambda X: X.assign(a=X["b"] / X["c"])),
    ],
    ids=["named after it", "in its place"],
)
def test_impurity_does_not_go_to_a_column_that_only_lends_its_name(step):
    X = plain.table()[0]
    shares = shares_behind([step], X, 1.0 * (X["b"] / X["c"] > 0))
    assert shares is None or shares["a"] == 0


@pytest.mark.parametrize("encoder", [OneHotEncoder(drop="first"), OwnOneHot(drop="first")])
def test_a_level_is_not_taken_for_a_column_of_the_same_name(encoder):
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {"fuel": random.choice(["coal", "gas"], 60), "fuel_gas": random.integers(0, 2, 60)}
    )
    shares = shares_behind([encoder], X, 1.0 * (X["fuel"] == "gas"))
    assert shares is None or shares["fuel"] == pytest.approx(1)


def test_a_mark_for_gaps_counts_for_its_column():
    X = plain.table()[0]
    X["c"] = X["c"].mask(X.index % 3 == 0)
    for step in [MissingIndicator(), KNNImputer(add_indicator=True)]:
        assert shares_behind([step], X, 1.0 * X["c"].isna())["c"] == pytest.approx(1)


def best(k):
    return SelectKBest(f_regression, k=k)


# Each keeps all that its columns hold, so a refit equals least squares on those that are left.
LOSSLESS = {
    "components": lambda: PCA(3),
    "components in a branch": lambda: branch(PCA(2), ["a", "b"]),
    "components of one column": lambda: branch(PCA(1), ["a"]),
    "components by a slice": lambda: branch(PCA(2), slice(0, 2)),
    "components by a function": lambda: branch(PCA(2), lambda X: [n for n in X if n != "c"]),
    "components of the remainder": lambda: make_column_transformer(
        ("passthrough", ["c"]), remainder=PCA(2)
    ),
    "components in a union": lambda: make_union(PCA(3), PCA(1)),
    "components in a nested branch": lambda: branch(branch(PCA(2), ["a", "b"]), ["a", "b", "c"]),
    "scaled components": lambda: branch(
        make_pipeline(preprocessing.StandardScaler(), PCA(2)), ["a", "b"]
    ),
    "the best in a branch": lambda: branch(best(2), ["a", "b"]),
    "the best of the remainder": lambda: make_column_transformer(
        ("passthrough", ["c"]), remainder=best(2)
    ),
    "elimination": lambda: branch(RFE(LinearRegression(), n_features_to_select=2), ["a", "b"]),
}


def least_squares(X, y):
    return cross_val_score(LinearRegression(), X, y, cv=FOLDS).mean()


# Components of columns that are all constant have no variance to share out.
@pytest.mark.filterwarnings("ignore:invalid value encountered in divide")
@pytest.mark.parametrize("name", LOSSLESS)
def test_a_column_is_dropped_from_a_step_that_counts_its_columns(name):
    X, y = plain.table()
    model = make_pipeline(LOSSLESS[name](), LinearRegression())
    groups = {"a": ["a"], "c": ["c"], "both": ["a", "b"]}
    found = il.drop_column_importance(model, X, y, features=groups, cv=FOLDS).table["mean"]
    for label, names in groups.items():
        expected = least_squares(X, y) - least_squares(X.drop(columns=names), y)
        plain.close(found[label], expected, 1e-6)


def test_a_selector_chooses_anew_among_the_columns_that_are_left():
    X, y = plain.table()
    stepwise = SequentialFeatureSelector(LinearRegression(), n_features_to_select=2, cv=2)
    searched = make_pipeline(best(1), LinearRegression())
    for model in [
        make_pipeline(stepwise, LinearRegression()),
        GridSearchCV(searched, {"selectkbest__k": [2]}, cv=2),
    ]:
        found = il.drop_column_importance(model, X, y, features=["a"], cv=FOLDS).table["mean"]
        plain.close(found, least_squares(X[["a", "b"]], y) - least_squares(X[["b", "c"]], y))


def saved_and_loaded(name, model, folder):
    if name == "pickle":
        return pickle.loads(pickle.dumps(model))
    if name == "LightGBM booster":
        return lgb.Booster(model_str=model.booster_.model_to_string())
    path = str(folder / f"model.{name.rpartition(' ')[2]}")
    form = {"format": "json"} if name == "CatBoost json" else {}
    model.save_model(path, **form)
    loaded = type(model)()
    loaded.load_model(path, **form)
    return loaded


BOOSTERS = {
    "XGBoost": lambda: xgb.XGBRegressor(n_estimators=4, max_depth=1, learning_rate=0.9, n_jobs=1),
    "CatBoost": lambda: CatBoostRegressor(
        4, 0.9, depth=1, l2_leaf_reg=40, random_seed=3, **plain.CATBOOST
    ),
    "LightGBM": lambda: lgb.LGBMRegressor(n_estimators=4, num_leaves=2, **plain.LIGHTGBM),
}


@pytest.mark.parametrize("is_in_pipeline", [False, True])
@pytest.mark.parametrize(
    "name", ["XGBoost json", "XGBoost ubj", "CatBoost cbm", "CatBoost json", "LightGBM booster"]
)
def test_a_loaded_booster_is_refitted_with_its_own_settings_or_refused(
    name, is_in_pipeline, tmp_path
):
    X, y = plain.table()
    build = BOOSTERS[name.split()[0]]
    loaded = saved_and_loaded(name, build().fit(X, y), tmp_path)
    model = make_pipeline("passthrough", loaded) if is_in_pipeline else loaded
    try:
        result = il.drop_column_importance(model, X, y, features=["a"], cv=FOLDS)
    except (TypeError, ValueError) as error:
        assert "permutation_importance" in str(error)
    else:
        plain.close(result.baseline, cross_val_score(build(), X, y, cv=FOLDS).mean(), 1e-5)


@pytest.mark.parametrize("name", BOOSTERS)
def test_a_pickled_booster_keeps_its_settings(name):
    X, y = plain.table()
    model = saved_and_loaded("pickle", BOOSTERS[name]().fit(X, y), None)
    result = il.drop_column_importance(model, X, y, features=["a"], cv=FOLDS)
    plain.close(result.baseline, cross_val_score(BOOSTERS[name](), X, y, cv=FOLDS).mean(), 1e-5)


def test_xgboost_with_a_base_score_of_ones_own_is_not_taken_for_a_loaded_one():
    X, y = plain.table()
    settings = {"booster": "gbtree", "base_score": 0.1, "disable_default_eval_metric": True}
    model = BOOSTERS["XGBoost"]().set_params(**settings).fit(X, y)
    result = il.drop_column_importance(model, X, y, features=["a"], cv=FOLDS)
    plain.close(result.baseline, cross_val_score(model, X, y, cv=FOLDS).mean(), 1e-5)


def test_a_loaded_xgboost_is_still_refused_once_it_is_used_and_pickled(tmp_path):
    X, y = plain.table()
    booster = xgb.train({"max_depth": 1, "eta": 0.9}, xgb.DMatrix(X, y), 4)
    booster.save_model(tmp_path / "model.json")
    model = xgb.XGBRegressor()
    model.load_model(tmp_path / "model.json")
    model.predict(X)
    for loaded in [model, pickle.loads(pickle.dumps(model))]:
        with pytest.raises(ValueError, match="loaded.*permutation_importance"):
            il.drop_column_importance(loaded, X, y, cv=FOLDS)
