"""A real mouse over the interactive surface: its label must name the point that is drawn there."""

import re

import numpy as np
import pandas as pd
import pytest

import interp_lib as il

LAST_POINT = """() => document.querySelector('.js-plotly-plot').on('plotly_hover', event => {
    const {x, y, z} = event.points[0];
    window.point = [x, y, z];
})"""


def hovered(page):
    """The numbers in the label, and plotly's own coordinates, at places all over the surface."""
    page.evaluate(LAST_POINT)
    for x in range(250, 460, 40):
        for y in range(150, 300, 35):
            page.mouse.move(x, y)
            page.wait_for_timeout(120)
            if words := page.locator(".hovertext tspan.line").all_text_contents():
                numbers = [re.split("[=:] ", line)[1] for line in words]
                yield [float(number) for number in numbers], page.evaluate("window.point")


@pytest.mark.parametrize("names", [["a", "b"], ["a", "b", "c"]], ids=["surface", "slider"])
def test_the_label_names_the_point_under_the_mouse(browser, tmp_path, names):
    grid = {"a": np.arange(7.0), "b": [10.0, 20, 30, 40], "c": [0.0, 100, 200]}
    X = pd.DataFrame({name: np.resize(values, 84) for name, values in grid.items()})
    result = il.partial_dependence(
        lambda X: 3 * X["a"] + X["b"] + X["c"] / 100, X, names, grid={n: grid[n] for n in names}
    )
    result.plot_interactive().write_html(tmp_path / "surface.html")
    page = browser.new_page(viewport={"width": 700, "height": 500})
    page.goto((tmp_path / "surface.html").as_uri())
    page.wait_for_selector("canvas")
    has_slider = len(names) == 3
    if has_slider:
        rail = page.locator(".slider-rail-touch-rect").bounding_box()
        page.mouse.click(rail["x"] + rail["width"] - 5, rail["y"] + rail["height"] / 2)
    found = list(hovered(page))
    page.close()
    assert len({tuple(label) for label, _ in found}) >= 5
    for (a, b, height), point in found:
        assert [a, b, height] == pytest.approx(point)
        assert height == 3 * a + b + (2 if has_slider else 1)
