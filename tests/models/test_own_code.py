"""The model's own methods are the truth, and they get the columns that their owner would pass."""

from functools import partial

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xgboost as xgb
from catboost import CatBoostClassifier, CatBoostRegressor
from scipy import sparse
from sklearn import ensemble
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import interp_lib as il
from tests import plain

REGRESSORS = {
    "linear": (LinearRegression, {}),
    "tree": (DecisionTreeRegressor, {"max_depth": 3}),
    "forest": (ensemble.RandomForestRegressor, {"n_estimators": 3, "random_state": 0}),
    "histogram": (ensemble.HistGradientBoostingRegressor, {"max_iter": 5}),
    "LightGBM": (lgb.LGBMRegressor, {"n_estimators": 5, **plain.LIGHTGBM}),
    "XGBoost": (xgb.XGBRegressor, {"n_estimators": 5, "n_jobs": 1}),
    "CatBoost": (CatBoostRegressor, {"iterations": 5, **plain.CATBOOST}),
    "pipeline": (Pipeline, {"steps": [("scale", StandardScaler()), ("fit", Ridge())]}),
    "search": (GridSearchCV, {"estimator": Ridge(), "param_grid": {"alpha": [1]}, "cv": 2}),
}


def with_own_predict(name, change, how="subclass"):
    base, settings = REGRESSORS[name]

    def predict(self, X, **options):
        return change(base.predict(self, X[["a", "b", "c"]], **options), X)

    X, y = plain.table()
    if how == "subclass":
        return type("Own", (base,), {"predict": predict})(**settings).fit(X, y)
    model = base(**settings).fit(X, y)
    model.predict = partial(predict, model)
    return model


@pytest.mark.parametrize("how", ["subclass", "patched"])
@pytest.mark.parametrize("name", REGRESSORS)
def test_a_predict_of_ones_own_is_called_and_never_read_past(name, how):
    X, y = plain.table()
    model = with_own_predict(name, lambda outputs, X: outputs.clip(max=1), how)
    plain.check_ice(model, model.predict, X)
    score = plain.r2_of(model.predict, y)
    plain.check_permutation(model, score, X, y, tolerance=1e-6, scoring="r2")
    for read in [il.tree_contributions, il.tree_rules, il.linear_summary]:
        with pytest.raises((TypeError, ValueError), match="tree|linear|weight"):
            read(model, X)


@pytest.mark.parametrize("how", ["subclass", "patched"])
@pytest.mark.parametrize("name", ["linear", "LightGBM", "XGBoost", "CatBoost", "pipeline"])
def test_a_predict_of_ones_own_gets_a_column_that_the_fit_never_saw(name, how):
    X = plain.table()[0].assign(years=np.linspace(1, 9, 120))[["years", "c", "a", "b"]]
    model = with_own_predict(name, lambda outputs, X: outputs * X["years"].to_numpy(), how)
    plain.check_ice(model, model.predict, X)
    plain.check_dependence(model, model.predict, X, "years")


def test_an_optional_column_is_passed_though_it_matters_in_few_rows():
    X = plain.table(1000)[0].assign(waived=lambda X: 1 * (X.index == 3))
    model = with_own_predict("linear", lambda outputs, X: outputs * (1 - X.get("waived", 0)))
    plain.check_dependence(model, model.predict, X, "waived")


def test_a_method_of_ones_own_gets_the_columns_that_it_reads():
    class Priced(LinearRegression):
        def price(self, X):
            return self.predict(X[["a", "b"]]) * X["c"]

    X, y = plain.table()
    model = Priced().fit(X[["a", "b"]], y)
    plain.check_ice(model.price, model.price, X, "c")


def test_a_first_step_of_ones_own_gets_its_columns_by_name():
    X, y = plain.table()
    first_two = FunctionTransformer(lambda X: X.to_numpy()[:, :2])
    model = make_pipeline(first_two, Ridge()).fit(X, y)
    turned = X[["c", "b", "a"]].assign(extra=1.0)
    plain.check_ice(model, lambda rows: model.predict(rows[X.columns]), turned)


def test_a_step_of_ones_own_that_derives_from_a_known_one_is_called():
    class Squashed(StandardScaler):
        def transform(self, X):
            return np.tanh(super().transform(X))

    X, y = plain.table()
    model = make_pipeline(Squashed(), DecisionTreeRegressor(max_depth=4)).fit(X, y)
    plain.check_ice(model, model.predict, X)
    with pytest.raises(ValueError, match="Squashed"):
        il.tree_rules(model, X)


def test_a_wrapper_of_ones_own_is_not_taken_for_what_it_holds():
    class Doubled(RegressorMixin, BaseEstimator):
        def fit(self, X, y):
            self.best_estimator_ = self.estimator_ = DecisionTreeRegressor().fit(X, y)
            return self

        def predict(self, X):
            return 2 * self.estimator_.predict(X)

    class Forwarding:
        def __init__(self, inner):
            self.inner = inner

        def __getattr__(self, name):
            return getattr(self.inner, name)

        def predict(self, X):
            return 2 * self.inner.predict(X)

    X, y = plain.table()
    for model in [Doubled().fit(X, y), Forwarding(make_pipeline(Ridge()).fit(X, y))]:
        plain.check_ice(model, model.predict, X)


