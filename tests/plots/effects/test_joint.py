import io
import json
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from scipy import ndimage

import interp_lib as il
from interp_lib.plots import slices, surfaces

NAMES = ["cost $ per $unit", "a$_$b <b>x</b>", '_it\'s "年龄" 価格']


def words_in(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_visible()]


def near_rows(result):
    return slices.supported(result._record(), True)


def test_a_heat_map_holds_each_value_at_its_grid_point(model, X):
    result = il.partial_dependence(model, X, ["a", "b"], grid={"a": [5, 1, 2], "b": [0.1, 0.9]})
    mesh = result.plot(kind="heatmap").collections[0]
    np.testing.assert_array_equal(mesh.get_array(), result.values[[1, 2, 0]].T)
    np.testing.assert_allclose(mesh.get_coordinates()[0, :, 0], [1, 1.5, 3.5, 5])


def test_contours_run_where_the_function_has_their_level(X):
    ax = il.partial_dependence(lambda X: X["a"] + 4 * X["b"], X, ["a", "b"]).plot()
    lines = ax.collections[1]
    assert len(lines.levels) > 5
    for level, path in zip(lines.levels, lines.get_paths(), strict=True):
        np.testing.assert_allclose(path.vertices @ [1, 4], level)


def test_missing_gets_a_band_of_its_own_after_a_gap(model, X):
    result = il.partial_dependence(model, X, ["gappy", "b"], grid=4)
    cells = result.plot(kind="heatmap").collections[0].get_array()
    assert cells.mask[:, -2].all()
    np.testing.assert_array_equal(np.delete(cells.data, -2, axis=1), result.values.T)


@pytest.mark.parametrize("features", [["a", "colour"], ["colour", "a"]])
def test_a_number_with_a_category_is_a_line_for_each_level(model, X, features):
    result = il.partial_dependence(model, X, features)
    ax = result.plot(fade=False)
    expected = result.values if features[0] == "colour" else result.values.T
    np.testing.assert_array_equal([line.get_ydata() for line in ax.lines], expected)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["red", "green", "blue"]


def test_a_line_is_pale_where_its_level_has_no_rows():
    X = pd.DataFrame({"x": np.arange(20.0), "half": ["low"] * 10 + ["upper"] * 10})
    ax = il.partial_dependence(lambda X: X["x"], X, ["x", "half"]).plot()
    low, upper = (line.get_ydata() for line in ax.lines if line.get_gid() != "faded")
    assert np.flatnonzero(np.isfinite(low)).tolist() == list(range(11))
    assert np.flatnonzero(np.isfinite(upper)).tolist() == list(range(9, 20))


def test_two_categories_are_a_heat_map_with_its_numbers():
    X = pd.DataFrame({"p": list("xxyy"), "q": list("uvuv")})
    ax = il.partial_dependence(
        lambda X: 10 * (X["p"] == "y") + (X["q"] == "v"), X, ["p", "q"]
    ).plot()
    written = {text.get_position(): float(text.get_text()) for text in ax.texts}
    assert written == {(0, 0): 0, (0, 1): 1, (1, 0): 10, (1, 1): 11}


@pytest.mark.parametrize("seed", range(5))
def test_regions_without_rows_are_whole_and_hold_no_row(model, X, seed):
    result = il.partial_dependence(model, X.sample(150, random_state=seed), ["a", "twin"])
    near, full = near_rows(result), np.argwhere(result.share > 0)
    for cell in np.ndindex(near.shape):
        distance = np.linalg.norm(full - cell, axis=1).min()
        assert near[cell] if distance < 1.5 else distance <= 3.5 or not near[cell]
    assert ndimage.label(~near)[1] == 2  # one on each side of the diagonal


def test_cells_that_are_empty_by_chance_are_no_region(model, X):
    result = il.partial_dependence(model, X, ["a", "b"])
    assert (result.share == 0).mean() > 0.5
    assert near_rows(result).all()


def test_a_level_is_near_no_other_level():
    X = pd.DataFrame({"p": list("xxy"), "q": list("uvu")})
    result = il.partial_dependence(lambda X: X["p"] == "x", X, ["p", "q"])
    assert near_rows(result).tolist() == [[True, True], [True, False]]


