"""Each reader against its library's own output, on the values where they could differ."""

import warnings

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from catboost import CatBoost, CatBoostClassifier, CatBoostRegressor
from sklearn import ensemble as sk
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from interp_lib.models.adapters import as_model
from interp_lib.models.tables import prepare
from interp_lib.trees.ensemble import LEAF, NUMERIC, UnsupportedTrees
from interp_lib.trees.tree_model import outline_of, reader_of
from tests.trees.reading import margins, read_checked, read_trees, tolerance

SPECIAL = [0.0, -0.0, 1e-35, -1e-35, 1e-45, -1e-46, -0.5, -1, 0.5, 1.5, 3, 41, 1e9, -1e30]


def near(points):
    """Each point, and its neighbours in float64 and in float32."""
    points = points[np.abs(points) < 1e38]
    found = []
    for at in (points, points.astype(np.float32)):
        found += [at, np.nextafter(at, np.inf), np.nextafter(at, -np.inf)]
    return np.concatenate(found)


def hard_rows(trees, X, missing, unseen, n=1500):
    rng = np.random.default_rng(2)
    rows = X.iloc[rng.integers(len(X), size=n)].reset_index(drop=True)
    for position, (name, column) in enumerate(X.items()):
        if column.dtype == float:
            own = np.isin(trees.ensemble.feature, np.flatnonzero(trees.sources == position))
            at = near(np.append(trees.ensemble.threshold[own], 1.0))
            values = np.where(rng.random(n) < 0.7, rng.choice(at, n), rng.choice(SPECIAL, n))
            values[missing & (rng.random(n) < 0.1)] = np.nan
            rows[name] = np.where(rng.random(n) < 0.6, values, rows[name])
        elif isinstance(column.dtype, pd.CategoricalDtype):
            levels = column.cat.categories.tolist()[::-1]
            levels += [levels[0] * 9] * unseen
            codes = rng.integers(-1 if missing else 0, len(levels), n)
            rows[name] = pd.Categorical.from_codes(codes, levels, column.cat.ordered)
    return rows


def assert_well_formed(trees):
    e = trees.ensemble
    splits = np.flatnonzero(e.feature != LEAF)
    children = np.concatenate([e.left[splits], e.right[splits]])
    assert (children > np.tile(splits, 2)).all()
    assert sorted([*children, *e.roots[:-1]]) == list(range(e.roots[-1]))
    assert (e.category_start[e.feature == LEAF] == NUMERIC).all()
    assert e.cover[e.feature == LEAF].sum() > 0
    for dtype, arrays in {
        np.int32: [e.roots, e.tree_output, e.feature, e.category_start, e.left, e.right],
        np.float64: [e.threshold, e.value, e.cover, e.bias],
        np.bool_: [e.missing_left, e.category_left],
    }.items():
        assert all(array.dtype == dtype and array.flags.c_contiguous for array in arrays)


def assert_agrees(model, X, *, missing=True, unseen=True, raw=True, rows=None):
    rows = hard_rows(read_trees(model, X), X, missing, unseen) if rows is None else rows
    trees = read_trees(model, rows)
    assert_well_formed(trees)
    for response in ["probability", "raw"][: 1 + raw]:
        predictor, table = prepare(model, rows, None, response, None)
        found = predictor.from_margins(margins(trees, table))
        expected = predictor.outputs(table.native())
        np.testing.assert_allclose(found, expected, rtol=tolerance(model), atol=tolerance(model))
    read_checked(model, X)
    assert outline_of(as_model(model)).trees >= trees.ensemble.n_trees
    return trees


def cases(*rows):
    return pytest.mark.parametrize(
        ("task", "options"), rows, ids=lambda value: str(value).partition(" at 0x")[0]
    )


def choose(task, regressor, classifier):
    return classifier if task in ("two", "three") else regressor


FORESTS = {
    "tree": (DecisionTreeRegressor, DecisionTreeClassifier),
    "forest": (sk.RandomForestRegressor, sk.RandomForestClassifier),
    "extra": (sk.ExtraTreesRegressor, sk.ExtraTreesClassifier),
    "bagged": (sk.BaggingRegressor, sk.BaggingClassifier),
}


def forest(kind, task, **options):
    options |= {} if kind == "tree" else {"n_estimators": 7}
    return choose(task, *FORESTS[kind])(random_state=0, max_features=0.8, **options)


