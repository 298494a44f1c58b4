import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier
from sklearn import inspection, metrics
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    GradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

import interp_lib as il

BRIER = "neg_brier_score"
QUIET = {"verbose": 0, "allow_writing_files": False, "thread_count": 1}


def assert_as_in_scikit_learn(
    model, X, y, scoring=None, *, ours=None, default=None, atol=1e-9, **options
):
    """`default` is the scoring that scikit-learn needs to do what we do with none."""
    expected = inspection.permutation_importance(
        model, X, y, scoring=scoring or default, n_repeats=2, random_state=3
    )
    result = il.permutation_importance(
        ours or model, X, y, scoring=scoring, n_repeats=2, random_state=3, **options
    )
    np.testing.assert_allclose(result.repeats.loc[X.columns], expected.importances, atol=atol)
    np.testing.assert_allclose(result.table["std"][X.columns], expected.importances_std, atol=atol)
    assert result.baseline == pytest.approx(
        metrics.check_scoring(model, scoring or default)(model, X, y), abs=atol
    )


@pytest.mark.parametrize("outputs", [1, 2])
@pytest.mark.parametrize(
    "scoring",
    [
        None,
        "neg_mean_squared_error",
        "neg_root_mean_squared_error",
        "neg_mean_absolute_error",
        "explained_variance",
        metrics.make_scorer(metrics.mean_pinball_loss, alpha=0.9, greater_is_better=False),
        lambda model, X, y: -np.abs((model.predict(X) - y).T * X["a"].to_numpy()).sum(),
    ],
)
def test_a_regressor_gets_the_numbers_of_scikit_learn(data, scoring, outputs):
    X, targets = data
    y = targets["number"] if outputs == 1 else np.c_[targets["number"], 5 * X["b"] ** 2]
    assert_as_in_scikit_learn(Ridge().fit(X, y), X, y, scoring)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        RandomForestClassifier(4, random_state=0),
        GradientBoostingClassifier(n_estimators=5, min_samples_leaf=25),
        LGBMClassifier(n_estimators=4, verbose=-1, n_jobs=1),
        CatBoostClassifier(4, **QUIET),
        KNeighborsClassifier(4),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize(
    ("target", "scorings"),
    [
        ("two", ["accuracy", "neg_log_loss", "roc_auc", "balanced_accuracy"]),
        ("three", ["accuracy", "neg_log_loss", "f1_macro", "roc_auc_ovr"]),
    ],
)
def test_a_classifier_gets_the_numbers_of_scikit_learn(data, model, target, scorings):
    X, y = data[0], data[1][target]
    model.fit(X[:120], y[:120])
    for scoring in scorings:
        assert_as_in_scikit_learn(model, X[120:], y[120:], scoring)


@pytest.mark.parametrize("scoring", [None, "neg_log_loss", "neg_brier_score"])
def test_single_precision_probabilities_are_scored_as_scikit_learn_does(data, scoring):
    X, y = data[0], data[1]["three"] // 10
    model = XGBClassifier(n_estimators=5, n_jobs=1).fit(X, y)
    assert_as_in_scikit_learn(model, X, y, scoring, default=BRIER, atol=1e-5)


class Cautious(RandomForestClassifier):
    def predict(self, X):
        return self.classes_[(self.predict_proba(X)[:, 1] > 0.9).astype(int)]


