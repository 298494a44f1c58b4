"""Messy tables and models of every supported kind, each with a plain way to predict."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import catboost
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import statsmodels.api as sm
import statsmodels.formula.api as smf
import xgboost
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

N_ROWS = 60
NUMBERS = ["size", "age", "floor area"]
NATIVE = [*NUMBERS, "gappy", "owner", "colour", "grade"]
MIXED = [*NATIVE, "visits", "city", "note"]
QUIET_CATBOOST = {"verbose": 0, "allow_writing_files": False, "thread_count": 1}
SMALL_LIGHTGBM = {"verbose": -1, "min_child_samples": 3, "num_leaves": 6, "n_jobs": 1}


@dataclass
class Case:
    model: Any
    X: Any
    y: np.ndarray
    predict: Callable  # the library's own call, giving what we explain by default
    labels: Callable | None = None  # a classifier's own predicted labels
    trees: bool = False
    linear: bool = False
    found_by_stopping: dict = field(default_factory=dict)  # settings that a refit must keep
    tolerance: float = 1e-9
    response: str = "probability"


def messy():
    rng = np.random.default_rng(0)

    def gaps(values):
        return pd.Series(values).mask(rng.random(N_ROWS) < 0.2)

    days = pd.Timestamp("2024-03-01") + pd.to_timedelta(rng.integers(0, 90, N_ROWS), unit="D")
    grades = ["low", "mid", "high"]
    X = pd.DataFrame(
        {
            "size": rng.normal(size=N_ROWS),
            "age": rng.integers(18, 90, N_ROWS),
            "floor area": rng.lognormal(size=N_ROWS),
            "gappy": gaps(rng.normal(size=N_ROWS)),
            "owner": rng.random(N_ROWS) < 0.5,
            "colour": pd.Categorical(rng.choice(["r", "g", "b"], N_ROWS), ["r", "g", "b"]),
            "grade": pd.Categorical(rng.choice(grades, N_ROWS), grades, ordered=True),
            "visits": gaps(pd.array(rng.integers(0, 5, N_ROWS), dtype="Int64")),
            "city": gaps(rng.choice(["東京", "Oslo", "<b>"], N_ROWS)),
            "note": [f"text {row}" for row in range(N_ROWS)],
            "day": days,
            "moment": days.tz_localize("Europe/Paris"),
        }
    ).set_axis(rng.permutation(N_ROWS) // 2)
    signal = X["size"] * (X["age"] > 50) + X["gappy"].fillna(1) + (X["colour"] == "g") + X["owner"]
    return X, signal.to_numpy() + 0.1 * rng.normal(size=N_ROWS)


def by_hand(X):
    """A function that looks at every kind of column."""
    days = (X["day"] - pd.Timestamp("2024-03-01")).dt.days + X["moment"].dt.day
    levels = (X["colour"] == "g") + X["grade"].cat.codes + X["city"].isna() + (X["city"] == "Oslo")
    numbers = X["size"] * X["age"] / 50 + X["gappy"].fillna(2) + X["visits"].fillna(-1)
    return (days / 30 * X["owner"] + levels + numbers).to_numpy(dtype=float)


def prepared(estimator, scale=True):
    numeric = make_pipeline(SimpleImputer(), *[StandardScaler()] * scale)
    columns = make_column_transformer(
        (numeric, [*NUMBERS, "gappy", "visits"]),
        (OneHotEncoder(drop="first"), ["colour", "grade", "city", "owner"]),
    )
    return make_pipeline(columns, estimator)


def _classes(y, labels):
    return np.array(labels)[pd.qcut(y, len(labels), labels=False)]


def _regressor(model, X, y, fit=None, **options):
    model.fit(X, y, **(fit or {}))
    return Case(model, X, y, model.predict, **options)


def _classifier(model, X, y, fit=None, **options):
    model.fit(X, y, **(fit or {}))
    column = 1 if len(set(y)) == 2 else slice(None)
    return Case(model, X, y, lambda X: model.predict_proba(X)[:, column], model.predict, **options)


def _svc(X, y):
    model = make_pipeline(StandardScaler(), SVC()).fit(X[NUMBERS], y > 1)
    return Case(model, X[NUMBERS], y > 1, model.decision_function, model.predict, response="raw")


def _lightgbm_wrapper(X, y):
    X, y = X[NATIVE], _classes(y, ["a", "b", "c"])
    model = lightgbm.LGBMClassifier(n_estimators=12, min_data_per_group=2, **SMALL_LIGHTGBM)
    stop = {"eval_set": [(X[40:], y[::-1][40:])], "callbacks": [lightgbm.early_stopping(3, False)]}
    case = _classifier(model, X, y, stop, trees=True)
    return replace(case, found_by_stopping={"n_estimators": model.best_iteration_})


def _lightgbm_booster(X, y):
    X, y = X[NATIVE], (y > 1).astype(int)
    model = lightgbm.train({"objective": "binary", **SMALL_LIGHTGBM}, lightgbm.Dataset(X, y), 8)
    labels = lambda X: (model.predict(X) > 0.5).astype(int)  # noqa: E731
    return Case(model, X, y, model.predict, labels, trees=True)


def _xgboost_wrapper(X, y):
    X = X[NATIVE]
    model = xgboost.XGBRegressor(enable_categorical=True, early_stopping_rounds=2, n_jobs=1)
    stop = {"eval_set": [(X[40:], y[40:] / 2)], "verbose": False}
    case = _regressor(model, X, y, stop, trees=True, tolerance=1e-5)
    rounds = {"n_estimators": model.best_iteration + 1, "early_stopping_rounds": None}
    return replace(case, found_by_stopping=rounds)


def _xgboost_booster(X, y):
    X, y = X[NATIVE], _classes(y, [0, 1, 2])
    options = {"objective": "multi:softprob", "num_class": 3, "nthread": 1}
    model = xgboost.train(options, xgboost.DMatrix(X, y, enable_categorical=True), 5)

    def predict(X):
        return model.predict(xgboost.DMatrix(X, enable_categorical=True))

    labels = lambda X: predict(X).argmax(axis=1)  # noqa: E731
    return Case(model, X, y, predict, labels, trees=True, tolerance=1e-5)


def _catboost(model, X, y, one_hot):
    X = X[NATIVE]
    model.set_params(cat_features=["colour", "grade"], one_hot_max_size=one_hot, **QUIET_CATBOOST)
    model.set_params(iterations=10, depth=3)
    if hasattr(model, "predict_proba"):
        y = _classes(y, ["no", "yes"])
        stop = {"eval_set": (X[40:], y[40:]), "early_stopping_rounds": 2}
        case = _classifier(model, X, y, stop, trees=one_hot > 2)
        rounds = {"iterations": model.tree_count_, "learning_rate": model.learning_rate_}
        return replace(case, found_by_stopping=rounds)
    return _regressor(model, X, y, trees=one_hot > 2)


def _formula(X, y):
    X = X[["size", "age", "colour", "owner"]]
    model = smf.ols("y ~ size * age + colour + owner", X.assign(y=y)).fit()
    return Case(model, X, y, model.predict, linear=True)


def _logit(X, y):
    X, y = X[NUMBERS], (y > 1).astype(int)
    model = sm.Logit(y, sm.add_constant(X)).fit(disp=0)

    def predict(X):
        return model.predict(sm.add_constant(X, has_constant="add"))

    return Case(model, X, y, predict, lambda X: 1 * (predict(X) > 0.5), linear=True)


def _polars_function(X, y):
    def predict(X):
        terms = (
            pl.col("size") * pl.col("age") / 50
            + pl.col("gappy").fill_null(2)
            + pl.col("visits").fill_null(-1)
            + (pl.col("colour") == "g")
            + pl.col("city").is_null()
            + pl.col("moment").dt.day() * pl.col("owner")
            + pl.col("day").dt.month()
            + pl.col("grade").to_physical()
        )
        return X.select(terms).to_series().to_numpy()

    table = pl.from_pandas(X).cast({"day": pl.Date, "grade": pl.Enum(["low", "mid", "high"])})
    return Case(predict, table, y, predict)


def _arrow_function(X, y):
    def predict(X):
        assert all(isinstance(dtype, pd.ArrowDtype) for dtype in X.dtypes)
        terms = X["size"] * X["age"] + X["gappy"].fillna(2) + X["visits"].fillna(-1)
        flags = X["city"].isna().to_numpy() + 2.0 * X["owner"].to_numpy(dtype=float)
        return (terms + X["day"].dt.day + X["moment"].dt.month).to_numpy(dtype=float) + flags

    table = X.drop(columns=["colour", "grade"]).convert_dtypes(dtype_backend="pyarrow")
    return Case(predict, table, y, predict)


def _forest(kind=RandomForestRegressor):
    return kind(n_estimators=25, max_depth=4, random_state=0)


BUILDERS = {
    "function": lambda X, y: Case(by_hand, X, y, by_hand),
    "function of polars": _polars_function,
    "function of Arrow dtypes": _arrow_function,
    "pipeline": lambda X, y: _regressor(prepared(LinearRegression()), X[MIXED], y, linear=True),
    "pipeline on polars": lambda X, y: _regressor(
        prepared(_forest()), pl.from_pandas(X[MIXED]), y, trees=True
    ),
    "grid search": lambda X, y: _classifier(
        GridSearchCV(
            prepared(DecisionTreeClassifier(random_state=0)),
            {"decisiontreeclassifier__max_depth": [3, 4]},
            cv=2,
        ),
        X[MIXED],
        _classes(y, [3, 10, 70]),
        trees=True,
    ),
    "calibrated": lambda X, y: _classifier(
        CalibratedClassifierCV(prepared(LogisticRegression()), cv=2), X[MIXED], y > 1
    ),
    "transformed target": lambda X, y: _regressor(
        TransformedTargetRegressor(prepared(Ridge()), func=np.arcsinh, inverse_func=np.sinh),
        X[MIXED],
        y,
    ),
    "SVC": _svc,
    "scaled logistic": lambda X, y: _classifier(
        make_pipeline(StandardScaler(), LogisticRegression()),
        X[NUMBERS],
        _classes(y, [1, 5, 9]),
        linear=True,
    ),
    "ridge on NumPy": lambda X, y: _regressor(Ridge(), X[NUMBERS].to_numpy(), y, linear=True),
    "MLP": lambda X, y: _regressor(
        prepared(MLPRegressor(hidden_layer_sizes=[5], tol=1e9, random_state=0)), X[MIXED], y
    ),
    "forest on NumPy": lambda X, y: _classifier(
        _forest(RandomForestClassifier), X[[*NUMBERS, "gappy"]].to_numpy(), y > 1, trees=True
    ),
    "several outputs": lambda X, y: _regressor(
        _forest(), X[NUMBERS], np.column_stack([y, -(y**2)]), trees=True
    ),
    "integer names": lambda X, y: _regressor(
        _forest(), X[NUMBERS].set_axis([2, 0, 7], axis=1), y, trees=True
    ),
    "histogram boosting": lambda X, y: _classifier(
        HistGradientBoostingClassifier(max_iter=6, min_samples_leaf=3),
        X[NATIVE],
        _classes(y, ["no", "yes"]),
        trees=True,
    ),
    "LightGBM": _lightgbm_wrapper,
    "LightGBM booster": _lightgbm_booster,
    "XGBoost": _xgboost_wrapper,
    "XGBoost booster": _xgboost_booster,
    "CatBoost": lambda X, y: _catboost(catboost.CatBoostClassifier(), X, y, 5),
    "CatBoost with target statistics": lambda X, y: _catboost(
        catboost.CatBoostRegressor(), X, y, 2
    ),
    "CatBoost booster": lambda X, y: _catboost(catboost.CatBoost(), X, y, 5),
    "statsmodels formula": _formula,
    "statsmodels logit": _logit,
}


@cache
def case_of(name):
    # Only the libraries' own remarks while fitting are silenced; our calls still fail on any.
    with warnings.catch_warnings(action="ignore"):
        return BUILDERS[name](*messy())