@pytest.mark.parametrize("task", ["number", "pair", "two", "three"])
@pytest.mark.parametrize("kind", FORESTS)
def test_trees_and_forests_agree(zoo, kind, task):
    X = zoo.table()
    model = zoo.fit(forest(kind, task), X, task)
    assert_agrees(model, X, raw=False)
    read_checked(model)


@pytest.mark.parametrize("task", ["number", "two"])
@pytest.mark.parametrize("kind", ["tree", "forest", "extra"])
def test_native_categories_of_forests_agree(zoo, kind, task):
    if "categorical_features" not in forest(kind, task).get_params():
        pytest.skip("scikit-learn has categorical splits in these trees from 1.10")
    X = zoo.table("categories")
    model = zoo.fit(forest(kind, task, categorical_features=["town", "size", "codes"]), X, task)
    assert assert_agrees(model, X, raw=False).ensemble.category_left.any()
    read_checked(model)


@cases(
    ("number", {}),
    ("number", {"init": "zero", "loss": "huber"}),
    ("number", {"n_estimators": 99, "n_iter_no_change": 1, "tol": 0.1}),
    ("two", {}),
    ("two", {"loss": "exponential"}),
    ("three", {"subsample": 0.5}),
)
def test_gradient_boosting_agrees(zoo, task, options):
    X = zoo.table("complete")
    kind = choose(task, sk.GradientBoostingRegressor, sk.GradientBoostingClassifier)
    model = zoo.fit(kind(**{"n_estimators": 8, "random_state": 0} | options), X, task)
    assert_agrees(model, X, missing=False)
    read_checked(model)


@pytest.mark.parametrize("table", ["complete", "categories"])
@cases(
    ("number", {}),
    ("number", {"early_stopping": True, "n_iter_no_change": 1, "tol": 0.1}),
    ("number", {"min_samples_leaf": 500}),
    ("positive", {"loss": "poisson"}),
    ("positive", {"loss": "gamma"}),
    ("two", {}),
    ("three", {}),
)
def test_hist_gradient_boosting_agrees(zoo, table, task, options):
    X = zoo.table(table)
    kind = choose(task, sk.HistGradientBoostingRegressor, sk.HistGradientBoostingClassifier)
    named = ["town", "size", "codes"] if table == "categories" else None
    options = {"max_iter": 8, "min_samples_leaf": 5, "random_state": 0} | options
    model = zoo.fit(kind(categorical_features=named, **options), X, task)
    assert_agrees(model, X)
    read_checked(model)


def light(task="number", **options):
    small = {"min_child_samples": 4, "min_data_per_group": 2, "cat_smooth": 1, "n_estimators": 8}
    return choose(task, lgb.LGBMRegressor, lgb.LGBMClassifier)(
        verbose=-1, n_jobs=1, **small | options
    )


RF_MODE = {"boosting_type": "rf", "subsample": 0.6, "subsample_freq": 1}


@pytest.mark.parametrize("table", ["complete", "categories"])
@cases(
    ("number", {}),
    ("number", {"zero_as_missing": True}),
    ("number", {"use_missing": False}),
    ("number", {"reg_sqrt": True}),
    ("number", {"boosting_type": "dart", "skip_drop": 0, "drop_rate": 0.5}),
    ("number", {"min_child_samples": 500}),
    ("number", {"objective": "quantile"}),
    ("number", {"objective": lambda y, fit: (fit - y, np.ones(len(y)))}),
    ("number", RF_MODE),
    ("three", RF_MODE),
    ("positive", {"objective": "poisson"}),
    ("positive", {"objective": "tweedie"}),
    ("two", {"sigmoid": 0.3}),
    ("three", {}),
    ("three", {"objective": "multiclassova", "sigmoid": 2}),
)
def test_lightgbm_agrees(zoo, table, task, options):
    X = zoo.table(table)
    model = zoo.fit(light(task, **options), X, task)
    assert_agrees(model, X)
    assert_agrees(model.booster_, X)


def test_lightgbm_reads_numbers_declared_as_categories(zoo):
    X = zoo.table()
    model = zoo.fit(light(), X, categorical_feature=["codes", "whole"])
    assert assert_agrees(model, X).features[4].levels == [0, 1, 2, 5, 40, 70]
    read_checked(model)


