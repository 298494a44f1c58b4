"""A column that the model treats as categories is one, whatever its dtype."""

from functools import cache

import lightgbm as lgb
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
import xgboost as xgb
from catboost import CatBoostRegressor
from sklearn import ensemble, preprocessing
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import RegressorChain
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer, OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from tests import plain
from tests.promises import loops

# More codes than a default grid has points, and too far apart for a grid to land on them.
CODES = np.sort(np.random.default_rng(3).choice(np.arange(10, 5000), 54, replace=False))


def stores(dtype=int):
    X, y = plain.table(6 * len(CODES))
    which = np.arange(len(X)) % len(CODES)
    X.insert(1, "store", CODES[which].astype(dtype))
    return X, y + np.random.default_rng(4).normal(0, 8, len(CODES))[which]


def one_hot():
    return OneHotEncoder(handle_unknown="ignore", sparse_output=False)


def on_store(*steps, column="store", last=None):
    branch = make_column_transformer((make_pipeline(*steps), [column]), remainder="passthrough")
    return make_pipeline(branch, Ridge() if last is None else last)


def cast(dtype):
    return FunctionTransformer(lambda X: X.astype(dtype))


def light(**settings):
    return lgb.LGBMRegressor(n_estimators=5, min_data_per_group=2, **plain.LIGHTGBM, **settings)


def histogram(categories):
    return ensemble.HistGradientBoostingRegressor(max_iter=3, categorical_features=categories)


ESTIMATORS = {
    "one-hot": lambda: on_store(OneHotEncoder()),
    "ordinal": lambda: on_store(preprocessing.OrdinalEncoder(), last=DecisionTreeRegressor()),
    "target": lambda: on_store(preprocessing.TargetEncoder(target_type="continuous")),
    "imputed": lambda: on_store(SimpleImputer(strategy="most_frequent"), one_hot()),
    "all imputed first": lambda: make_pipeline(SimpleImputer(), on_store(one_hot(), column=1)),
    "imputed by neighbours": lambda: make_pipeline(KNNImputer(), on_store(one_hot(), column=1)),
    "cast to text": lambda: on_store(cast(str), one_hot()),
    "cast to a category": lambda: on_store(cast("category"), one_hot()),
    "given a prefix": lambda: on_store(
        FunctionTransformer(lambda X: "s" + X.astype(str)), one_hot()
    ),
    "scaled first": lambda: on_store(preprocessing.StandardScaler(), one_hot()),
    "behind a step that adds a column": lambda: make_pipeline(
        FunctionTransformer(lambda X: X.assign(ab=X["a"] * X["b"])), on_store(one_hot())
    ),
    "behind a step that renames": lambda: make_pipeline(
        FunctionTransformer(lambda X: X.rename(columns=str.upper)),
        on_store(one_hot(), column="STORE"),
    ),
    "behind a selector": lambda: make_pipeline(
        SelectKBest(f_regression, k="all"), on_store(one_hot(), column=1)
    ),
    "in a union": lambda: make_pipeline(make_union(on_store(one_hot())[0], "passthrough"), Ridge()),
    "in a search": lambda: GridSearchCV(on_store(one_hot()), {"ridge__alpha": [1]}, cv=2),
    "in a vote": lambda: ensemble.VotingRegressor([("p", Ridge()), ("q", on_store(one_hot()))]),
    "in a stack": lambda: ensemble.StackingRegressor([("q", on_store(one_hot()))], cv=2),
    "in a bag": lambda: ensemble.BaggingRegressor(on_store(one_hot(), column=1), 2, random_state=0),
    "under a transform of y": lambda: TransformedTargetRegressor(on_store(one_hot())),
    "histogram": lambda: histogram(["store"]),
    "histogram after a cast": lambda: make_pipeline(
        cast({"store": pd.CategoricalDtype(CODES)}), histogram("from_dtype")
    ),
    "histogram behind a reordering": lambda: make_pipeline(
        make_column_transformer((SimpleImputer(), ["store"]), remainder="passthrough"),
        histogram([0]),
    ),
    "LightGBM after a cast": lambda: make_pipeline(cast({"store": "category"}), light()),
    "XGBoost": lambda: xgb.XGBRegressor(
        n_estimators=3, n_jobs=1, enable_categorical=True, feature_types=list("qcqq")
    ),
    "CatBoost": lambda: CatBoostRegressor(5, cat_features=["store"], **plain.CATBOOST),
}
FORMULAS = ["C(store)", "C(store, Sum)", "a:C(store)", "C(Q('store'))", "store.astype(str)"]
OTHERS = {
    "calibrated": lambda X, y: CalibratedClassifierCV(
        on_store(one_hot(), last=LogisticRegression()), cv=2
    ).fit(X, y > 0),
    "in a chain": lambda X, y: RegressorChain(on_store(one_hot(), column=1)).fit(X, y[:, None]),
    "LightGBM": lambda X, y: light().fit(X, y, categorical_feature=["store"]),
    "LightGBM booster": lambda X, y: light().fit(X, y, categorical_feature=[1]).booster_,
}


