import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def X():
    rng = np.random.default_rng(0)
    a = rng.uniform(0, 10, 300)
    return pd.DataFrame(
        {
            "a": a,
            "twin": a + rng.normal(0, 0.3, 300),
            "b": rng.uniform(0, 1, 300),
            "gappy": np.where(np.arange(300) % 5 == 0, np.nan, rng.uniform(20, 30, 300)),
            "count": rng.integers(0, 4, 300),
            "colour": pd.Categorical(
                rng.choice(["red", "green", "blue"], 300), ["red", "green", "blue"]
            ),
        }
    )


@pytest.fixture
def model():
    def predict(X):
        tint = X["colour"].map({"red": 0.0, "green": 5.0, "blue": 2.0}).astype(float)
        return X["a"] * X["b"] - X["twin"] + X["gappy"].fillna(0) / 10 + X["count"] + tint

    return predict


@pytest.fixture
def ten_outputs(model):
    return lambda X: np.outer(model(X), np.arange(1, 11))
