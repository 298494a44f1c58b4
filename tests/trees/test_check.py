import pickle
from dataclasses import replace

import lightgbm as lgb
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost as xgb
from catboost import CatBoostRegressor
from sklearn import ensemble as sk
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from interp_lib.inputs.values import like
from interp_lib.models.tables import prepare
from interp_lib.trees.check import check_trees
from interp_lib.trees.ensemble import UnsupportedTrees
from interp_lib.trees.tree_model import TreeModel
from tests import plain
from tests.trees.reading import margins, read_checked, read_trees, tolerance

CAT = {"iterations": 5, "verbose": 0, "thread_count": 1, "allow_writing_files": False}
MODELS = {
    "tree": DecisionTreeRegressor(max_depth=5),
    "boosting": sk.GradientBoostingRegressor(n_estimators=5),
    "hist": sk.HistGradientBoostingRegressor(max_iter=5),
    "lightgbm": lgb.LGBMRegressor(n_estimators=5, verbose=-1, n_jobs=1, min_data_per_group=2),
    "xgboost": xgb.XGBRegressor(n_estimators=5, n_jobs=1, enable_categorical=True),
    "catboost": CatBoostRegressor(**CAT),
    "scaled": make_pipeline(StandardScaler(), sk.HistGradientBoostingRegressor(max_iter=5)),
}


def altered(trees, **fields):
    return replace(trees, ensemble=replace(trees.ensemble, **fields))


@pytest.mark.parametrize("with_table", [True, False])
@pytest.mark.parametrize("fault", ["bias", "threshold", "missing_left"])
def test_a_misread_model_is_caught(zoo, fault, with_table):
    X = zoo.table("complete")
    model = zoo.fit(clone(MODELS["lightgbm"]), X)
    trees = read_trees(model)
    read = getattr(trees.ensemble, fault)
    wrong = {"bias": read + 1e-6, "threshold": read + 1, "missing_left": read == 0}[fault]
    predictor, table = prepare(model, X, None, "probability", None)
    with pytest.raises(UnsupportedTrees, match="differ from the model's own output"):
        check_trees(altered(trees, **{fault: wrong}), predictor, table if with_table else None)


def test_the_check_is_one_small_call_that_holds_grid_values_and_leaves_the_table_alone(zoo):
    X = zoo.table("categories").astype({"whole": int})
    model, before, batches = zoo.fit(clone(MODELS["lightgbm"]), X), X.copy(), []
    predictor, table = prepare(model, X, None, "probability", None)
    spy = replace(predictor, call=lambda batch: batches.append(batch) or model.predict(batch))
    grid = {"whole": like(X["whole"], [2.5]), "town": like(X["town"], ["elsewhere"])}
    check_trees(read_trees(model, X), spy, table, grid)
    (batch,) = batches
    assert len(batch) < 50
    assert (batch["whole"] == 2.5).any()
    assert (batch["town"] == "elsewhere").any()
    assert batch["sign"].isna().any()
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e39])
@pytest.mark.parametrize("name", [*MODELS, "booster"])
def test_a_value_is_refused_exactly_when_the_model_refuses_it(zoo, name, value):
    X = zoo.table("complete")
    model = zoo.fit(clone(MODELS.get(name, MODELS["xgboost"])), X)
    model = model.get_booster() if name == "booster" else model
    trees = read_trees(model, X)
    predictor, table = prepare(model, X.assign(wide=value), None, "probability", None)
    try:
        with np.errstate(all="ignore"):
            expected = predictor.outputs(table.native())
    except ValueError:
        with pytest.raises(UnsupportedTrees, match="'wide'"):
            trees.encode(0, table.column("wide"))
    else:
        np.testing.assert_allclose(margins(trees, table), expected, atol=tolerance(model))


def test_an_unknown_level_is_refused_when_the_encoder_refuses_it(zoo):
    X = zoo.table("categories")
    steps = make_column_transformer((OneHotEncoder(), ["town"]))
    trees = read_checked(zoo.fit(make_pipeline(steps, DecisionTreeRegressor()), X))
    with pytest.raises(UnsupportedTrees, match="'town'.*'elsewhere'"):
        trees.encode(1, pd.Series(["p", "elsewhere"]))
    assert trees.encode(0, X["wide"]).shape == (len(X), 0)


