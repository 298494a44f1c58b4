import gzip
import re
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.built import (
    LANGUAGES,
    RECIPES,
    SITE,
    SOURCES,
    code_of,
    html,
    name_of,
    site_url,
)

every_language = pytest.mark.parametrize("language", LANGUAGES, ids=code_of)
every_page = pytest.mark.parametrize("source", SOURCES, ids=name_of)
# A recipe's markup is the same in every language, so one of them stands for the translated rest.
AUDITED = [
    language.prefix + source.url
    for language in LANGUAGES
    for source in SOURCES
    if not language.prefix or source not in RECIPES[1:]
]
BYTES_LOADED = (
    """() => performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0)"""
)
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"
EVERY_TAB = ".tabbed-block { display: block !important }"
# Headless Chromium hides its scrollbar, which elsewhere takes this much of the window.
SCROLLBAR = "body { width: calc(100% - 15px) }"
# Adds the longest line that ruff allows to each block, and lists those that then scroll.
SCROLLING_CODE = """() => [...document.querySelectorAll('article pre > code, .output pre')]
    .filter(block => {
        if (!block.closest('.hero, .doc, .output')) block.append('\\n' + 'x'.repeat(100));
        return block.scrollWidth > block.clientWidth;
    }).map(block => block.textContent)"""
UNMARKED = """() => [...document.querySelectorAll('article *')].filter(element => {
    const scrolls = /auto|scroll/.test(getComputedStyle(element).overflowX)
        && element.scrollWidth > element.clientWidth + 1;
    return scrolls && getComputedStyle(element.parentElement, '::after').content === 'none';
}).map(element => element.outerHTML.slice(0, 200))"""
FIGURE_SCALES = "images => images.map(image => image.width / image.getAttribute('width'))"
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@every_language
@every_page
def test_a_page_states_its_language_its_alternatives_and_what_its_figures_show(language, source):
    page, english, top = html(language.prefix + source.url), html(source.url), site_url()
    assert page.html["lang"] == language.code
    assert page.select_one("link[rel=canonical]")["href"] == top + language.prefix + source.url
    assert {link["hreflang"]: link["href"] for link in page.select("link[hreflang]")} == {
        "x-default": top + source.url,
        **{other.code: top + other.prefix + source.url for other in LANGUAGES},
    }
    for selector, key in [("meta[name=description]", "content"), ("article img", "alt")]:
        for ours, theirs in zip(page.select(selector), english.select(selector), strict=True):
            assert len(ours[key]) >= 10
            assert (ours[key] == theirs[key]) == (not language.prefix)


@every_language
@every_page
def test_a_page_is_light_and_shows_no_leftovers(language, source):
    page = html(language.prefix + source.url)
    assert len(gzip.compress(str(page).encode())) <= 100_000
    assert not re.search(r"\d+%\||it/s\]|<Axes|site-packages", page.article.text)
    for code in page.select("code, pre, samp, .doc"):
        code.extract()
    assert not re.search(r"\*\*|\$\$|\\[a-z]+\{|\]\(|\{\{|\|-+\|", page.article.text)


@every_language
@every_page
def test_a_page_fits_a_phone_and_its_first_view_is_at_most_600_kb(visit, language, source):
    page = visit(language.prefix + source.url, width=375)
    page.evaluate(UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    # Counted without compression, which any real host adds.
    assert page.evaluate(BYTES_LOADED) <= 600_000


@pytest.mark.parametrize("url", AUDITED)
def test_on_a_phone_what_scrolls_shows_it_and_no_figure_is_halved(visit, url):
    page = visit(url, width=375)
    page.evaluate(UNFOLD)
    page.add_style_tag(content=EVERY_TAB)
    page.evaluate(NEXT_FRAME)
    assert page.evaluate(UNMARKED) == []
    assert all(scale > 0.53 for scale in page.locator(".figure img").evaluate_all(FIGURE_SCALES))


@pytest.mark.parametrize("url", AUDITED)
def test_on_a_laptop_no_code_scrolls_sideways(visit, url):
    page = visit(url)
    page.evaluate(UNFOLD)
    page.add_style_tag(content=EVERY_TAB + SCROLLBAR)
    # The second is the narrowest window with three columns.
    for width in (1280, 1400):
        page.set_viewport_size({"width": width, "height": 850})
        assert page.evaluate(SCROLLING_CODE) == []


@pytest.mark.parametrize("url", ["", "ja/gallery/", "ja/api/"])
def test_a_wide_first_view_of_many_thumbnails_is_at_most_600_kb(visit, url):
    page = visit(url)
    page.wait_for_load_state("networkidle")
    assert page.evaluate(BYTES_LOADED) <= 600_000


@pytest.mark.parametrize("url", AUDITED)
def test_axe_finds_nothing_serious_in_light_or_dark(visit, url):
    page = visit(url)
    page.evaluate(UNFOLD)
    for scheme, width in [("light", 1400), ("dark", 375)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 850})
        page.wait_for_function("document.getAnimations().length === 0")
        violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert [(scheme, found["id"], found["nodes"][0]["html"]) for found in serious] == []


def test_the_sitemap_lists_every_page_in_every_language():
    listed = [loc.text for loc in ElementTree.parse(SITE / "sitemap.xml").findall(".//{*}loc")]
    top = site_url()
    expected = [top + language.prefix + page.url for language in LANGUAGES for page in SOURCES]
    assert sorted(listed) == sorted(expected)
