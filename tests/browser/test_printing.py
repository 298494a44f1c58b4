"""A printed page is whole and readable, whatever the reader did to it on the screen."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.built import LANGUAGES, SITE, SOURCES, TUTORIALS, html, name_of

# A4 without the margins, in CSS pixels.
PAPER = {"width": 688, "height": 1000}
PRINTED = [
    language.prefix + source.url
    for language in LANGUAGES
    for source in (TUTORIALS if language.prefix else SOURCES)
]
FAULTS = """() => {
    const content = '.output, .highlight, .figure img, .solution > p, th, td, .maths, h1';
    const faults = [];
    for (const element of document.querySelectorAll('article *:not(svg *, .thumbnail *)')) {
        const note = fault => faults.push([fault, element.outerHTML.slice(0, 200)]);
        const {color, overflowX} = getComputedStyle(element);
        if (!element.checkVisibility()) {
            if (element.matches(content)) note('hidden');
        } else if (element.getBoundingClientRect().right > innerWidth + 1) {
            note('off the paper');
        } else if (/auto|scroll/.test(overflowX) && (element.scrollWidth > element.clientWidth + 1
                || element.scrollHeight > element.clientHeight + 1)) {
            note('clipped');
        } else if (element.matches(content) && Math.min(...color.match(/\\d+/g)) > 110) {
            note('pale');
        }
    }
    return faults;
}"""


def faults_on_paper(page):
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    return page.evaluate(FAULTS)


def missing_from_pdf(page, url):
    """The figures of which a real PDF holds no image of the same size."""
    found = re.findall(rb"/Subtype /Image\s+/Width (\d+)\s+/Height (\d+)", page.pdf(format="A4"))
    sizes = {(int(width), int(height)) for width, height in found}
    figures = [SITE / url / image["src"] for image in html(url).select(".figure img")]
    assert figures
    return [path.name for path in figures if size_of(path) not in sizes]


def size_of(path):
    with Image.open(path) as image:
        return image.size


@pytest.mark.parametrize("url", PRINTED)
def test_a_dark_page_prints_whole_and_in_dark_ink(visit, url):
    assert faults_on_paper(visit(url, color_scheme="dark")) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_so_does_a_page_whose_reader_has_switched_the_theme(visit, scheme):
    page = visit("tutorials/02_linear_regression/", color_scheme=scheme)
    page.click(".theme")
    assert faults_on_paper(page) == []


@pytest.mark.parametrize("source", TUTORIALS, ids=name_of)
def test_the_pdf_has_the_figures_that_were_never_scrolled_to_or_unfolded(visit, source):
    page = visit(source.url)
    # On a slow line, a print that does not wait for the images has holes.
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    slow = {"offline": False, "latency": 500, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", slow)
    assert missing_from_pdf(page, source.url) == []
    expect(page.locator(".solution[open]")).to_have_count(0)


def test_a_loaded_interactive_figure_prints_as_its_still(visit):
    url = "tutorials/09_from_2d_to_3d/"
    page = visit(url)
    page.click("[data-figure]")
    page.wait_for_selector(".slider:visible")
    assert missing_from_pdf(page, url) == []
    expect(page.locator(".plot canvas").first).to_be_visible()
    assert faults_on_paper(page) == []
    expect(page.locator(".plot")).to_be_hidden()
