import warnings

import numpy as np
import pandas as pd
import pytest


class Zoo:
    """Small seeded tables and targets that give every kind of split something to find."""

    @staticmethod
    def table(kind="missing", seed=0, n=240):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(
            {
                "wide": rng.normal(0, 1e3, n),
                "zeros": rng.normal(size=n) * (rng.random(n) < 0.6),
                "sign": rng.choice([-1.0, 1.0], n),
                "whole": rng.integers(-2, 6, n).astype(float),
                "codes": rng.choice([0.0, 1, 2, 5, 40, 70], n),
            }
        )
        if kind != "complete":
            X[["wide", "zeros"]] = X[["wide", "zeros"]].mask(rng.random((n, 2)) < 0.15)
        if kind == "categories":
            towns = pd.Series(rng.choice(list("pqrstuv"), n)).mask(rng.random(n) < 0.1)
            X.insert(1, "town", towns.astype(pd.CategoricalDtype(list("vutsrqp"))))
            X.insert(3, "size", pd.Categorical(rng.choice([30, 10, 20], n), [30, 10, 20], True))
        return X

    @staticmethod
    def target(X, task="number"):
        rng = np.random.default_rng(1)
        y = rng.normal(0, 0.1, len(X))
        for _, column in X.items():
            if column.nunique() < 10:
                y += rng.normal(size=11)[pd.factorize(column)[0]]
            else:
                y += (
                    np.tanh(column / column.std()).fillna(1.5).to_numpy() + (column == 0).to_numpy()
                )
        return {
            "number": y,
            "positive": np.exp(y / 3),
            "two": (y > np.median(y)).astype(int),
            "three": np.digitize(y, np.quantile(y, [0.3, 0.6])),
            "pair": np.column_stack([y, y**2]),
        }[task]

    @classmethod
    def fit(cls, model, X, task="number", **options):
        with warnings.catch_warnings(action="ignore"):
            return model.fit(X, cls.target(X, task), **options)


@pytest.fixture
def zoo():
    return Zoo
