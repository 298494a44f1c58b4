import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor


@pytest.fixture
def X():
    """The columns `a` and `b` are correlated."""
    a, noise, c = np.random.default_rng(0).normal(size=(3, 1000))
    return pd.DataFrame({"a": a, "b": 0.8 * a + 0.6 * noise, "c": c})


@pytest.fixture
def y(X):
    return 10 + 3 * X["a"] + X["b"] + X["a"] * X["b"] + np.random.default_rng(1).normal(size=len(X))


@pytest.fixture
def labels(y):
    return pd.qcut(y, 3, ["low", "middle", "top"]).astype(object)


@pytest.fixture
def forest(X, y):
    return RandomForestRegressor(30, max_depth=4, random_state=0).fit(X, y)


@pytest.fixture
def classifier(X, labels):
    return RandomForestClassifier(10, max_depth=4, random_state=0).fit(X, labels)
