"""The 3D figure under a mouse, a finger and the keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

RECIPE = "gallery/slider/"
EYE = "plot => Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
HEIGHTS = "plot => JSON.stringify(plot._fullData.map(trace => trace.z))"


def load(page):
    page.click("[data-figure]")
    page.wait_for_selector(".slider:visible", timeout=60_000)
    page.locator(".interactive").evaluate("panel => panel.scrollIntoView({block: 'center'})")
    return page.locator(".plot"), page.get_by_role("slider")


def eye(plot):
    return pytest.approx(plot.evaluate(EYE), abs=1e-3)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(locator, distance):
    x, y = middle(locator)
    session = locator.page.context.new_cdp_session(locator.page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
        points = [] if kind == "touchEnd" else [{"x": x + distance * step / 4, "y": y}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def drag_out(locator):
    """Press in the middle, and let go above the left end of the figure."""
    mouse, figure = locator.page.mouse, locator.page.locator(".interactive").bounding_box()
    mouse.move(*middle(locator))
    mouse.down()
    mouse.move(figure["x"] - 40, figure["y"] - 10, steps=4)
    mouse.up()


@pytest.mark.parametrize("url", [RECIPE, "ja/tutorials/09_from_2d_to_3d/"])
def test_plotly_loads_on_demand_and_the_slider_moves_the_surface(visit, url):
    page = visit(url, color_scheme="dark")
    assert page.evaluate("window.Plotly") is None
    plot, slider = load(page)
    expect(page.locator(".figure:has(.plot) img")).to_be_hidden()
    for move in [lambda: slider.click(position={"x": 30, "y": 16}), lambda: slider.press("End")]:
        heights, name = plot.evaluate(HEIGHTS), page.inner_text(".slider")
        move()
        assert plot.evaluate(HEIGHTS) != heights
        assert page.inner_text(".slider") != name
    expect(slider).to_have_accessible_name(
        "HouseAge = 52" if url == RECIPE else "築年数（年） = 52"
    )
    assert Axe().run(page, context=".interactive").response["violations"] == []


def test_the_keys_that_it_names_turn_and_zoom_it_and_a_button_resets_it(visit):
    page = visit(RECIPE)
    plot, _ = load(page)
    expect(page.get_by_text("arrow keys turn it")).to_be_visible()
    expect(plot).to_be_focused()
    first, scrolled = eye(plot), page.evaluate("scrollY")
    for key, opposite in [("ArrowLeft", "ArrowRight"), ("ArrowDown", "ArrowUp"), ("+", "-")]:
        page.keyboard.press(key)
        assert plot.evaluate(EYE) != first
        page.keyboard.press(opposite)
        assert plot.evaluate(EYE) == first
    assert page.evaluate("scrollY") == scrolled
    for turn in [lambda: plot.press("ArrowLeft"), lambda: drag_out(plot)]:
        turn()
        assert plot.evaluate(EYE) != first
        page.get_by_role("button", name="Reset the view").press("Enter")
        assert plot.evaluate(EYE) == first


def test_the_wheel_scrolls_the_page(visit):
    page = visit(RECIPE)
    plot, _ = load(page)
    first, scrolled = eye(plot), page.evaluate("scrollY")
    page.mouse.move(*middle(plot))
    page.mouse.wheel(0, 100)
    page.wait_for_function("before => scrollY > before", arg=scrolled)
    assert plot.evaluate(EYE) == first


def test_the_view_that_a_finger_chose_outlasts_the_slider(visit):
    plot, slider = load(visit(RECIPE, width=375, has_touch=True, is_mobile=True))
    first, heights = eye(plot), plot.evaluate(HEIGHTS)
    swipe(plot, 80)
    chosen = eye(plot)
    assert plot.evaluate(EYE) != first
    swipe(slider, 80)
    assert plot.evaluate(HEIGHTS) != heights
    assert plot.evaluate(EYE) == chosen


def test_a_mouse_released_outside_lets_go_of_the_slider_and_the_surface(visit):
    page = visit(RECIPE)
    plot, slider = load(page)
    drag_out(plot)
    chosen = eye(plot)
    drag_out(slider)
    expect(slider).to_have_value("0")
    heights = plot.evaluate(HEIGHTS)
    for part in (slider, plot):
        page.mouse.move(*middle(part), steps=4)
    assert plot.evaluate(HEIGHTS) == heights
    assert plot.evaluate(EYE) == chosen


def test_without_webgl_the_still_stays_and_plotly_is_not_fetched(visit):
    page = visit(RECIPE)
    page.evaluate("() => { HTMLCanvasElement.prototype.getContext = () => null }")
    page.click("[data-figure]")
    expect(page.locator(".figure").get_by_role("status")).to_contain_text("needs WebGL")
    expect(page.locator(".figure img")).to_be_visible()
    assert page.evaluate("window.Plotly") is None


def test_after_a_broken_download_the_still_stays_and_a_second_try_works(visit):
    page = visit(RECIPE)
    page.route("**/figures/*.json", lambda route: route.fulfill(body="{"), times=1)
    page.click("[data-figure]")
    expect(page.locator("[data-figure]")).to_contain_text("Try again", timeout=60_000)
    expect(page.locator(".figure img")).to_be_visible()
    plot, _ = load(page)
    expect(plot.locator("canvas").first).to_be_visible()
