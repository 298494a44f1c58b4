import itertools
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib import dates
from sklearn.tree import DecisionTreeRegressor

import interp_lib as il


def part(ax, gid):
    return [artist for artist in ax.collections if artist.get_gid() == gid]


def x_names(ax):
    ax.figure.draw_without_rendering()
    return {label.get_position()[0]: label.get_text() for label in ax.get_xticklabels()}


def points_by_name(ax, line):
    names = x_names(ax)
    return {names[min(names, key=lambda at: abs(at - x))]: y for x, y in line.get_xydata()}


def legend_of(owner):
    return [text.get_text() for text in owner.get_legend().get_texts()]


def test_a_line_holds_the_grid_and_the_values(model, X):
    result = il.partial_dependence(model, X, "a")
    ax = result.plot()
    np.testing.assert_array_equal(ax.lines[0].get_xydata().T, [result.grid["a"], result.values])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("a", "mean prediction")


def test_a_grid_given_out_of_order_is_drawn_from_low_to_high(X):
    ax = il.partial_dependence(lambda X: X["a"] ** 2, X, "a", grid={"a": [3, 1, 2]}).plot()
    np.testing.assert_allclose(ax.lines[0].get_xydata(), [[1, 1], [2, 4], [3, 9]])


def test_few_whole_numbers_are_steps_for_trees_alone(model, X):
    tree = DecisionTreeRegressor(max_depth=3).fit(X[["count"]], model(X))
    assert il.partial_dependence(tree, X, "count").plot().lines[0].get_drawstyle() == "steps-mid"
    assert il.partial_dependence(model, X, "count").plot().lines[0].get_drawstyle() == "default"


def test_categories_are_named_points(model, X):
    result = il.partial_dependence(model, X, "colour")
    ax = result.plot()
    assert ax.lines[0].get_linestyle() == "None"
    assert points_by_name(ax, ax.lines[0]) == dict(
        zip(["red", "green", "blue"], result.values, strict=True)
    )


def test_the_missing_point_stands_apart_under_its_name(model, X):
    result = il.partial_dependence(model, X, "gappy")
    ax = result.plot()
    line, dot = ax.lines
    assert points_by_name(ax, dot) == {"missing": result.values[-1]}
    assert line.get_xdata().max() < dot.get_xdata()[0] < ax.get_xlim()[1]


def test_the_strip_is_in_proportion_to_the_rows(model, X):
    (strip,) = part(il.partial_dependence(model, X, "count").plot(), "density")
    heights = np.array([np.ptp(path.vertices[:, 1]) for path in strip.get_paths()])
    np.testing.assert_allclose(heights / heights.sum(), np.bincount(X["count"]) / len(X))


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_dates_lie_where_matplotlib_puts_them(zone):
    X = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=900, tz=zone)})
    result = il.partial_dependence(lambda X: X["day"].dt.month, X, "day")
    ax = result.plot()
    expected = [dates.date2num(day) for day in pd.Series(result.grid["day"])]
    np.testing.assert_allclose(ax.lines[0].get_xdata(), expected)
    assert "Jan\n2021" in x_names(ax).values()


@pytest.mark.parametrize("start", [0.0, 0.5])
def test_a_long_tail_is_spread_out_on_a_log_scale(start):
    X = pd.DataFrame({"x": np.r_[start, np.geomspace(1, 1e6, 40)]})
    ax = il.partial_dependence(lambda X: X["x"], X, "x").plot()
    ax.figure.draw_without_rendering()
    pixels = ax.transData.transform(ax.lines[0].get_xydata())[:, 0]
    assert np.diff(pixels).min() > 4
    assert ax.get_xlabel() == "x (log scale)"


def test_300_levels_are_all_drawn_and_the_named_ones_are_right_and_clear():
    X = pd.DataFrame({"shop": [f"shop {number}" for number in range(300)]})
    ax = il.partial_dependence(lambda X: X["shop"].str[5:].astype(int), X, "shop").plot()
    heights = dict(ax.lines[0].get_xydata())
    assert len(heights) == 300
    assert all(name == f"shop {heights[x]:.0f}" for x, name in x_names(ax).items())
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert len(boxes) > 10
    assert not any(a.overlaps(b) for a, b in itertools.pairwise(boxes))


def test_ten_outputs_get_ten_colours_and_a_legend_clear_of_the_curves(ten_outputs, X):
    result = il.partial_dependence(ten_outputs, X, "a")
    ax = result.plot()
    np.testing.assert_array_equal([line.get_ydata() for line in ax.lines], result.values.T)
    assert len({line.get_color() for line in ax.lines}) == 10
    assert legend_of(ax) == list("0123456789")
    ax.figure.draw_without_rendering()
    assert not ax.get_legend().get_window_extent().overlaps(ax.bbox)