@pytest.mark.parametrize("kind", ["contour", "heatmap"])
def test_the_veil_covers_just_the_cells_without_rows_nearby(model, X, kind):
    result = il.partial_dependence(model, X, ["a", "twin"], grid=9)
    ax = result.plot(kind=kind)
    (veil,) = (artist for artist in ax.collections if artist.get_gid() == "faded")
    centres = np.dstack(np.meshgrid(*result.grid.values(), indexing="ij")).reshape(-1, 2)
    inside = centres + 1e-6 * (centres.mean(axis=0) - centres)
    covered = veil.get_paths()[0].contains_points(inside).reshape(9, 9)
    np.testing.assert_array_equal(covered, ~near_rows(result))
    assert covered.any()
    assert all(veil.hatches if kind == "contour" else [veil.get_hatch()])


@pytest.mark.parametrize("kind", ["contour", "heatmap", "surface", "lines", "panels", "cube"])
def test_a_figure_says_that_it_is_faded_only_if_it_is(model, X, kind):
    features = ["a", "twin", "b"][: 3 if kind in ("panels", "cube") else 2]
    result = il.partial_dependence(model, X, features, grid=7)
    for fade in (True, False):
        figure = np.ravel(result.plot(kind=kind, fade=fade))[0].figure
        assert any(": no rows nearby" in words for words in words_in(figure)) == fade


def test_panels_hold_their_slices_on_one_colour_scale(model, X):
    result = il.partial_dependence(model, X, ["a", "count", "colour"], grid=5)
    panels = result.plot()
    assert [ax.get_title("left") for ax in panels] == [
        f"colour = {level}" for level in ["red", "green", "blue"]
    ]
    for place, ax in enumerate(panels):
        mesh = ax.collections[0]
        np.testing.assert_array_equal(mesh.get_array(), result.values[:, :, place].T)
        assert mesh.get_clim() == (result.values.min(), result.values.max())


def test_each_output_gets_its_own_map(ten_outputs, X):
    result = il.partial_dependence(ten_outputs, X, ["a", "b"], grid=3)
    for place, ax in enumerate(result.plot(kind="heatmap")):
        np.testing.assert_array_equal(ax.collections[0].get_array(), result.values[..., place].T)
        assert ax.get_title("left") == f"output {place}"


def test_a_cube_has_a_dot_of_the_right_colour_for_each_cell(model, X):
    result = il.partial_dependence(model, X, ["a", "twin", "b"], grid=5)
    dots = result.plot(kind="cube").collections[0]
    table, values = result.table, result.values.ravel()
    np.testing.assert_array_equal(np.transpose(dots._offsets3d), table[["a", "twin", "b"]])
    expected = plt.get_cmap("viridis")((values - values.min()) / np.ptp(values))
    np.testing.assert_allclose(dots._facecolors[:, :3], expected[:, :3])
    np.testing.assert_array_equal(dots._facecolors[:, 3] == 1, near_rows(result).ravel())


def test_a_surface_has_the_functions_heights_and_names_what_is_fixed(X, monkeypatch):
    tiles, real = [], surfaces.Poly3DCollection
    monkeypatch.setattr(
        surfaces,
        "Poly3DCollection",
        lambda shape, **look: tiles.append(shape) or real(shape, **look),
    )
    result = il.partial_dependence(
        lambda X: X["a"] + X["b"] * X["count"], X, ["a", "b"], grid=4, fixed={"count": 3}
    )
    assert result.plot(kind="surface").get_title("left") == "count = 3"
    x, y, z = tiles[0].T
    assert z.shape == (4, 9)
    np.testing.assert_allclose(z, x + 3 * y)


def test_the_slider_steps_through_true_slices_and_fades_them(model, X):
    result = il.partial_dependence(model, X, ["a", "twin", "b"], grid=6)
    figure = result.plot_interactive()
    (slider,) = figure.layout.sliders
    near = near_rows(result)
    assert len(slider.steps) == 6
    for place, step in enumerate(slider.steps):
        whole, solid = np.array(step.args[0]["z"], dtype=float)
        np.testing.assert_array_equal(whole, result.values[:, :, place].T)
        np.testing.assert_array_equal(np.isfinite(solid), near[:, :, place].T)
        assert float(step.label[4:]) == pytest.approx(result.grid["b"][place], rel=0.01)
    np.testing.assert_array_equal(figure.data[0].z, result.values[:, :, slider.active].T)
    np.testing.assert_array_equal(figure.data[0].x, result.grid["a"])
    assert np.shape(figure.data[0].text) == (6, 6)
    assert "Faded" in figure.layout.annotations[0].text


