"""What a reader copies or downloads runs in an empty folder, against the site's own wheel."""

import re

import nbformat
import pytest

from sitegen import prose
from tests.browser.built import LANGUAGES, RECIPES, SITE, TUTORIALS, html, name_of, site_url
from tests.packaging.environment import Environment

EXECUTE = """
import sys, nbclient, nbformat
nbclient.NotebookClient(nbformat.read(sys.argv[1], 4)).execute()
"""


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    [wheel] = SITE.glob("*.whl")
    assert f"pip install {site_url()}{wheel.name}" in html("").article.text
    return Environment(tmp_path_factory.mktemp("reader"), wheel)


def copied_scripts(page):
    """What each copy button puts on the clipboard, tab by tab."""
    tabs = page.locator(".tabbed-labels label").all()
    for tab in tabs or [None]:
        if tab:
            tab.click()
        button = page.locator(".copy:visible").first
        button.click()
        button.get_by_text("Copied").wait_for()
        yield page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("url", ["", *(source.url for source in RECIPES)])
def test_a_copied_script_runs_by_itself(visit, reader, tmp_path, url):
    scripts = list(copied_scripts(visit(url, permissions=["clipboard-read", "clipboard-write"])))
    assert ["import interp_lib" in script for script in scripts] in ([True], [True, False])
    for number, script in enumerate(scripts):
        folder = tmp_path / str(number)
        folder.mkdir()
        (folder / "script.py").write_text(script, "utf-8")
        reader.run(folder, "script.py")


@pytest.mark.parametrize("source", TUTORIALS, ids=name_of)
def test_a_downloaded_tutorial_runs_by_itself(visit, reader, tmp_path, source):
    page = visit(source.url)
    with page.expect_download() as download:
        page.click("a[download]")
    download.value.save_as(tmp_path / "tutorial.ipynb")
    reader.run(tmp_path, "-c", EXECUTE, "tutorial.ipynb")


@pytest.mark.parametrize("source", TUTORIALS + RECIPES, ids=name_of)
def test_each_language_downloads_the_same_code_with_links_that_work(source):
    top, codes = site_url(), []
    for language in LANGUAGES:
        notebook = nbformat.read(SITE / language.prefix / f"notebooks/{source.name}.ipynb", 4)
        codes.append([cell.source for cell in notebook.cells if cell.cell_type == "code"])
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        for link in prose.links(text):
            assert re.match("https?://", link)
            if link.startswith(top):
                assert link.startswith(top + language.prefix)
                url, _, anchor = link.removeprefix(top).partition("#")
                target = html(url)
                assert target.find(id=anchor) if anchor else target.h1
    assert codes[0] and all(code == codes[0] for code in codes)
