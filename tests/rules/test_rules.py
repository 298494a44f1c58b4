import pickle
import re

import catboost
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import interp_lib as il


@pytest.fixture
def iris():
    X, y = il.datasets.load_iris()
    return DecisionTreeClassifier(random_state=42).fit(X, y), X, y


@pytest.mark.parametrize("with_table", [True, False])
def test_the_iris_table_has_merged_conditions_and_counts(iris, with_table):
    model, X, y = iris
    table = il.tree_rules(model, X if with_table else None).table
    assert table["support"].tolist() == [50, 47, 1, 3, 2, 1, 1, 2, 43]
    assert table["rule"][1] == "2.45 < petal length <= 4.95 and petal width <= 1.65"
    assert table["or_missing"][1] == "petal length, petal width"
    counts = pd.crosstab(model.apply(X), y).to_numpy()
    np.testing.assert_array_equal(table[["n_setosa", "n_versicolor", "n_virginica"]], counts)


def test_bike_rules_are_in_the_users_units_behind_a_scaler_and_an_encoder():
    X, y = il.datasets.load_bike()
    encode = (OneHotEncoder(), ["season", "holiday", "workingday", "weather"])
    steps = make_column_transformer(encode, remainder=StandardScaler())
    model = make_pipeline(steps, DecisionTreeRegressor(max_depth=2)).fit(X, y)
    table = il.tree_rules(model).table
    assert table["rule"][1] == "105.5 < days_since_2011 <= 434.5"
    assert table["rule"][2] == "days_since_2011 > 434.5 and temp <= 11.66165"
    np.testing.assert_allclose(table["prediction"], [1798.0, 3934.2, 4408.2, 6633.5], atol=0.05)


@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeRegressor(max_leaf_nodes=60),
        make_pipeline(StandardScaler(), DecisionTreeRegressor(max_leaf_nodes=60)),
        lightgbm.LGBMRegressor(n_estimators=1, min_child_samples=2, verbose=-1),
        lightgbm.LGBMRegressor(n_estimators=1, zero_as_missing=True, verbose=-1),
        xgboost.XGBRegressor(n_estimators=1, reg_lambda=0, n_jobs=1),
    ],
)
def test_each_rule_read_as_written_selects_the_rows_of_its_leaf(model):
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "tenths": random.normal(size=500).round(1),
            "tiny": random.normal(size=500) * 1e-4,
            "large": random.integers(12_345_600, 12_345_700, 500),
            "halves": random.integers(-9, 9, 500) / 2,
        }
    )
    table = il.tree_rules(model.fit(X, random.normal(size=500)), X).table
    selected = [X.eval(rule.replace(" = ", " == "), engine="python") for rule in table["rule"]]
    assert [rows.sum() for rows in selected] == table["support"].tolist()
    assert {len(set(model.predict(X[rows]))) for rows in selected} == {1}


@pytest.mark.parametrize(
    ("model", "values", "rule"),
    [
        (DecisionTreeRegressor(), [0.001, 0.003], "x < 0.002"),
        (DecisionTreeRegressor(), [2011, 2012], "x <= 2011.5"),
        (DecisionTreeRegressor(), [12_345_678, 12_345_679], "x <= 12345678"),
        (DecisionTreeRegressor(), [1, np.nan], "x is not missing"),
        (xgboost.XGBRegressor(n_estimators=1), [2, 2.45], "x < 2.45"),
        (lightgbm.LGBMRegressor(n_estimators=1, verbose=-1), [0, 5], "x <= 0"),
        (
            catboost.CatBoostRegressor(1, silent=True, allow_writing_files=False),
            [1, np.nan],
            "x is missing",
        ),
    ],
)
def test_text_is_short_and_true_without_a_table(model, values, rule):
    model.fit(pd.DataFrame({"x": values * 30}), [0, 1] * 30)
    assert il.tree_rules(model).table["rule"][0] == rule


def test_a_value_on_the_shown_number_changes_the_sign(iris):
    model, X, _ = iris
    row = X.head(1).assign(**{"petal length": 2.45})
    assert model.predict(row)[0] != "setosa"
    assert il.tree_rules(model, pd.concat([X, row])).table["rule"][0] == "petal length < 2.45"
    assert il.tree_rules(model).explain(row).table["condition"][1] == "petal length >= 2.45"


@pytest.mark.parametrize(
    ("lang", "line"),
    [
        ("en", "else (petal length > 2.45 or missing):"),
        ("zh", "否则（petal length > 2.45 或缺失）："),
        ("ja", "それ以外（petal length > 2.45 または欠損）："),
    ],
)
def test_text_says_where_missing_values_go_in_each_language(iris, lang, line):
    lines = il.tree_rules(iris[0]).to_text(lang=lang).splitlines()
    assert lines[2] == line
    assert "setosa" in lines[1]