TABLES = {
    "array": lambda X: X.to_numpy(),
    "float32": lambda X: X.astype("float32"),
    "nullable": lambda X: X.convert_dtypes(),
    "booleans": lambda X: X.assign(sign=X["sign"] > 0),
    "numbered": lambda X: X.set_axis([4, 3, 2, 1, 0], axis=1),
    "polars": pl.from_pandas,
}


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("name", MODELS)
def test_every_kind_of_table_passes_the_check(zoo, name, kind):
    if (name, kind) == ("lightgbm", "polars"):
        pytest.importorskip("lightgbm", "4.7", reason="Before 4.7, it cannot be fitted on polars.")
    frame = zoo.table("complete")
    X = TABLES[kind](frame)
    model = clone(MODELS[name]).fit(X, zoo.target(frame))
    assert len(read_checked(model, X[:1]).features) == 5
    assert len(read_checked(model).features) == 5


def test_a_model_fitted_on_polars_text_and_integers_is_checked_without_a_table(zoo):
    frame = zoo.table("categories")
    X = pl.from_pandas(frame.astype({"town": str, "size": int}))
    steps = make_column_transformer((OneHotEncoder(), ["town", "size"]))
    model = make_pipeline(steps, DecisionTreeRegressor()).fit(X, zoo.target(frame))
    assert set(read_checked(model).sources) == {1, 3}


def test_lightgbm_needs_the_table_only_when_ordered_categories_could_be_anywhere(zoo):
    X = zoo.table("categories")
    assert read_checked(zoo.fit(clone(MODELS["lightgbm"]), X)).features[3].levels == [30, 10, 20]
    X["count"] = np.arange(len(X)) % 3
    model = zoo.fit(clone(MODELS["lightgbm"]), X)
    with pytest.raises(UnsupportedTrees, match="Pass the table X"):
        read_trees(model)
    assert read_checked(model, X).features[-1].levels is None


