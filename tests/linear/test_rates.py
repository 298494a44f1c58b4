"""The standard errors of a rate depend on how many events were counted, which y may not show."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import PoissonRegressor, TweedieRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import interp_lib as il
from tests import plain

X, SIGNAL = plain.table(200)
EXACT = {"alpha": 0, "tol": 1e-10, "solver": "newton-cholesky"}
MODELS = {
    "Poisson": lambda: PoissonRegressor(**EXACT),
    "Tweedie": lambda: TweedieRegressor(power=1, **EXACT),
    "scaled": lambda: make_pipeline(StandardScaler(), PoissonRegressor(**EXACT)),
}
EXPOSURES = {
    "long": np.linspace(40, 44, len(X)),
    "short": np.linspace(0.2, 0.22, len(X)),
    "all alike": np.full(len(X), 12.0),
}


def counted(exposure):
    counts = np.random.default_rng(0).poisson(exposure * np.exp(SIGNAL / 8 + 1))
    results = sm.GLM(counts, sm.add_constant(X), sm.families.Poisson(), exposure=exposure).fit()
    return counts, results


@pytest.mark.parametrize("exposure", EXPOSURES)
@pytest.mark.parametrize("name", MODELS)
def test_a_fit_to_rates_has_the_right_weights_and_errors_only_with_its_exposure(name, exposure):
    counts, results = counted(exposure := EXPOSURES[exposure])
    keyword = "poissonregressor__sample_weight" if name == "scaled" else "sample_weight"
    model = MODELS[name]().fit(X, counts / exposure, **{keyword: exposure})
    for y in [counts / exposure, counts]:
        summary = il.linear_summary(model, X, y)
        plain.close(summary.table["weight"], results.params, 1e-6)
        assert summary.table["se"].isna().all()
        assert "sample_weight" in " ".join(summary.notes)
    summary = il.linear_summary(model, X, counts / exposure, sample_weight=exposure)
    plain.close(summary.table["se"], results.bse, 1e-6)


@pytest.mark.parametrize("name", MODELS)
def test_a_fit_to_counts_keeps_its_errors(name):
    counts, results = counted(np.ones(len(X)))
    summary = il.linear_summary(MODELS[name]().fit(X, counts), X, counts.astype(float))
    plain.close(summary.table["se"], results.bse, 1e-6)


@pytest.mark.parametrize("exposure", EXPOSURES)
def test_statsmodels_knows_the_exposure_and_gives_the_errors(exposure):
    counts, results = counted(exposure := EXPOSURES[exposure])
    family = sm.families.Poisson()
    on_rates = sm.GLM(counts / exposure, sm.add_constant(X), family, var_weights=exposure).fit()
    for fit in [results, on_rates]:
        plain.close(il.linear_summary(fit, X).table["se"], results.bse, 1e-6)
