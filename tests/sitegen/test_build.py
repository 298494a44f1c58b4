"""Builds a small site for real, in English and in a language that the project does not have."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace
from urllib.parse import parse_qs, urljoin, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from sitegen import BuildError, execute, translations
from sitegen.build import build_site
from sitegen.languages import read_languages
from sitegen.pages import find_sources, read_page

URL = "https://example.org/sub/"
REPOSITORY = "https://example.org/owner/repository"
TUTORIAL = r"""
# %% [markdown]
# ## By hand
#
# For \$5, $x_i$ and [a recipe](gallery/line.py).

# %% tags=["preview"] alt="A <rising> line."
import warnings
import matplotlib.pyplot as plt
from tqdm import tqdm

class SimulatedDataWarning(UserWarning): ...

warnings.warn("no real file", SimulatedDataWarning)  # as from load_rent
plt.plot(list(tqdm(range(3))))

# %% tags=["check"]
assert "unseen"

# %% tags=["solution"]
print("<b>answer</b>")

# %% alt="A line to zoom into."
import plotly.graph_objects as go
go.Figure(go.Scatter(y=[1, 2]))

# %% tags=["still"]
plt.plot([1, 2], label="unseen")
"""
RECIPE = """# %% [markdown] group="effects" description="Print it."
# # A line

# %%
print("a < b")

# %% tags=["sklearn"]
same = 1

