import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.inspection import partial_dependence as by_sklearn
from sklearn.linear_model import LogisticRegression

import interp_lib as il

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(120, 4)), columns=list("abcd"))
Y = X["a"] * X["b"] + X["c"]


def product(X):
    return X["a"] * X["b"]


@pytest.mark.parametrize("features", [["a"], ["b", "a"], ["c", "a", "b"]])
@pytest.mark.parametrize(
    "model",
    [
        GradientBoostingRegressor(n_estimators=10, random_state=0).fit(X, Y),
        LogisticRegression().fit(X, Y > 0),
        RandomForestClassifier(4, random_state=0).fit(X, pd.qcut(Y, 3, labels=False)),
    ],
)
@pytest.mark.parametrize("weights", [None, RNG.random(len(X))])
def test_equals_the_brute_method_of_scikit_learn(model, features, weights):
    ours = il.partial_dependence(model, X, features, grid=3, sample_weight=weights)
    theirs = by_sklearn(
        model, X, features, custom_values=ours.grid, method="brute", sample_weight=weights
    )
    expected = np.moveaxis(theirs["average"], 0, -1).reshape(ours.values.shape)
    np.testing.assert_allclose(ours.values, expected, rtol=0, atol=1e-9)


def test_the_table_pairs_each_cell_with_its_value():
    table = il.partial_dependence(product, X, ["b", "a"], grid={"a": 3, "b": 4}).table
    assert len(table) == 12
    np.testing.assert_allclose(table["prediction"], product(table))


def test_features_named_like_our_columns_do_not_clash():
    renamed = X.set_axis(["prediction", "share", "output", "row"], axis=1)
    names = ["prediction", "share", "output"]
    table = il.partial_dependence(lambda X: X[names[:2]], renamed, names, grid=2).table
    assert list(table) == [*names, "output_", "prediction_", "share_"]
    first = table[table["output_"] == 0]
    np.testing.assert_allclose(first["prediction_"], first["prediction"])
    assert list(il.ice(lambda X: X["row"], renamed, "row").table) == ["row_", "row", "prediction"]


def test_the_display_keeps_names_as_text():
    renamed = X.rename(columns={"c": "<b>x</b>"})
    html = il.partial_dependence(product, renamed, "<b>x</b>")._repr_html_()
    assert "<b>" not in html
    assert html.count("&lt;b&gt;x&lt;/b&gt;") == 2


@pytest.mark.parametrize(
    ("features", "options", "message"),
    [
        ("A", {}, "no column 'A'. Did you mean 'a'"),
        ("a", {"grid": {"bb": 3}}, "Did you mean 'b'"),
        (["a", "a"], {}, "only once"),
        (list("abcd"), {}, "at most 3"),
        ("a", {"fixed": {"a": 1}}, "both in features and in fixed"),
        ("a", {"fixed": {"b": [1, 2]}}, "one value"),
        ("a", {"fixed": {"b": "1"}}, "give numbers, not text"),
        ("a", {"grid": 1}, "at least 2"),
        ("a", {"grid": [1, 2]}, "pass grid={'a': values}"),
        ("a", {"grid": {"a": []}}, "not empty"),
        ("a", {"engine": "fast"}, "engine must be one of"),
    ],
)
def test_bad_arguments_are_named(features, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        il.partial_dependence(product, X, features, **options)


@pytest.mark.parametrize("grid", [1000, dict.fromkeys("abc", np.arange(1000.0))])
def test_a_billion_cells_are_refused_before_any_allocation(grid):
    tracemalloc.start()
    with pytest.raises(ValueError, match="1,000,000,000 cells.*fewer points"):
        il.partial_dependence(product, X, ["a", "b", "c"], grid=grid)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6
