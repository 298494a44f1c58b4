"""Tables, figures and the header on a narrow screen."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.built import LANGUAGES, code_of, html

TREES = "tutorials/04_decision_trees/"
SIGNS = """frame => ['::before', '::after'].map(
    side => getComputedStyle(frame, side).content !== 'none')"""
# Matplotlib's usual small label, of 9 points at 100 dots an inch, as the screen shows it.
LABEL_PIXELS = "image => 12.5 * image.width / image.getAttribute('width')"
every_language = pytest.mark.parametrize("language", LANGUAGES, ids=code_of)


def wait_for_signs(frame, *, left, right):
    matches = f"([frame, wanted]) => String(({SIGNS})(frame)) === String(wanted)"
    frame.page.wait_for_function(matches, arg=[frame.element_handle(), [left, right]])


def test_every_rule_is_whole_without_scrolling(visit):
    page = visit(TREES, width=375)
    rules = page.locator(".table:has(th:text-is('rule'))").first
    expect(rules).to_contain_text("4.95")
    for row in rules.locator("tbody tr").all():
        row.scroll_into_view_if_needed()
        for cell in row.locator("th, td").all()[:2]:
            expect(cell).to_be_in_viewport(ratio=0.97)
            expect(cell).to_have_css("text-align", "left")


def test_a_wide_table_shows_where_there_is_more_and_keeps_its_row_names(visit):
    page = visit("tutorials/02_linear_regression/", width=375)
    frame = page.locator(".table:has(th:text-is('p_value'))").first
    name, *_, last = frame.locator("tbody tr").last.locator("th, td").all()
    name.scroll_into_view_if_needed()
    wait_for_signs(frame, left=False, right=True)
    expect(last).not_to_be_in_viewport()
    name.hover()
    page.mouse.wheel(2000, 0)
    wait_for_signs(frame, left=True, right=False)
    expect(last).to_be_in_viewport(ratio=0.97)
    expect(name).to_be_in_viewport(ratio=0.97)
    page.set_viewport_size({"width": 1400, "height": 850})
    wait_for_signs(frame, left=False, right=False)


@every_language
def test_a_link_to_a_term_shows_it_marked_with_its_meaning(visit, language):
    url = f"{language.prefix}glossary/"
    anchor = html(url).select(".glossary tbody tr")[10]["id"]
    page = visit(f"{url}#{anchor}", width=375)
    row, other = page.locator("tr:target"), page.locator(".glossary tbody tr").first
    term, meaning = row.locator("td").all()[:2]
    expect(term).to_have_attribute("lang", language.code)
    expect(term).to_be_in_viewport(ratio=0.97)
    expect(meaning).to_be_in_viewport(ratio=0.97)
    colour = other.evaluate("row => getComputedStyle(row).backgroundColor")
    expect(row).not_to_have_css("background-color", colour)


@pytest.mark.parametrize("url", [TREES, "gallery/three_feature_panels/", "gallery/all_features/"])
def test_trees_and_panels_keep_readable_labels_and_scroll_to_their_end(visit, url):
    page = visit(url, width=375)
    figure = page.locator(".figure").first
    assert figure.locator("img").evaluate(LABEL_PIXELS) >= 8
    wait_for_signs(figure.locator(".scroll-frame"), left=False, right=True)
    figure.hover()
    page.mouse.wheel(2000, 0)
    wait_for_signs(figure.locator(".scroll-frame"), left=True, right=False)


def test_a_tap_enlarges_a_figure_which_can_be_dragged_and_closed(visit, base):
    page = visit(TREES, width=375, has_touch=True)
    still, dialog = page.locator(".figure img").first, page.get_by_role("dialog")
    page.get_by_role("button", name="Enlarge").first.tap()
    image = dialog.get_by_alt_text(still.get_attribute("alt"))
    assert image.bounding_box()["width"] >= int(still.get_attribute("width"))
    page.mouse.move(300, 440)
    page.mouse.down()
    page.mouse.move(100, 440, steps=4)
    page.mouse.up()
    assert image.bounding_box()["x"] == pytest.approx(-200, abs=2)
    dialog.get_by_role("button", name="Close").tap()
    expect(dialog).to_be_hidden()
    expect(page).to_have_url(base + TREES)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_keyboard_enlarges_pans_and_returns_to_the_figure(visit, scheme):
    page = visit(TREES, width=375, color_scheme=scheme)
    link, dialog = page.locator(".figure a").first, page.get_by_role("dialog")
    link.press("Enter")
    page.keyboard.press("ArrowRight")
    wait_for_signs(dialog.locator(".scroll-frame"), left=True, right=True)
    assert Axe().run(page, context=".enlarged").response["violations"] == []
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(link).to_be_focused()


@every_language
@pytest.mark.parametrize("width", [320, 360, 375])
def test_the_header_keeps_to_two_rows(visit, language, width):
    page = visit(language.prefix + TREES, width=width)
    for row in (".brand, .languages, .theme", ".sections, .search"):
        boxes = [part.bounding_box() for part in page.locator(row).all()]
        middles = [box["y"] + box["height"] / 2 for box in boxes]
        assert max(middles) - min(middles) < 3
        assert max(box["x"] + box["width"] for box in boxes) <= width