# %% tags=["check"]
assert same
"""


def in_french(text):
    text = re.sub(
        "(?m)^(.*) =>$", lambda line: f"{line[0]} {line[1].replace('answer', 'réponse')}", text
    )
    return text.replace("By hand", "À la main")


def add_french(project):
    for code in project.languages.keys() - {"en"}:
        shutil.rmtree(project.root / "docs" / code)
    english = (project.root / "docs/en/language.yml").read_text("utf-8")
    project.write("docs/fr/language.yml", english.replace("name: English", "name: Français"))
    shutil.copy(project.root / "docs/en/glossary.yml", project.root / "docs/fr")
    for source in find_sources(project.root):
        pieces = translations.english_pieces(read_page(source))
        french = [replace(piece, text=in_french(piece.text)) for piece in pieces]
        project.write(source.translation("fr"), translations.format_pieces(french))
    assert list(read_languages(project.root)) == ["en", "fr"]


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.tutorial(TUTORIAL)
    project.write("tutorials/gallery/line.py", RECIPE)
    project.write("docs/en/index.md", "---\ndescription: D.\n---\n# Home\n\n## Install\n")
    project.write("docs/en/gallery.md", "---\ndescription: G.\n---\n# All\n\n{{ gallery }}\n")
    add_french(project)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(execute, "rent_is_simulated", lambda: True)
        patch.setenv("REPOSITORY_URL", REPOSITORY)
        build_site(project.root, project.root / "site", URL)
        yield project


def html(project, url):
    text = (project.root / "site" / url / "index.html").read_text("utf-8")
    return BeautifulSoup(text, "html.parser")


def test_a_tutorial_shows_its_code_outputs_and_maths_and_hides_its_checks(built):
    page = html(built, "tutorials/01_one").article
    assert "For $5," in page.text
    assert page.select_one("svg.maths")["aria-label"] == "x_i"
    assert [output.text for output in page.select(".output")] == ["<b>answer</b>"]
    assert page.select_one("details.solution:not([open]) .output")
    alts = [image["alt"] for image in page.select(".figure img")]
    assert alts == ["A <rising> line.", "A <rising> line.", "A line to zoom into."]
    assert page.select_one("[data-figure]")
    assert "unseen" not in page.text


def test_a_recipe_has_two_tabs_and_its_text_for_a_thumbnail(built):
    tabs = html(built, "gallery/line").select(".tabbed-block code")
    assert [tab.text.strip() for tab in tabs] == ['print("a < b")', "same = 1"]
    assert html(built, "gallery").select_one("#effects + .cards .thumbnail").text == "a < b"


def test_a_new_language_needs_no_code_and_keeps_the_english_anchors(built):
    page = html(built, "fr/tutorials/01_one")
    assert page.html["lang"] == "fr"
    assert page.select_one("h2#by-hand").text == "À la main"
    assert page.find("a", string="a recipe")["href"] == "../../gallery/line/"


def test_a_translated_page_shows_what_its_own_code_prints(built):
    page = html(built, "fr/tutorials/01_one")
    assert 'print("<b>réponse</b>")' in page.select_one(".solution code[lang=fr]").text
    assert page.select_one(".output[lang=fr]").text == "<b>réponse</b>"


def test_a_site_of_one_language_opens_on_it_and_offers_no_other(built, tmp_path):
    build_site(built.root, tmp_path / "site", URL, ["fr"])
    assert "url=fr/" in (tmp_path / "site/index.html").read_text("utf-8")
    assert 'hreflang="en"' not in (tmp_path / "site/fr/index.html").read_text("utf-8")
    assert not (tmp_path / "site/tutorials").exists()


def test_a_download_is_executed_translated_and_linked_to_the_site(built):
    notebook = nbformat.read(built.root / "site/fr/notebooks/01_one.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "À la main" in text and "unseen" not in text
    assert f"({URL}fr/gallery/line/)" in text
    assert f"pip install {URL}interp_lib-" in text
    assert built.languages["en"].labels["simulated"] in text
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")


def test_each_page_installs_the_sites_wheel_and_only_what_its_code_needs(built):
    [wheel] = (built.root / "site").glob("*.whl")
    for url, more in {"fr/tutorials/01_one": " plotly", "gallery/line": ""}.items():
        line = html(built, url).select_one(".install pre").text.strip()
        assert line == f"pip install {URL}{wheel.name}{more}"


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("", "docs/en/index.md"),
        ("fr/", "docs/fr/index.md"),
        ("tutorials/01_one/", "tutorials/01_one.py"),
        ("fr/gallery/line/", "tutorials/translations/fr/gallery/line.md"),
    ],
)
def test_a_page_links_to_the_file_of_its_own_words_and_to_a_report(built, url, path):
    source, report = (link["href"] for link in html(built, url).select(".source a"))
    assert source == f"{REPOSITORY}/blob/main/{path}" and (built.root / path).exists()
    assert report.startswith(f"{REPOSITORY}/issues/new?")
    assert parse_qs(urlsplit(report).query) == {"title": [f"{path}: "], "body": [URL + url]}


def test_the_404_page_finds_its_files_and_its_links_from_any_depth_below_a_sub_path(built):
    page = BeautifulSoup((built.root / "site/404.html").read_text("utf-8"), "html.parser")
    links = [
        urljoin(f"{URL}no/such/page/", element[key])
        for key in ("href", "src", "data-root")
        for element in page.select(f'[{key}]:not([{key}^="#"])')
    ]
    assert {URL, f"{URL}fr/", f"{URL}assets/site.css"} <= set(links)
    for link in links:
        assert link.startswith(URL) and (built.root / "site" / link.removeprefix(URL)).exists()


def test_damaged_figures_in_the_cache_are_made_again(built, tmp_path):
    entries = list(built.root.glob(".cache/figures/*"))
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:100])
    build_site(built.root, tmp_path / "again", URL)
    figures = list(built.root.glob("site/figures/*.webp"))
    assert len(figures) == len(entries) > 0
    for figure in figures:
        assert (tmp_path / "again/figures" / figure.name).read_bytes() == figure.read_bytes()


def test_after_a_prose_edit_the_site_is_that_of_a_build_with_no_kept_pages(built, tmp_path):
    root = tmp_path / "copy"
    shutil.copytree(built.root, root, ignore=shutil.ignore_patterns("site"))
    for name, old, new in [
        ("tutorials/01_one.py", "# For ", "# Just "),
        ("docs/en/index.md", "description: D.", "description: Edited."),
    ]:
        (root / name).write_text((root / name).read_text("utf-8").replace(old, new), "utf-8")

    def texts(out):
        build_site(root, out, URL, ["en"])
        paths = [*out.rglob("*.html"), out / "search.json"]
        return {path.relative_to(out).as_posix(): path.read_text("utf-8") for path in paths}

    untouched = root / ".cache/pages/en/gallery/line/index.html.gz"
    written = untouched.stat().st_mtime_ns
    edited = texts(tmp_path / "edited")
    assert untouched.stat().st_mtime_ns == written
    assert "Just $5" in edited["tutorials/01_one/index.html"] and "Edited." in edited["search.json"]
    shutil.rmtree(root / ".cache/pages")
    assert edited == texts(tmp_path / "fresh")


def test_only_the_page_with_simulated_data_carries_the_notice(built):
    assert "simulated" in html(built, "tutorials/01_one").select_one(".notice").text
    assert not html(built, "gallery/line").select(".notice")


def test_a_build_for_publishing_refuses_simulated_data(built):
    with pytest.raises(BuildError, match="simulated data are not published"):
        build_site(built.root, built.root / "site", URL, real_data=True)


@pytest.mark.parametrize(
    ("link", "problem"), [("nowhere.md", "leads to no page"), ("index.md#nowhere", "dead anchor")]
)
def test_a_dead_link_fails_the_build_and_leaves_the_last_good_site(built, project, link, problem):
    project.write("docs/en/index.md", f"---\ndescription: D.\n---\n# Broken\n\n[a]({link})\n")
    add_french(project)
    with pytest.raises(BuildError, match=problem):
        build_site(project.root, built.root / "site", URL)
    assert html(built, "").h1.text == "Home"


def test_a_missing_translation_fails_the_build(project):
    project.tutorial()
    with pytest.raises(BuildError, match="zh/01_one.md: missing"):
        build_site(project.root, project.root / "site", URL)


def test_a_folder_of_other_files_is_never_replaced(project):
    with pytest.raises(BuildError, match="other than a built site"):
        build_site(project.root, project.root / "docs", URL)


def test_plain_mkdocs_builds_the_english_site(project, monkeypatch):
    monkeypatch.delenv("REPOSITORY_URL", raising=False)
    project.tutorial()
    project.write("docs/en/index.md", "---\ndescription: D.\n---\n# Home\n")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", "site"]
    subprocess.run(command, cwd=project.root, check=True, capture_output=True)
    assert html(project, "tutorials/01_one").h1.text == "Title"
    assert html(project, "tutorials/01_one").select_one(".source code").text.endswith("01_one.py")
    assert (project.root / "site/assets/site.css").exists()
