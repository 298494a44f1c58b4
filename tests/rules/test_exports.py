import json

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    GradientBoostingRegressor,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor

import interp_lib as il

NUMBERS = ["age", "income", "visits"]
HOSTILE = ['it\'s "x"', "a\nb", "back\\slash\\", "cost $ per $unit", "<b>x</b>", "年龄", "?; --"]


def assert_all_give(answers, expected):
    for where, found in answers.items():
        assert found == list(expected), where


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    "steps",
    [
        [],
        [StandardScaler()],
        [RobustScaler(), MinMaxScaler(clip=True)],
        [SimpleImputer(add_indicator=True), StandardScaler()],
        [SimpleImputer(), SimpleImputer(missing_values=0, add_indicator=True), MinMaxScaler()],
        [SimpleImputer(), SimpleImputer(missing_values=-1, strategy="constant", fill_value=4)],
    ],
)
def test_numbers_are_exact_behind_any_scaler_or_imputer(
    steps, dtype, messy, edge_rows, run_exports
):
    X, y = messy[0][NUMBERS].astype(dtype), messy[1]
    model = make_pipeline(*steps, DecisionTreeRegressor(max_depth=7, random_state=0)).fit(X, y)
    rules = il.tree_rules(model, X)
    rows = edge_rows(rules, X).astype(dtype)
    assert_all_give(run_exports(rules, rows), model.predict(rows))


@pytest.mark.parametrize("with_table", [True, False])
@pytest.mark.parametrize(
    "encoder",
    [
        OneHotEncoder(handle_unknown="ignore"),
        OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=3),
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1),
        make_pipeline(
            SimpleImputer(strategy="most_frequent", add_indicator=True),
            OneHotEncoder(handle_unknown="ignore"),
        ),
    ],
)
def test_categories_are_exact_when_unseen_or_missing(
    encoder, with_table, messy, edge_rows, run_exports
):
    X, y = messy[0].astype({"city": object}), messy[1]
    X.loc[y > y.quantile(0.9), "city"] = np.nan
    steps = make_column_transformer(
        (encoder, ["city"]),
        (OneHotEncoder(handle_unknown="ignore"), ["visits"]),
        (StandardScaler(), NUMBERS),
        remainder="passthrough",
        sparse_threshold=0,
    )
    model = make_pipeline(steps, ExtraTreeRegressor(max_depth=8, random_state=0)).fit(X, y)
    rules = il.tree_rules(model, X if with_table else None)
    rows = pd.concat([edge_rows(rules, X), X.assign(city="Rome"), X.assign(visits=2.5)])
    rows = rows.astype({"city": object, "member": float}).dropna(subset="member")
    # Only X tells that it holds booleans, which PostgreSQL does not read as numbers.
    rows = rows.astype({"member": bool if with_table else int})
    assert {"city", "visits", "member"} <= set(rules.tree.features)
    assert_all_give(run_exports(rules, rows), model.predict(rows))


def lightgbm_tree(model, rows):
    return model.predict(rows, raw_score=True, start_iteration=1, num_iteration=1)


def xgboost_tree(model, rows):
    saved = json.loads(model.get_booster().save_raw("json"))["learner"]["gradient_booster"]
    values = np.float32(saved["model"]["trees"][1]["split_conditions"])
    return values[model.apply(rows)[:, 1].astype(int)].tolist()


def catboost_tree(model, rows):
    values = model.get_leaf_values()[model.get_tree_leaf_counts()[0] :]
    return values[model.calc_leaf_indexes(rows, thread_count=1)[:, 1]]


LIGHTGBM = {"n_estimators": 2, "min_child_samples": 3, "min_data_per_group": 3, "verbose": -1}
XGBOOST = {"n_estimators": 2, "enable_categorical": True, "n_jobs": 1}
CATBOOST = {"iterations": 2, "cat_features": ["city"], "one_hot_max_size": 9, "silent": True}
CATBOOST |= {"allow_writing_files": False, "thread_count": 1, "random_strength": 0}


@pytest.mark.parametrize(
    ("model", "second_tree"),
    [
        (lightgbm.LGBMRegressor(**LIGHTGBM), lightgbm_tree),
        (lightgbm.LGBMRegressor(**LIGHTGBM, zero_as_missing=True), lightgbm_tree),
        (xgboost.XGBRegressor(**XGBOOST), xgboost_tree),
        (xgboost.XGBRegressor(**XGBOOST, missing=1), xgboost_tree),
        (catboost.CatBoostRegressor(**CATBOOST), catboost_tree),
        (catboost.CatBoostRegressor(**CATBOOST, grow_policy="Depthwise"), catboost_tree),
    ],
)
def test_a_boosters_tree_is_exact_with_native_categories(
    model, second_tree, messy, edge_rows, run_exports
):
    X, y = messy
    if getattr(model, "missing", None) == 1:
        X = X.fillna({"age": 1}).drop(columns="member")
    rules = il.tree_rules(model.fit(X, y), X, tree=1)
    rows = edge_rows(rules, X).astype(X.dtypes)
    assert "city" in rules.tree.features
    assert_all_give(run_exports(rules, rows), second_tree(model, rows))


def test_histogram_boosting_sends_unseen_categories_where_the_model_does(
    messy, edge_rows, run_exports
):
    X, y = messy
    model = HistGradientBoostingRegressor(max_iter=1, min_samples_leaf=3).fit(X, y)
    rules = il.tree_rules(model, X)
    rows = pd.concat([edge_rows(rules, X), X.assign(city="Rome")]).astype({"city": "category"})
    for found in run_exports(rules, rows).values():
        np.testing.assert_allclose(y.mean() + np.array(found), model.predict(rows), rtol=1e-13)