class Clipped(DecisionTreeRegressor):
    def predict(self, X):
        return super().predict(X).clip(max=100)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (LinearRegression(), "LinearRegression"),
        (sk.AdaBoostRegressor(n_estimators=2), "AdaBoostRegressor"),
        (sk.BaggingRegressor(LinearRegression()), "BaggingRegressor"),
        (sk.GradientBoostingRegressor(init=LinearRegression(), n_estimators=2), "no constant"),
        (Clipped(), "predict of its own"),
        (make_pipeline(PCA(), DecisionTreeRegressor()), "PCA"),
        (clone(MODELS["lightgbm"]).set_params(linear_tree=True), "linear_tree"),
        (xgb.XGBRegressor(booster="gblinear", n_estimators=2), "gblinear"),
        (CatBoostRegressor(cat_features=["codes"], **CAT), "target statistics"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("ignore:.*gblinear. is deprecated")
def test_what_cannot_be_read_is_named(zoo, model, cause):
    X = zoo.table("complete").astype({"codes": int})
    with pytest.raises(UnsupportedTrees, match=cause):
        read_trees(zoo.fit(model, X))


@pytest.mark.parametrize("name", MODELS)
def test_an_unfitted_model_cannot_be_read(name):
    with pytest.raises(NotFittedError, match="not fitted"):
        read_trees(MODELS[name])


def test_a_layout_that_a_new_release_has_changed_is_only_unsupported(zoo):
    model = zoo.fit(clone(MODELS["hist"]), zoo.table())
    del model._baseline_prediction
    with pytest.raises(UnsupportedTrees, match="_baseline_prediction"):
        read_trees(model)


def test_models_loaded_from_files_are_read(zoo, tmp_path):
    X, path = zoo.table("categories"), str(tmp_path / "model.json")
    zoo.fit(clone(MODELS["lightgbm"]), X).booster_.save_model(path)
    assert read_checked(lgb.Booster(model_file=path)).ensemble.n_trees == 5
    zoo.fit(clone(MODELS["xgboost"]), X).get_booster().save_model(path)
    assert read_checked(xgb.Booster(model_file=path)).ensemble.n_trees == 5
    zoo.fit(clone(MODELS["catboost"]), zoo.table()).save_model(path)
    assert read_checked(CatBoostRegressor().load_model(path)).ensemble.n_trees == 5


def test_a_forest_keeps_each_trees_own_values_and_row_counts(zoo):
    X = zoo.table()
    model = zoo.fit(sk.RandomForestClassifier(3, min_samples_leaf=9), X, "three")
    ensemble = pickle.loads(pickle.dumps(read_trees(model))).ensemble
    leaves = ensemble.leaves(X.to_numpy())[:, 2] - ensemble.roots[2]
    member = model.estimators_[2]
    np.testing.assert_array_equal(ensemble.own_value[2][leaves], member.predict_proba(X.to_numpy()))
    assert ensemble.count[2][0] == len(set(model.estimators_samples_[2]))


def misread(monkeypatch, position, value, other):
    """From now on, the trees take `value` in one of the user's columns for `other`."""
    encode = TreeModel.encode

    def mistaken(self, at, values):
        if at == position:
            values = pd.Series(values).reset_index(drop=True)
            values = values.mask(values.isna() if pd.isna(value) else values == value, other)
        return encode(self, at, values)

    monkeypatch.setattr(TreeModel, "encode", mistaken)


def with_rare_value(value, dtype):
    """A wide table whose last column has `value` in three rows, where y is far off."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(900, 24))).add_prefix("x")
    common = random.integers(0, 30, len(X)).astype(float)
    is_rare = np.isin(X.index, [401, 402, 403])
    column = pd.Series(np.where(is_rare, value, common))
    if dtype == "category":
        column = column.map(lambda number: str(int(number)), na_action="ignore")
    X["last"] = column.astype(dtype)
    return X, X["x0"] + 50 * is_rare


def stumps():
    return sk.HistGradientBoostingRegressor(max_iter=3, max_depth=1, min_samples_leaf=1)


def level_stumps(**settings):
    return clone(MODELS["xgboost"]).set_params(max_depth=1, max_cat_to_onehot=99, **settings)


def one_hot_tree():
    steps = make_column_transformer((OneHotEncoder(), ["last"]), remainder="passthrough")
    return make_pipeline(steps, DecisionTreeRegressor(max_depth=3))


RARE = {
    "a level": (77, "category", level_stumps),
    "a code": (77, int, one_hot_tree),
    "a native code": (77, int, lambda: level_stumps(feature_types=["q"] * 24 + ["c"])),
    "a missing level": (np.nan, "category", level_stumps),
    "a missing number": (np.nan, float, stumps),
    "a missing integer": (np.nan, "Int64", stumps),
    "infinity": (np.inf, float, stumps),
    "minus infinity": (-np.inf, float, stumps),
    "infinity in float32": (np.inf, np.float32, stumps),
    "infinity in a nullable column": (np.inf, "Float64", stumps),
}


@pytest.mark.parametrize("name", RARE)
def test_a_misreading_of_one_rare_value_is_caught_by_every_method(name, monkeypatch):
    value, dtype, build = RARE[name]
    X, y = with_rare_value(value, dtype)
    model = plain.fitted(build(), X, y)
    value, usual = X["last"][401], X["last"].iloc[:30].tolist()
    calls = [
        lambda: il.partial_dependence(model, X, "x0", grid=2, engine="trees"),
        lambda: il.permutation_importance(model, X, y, features=["x0"], engine="trees"),
        lambda: il.tree_rules(model, X),
        lambda: il.tree_contributions(model, X),
        lambda: il.ice(model, X[:99], "last", grid={"last": [*usual, value]}, engine="trees"),
    ]
    assert calls[0]().engine == "trees"
    misread(monkeypatch, 24, value, usual[0])
    for call in calls:
        with pytest.raises(ValueError, match="differ from the model's own output"):
            call()


def test_infinity_is_checked_in_a_nullable_column_with_many_gaps(monkeypatch):
    X, y = with_rare_value(np.inf, "Float64")
    X.loc[:40, "last"] = None
    model = stumps().fit(X, y)
    misread(monkeypatch, 24, np.inf, 15)
    with pytest.raises(ValueError, match="differ from the model's own output"):
        il.partial_dependence(model, X, "x0", grid=2, engine="trees")


@pytest.mark.parametrize("row", [1, 450, 898])
def test_contributions_are_checked_on_every_row(row, monkeypatch):
    X, y = with_rare_value(0, float)
    model = DecisionTreeRegressor().fit(X, y)
    misread(monkeypatch, 0, X["x0"][row], X["x0"][row] + 0.5)
    assert len(il.tree_contributions(model, X.drop(index=row)).values) == len(X) - 1
    with pytest.raises(ValueError, match="differ from the model's own output"):
        il.tree_contributions(model, X)


def test_a_large_output_does_not_hide_a_misreading_of_a_small_one(monkeypatch):
    X, y = plain.table()
    model = clone(MODELS["xgboost"]).fit(X, np.column_stack([1e7 + X["b"], y]))
    misread(monkeypatch, 0, X["a"].max(), X["a"].min())
    with pytest.raises(ValueError, match="differ from the model's own output"):
        il.tree_contributions(model, X, target=1)
