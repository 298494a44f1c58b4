import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression

import interp_lib as il


def correlated(n=400, rho=0.8, seed=0):
    a, b, c = np.random.default_rng(seed).normal(size=(3, n))
    return pd.DataFrame({"a": a, "b": rho * a + np.sqrt(1 - rho**2) * b, "c": c})


def bumpy(X):
    return np.sin(2 * X["a"]) * X["b"] + X["a"] ** 2 * X["c"] + np.exp(X["b"] / 2)


def in_bin(column, edges, k):
    return (column <= edges[k + 1]) & ((column > edges[k]) | (k == 0))


def messy(n=300, seed=0):
    random = np.random.default_rng(seed)
    X = correlated(n, seed=seed)
    X["gaps"] = X["a"].mask(random.random(n) < 0.2)
    X["count"] = random.poisson(3 + 2 * X["a"].abs())
    X["spike"] = np.where(random.random(n) < 0.8, 0, random.random(n))
    X["city"] = random.choice(list("vwxyz"), n)
    X["size"] = pd.cut(X["b"], [-1.5, -0.5, 0.5, 9], labels=["s", "m", "l"])
    return X


def messy_model(X):
    level = X["city"].map({"v": 3, "w": -1, "x": 0, "y": 2, "z": 5}) + X["size"].cat.codes
    return np.sin(X["gaps"].fillna(2) + level + X["spike"]) * X["count"] + bumpy(X)


@pytest.mark.parametrize("seed", range(3))
def test_first_order_equals_a_plain_loop(seed):
    X = correlated(seed=seed)
    edges = np.quantile(X["a"], np.linspace(0, 1, 9), method="inverted_cdf")
    curve = [0.0]
    for k in range(8):
        rows = X[in_bin(X["a"], edges, k)]
        change = bumpy(rows.assign(a=edges[k + 1])) - bumpy(rows.assign(a=edges[k]))
        curve.append(curve[-1] + change.mean())
    result = il.ale(bumpy, X, "a", bins=8)
    assert_array_equal(result.grid["a"], edges)
    assert_allclose(result.values, curve - np.interp(X["a"], edges, curve).mean(), atol=1e-12)


def test_second_order_equals_a_plain_loop():
    from scipy.interpolate import RegularGridInterpolator

    X = correlated(rho=0.3)
    result = il.ale(bumpy, X, ["a", "b"], bins=4)
    za, zb = result.grid.values()
    changes = np.zeros((5, 5))
    for j, k in np.ndindex(4, 4):
        rows = X[in_bin(X["a"], za, j) & in_bin(X["b"], zb, k)]
        for up, right in np.ndindex(2, 2):
            mean = bumpy(rows.assign(a=za[j + up], b=zb[k + right])).mean()
            changes[j + 1, k + 1] += (-1) ** (up + right) * mean

    def as_model(surface):
        return lambda X: RegularGridInterpolator((za, zb), surface)(X[["a", "b"]])

    surface = changes.cumsum(axis=0).cumsum(axis=1)
    main = [il.ale(as_model(surface), X, name, bins=4).values for name in "ab"]
    surface = surface - main[0][:, None] - main[1]
    assert_allclose(result.values, surface - as_model(surface)(X).mean(), atol=1e-12)


def test_a_linear_effect_is_its_slope_times_the_distance_from_the_mean():
    X = correlated()
    result = il.ale(lambda X: 3 * X["a"] + X["b"] ** 2, X, "a")
    assert_allclose(result.values, 3 * (result.grid["a"] - X["a"].mean()), atol=1e-12)


def test_the_true_slope_is_found_where_partial_dependence_extrapolates():
    X = correlated(4000, rho=0.95)

    def model(X):
        gap = X["a"] - X["b"]
        return X["a"] + X["b"] - 3 * np.sign(gap) * np.maximum(gap.abs() - 1.2, 0)

    ale = il.ale(model, X, "a", bins=40)
    dependence = il.partial_dependence(model, X, "a")
    assert np.polyfit(ale.grid["a"][1:-1], ale.values[1:-1], 1)[0] == pytest.approx(1, abs=0.01)
    assert np.polyfit(dependence.grid["a"], dependence.values, 1)[0] < 0.3


def test_the_second_order_effect_of_a_product_is_the_centred_product():
    X = pd.DataFrame(np.ndindex(9, 7), columns=["a", "b"]) ** 2
    result = il.ale(lambda X: X["a"] * X["b"] + np.sin(X["a"]), X, ["a", "b"])
    expected = np.outer(result.grid["a"] - X["a"].mean(), result.grid["b"] - X["b"].mean())
    assert_allclose(result.values, expected, atol=1e-9)


@pytest.mark.parametrize("pair", [["a", "b"], ["gaps", "city"], ["size", "city"]])
def test_an_additive_model_has_no_second_order_effect(pair):
    def model(X):
        levels = (X["city"] == "w") + X["size"].cat.codes
        return X["a"] ** 2 + np.sin(X["b"]) + X["gaps"].fillna(9) + levels

    assert_allclose(il.ale(model, messy(), pair).values, 0, atol=1e-11)


