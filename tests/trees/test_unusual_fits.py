"""Fits whose trees are easy to misread, or whose sums round a lot, through the public methods."""

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from catboost import CatBoostRegressor
from sklearn import ensemble
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import interp_lib as il
from tests import plain

ODD = [np.nan, np.inf, -np.inf]


def check_reading(model, X, name="a", values=3, margin=None, tolerance=1e-8):
    """Both kinds of kernel, the contributions and the rules take the model, and agree with it."""
    options = {"grid": {name: values}, "engine": "trees"}
    plain.check_ice(model, model.predict, X, name, tolerance, **options)
    plain.close(
        il.ale(model, X, name, engine="trees").mean_prediction,
        model.predict(X).mean(axis=0, dtype=float),
        tolerance,
    )
    plain.close(il.tree_contributions(model, X).prediction, (margin or model.predict)(X), tolerance)
    assert len(il.tree_rules(model, X).table) >= 1


def light(n_estimators=6, **settings):
    return lgb.LGBMRegressor(
        n_estimators=n_estimators, min_data_per_group=2, cat_smooth=1, **plain.LIGHTGBM | settings
    )


def check_stores(model, X, levels):
    """A level that the model never saw can be asked about once it is in the table."""
    stores = pd.Series(np.resize(levels, len(X)), X.index, X["store"].dtype)
    check_reading(model, X.assign(store=stores), "store", levels)


def with_stores(levels, seed):
    X, y = plain.table(300, seed)
    X["store"] = np.resize(levels, len(X))
    return X, y + 20 * np.isin(X["store"], [3, 33, 70])


@pytest.mark.parametrize(
    "later",
    [[0, 1, 2, 33], [0, 1, 70, 200], [1], range(40, 80)],
    ids=["fewer", "others", "one", "none in common"],
)
@pytest.mark.parametrize("as_category", [False, True])
def test_lightgbm_continued_on_other_levels(later, as_category):
    dtypes = {"store": pd.CategoricalDtype(range(201)) if as_category else int}
    (X, y), (new, new_y) = with_stores([0, 1, 2, 3, 33], 0), with_stores(later, 1)
    X, new = X.astype(dtypes), new.astype(dtypes)
    first = light().fit(X, y, categorical_feature=["store"])
    model = light().fit(new, new_y, categorical_feature=["store"], init_model=first)
    check_stores(model, new[:40], [0, 1, 2, 3, 4, 33, 70, 200])
    if not as_category:
        both = pd.concat([X, new.assign(store=np.arange(len(new)) % 80)], ignore_index=True)
        assert set(il.ice(model, both, "store").grid["store"]) == set(both["store"])


@pytest.mark.parametrize("change", ["gaps", "no gaps", "rate", "zeros", "codes as numbers"])
def test_lightgbm_continued_with_other_habits_is_read_rightly_or_left_to_predict(change):
    X, y = with_stores([0, 1, 2, 3, 33], 0)
    gappy = X.assign(a=X["a"].mask(X["a"] > 1))
    first = light().fit(gappy if change == "no gaps" else X, y, categorical_feature=["store"])
    settings = {"rate": {"learning_rate": 0.7}, "zeros": {"zero_as_missing": True}}.get(change, {})
    categories = [] if change == "codes as numbers" else ["store"]
    rows = gappy if change in ("gaps", "zeros") else X
    model = light(**settings).fit(rows, y, categorical_feature=categories, init_model=first)
    try:
        check_reading(model, X[:40], "a", [-1.0, 0.0, 1.0, *ODD])
        check_stores(model, X[:40], [0, 3, 4, 20, 33, 50])
    except ValueError:
        assert change in ("zeros", "codes as numbers")
        plain.check_ice(model, model.predict, X, grid={"a": [0.0, np.nan]})


def with_odd_values(present):
    X, y = plain.table(200)
    for at, value in enumerate(present):
        X.loc[at::11, "a"], y[at::11] = value, 15 * (at + 1) * (-1) ** at
    return X, y


@pytest.mark.parametrize("present", [ODD, ODD[:1], ODD[1:], []], ids=str)
@pytest.mark.parametrize("nan_mode", ["Min", "Max"])
@pytest.mark.parametrize("policy", ["SymmetricTree", "Depthwise"])
def test_catboost_tells_missing_from_infinite_values(policy, nan_mode, present):
    settings = {"nan_mode": nan_mode, "grow_policy": policy, "depth": 3, **plain.CATBOOST}
    model = CatBoostRegressor(6, 0.5, **settings).fit(*with_odd_values(present))
    check_reading(model, with_odd_values(ODD)[0][:30], "a", [*ODD, 0.0, 1e38, -1e38, 1e300])


@pytest.mark.parametrize("present", [ODD, ODD[1:], []], ids=str)
@pytest.mark.parametrize(
    "model",
    [
        light(),
        light(use_missing=False),
        ensemble.HistGradientBoostingRegressor(max_iter=4, min_samples_leaf=3),
    ],
    ids=["LightGBM", "LightGBM without missing", "histogram"],
)
def test_other_boosters_tell_missing_from_infinite_values(model, present):
    model.fit(*with_odd_values(present))
    check_reading(model, with_odd_values(ODD)[0][:30], "a", [*ODD, 0.0, 1e301, -1e301])


def extreme(n_estimators=20, **settings):
    return xgb.XGBRegressor(n_estimators=n_estimators, max_depth=2, n_jobs=1, **settings)


