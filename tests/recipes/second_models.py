"""A reader's own table and models, which have nothing in common with the recipes' examples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import polars as pl
import statsmodels.formula.api as smf
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from sklearn.base import is_classifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBRegressor

from tests.plain import CATBOOST, LIGHTGBM, fitted

NUMBER, TWO_CLASSES, THREE_CLASSES = OUTCOMES = "number", "two classes", "three classes"


def customers(outcome, n_rows, seed):
    """Floats, integers and text, with gaps and a shuffled index of text.

    The price acts the other way on the premium plan, so two slices face different ways.
    """
    random = np.random.default_rng(seed)
    columns = {
        "price": random.uniform(10, 90, n_rows),
        "rating": random.uniform(1, 5, n_rows),
        "tenure": random.uniform(0, 10, n_rows),
        "visits": random.integers(0, 5, n_rows),
        "plan": random.choice(["basic", "plus", "premium"], n_rows),
    }
    X = pd.DataFrame(columns, [f"c{number}" for number in random.permutation(n_rows)])
    slope = np.where(X["plan"] == "premium", -1, 2)
    y = 900 + slope * (X["price"] - 50) + 12 * X["rating"] + random.normal(0, 25, n_rows)
    X[["tenure", "plan"]] = X[["tenure", "plan"]].mask(random.random((n_rows, 2)) < 0.1)
    labels = {TWO_CLASSES: ["stays", "leaves"], THREE_CLASSES: ["low", "middle", "high"]}
    if outcome in labels:
        y = pd.qcut(y, len(labels[outcome]), labels[outcome]).astype(str)
    return X, y


@dataclass(frozen=True)
class Job:
    """What a reader brings: a model that is fitted on `X` and `y`, and held-out rows."""

    name: str
    outcome: str
    make: Callable  # from X and y to the fitted model
    form: Callable = pd.DataFrame.copy  # from the table above to the one that the model takes

    def __str__(self):
        return f"{self.name}, {self.outcome}"

    @cached_property
    def variables(self):
        (X, y), (X_test, y_test) = customers(self.outcome, 150, 0), customers(self.outcome, 60, 1)
        X, X_test = self.form(X), self.form(X_test)
        rows = {"X": X, "y": y, "X_train": X, "y_train": y, "X_test": X_test, "y_test": y_test}
        return rows | {"model": self.make(X, y)}

    def __getattr__(self, name):
        if name not in ("model", "X", "y", "X_test", "y_test"):
            raise AttributeError(name)
        return self.variables[name]

    @property
    def target(self):
        """One class of three, for the recipes that ask for it."""
        return "middle" if self.outcome == THREE_CLASSES else None

    def predict(self, X):
        """What is explained by default: the number, or the second class of two, or all classes."""
        if not is_classifier(self.model):
            return self.model.predict(X)
        probabilities = self.model.predict_proba(X)
        return probabilities[:, 1] if self.outcome == TWO_CLASSES else probabilities

    def predict_one(self, X):
        """The same, but of three classes only `target`."""
        outputs = self.predict(X)
        return outputs[:, list(self.model.classes_).index(self.target)] if self.target else outputs


def bare(estimator, **options):
    return lambda X, y: fitted(estimator, X, y, **options)


def encoded(estimator, numbers="passthrough"):
    """Behind a one-hot encoder for the text."""
    one_hot = OneHotEncoder(sparse_output=False), make_column_selector(dtype_exclude="number")
    return bare(make_pipeline(make_column_transformer(one_hot, remainder=numbers), estimator))


def linear(estimator):
    return encoded(estimator, make_pipeline(SimpleImputer(), StandardScaler()))


def logit(X, y):
    formula = "stays ~ price + rating + plan"
    return smf.logit(formula, X.assign(stays=(y == "stays").astype(int))).fit(disp=False)


def with_category(X):
    return X.astype({"plan": "category"})


def with_nullable_types(X):
    return X.assign(tenure=X["tenure"].round().astype("Int64"), is_regular=X["visits"] > 2)


def in_polars(X):
    return pl.from_pandas(with_category(X))


def without_gaps(X):
    return X.fillna({"tenure": 0, "plan": "none"})


def floats(X):
    return X[["price", "rating"]]


def forest(outcome, n_trees=5):
    kind = RandomForestRegressor if outcome == NUMBER else RandomForestClassifier
    return kind(n_trees, max_depth=3, random_state=0)


def tree(outcome):
    kind = DecisionTreeRegressor if outcome == NUMBER else DecisionTreeClassifier
    return kind(max_depth=3, random_state=0)


def lightgbm():
    return LGBMClassifier(n_estimators=5, num_leaves=6, **LIGHTGBM)


FOREST = Job("forest", NUMBER, encoded(forest(NUMBER)))
LIGHTGBM_2 = Job("LightGBM", TWO_CLASSES, bare(lightgbm()), with_category)
LIGHTGBM_3 = Job("LightGBM", THREE_CLASSES, bare(lightgbm()), with_category)
FOREST_2 = Job("forest", TWO_CLASSES, encoded(forest(TWO_CLASSES, 30)))
FOREST_3 = Job("forest", THREE_CLASSES, encoded(forest(THREE_CLASSES)))
LOGISTIC_2 = Job("logistic", TWO_CLASSES, linear(LogisticRegression()))
LOGISTIC_3 = Job("logistic", THREE_CLASSES, linear(LogisticRegression()))
LINEAR = Job("linear", NUMBER, linear(LinearRegression()))
NULLABLE = Job("nullable types", NUMBER, linear(LinearRegression()), with_nullable_types)
STATSMODELS = Job("statsmodels", TWO_CLASSES, logit, without_gaps)
XGBOOST = Job(
    "XGBoost", NUMBER, bare(XGBRegressor(n_estimators=5, enable_categorical=True)), with_category
)
CATBOOST_2 = Job(
    "CatBoost",
    TWO_CLASSES,
    bare(CatBoostClassifier(5, depth=3, cat_features=["plan"], **CATBOOST)),
    without_gaps,
)

ANY = [FOREST, LIGHTGBM_2, LOGISTIC_3]
ENSEMBLES = [FOREST, LIGHTGBM_2, FOREST_3]
NATIVE = [XGBOOST, CATBOOST_2, LIGHTGBM_3]
TREES = [Job("tree", outcome, encoded(tree(outcome))) for outcome in OUTCOMES]
# With this many trees, every row is left out by some.
BAGGED = [Job("large forest", outcome, encoded(forest(outcome, 30))) for outcome in OUTCOMES]
FLOATS = [Job("floats", outcome, bare(forest(outcome)), floats) for outcome in OUTCOMES]
POLARS = [
    Job("polars", NUMBER, bare(HistGradientBoostingRegressor(max_iter=5)), in_polars),
    Job("polars", TWO_CLASSES, bare(HistGradientBoostingClassifier(max_iter=5)), in_polars),
    Job("polars", THREE_CLASSES, bare(HistGradientBoostingClassifier(max_iter=5)), in_polars),
]
