import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def data():
    """`a` and `b` drive a number, two classes and three; `noise` does not."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(240, 3)), columns=["a", "b", "noise"])
    number = 2 * X["a"] + X["b"] + random.normal(size=len(X))
    two = pd.Series(np.where(number > 0.5, "yes", "no"))
    return X, {"number": number, "two": two, "three": np.digitize(number, [-1, 1]) * 10}


@pytest.fixture
def mixed():
    """Categories, text and missing values, with a number that depends on `kind` and `x`."""
    random = np.random.default_rng(1)
    X = pd.DataFrame(
        {
            "x": random.normal(size=200),
            "kind": pd.Categorical(random.choice(["p", "q", "r"], 200), ["r", "p", "q"]),
            "count": random.integers(0, 5, 200),
            "town": random.choice(["north", "south"], 200),
        }
    )
    return X, X["x"] + 3 * (X["kind"] == "q") + random.normal(size=200) / 4