# A model, and what it is fitted to.
ROUNDING = {
    "thousands of trees": (lambda: extreme(2500, learning_rate=0.01), lambda y: y),
    "thousands on a log link": (
        lambda: extreme(2000, objective="reg:tweedie", learning_rate=0.02),
        lambda y: 1e6 * np.exp(y / 4),
    ),
    "a large offset": (extreme, lambda y: y + 1e7),
    "a tiny scale": (lambda: extreme(reg_lambda=0), lambda y: y * 1e-12),
    "a huge scale": (extreme, lambda y: y * 1e15),
    "a far base score": (lambda: extreme(80, base_score=1e6), lambda y: y),
    "a tiny base rate": (
        lambda: extreme(objective="count:poisson", base_score=1e-20),
        lambda y: np.exp(y / 4),
    ),
    "a base chance near 1": (
        lambda: extreme(objective="reg:logistic", base_score=1 - 1e-7, min_child_weight=0),
        lambda y: y > 0,
    ),
    "a base chance near 0": (
        lambda: extreme(objective="reg:logistic", base_score=1e-12, min_child_weight=0),
        lambda y: y > 0,
    ),
    "a base chance of 0.9999": (
        lambda: extreme(objective="reg:logistic", base_score=0.9999, min_child_weight=0),
        lambda y: y > 0,
    ),
    "outputs of unlike sizes": (extreme, lambda y: np.column_stack([y * 1e-4, 1e6 + y])),
    "LightGBM, thousands": (lambda: light(2000, num_leaves=2), lambda y: 1e9 + 1e3 * y),
    "LightGBM, a huge rate": (lambda: light(objective="gamma"), lambda y: 1e20 * np.exp(y / 4)),
    "CatBoost, a large offset": (
        lambda: CatBoostRegressor(300, depth=2, **plain.CATBOOST),
        lambda y: 1e9 + 1e3 * y,
    ),
    "a forest with a large offset": (
        lambda: ensemble.RandomForestRegressor(20, random_state=0),
        lambda y: 1e12 + 1e6 * y,
    ),
}


@pytest.mark.parametrize("name", ROUNDING)
def test_a_right_reading_is_not_refused_for_rounding(name):
    (X, y), (build, outcome) = plain.table(60), ROUNDING[name]
    model = build().fit(X, outcome(y))
    size = max(np.abs(model.predict(X)).max(), getattr(model, "base_score", None) or 0)
    for response in ["raw", "probability"]:
        result = il.ice(model, X, "a", grid={"a": X["a"][:1]}, engine="trees", response=response)
    np.testing.assert_allclose(result.values[0, 0], model.predict(X)[0], rtol=0, atol=1e-4 * size)
    assert il.tree_contributions(model, X).values.shape[:2] == X.shape
    assert il.tree_contributions(model, X[:1]).values.shape[:2] == (1, 3)
    assert len(il.tree_rules(model).table) >= 1


def test_a_row_whose_leaves_cancel_is_not_refused_for_rounding():
    X = pd.DataFrame({"a": [-1.0, 0, 1] * 20, "b": [1.0, 0, -1, -1, 1, 0] * 10})
    model = extreme(60, base_score=0).set_params(max_depth=1).fit(X, 1e5 * (X["a"] + X["b"]))
    row = X[(X["a"] == -1) & (X["b"] == 1)][:1]
    np.testing.assert_allclose(
        il.tree_contributions(model, row).prediction, model.predict(row), atol=0.1
    )


@pytest.mark.parametrize("levels", [[0.45, 0.5, 0.55], [0.1, 0.9]])
@pytest.mark.parametrize("is_wrapped", [True, False])
def test_xgboost_with_several_quantiles_gives_its_own_outputs(levels, is_wrapped):
    X, y = plain.table(80)
    wrapper = extreme(objective="reg:quantileerror", quantile_alpha=np.array(levels)).fit(X, y)
    model = wrapper if is_wrapped else wrapper.get_booster()
    X = plain.table(80, seed=1)[0]
    for engine in ["trees", "predict"]:
        options = {"tolerance": 1e-5, "engine": engine}
        plain.check_dependence(model, wrapper.predict, X, **options)
        plain.check_ice(model, lambda X: wrapper.predict(X)[:, 1], X, target=1, **options)
        margin = lambda X: wrapper.predict(X, output_margin=True)  # noqa: E731
        plain.check_dependence(model, margin, X, response="raw", **options)
    parts = il.tree_contributions(model, X)
    own = wrapper.predict(X) if parts.output.scale == "prediction" else margin(X)
    plain.close(parts.prediction, own, 1e-5)


def test_a_float32_scaler_sends_every_row_where_the_model_does():
    X, y = plain.table(2000)
    X = (1000 + X.round(2)).astype(np.float32)
    model = make_pipeline(StandardScaler(), extreme().set_params(max_depth=6)).fit(X, y)
    check_reading(model, X, values=X["a"][:3], tolerance=1e-5)


def test_trees_that_the_model_itself_rounds_away_are_not_believed():
    """In float32, these steps are too small to add to the base, so the model is nearly flat."""
    X, y = plain.table()
    model = extreme(2500, learning_rate=0.002).fit(X, 1e5 + y)
    with pytest.raises(ValueError, match="differ from the model's own output"):
        il.partial_dependence(model, X, "a", engine="trees")
