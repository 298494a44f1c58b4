import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    ElasticNet,
    GammaRegressor,
    HuberRegressor,
    Lasso,
    LinearRegression,
    PoissonRegressor,
    Ridge,
    RidgeCV,
)
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    RobustScaler,
    StandardScaler,
)

import interp_lib as il

NUMBERS = ["temp", "hum", "windspeed"]
BIKE = {
    "intercept": (2399.4422, 238.3066),
    "season = spring": (899.3182, 122.2833),
    "season = summer": (138.2154, 161.7037),
    "season = fall": (425.6029, 110.8199),
    "holiday = yes": (-686.1154, 203.3015),
    "workingday = yes": (124.9209, 73.2666),
    "weather = misty": (-379.3985, 87.5532),
    "weather = rain or snow": (-1901.5399, 223.6400),
    "temp": (110.7096, 7.0433),
    "hum": (-17.3772, 3.1694),
    "windspeed": (-42.5135, 6.8917),
    "days_since_2011": (4.9264, 0.1728),
}


def summarised(model, X, y):
    return il.linear_summary(model.fit(X, y), X, y)


@pytest.mark.parametrize("drop", [None, ["winter", "no", "no", "good"]])
@pytest.mark.parametrize(
    "scaler", ["passthrough", StandardScaler(), MinMaxScaler(), RobustScaler(), MaxAbsScaler()]
)
def test_the_bike_table_is_the_same_behind_any_scaler_and_coding(bike, encoded, scaler, drop):
    table = summarised(encoded(LinearRegression(), scaler, drop=drop), *bike).table
    assert table.index.tolist() == list(BIKE)
    np.testing.assert_allclose(table[["weight", "se"]], list(BIKE.values()), rtol=0, atol=5.1e-5)
    assert table.loc["season = fall", "reference"] == "winter"
    assert "note" not in table


def test_a_full_coding_without_an_intercept_is_the_same_model(bike, encoded):
    table = summarised(encoded(LinearRegression(fit_intercept=False)), *bike).table
    np.testing.assert_allclose(table[["weight", "se"]], list(BIKE.values()), rtol=0, atol=5.1e-5)


def test_dummies_that_are_scaled_too_keep_their_weights(bike, encoded):
    model = encoded(LinearRegression())
    model.steps.insert(1, ("scale", StandardScaler()))
    table = summarised(model, *bike).table
    np.testing.assert_allclose(table[["weight", "se"]], list(BIKE.values()), rtol=0, atol=5.1e-5)


def test_the_level_that_the_encoder_drops_is_the_reference(bike, encoded):
    table = summarised(encoded(LinearRegression(), drop="first"), *bike).table
    assert table.loc["season = winter", "reference"] == "fall"
    assert table.loc["season = winter", "weight"] == pytest.approx(-425.6029)


def test_the_weight_per_sd_is_what_a_standard_scaler_would_give(bike):
    X, y = bike[0][NUMBERS], bike[1]
    scaled = make_pipeline(StandardScaler(), LinearRegression()).fit(X, y)
    table = summarised(LinearRegression(), X, y).table
    np.testing.assert_allclose(table["weight_per_sd"], [np.nan, *scaled[-1].coef_])


@pytest.mark.parametrize("seed", range(8))
def test_any_units_agree_with_statsmodels(seed, assert_same_table):
    rng = np.random.default_rng(seed)
    units = 10.0 ** rng.integers(-3, 4, 4)
    plain = rng.normal(size=(40, 4)) @ rng.normal(size=(4, 4))
    X, y = (plain + rng.normal(0, 30, 4)) * units, plain @ rng.normal(size=4) + rng.normal(size=40)
    table = summarised(make_pipeline(StandardScaler(), LinearRegression()), X, y).table
    assert_same_table(table, sm.OLS(y, sm.add_constant(X)).fit(), rtol=1e-5)


def test_a_model_without_an_intercept_has_no_such_term(bike, assert_same_table):
    X, y = bike[0][NUMBERS], bike[1]
    table = summarised(LinearRegression(fit_intercept=False), X, y).table
    assert table.index.tolist() == NUMBERS
    assert_same_table(table, sm.OLS(y, X).fit())