@pytest.mark.parametrize("on_one_axes", [True, False])
def test_results_with_other_levels_keep_each_effect_under_its_name(model, X, on_one_axes):
    _, panels = plt.subplots(1, 2, sharex=True)
    panels = [panels[0]] * 2 if on_one_axes else panels
    parts = [X[X["colour"] != "red"], X[X["colour"] != "green"]]
    results = [il.partial_dependence(model, rows, "colour") for rows in parts]
    for ax, result in zip(panels, results, strict=True):
        result.plot(ax)
    for ax, result, place in zip(panels, results, [0, -1], strict=True):
        expected = dict(zip(result.grid["colour"], result.values, strict=True))
        assert points_by_name(ax, ax.lines[place]) == expected


def test_results_that_share_an_axes_get_a_colour_and_a_name_each(model, X):
    ax = il.partial_dependence(model, X[X["gappy"].fillna(0) < 24], "gappy").plot(label="_low")
    il.partial_dependence(model, X, "gappy").plot(ax, label="all")
    assert legend_of(ax) == ["_low", "all"]
    low, low_missing, whole, _ = ax.lines
    assert low.get_color() != whole.get_color()
    assert low_missing.get_xdata()[0] > whole.get_xdata().max()


def test_a_cleared_axes_forgets_its_curves(model, X):
    ax = il.partial_dependence(model, X, "colour").plot()
    ax.clear()
    assert len(il.partial_dependence(model, X, "a").plot(ax).lines) == 1


def test_numbers_and_categories_cannot_share_an_axes(model, X):
    ax = il.partial_dependence(model, X, "a").plot()
    with pytest.raises(ValueError, match="cannot share one Axes"):
        il.partial_dependence(model, X, "colour").plot(ax)


def test_rounding_noise_is_not_magnified(X):
    ax = il.partial_dependence(lambda X: 2 + X["a"] * 1e-14, X, "a").plot()
    assert np.ptp(ax.get_ylim()) > 0.1


def test_changing_the_grid_does_not_change_the_result(model, X):
    result = il.partial_dependence(model, X, "a")
    before = result.table
    result.grid["a"][:] = 0
    pd.testing.assert_frame_equal(result.table, before)


def test_a_figure_can_be_pickled(model, X):
    figure = il.partial_dependence(model, X, "gappy").plot().figure
    assert pickle.loads(pickle.dumps(figure)).axes[0].get_xlabel() == "gappy"


def test_main_effects_share_one_scale_that_holds_every_curve(model, X):
    effects = il.main_effects(model, X)
    panels = effects.plot()
    assert [ax.get_xlabel() for ax in panels] == list(X)
    ((low, high),) = {ax.get_ylim() for ax in panels}
    for ax, effect in zip(panels, effects.values(), strict=True):
        drawn = np.concatenate([line.get_ydata() for line in ax.lines])
        np.testing.assert_array_equal(drawn, effect.values)
        assert low < drawn.min() <= drawn.max() < high


def test_of_200_features_the_strongest_are_drawn_and_the_figure_says_so():
    X = pd.DataFrame(np.eye(2)[:, [0] * 200])
    panels = il.main_effects(lambda X: X.to_numpy() @ np.arange(200), X).plot()
    assert [ax.get_xlabel() for ax in panels] == [str(name) for name in range(199, 179, -1)]
    assert "20 of 200" in panels[0].figure.get_suptitle()


def cloud_of(ax):
    return np.array(part(ax, "rows")[0].get_segments())[:, :, 1]


@pytest.mark.parametrize("form", ["centered", "derivative", None])
def test_ice_draws_each_row_with_the_mean_on_top(model, X, form):
    curves = il.ice(model, X, "a")
    curves = getattr(curves, form)() if form else curves
    ax = curves.plot(max_curves=None)
    np.testing.assert_array_equal(cloud_of(ax), curves.values)
    np.testing.assert_allclose(ax.lines[0].get_ydata(), curves.values.mean(axis=0))
    assert ax.lines[0].get_zorder() > part(ax, "rows")[0].get_zorder()