def test_a_tree_of_a_searched_forest_gives_its_own_values(messy, edge_rows, run_exports):
    X, y = messy[0][NUMBERS], messy[1]
    forest = RandomForestRegressor(3, random_state=0)
    search = GridSearchCV(forest, {"max_depth": [6]}, cv=2).fit(X, y)
    rules = il.tree_rules(search, tree=2)
    rows = edge_rows(rules, X)
    expected = search.best_estimator_.estimators_[2].predict(rows.to_numpy())
    assert_all_give(run_exports(rules, rows), expected)


@pytest.mark.parametrize("classes", [HOSTILE, [False, True], [-3, 7, 100]])
def test_hostile_names_and_any_labels_come_out_intact(classes, run_exports):
    random = np.random.default_rng(1)
    X = pd.DataFrame(random.normal(size=(150, len(HOSTILE))), columns=HOSTILE)
    X["'; DROP TABLE data"] = random.choice(HOSTILE, len(X))
    steps = make_column_transformer((OrdinalEncoder(), X.columns[-1:]), remainder="passthrough")
    model = make_pipeline(steps, DecisionTreeClassifier(random_state=0))
    model.fit(X, random.choice(classes, len(X)))
    rules = il.tree_rules(model, X)
    assert X.columns[-1] in rules.tree.features
    assert_all_give(run_exports(rules, X), model.predict(X))


@pytest.mark.parametrize("labels", [np.arange(1200) % 2, np.arange(4096)], ids=["chain", "bushy"])
def test_no_depth_meets_a_limit_of_python_or_a_database(labels, run_exports):
    X = pd.DataFrame({"x": np.arange(len(labels), dtype=float)})
    model = DecisionTreeRegressor().fit(X, labels)
    assert model.get_depth() in (1199, 12)
    rules, rows = il.tree_rules(model), X[::37].mask(X == 74)
    assert_all_give(run_exports(rules, rows), model.predict(rows))
    assert rules.to_text().count("predict") == len(rules.table) == len(X)


def test_a_tree_without_splits_is_a_constant(run_exports):
    X = pd.DataFrame({"x": [1.0, 2.0]})
    rules = il.tree_rules(DecisionTreeRegressor().fit(X, [0.1, 0.1]))
    assert_all_give(run_exports(rules, X), [0.1, 0.1])
    assert rules.table["rule"].tolist() == ["always"]


def test_intervals_and_dates_are_compared_as_text(run_exports):
    days = pd.to_datetime(["2024-01-01", "2024-06-01"] * 10)
    X = pd.DataFrame({"band": pd.cut(np.arange(20), 2), "day": days})
    steps = make_column_transformer((OneHotEncoder(), ["band"]), (OrdinalEncoder(), ["day"]))
    y = X.band.cat.codes + 2 * X.day.dt.month
    model = make_pipeline(steps, DecisionTreeRegressor()).fit(X, y)
    rules = il.tree_rules(model, X)
    assert_all_give(run_exports(rules, X.astype({"band": str})), y)
    assert [rules.explain(row).prediction for row in X.to_dict("records")] == y.tolist()


def test_python_takes_every_kind_of_missing_value_and_numpy_scalars(messy):
    X, y = messy[0][["age"]], messy[1]
    model, scope = DecisionTreeRegressor(random_state=0).fit(X, y), {}
    exec(il.tree_rules(model).to_python(), scope)
    blank = model.predict(pd.DataFrame({"age": [np.nan]}))[0]
    assert {scope["predict"]({"age": value}) for value in (None, pd.NA, np.nan)} == {blank}
    ages = model.tree_.threshold[np.isfinite(model.tree_.threshold)].astype(np.float32)
    expected = model.predict(pd.DataFrame({"age": ages}))
    assert [scope["predict"]({"age": age}) for age in ages] == expected.tolist()


@pytest.mark.parametrize("change", [{"city": "Rome"}, {"city": None}, {"visits": None}])
def test_a_value_that_the_model_refuses_gets_no_prediction(change, messy, database):
    X, y = messy[0][["city", "visits"]], messy[1]
    steps = make_column_transformer((OneHotEncoder(), ["city"]), remainder="passthrough")
    model = make_pipeline(steps, GradientBoostingRegressor(n_estimators=1)).fit(X, y)
    rules, scope, row = il.tree_rules(model), {}, {"city": "Oslo", "visits": 1} | change
    exec(rules.to_python(), scope)
    for call in (scope["predict"], rules.explain):
        with pytest.raises(ValueError, match=next(iter(change))):
            call(row)
    assert database.predict(rules, pd.DataFrame([row])) == [None]
    assert rules.to_text().endswith(
        "in: city, visits\nThe model takes no unseen categories in: city"
    )


def test_sql_gives_one_chosen_output_or_probability(messy, run_exports):
    X, y = messy[0][NUMBERS], messy[1]
    both = DecisionTreeRegressor(max_depth=3).fit(X, np.c_[y, -y])
    assert_all_give(run_exports(il.tree_rules(both), X, target=1), both.predict(X)[:, 1])
    with pytest.raises(ValueError, match="target must be one of 0, 1"):
        il.tree_rules(both).to_sql()
    model = DecisionTreeClassifier(max_depth=3).fit(X, np.where(y > 17, "high", "low"))
    answers = run_exports(il.tree_rules(model), X, target="high")
    assert_all_give(answers, model.predict_proba(X)[:, 0])