def test_two_categories_give_their_doubly_centred_table():
    table = np.random.default_rng(0).normal(size=(4, 3))
    X = pd.DataFrame(np.ndindex(4, 3), columns=["u", "v"]).astype("category")
    result = il.ale(lambda X: table[X["u"].astype(int), X["v"].astype(int)], X, ["u", "v"])
    expected = table - table.mean(axis=0) - table.mean(axis=1)[:, None] + table.mean()
    assert_allclose(result.values, expected, atol=1e-12)


def test_empty_cells_are_filled_and_the_order_of_the_pair_does_not_matter():
    X = correlated(rho=0.95)
    result = il.ale(bumpy, X, ["a", "b"])
    assert (result.share == 0).mean() > 0.4
    assert result.share.sum() == pytest.approx(1)
    assert np.isfinite(result.values).all()
    assert_allclose(result.values, il.ale(bumpy, X, ["b", "a"]).values.T, atol=1e-12)


def test_an_outlier_does_not_spill_into_the_empty_cells():
    X = correlated(rho=0.9)
    plain = il.ale(lambda X: X["a"] * X["b"], X, ["a", "b"], bins=10)
    X.loc[X["a"].idxmax(), "a"] = 1e4
    wild = il.ale(lambda X: X["a"] * X["b"], X, ["a", "b"], bins=10)
    twists = [np.diff(np.diff(r.values[:-1], axis=0), axis=1) for r in (plain, wild)]
    assert np.abs(twists[1]).max() < 2 * np.abs(twists[0]).max()


@pytest.mark.parametrize(
    "features", ["a", "gaps", "count", "spike", "city", "size", ["a", "b"], ["gaps", "city"]]
)
def test_weights_act_like_repeated_rows(features):
    X = messy()
    weights = np.random.default_rng(1).integers(0, 4, len(X))
    weighted = il.ale(messy_model, X, features, bins=7, sample_weight=weights / 7)
    repeated = il.ale(messy_model, X.loc[X.index.repeat(weights)], features, bins=7)
    pd.testing.assert_frame_equal(weighted.table, repeated.table, atol=1e-10)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_spike_of_zeros_leaves_the_other_bins_to_the_other_values(sign):
    X = pd.DataFrame({"a": sign * np.r_[np.zeros(3233), np.linspace(0.1, 10, 100)]})
    result = il.ale(lambda X: X["a"] ** 2, X, "a")
    assert len(result.grid["a"]) >= 20
    assert np.diff(result.grid["a"]).max() < 0.7
    assert_allclose(result.values - result.values.min(), result.grid["a"] ** 2, atol=1e-9)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(np.arange(18, 90)),
        pd.Series([*range(18, 90), None], dtype="Int64"),
        pd.Series([*range(18, 90), None], dtype="int32[pyarrow]"),
        pd.Series(np.linspace(0, 1, 50), dtype="float32"),
        pd.Series([*pd.date_range("2020-03-01", periods=50, tz="Europe/Paris"), None]),
        pd.Series([True, False, True]),
        pd.Series(["x", None, "y", "z"], dtype="string"),
    ],
    ids=lambda column: str(column.dtype),
)
def test_the_model_sees_the_dtype_of_the_column(column):
    def model(X):
        assert X["a"].dtype == column.dtype
        return (X["a"] == column[0]).fillna(False).astype(float) + 5 * X["a"].isna()

    result = il.ale(model, column.to_frame("a"), "a")
    expected = model(result.table).to_numpy()
    assert result.table["a"].isna().sum() == column.isna().sum()
    assert_allclose(result.values - result.values[0], expected - expected[0], atol=1e-12)


def test_missing_is_one_step_from_the_median_for_the_rows_of_both():
    X = pd.DataFrame({"a": [0, 1, 2, np.nan, np.nan], "b": [1.0, 2, 4, 8, 11]})
    result = il.ale(lambda X: X["a"].fillna(10) * X["b"], X, "a")
    assert_array_equal(result.grid["a"], [0, 1, 2, np.nan])
    assert result.values[3] - result.values[1] == pytest.approx(9 * np.mean([2, 8, 11]))
    assert result.values @ result.share == pytest.approx(0)


def test_infinities_count_as_the_outermost_finite_values():
    X = correlated()
    X.loc[:1, "a"] = [-np.inf, np.inf]

    def model(X):
        return np.tanh(X["a"]) * X["b"]

    clipped = X.assign(a=X["a"].clip(X["a"][2:].min(), X["a"][2:].max()))
    assert_allclose(*(il.ale(model, rows, "a", bins=500).values for rows in (X, clipped)))


def test_ordered_levels_step_in_their_own_order():
    levels = pd.Categorical(["low", "mid", "high"], ["low", "mid", "high"], ordered=True)
    X = pd.DataFrame({"level": levels, "b": [1.0, 9.0, 3.0]})
    result = il.ale(lambda X: X["level"].cat.codes * X["b"], X, "level")
    assert list(result.grid["level"]) == ["low", "mid", "high"]
    assert_allclose(np.diff(result.values), [5, 6])


