"""The default score, and the class that an output stands for, are never guessed."""

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from catboost import CatBoostClassifier, CatBoostRanker, CatBoostRegressor
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier, RandomForestRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, Ridge
from sklearn.model_selection import GridSearchCV, KFold, RandomizedSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.miscmodels.ordinal_model import OrderedModel

import interp_lib as il
from tests import plain
from tests.promises import loops

X, Y = plain.table(150)
IS_HIGH = Y + np.random.default_rng(1).logistic(size=len(Y)) > 1
THIRDS = np.digitize(Y, [-1.5, 1.5])


def chance(X):
    return expit(3 * X["a"].to_numpy() + X["b"].to_numpy() - 1)


def chances(X):
    return softmax(np.outer(3 * X["a"] + X["b"], [-1, 0, 1]) + [0, 1.5, 0], axis=1)


class Network:
    """Like a Keras model: `predict` gives float32 with a column for each output unit."""

    def __init__(self, forward):
        self.forward = forward

    def fit(self, X, y):
        return self

    def predict(self, X, verbose=0):
        return np.float32(self.forward(X)).reshape(len(X), -1)

    def __call__(self, tensor):
        raise TypeError("This takes a tensor.")


OF_CHANCES = {
    None: lambda y, p: -metrics.brier_score_loss(y, p),
    "accuracy": lambda y, p: metrics.accuracy_score(y, p > 0.5),
    "f1": lambda y, p: metrics.f1_score(y, p > 0.5),
    "roc_auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "neg_log_loss": lambda y, p: -metrics.log_loss(y, p),
    "neg_brier_score": lambda y, p: -metrics.brier_score_loss(y, p),
    "neg_mean_squared_error": lambda y, p: -metrics.mean_squared_error(y, p),
}
LABELS = {
    "integers": 1 * IS_HIGH,
    "floats": np.float32(IS_HIGH),
    "booleans": IS_HIGH,
    "a column": 1 * IS_HIGH[:, None],
}


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("scoring", OF_CHANCES)
def test_a_networks_sigmoid_is_scored_against_zeros_and_ones(scoring, labels):
    score = lambda X: OF_CHANCES[scoring](1 * IS_HIGH, chance(X))  # noqa: E731
    model = Network(chance)
    plain.check_permutation(model, score, X, LABELS[labels], tolerance=1e-5, scoring=scoring)


OF_THIRDS = {
    None: lambda X: -metrics.brier_score_loss(THIRDS, chances(X)),
    "accuracy": lambda X: np.mean(chances(X).argmax(axis=1) == THIRDS),
}


def test_a_networks_softmax_and_its_regression_are_told_apart():
    for scoring, score in OF_THIRDS.items():
        plain.check_permutation(Network(chances), score, X, THIRDS, tolerance=1e-6, scoring=scoring)
    share = expit(Y)
    plain.check_permutation(Network(chance), plain.r2_of(chance, share), X, share, tolerance=1e-5)


def test_a_networks_logits_are_ranked_but_not_taken_for_probabilities():
    model = Network(lambda X: 3 * X["a"] + X["b"] - 1)
    area = lambda X: metrics.roc_auc_score(IS_HIGH, chance(X))  # noqa: E731
    plain.check_permutation(model, area, X, 1 * IS_HIGH, scoring="roc_auc")
    with pytest.raises(ValueError, match="probabilities"):
        il.permutation_importance(model, X, 1 * IS_HIGH, scoring="neg_log_loss")


@pytest.mark.parametrize("scoring", [None, "accuracy", "roc_auc", "neg_log_loss"])
@pytest.mark.parametrize(("low", "high"), [("no", "yes"), (1, 2), (-1, 1)])
def test_a_functions_probability_is_of_the_last_label_or_is_refused(low, high, scoring):
    score = lambda X: OF_CHANCES[scoring](1 * IS_HIGH, chance(X))  # noqa: E731
    plain.check_permutation(chance, score, X, np.where(IS_HIGH, high, low), scoring=scoring)
    with pytest.raises(ValueError, match="order"):
        il.permutation_importance(chance, X, np.where(IS_HIGH, low, high), scoring=scoring)


