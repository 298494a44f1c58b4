"""Real Chromium on the built site, which is served from a sub-path as on GitHub Pages."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.built import SITE
from tests.browser.server import serve

SUB_PATH = "/some/project/"


def unavailable(reason):
    (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def site():
    if not (SITE / "index.html").exists():
        unavailable("The site is not built: run `make test-site`.")
    return SITE


@pytest.fixture(scope="session")
def base(site):
    with serve(site, SUB_PATH) as address:
        yield address


# Playwright holds an event loop while it runs, which must not outlive these tests.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not path:
        unavailable("Chromium is not on the PATH: install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        # Software WebGL lets the 3D figures draw on a machine with no graphics card.
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def visit(browser, base):
    """Open a page. The test fails on any console error, failed request or outside request."""
    contexts, faults = [], []

    def open_page(url, width=1400, **options):
        viewport = {"width": width, "height": 850}
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.route(lambda address: not address.startswith(base), refuse)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(base + url)
        return page

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