def test_ice_is_thinned_by_a_seed_while_the_mean_stays_whole(model, X):
    curves = il.ice(model, X, "a")
    first, again, other = (curves.plot(max_curves=30, random_state=seed) for seed in (1, 1, 2))
    assert len(cloud_of(first)) == 30
    assert np.isin(cloud_of(first), curves.values).all()
    np.testing.assert_array_equal(cloud_of(first), cloud_of(again))
    assert (cloud_of(first) != cloud_of(other)).any()
    np.testing.assert_allclose(first.lines[0].get_ydata(), curves.values.mean(axis=0))


def test_rows_without_weight_have_no_curve(model, X):
    curves = il.ice(model, X, "a", sample_weight=np.arange(len(X)) < 7)
    np.testing.assert_array_equal(cloud_of(curves.plot()), curves.values[:7])


def test_colours_follow_the_index_and_match_the_legend(model, X):
    X = X.rename(index="row {}".format)
    shuffled = X["colour"].sample(frac=1, random_state=0)
    ax = il.ice(model, X, "a").plot(color_by=shuffled, max_curves=None)
    key = dict(zip(legend_of(ax), ax.get_legend().get_lines(), strict=True))
    expected = [key[level].get_color()[:7] for level in X["colour"]]
    drawn = [plt.matplotlib.colors.to_hex(colour) for colour in part(ax, "rows")[0].get_colors()]
    assert drawn == expected


def test_a_numeric_colour_gets_a_named_bar_and_brightens_with_the_value(model, X):
    ax = il.ice(model, X, "a").plot(color_by=X["b"], max_curves=None)
    green = part(ax, "rows")[0].get_colors()[np.argsort(X["b"]), 1]
    assert (np.diff(green) >= 0).all() and green[-1] > green[0]
    assert ax.figure.axes[-1].get_ylabel() == "b"


@pytest.mark.parametrize(
    ("color_by", "error", "words"),
    [("colour", TypeError, "must be a column"), ([1, 2], ValueError, "each of the 300 rows")],
)
def test_a_wrong_colour_column_is_explained(model, X, color_by, error, words):
    with pytest.raises(error, match=words):
        il.ice(model, X, "a").plot(color_by=color_by)


def test_ice_of_several_outputs_has_a_panel_for_each(ten_outputs, X):
    curves = il.ice(ten_outputs, X[:20], "a", grid=4)
    for place, ax in enumerate(curves.plot()):
        np.testing.assert_array_equal(cloud_of(ax), curves.values[:, :, place])


def test_the_callers_own_legend_finds_each_labelled_curve_once(model, X):
    result = il.partial_dependence(model, X, "gappy")
    ax = result.plot(result.plot(label="first", color="#0072b2"), label="second")
    handles, labels = ax.get_legend_handles_labels()
    assert labels == ["first", "second"]
    assert handles[0].get_color() != handles[1].get_color()


@pytest.mark.parametrize("has_gaps", [False, True])
def test_numbers_of_any_size_do_not_collide_in_small_panels(has_gaps):
    rng = np.random.default_rng(0)
    ends = 10.0 ** np.arange(-4, 12) * rng.uniform(1, 10, 16)
    X = pd.DataFrame(rng.uniform(0.2, 1, (99, 16)) * ends * rng.choice([-1, 1], 16))
    X.iloc[0] = np.nan if has_gaps else X.iloc[0]
    panels = il.main_effects(lambda X: np.zeros(len(X)), X, grid=3).plot()
    panels[0].figure.draw_without_rendering()
    for ax in panels:
        low, high = ax.get_xlim()
        labels = [t for t in ax.get_xticklabels() if low <= t.get_position()[0] <= high]
        boxes = [label.get_window_extent() for label in labels]
        assert len(boxes) >= 2
        assert not any(a.overlaps(b) for a, b in itertools.pairwise(boxes)), labels


def test_whole_numbers_stored_as_floats_give_an_even_strip_that_states_the_missing_share():
    X = pd.DataFrame({"age": np.r_[np.arange(400.0) % 100, [np.nan] * 100]})
    ax = il.partial_dependence(lambda X: X["age"].fillna(0), X, "age").plot()
    (strip,) = part(ax, "density")
    assert np.ptp([np.ptp(path.vertices[:, 1]) for path in strip.get_paths()]) < 1e-9
    assert "20%" in [note.get_text() for note in ax.texts]


def test_results_share_a_strip_only_if_they_are_over_the_same_rows(model, X):
    ax = il.partial_dependence(model, X, "gappy").plot()
    il.ale(model, X, "gappy").plot(ax)
    assert len(part(ax, "density")) == 1
    il.partial_dependence(model, X[::2], "gappy").plot(ax)
    assert len(part(ax, "density")) == 2