@pytest.mark.parametrize("labels", [(1, 2), (-1, 1)])
def test_a_functions_probability_gets_no_r2_against_two_other_numbers(labels):
    result = il.permutation_importance(chance, X, np.where(IS_HIGH, *labels[::-1]), n_repeats=1)
    plain.close(result.baseline, OF_CHANCES[None](IS_HIGH, chance(X)))


def test_a_functions_columns_are_not_matched_with_text_labels_by_luck():
    for scoring, score in OF_THIRDS.items():
        plain.check_permutation(
            chances, score, X, np.array(["p", "q", "r"])[THIRDS], scoring=scoring
        )
    for labels in [["low", "mid", "high"], ["q", "p", "r"]]:
        with pytest.raises(ValueError, match="order"):
            il.permutation_importance(chances, X, np.array(labels)[THIRDS])
    with pytest.raises(ValueError, match="classes"):
        il.permutation_importance(chances, X, np.where(IS_HIGH, "yes", "no"))


def test_a_bound_method_has_the_classes_of_its_owner():
    labels = np.array(["low", "mid", "high"])[THIRDS]
    model, rows = LogisticRegression().fit(X, labels), labels != "high"
    for method in [model.predict_proba, model.predict]:
        score = lambda X: model.score(X, labels[rows])  # noqa: E731
        plain.check_permutation(method, score, X[rows], labels[rows], scoring="accuracy")
    brier = lambda X: loops.brier(labels[rows], model.predict_proba(X), model.classes_)  # noqa: E731
    plain.check_permutation(model.predict_proba, brier, X[rows], labels[rows])


def worst_error(model, X, y):
    return -np.abs(model.predict(X) - y).max()


def search(kind=GridSearchCV, estimator=None, **settings):
    return kind(estimator or Ridge(), {"fit_intercept": [True]}, cv=2, **settings)


MAE = "neg_mean_absolute_error"
SEARCHES = {
    "a name": lambda: search(scoring=MAE),
    "a list": lambda: search(scoring=["r2", MAE], refit=MAE),
    "a mapping": lambda: search(scoring={"r2": MAE, "other": "r2"}, refit="r2"),
    "a scorer": lambda: search(
        scoring=metrics.make_scorer(metrics.mean_pinball_loss, alpha=0.9, greater_is_better=False)
    ),
    "a function": lambda: search(scoring=worst_error),
    "a function of several": lambda: search(
        scoring=lambda *given: {"worst": worst_error(*given), "zero": 0}, refit="worst"
    ),
    "a callable refit": lambda: search(scoring=MAE, refit=lambda results: 0),
    "at random": lambda: search(RandomizedSearchCV, scoring=MAE, n_iter=1),
    "ending a pipeline": lambda: make_pipeline(StandardScaler(), search(scoring=MAE)),
    "a function, ending a pipeline": lambda: make_pipeline(
        StandardScaler(), search(scoring=worst_error)
    ),
    "inside a search": lambda: GridSearchCV(search(scoring=MAE), {"cv": [2]}, cv=2),
}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_is_scored_by_its_own_score(name):
    model, folds = SEARCHES[name]().fit(X, Y), KFold(2)
    for given in [model, FrozenEstimator(model)]:
        plain.check_permutation(given, lambda X: model.score(X, Y), X, Y)
    result = il.drop_column_importance(model, X, Y, features=["a"], cv=folds)
    plain.close(result.baseline, cross_val_score(model, X, Y, cv=folds).mean())


@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss", "balanced_accuracy"])
def test_a_classifiers_search_is_scored_by_its_own_score(scoring):
    labels = np.where(IS_HIGH, "high", "low")
    for model in [
        search(estimator=LogisticRegression(), scoring=scoring),
        LogisticRegressionCV(cv=2, scoring=scoring),
    ]:
        plain.fitted(model, X, labels)
        plain.check_permutation(model, lambda X, model=model: model.score(X, labels), X, labels)