def test_lightgbm_rounds_an_array_of_large_integers_to_float32():
    X = 2**26 + np.arange(200).reshape(-1, 1)
    model = light().fit(X.astype(float), np.sin(np.arange(200)))
    with warnings.catch_warnings(action="ignore"):
        assert_agrees(model, X, rows=X)


def extreme(task="number", **options):
    return choose(task, xgb.XGBRegressor, xgb.XGBClassifier)(
        **{"n_estimators": 8, "n_jobs": 1, "enable_categorical": True} | options
    )


@pytest.mark.parametrize("table", ["complete", "categories"])
@cases(
    ("number", {}),
    ("number", {"booster": "dart", "rate_drop": 0.5}),
    ("number", {"missing": -1}),
    ("number", {"missing": 0.5, "max_cat_to_onehot": 99}),
    ("number", {"gamma": 1e9}),
    ("number", {"num_parallel_tree": 3, "subsample": 0.6}),
    ("number", {"grow_policy": "lossguide", "max_leaves": 9, "tree_method": "approx"}),
    ("number", {"objective": "reg:quantileerror", "quantile_alpha": 0.2}),
    ("pair", {}),
    ("pair", {"multi_strategy": "multi_output_tree"}),
    ("positive", {"objective": "count:poisson"}),
    ("positive", {"objective": "reg:gamma"}),
    ("two", {"scale_pos_weight": 3}),
    ("two", {"objective": "binary:logitraw"}),
    ("three", {}),
    ("three", {"objective": "multi:softmax", "base_score": 0.3}),
    ("three", {"multi_strategy": "multi_output_tree"}),
)
def test_xgboost_agrees(zoo, table, task, options):
    X = zoo.table("missing" if "multi_strategy" in options and table != "complete" else table)
    model = zoo.fit(extreme(task, **options), X, task)
    assert_agrees(model, X, unseen=False)
    assert_agrees(model.get_booster(), X, unseen=False)
    read_checked(model)


def test_xgboost_with_zero_for_missing_also_hides_the_first_category(zoo):
    X = zoo.table("categories")
    model = zoo.fit(extreme(missing=0), X)
    assert_agrees(model, X, rows=X)
    X["town"] = X["town"].cat.reorder_categories(list("pqrstuv"))
    with pytest.raises(UnsupportedTrees, match="another order"):
        read_trees(model, X)


def test_xgboost_drops_the_nodes_that_pruning_cut_off(zoo):
    X = zoo.table()
    assert_agrees(zoo.fit(extreme(tree_method="exact", gamma=5, enable_categorical=False), X), X)


def test_xgboost_reads_numbers_declared_as_categories(zoo):
    X = zoo.table()
    model = extreme(feature_types=[*"qqqqc"]).fit(X.to_numpy(), zoo.target(X))
    rows = hard_rows(read_trees(model), X, missing=True, unseen=True).to_numpy()
    assert assert_agrees(model, X.to_numpy(), rows=rows).ensemble.category_left.any()
    read_checked(model)


def test_xgboost_reads_category_names_that_are_not_ascii(zoo):
    X = zoo.table("categories")
    X["town"] = X["town"].cat.rename_categories(
        ["東京都", "大阪府", "北京市", "é", "上海", "ab", "c"]
    )
    assert_agrees(zoo.fit(extreme(), X), X, rows=X)


def cat(task="number", kind=None, **options):
    options = {"iterations": 8, "depth": 4, "learning_rate": 0.3, "one_hot_max_size": 20} | options
    options |= {"verbose": 0, "thread_count": 1, "allow_writing_files": False}
    return kind(options) if kind else choose(task, CatBoostRegressor, CatBoostClassifier)(**options)


@pytest.mark.parametrize("policy", ["SymmetricTree", "Depthwise", "Lossguide"])
@cases(
    ("number", {}),
    ("number", {"nan_mode": "Max", "min_data_in_leaf": 30}),
    ("number", {"depth": 0}),
    ("pair", {"loss_function": "MultiRMSE"}),
    ("positive", {"loss_function": "Poisson"}),
    ("positive", {"loss_function": "Tweedie:variance_power=1.5"}),
    ("positive", {"loss_function": "Poisson", "kind": CatBoost}),
    ("two", {}),
    ("two", {"loss_function": "Logloss", "kind": CatBoost}),
    ("three", {}),
    ("three", {"loss_function": "MultiClassOneVsAll"}),
)
def test_catboost_agrees(zoo, policy, task, options):
    X = zoo.table()
    assert_agrees(zoo.fit(cat(task, grow_policy=policy, **options), X, task), X)