def test_centring_gives_a_model_without_an_intercept_one_in_original_units(bike):
    X, y = bike[0][NUMBERS], bike[1]
    model = make_pipeline(StandardScaler(), LinearRegression(fit_intercept=False))
    intercept = summarised(model, X, y).table.loc["intercept"]
    expected = sm.OLS(y, X - X.mean()).fit().t_test(-X.mean().to_numpy())
    assert intercept["weight"] == pytest.approx(expected.effect.item())
    assert intercept["se"] == pytest.approx(expected.sd.item())


@pytest.mark.parametrize("scale_first", [False, True])
def test_imputed_values_and_their_indicator_are_terms(scale_first, assert_same_table):
    X, _ = il.datasets.load_titanic()
    X, y = X[["Age", "SibSp"]], X["Fare"]
    steps = [SimpleImputer(add_indicator=True), StandardScaler()]
    model = make_pipeline(*(steps[::-1] if scale_first else steps), LinearRegression())
    table = summarised(model, X, y).table
    assert table.index.tolist() == ["intercept", "Age", "Age is missing", "SibSp"]
    design = np.column_stack([X["Age"].fillna(X["Age"].mean()), X["Age"].isna(), X["SibSp"]])
    assert_same_table(table, sm.OLS(y, sm.add_constant(design)).fit())


def test_missing_and_rare_levels_are_named():
    X = pd.DataFrame({"kind": ["a"] * 9 + ["b"] * 9 + [np.nan] * 9 + ["c", "d"]})
    y = np.random.default_rng(0).normal(size=len(X))
    model = make_pipeline(OneHotEncoder(min_frequency=3), LinearRegression())
    weights = summarised(model, X, y).table["weight"]
    assert weights["kind = (missing)"] == pytest.approx(y[18:27].mean() - y[:9].mean(), abs=1e-5)
    assert weights["kind = c or d"] == pytest.approx(y[27:].mean() - y[:9].mean(), abs=1e-5)


def test_several_outputs_each_get_their_table(bike, assert_same_table):
    X, Y = bike[0][NUMBERS], np.column_stack([bike[1], bike[0]["days_since_2011"]])
    table = summarised(LinearRegression(), X, Y).table
    for k in range(2):
        assert_same_table(table.loc[k], sm.OLS(Y[:, k], sm.add_constant(X)).fit())


@pytest.mark.parametrize(
    ("regressor", "family"),
    [(PoissonRegressor, sm.families.Poisson), (GammaRegressor, sm.families.Gamma)],
)
def test_log_link_models_agree_with_statsmodels(bike, regressor, family, assert_same_table):
    X, y = bike[0][NUMBERS], bike[1]
    model = make_pipeline(StandardScaler(), regressor(alpha=0, tol=1e-10, solver="newton-cholesky"))
    summary = summarised(model, X, y)
    results = sm.GLM(y, sm.add_constant(X), family(sm.families.links.Log())).fit(tol=1e-12)
    assert summary.scale == "link"
    assert_same_table(summary.table, results, rtol=1e-5)


@pytest.mark.parametrize(
    "estimator", [Ridge(), Lasso(), ElasticNet(), RidgeCV(), GridSearchCV(Ridge(), {"alpha": [2]})]
)
def test_a_penalised_fit_has_weights_but_no_errors_and_says_how_to_refit(bike, estimator):
    summary = summarised(estimator, bike[0][NUMBERS], bike[1])
    fitted = getattr(estimator, "best_estimator_", estimator)
    np.testing.assert_allclose(summary.table["weight"], [fitted.intercept_, *fitted.coef_])
    assert summary.table[["se", "statistic", "p_value", "ci_low"]].isna().all(axis=None)
    assert set(summary.table["note"]) == {"penalised: refit with LinearRegression()"}
    assert "Refit with LinearRegression()" in repr(summary)


def test_ridge_without_a_penalty_is_least_squares(bike, assert_same_table):
    X, y = bike[0][NUMBERS], bike[1]
    assert_same_table(summarised(Ridge(alpha=0), X, y).table, sm.OLS(y, sm.add_constant(X)).fit())


