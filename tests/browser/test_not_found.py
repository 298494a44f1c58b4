"""A wrong address, answered with the one 404.html at the top of the site."""

import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sitegen import ROOT
from tests.browser.built import LANGUAGES, code_of, site_url
from tests.browser.server import serve

# Its last folder is named like a language, which it is not.
SUB_PATH = "/some/ja/"
# Notes each heading and link that is ever in the document, however briefly.
WATCH = """window.seen = new Set();
new MutationObserver(() => {
    for (const element of document.querySelectorAll('h1, a, footer')) seen.add(element);
}).observe(document, {childList: true, subtree: true});"""
every_language = pytest.mark.parametrize("language", LANGUAGES, ids=code_of)


@pytest.fixture(scope="module", params=["as built", "sub-path"])
def top(request, site, tmp_path_factory):
    """The address of a site that is served where it was built for, as its 404 page needs."""
    root = urlsplit(site_url()).path
    if request.param == "sub-path":
        site, root = tmp_path_factory.mktemp("sub_path") / "site", SUB_PATH
        command = [sys.executable, "-m", "sitegen", "draft", "glossary", "--out", site]
        environment = os.environ | {"SITE_URL": f"http://localhost{root}"}
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
    with serve(site, root) as address:
        yield address


@pytest.fixture
def page(browser):
    # Not `visit`, which takes a 404 for a fault.
    with browser.new_context(viewport={"width": 375, "height": 700}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.add_init_script(WATCH)
        yield page
    assert faults == []


@every_language
@pytest.mark.parametrize("path", ["zhx", "no/such/zh/page.html?q=1#part"])
def test_the_whole_page_is_in_the_language_of_the_address(page, top, language, path):
    home, labels = top + language.prefix, language.labels
    assert page.goto(home + path).status == 404
    expect(page.locator("html")).to_have_attribute("lang", language.code)
    expect(page).to_have_title(f"{labels['not_found']} · interp_lib")
    expect(page.locator("h1")).to_have_text(labels["not_found"])
    expect(page.locator(".sections a").last).to_have_text(labels["reference"])
    expect(page.locator("footer")).to_contain_text(labels["licence"])
    expect(page.locator(".languages [aria-current]")).to_have_text(language.name)
    links = page.locator(".brand, article a").evaluate_all("links => links.map(a => a.href)")
    assert links == [home, home]
    assert page.evaluate("[...seen].every(element => element.checkVisibility())")
    page.locator(".sections a").last.click()
    expect(page.locator("link[rel=canonical]")).to_be_attached()
    expect(page.locator("html")).to_have_attribute("lang", language.code)


@every_language
def test_its_search_speaks_that_language_and_leads_to_its_pages(page, top, language):
    page.goto(f"{top}{language.prefix}no/such/page/")
    box = page.get_by_role("searchbox", name=language.labels["search"])
    box.fill("zzzqqq")
    expect(page.locator(".results")).to_have_text(language.labels["no_results"])
    box.fill("glossary")
    box.press("Enter")
    expect(page).to_have_url(f"{top}{language.prefix}glossary/")


@every_language
def test_it_fits_a_small_phone_and_axe_finds_nothing_serious(page, top, language):
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(f"{top}{language.prefix}missing/")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    violations = Axe().run(page).response["violations"]
    assert [found for found in violations if found["impact"] in ("serious", "critical")] == []


def test_without_javascript_it_offers_the_way_home_in_every_language(browser, top):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        for language in LANGUAGES:
            page.goto(f"{top}ja/no/such/page/")
            expect(page.locator(".sections")).to_be_visible()
            expect(page.get_by_role("heading", name=language.labels["not_found"])).to_be_visible()
            page.click(f"article [lang={language.code}] a")
            expect(page).to_have_url(top + language.prefix)
