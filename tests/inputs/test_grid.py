import datetime

import numpy as np
import pandas as pd
import pytest

import interp_lib as il

RNG = np.random.default_rng(0)


def grid_of(values, **options):
    """The grid of a column, and the dtypes that the model saw."""
    seen = set()

    def model(X):
        seen.add(X["a"].dtype)
        return np.zeros(len(X))

    return il.partial_dependence(model, pd.DataFrame({"a": values}), "a", **options).grid["a"], seen


def test_numbers_run_evenly_from_the_5th_to_the_95th_percentile():
    grid, _ = grid_of(np.arange(1.0, 1001), grid=10)
    np.testing.assert_allclose(grid, np.linspace(50, 950, 10))


def test_few_distinct_values_are_the_grid():
    assert grid_of([0.5, 7.0, 0.5, 100.0])[0].tolist() == [0.5, 7.0, 100.0]


def test_missing_and_infinite_values_give_finite_points_and_one_missing_point():
    grid, _ = grid_of(np.r_[np.arange(80.0), [np.nan] * 20, [np.inf] * 10, -np.inf], grid=5)
    assert np.isfinite(grid[:-1]).all()
    assert np.isnan(grid[-1])


@pytest.mark.parametrize("dtype", ["int64", "uint8", "Int64", "int32[pyarrow]", "float32"])
def test_the_model_sees_the_dtype_of_the_column(dtype):
    ages = pd.Series(np.arange(18, 90), dtype=dtype)
    grid, seen = grid_of(ages)
    assert seen == {ages.dtype}
    assert grid.dtype == ages.dtype
    assert len(set(grid)) == 50


def test_nullable_integers_get_integers_and_a_missing_point():
    grid, seen = grid_of(pd.array([*range(18, 90), None], dtype="Int64"), grid=3)
    assert grid.tolist() == [21, 54, 86, pd.NA]
    assert seen == {pd.Int64Dtype()}


def test_huge_integers_keep_their_last_digit():
    assert grid_of([2**60 + 1, 2**61 + 1])[0].tolist() == [2**60 + 1, 2**61 + 1]


def test_given_values_are_not_sorted_or_rounded():
    assert grid_of([1, 2, 3], grid={"a": [2.5, 1, 400]})[0].tolist() == [2.5, 1, 400]
    assert grid_of(np.uint8([1, 2]), grid={"a": [-1, 400]})[0].tolist() == [-1, 400]


@pytest.mark.parametrize("zeros", [0.6, 0.94, 0.97])
def test_a_spike_of_zeros_does_not_hide_the_other_values(zeros):
    grid, _ = grid_of(np.where(RNG.random(5000) < zeros, 0, RNG.uniform(0, 10, 5000)))
    assert grid[0] == 0
    assert grid[-1] > 9
    assert len(grid) == 50


def test_a_long_tail_does_not_crowd_the_rows_into_one_step():
    values = RNG.lognormal(sigma=4, size=5000)
    grid, _ = grid_of(values)
    assert np.histogram(values, grid)[0].max() < 0.1 * len(values)


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_dates_stay_dates(zone):
    days = pd.Series(pd.date_range("2024-01-01", periods=400, tz=zone))
    grid, seen = grid_of(days, grid=7)
    assert seen == {days.dtype}
    assert len(grid) == 7
    assert pd.Series(grid).isin(days).all()


def test_python_dates_and_durations_stay_what_they_are():
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(days) for days in range(99)]
    assert set(grid_of(days, grid=4)[0]) < set(days)
    assert grid_of(pd.to_timedelta(range(99), unit="h"), grid=4)[0].dtype.kind == "m"


def test_categories_keep_their_order_and_missing_is_one_more_level():
    grid, _ = grid_of(pd.Categorical(["mid", "low", None], ["low", "unused", "mid"]))
    assert grid[:2].tolist() == ["low", "mid"]
    assert pd.isna(grid[2])


@pytest.mark.parametrize("dtype", ["category", object, "string"])
def test_a_level_in_another_spelling_is_refused(dtype):
    with pytest.raises(ValueError, match="no level 'Male '. Did you mean 'male'"):
        grid_of(pd.Series(["male", "female"], dtype=dtype), grid={"a": ["female", "Male "]})


def test_300_categories_all_get_a_point_and_an_identifier_only_a_few():
    assert len(grid_of([f"c{level}" for level in range(300)], grid=20)[0]) == 300
    assert len(grid_of([f"id{row}" for row in range(2000)], grid=20)[0]) == 20


@pytest.mark.parametrize("seed", range(8))
def test_weights_act_like_repeated_rows_grid_included(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "a": rng.lognormal(sigma=seed / 2 + 0.1, size=80) * (rng.random(80) > seed / 10),
            "b": rng.choice(list("xyz"), 80),
            "side": np.repeat([1, -1], 40),
        }
    )
    weights = np.r_[np.full(40, 100), rng.integers(0, 2, 40)]

    def model(X):
        return X["a"] * X["side"] + (X["b"] == "x")

    weighted = il.partial_dependence(model, X, ["a", "b"], grid=9, sample_weight=weights)
    repeated = il.partial_dependence(model, X.loc[X.index.repeat(weights)], ["a", "b"], grid=9)
    pd.testing.assert_frame_equal(weighted.table, repeated.table, rtol=1e-9)


def test_share_counts_the_rows_nearest_to_each_cell():
    X = pd.DataFrame({"a": [0.1, 0.9, 1.2, 50, np.nan], "b": list("xxyyy")})
    X["b"] = pd.Categorical(X["b"], list("xyz"))
    grid = {"a": [1.0, 0.0, np.nan], "b": ["y", "x", "z"]}
    result = il.partial_dependence(lambda X: np.ones(len(X)), X, ["a", "b"], grid=grid)
    np.testing.assert_allclose(result.share * 5, [[1, 1, 0], [0, 1, 0], [1, 0, 0]])
    effects = il.main_effects(lambda X: np.ones(len(X)), X, grid=grid)
    np.testing.assert_allclose(effects["a"].share * 5, [2, 1, 1])
    np.testing.assert_allclose(effects["b"].share * 5, [3, 2, 0])