def test_a_path_adds_up_to_the_probability_through_the_trees_own_nodes(iris):
    model, X, _ = iris
    path = il.tree_rules(model).explain(X.iloc[77], target="virginica")
    nodes = model.decision_path(X[77:78]).indices
    np.testing.assert_allclose(path.table["total"], model.tree_.value[nodes, 0, 2], atol=1e-15)
    assert path.bias + path.table["contribution"].sum() == pytest.approx(0)
    assert path.table["value"].tolist()[1:] == [5.0, 1.7, 5.0, 1.7, 5.0]
    assert path.prediction == "versicolor"


def test_a_row_and_a_table_can_come_in_any_form(iris):
    model, X, y = iris
    rules, row = il.tree_rules(model, pl.from_pandas(X[X.columns[::-1]])), X.iloc[77]
    backwards = row[::-1]
    forms = [row, dict(row), X[77:78], pl.from_pandas(X[77:78]), backwards, backwards.to_numpy()]
    assert {len(rules.explain(form).table) for form in forms} == {6}
    unnamed = il.tree_rules(DecisionTreeClassifier(random_state=42).fit(X.to_numpy(), y))
    assert unnamed.explain(row).table["condition"][1] == "x[2] > 2.45"
    with pytest.raises(ValueError, match="fitted on 'petal width', which the row lacks"):
        rules.explain(row.drop("petal width"))


def test_a_forests_tree_counts_rows_and_draws_apart(iris):
    _, X, y = iris
    table = il.tree_rules(RandomForestClassifier(2, random_state=0).fit(X, y), tree=1).table
    assert table.filter(like="n_").sum(axis=1).tolist() == table["weight"].tolist()
    assert table["support"].sum() < table["weight"].sum() == 150


def test_a_boosters_tree_names_its_class_and_the_users_columns(iris):
    _, X, y = iris
    rules = il.tree_rules(lightgbm.LGBMClassifier(n_estimators=2, verbose=-1).fit(X, y), X, tree=4)
    assert 'adds to the margin of "versicolor"' in rules.describe()
    assert "petal length" in rules.to_text()


def test_catboost_needs_a_table_with_the_names_of_its_categories(messy):
    X, y = messy[0][["city"]].astype(str), messy[1]
    options = {"cat_features": ["city"], "one_hot_max_size": 9, "allow_writing_files": False}
    model = catboost.CatBoostRegressor(1, silent=True, **options).fit(X, y)
    for table in (None, X.head(1)):
        with pytest.raises(ValueError, match="Pass an X that has them all"):
            il.tree_rules(model, table)


def test_rules_pickle_without_the_model(messy):
    X, y = messy
    rules = il.tree_rules(lightgbm.LGBMRegressor(n_estimators=1, verbose=-1).fit(X, y), X)
    saved = pickle.dumps(rules)
    assert b"lightgbm" not in saved
    pd.testing.assert_frame_equal(pickle.loads(saved).table, rules.table)


def test_names_stay_text_in_html_dot_and_nested_text():
    X = pd.DataFrame({'<b>"x"\\\n&lt;': [0, 1]})
    rules = il.tree_rules(DecisionTreeClassifier().fit(X, ["<i>", 'a"\n}']))
    assert not re.search("<[bi]>", rules._repr_html_())
    assert len(rules.to_text().splitlines()) == 4
    statement = r'  \d( -> \d)? \[label="([^"\\]|\\.)*"\];'
    assert [bool(re.fullmatch(statement, s)) for s in rules.to_dot().split("\n")[3:-1]] == [
        True
    ] * 5


def test_errors_name_the_cause(iris):
    model, X, _ = iris
    y = X["petal width"]
    crossed = make_pipeline(PolynomialFeatures(), DecisionTreeRegressor()).fit(X, y)
    calls = {
        "Expected a tree model": lambda: il.tree_rules(LinearRegression().fit(X, y)),
        "not fitted": lambda: il.tree_rules(DecisionTreeRegressor()),
        "PolynomialFeatures": lambda: il.tree_rules(crossed),
        "tree=1, but the model has 1": lambda: il.tree_rules(model, tree=1),
        "lang must be one of": lambda: il.tree_rules(model).to_text(lang="fr"),
        "target must be one of": lambda: il.tree_rules(model).explain(X.iloc[0], target="rose"),
    }
    for message, call in calls.items():
        with pytest.raises(ValueError, match=message):
            call()
