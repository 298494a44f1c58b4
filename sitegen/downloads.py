"""The executed notebook that each tutorial and recipe offers, in the page's language."""

from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from sitegen import prose
from sitegen.edition import Edition
from sitegen.install import install_command, install_notes
from sitegen.pages import Page, has_tag

NOTEBOOK_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def notebook(edition: Edition, page: Page) -> NotebookNode:
    labels = edition.language.labels
    cells: list[NotebookNode] = []
    for cell in page.cells:
        if has_tag(cell, "check", "still", "sklearn"):
            continue
        if has_tag(cell, "solution") and not has_tag(cells[-1], "solution"):
            cells.append(new_markdown_cell(f"**{labels['solution']}**"))
        cells.append(_for_download(edition, page, cell))
    cells.insert(1, new_markdown_cell(_preamble(edition, page)))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), 1):
        for numbered in [cell, *cell.outputs]:
            if "execution_count" in numbered:
                numbered.execution_count = count
    return new_notebook(cells=cells, metadata=NOTEBOOK_METADATA)


def _preamble(edition: Edition, page: Page) -> str:
    labels = edition.language.labels
    paragraphs = [
        f"[{labels['online']}]({edition.absolute(edition.url(page))})",
        labels["install_notebook"],
        f"```\n%{install_command(edition, page)}\n```",
        *install_notes(edition, page),
    ]
    if page.simulated:
        paragraphs.insert(0, f"> {labels['simulated']}")
    return "\n\n".join(paragraphs)


def _for_download(edition: Edition, page: Page, original: NotebookNode) -> NotebookNode:
    cell = deepcopy(original)
    cell.metadata = {}
    if has_tag(original, "solution"):
        hidden = {"source_hidden": True, "outputs_hidden": True}
        cell.metadata = {"tags": ["solution"], "jupyter": hidden}
    if cell.cell_type == "markdown":
        cell.source = prose.replace_links(
            cell.source, lambda target: edition.absolute(edition.resolve(page, target))
        )
    return cell
