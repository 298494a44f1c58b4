import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, OrdinalEncoder, StandardScaler

import interp_lib as il

NUMBERS = ["temp", "hum", "windspeed"]


def test_the_sixth_day_adds_up_from_the_intercept(bike, encoded):
    X, y = bike
    summary = il.linear_summary(encoded(LinearRegression()).fit(X, y), X, y)
    table = summary.explain(X.iloc[5]).table
    expected = [2399.44, 0, 0, 124.92, 0, 177.62, -900.59, -255.12, 24.63]
    assert table.index.tolist() == ["intercept", *X]
    np.testing.assert_allclose(table["effect"], expected, atol=0.005)
    assert table["total"].iloc[-1] == pytest.approx(1570.90, abs=0.005)
    effects = summary.effects(X)
    assert effects.prediction.mean() == pytest.approx(4504.35, abs=0.005)
    np.testing.assert_allclose(effects.table["temp"], 110.7096 * X["temp"], rtol=1e-6)


def test_a_row_may_come_in_any_form(bike, encoded):
    X, y = bike
    model = encoded(Ridge()).fit(X, y)
    summary, expected = il.linear_summary(model, X), model.predict(X.iloc[[300]])[0]
    row, in_polars = X.iloc[300], pl.from_pandas(X)
    forms = [row[::-1], row.to_dict(), row.to_numpy(), X.iloc[[300]], in_polars[300], list(row)]
    for form in forms:
        assert summary.explain(form).prediction == pytest.approx(expected)
    with pytest.raises(ValueError, match="one row"):
        summary.explain(X)
    with pytest.raises(TypeError, match=r"X.iloc\[0\]"):
        summary.explain(5)
    with pytest.raises(ValueError, match="'temp'"):
        summary.explain(row.drop("temp"))
    with pytest.raises(ValueError, match="'season'.*'monsoon'"):
        summary.explain(row.to_dict() | {"season": "monsoon"})
    with pytest.raises(ValueError, match="'hum' is missing"):
        summary.explain(row.to_dict() | {"hum": np.nan})


@pytest.mark.parametrize("drop", [None, "first"])
@pytest.mark.filterwarnings("ignore:Found unknown categories")
def test_an_unseen_level_gets_what_the_model_gives_it(bike, encoded, drop):
    X, y = bike
    model = encoded(Ridge(), handle_unknown="ignore", drop=drop).fit(X, y)
    new = X.head(3).assign(season=["monsoon", "winter", "fall"])
    np.testing.assert_allclose(
        il.linear_summary(model, X).effects(new).prediction, model.predict(new)
    )


def test_clipping_and_ordinal_codes_carry_over_to_new_rows(bike):
    X, y = bike
    coded = make_pipeline(OrdinalEncoder(), StandardScaler())
    columns = make_column_transformer((MinMaxScaler(clip=True), NUMBERS), (coded, ["weather"]))
    model = make_pipeline(columns, LinearRegression()).fit(X[:90], y[:90])
    summary = il.linear_summary(model, X[:90], y[:90])
    assert summary.table.index.tolist() == ["intercept", "weather (code)", *NUMBERS]
    assert summary.table["se"].notna().all()
    np.testing.assert_allclose(
        summary.effects(X[[*NUMBERS, "weather"]]).prediction, model.predict(X)
    )


@pytest.mark.parametrize("outcome", ["Survived", "Pclass"])
def test_log_odds_lead_to_the_models_probabilities(titanic, encoded, outcome):
    X = titanic[0].assign(Survived=titanic[1])
    y = X.pop(outcome)
    model = encoded(LogisticRegression()).fit(X, y)
    summary, probabilities = il.linear_summary(model, X), model.predict_proba(X)
    log_odds = np.log(probabilities[:, 1:] / probabilities[:, :1]).squeeze()
    effects, explanation = summary.effects(X), summary.explain(X.iloc[0])
    np.testing.assert_allclose(effects.intercept + effects.values.sum(axis=1), log_odds)
    expected = probabilities[0] if outcome == "Pclass" else probabilities[0, 1]
    np.testing.assert_allclose(explanation.probability, expected)
    assert len(effects.table) == log_odds.size
    assert "log-odds" in repr(explanation)


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        pl.from_pandas,
        lambda X: X.set_axis([7, 3, 5], axis=1),
        lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
        lambda X: X.astype("float32"),
        lambda X: X.set_axis([0] * len(X)),
    ],
)
def test_every_kind_of_table_gives_the_same_numbers(bike, form):
    X, y = bike[0][NUMBERS], bike[1].to_numpy()
    expected = il.linear_summary(LinearRegression().fit(X, y), X, y)
    model = make_pipeline(StandardScaler(), LinearRegression()).fit(form(X), y)
    summary = il.linear_summary(model, form(X), y)
    np.testing.assert_allclose(summary.table, expected.table, rtol=1e-4, atol=1e-9)
    np.testing.assert_allclose(summary.effects(form(X)).values, expected.effects(X).values, 1e-4)


def test_text_columns_in_polars_are_categories(bike):
    X, y = pl.from_pandas(bike[0].astype({"weather": str})[["weather", "temp"]]), bike[1]
    columns = make_column_transformer((OneHotEncoder(), ["weather"]), remainder="passthrough")
    model = make_pipeline(columns, LinearRegression()).fit(X, y)
    summary = il.linear_summary(model, X, y)
    assert summary.table.loc["weather = misty", "reference"] == "good"
    np.testing.assert_allclose(summary.effects(X).prediction, model.predict(X))


def test_columns_and_outcomes_are_lined_up_and_left_unchanged(bike, encoded):
    X, y = (part.rename(index="row {}".format) for part in bike)
    model = encoded(LinearRegression()).fit(X, y)
    mixed = X.iloc[:, ::-1].assign(remark="text")
    before = mixed.copy()
    summary = il.linear_summary(model, mixed, y.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(summary.table, il.linear_summary(model, X, y).table)
    np.testing.assert_allclose(summary.effects(mixed).prediction, model.predict(X))
    pd.testing.assert_frame_equal(mixed, before)


def test_results_pickle_without_the_model_or_the_rows(bike, encoded):
    X, y = bike
    model = encoded(LinearRegression()).fit(X, y)
    stored = pickle.dumps(il.linear_summary(model, X, y))
    assert b"sklearn." not in stored and len(stored) < 15_000
    effects = pickle.loads(pickle.dumps(pickle.loads(stored).effects(X)))
    np.testing.assert_allclose(effects.prediction, model.predict(X))


def test_names_stay_text_in_the_display(bike):
    X = pd.DataFrame({"<b>x</b>": bike[0]["temp"], "<i>y</i>": 2 * bike[0]["temp"]})
    summary = il.linear_summary(LinearRegression().fit(X, bike[1]), X, bike[1])
    for result in summary, summary.effects(X), summary.explain(X.iloc[0]):
        html = result._repr_html_()
        assert "&lt;b&gt;x" in html and "<b>" not in html and "collinearity" in html
