"""A weighted scikit-learn fit gets the table of the same fit in statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import GammaRegressor, LinearRegression, PoissonRegressor
from sklearn.linear_model import LogisticRegression as Logistic

import interp_lib as il
from tests import plain

X, Y = plain.table(300)
RANDOM = np.random.default_rng(1)
WEIGHTS, DESIGN = RANDOM.uniform(0.2, 4, 300), sm.add_constant(X)
EXACT = {"solver": "newton-cholesky", "tol": 1e-12}


def assert_same(model, y, reference, weights=WEIGHTS):
    model = plain.fitted(model, X, y, sample_weight=weights)
    table = il.linear_summary(model, X, y, sample_weight=weights).table
    plain.close(table["weight"], reference.params, 1e-6)
    plain.close(table["se"], reference.bse, 1e-6)
    plain.close(table["p_value"], reference.pvalues, 1e-6)
    return table


def test_least_squares_leaves_out_rows_of_no_weight():
    weights = WEIGHTS * (np.arange(300) >= 50)
    reference = sm.WLS(Y[50:], DESIGN[50:], weights[50:]).fit()
    table = assert_same(LinearRegression(), Y, reference, weights)
    spread = np.sqrt(np.cov(X["a"], aweights=weights, ddof=0))
    plain.close(table["weight_per_sd"]["a"], table["weight"]["a"] * spread)


def test_a_rate_with_its_exposure_as_the_weight():
    counts = RANDOM.poisson(WEIGHTS * np.exp(Y / 6))
    reference = sm.GLM(counts, DESIGN, sm.families.Poisson(), exposure=WEIGHTS).fit()
    assert_same(PoissonRegressor(alpha=0, **EXACT), counts / WEIGHTS, reference)


def test_a_mean_cost():
    cost, family = RANDOM.gamma(3, np.exp(Y / 6)), sm.families.Gamma(sm.families.links.Log())
    reference = sm.GLM(cost, DESIGN, family, var_weights=WEIGHTS).fit(tol=1e-12)
    assert_same(GammaRegressor(alpha=0, **EXACT), cost, reference)


def test_counts_of_like_rows_and_not_class_weights():
    y, counts = (Y + 4 * RANDOM.logistic(size=300) > 0) * 1, np.ceil(WEIGHTS)
    free = {"alpha": 0} if hasattr(Logistic(), "alpha") else {"C": np.inf}
    reference = sm.GLM(y, DESIGN, sm.families.Binomial(), freq_weights=counts).fit(tol=1e-12)
    assert_same(Logistic(**free, **EXACT), y, reference, counts)
    model = plain.fitted(Logistic(**free, **EXACT), X, y, sample_weight=1 + 5 * y)
    summary = il.linear_summary(model, X, y, sample_weight=1 + 5 * y)
    assert summary.table["se"].isna().all()
    assert "class_weight" in summary.notes[0]


def test_statsmodels_brings_its_own_weights():
    with pytest.raises(ValueError, match="its own weights"):
        il.linear_summary(sm.OLS(Y, DESIGN).fit(), X, sample_weight=WEIGHTS)
