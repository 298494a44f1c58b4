"""Reads tutorials, recipes and reference pages into one form: a list of notebook cells."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import jupytext
from jupytext.cell_metadata import parse_key_equal_value
from mkdocs.utils.meta import get_data
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from sitegen import BuildError, docstrings, prose, read_source
from sitegen.languages import ENGLISH

# What ends a piece of prose on a reference page: a code block, a generated part or a heading.
_BLOCKS = re.compile(
    r"(^```.*?^```$|^\{\{ \w+ \}\}$|^::: [\w.]+$)|^(?=#{2,} )", re.DOTALL | re.MULTILINE
)
_EXECUTED = re.compile(r"```python (run|figure|check)\b([^\n]*)\n(.*)\n```", re.DOTALL)


@dataclass(frozen=True)
class Source:
    """Where a page is written, and where it is published."""

    root: Path
    path: Path

    def __str__(self) -> str:
        return self.path.relative_to(self.root).as_posix()

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def kind(self) -> str:
        return {"tutorials": "tutorial", "gallery": "recipe"}.get(self.path.parent.name, "doc")

    @property
    def url(self) -> str:
        """The page's address below the root of its language."""
        if self.kind == "doc":
            return "" if self.name == "index" else f"{self.name}/"
        return f"{self.path.parent.name}/{self.name}/"

    def translation(self, language: str) -> Path:
        """The file that holds the page's prose in this language."""
        if language == ENGLISH:
            return self.path
        if self.kind == "doc":
            return self.root / "docs" / language / self.path.name
        below = self.path.relative_to(self.root / "tutorials").with_suffix(".md")
        return self.root / "tutorials" / "translations" / language / below


@dataclass(frozen=True)
class Page:
    source: Source
    cells: list[NotebookNode]
    simulated: bool = False
    lang: str = ENGLISH

    @property
    def options(self) -> NotebookNode:
        return self.cells[0].metadata

    @property
    def title(self) -> str:
        return prose.headings(self.cells[0].source)[0][1]

    @property
    def text(self) -> str:
        return "\n\n".join(cell.source for cell in self.cells if cell.cell_type == "markdown")

    @property
    def code_cells(self) -> list[NotebookNode]:
        return [cell for cell in self.cells if cell.cell_type == "code"]

    def locate(self, cell: NotebookNode) -> str:
        """Name a cell as an editor can find it: `tutorials/08_ice.py:41 (cell 5)`."""
        number = next(n for n, other in enumerate(self.cells, 1) if other is cell)
        before, found, _ = read_source(self.source.path).partition(cell.source or "\0")
        line = f":{len(before.splitlines()) + 1}" if found else ""
        edition = "" if self.lang == ENGLISH else f", in {self.lang}"
        return f"{self.source}{line} (cell {number}{edition})"


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    return any(tag in cell.metadata.get("tags", []) for tag in tags)


def find_sources(root: Path, names: list[str] | None = None) -> list[Source]:
    """All pages, or those given by path or bare name."""
    patterns = ["docs/en/*.md", "tutorials/[0-9]*.py", "tutorials/gallery/*.py"]
    sources = [Source(root, path) for pattern in patterns for path in sorted(root.glob(pattern))]
    if not names:
        return sources
    by_name = {source.name: source for source in sources}
    stems = [Path(name).stem for name in names]
    for stem in stems:
        if stem not in by_name:
            nearest = ", ".join(get_close_matches(stem, by_name, cutoff=0))
            raise BuildError(f"There is no page named {stem!r}. The nearest are: {nearest}.")
    return [by_name[stem] for stem in stems]


def read_page(source: Source) -> Page:
    text = read_source(source.path)
    if source.kind == "doc":
        cells = _doc_cells(source.root, text)
    else:
        cells = jupytext.reads(text, "py:percent").cells
    if not cells or cells[0].cell_type != "markdown" or not cells[0].source.startswith("# "):
        raise BuildError(f"{source}: a page must start with a Markdown '# Title'.")
    for cell in cells:
        if isinstance(cell.metadata.get("alt"), str):
            cell.metadata.alt = [cell.metadata.alt]
    return Page(source, cells)


def _doc_cells(root: Path, text: str) -> list[NotebookNode]:
    body, options = get_data(text)
    cells = []
    for block in [block.strip() for block in _BLOCKS.split(body) if block and block.strip()]:
        if block.startswith("::: "):
            cells += docstrings.cells(root, block.removeprefix("::: "))
        cells.append(_doc_cell(block))
    for first in cells[:1]:
        first.metadata.update(options)
    return cells


def _doc_cell(block: str) -> NotebookNode:
    if executed := _EXECUTED.fullmatch(block):
        tag, options, code = executed.groups()
        return new_code_cell(code, metadata={"tags": [tag], **parse_key_equal_value(options)})
    # A raw cell is the same in every language.
    return (
        new_raw_cell(block) if block.startswith(("```", "{{", ":::")) else new_markdown_cell(block)
    )