@pytest.mark.parametrize("policy", ["SymmetricTree", "Depthwise"])
@pytest.mark.parametrize("dtype", ["int64", "Int64", "str", "category"])
def test_catboost_reads_one_hot_categories_with_scale_and_bias(zoo, policy, dtype):
    X = zoo.table("categories").dropna(subset="town")
    X = X.assign(codes=X["codes"].astype(int).astype(dtype), sign=X["sign"] > 0)
    X["town"] = X["town"].cat.rename_categories({"p": "東京", "q": "a long name " * 9})
    model = zoo.fit(cat(grow_policy=policy, cat_features=["town", "size", "codes", "sign"]), X)
    model.set_scale_and_bias(0.7, [3.0])
    assert assert_agrees(model, X, missing=False).ensemble.category_left.any()
    read_checked(model)


def test_early_stopping_is_read_as_each_library_predicts(zoo):
    X, other = zoo.table(), zoo.table(seed=5)
    watch = [(other, zoo.target(other))]
    many = {"n_estimators": 60, "learning_rate": 0.9}
    stopped = zoo.fit(extreme(early_stopping_rounds=4, **many), X, eval_set=watch, verbose=False)
    used = assert_agrees(stopped, X).ensemble.n_trees
    assert assert_agrees(stopped.get_booster(), X).ensemble.n_trees == used + 4

    data = lgb.Dataset(X, zoo.target(X))
    booster = lgb.train(
        {"verbose": -1, "learning_rate": 0.9, "early_stopping_round": 4},
        data,
        valid_sets=[data.create_valid(*watch[0])],
        keep_training_booster=True,
    )
    assert assert_agrees(booster, X).ensemble.n_trees == booster.num_trees() - 4
    model = zoo.fit(cat(iterations=60, learning_rate=0.9), X, eval_set=watch)
    assert assert_agrees(model, X).ensemble.n_trees < 60


FINALS = [forest("forest", "number"), light(), extreme(), cat()]


@pytest.mark.parametrize("sparse_threshold", [0, 1])
@pytest.mark.parametrize("final", FINALS, ids=lambda final: type(final).__name__)
def test_trees_behind_a_search_and_a_pipeline_agree(zoo, final, sparse_threshold):
    X = zoo.table("categories").astype({"zeros": "float32"})
    steps = make_column_transformer(
        (make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), ["zeros"]),
        (OneHotEncoder(handle_unknown="ignore"), ["town", "codes"]),
        (OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), ["size"]),
        ("passthrough", ["whole"]),
        sparse_threshold=sparse_threshold,
    )
    model = zoo.fit(GridSearchCV(make_pipeline(steps, clone(final)), {}, cv=2), X)
    assert_agrees(model, X, missing=not sparse_threshold)
    read_checked(model)


@pytest.mark.parametrize("final", [light(), extreme()], ids=lambda final: type(final).__name__)
def test_categories_pass_through_a_pipeline_that_gives_frames(zoo, final):
    X = zoo.table("categories").drop(columns="size")
    steps = make_column_transformer((StandardScaler(), ["wide"]), remainder="passthrough")
    model = zoo.fit(make_pipeline(steps.set_output(transform="pandas"), clone(final)), X)
    assert assert_agrees(model, X, unseen=False).ensemble.category_left.any()
    read_checked(model)


@pytest.mark.parametrize(
    "model",
    [*FINALS, forest("bagged", "number"), sk.HistGradientBoostingRegressor(max_iter=8)],
    ids=lambda model: type(model).__name__,
)
def test_the_one_column_that_matters_has_most_of_the_gain(zoo, model):
    X = zoo.table()
    if isinstance(model, sk.HistGradientBoostingRegressor):
        model = clone(model).set_params(categorical_features=["codes"])
    read = as_model(clone(model).fit(X, X["sign"]))
    with reader_of(read) as reader:
        gains = reader.gains(read.estimator).mean(axis=0)
    assert len(gains) == 5
    assert gains[2] > gains.sum() / 2
