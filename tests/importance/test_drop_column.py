from inspect import signature

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from catboost import CatBoost, CatBoostRegressor
from lightgbm import LGBMRegressor, early_stopping
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from xgboost import XGBRegressor

import interp_lib as il


def shuffled(n_folds, kind=KFold):
    return kind(n_folds, shuffle=True, random_state=0)


def forest():
    return RandomForestRegressor(3, max_features=1, random_state=0)


def assert_equals_refits(result, make, X, y, **options):
    """`make(columns)` builds the model by hand for a table of those columns."""
    baseline = cross_val_score(make(list(X)), X, y, **options)
    assert result.baseline == pytest.approx(baseline.mean())
    for label, names in result.groups.items():
        rest = X.drop(columns=names)
        expected = baseline - cross_val_score(make(list(rest)), rest, y, **options)
        np.testing.assert_allclose(result.repeats.loc[label], expected, atol=1e-9)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, np.asarray])
def test_it_equals_cross_validation_without_the_columns(data, convert):
    X, y = data[0], data[1]["number"]
    cv = KFold(2, shuffle=True, random_state=1)
    features = ["a", ["a", "b"], "noise"]
    result = il.drop_column_importance(forest().fit(X, y), convert(X), y, features=features, cv=cv)
    assert_equals_refits(result, lambda _: forest(), X, y, cv=cv)


def test_an_unfitted_classifier_gets_stratified_folds_and_stays_unfitted(data):
    X, y, model = data[0], data[1]["two"], LogisticRegression()
    result = il.drop_column_importance(model, X, y, scoring="neg_log_loss", cv=3)
    folds = shuffled(3, StratifiedKFold)
    assert_equals_refits(result, lambda _: model, X, y, scoring="neg_log_loss", cv=folds)
    assert not hasattr(model, "coef_") and model.random_state is None


@pytest.mark.parametrize(
    "numbers",
    [
        ["x", "count"],
        [0, 2],
        slice(0, 3, 2),
        [True, False, True, False],
        make_column_selector("x|count"),
    ],
    ids=["names", "positions", "slice", "mask", "selector"],
)
def test_a_pipeline_that_names_its_columns_is_told_of_the_drop(mixed, numbers):
    X, y = mixed

    def pipeline(categories, numbers):
        steps = (OneHotEncoder(), categories), (StandardScaler(), numbers)
        return make_pipeline(make_column_transformer(*steps), forest())

    def by_hand(columns):
        return pipeline(*([c for c in part if c in columns] for part in (["kind"], ["x", "count"])))

    result = il.drop_column_importance(pipeline(["kind"], numbers), X, y, cv=2)
    assert_equals_refits(result, by_hand, X, y, cv=shuffled(2))
    assert result.table.loc["town"].tolist() == [0, 0]


def test_settings_by_position_keep_to_their_columns(mixed):
    X, y = mixed[0].drop(columns="town"), mixed[1]
    X["kind"] = X["kind"].cat.codes

    def make(columns):
        return HistGradientBoostingRegressor(
            max_iter=5,
            categorical_features=[name == "kind" for name in columns],
            monotonic_cst=[int(name == "x") for name in columns],
        )

    assert_equals_refits(il.drop_column_importance(make(X), X, y, cv=2), make, X, y, cv=shuffled(2))


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(FunctionTransformer(lambda X: X[["a", "b", "noise"]]), Ridge()),
        make_pipeline(PCA(3), Ridge()),
        GridSearchCV(
            make_pipeline(make_column_transformer(("passthrough", ["a", "b", "noise"])), Ridge()),
            {},
            cv=2,
        ),
    ],
    ids=["function", "count", "search"],
)
def test_steps_that_need_every_column_learn_nothing_from_a_dropped_one(data, model):
    X, y = data[0], data[1]["number"]
    assert_equals_refits(
        il.drop_column_importance(model, X, y, cv=2), lambda _: Ridge(), X, y, cv=shuffled(2)
    )


def test_boosters_keep_their_categories_and_early_stopping(mixed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X, y = mixed[0].astype({"town": "category"}), mixed[1]
    codes, names = X.assign(kind=X["kind"].cat.codes, town=0), ["kind", "town"]
    cat = {"thread_count": 1, "learning_rate": 0.5}
    stop = {"eval_set": [(X, y)], "verbose": False}
    light = LGBMRegressor(n_estimators=10, verbose=-1, n_jobs=1)
    held_out = {"eval_X": codes.copy(), "eval_y": y}
    if "eval_X" not in signature(light.fit).parameters:  # before LightGBM 4.7
        held_out = {"eval_set": [tuple(held_out.values())]}
    for model, table in [
        (CatBoostRegressor(10, cat_features=names, **cat), X),
        (CatBoostRegressor(10, allow_writing_files=False, **cat).fit(X, y, names, **stop), X),
        (
            XGBRegressor(
                n_estimators=10, early_stopping_rounds=2, enable_categorical=True, n_jobs=1
            ).fit(X, y, **stop),
            X,
        ),
        (
            light.fit(
                codes,
                y,
                categorical_feature=["kind"],
                callbacks=[early_stopping(2, verbose=False)],
                **held_out,
            ),
            codes,
        ),
    ]:
        means = il.drop_column_importance(model, table, y, cv=2).table["mean"]
        assert means["kind"] > means["x"] > 0.05 > means["count"]
    assert not list(tmp_path.iterdir()) and not capsys.readouterr().out


def test_dropping_everything_leaves_a_constant_prediction(data):
    X, y = data[0], data[1]["number"]
    result = il.drop_column_importance(Ridge(), X, y, features={"all": list(X)})
    whole, constant = (
        cross_val_score(m, X, y, cv=shuffled(5)) for m in (Ridge(), DummyRegressor())
    )
    np.testing.assert_allclose(result.repeats.loc["all"], whole - constant)


def test_a_model_without_a_seed_gives_the_same_numbers_in_parallel(data):
    X, y = data[0], data[1]["number"]
    serial = il.drop_column_importance(RandomForestRegressor(2), X, y, cv=2)
    with joblib.parallel_config("threading"):
        parallel = il.drop_column_importance(RandomForestRegressor(2), X, y, cv=2, n_jobs=2)
    pd.testing.assert_frame_equal(serial.repeats, parallel.repeats)


@pytest.mark.parametrize(
    "model", [np.sum, CatBoost({"depth": 2}), Ridge], ids=["function", "raw", "class"]
)
def test_a_model_that_cannot_be_refitted_is_told_what_to_call(data, model):
    with pytest.raises(TypeError, match="permutation_importance"):
        il.drop_column_importance(model, data[0], data[1]["number"])
