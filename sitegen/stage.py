"""Writes one language's pages into a folder that MkDocs can build."""

from pathlib import Path
from textwrap import indent

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from sitegen import downloads, generated, maths, prose
from sitegen.edition import Edition
from sitegen.install import install_markdown
from sitegen.outputs import outputs_html, preview_html
from sitegen.pages import Page, has_tag


def staged_name(page: Page) -> str:
    suffix = ".ipynb" if page.source.kind == "tutorial" else ".md"
    return (page.source.url.rstrip("/") or "index") + suffix


def download_name(page: Page) -> str:
    return f"notebooks/{page.source.name}.ipynb"


def stage(edition: Edition, folder: Path) -> None:
    writers = {"tutorial": _tutorial, "recipe": _recipe, "doc": _doc}
    for page in edition.pages:
        _write(folder / staged_name(page), writers[page.source.kind](edition, page))
        if page.source.kind != "doc":
            path = edition.shared / edition.language.prefix / download_name(page)
            _write(path, nbformat.writes(downloads.notebook(edition, page)))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _markdown(edition: Edition, page: Page, cell: NotebookNode) -> str:
    linked = prose.replace_links(cell.source, lambda target: edition.resolve(page, target))
    return prose.replace_formulas(linked, maths.placeholder)


def _fenced(cell: NotebookNode) -> str:
    return f"```python\n{cell.source}\n```"


def _tutorial(edition: Edition, page: Page) -> str:
    cells = []
    for cell in page.cells:
        metadata = {"tags": ["solution"]} if has_tag(cell, "solution") else {}
        if cell.cell_type == "markdown":
            cells.append(new_markdown_cell(_markdown(edition, page, cell), metadata=metadata))
        elif not has_tag(cell, "check", "still"):
            outputs = [
                new_output("display_data", {"text/html": html})
                for html in outputs_html(edition, cell)
            ]
            cells.append(new_code_cell(cell.source, outputs=outputs, metadata=metadata))
    cells[0].source += f"\n\n{preview_html(edition, page)}\n\n{install_markdown(edition, page)}"
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # Random ones would make each build's notebook a new one.
    return nbformat.writes(new_notebook(cells=cells, metadata=downloads.NOTEBOOK_METADATA))


def _recipe(edition: Edition, page: Page) -> str:
    script, *others = [cell for cell in page.code_cells if not has_tag(cell, "check", "still")]
    title, *notes = [
        _markdown(edition, page, cell) for cell in page.cells if cell.cell_type == "markdown"
    ]
    code = _fenced(script)
    if others:
        tabs = {"interp_lib": script, edition.language.labels["sklearn_only"]: others[0]}
        code = "\n\n".join(
            f'=== "{label}"\n\n{indent(_fenced(cell), "    ")}' for label, cell in tabs.items()
        )
    lead = f"{page.options.get('description', '')}\n{{: .lead }}"
    outputs, install = outputs_html(edition, script), install_markdown(edition, page)
    return "\n\n".join([title, lead, *outputs, install, code, *notes])


def _doc(edition: Edition, page: Page) -> str:
    blocks = []
    for cell in page.cells:
        if cell.cell_type == "markdown":
            blocks.append(_markdown(edition, page, cell))
        elif cell.cell_type == "raw":
            blocks.append(generated.expand(edition, page, cell.source))
        elif has_tag(cell, "run"):
            blocks += [_fenced(cell), *outputs_html(edition, cell)]
        elif has_tag(cell, "figure"):
            blocks += outputs_html(edition, cell)
    return "\n\n".join(blocks)