@cache
def case(name, dtype=int):
    X, y = stores(dtype)
    if name in FORMULAS:
        model = smf.ols(f"y ~ a + {name}", X.assign(y=y)).fit()
    else:
        model = OTHERS[name](X, y) if name in OTHERS else plain.fitted(ESTIMATORS[name](), X, y)
    if hasattr(model, "predict_proba"):
        return model, lambda X: model.predict_proba(X)[:, 1], X
    return model, lambda X: np.ravel(model.predict(X)), X


@pytest.mark.parametrize("name", [*ESTIMATORS, *FORMULAS, *OTHERS])
def test_every_code_is_tried_and_nothing_between(name):
    model, predict, X = case(name)
    result = il.partial_dependence(model, X, "store")
    assert result.grid["store"].tolist() == CODES.tolist()
    some = [0, 20, -1]
    plain.close(result.values[some], loops.dependence(predict, X, {"store": CODES[some]}), 1e-5)
    assert not np.isin(il.partial_dependence(model, X, "a", grid=3).grid["a"][1], X["a"])


@pytest.mark.parametrize("dtype", [float, np.float32, np.uint16])
@pytest.mark.parametrize("name", ["one-hot", "cast to text", "C(store)", "LightGBM", "histogram"])
def test_codes_of_any_dtype_reach_the_model_in_it(name, dtype):
    model, predict, X = case(name, dtype)
    result = il.ice(model, X, "store")
    assert result.grid["store"].tolist() == CODES.tolist()
    plain.close(result.values[:, :2], loops.curves(predict, X, "store", CODES[:2]))


@pytest.mark.parametrize("dtype", [float, "Int64"])
@pytest.mark.parametrize("missing_share", [0.1, 0.7])
@pytest.mark.parametrize("name", ["imputed", "imputed by neighbours", "cast to text"])
def test_codes_with_gaps_get_a_missing_point(name, missing_share, dtype):
    X, y = stores()
    is_gap = np.arange(len(X)) >= (1 - missing_share) * len(X)
    X["store"] = X["store"].mask(is_gap).astype(dtype)
    grid = il.partial_dependence(ESTIMATORS[name]().fit(X, y), X, "store").grid["store"]
    assert grid[:-1].tolist() == CODES.tolist()
    assert pd.isna(grid[-1])


@pytest.mark.parametrize("form", ["array", "polars", "another order", "a bound method"])
def test_codes_are_found_in_any_kind_of_table(form):
    X, y = stores()
    X = {"array": X.to_numpy(), "polars": pl.from_pandas(X)}.get(form, X)
    model, name = on_store(one_hot(), column=1).fit(X, y), 1 if form == "array" else "store"
    model = model.predict if form == "a bound method" else model
    X = X.iloc[:, ::-1] if form == "another order" else X
    assert il.main_effects(model, X)[name].grid[name].tolist() == CODES.tolist()


@pytest.mark.parametrize("dtype", [int, float])
@pytest.mark.parametrize("name", ["one-hot", "LightGBM"])
def test_effects_and_plots_are_those_of_a_category(name, dtype):
    model, predict, X = case(name, dtype)
    twin = lambda X: predict(X.astype({"store": dtype}))  # noqa: E731
    for method in [il.partial_dependence, il.ice, il.ale]:
        ours, theirs = (
            method(model, X, "store"),
            method(twin, X.astype({"store": "category"}), "store"),
        )
        plain.close(ours.values, theirs.values)
        drawn = [result.plot() for result in (ours, theirs)]
        labels = [
            [text.get_text() for text in ax.get_xticklabels() + ax.get_yticklabels()]
            for ax in drawn
        ]
        plt.close("all")
        assert labels[0] == labels[1]
        assert {label.removesuffix(".0") for label in labels[0]} & set(map(str, CODES))
    with pytest.raises(ValueError, match="Slopes"):
        il.ice(model, X, "store").derivative()


