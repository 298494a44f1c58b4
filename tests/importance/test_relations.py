import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import spearmanr

import interp_lib as il


@pytest.mark.parametrize("method", ["spearman", "pearson", "kendall"])
@pytest.mark.parametrize("with_gaps", [False, True])
def test_correlation_equals_that_of_pandas(data, method, with_gaps):
    X = data[0].assign(tied=data[1]["three"], flat=0.1)
    X = X.mask(X > 1.2) if with_gaps else X
    expected = X.corr(method).iloc[:4]
    for table in (X, pl.from_pandas(X)):
        result = il.correlation(table, method=method)
        pd.testing.assert_frame_equal(result.table.iloc[:4], expected, atol=1e-12)


def test_whatever_has_an_order_is_ranked_and_the_rest_is_named(mixed):
    X, y = mixed
    X["size"] = pd.cut(X["x"], 3, labels=["small", "medium", "large"])
    X["day"] = pd.Timestamp("2020-01-01", tz="UTC") - pd.to_timedelta(X["x"], unit="D")
    X["wild"] = y.mask(y > 3, np.inf)
    result = il.correlation(X)
    assert result.table.loc["x", "day"] == pytest.approx(-1)
    assert result.table.loc["x", "size"] == pytest.approx(spearmanr(X["x"], X["size"].cat.codes)[0])
    assert result.table.loc["x", "wild"] == pytest.approx(spearmanr(X["x"], X["wild"])[0])
    assert result.skipped == ("kind",) and "'kind'" in result.describe()


def test_twins_are_neighbours_and_their_groups_go_straight_to_features(data):
    X = data[0].assign(minus_a=-data[0]["a"], cube_b=data[0]["b"] ** 3, word=list("xyz") * 80)
    result = il.correlation(X)
    order = list(result.clustered.index)
    assert abs(order.index("a") - order.index("minus_a")) == 1
    assert result.groups(1) == [["a", "minus_a"], ["b", "cube_b"], "noise", "word"]
    importance = il.permutation_importance(lambda X: X["a"], X, X["a"], features=result.groups())
    assert importance.table.index[0] == "a + minus_a"


def test_dependence_finds_what_correlation_misses(data):
    X = data[0].assign(square=data[0]["a"] ** 2, dependence=1)
    X["band"] = np.array(["z", "x", "y"])[np.digitize(X["b"], [-0.5, 0.5])]
    X["id"] = [f"row {row}" for row in range(len(X))]
    X.loc[::10, "square"] = np.nan
    X.loc[X["square"].idxmax(), "square"] = np.inf
    result = il.feature_dependence(X)
    assert abs(il.correlation(X).table.loc["a", "square"]) < 0.2
    assert result.scores[["square", "band"]].min() > 0.9
    assert result.scores[["noise", "id"]].max() < 0.1 and np.isnan(result.scores["dependence"])
    assert result.matrix.loc[["square", "band"]].idxmax(axis=1).tolist() == ["a", "b"]
    assert result.table["dependence_"].equals(result.scores)


def test_dependence_repeats_with_its_seed(data):
    X = data[0][:40]
    first, again = (il.feature_dependence(table).table for table in (X, pl.from_pandas(X)))
    pd.testing.assert_frame_equal(first, again)
    assert not first.equals(il.feature_dependence(X, random_state=1).table)


@pytest.mark.parametrize("function", [il.correlation, il.feature_dependence])
def test_one_row_or_one_column_is_refused(data, function):
    for X in (data[0][:1], data[0][["a"]]):
        with pytest.raises(ValueError, match="needs at least"):
            function(X)