def test_without_plotly_the_error_says_what_to_install():
    code = (
        "import sys, numpy, interp_lib as il; sys.modules['plotly'] = None;"
        "il.partial_dependence(lambda X: X[:, 0], numpy.eye(2), [0, 1]).plot_interactive()"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError: plot_interactive() needs plotly. Run `pip install plotly`" in done.stderr


@pytest.mark.parametrize(
    ("features", "draw", "words"),
    [
        ("a", lambda result: result.plot_interactive(), "two or three features"),
        ("a", lambda result: result.plot(kind="cube"), "Leave it out"),
        (["a", "b"], lambda result: result.plot(kind="cube"), "'contour', 'heatmap'"),
        (["a", "b"], lambda result: result.plot(label="x"), "label would do nothing"),
        (["a", "b"], lambda result: result.plot(plt.gca(), kind="surface"), 'projection="3d"'),
        (["a", "b", "twin"], lambda result: result.plot(plt.gca()), "has 3 panels"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why(model, X, features, draw, words):
    with pytest.raises(ValueError, match=words):
        draw(il.partial_dependence(model, X, features, grid=3))


@pytest.fixture
def hostile(X):
    levels = X["colour"].cat.rename_categories(NAMES)
    return pd.DataFrame(dict(zip(NAMES, [X["a"], levels, X["gappy"]], strict=True)))


@pytest.mark.parametrize(
    ("count", "kind"),
    [(1, None), (2, "lines"), (2, "heatmap"), (2, "surface"), (3, "panels"), (3, "cube")],
)
def test_hostile_names_come_out_as_typed_and_save_in_every_format(hostile, count, kind):
    before = dict(plt.rcParams)
    result = il.partial_dependence(lambda X: X[NAMES[0]], hostile, NAMES[:count], grid=2)
    figure = np.ravel(result.plot(kind=kind))[0].figure
    assert dict(plt.rcParams) == before
    for form in ("png", "svg", "pdf"):
        figure.savefig(io.BytesIO(), format=form)
    words = " ".join(words_in(figure)).replace("\n", " ")
    assert all(name in words for name in NAMES[:count])
    assert not any(t.get_parse_math() for t in figure.findobj(Text) if "$" in t.get_text())


def test_hostile_names_give_plotly_no_tag_to_read(hostile):
    names = [NAMES[1], NAMES[0], NAMES[2]]
    figure = il.partial_dependence(lambda X: X[NAMES[0]], hostile, names, grid=2).plot_interactive()
    assert "<b>" not in str(json.loads(figure.to_json()))
    assert figure.layout.scene.xaxis.title.text.replace("\N{ZERO WIDTH SPACE}", "") == NAMES[1]


ODD_COLUMNS = {
    "constant": [3.0] * 8,
    "all missing": [np.nan] * 8,
    "one value or missing": [1.0, np.nan] * 4,
    "infinite": [*range(7), np.inf],
    "nullable": pd.array([*range(7), None], dtype="Int64"),
    "boolean": pd.array([True, False, None, True] * 2, dtype="boolean"),
    "text": ["", "missing", None, "x"] * 2,
    "zoned dates": pd.to_datetime(["2020-01-01", "2020-03-01", None, "2021-01-01"] * 2, utc=True),
    "one date": pd.to_datetime(["2020-01-01"] * 8),
    "no date": pd.to_datetime([None] * 8),
    "seconds": pd.date_range("2020-01-01", periods=8, freq="s"),
    "durations": pd.to_timedelta(range(8), "h"),
    "huge": 2**60 + np.arange(8) * 2**20,
    "tiny": np.arange(8) * 1e-12,
}


@pytest.mark.parametrize("name", ODD_COLUMNS)
def test_any_column_can_be_drawn_in_any_way_within_finite_limits(name):
    X = pd.DataFrame({name: ODD_COLUMNS[name], "x": np.arange(8.0)})
    alone, pair = (il.partial_dependence(lambda X: X["x"], X, f) for f in (name, [name, "x"]))
    drawn = [alone.plot(), il.ice(lambda X: X["x"], X, name).plot(color_by=X[name])]
    drawn += [pair.plot(kind=kind) for kind in ("contour", "lines", "surface")]
    for ax in drawn:
        ax.figure.draw_without_rendering()
        assert np.isfinite([ax.get_xlim(), ax.get_ylim()]).all()
    assert sum(len(line.get_ydata()) for line in drawn[0].lines) == len(alone.values)
    assert np.nanmax(pair.plot_interactive().data[0].z) == 7
