"""Plots follow the user's matplotlib settings, and take colours and line options."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from cycler import cycler
from matplotlib.colors import to_hex
from matplotlib.text import Text

import interp_lib as il
from tests.plots.gallery import kinds, score, table


@pytest.mark.parametrize("name", kinds())
def test_all_text_has_the_users_size_and_family(name):
    with plt.rc_context({"font.size": 7, "font.family": "serif"}):
        ax = np.ravel(kinds()[name].draw())[0]
    ax.figure.canvas.draw()
    texts = [text for text in ax.figure.findobj(Text) if text.get_text() and text.get_visible()]
    assert {text.get_fontfamily()[0] for text in texts} == {"serif"}
    sizes = [text.get_fontsize() for text in texts]
    assert np.median(sizes) == pytest.approx(7, abs=0.75) and max(sizes) <= 7 * 1.2
    assert ax.xaxis.label.get_fontsize() == 7


@pytest.mark.parametrize("is_on", [False, True])
@pytest.mark.parametrize("name", ["curve", "importance", "weights", "contributions"])
def test_spines_and_grid_are_the_users(name, is_on):
    with plt.rc_context({"font.size": 8, "axes.grid": is_on, "axes.spines.top": not is_on}):
        ax = kinds()[name].draw()
    assert ax.spines["top"].get_visible() is not is_on
    assert {line.get_visible() for line in ax.get_xgridlines() + ax.get_ygridlines()} == {is_on}


def test_curves_and_bars_take_the_users_colours_and_the_figure_their_size():
    colours = ["#112233", "#445566", "#778899"]
    with plt.rc_context({"axes.prop_cycle": cycler(color=colours), "figure.figsize": (5, 3)}):
        curves, bars = kinds()["classes"].draw(), kinds()["importance"].draw()
    assert [to_hex(line.get_color()) for line in curves.lines] == colours
    assert to_hex(bars.patches[0].get_facecolor()) == colours[0]
    assert [list(ax.figure.get_size_inches()) for ax in (curves, bars)] == [[5, 3], [5, 3]]


def test_on_a_dark_background_the_words_are_light():
    with plt.style.context("dark_background"):
        ax = kinds()["contributions"].draw()
    assert to_hex(ax.texts[0].get_color()) == to_hex(ax.xaxis.label.get_color()) == "#ffffff"


@pytest.mark.parametrize(
    "name", ["contour", "heat map", "cube", "panels", "ice by number", "correlation", "dependence"]
)
def test_a_colour_map_reaches_the_colour_bar(name):
    figure = np.ravel(kinds()[name].draw(cmap="Greens"))[0].figure
    assert figure.axes[-1].collections[-1].get_cmap().name == "Greens"


@pytest.mark.parametrize("name", ["curve", "classes", "overview", "ice", "lines"])
def test_line_options_reach_the_curves_by_either_spelling(name):
    ax = np.ravel(kinds()[name].draw(ls="--", linewidth=0.7))[0]
    assert (ax.lines[0].get_linestyle(), ax.lines[0].get_linewidth()) == ("--", 0.7)


@pytest.mark.parametrize(
    ("name", "option", "cause"),
    [
        ("curve", {"cmap": "Greens"}, "cmap would do nothing"),
        ("contour", {"linestyle": "--"}, "linestyle would do nothing"),
        ("ice", {"color": "red"}, "color would do nothing"),
        ("tree", {"cmap": "Greens"}, "cmap would do nothing"),
        ("curve", {"linestile": "--"}, "'linestile' is no option"),
        ("compared", {"color": "red"}, "list of 2 colours"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(name, option, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        kinds()[name].draw(**option)


def test_a_second_model_is_drawn_over_the_panel_of_each_feature():
    X = table()[0]
    first = il.main_effects(score, X, ["income", "age", "debt_to_income"])
    second = il.main_effects(lambda X: -score(X), X, ["debt_to_income", "region", "income"])
    panels = first.plot(label="First")
    assert list(second.plot(panels, label="Second", linestyle="--")) == list(panels)
    for ax, name in zip(panels, first, strict=True):
        expected = [effects[name].values for effects in (first, second) if name in effects]
        np.testing.assert_allclose([line.get_ydata() for line in ax.lines], expected)
        assert ax.get_ylim() == panels[0].get_ylim()
        assert ax.get_ylim()[0] < np.min(expected) and np.max(expected) < ax.get_ylim()[1]
    [legend] = panels[0].figure.legends
    assert [text.get_text() for text in legend.get_texts()] == ["First", "Second"]
    assert "No panel for: region" in [note.get_text() for note in panels[0].texts]


def test_each_model_keeps_its_colour_where_the_other_has_no_curve():
    X = table()[0]
    first = il.main_effects(score, X, ["age", "income"])
    second = il.main_effects(score, X, ["income"])
    panels = second.plot(first.plot(label="First"), label="Second")
    panels = first.plot(panels, label="Third")
    [legend] = panels[0].figure.legends
    pairs = zip(legend.get_texts(), legend.get_lines(), strict=True)
    colours = {text.get_text(): line.get_color() for text, line in pairs}
    assert list(colours) == ["First", "Second", "Third"] and len(set(colours.values())) == 3
    assert all(line.get_color() == colours[line.get_label()] for ax in panels for line in ax.lines)


@pytest.mark.parametrize("second", ["poor importance", "contributions", "weights"])
def test_rows_in_another_order_cannot_share_the_names_of_the_first(second):
    left, right = plt.subplots(1, 2, sharey=True)[1]
    kinds()["importance"].draw(left)
    with pytest.raises(ValueError, match="without sharey"):
        kinds()[second].draw(right)


def test_the_same_rows_can_share_their_names():
    axes = plt.subplots(1, 2, sharey=True)[1]
    kind = kinds()["two units"]
    kind.draw(axes)
    axes[0].figure.canvas.draw()
    assert [name.get_text() for name in axes[0].get_yticklabels()] == list(kind.result.table.index)


def test_a_limit_set_on_one_panel_of_an_overview_holds_for_all():
    panels = kinds()["overview"].draw()
    panels[-1].set_ylim(-3, 4)
    assert {ax.get_ylim() for ax in panels} == {(-3, 4)}


def test_the_users_own_points_find_their_level_by_name():
    ax = kinds()["levels"].draw(names={"north": "North"})
    [points] = ax.plot(["north", "west"], [2, 2])
    ax.figure.canvas.draw()
    names = {tick.get_position()[0]: tick.get_text() for tick in ax.get_xticklabels()}
    assert [names[x] for x in points.get_xydata()[:, 0]] == ["North", "west"]
    other = plt.subplots()[1]
    other.bar(["north", "west"], [1, 2])
    with pytest.raises(ValueError, match="categories in another order"):
        kinds()["levels"].draw(other)


def test_a_few_numbers_are_drawn_over_the_same_values_as_levels():
    X = table()[0].assign(rooms=np.resize([1, 2, 5], 400))
    numbers = il.partial_dependence(lambda X: X["rooms"], X, "rooms")
    X = X.astype({"rooms": "category"})
    levels = il.partial_dependence(lambda X: -X["rooms"].astype(int), X, "rooms")
    ax = levels.plot(numbers.plot())
    points = [line.get_xydata().round().tolist() for line in ax.lines]
    assert points == [[[0, 1], [1, 2], [2, 5]], [[0, -1], [1, -2], [2, -5]]]


@pytest.mark.parametrize("is_before", [False, True])
def test_the_users_title_takes_the_place_of_ours(is_before):
    ax = plt.subplots()[1]
    steps = [lambda: kinds()["importance"].draw(ax), lambda: ax.set_title("Mine")]
    for step in steps[:: -1 if is_before else 1]:
        step()
    ax.figure.canvas.draw()
    assert [ax.get_title("left"), ax.get_title()] == ["", "Mine"]


def test_the_users_turn_of_the_names_is_kept():
    ax = kinds()["correlation"].draw()
    ax.tick_params(axis="x", rotation=90, labelsize=6)
    ax.figure.canvas.draw()
    assert {name.get_rotation() for name in ax.get_xticklabels()} == {90}