@pytest.mark.parametrize(
    ("model", "why"),
    [
        (HuberRegressor(max_iter=500), "not for this HuberRegressor"),
        (LinearRegression(positive=True), "constrained"),
        (make_pipeline(SelectKBest(f_regression, k=2), LinearRegression()), "looking at y"),
    ],
)
def test_other_ways_of_fitting_get_no_textbook_errors(bike, model, why):
    summary = summarised(model, bike[0][NUMBERS], bike[1])
    assert summary.table["se"].isna().all()
    assert why in summary.notes[0]


@pytest.mark.parametrize("case", ["held out", "part", "shuffled y", "weighted", "one row", "no y"])
def test_errors_are_withheld_unless_the_model_is_the_best_fit_to_these_rows(bike, case):
    X, y = bike[0][NUMBERS], bike[1].to_numpy()
    weights = X["temp"][:600] + 10 if case == "weighted" else None
    model = LinearRegression().fit(X[:600], y[:600], sample_weight=weights)
    rows = {"held out": slice(600, None), "part": slice(590), "one row": slice(1)}
    X, y = X[rows.get(case, slice(600))], y[rows.get(case, slice(600))]
    summary = il.linear_summary(model, X, {"shuffled y": y[::-1], "no y": None}.get(case, y))
    np.testing.assert_allclose(summary.table["weight"], [model.intercept_, *model.coef_])
    assert summary.table["se"].isna().all()
    assert "Pass " in summary.notes[0]


def test_collinear_terms_are_named_and_the_others_keep_their_errors(bike):
    X, y = bike[0][NUMBERS].assign(both=lambda X: X["temp"] - X["hum"] / 3, flat=0.1), bike[1]
    summary = summarised(LinearRegression(), X, y)
    undecided = ["intercept", "temp", "hum", "both", "flat"]
    assert summary.table.index[summary.table["weight"].isna()].tolist() == undecided
    assert "'temp', 'hum', 'both', 'flat'" in summary.notes[0]
    expected = sm.OLS(y, sm.add_constant(X[NUMBERS])).fit().bse["windspeed"]
    assert summary.table.loc["windspeed", "se"] == pytest.approx(expected)


def test_near_collinearity_is_not_taken_for_exact():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(size=200)}).assign(b=lambda X: X.a + rng.normal(0, 1e-5, 200))
    y = X["a"] + rng.normal(size=200)
    expected = smf.ols("y ~ a + b", X.assign(y=y)).fit().bse
    np.testing.assert_allclose(summarised(LinearRegression(), X, y).table["se"], expected, 1e-6)


def test_an_exact_fit_gets_no_errors_made_of_rounding(bike):
    X = bike[0][NUMBERS]
    summary = summarised(LinearRegression(), X, X @ [1.0, 2.0, 3.0])
    assert set(summary.table["note"]) == {"exact fit"}


def test_more_rows_than_one_block_agree_with_statsmodels(assert_same_table):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(120_000, 3)), rng.normal(size=120_000)
    table = summarised(LinearRegression(), X, y).table
    assert_same_table(table, sm.OLS(y, sm.add_constant(X)).fit())


def test_models_that_cannot_be_read_are_refused_with_a_remedy(bike):
    X, y = bike[0][NUMBERS], bike[1]
    with pytest.raises(TypeError, match="RandomForestRegressor.*partial_dependence"):
        summarised(RandomForestRegressor(2), X, y)
    with pytest.raises(NotFittedError):
        il.linear_summary(LinearRegression(), X, y)
    with pytest.raises(ValueError, match=r"PCA.*model\[:-1\].transform"):
        summarised(make_pipeline(PCA(), LinearRegression()), X, y)


def test_an_estimator_whose_output_is_not_its_weights_is_refused(bike):
    class Capped(LinearRegression):
        def predict(self, X):
            return super().predict(X).clip(max=4000)

    with pytest.raises(ValueError, match="not its intercept plus"):
        summarised(Capped(), bike[0][NUMBERS], bike[1])


def test_a_column_used_twice_or_named_intercept_gets_its_own_row(bike):
    X = bike[0][NUMBERS].rename(columns={"hum": "intercept"})
    twice = make_column_transformer((StandardScaler(), ["temp"]), ("passthrough", list(X)))
    table = summarised(make_pipeline(twice, Ridge()), X, bike[1]).table
    assert table.index.tolist() == ["intercept_", "temp", "temp_", "intercept", "windspeed"]