def test_two_features_cross_every_code():
    model, _, X = case("one-hot")
    for result in [
        il.partial_dependence(model, X, ["a", "store"], grid={"a": 3}),
        il.ale(model, X, ["a", "store"], bins=2),
    ]:
        assert result.grid["store"].tolist() == CODES.tolist()
        assert np.ravel(result.plot())[0].has_data()
        plt.close("all")


def test_a_code_is_not_rounded_in_a_plot():
    X = pd.DataFrame({"store": np.repeat([20240001.0, 20240002.0, 20240003.0], 4)})
    model = on_store(one_hot()).fit(X, np.arange(12))
    ax = il.partial_dependence(model, X, "store").plot()
    labels = " ".join(text.get_text() for text in ax.get_xticklabels() + ax.get_yticklabels())
    plt.close("all")
    assert all(f"2024000{last}" in labels.replace(",", "") for last in "123")


def bins():
    return KBinsDiscretizer(5, encode="ordinal", strategy="uniform")


NUMBERS = {
    "binned": lambda: on_store(bins(), one_hot()),
    "binned to one-hot": lambda: on_store(KBinsDiscretizer(5, strategy="uniform")),
    "divided": lambda: on_store(FunctionTransformer(lambda X: X // 500), one_hot()),
    "rounded to tens": lambda: on_store(FunctionTransformer(lambda X: X.round(-1)), one_hot()),
    "cut": lambda: on_store(
        FunctionTransformer(lambda X: X.apply(pd.cut, bins=[0, 900, 9000]).astype(str)), one_hot()
    ),
    "cut off": lambda: on_store(preprocessing.Binarizer(threshold=2000), one_hot()),
    "binned for a booster": lambda: on_store(bins(), last=histogram([0])),
    "beside a category": lambda: on_store(cast(int), one_hot(), column="b"),
    "C(store // 500)": None,
    "C(store > 2000)": None,
}


@pytest.mark.parametrize("name", NUMBERS)
def test_a_number_that_is_binned_stays_a_number(name):
    X, y = stores(float)
    X["store"] += np.linspace(0, 0.9, len(X))
    if NUMBERS[name] is None:
        model = smf.ols(f"y ~ a + {name}", X.assign(y=y)).fit()
    else:
        model = plain.fitted(NUMBERS[name](), X, y)
    result = plain.check_ice(model, model.predict, X, "store", grid=5)
    plain.close(result.grid["store"], il.ice(lambda X: X["a"], X, "store", grid=5).grid["store"])
    assert result.derivative().values.shape == (len(X), 5)


def test_a_number_that_is_mostly_zero_and_is_binned_stays_a_number():
    X, y = plain.table(300)
    X["store"] = 100 * (X["a"] - 0.5).clip(lower=0)
    model = on_store(bins(), one_hot()).fit(X, y)
    assert len(il.partial_dependence(model, X, "store").values) <= 50


def test_a_function_is_never_asked_about_a_code_that_does_not_occur():
    rates = {100 + 7 * at: at % 5 for at in range(80)}
    X = pd.DataFrame({"branch": list(rates) * 3})
    result = il.partial_dependence(lambda X: [rates[code] for code in X["branch"]], X, "branch")
    assert result.values == pytest.approx([rates[code] for code in result.grid["branch"]])
    assert len(result.values) == 50


@pytest.mark.parametrize("library", [lgb, xgb])
def test_text_for_a_boosters_category_is_refused_by_name(library):
    X = pd.DataFrame({"a": np.arange(60.0), "shop": pd.Categorical(list("xyz") * 20)})
    if library is lgb:
        booster = lgb.train({"verbose": -1}, lgb.Dataset(X, X["a"]), 2)
    else:
        booster = xgb.train({}, xgb.DMatrix(X, X["a"], enable_categorical=True), 2)
    with pytest.raises(ValueError, match="text in 'shop'.*category"):
        il.partial_dependence(booster, X.astype({"shop": str}), "a")


def test_a_formulas_transformed_outcome_is_named():
    X, y = plain.table(50)
    model = smf.ols("np.log(price) ~ a", X.assign(price=np.exp(y))).fit()
    assert "prediction of np.log(price)" in il.partial_dependence(model, X, "a").describe()
