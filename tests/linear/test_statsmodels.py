import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import interp_lib as il

FORMULA = "y ~ season + C(weather, Treatment('misty')) + center(temp) + I(temp**2) + holiday:hum"
FITS = {
    "ols": lambda data: smf.ols(FORMULA, data).fit(),
    "hc3": lambda data: smf.ols(FORMULA, data).fit(cov_type="HC3"),
    "cluster": lambda data: (
        smf.ols(FORMULA, data).fit().get_robustcov_results("cluster", groups=data.index // 30)
    ),
    "wls": lambda data: smf.wls(FORMULA, data, weights=data["hum"] + 1).fit(),
    "rlm": lambda data: smf.rlm(FORMULA, data).fit(),
    "poisson": lambda data: smf.glm(FORMULA, data, family=sm.families.Poisson()).fit(),
    "logit": lambda data: smf.logit("busy ~ season + temp", data).fit(disp=False),
    "probit": lambda data: smf.probit("busy ~ season + temp", data).fit(disp=False),
    "binomial": lambda data: smf.glm("busy ~ temp", data, family=sm.families.Binomial()).fit(),
    "mnlogit": lambda data: smf.mnlogit("level ~ workingday + temp", data).fit(disp=False),
    "mixed": lambda data: smf.mixedlm("y ~ temp", data, groups=data.index // 30).fit(),
    "gee": lambda data: smf.gee("y ~ temp", data.index // 30, data).fit(),
}


@pytest.fixture
def data(bike):
    X, y = bike
    return X.assign(y=y, busy=(y > 4500).astype(int), level=np.digitize(y, [3000, 6000]))


@pytest.fixture(params=["patsy", "formulaic"])
def formula_engine(request, monkeypatch):
    import statsmodels.formula

    if hasattr(statsmodels.formula, "options"):
        monkeypatch.setattr(statsmodels.formula.options, "formula_engine", request.param)
    elif request.param != "patsy":
        pytest.skip("statsmodels 0.14 has only patsy.")


def quietly(fit, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return fit(**options)


@pytest.mark.parametrize("kind", FITS)
def test_the_table_holds_the_fits_own_numbers(data, kind, assert_same_table):
    results = FITS[kind](data)
    table = il.linear_summary(results, data).table
    assert_same_table(table, results)
    assert ("odds_ratio" in table) == (kind in ("logit", "binomial", "mnlogit"))


def test_robust_errors_are_named(data):
    assert "HC3 covariance" in il.linear_summary(FITS["hc3"](data), data).describe()


def test_a_formula_has_references_and_effects_by_original_column(data, formula_engine):
    results = FITS["ols"](data)
    summary = pickle.loads(pickle.dumps(il.linear_summary(results, data)))
    assert set(summary.table["reference"]) == {"", "winter", "misty"}
    rows = data.iloc[400:410, ::-1].assign(season=lambda X: X.season.cat.remove_unused_categories())
    effects = summary.effects(rows)
    assert effects.features == ("season", "weather", "temp", "holiday × hum")
    np.testing.assert_allclose(effects.prediction, results.fittedvalues[400:410])
    assert summary.explain(data.iloc[5]).prediction == pytest.approx(results.fittedvalues[5])


def test_quoted_names_are_columns_and_keywords_are_not(data):
    data = data.rename(columns={"temp": "°C, at noon", "hum": "df"})
    results = smf.ols("y ~ Q('°C, at noon') + bs(windspeed, df=4)", data).fit()
    effects = pickle.loads(pickle.dumps(il.linear_summary(results, data))).effects(data)
    assert effects.features == ("°C, at noon", "windspeed")
    np.testing.assert_allclose(effects.prediction, results.fittedvalues)


def test_rows_that_the_formula_dropped_are_not_counted_and_have_no_effects():
    X, y = il.datasets.load_titanic()
    summary = il.linear_summary(smf.logit("y ~ Age + Sex", X.assign(y=y)).fit(disp=False), X, y)
    assert summary.n_rows == 714
    with pytest.raises(ValueError, match="177 rows.*'Age'"):
        summary.effects(X)


def test_a_glm_of_booleans_says_which_class_it_explains(data):
    data["busy"] = data["busy"] == 1
    summary = il.linear_summary(FITS["binomial"](data), data)
    assert summary.target is False and summary.table.loc["temp", "weight"] < 0


@pytest.mark.parametrize("with_constant", [False, True])
@pytest.mark.parametrize("form", [pd.DataFrame, np.asarray])
def test_without_a_formula_the_constant_may_be_left_out(data, form, with_constant):
    X = form(data[["temp", "hum"]])
    results = sm.OLS(data["y"], sm.add_constant(X)).fit()
    given = sm.add_constant(X) if with_constant else X
    summary = il.linear_summary(results, given)
    assert summary.table.index.tolist() == results.params.index.tolist()
    np.testing.assert_allclose(summary.effects(given).prediction, results.fittedvalues)


@pytest.mark.parametrize("options", [{}, {"L1_wt": 0}, {"refit": True}, {"logit": True}])
def test_a_regularised_fit_gets_no_errors(data, options):
    model = (smf.logit if "logit" in options else smf.ols)("busy ~ temp + hum", data)
    options = {"disp": False} if "logit" in options else options
    results = quietly(model.fit_regularized, alpha=0.1, **options)
    table = il.linear_summary(results, data).table
    np.testing.assert_allclose(table["weight"], results.params)
    assert table["se"].isna().all() and set(table["note"]) == {"penalised: refit with fit()"}


def test_collinearity_is_named(data):
    results = quietly(smf.ols("y ~ temp + I(2 * temp) + hum", data).fit)
    table = il.linear_summary(results, data).table
    assert table.index[table["weight"].isna()].tolist() == ["temp", "I(2 * temp)"]
    assert table.loc["hum", "se"] == pytest.approx(smf.ols("y ~ temp + hum", data).fit().bse["hum"])


@pytest.mark.parametrize("family", [sm.families.Binomial, sm.families.Poisson])
def test_a_level_with_only_zeros_is_named_though_the_fit_claims_to_converge(data, family):
    data["busy"] *= data["weather"] != "rain or snow"
    results = quietly(smf.glm("busy ~ weather + temp", data, family=family()).fit)
    table = il.linear_summary(results, data).table
    assert table.index[table["se"].isna()].tolist() == ["weather[T.rain or snow]"]


def test_a_fit_that_did_not_converge_gets_no_errors(data):
    results = quietly(smf.logit("busy ~ temp + hum", data).fit, maxiter=1, disp=False)
    assert set(il.linear_summary(results, data).table["note"]) == {"not converged: refit"}


def test_a_term_from_outside_the_data_is_not_taken_for_the_intercept(data):
    results = smf.ols("y ~ temp + np.arange(731)", data).fit()
    with pytest.raises(ValueError, match="arange.*names no column"):
        il.linear_summary(results, data)


def test_a_formula_takes_polars_and_arrow_tables(data):
    results = FITS["ols"](data)
    plain = data.astype(dict.fromkeys(["season", "weather", "holiday"], str))
    for X in pl.from_pandas(data), plain.convert_dtypes(dtype_backend="pyarrow"):
        predictions = il.linear_summary(results, X).effects(X).prediction
        np.testing.assert_allclose(predictions, results.fittedvalues)


def test_an_absent_column_and_an_unfitted_model_are_named(data):
    with pytest.raises(ValueError, match="'temp'"):
        il.linear_summary(FITS["ols"](data), data.drop(columns="temp"))
    with pytest.raises(ValueError, match="not fitted"):
        il.linear_summary(smf.ols(FORMULA, data), data)
