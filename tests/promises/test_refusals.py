"""Input that could mean two things, options that would do nothing, and work past a limit."""

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il
from tests import plain

X, Y = plain.table()
LINE = LinearRegression().fit(X, Y)
SHOPS = X.assign(shop=pd.Categorical(["east", "west", "north"] * 40))


def encoded(name):
    columns = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), [name]))
    return make_pipeline(columns, Ridge())


@pytest.mark.parametrize("is_x_fresh", [False, True])
def test_an_index_that_could_mean_labels_or_positions(is_x_fresh):
    table, y = X.sort_values("c"), pd.Series(Y)[X.sort_values("c").index]
    if is_x_fresh:
        table = table.reset_index(drop=True)
    else:
        y = y.reset_index(drop=True)
    with pytest.raises(ValueError, match=r"y\.loc\[X\.index\].*y\.to_numpy"):
        il.permutation_importance(LINE, table, y)
    with pytest.raises(ValueError, match="labels or positions"):
        il.partial_dependence(LINE, table, "a", sample_weight=y.abs())


@pytest.mark.parametrize(
    "model",
    [encoded("shop"), HistGradientBoostingRegressor(max_iter=2), LGBMRegressor(**plain.LIGHTGBM)],
)
def test_a_level_must_be_known_to_the_table_or_to_the_model(model):
    # No level matters to the trees, so only their record tells "west" from a slip.
    model, east = model.fit(SHOPS, Y > 99), SHOPS[::3].copy()
    east["shop"] = east["shop"].cat.remove_unused_categories()
    assert il.ice(model, east, "shop", grid={"shop": ["east", "west"]}).values.shape == (40, 2)
    with pytest.raises(ValueError, match="level 'wset'.*'west'"):
        il.ice(model, east, "shop", grid={"shop": ["wset"]})
    with pytest.raises(ValueError, match="level 'wset'"):
        il.partial_dependence(model, east, "a", fixed={"shop": "wset"})


def test_catboost_may_know_a_level_that_no_tree_tests():
    table = X.assign(sex=["female", "male"] * 60)
    model = CatBoostRegressor(3, cat_features=["sex"], **plain.CATBOOST).fit(table, Y)
    for own, other in [("male", "female"), ("female", "male")]:
        plain.check_dependence(
            model, model.predict, table[table["sex"] == own], "sex", grid={"sex": [other]}
        )
    with pytest.raises(ValueError, match="level 'other'"):
        il.partial_dependence(model, table, "a", fixed={"sex": "other"})


def test_a_function_knows_a_level_that_it_tells_from_others():
    def model(X):
        return X["shop"] == "south"

    assert il.partial_dependence(
        model, SHOPS, "shop", grid={"shop": ["south"]}
    ).values == pytest.approx(1)
    with pytest.raises(ValueError, match="level 'suoth'"):
        il.partial_dependence(model, SHOPS, "shop", grid={"shop": ["suoth"]})


def test_labels_that_the_model_never_gives():
    labels = np.where(Y > 0, "yes", "no")
    model, dirty = LogisticRegression().fit(X, labels), np.r_[labels[:-1], ["YES"]]
    for explained in (model, lambda X: model.predict(X)):
        with pytest.raises(ValueError, match="YES"):
            il.permutation_importance(explained, X, dirty, scoring="accuracy")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: il.ice(LINE, X, "a", grid={"b": 5}), "grid has 'b'"),
        (lambda: il.main_effects(LINE, X, ["a"], grid={"b": 5}), "grid has 'b'"),
        (lambda: il.partial_dependence(LINE, SHOPS, "a", fixed={"shop": "east"}), "read 'shop'"),
        (
            lambda: il.partial_dependence(
                encoded("shop").fit(SHOPS, Y), SHOPS, "shop", fixed={"a": 0}
            ),
            "read 'a'",
        ),
        (lambda: il.ale(LINE.predict, X, "a", response="raw"), "no known margin"),
        (lambda: il.partial_dependence(LINE, X, "a").plot(sort=True), "has none"),
        (lambda: il.permutation_importance(LINE, X, Y, scoring=max, engine="trees"), "itself"),
    ],
)
def test_an_option_that_would_do_nothing(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize("method", ["spearman", "pearson", "kendall"])
def test_a_handful_of_shared_rows_is_no_correlation(method):
    for shared in (9, 10):
        table = X.assign(a=X["a"][:60], b=X["b"][60 - shared :])
        assert np.isnan(il.correlation(table, method=method).table.loc["a", "b"]) == (shared < 10)


@pytest.mark.parametrize("method", ["spearman", "pearson"])
@pytest.mark.parametrize("seed", range(3))
def test_correlations_with_gaps_and_ties_are_those_of_pandas(method, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(60, 6)).round(seed)).assign(flat=0.1, empty=np.nan)
    table = table.mask(random.random(table.shape) < 0.3)
    plain.close(il.correlation(table, method=method).table, table.corr(method, 10))


@pytest.mark.parametrize("engine", ["predict", "trees"])
def test_the_size_of_a_result_counts_a_regressors_outputs(engine):
    model = DecisionTreeRegressor(max_depth=1).fit(X, np.outer(Y, np.arange(300)))
    with pytest.raises(ValueError, match="limit is 2 GB"):
        il.partial_dependence(model, X, ["a", "b", "c"], grid=100, engine=engine)


def test_wide_tables_are_refused_with_the_limit():
    wide = np.random.default_rng(0).normal(size=(200, 5001))
    with pytest.raises(ValueError, match="limit is 200"):
        il.interaction_strength(lambda X: X[:, 0], wide)
    with pytest.raises(ValueError, match="limit is 3,000"):
        il.correlation(wide)
    with pytest.raises(ValueError, match="limit is 300"):
        il.correlation(wide[:, :2000], method="kendall")
    with pytest.raises(ValueError, match="limit is 500"):
        il.feature_dependence(wide)
    names = pd.DataFrame({"id": np.arange(20_000).astype(str)})
    with pytest.raises(ValueError, match="limit is 2,000.*identifier"):
        il.linear_summary(encoded("id").fit(names, np.arange(20_000)), names)
