"""How the search box behaves. `test_search.py` tests what it finds."""

import pytest
from playwright.sync_api import expect

from tests.browser.built import LANGUAGES

LABELS = LANGUAGES[0].labels


def search(page, query):
    page.fill(".search input", query)
    expect(page.locator(".results")).to_have_attribute("data-query", query)
    return page.locator(".results a").evaluate_all("links => links.map(a => a.href)")


def test_enter_opens_the_first_result_on_a_phone(visit):
    page = visit("zh/", width=375)
    first = search(page, "部分依赖")[0]
    expect(page.locator(".results a").first).to_be_in_viewport(ratio=1)
    page.keyboard.press("Enter")
    expect(page).to_have_url(first)


@pytest.mark.parametrize("query", ["zzzqqq", "(*[\\", "<zzzqqq>", "𠮷😀"])
def test_a_query_with_no_match_says_so(visit, query):
    page = visit("")
    assert search(page, query) == []
    expect(page.locator(".results")).to_have_text(LABELS["no_results"])


def test_what_a_reader_types_stays_text(visit):
    page = visit("")
    assert search(page, "ValueError: X has no column '<img src=x><b>age</b>'. (.*")
    expect(page.locator(".results :is(img, b)")).to_have_count(0)


@pytest.mark.parametrize(
    "failure",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=503, body="Busy"),
        lambda route: route.fulfill(body='{"pages": [{"url'),
    ],
    ids=["offline", "refused", "cut short"],
)
def test_a_failed_download_is_told_and_tried_again(browser, base, failure):
    # Not `visit`, which takes a failed request for a fault.
    with browser.new_context() as context:
        page = context.new_page()
        page.route("**/search.json", failure)
        page.goto(base)
        page.fill(".search input", "decision trees")
        expect(page.locator(".results")).to_have_text(LABELS["search_failed"])
        page.unroute("**/search.json")
        expect(page.locator(".results a").first).to_contain_text("Decision trees", timeout=30000)


def test_it_waits_for_an_input_method(visit, base):
    page = visit("zh/")
    search(page, "回归")
    input_method = page.context.new_cdp_session(page)
    half_typed = {"text": "xi'shu", "selectionStart": 6, "selectionEnd": 6}
    input_method.send("Input.imeSetComposition", half_typed)
    expect(page.locator(".search input")).to_have_value("回归xi'shu")
    page.keyboard.press("Enter")
    assert page.locator(".results").get_attribute("data-query") == "回归"

    input_method.send("Input.insertText", {"text": "系数"})
    expect(page.locator(".results")).to_have_attribute("data-query", "回归系数")
    # Safari sends the Enter that confirms a word after the composition has ended.
    enter = {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229}
    input_method.send("Input.dispatchKeyEvent", enter)
    first = search(page, "决策树")[0]
    assert page.url == f"{base}zh/"
    page.keyboard.press("Enter")
    expect(page).to_have_url(first)