TIMES, GROUPS = np.exp(-Y / 3), np.arange(len(X)) // 10
NO_ESTIMATES = {
    "XGBoost Cox": lambda: xgb.XGBRegressor(objective="survival:cox", n_estimators=3).fit(X, TIMES),
    "CatBoost Cox": lambda: CatBoostRegressor(3, loss_function="Cox", **plain.CATBOOST).fit(
        X, TIMES
    ),
    "XGBoost ranks": lambda: xgb.XGBRegressor(objective="rank:pairwise", n_estimators=3).fit(
        X, THIRDS
    ),
    "LightGBM ranks": lambda: lgb.LGBMRanker(n_estimators=3, **plain.LIGHTGBM).fit(
        X, THIRDS, group=np.bincount(GROUPS)
    ),
    "CatBoost ranks": lambda: CatBoostRanker(3, **plain.CATBOOST).fit(X, THIRDS, group_id=GROUPS),
}


@pytest.mark.parametrize("name", NO_ESTIMATES)
def test_outputs_that_do_not_estimate_y_need_a_scorer_of_ones_own(name):
    model = NO_ESTIMATES[name]()
    for given in [model, make_pipeline("passthrough", model)]:
        for scoring in [None, "r2", MAE]:
            with pytest.raises(ValueError, match="scoring"):
                il.permutation_importance(given, X, TIMES, scoring=scoring)
    scorer = lambda model, X, y: pd.Series(model.predict(X)).corr(pd.Series(y))  # noqa: E731
    plain.check_permutation(model, lambda X: scorer(model, X, Y), X, Y, scoring=scorer)


def test_a_refit_does_not_score_a_hazard_by_r2():
    with pytest.raises(ValueError, match="scoring"):
        il.drop_column_importance(NO_ESTIMATES["XGBoost Cox"](), X, TIMES, cv=2)


@pytest.mark.parametrize("engine", ["predict", "trees"])
@pytest.mark.parametrize("scoring", ["accuracy", "f1", "roc_auc"])
def test_raw_logits_of_xgboost_have_the_baseline_of_its_own_score(scoring, engine):
    y = 1 * IS_HIGH
    model = xgb.XGBClassifier(objective="binary:logitraw", n_estimators=4, max_depth=2).fit(X, y)
    assert ((model.predict(X, output_margin=True) > 0) != model.predict(X)).any()
    score = lambda X: metrics.check_scoring(model, scoring)(model, X, y)  # noqa: E731
    plain.check_permutation(model, score, X, y, scoring=scoring, engine=engine)


@pytest.mark.parametrize("engine", ["predict", "trees"])
def test_raw_logits_of_xgboost_become_probabilities_for_the_default(engine):
    y = 1 * IS_HIGH
    model = xgb.XGBClassifier(objective="binary:logitraw", n_estimators=4, max_depth=2).fit(X, y)
    score = lambda X: OF_CHANCES[None](y, expit(model.predict(X, output_margin=True)))  # noqa: E731
    plain.check_permutation(model, score, X, y, tolerance=1e-6, engine=engine)


OUT_OF_BAG = {
    "absolute error": (metrics.mean_absolute_error, Y, -1),
    "greatest error": (metrics.max_error, Y, -1),
    "a loss of ones own": (lambda y, found: np.abs(y.ravel() - found).mean(), Y, -1),
    "a negated loss": (lambda y, found: -np.abs(y.ravel() - found).mean(), Y, 1),
    "explained variance": (metrics.explained_variance_score, Y, 1),
    "zero-one loss": (metrics.zero_one_loss, THIRDS, -1),
    "balanced accuracy": (metrics.balanced_accuracy_score, THIRDS, 1),
    "F1": (metrics.f1_score, 1 * IS_HIGH, 1),
}


