import numpy as np
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import interp_lib as il


@pytest.fixture
def bike():
    return il.datasets.load_bike()


@pytest.fixture
def titanic():
    X, y = il.datasets.load_titanic()
    X = X.dropna()
    return X, y[X.index]


@pytest.fixture
def encoded():
    """Builds a pipeline that one-hot encodes what is not a number, and scales the rest."""

    def build(estimator, scaler=None, **encoding):
        columns = make_column_transformer(
            (OneHotEncoder(**encoding), make_column_selector(dtype_exclude="number")),
            remainder=StandardScaler() if scaler is None else scaler,
        )
        return make_pipeline(columns, estimator)

    return build


@pytest.fixture
def assert_same_table():
    """Compares a summary with statsmodels' own numbers, term by term in order."""

    def compare(table, results, rtol=1e-6):
        expected = [results.params, results.bse, results.tvalues, results.pvalues]
        for name, numbers in zip(["weight", "se", "statistic", "p_value"], expected, strict=True):
            numbers = np.asarray(numbers).ravel("F")[: len(table)]
            np.testing.assert_allclose(table[name], numbers, rtol=rtol, atol=rtol / 10)
        interval = np.asarray(results.conf_int()).reshape(-1, 2)[: len(table)]
        np.testing.assert_allclose(table[["ci_low", "ci_high"]], interval, rtol, atol=rtol)

    return compare
