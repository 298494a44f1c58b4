"""Tables that differ from the one that the model was fitted on, and awkward columns."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from lightgbm import LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingRegressor, VotingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import interp_lib as il
from tests.promises import loops
from tests.promises.zoo import NUMBERS, SMALL_LIGHTGBM, case_of, messy

X, Y = messy()
ENGINES = ["predict", "trees"]


def small_lightgbm():
    return LGBMRegressor(n_estimators=4, **SMALL_LIGHTGBM)


def relisted(table):
    """Without the level "r", and with the other two turned round."""
    part = table[(table["colour"] != "r").to_numpy()]
    return part, part.assign(colour=part["colour"].cat.set_categories(["b", "g"]))


@pytest.mark.parametrize("convert", [lambda X: X, pl.from_pandas], ids=["pandas", "polars"])
@pytest.mark.parametrize(
    "name",
    [
        "LightGBM",
        "LightGBM booster",
        "XGBoost",
        "XGBoost booster",
        "CatBoost",
        "histogram boosting",
        "statsmodels formula",
    ],
)
def test_levels_that_are_absent_or_in_another_order_keep_their_effects(name, convert):
    case = case_of(name)
    as_fitted, given = relisted(case.X)
    grid = {"colour": ["g", "r", "b"]}
    expected = loops.dependence(case.predict, as_fitted, grid)
    for engine in ENGINES[: 1 + case.trees]:
        found = il.partial_dependence(
            case.model, convert(given), "colour", grid=grid, engine=engine
        )
        np.testing.assert_allclose(found.values, expected, atol=case.tolerance)


def test_a_formula_takes_the_columns_that_it_names():
    model = case_of("statsmodels formula").model
    assert list(il.main_effects(model, X, grid=2)) == ["size", "age", "colour", "owner"]
    with pytest.raises(ValueError, match="'age', which X lacks"):
        il.partial_dependence(model, X.drop(columns="age"), "size")
    with pytest.raises(ValueError, match="level 'gg' of 'colour'. They have 'r', 'g', 'b'"):
        il.partial_dependence(model, X, "size", fixed={"colour": "gg"})


def test_a_formula_compares_ordered_levels_in_their_order():
    model = smf.ols("y ~ size + I(grade > 'low')", X.assign(y=Y)).fit()
    summary = pickle.loads(pickle.dumps(il.linear_summary(model, X)))
    row = X[X["grade"] == "high"][:1]
    assert summary.explain(row).prediction == pytest.approx(model.predict(row).iloc[0])


def test_xgboost_is_not_given_codes_in_place_of_its_numbers():
    model = XGBRegressor(n_estimators=2, enable_categorical=True, n_jobs=1).fit(X[NUMBERS], Y)
    with pytest.raises(ValueError, match="numbers in 'age', where X has categories"):
        il.partial_dependence(model, X.astype({"age": "category"}), "size")


@pytest.mark.parametrize("chosen", [["age", "size"], [2, 1]], ids=["names", "positions"])
def test_a_column_that_the_pipeline_drops_may_be_absent(chosen):
    whole = X[["note", "size", "age"]]
    part = whole[["age", "size"]]
    tree, line = (
        make_pipeline(make_column_transformer((StandardScaler(), chosen)), final).fit(whole, Y)
        for final in (DecisionTreeRegressor(max_depth=3), LinearRegression())
    )
    for engine in ENGINES:
        found = il.partial_dependence(tree, part, "age", grid=4, engine=engine)
        np.testing.assert_allclose(found.values, loops.dependence(tree.predict, whole, found.grid))
    np.testing.assert_allclose(il.tree_contributions(tree, part).prediction, tree.predict(whole))
    assert il.tree_rules(tree, part).to_sql() == il.tree_rules(tree, whole).to_sql()
    summaries = [il.linear_summary(line, table, Y).table for table in (part, whole)]
    pd.testing.assert_frame_equal(*summaries)
    with pytest.raises(ValueError, match="fitted on 'size', which X lacks"):
        il.partial_dependence(tree, part[["age"]], "age")
    with pytest.raises(ValueError, match="fitted on 'note', which X lacks"):
        il.drop_column_importance(tree, part, Y)


def test_a_comparison_lines_up_the_names_that_lightgbm_rewrites():
    model = small_lightgbm().fit(X[NUMBERS], Y)
    impurity = il.impurity_importance(model)
    table = impurity.compare(il.permutation_importance(model, X[NUMBERS], Y, n_repeats=1)).table
    assert sorted(table.index) == sorted(NUMBERS)
    assert table.loc["floor area", "Impurity"] == impurity.table.loc["floor_area", "mean"]


@pytest.mark.parametrize("kind", [VotingRegressor, StackingRegressor])
def test_an_ensemble_of_models_gets_its_columns_by_name(kind):
    model = kind([("trees", small_lightgbm()), ("line", LinearRegression())]).fit(X[NUMBERS], Y)
    found = il.partial_dependence(model, X.iloc[:, ::-1], "floor area", grid=3)
    np.testing.assert_allclose(
        found.values, loops.dependence(model.predict, X[NUMBERS], found.grid)
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_infinities_float32_and_a_fraction_in_an_integer_column(engine):
    table = X[["gappy", "age"]].astype({"gappy": "float32", "age": "uint8"})
    table.iloc[:4, 0] = np.inf
    model = small_lightgbm().fit(table, Y)
    found = il.partial_dependence(model, table, "gappy", grid=4, fixed={"age": 50.5}, engine=engine)
    *numbers, last = found.grid["gappy"]
    assert np.isfinite(numbers).all()
    assert np.isnan(last)
    expected = loops.dependence(model.predict, table.assign(age=50.5), found.grid)
    np.testing.assert_allclose(found.values, expected)


@pytest.mark.parametrize("function", [il.partial_dependence, il.ale, il.interaction_strength])
def test_weights_with_zeros_act_like_repeating_the_rows(function):
    case = case_of("LightGBM booster")
    weights = np.where(X["colour"] == "r", 0, np.arange(len(X)) % 3)
    repeated = case.X.iloc[np.repeat(np.arange(len(X)), weights)]
    pair = ["gappy", "colour"]
    for engine in ENGINES:
        weighted = function(case.model, case.X, pair, sample_weight=weights, engine=engine)
        pd.testing.assert_frame_equal(weighted.table, function(case.model, repeated, pair).table)


@pytest.mark.parametrize("name", ["x", "value", "mean", "prediction", "effect", "share", "row"])
def test_a_column_named_like_one_of_ours_keeps_its_values_in_the_table(name):
    table = pd.DataFrame({name: [1, 2, 4], "other": [0.0, 1.0, 2.0]})
    for function in (il.partial_dependence, il.ice, il.ale):
        found = function(lambda X: 10.0 * X[name], table, name).table
        assert found.columns.is_unique
        assert sorted(set(found[name])) == [1, 2, 4]


def test_the_ale_of_a_pair_without_an_interaction_is_exactly_zero():
    found = il.ale(lambda X: X["size"] / 3 + X["age"] / 7, X, ["size", "age"], bins=4)
    assert not found.values.any()
