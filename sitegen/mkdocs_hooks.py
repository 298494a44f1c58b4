"""All that is specific to MkDocs, Material and mkdocs-jupyter. `mkdocs.yml` loads it as hooks."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bs4 import BeautifulSoup, Tag
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import AnchorLink, TableOfContents

from sitegen import BuildError, build, docstrings, maths, polish, prose
from sitegen.edition import Edition
from sitegen.page_cache import PageCache
from sitegen.pages import Page
from sitegen.search import search_entry, search_index
from sitegen.stage import download_name, stage, staged_name

_UNUSED_THEME_FILES = ("assets/javascripts/", "assets/images/")
_NOTEBOOK_PARTS = ".jp-RenderedMarkdown, .highlight-ipynb, .jp-OutputArea-output"


def on_config(config: MkDocsConfig) -> None:
    extra = config.extra
    if "edition" not in extra:  # Plain `mkdocs serve` shows the English site.
        extra["scratch"] = TemporaryDirectory()  # It lasts as long as this config.
        root, shared = Path(config.config_file_path).parent, Path(extra["scratch"].name) / "shared"
        try:
            extra["edition"] = build.english_edition(root, config.site_url or "/", shared)
        except BuildError as error:
            raise PluginError(str(error)) from None
    edition = extra["edition"]
    extra["pages"] = {staged_name(page): page for page in edition.pages}
    extra["search"] = []
    extra["cache"] = PageCache(edition.root, edition.language.code)
    config.site_url = edition.site_url + edition.language.prefix
    config.theme["language"] = edition.language.code
    config.nav = _navigation(edition)


def _navigation(edition: Edition) -> list[Any]:
    def entries(pages: list[Any]) -> list[Any]:
        return [{page.title: staged_name(page)} for page in pages]

    labels, docs = edition.language.labels, edition.of_kind("doc")
    home, gallery = ([p for p in docs if p.source.name == name] for name in ("index", "gallery"))
    groups = [
        {edition.language.groups[group]: entries(pages)}
        for group, pages in edition.recipe_groups().items()
    ]
    sections = {
        "tutorials": entries(edition.of_kind("tutorial")),
        "gallery": entries(gallery) + groups,
        "reference": entries([page for page in docs if page not in home + gallery]),
    }
    return entries(home) + [{labels[key]: items} for key, items in sections.items() if items]


@event_priority(100)  # Before mkdocs-jupyter looks for notebooks.
def on_files(files: Files, config: MkDocsConfig) -> Files:
    edition = config.extra["edition"]
    folder = edition.shared.with_name(edition.language.code)
    stage(edition, folder)
    theme = [
        file
        for file in files
        if file.src_dir != config.docs_dir
        and not file.src_uri.startswith(_UNUSED_THEME_FILES)
        and not file.src_uri.endswith(".map")
    ]
    pages = [File(name, str(folder), config.site_dir, True) for name in config.extra["pages"]]
    return Files(theme + pages)


@event_priority(-100)  # After mkdocs-jupyter has given a notebook its `render`.
def on_pre_page(page: Any, config: MkDocsConfig, files: Files) -> None:
    """mkdocs-jupyter's own cache would stop at a damaged entry, and a draft would empty it."""
    render, name = page.render, page.file.src_uri

    def convert() -> str:
        render(config, files)
        return page.content

    def render_once(*_: Any) -> None:
        page.content = config.extra["cache"].reuse(name, [page.markdown], convert)

    if name.endswith(".ipynb"):
        page.render = render_once


def on_page_content(html: str, page: MkDocsPage, config: MkDocsConfig, files: Files) -> str:
    edition, ours = config.extra["edition"], config.extra["pages"][page.file.src_uri]
    kind = ours.source.kind
    original = next(other for other in edition.originals if other.source == ours.source)
    html, headings, entry = config.extra["cache"].reuse(
        page.file.dest_uri,
        [html, ours.text, ours.options, original.text, len(ours.code_cells)],
        lambda: _finish(html, edition, ours, original),
    )
    config.extra["search"].append(entry)
    page.title, page.toc = ours.title, TableOfContents([AnchorLink(*each) for each in headings])
    page.meta.update(
        description=ours.options.get("description", ""),
        kind=kind,
        name=ours.source.name,
        source=ours.source.translation(edition.language.code).relative_to(edition.root).as_posix(),
        simulated=ours.simulated,
        download=download_name(ours) if kind != "doc" else None,
    )
    return html


def _finish(html: str, edition: Edition, ours: Page, original: Page) -> tuple[str, Any, Any]:
    """The HTML, headings and search entry. Name all that this reads among the inputs above."""
    labels, kind = edition.language.labels, ours.source.kind
    soup = _from_notebook(html, labels["solution"]) if kind == "tutorial" else _parse(html)
    polish.set_anchors(soup, ours, prose.anchors(original.text))
    docstrings.link_names(soup)
    entry = search_entry(ours, soup, labels.get(kind, labels["reference"]))
    polish.tidy_data_frames(soup)
    polish.make_scrollable(soup)
    for code in soup.select("pre code[lang]") if ours.code_cells else []:
        code["lang"] = ours.lang
    polish.mark_cjk_emphasis(soup)
    polish.load_first_figure_early(soup)
    polish.make_relative(soup, edition.url(ours))
    if not ours.source.url:
        polish.wrap_hero(soup)
    headings = [(h.get_text(), str(h["id"]), int(h.name[1])) for h in soup.select("h2, h3")]
    return maths.typeset(str(soup)), headings, entry


def on_post_build(config: MkDocsConfig) -> None:
    edition, site = config.extra["edition"], Path(config.site_dir)
    index = search_index(edition, config.extra["search"])
    (site / "search.json").write_text(index, "utf-8")
    top = site.parent if edition.language.prefix else site
    shutil.copytree(edition.shared, top, dirs_exist_ok=True)


def _parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def _from_notebook(html: str, solution_label: str) -> BeautifulSoup:
    """Keep prose, code and outputs. Drop JupyterLab's styles, scripts and wrappers: 600 KB."""
    notebook = _parse(re.sub(r"<(style|script)\b.*?</\1>", "", html, flags=re.DOTALL))
    for link in notebook.select(".anchor-link"):
        link.decompose()
    soup = _parse("")
    target: Tag = soup
    for part in notebook.select(_NOTEBOOK_PARTS):
        if not part.css.closest(".celltag_solution"):
            target = soup
        elif target is soup:
            target = soup.new_tag("details", attrs={"class": "solution"})
            target.append(soup.new_tag("summary", string=solution_label))
            soup.append(target)
        if "highlight-ipynb" in part["class"]:
            part["class"] = "highlight"
            target.append(part)
        else:
            target.extend(list(part.children))
    for block in soup.select(".highlight pre, pre:not(.output pre):not(:has(code))"):
        block.name = "code"
        block.wrap(soup.new_tag("pre"))
    return soup