@pytest.mark.parametrize("base", [DecisionTreeClassifier, LogisticRegression, xgb.XGBClassifier])
def test_labels_of_ones_own_are_the_ones_scored(base):
    class Wary(base):
        def predict(self, X):
            return 1 * (self.predict_proba(X)[:, 1] > 0.9) * (X["b"] > 0).to_numpy()

    X, y = plain.table()
    model = Wary().fit(X, 1 * (y > 0))
    accuracy = lambda X: np.mean(model.predict(X) == (y > 0))  # noqa: E731
    plain.check_permutation(model, accuracy, X, 1 * (y > 0), scoring="accuracy")


def test_raw_follows_probabilities_of_ones_own():
    class Rebased(LogisticRegression):
        def predict_proba(self, X):
            odds = super().predict_proba(X) * [1, 0.1]
            return odds / odds.sum(axis=1, keepdims=True)

    X, y = plain.table()
    model = Rebased().fit(X, y > 0)
    plain.check_dependence(model, lambda X: model.predict_proba(X)[:, 1], X)
    assert (
        plain.check_dependence(model, model.decision_function, X, response="raw").scale == "margin"
    )


def test_a_statsmodels_subclass_keeps_its_own_predict():
    class Floored(sm.OLS):
        def predict(self, params, exog=None):
            return super().predict(params, exog).clip(min=0)

    X, y = plain.table()
    model = Floored(y, X).fit()
    plain.check_ice(model, model.predict, X)


CLASSIFIERS = {
    "CatBoost": lambda: CatBoostClassifier(5, **plain.CATBOOST),
    "LightGBM": lambda: lgb.LGBMClassifier(n_estimators=5, **plain.LIGHTGBM),
}
WRAPPERS = {
    "threshold": FixedThresholdClassifier,
    "tuned threshold": lambda inner: TunedThresholdClassifierCV(inner, cv=2, thresholds=3),
    "calibrator": lambda inner: CalibratedClassifierCV(inner, cv=2),
    "search": lambda inner: GridSearchCV(inner, {"random_state": [0]}, cv=2),
    "vote": lambda inner: ensemble.VotingClassifier([("only", inner)], voting="soft"),
    "stack": lambda inner: ensemble.StackingClassifier([("only", inner)], cv=2),
    "one against the rest": OneVsRestClassifier,
    "passthrough": lambda inner: make_pipeline("passthrough", inner),
    "threshold on a pipeline": lambda inner: FixedThresholdClassifier(make_pipeline(inner)),
}


@pytest.mark.parametrize("inner", CLASSIFIERS)
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_columns_are_lined_up_by_name_behind_a_wrapper(wrapper, inner):
    X, y = plain.table()
    X = X.rename(columns={"b": "b b"})
    model = plain.fitted(WRAPPERS[wrapper](CLASSIFIERS[inner]()), X, 1 * (y > 0))
    predict = lambda rows: model.predict_proba(rows[X.columns])[:, 1]  # noqa: E731
    plain.check_ice(model, predict, X[["c", "b b", "a"]])


@pytest.mark.parametrize("name", ["linear", "LightGBM", "CatBoost"])
def test_columns_are_lined_up_by_name_behind_a_regressors_wrapper(name):
    X, y = plain.table()
    inner = REGRESSORS[name][0](**REGRESSORS[name][1])
    models = [
        TransformedTargetRegressor(inner, transformer=StandardScaler()).fit(X, y),
        MultiOutputRegressor(inner).fit(X, np.column_stack([y, -y])),
        FrozenEstimator(clone(inner).fit(X, y)),
    ]
    for model in models:
        predict = lambda rows, model=model: model.predict(rows[X.columns])  # noqa: E731
        plain.check_ice(model, predict, X[["c", "b", "a"]])
        plain.check_ice(model.predict, predict, X[["c", "b", "a"]])


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_a_sparse_table_is_refused_with_a_remedy_that_works(form):
    X, y = plain.table()
    rows = sparse.csr_matrix(X.clip(lower=0))
    model = xgb.XGBRegressor(n_estimators=5, n_jobs=1).fit(rows, y)
    for call in [
        lambda X: il.permutation_importance(model, X, y),
        lambda X: il.drop_column_importance(model, X, y),
        lambda X: il.partial_dependence(model, X, 0),
        lambda X: il.tree_contributions(model, X),
    ]:
        with pytest.raises(TypeError, match="missing.*csr_matrix"):
            call(form(rows))
    remedy = lambda dense: model.predict(sparse.csr_matrix(dense))  # noqa: E731
    result = il.permutation_importance(remedy, rows.toarray(), y, n_repeats=1)
    plain.close(result.baseline, model.score(rows, y), 1e-6)


@pytest.mark.parametrize("engine", ["predict", "trees"])
def test_a_sparse_matrix_inside_a_pipeline_keeps_its_absent_cells(engine):
    X, y = plain.table()
    X = X.round().astype(int)
    model = make_pipeline(OneHotEncoder(), xgb.XGBRegressor(n_estimators=5, n_jobs=1)).fit(X, y)
    plain.check_ice(model, model.predict, X, tolerance=1e-5, engine=engine)


@pytest.mark.filterwarnings("ignore:.*[Ss]parse")
@pytest.mark.parametrize("name", ["linear", "tree", "LightGBM"])
def test_a_frame_of_sparse_columns_gives_the_models_own_numbers(name):
    X, y = plain.table()
    X = X.clip(lower=0).astype(pd.SparseDtype(float, 0.0))
    model = REGRESSORS[name][0](**REGRESSORS[name][1]).fit(X, y)
    plain.check_ice(model, model.predict, X, tolerance=1e-5)
    plain.check_permutation(model, plain.r2_of(model.predict, y), X, y, tolerance=1e-5)