@pytest.mark.parametrize("name", OUT_OF_BAG)
def test_an_out_of_bag_loss_rises_and_a_score_drops(name):
    metric, y, sign = OUT_OF_BAG[name]
    kind = RandomForestRegressor if y is Y else RandomForestClassifier
    forest = kind(30, oob_score=metric, max_depth=4, random_state=0).fit(X, y)
    result = il.oob_importance(forest, X, y, n_repeats=1)
    plain.close(result.baseline, sign * forest.oob_score_)
    assert result.table["mean"].idxmax() == "a"
    assert ("rise" if sign < 0 else "drop") in result.describe()


def test_an_out_of_bag_metric_is_of_the_same_class_as_the_forests_own():
    """scikit-learn gives the metric the classes' positions, so its own number is of 0 and 1."""
    forest = RandomForestClassifier(30, oob_score=metrics.f1_score, max_depth=4, random_state=0)
    for labels in [1 + IS_HIGH, np.where(IS_HIGH, "yes", "no")]:
        result = il.oob_importance(forest.fit(X, labels), X, labels, n_repeats=1)
        plain.close(result.baseline, forest.oob_score_)


@pytest.mark.parametrize("how", ["class_weight", "sample_weight", "bagging"])
@pytest.mark.filterwarnings("ignore:.*drawn by every tree")
def test_a_rare_class_is_scored_out_of_bag_or_refused(how):
    is_rare = np.quantile(Y, 0.96) < Y
    if how == "class_weight":
        forest = RandomForestClassifier(30, class_weight={False: 1, True: 40}, random_state=0)
        forest.fit(X, is_rare)
    else:
        kind = BaggingClassifier if how == "bagging" else RandomForestClassifier
        forest = kind(n_estimators=30, random_state=0)
        plain.fitted(forest, X, is_rare, sample_weight=1 + 39 * is_rare)
    left_out = [~np.isin(np.flatnonzero(is_rare), drawn) for drawn in forest.estimators_samples_]
    if np.any(left_out, axis=0).all():
        assert il.oob_importance(forest, X, is_rare, n_repeats=1).n_rows == len(X)
    else:
        with pytest.raises(ValueError, match="True.*permutation_importance"):
            il.oob_importance(forest, X, is_rare)


@pytest.mark.parametrize("scoring", ["roc_auc_ovr", "roc_auc_ovo", "d2_log_loss_score"])
def test_classes_in_an_order_of_their_own_are_scored_rightly(scoring):
    levels = ["low", "mid", "high"]
    noisy = np.digitize(Y + np.random.default_rng(2).logistic(size=len(Y)), [-1.5, 1.5])
    data = X.assign(y=pd.Categorical.from_codes(noisy, levels, ordered=True))
    model = OrderedModel.from_formula("y ~ a + b", data).fit(method="bfgs", disp=False)
    shares = np.asarray(model.predict(X))
    expected = {
        "roc_auc_ovr": metrics.roc_auc_score(noisy, shares, multi_class="ovr"),
        "roc_auc_ovo": metrics.roc_auc_score(noisy, shares, multi_class="ovo"),
        "d2_log_loss_score": metrics.d2_log_loss_score(noisy, shares),
    }
    result = il.permutation_importance(model, X, data["y"], scoring=scoring, n_repeats=1)
    assert result.baseline == pytest.approx(expected[scoring])


def test_two_classes_in_reverse_order_are_scored_rightly():
    labels = np.where(IS_HIGH, "bad", "good")
    model = CatBoostClassifier(10, class_names=["good", "bad"], allow_writing_files=False)
    model.fit(X, labels, verbose=False)
    expected = metrics.roc_auc_score(IS_HIGH, model.predict_proba(X)[:, 1])
    result = il.permutation_importance(model, X, labels, scoring="roc_auc", n_repeats=1)
    assert result.baseline == pytest.approx(expected)
