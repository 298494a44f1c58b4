import ast

import pytest
from playwright.sync_api import expect

from tests.browser.built import LANGUAGES, RECIPES, code_of

TUTORIAL = "tutorials/07_partial_dependence/"
BRIGHTNESS = "() => Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
every_language = pytest.mark.parametrize("language", LANGUAGES, ids=code_of)


@every_language
def test_the_home_page_shows_its_figure_and_five_lines_in_one_screen(visit, language):
    page = visit(language.prefix)
    expect(page.locator(".hero img")).to_be_in_viewport(ratio=1)
    expect(page.locator(".hero code")).to_be_in_viewport(ratio=1)
    # A translated page adds its language and names.
    assert len(ast.parse(page.inner_text(".hero code")).body) == 5 + bool(language.prefix)


@every_language
@pytest.mark.parametrize("width", [961, 1240, 1400])
def test_each_entry_of_the_contents_list_leads_to_its_heading(visit, language, width):
    page = visit(language.prefix + TUTORIAL, width=width)
    entries = page.locator(".contents a:visible").all()
    headings = page.locator("article :is(h2, h3)").all()
    assert len(entries) > 3
    for entry, heading in zip(entries, headings, strict=True):
        expect(entry).to_be_in_viewport()
        entry.click()
        expect(heading).to_have_text(entry.inner_text())
        expect(heading).to_be_in_viewport()


@pytest.mark.parametrize("url", ["zh/" + TUTORIAL, "ja/" + TUTORIAL])
def test_chinese_and_japanese_are_not_slanted_even_in_italics(visit, url):
    title = visit(url).locator("h1")
    title.evaluate("title => title.textContent = '部分'")
    upright = title.screenshot()
    title.evaluate("title => title.style.fontStyle = 'italic'")
    assert title.screenshot() == upright


def test_the_gallery_shows_every_recipe_and_loads_far_thumbnails_on_demand(visit):
    page = visit("gallery/", width=375)
    expect(page.locator(".cards li")).to_have_count(len(RECIPES))
    last = page.locator(".cards img").last
    expect(last).to_have_js_property("naturalWidth", 0)
    last.scroll_into_view_if_needed()
    expect(last).not_to_have_js_property("naturalWidth", 0)


def test_the_theme_follows_the_system_until_the_reader_chooses(visit):
    page = visit(TUTORIAL, color_scheme="dark")
    assert page.evaluate(BRIGHTNESS) < 50
    page.click(".theme")
    page.reload()
    assert page.evaluate(BRIGHTNESS) > 200


def test_a_phone_without_javascript_has_dark_mode_menu_solutions_and_tabs(visit, base):
    page = visit(TUTORIAL, width=375, java_script_enabled=False, color_scheme="dark")
    assert page.evaluate(BRIGHTNESS) < 50
    expect(page.locator("svg.maths").first).to_be_visible()
    solution = page.locator(".solution").first
    expect(solution.locator("code").first).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("code").first).to_be_visible()
    page.click(".menu > summary")
    page.click(".menu a[href*='08_ice']")
    page.click(".languages [hreflang=zh]")
    expect(page).to_have_url(f"{base}zh/tutorials/08_ice/")
    page.goto(f"{base}gallery/one_pdp/")
    page.locator(".tabbed-labels label").last.click()
    expect(page.locator(".tabbed-block").last).to_be_visible()


def test_the_keyboard_reaches_the_content_the_tabs_and_the_search(visit, base):
    page = visit("gallery/one_pdp/")
    page.keyboard.press("Tab")
    expect(page.locator(".skip")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("#content")).to_be_focused()
    for _ in range(10):
        if not page.locator(".tabbed-set > input:focus").count():
            page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".tabbed-block").last).to_be_visible()
    page.keyboard.type("/glossary")
    page.wait_for_selector(".results[data-query=glossary]")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{base}glossary/")
