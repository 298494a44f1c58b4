"""The tree engine against the predict engine, which is itself tested against plain loops."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from interp_lib.engines import tree_grids, trees
from interp_lib.engines.predict import PredictEngine
from interp_lib.engines.trees import TreeEngine
from interp_lib.models.tables import prepare
from interp_lib.trees import tree_model
from tests.promises import loops
from tests.promises.zoo import QUIET_CATBOOST

NUMBERS = ["smooth", "gappy", "whole", "constant"]
LEVELS = ["few", "many"]


def random_table(rng):
    n_rows = rng.integers(70, 700)
    X = pd.DataFrame(
        {
            "smooth": rng.normal(size=n_rows),
            "few": pd.Categorical(rng.choice(list("abc"), n_rows)),
            "gappy": np.where(rng.random(n_rows) < 0.2, np.nan, rng.normal(size=n_rows).round(1)),
            "many": pd.Categorical(rng.integers(0, 90, n_rows).astype(str)),
            "whole": rng.integers(-3, 9, n_rows),
            "constant": 1.0,
        }
    )
    y = X["smooth"] * X["whole"] / 4 + X["gappy"].fillna(2) + rng.normal(size=n_rows) / 4
    return X, (y + (X["few"] == "b") + rng.normal(size=90)[X["many"].cat.codes]).to_numpy()


def encoded(encoder, estimator):
    numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    return make_pipeline(make_column_transformer((numbers, NUMBERS), (encoder, LEVELS)), estimator)


def random_model(family, classify, rng):
    kind = "Classifier" if classify else "Regressor"
    count, leaves = int(rng.integers(1, 8)), int(rng.choice([2, 9, 64, 200]))
    if family == "forest":
        forest = getattr(ensemble, f"RandomForest{kind}")(count, random_state=0)
        return encoded(OneHotEncoder(), forest)
    if family == "boosting":
        booster = getattr(ensemble, f"GradientBoosting{kind}")(n_estimators=count, random_state=0)
        return encoded(OrdinalEncoder(), booster)
    if family == "histogram":
        options = {"max_iter": count, "max_leaf_nodes": leaves, "min_samples_leaf": 1}
        return getattr(ensemble, f"HistGradientBoosting{kind}")(**options)
    if family == "LightGBM":
        options = {"min_child_samples": 1, "min_data_per_group": 1, "cat_smooth": 0, "verbose": -1}
        return getattr(lightgbm, f"LGBM{kind}")(n_estimators=count, num_leaves=leaves, **options)
    if family == "XGBoost":
        options = {"max_depth": leaves.bit_length(), "enable_categorical": True}
        return getattr(xgboost, f"XGB{kind}")(n_estimators=count, **options)
    options = {"cat_features": LEVELS, "one_hot_max_size": 100, **QUIET_CATBOOST}
    return getattr(catboost, f"CatBoost{kind}")(count, depth=leaves.bit_length(), **options)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "family", ["forest", "boosting", "histogram", "LightGBM", "XGBoost", "CatBoost"]
)
def test_both_engines_answer_every_question_alike(family, seed, monkeypatch):
    rng = np.random.default_rng([seed, len(family)])
    X, y = random_table(rng)
    n_classes = [0, 2, 3][seed % 3]
    model = random_model(family, n_classes, rng)
    with warnings.catch_warnings(action="ignore"):
        model.fit(X, pd.qcut(y, n_classes, labels=False) if n_classes else y)
    if seed % 2:
        monkeypatch.setattr(tree_grids, "BLOCK_ROWS", 129)
        monkeypatch.setattr(tree_grids, "TASK_NODES", 20)
        monkeypatch.setattr(trees, "BLOCK_CELLS", 5000)
        monkeypatch.setattr(trees, "SHUFFLED_NUMBERS", 2000)
    predictor, table = prepare(
        model,
        X,
        target=None,
        response="raw" if seed > 3 and family != "forest" else "probability",
        sample_weight=rng.integers(0, 4, len(X)) if seed in (0, 1, 5) else None,
    )

    def drawn(name, count):
        return X[name].take(rng.integers(len(X), size=count))

    first, second, third, fourth = rng.permutation(X.columns[:5])[:4]
    joint = {first: drawn(first, 3), fourth: drawn(fourth, 1), second: drawn(second, 4)}
    shuffles = [(names, rng.permutation(len(X))) for names in [[], *[[n] for n in X], [*X][:3]] * 2]
    questions = {
        "averages": [
            ([{name: drawn(name, rng.choice([1, 5, 70]))} for name in X],),
            ([joint | {third: drawn(third, 2)}],),
        ],
        "averages_at_rows": [([["few"], ["whole"], ["whole", "few"]],)],
        "curves": [(first, drawn(first, 66))],
        "outputs": [({first: drawn(first, len(X))},)],
        "shuffled": [(shuffles, len(shuffles), None)],
    }
    ours, plain = TreeEngine(predictor, table, {}, None, seed < 3), PredictEngine(predictor)
    tolerance = 1e-5 if family == "XGBoost" else 1e-9
    for question, askings in questions.items():
        for arguments in askings:
            answers = [getattr(engine, question)(table, *arguments) for engine in (ours, plain)]
            for actual, expected in zip(*answers, strict=True):
                assert np.abs(actual - expected).max() <= tolerance, question


@pytest.fixture(scope="module")
def numbers():
    X, y = random_table(np.random.default_rng(1))
    return X[NUMBERS], y


@pytest.fixture(scope="module")
def forest(numbers):
    return ensemble.RandomForestRegressor(20, random_state=0).fit(*numbers)


def test_a_grid_of_thousands_of_points_is_exact(forest, numbers):
    grid = {"smooth": np.random.default_rng(0).normal(size=3000)}
    ours, plain = (
        il.ice(forest, numbers[0][:5], "smooth", grid=grid, engine=engine).values
        for engine in ("trees", "predict")
    )
    np.testing.assert_allclose(ours, plain, rtol=0, atol=1e-9)


def test_out_of_bag_outputs_are_the_same_from_the_trees(forest, numbers):
    predictor, table = prepare(forest, numbers[0], None, "probability", None)
    rng = np.random.default_rng(0)
    left_out = rng.random((20, table.n_rows)) < 0.1
    shuffles = [(names, rng.permutation(table.n_rows)) for names in ([], NUMBERS[:2])]
    ours, plain = (
        list(engine.shuffled(table, shuffles, 2, left_out))
        for engine in (
            TreeEngine(predictor, table, {}, None, False),
            PredictEngine(predictor),
        )
    )
    np.testing.assert_allclose(ours, plain, rtol=0, atol=1e-9)


def test_one_engine_answers_for_other_rows_and_weights(forest, numbers):
    predictor, table = prepare(forest, numbers[0], None, "probability", None)
    part, grid = table.take(np.arange(5, 30)), {"whole": pd.Series([0, 4])}
    part.weights = np.arange(25.0)
    expected = loops.dependence(forest.predict, numbers[0][5:30], grid, part.weights)
    for engine in (TreeEngine(predictor, table, {}, None, True), PredictEngine(predictor)):
        np.testing.assert_allclose(engine.averages(part, [grid])[0][:, 0], expected)


def test_long_columns_that_need_no_encoding_give_the_same_answers(forest, numbers, monkeypatch):
    def answers():
        X, y = numbers[0].astype({"smooth": "float32"}), numbers[1]
        importance = il.permutation_importance(forest, X, y, n_repeats=1, engine="trees")
        return np.r_[importance.table["mean"], il.ice(forest, X, "whole", engine="trees").mean]

    copied = answers()
    monkeypatch.setattr(tree_model, "CHUNK_ROWS", 50)
    np.testing.assert_array_equal(answers(), copied)


def test_a_tree_of_one_leaf_is_flat(numbers):
    X, _ = numbers
    stump = DecisionTreeRegressor().fit(X, np.full(len(X), 3.0))
    np.testing.assert_allclose(il.ice(stump, X, "smooth", engine="trees").values, 3)
    np.testing.assert_allclose(il.main_effects(stump, X, engine="trees").table["prediction"], 3)


def test_a_model_refitted_in_place_gets_a_fresh_answer(numbers):
    X, y = numbers
    model = DecisionTreeRegressor(max_depth=3, random_state=0)
    before = il.partial_dependence(model.fit(X, y), X, "smooth", engine="trees")
    after = il.partial_dependence(model.fit(X, -2 * y), X, "smooth", engine="trees")
    np.testing.assert_allclose(after.values, -2 * before.values)


def test_threads_and_n_jobs_do_not_change_a_bit(forest, numbers):
    def run(n_jobs):
        options = {"engine": "trees", "n_jobs": n_jobs}
        effects = il.main_effects(forest, numbers[0], **options)
        importance = il.permutation_importance(forest, *numbers, n_repeats=2, **options)
        return np.r_[effects.table["prediction"], importance.table["mean"]]

    with ThreadPoolExecutor(4) as pool:
        for answer in pool.map(run, [None, 1, 2, 5, -1, -2]):
            np.testing.assert_array_equal(answer, run(1))


def test_what_the_trees_cannot_do_is_named(numbers):
    X, y = numbers
    mixed = make_pipeline(SimpleImputer(), PCA(2), DecisionTreeRegressor()).fit(X, y)
    with pytest.raises(ValueError, match="PCA"):
        il.ice(mixed, X, "smooth", engine="trees")
    with pytest.raises(ValueError, match="Expected a tree model"):
        il.ice(lambda X: X["smooth"], X, "smooth", engine="trees")


@pytest.mark.parametrize("engine", ["trees", "predict"])
def test_a_value_that_the_model_refuses_gets_no_number(forest, numbers, engine):
    with pytest.raises(ValueError, match="infinit"):
        il.ice(forest, numbers[0], "smooth", grid={"smooth": [*range(99), np.inf]}, engine=engine)
