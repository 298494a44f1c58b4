"""A plot claims no more than the rows and the model support."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import interp_lib as il


@pytest.fixture
def mixes():
    rng = np.random.default_rng(0)
    ash = np.where(rng.random(600) < 0.55, 0, rng.uniform(80, 200, 600))
    grade = pd.Categorical(rng.choice(["A", "B"], 600))
    rate = rng.uniform(0, 5, 600) + 5 * (grade == "B")
    return pd.DataFrame({"ash": ash, "grade": grade, "rate": rate, "water": rng.random(600)})


def strength(X):
    return X["ash"] / 50 + X["rate"] + X["water"] + (X["grade"] == "A")


def solid_points(ax):
    [line] = [line for line in ax.lines if line.get_gid() is None and len(line.get_xdata()) > 2]
    return line.get_xydata()


def says_no_rows(ax):
    return any("no rows nearby" in note.get_text().replace("\n", " ") for note in ax.texts)


def test_a_curve_is_solid_only_where_rows_have_the_fixed_value(mixes):
    result = il.partial_dependence(strength, mixes, "rate", fixed={"grade": "A"})
    ax = result.plot()
    x, y = solid_points(ax).T
    assert np.isfinite(y[x < 5]).all() and np.isnan(y[x > 6]).all() and says_no_rows(ax)
    [strip] = [item for item in ax.collections if item.get_gid() == "density"]
    assert max(path.vertices[:, 0].max() for path in strip.get_paths()) < 5.3
    assert np.isfinite(solid_points(result.plot(fade=False))).all()


def test_a_fixed_value_that_no_row_is_near_fades_the_whole_curve(mixes):
    ax = il.partial_dependence(strength, mixes, "rate", fixed={"ash": 5000}).plot()
    assert np.isnan(solid_points(ax)[:, 1]).all() and says_no_rows(ax)


@pytest.mark.parametrize("method", [il.partial_dependence, il.ale])
def test_a_curve_is_broken_across_a_gap_in_the_data(mixes, method):
    ax = method(strength, mixes, "ash").plot()
    x, y = solid_points(ax).T
    assert np.isnan(y).sum() == 1 and 0 < x[np.isnan(y)][0] < 80 and says_no_rows(ax)
    assert not says_no_rows(method(strength, mixes, "water").plot())


@pytest.mark.parametrize("kind", ["contour", "heatmap", "surface", "lines"])
def test_a_gap_that_the_grid_steps_over_is_marked_in_two_dimensions(mixes, kind):
    result = il.partial_dependence(strength, mixes, ["ash", "water"], grid=8)
    assert says_no_rows(result.plot(kind=kind))
    assert not says_no_rows(result.plot(kind=kind, fade=False))


@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeRegressor(),
        LGBMRegressor(n_estimators=5, verbose=-1),
        XGBRegressor(n_estimators=5),
        XGBRegressor(n_estimators=5, booster="dart"),
        XGBRegressor(n_estimators=5, tree_method="exact"),
    ],
    ids=["tree", "LightGBM", "XGBoost", "dart", "exact"],
)
def test_between_two_values_the_steps_are_at_the_height_of_the_model(model):
    X = pd.DataFrame({"age": np.tile([3.0, 7, 28, 90, 180], 40)})
    model.fit(X, np.log(X["age"]))
    corners = il.partial_dependence(model, X, "age").plot().lines[0].get_path().vertices
    between = pd.DataFrame({"age": [4.0, 6, 10, 25, 40, 80, 100, 170]})
    drawn = np.interp(between["age"], *corners.T)
    np.testing.assert_allclose(drawn, model.predict(between), rtol=1e-5)
