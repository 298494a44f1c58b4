"""What a reader copies or downloads runs in an empty folder, with only its own install line."""

import inspect
import re
import shlex
from functools import cache
from typing import get_type_hints

import nbformat
import pytest

import interp_lib as il
from sitegen import prose
from tests.browser.built import (
    LANGUAGES,
    RECIPES,
    SITE,
    TUTORIALS,
    code_of,
    html,
    name_of,
    site_url,
)
from tests.packaging.environment import Environment

EXECUTE = """
import sys, nbclient, nbformat
nbclient.NotebookClient(nbformat.read(sys.argv[1], 4)).execute()
"""
EACH_ALONE = """
import pathlib, runpy
for path in pathlib.Path().glob("*.py"):
    runpy.run_path(path)
"""
CLIPBOARD = ["clipboard-read", "clipboard-write"]
JUPYTER = " nbclient ipykernel"


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """A new environment that holds what a line of `pip install` brings, and nothing else."""
    [wheel] = SITE.glob("*.whl")

    @cache
    def environment(line):
        pip, verb, address, *others = shlex.split(line)
        assert [pip, verb, address] == ["pip", "install", site_url() + wheel.name]
        return Environment(tmp_path_factory.mktemp("reader"), wheel, only=others)

    return environment


def copied(page, button):
    button.click()
    button.get_by_text("Copied").wait_for()
    return page.evaluate("navigator.clipboard.readText()")


def install_line(page):
    return copied(page, page.locator(".highlight", has_text="pip install").locator(".copy"))


def copied_scripts(page):
    """What each copy button puts on the clipboard, tab by tab."""
    for tab in page.locator(".tabbed-labels label").all() or [None]:
        if tab:
            tab.click()
        blocks = page.locator(".highlight:visible", has_not_text="pip install")
        yield copied(page, blocks.locator(".copy").first)


def test_an_environment_lacks_what_its_line_does_not_name(visit, install, tmp_path):
    reader = install(install_line(visit("", permissions=CLIPBOARD)))
    for package in ["lightgbm", "plotly", "pyarrow", "statsmodels", "IPython"]:
        with pytest.raises(AssertionError, match=f"No module named '{package}'"):
            reader.run(tmp_path, "-c", f"import {package}")


@pytest.mark.parametrize("url", ["", *(source.url for source in RECIPES)])
def test_a_copied_script_runs_after_its_pages_install_line(visit, install, tmp_path, url):
    page = visit(url, permissions=CLIPBOARD)
    reader, scripts = install(install_line(page)), list(copied_scripts(page))
    assert ["import interp_lib" in script for script in scripts] in ([True], [True, False])
    for number, script in enumerate(scripts):
        folder = tmp_path / str(number)
        folder.mkdir()
        (folder / "script.py").write_text(script, "utf-8")
        reader.run(folder, "script.py")


@pytest.mark.parametrize("language", LANGUAGES[1:], ids=code_of)
@pytest.mark.parametrize("name", ["training_vs_held_out", "figure_for_paper"])
def test_a_translated_script_finds_its_font_after_its_install_line(
    visit, install, tmp_path, language, name
):
    page = visit(f"{language.prefix}gallery/{name}/", permissions=CLIPBOARD)
    line = page.locator(".install pre code").inner_text()
    assert "noto-cjk-sans-otc" in line
    for script in page.locator(".highlight:not(.install *) code").all_text_contents():
        (tmp_path / "script.py").write_text(f"{script}\nplt.savefig('drawn.png')", "utf-8")
        install(line.strip()).run(tmp_path, "-W", "error:Glyph", "script.py")


def test_each_copied_example_of_the_api_runs_alone(visit, install, tmp_path):
    reader = install(install_line(visit("", permissions=CLIPBOARD)))
    page = visit("api/", permissions=CLIPBOARD)
    buttons = page.locator(".doc .copy").all()
    assert len(buttons) == page.locator("article > .doc-object").count()
    for number, button in enumerate(buttons):
        script = copied(page, button).replace("load_rent()", "load_iris()")  # No download.
        (tmp_path / f"example_{number}.py").write_text(script, "utf-8")
    reader.run(tmp_path, "-c", EACH_ALONE)


@pytest.mark.parametrize("language", LANGUAGES, ids=code_of)
def test_each_function_links_to_the_section_of_what_it_returns(language):
    page = html(f"{language.prefix}api")
    for name, function in inspect.getmembers(il, inspect.isfunction):
        link = page.find(id=name).find_next(class_="doc-object").select_one("dt > a")
        assert link.text == get_type_hints(function)["return"].__name__
        assert page.select_one(link["href"]).text.startswith(link.text)


@pytest.mark.parametrize("source", TUTORIALS, ids=name_of)
def test_a_downloaded_tutorial_runs_after_its_install_line(visit, install, tmp_path, source):
    page = visit(source.url, permissions=CLIPBOARD)
    line = install_line(page)
    with page.expect_download() as download:
        page.click("a[download]")
    download.value.save_as(tmp_path / "tutorial.ipynb")
    assert f"%{line}\n" in nbformat.read(tmp_path / "tutorial.ipynb", 4).cells[1].source
    install(line + JUPYTER).run(tmp_path, "-c", EXECUTE, "tutorial.ipynb")


@pytest.mark.parametrize("source", TUTORIALS + RECIPES, ids=name_of)
def test_each_language_downloads_the_code_of_its_page_with_links_that_work(source):
    top = site_url()
    for language in LANGUAGES:
        notebook = nbformat.read(SITE / language.prefix / f"notebooks/{source.name}.ipynb", 4)
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        shown = [block.text.strip() for block in html(language.prefix + source.url).select("pre")]
        assert code and set(code) <= set(shown)
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        for link in prose.links(text):
            assert re.match("https?://", link)
            if link.startswith(top):
                assert link.startswith(top + language.prefix)
                url, _, anchor = link.removeprefix(top).partition("#")
                target = html(url)
                assert target.find(id=anchor) if anchor else target.h1