@pytest.mark.parametrize("listed", ["abcde", "dbeac"])
def test_unordered_levels_only_step_to_levels_with_like_rows(listed):
    home = {"c": 0, "a": 1, "e": 2, "b": 3, "d": 4}
    city = pd.Series(list(home) * 60, dtype=pd.CategoricalDtype(list(listed)))
    noise = np.random.default_rng(0).uniform(-2, 2, 300)
    X = pd.DataFrame({"city": city, "north": city.map(home).astype(float) + noise})

    def model(X):
        place = X["city"].map(home).astype(float)
        return np.where((place - X["north"]).abs() <= 3, place, 1000)

    result = il.ale(model, X, "city")
    assert list(result.grid["city"]) == list(listed)
    assert_allclose(result.values, [home[level] - 2 for level in listed], atol=1e-12)


@pytest.mark.parametrize("value", [1.5, "same", np.nan])
@pytest.mark.parametrize("features", ["k", ["k", "a"], ["a", "k"]])
def test_a_constant_column_has_zero_effect(value, features):
    result = il.ale(bumpy, correlated().assign(k=value), features, n_bootstrap=3)
    assert len(result.grid["k"]) == 1
    assert not result.values.any()
    assert not result.band.any()


def test_an_ignored_identifier_has_zero_effect():
    X = correlated(1200).assign(key=[f"row {row}" for row in range(1200)])
    assert not il.ale(bumpy, X, "key").values.any()


def test_classes_are_a_last_axis_and_their_effects_cancel():
    X, y = il.datasets.load_iris()
    model = LogisticRegression(max_iter=500).fit(X, y)
    every = il.ale(model, X, "petal width", n_bootstrap=5)
    one = il.ale(model, X, "petal width", n_bootstrap=5, target="virginica")
    assert_allclose(every.values.sum(axis=-1), 0, atol=1e-12)
    assert_allclose(every.values[:, 2], one.values, atol=1e-12)
    assert_allclose(every.band[..., 2], one.band, atol=1e-12)
    assert list(every.table) == ["petal width", "class", "effect", "low", "high", "share"]
    assert il.ale(model, X, list(X)[:2], bins=3).values.shape == (4, 4, 3)


def test_the_band_is_seeded_and_needs_no_more_predictions():
    X, calls = correlated(), []

    def model(X):
        calls.append(len(X))
        return bumpy(X)

    il.ale(model, X, "a")
    without_band = sum(calls)
    result = il.ale(model, X, "a", n_bootstrap=50)
    assert sum(calls) == 2 * without_band < 10 * len(X)
    assert_array_equal(result.band, il.ale(bumpy, X, "a", n_bootstrap=50).band)
    assert (result.band != il.ale(bumpy, X, "a", n_bootstrap=50, random_state=1).band).all()


def test_the_band_matches_the_standard_error_of_a_mean():
    X = correlated().assign(a=[0, 1] * 200)
    result = il.ale(lambda X: X["a"] * X["c"], X, "a", n_bootstrap=1000)
    error = X["c"].sem() / 2
    assert_allclose(result.band[1] - result.band[0], 2 * 1.96 * error, rtol=0.1)


def test_uncentred_it_is_the_partial_dependence_of_an_additive_model():
    X = messy()

    def model(X):
        return 50 + np.sqrt(X["count"]) + X["a"]

    result = il.ale(model, X, "count").uncentered().uncentered()
    assert_allclose(
        result.values, il.partial_dependence(model, X, "count", grid=result.grid).values
    )


def test_every_kind_of_table_gives_the_same_numbers():
    X = messy()[["a", "b", "gaps"]]
    model = HistGradientBoostingRegressor(max_iter=10).fit(X.to_numpy(), X["a"] * X["b"])
    expected = il.ale(model, X.to_numpy(), [2, 1], bins=5).values
    for table in (X, pl.from_pandas(X)):
        assert_allclose(il.ale(model, table, ["gaps", "b"], bins=5).values, expected)


def test_the_result_pickles_and_its_columns_do_not_clash():
    X = pd.DataFrame({"effect": [1.0, 2.0, 4.0]})
    result = pickle.loads(pickle.dumps(il.ale(lambda X: X["effect"], X, "effect")))
    assert list(result.table) == ["effect", "effect_", "share"]
    assert repr(result).startswith("ALE of effect (prediction; 3 rows; predict engine)")


@pytest.mark.parametrize(
    ("features", "options", "message"),
    [
        (["a", "b", "c"], {}, "one feature, or two"),
        ("a", {"bins": 0}, "bins must be a whole number"),
        ("a", {"n_bootstrap": -1}, "n_bootstrap must be"),
        (["a", "b"], {"bins": 5000}, "25,000,000 cells"),
        ("far", {}, "no finite values"),
    ],
)
def test_a_request_without_an_answer_is_refused(features, options, message):
    with pytest.raises(ValueError, match=message):
        il.ale(bumpy, correlated(5000).assign(far=np.inf), features, **options)