@pytest.mark.parametrize(
    "model",
    [
        FixedThresholdClassifier(LogisticRegression(), threshold=0.9),
        Cautious(5, random_state=0),
        DummyClassifier(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_the_default_is_of_probabilities_and_accuracy_of_the_models_own_labels(data, model):
    X, y = data[0], data[1]["two"]
    brier = metrics.make_scorer(
        metrics.brier_score_loss,
        greater_is_better=False,
        response_method="predict_proba",
        pos_label="yes",
    )
    assert_as_in_scikit_learn(model.fit(X, y), X, y, default=brier)
    assert_as_in_scikit_learn(model, X, y, "accuracy")


@pytest.mark.parametrize(
    "model",
    [
        SVC(),
        GridSearchCV(LogisticRegression(), {}, scoring="neg_log_loss", cv=2),
        GridSearchCV(SVC(), {"C": [1]}, scoring=["accuracy", "roc_auc"], refit="roc_auc", cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_search_or_a_model_without_probabilities_keeps_its_own_score(data, model):
    X, y = data[0], data[1]["two"]
    assert_as_in_scikit_learn(model.fit(X, y), X, y)


def test_catboosts_probability_threshold_decides_its_labels(data):
    X, y = data[0], data[1]["two"]
    model = CatBoostClassifier(10, **QUIET).fit(X, y)
    model.set_probability_threshold(0.8)
    assert_as_in_scikit_learn(model, X, y, "accuracy")


def test_a_score_of_the_models_own_making_is_called(data):
    X, y = data[0], np.exp(data[1]["number"] / 3)
    assert_as_in_scikit_learn(make_pipeline(StandardScaler(), PoissonRegressor()).fit(X, y), X, y)


def test_a_classifier_of_several_targets_is_scored_by_its_own_method(data):
    X, y = data[0], (data[0][["a", "b"]] > 0).to_numpy()
    assert_as_in_scikit_learn(KNeighborsClassifier().fit(X, y), X, y)


@pytest.mark.parametrize("scoring", [None, "accuracy", "neg_log_loss", "f1", "roc_auc"])
def test_boosters_formulas_and_functions_count_as_classifiers(data, scoring):
    X, y = data[0], (data[1]["number"] > 0).astype(int)
    model = LGBMClassifier(n_estimators=5, verbose=-1, n_jobs=1).fit(X, y)
    for ours in (model.booster_, model.predict_proba, lambda X: model.predict_proba(X)[:, 1]):
        assert_as_in_scikit_learn(model, X, y, scoring, ours=ours, default=BRIER)
    formula = smf.logit("y ~ a + b + noise", X.assign(y=y)).fit(disp=0)
    same = LogisticRegression().fit(X, y)
    same.intercept_[0], *same.coef_[0] = formula.params
    assert_as_in_scikit_learn(same, X, y, scoring, ours=formula, default=BRIER)


@pytest.mark.parametrize("target", ["number", "two", "three"])
def test_a_function_gets_r2_for_numbers_and_accuracy_for_labels(data, target):
    X, y = data[0], data[1][target]
    model = (Ridge() if target == "number" else LogisticRegression()).fit(X, y)
    assert_as_in_scikit_learn(model, X, y, ours=lambda X: model.predict(X))


def test_a_group_moves_by_one_shuffle_of_the_rows(data):
    X = data[0].assign(twin=data[0]["a"])
    result = il.permutation_importance(
        lambda X: X["a"] - X["twin"] + X["b"], X, X["b"], features=["a", ["a", "twin"], ["a", "b"]]
    )
    assert result.table.loc["a + twin", ["mean", "std", "ci_low", "ci_high"]].tolist() == [0] * 4
    assert result.table["mean"]["a + b"] > result.table["mean"]["a"] > 1
    assert result.groups["a + b"] == ["a", "b"]


def test_a_feature_scores_the_same_whatever_else_is_asked_for(data):
    X, y = data[0], data[1]["number"]
    model = Ridge().fit(X, y)
    whole = il.permutation_importance(model, X, y).repeats.loc["b"]
    for options in ({"features": "b"}, {"features": {"b": "b", "all": X.columns}}, {"n_jobs": 2}):
        part = il.permutation_importance(model, X, y, **options)
        np.testing.assert_allclose(part.repeats.loc["b"], whole, rtol=1e-12)


def test_any_table_and_any_order_of_columns_or_of_y_give_the_same(data):
    X, y = (part.rename(index="row {}".format) for part in (data[0], data[1]["number"]))
    model = Ridge().fit(X, y)
    expected = il.permutation_importance(model, X, y).table
    for table, truth in [(X.iloc[:, ::-1], y[::-1]), (pl.from_pandas(X), y), (X.to_numpy(), y)]:
        pd.testing.assert_frame_equal(
            il.permutation_importance(model, table, truth).table, expected
        )


@pytest.mark.parametrize("scoring", [None, lambda model, X, y: -np.abs(model(X) - y).mean()])
def test_dtypes_survive_the_shuffle_and_the_table_is_unchanged(mixed, scoring):
    X, y = mixed
    X = X.astype({"count": "Int64"}).assign(day=pd.date_range("2020", periods=200, tz="UTC"))
    before = X.copy()

    def model(table):
        assert table.dtypes.equals(before.dtypes)
        assert list(table["kind"].cat.categories) == ["r", "p", "q"]
        return table["x"] + 3 * (table["kind"] == "q")

    result = il.permutation_importance(model, X, y, scoring=scoring)
    assert set(result.table.query("mean != 0").index) == {"kind", "x"}
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "model",
    [
        RandomForestRegressor(8, n_jobs=2, random_state=0),
        MLPRegressor(hidden_layer_sizes=(37,), max_iter=5, random_state=0),
        CatBoostRegressor(5, **QUIET),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_feature_that_the_model_never_uses_scores_exactly_zero(data, model):
    X, y = data[0][:239].astype("float32"), data[1]["number"][:239].astype("float32")
    model.fit(X.assign(noise=np.float32(0)), y)
    if isinstance(model, MLPRegressor):
        model.coefs_[0][2] = 0
    result = il.permutation_importance(model, X.assign(extra="text"), y, n_repeats=3)
    assert (result.repeats.loc[["noise", "extra"]] == 0).all(axis=None)
    assert (result.repeats.loc["a"] != 0).all()


def test_weights_act_like_repeating_the_rows():
    X = pd.DataFrame({"side": np.repeat([1.0, -1.0], 100), "x": np.tile([1.0, -1.0], 100)})
    weights = np.repeat([20, 1], 100)
    y, repeated = X.prod(axis=1), X.loc[X.index.repeat(weights)]

    def model(X):
        return X["side"] * X["x"]

    weighted = il.permutation_importance(model, X, y, sample_weight=weights, n_repeats=100)
    plain = il.permutation_importance(model, repeated, model(repeated), n_repeats=100)
    np.testing.assert_allclose(weighted.table["mean"], plain.table["mean"], rtol=0.06)


@pytest.mark.parametrize(
    "scoring",
    [
        "r2",
        "neg_root_mean_squared_error",
        "neg_mean_absolute_error",
        "accuracy",
        "neg_log_loss",
        "roc_auc",
    ],
)
def test_weights_enter_the_score_and_equal_ones_change_nothing(data, scoring):
    is_number = scoring == "r2" or scoring.endswith("error")
    X, y = data[0], data[1]["number" if is_number else "two"]
    model = (Ridge() if is_number else LogisticRegression()).fit(X, y)
    weights = np.random.default_rng(0).integers(0, 5, len(X))

    def run(weights):
        return il.permutation_importance(
            model, X, y, scoring=scoring, sample_weight=weights, n_repeats=2
        )

    expected = metrics.get_scorer(scoring)(model, X, y, sample_weight=weights)
    assert run(weights).baseline == pytest.approx(expected, abs=1e-12)
    np.testing.assert_allclose(run(np.full(len(X), 0.1)).repeats, run(None).repeats, atol=1e-12)


def test_memory_does_not_grow_with_the_repeats():
    X = np.random.default_rng(0).normal(size=(100_000, 2))

    def peak(n_repeats):
        tracemalloc.start()
        il.permutation_importance(lambda X: X[:, 0], X, X[:, 0], n_repeats=n_repeats)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2) * 1.2 > peak(12)


def test_the_result_pickles_and_states_its_facts(data):
    X, y = data[0], data[1]["two"]
    model = LogisticRegression().fit(X, y)
    result = il.permutation_importance(model, X, y, scoring="neg_log_loss", random_state=None)
    again = il.permutation_importance(
        model, X, y, scoring="neg_log_loss", random_state=result.random_state
    )
    assert repr(pickle.loads(pickle.dumps(result))) == repr(again)
    assert "rise in log loss" in repr(result) and "240 rows, 10 repeats" in repr(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": ["nois"]}, "Did you mean 'noise'"),
        ({"features": []}, "features is empty"),
        ({"features": ["a", ["a"]]}, "'a' twice"),
        ({"scoring": "log_loss"}, "Did you mean 'neg_log_loss'"),
        ({"scoring": metrics.accuracy_score}, "make_scorer"),
        ({"scoring": ["f1", "accuracy"]}, "once for each"),
        ({"scoring": "neg_log_loss"}, "CalibratedClassifierCV"),
        ({"scoring": lambda model, X, y: np.nan}, "came out as nan"),
        ({"n_repeats": 0}, "n_repeats"),
        ({"engine": "fast"}, "engine must be"),
        ({"y": np.zeros(240)}, "the model's classes are 'no', 'yes'"),
        ({"y": np.zeros(5)}, "each of the 240 rows"),
        ({"X": np.zeros((1, 3)), "y": ["no"]}, "nothing to shuffle"),
    ],
)
def test_bad_arguments_are_named(data, options, message):
    X, y = data[0], data[1]["two"]
    with pytest.raises((ValueError, TypeError), match=message):
        il.permutation_importance(SVC().fit(X, y), **{"X": X, "y": y} | options)


def test_a_score_that_does_not_exist_is_an_error(data):
    X, y = data[0], data[1]["number"]
    with pytest.raises(NotFittedError):
        il.permutation_importance(LinearRegression(), X, y)
    with pytest.raises(ValueError, match="R² is undefined"):
        il.permutation_importance(Ridge().fit(X, y), X, 0 * y)
    with pytest.raises(ValueError, match="y has 2 column"):
        il.permutation_importance(Ridge().fit(X, y), X, np.c_[y, y])
    with pytest.raises(ValueError, match="needs the model to return probabilities"):
        il.permutation_importance(lambda X: X["a"], X, y > 0, scoring="neg_log_loss")


@pytest.mark.parametrize("scoring", ["accuracy", "neg_log_loss", "roc_auc", "average_precision"])
@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(10, random_state=0),
        GradientBoostingClassifier(n_estimators=3, random_state=0),
        LGBMClassifier(n_estimators=4, verbose=-1, n_jobs=1),
    ],
    ids=lambda model: type(model).__name__,
)
def test_ties_break_alike_on_both_engines(data, model, scoring):
    X, y = data[0], data[1]["two"] == "yes"
    model.fit(X[:120], y[:120])
    trees, predict = (
        il.permutation_importance(
            model, X[120:], y[120:], scoring=scoring, n_repeats=3, engine=engine
        )
        for engine in ("trees", "predict")
    )
    assert (trees.engine, predict.engine) == ("trees", "predict")
    np.testing.assert_allclose(trees.repeats, predict.repeats, atol=1e-9)
