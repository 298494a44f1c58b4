"""Changing language in the middle of a page."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.built import LANGUAGES, html

TUTORIAL = "tutorials/07_partial_dependence/"
RECIPE = "gallery/one_pdp/"
SCROLL_TO = "(element, y) => scrollBy(0, element.getBoundingClientRect().top - y)"
every_width = pytest.mark.parametrize("width", [320, 375, 1280])


def press(control):
    """Click where it is. Playwright's own click would scroll to it, and lose the place."""
    expect(control).to_be_in_viewport(ratio=1)
    box = control.bounding_box()
    control.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def choose(page, code):
    if page.locator(".languages").bounding_box()["y"] < 0:
        press(page.locator(".floating-switch button"))
        press(page.locator(f".floating-switch [hreflang={code}]"))
    else:
        press(page.locator(f".languages [hreflang={code}]"))
    expect(page.locator("html")).to_have_attribute("lang", code)
    page.wait_for_load_state()


def top_of(element):
    return element.bounding_box()["y"]


@every_width
def test_the_switch_keeps_the_place_scrolled_to_and_not_the_old_anchor(visit, base, width):
    first, *_ = html(TUTORIAL).select("article h2")
    section = html(TUTORIAL).select("article > .figure")[-1].find_previous(["h2", "h3"])
    page = visit(f"{TUTORIAL}#{first['id']}", width=width)
    figure = page.locator("article > .figure").last
    figure.evaluate(SCROLL_TO, 100)
    for language in reversed(LANGUAGES):
        choose(page, language.code)
        expect(page).to_have_url(f"{base}{language.prefix}{TUTORIAL}#{section['id']}")
        assert top_of(figure) == pytest.approx(100, abs=10)


@every_width
def test_the_switch_keeps_a_linked_term_though_the_glossary_has_another_order(visit, base, width):
    anchor = html("glossary/").select(".glossary tbody tr")[10]["id"]
    page = visit(f"glossary/#{anchor}", width=width)
    for language in reversed(LANGUAGES):
        choose(page, language.code)
        expect(page).to_have_url(f"{base}{language.prefix}glossary/#{anchor}")
        expect(page.locator("tr:target")).to_be_in_viewport()


@every_width
def test_the_switch_keeps_the_open_tab_and_the_top_of_the_page(visit, base, width):
    page = visit(RECIPE, width=width)
    page.locator(".tabbed-labels label").last.click()
    page.evaluate("scrollTo(0, 0)")
    for language in reversed(LANGUAGES):
        choose(page, language.code)
        expect(page).to_have_url(base + language.prefix + RECIPE)
        expect(page.locator(".tabbed-block").last).to_be_visible()
        assert page.evaluate("scrollY") == 0
    page.goto(f"{base}zh/{RECIPE}")
    expect(page.locator(".tabbed-block").first).to_be_visible()


@every_width
def test_the_switch_keeps_the_solution_being_read(visit, width):
    page = visit(TUTORIAL, width=width)
    solution = page.locator(".solution").first
    solution.locator("summary").click()
    code = solution.locator(".highlight").first
    code.evaluate(SCROLL_TO, 120)
    choose(page, "ja")
    expect(page.locator(".solution[open]")).to_have_count(1)
    assert top_of(code) == pytest.approx(120, abs=10)


@pytest.mark.parametrize("width", [375, 1280])
def test_the_keyboard_switches_without_losing_the_place(visit, width):
    page = visit(TUTORIAL, width=width)
    heading = page.locator("article h2").nth(3)
    heading.evaluate(SCROLL_TO, 100)
    if width == 375:
        expect(page.locator(".floating-switch button")).to_be_visible()
        page.locator(".floating-switch button").press("Enter")
        page.keyboard.press("Tab")
    else:
        page.keyboard.press("/")
        page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("html")).to_have_attribute("lang", LANGUAGES[1].code)
    page.wait_for_load_state()
    assert top_of(heading) == pytest.approx(100, abs=20)


def test_choosing_the_same_language_or_going_back_leaves_the_place_as_it_was(visit):
    page = visit(TUTORIAL, width=375)
    figure = page.locator("article > .figure").last
    figure.evaluate(SCROLL_TO, 100)
    choose(page, "en")
    expect(page.locator("#language-list")).to_be_hidden()
    choose(page, "zh")
    page.go_back()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(figure).to_be_in_viewport()
    assert top_of(figure) == pytest.approx(100, abs=10)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_floating_switch_is_small_accessible_and_there_only_when_needed(visit, scheme):
    page = visit("ja/" + TUTORIAL, width=320, color_scheme=scheme)
    button = page.locator(".floating-switch button")
    expect(button).to_be_hidden()
    page.mouse.wheel(0, 3000)
    press(button)
    assert button.bounding_box()["width"] == button.bounding_box()["height"] == 44
    expect(page.locator("#language-list")).to_be_in_viewport(ratio=1)
    assert Axe().run(page, context=".floating-switch").response["violations"] == []
    page.set_viewport_size({"width": 1280, "height": 850})
    expect(button).to_be_hidden()
    expect(page.locator("#language-list")).to_be_hidden()
