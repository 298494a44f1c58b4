"""The models and tables that are timed. Every model may use all cores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import (
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import interp_lib as il

CATBOOST = {"learning_rate": 0.02, "random_seed": 42, "verbose": 0, "allow_writing_files": False}
LIGHTGBM: dict[str, Any] = {"n_estimators": 300, "verbose": -1}
FOREST = {"n_jobs": -1, "random_state": 0}


@dataclass(frozen=True)
class Workload:
    model: Any
    X: pd.DataFrame
    y: np.ndarray

    def resampled(self, n_rows: int) -> "Workload":
        rows = np.random.default_rng(0).integers(len(self.X), size=n_rows)
        return replace(self, X=self.X.iloc[rows].reset_index(drop=True), y=self.y[rows])


def _held_out(model: Any, X: pd.DataFrame, y: Any) -> Workload:
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=42)
    return Workload(model.fit(X_train, y_train), X_test, np.asarray(y_test))


def _training_rows(model: Any, X: pd.DataFrame, y: Any) -> Workload:
    return Workload(model.fit(X, y), X, np.asarray(y))


def _california(model: Any) -> Workload:
    X, y = il.datasets.load_california()
    return _held_out(model, X, (y > 2).astype(int) if hasattr(model, "predict_proba") else y)


def _named(X: np.ndarray, y: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    return pd.DataFrame(X).add_prefix("x"), y


def _titanic() -> Workload:
    X, y = il.datasets.load_titanic()
    numbers = ["Pclass", "Age", "SibSp", "Parch", "Fare"]
    X = X.astype(dict.fromkeys(numbers, float) | {"Sex": object})[[*numbers, "Sex"]]
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers), (OneHotEncoder(), ["Sex"])
    )
    return _training_rows(make_pipeline(columns, LogisticRegression()), X[:400], y[:400])


def _categories() -> Workload:
    rng = np.random.default_rng(0)
    X, y = _named(*make_friedman1(20_000, 5, noise=1, random_state=0))
    for levels in (10, 100, 300):
        codes = rng.integers(levels, size=len(X))
        X[f"c{levels}"] = pd.Categorical(codes)
        y += 2 * rng.normal(size=levels)[codes]
    return _held_out(LGBMRegressor(**LIGHTGBM), X, y)


def _friedman(model: Any, n_rows: int, n_columns: int) -> Workload:
    return _held_out(model, *_named(*make_friedman1(n_rows, n_columns, noise=1, random_state=0)))


def _ten_classes() -> Workload:
    data = make_classification(10_000, 12, n_informative=8, n_classes=10, random_state=0)
    return _held_out(LGBMClassifier(n_estimators=50, verbose=-1), *_named(*data))


def _least_squares(n_rows: int) -> Workload:
    data = make_friedman1(n_rows, 10, noise=1, random_state=0)
    return _training_rows(LinearRegression(), *_named(*data))


def _bagged() -> Workload:
    X, y = il.datasets.load_california()
    return _training_rows(RandomForestRegressor(min_samples_leaf=5, **FOREST), X[::4], y[::4])


_MODELS_OF_CALIFORNIA = {
    "LightGBM": LGBMRegressor(**LIGHTGBM),
    "forest": RandomForestRegressor(min_samples_leaf=5, **FOREST),
    "CatBoost": CatBoostRegressor(**CATBOOST),
    "XGBoost": XGBRegressor(n_estimators=300),
    "HistGradientBoosting": HistGradientBoostingRegressor(max_iter=300, early_stopping=False),
    "LightGBM classifier": LGBMClassifier(**LIGHTGBM),
    "forest classifier": RandomForestClassifier(min_samples_leaf=5, **FOREST),
    "CatBoost classifier": CatBoostClassifier(**CATBOOST),
    "unpruned forest": RandomForestRegressor(**FOREST),
    "one tree": DecisionTreeRegressor(max_depth=5, random_state=0),
    "linear": LinearRegression(),
    "MLP": make_pipeline(StandardScaler(), MLPRegressor(tol=0.1, random_state=0)),
}
_BUILDERS: dict[str, Callable[[], Workload]] = {
    **{name: partial(_california, model) for name, model in _MODELS_OF_CALIFORNIA.items()},
    "pipeline": _titanic,
    "bagged forest": _bagged,
    "least squares": partial(_least_squares, 1_000),
    "large least squares": partial(_least_squares, 1_000_000),
    "300 categories": _categories,
    "ten classes": _ten_classes,
    "200 columns": partial(_friedman, LGBMRegressor(**LIGHTGBM), 10_000, 200),
    "50 columns": partial(_friedman, LGBMRegressor(**LIGHTGBM), 20_000, 50),
    "huge trees": partial(_friedman, RandomForestRegressor(20, **FOREST), 125_000, 8),
}


@cache
def _fitted(name: str) -> Workload:
    return _BUILDERS[name]()


def workload(name: str, n_rows: int | None = None) -> Workload:
    return _fitted(name) if n_rows is None else _fitted(name).resampled(n_rows)
