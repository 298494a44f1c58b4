"""Checks that executed pages have the form that CONTRIBUTING.md describes."""

from nbformat import NotebookNode

from sitegen import prose
from sitegen.kernel import is_figure
from sitegen.languages import ENGLISH, Language
from sitegen.maths import formula_svg
from sitegen.numbers import number_problems
from sitegen.pages import Page, has_tag

MAX_RECIPE_LINES = 25
_TAGS = {"check", "solution", "preview", "still", "warns", "sklearn", "run", "figure"}
_OPTIONS = {"tags", "alt", "description", "keywords", "group", "order", "lines_to_next_cell"}
_OPTIONS |= {"words", "names"}


def executed_problems(pages: list[Page], english: Language) -> list[str]:
    """An English page must have its form, and its translations must give its numbers."""
    originals = {page.source: page for page in pages if page.lang == ENGLISH}
    return [problem for page in originals.values() for problem in form_problems(page, english)] + [
        problem
        for page in pages
        if page.lang != ENGLISH and page.source in originals
        for problem in number_problems(originals[page.source], page)
    ]


def form_problems(page: Page, english: Language) -> list[str]:
    problems = [] if page.options.get("description") else ["the first cell needs a description"]
    if page.source.kind == "recipe":
        problems += _recipe_problems(page, english)
    return [f"{page.source}: {problem}" for problem in problems] + [
        f"{page.locate(cell)}: {problem}" for cell in page.cells for problem in _cell_problems(cell)
    ]


def _cell_problems(cell: NotebookNode) -> list[str]:
    problems = [f"unknown tag {tag!r}" for tag in set(cell.metadata.get("tags", [])) - _TAGS]
    problems += [f"cannot read the option {key!r}" for key in cell.metadata.keys() - _OPTIONS]
    if cell.cell_type == "markdown":
        if prose.has_stray_stars(cell.source):
            problems.append("shows a stray **")
        for latex in prose.formulas(cell.source):
            try:
                formula_svg(latex, block=False)
            except Exception as error:  # The LaTeX parser's errors share no base class.
                problems.append(f"cannot typeset {latex}: {error!r}")
    elif cell.cell_type == "code" and not has_tag(cell, "check", "still", "sklearn"):
        figures, alts = sum(map(is_figure, cell.outputs)), len(cell.metadata.get("alt", []))
        if figures != alts:
            problems.append(f"draws {figures} figure(s), but has {alts} alt text(s)")
    return problems


def _recipe_problems(page: Page, english: Language) -> list[str]:
    problems = []
    if page.options.get("group") not in english.groups:
        problems.append(f"group must be one of {', '.join(english.groups)}")
    scripts = [cell for cell in page.code_cells if not has_tag(cell, "check", "still")]
    if [has_tag(cell, "sklearn") for cell in scripts] not in ([False], [False, True]):
        return [*problems, "a recipe has one script, and then at most one tagged sklearn"]
    if not scripts[0].outputs:
        problems.append("the script shows nothing")
    for cell in scripts:
        if (lines := len(cell.source.splitlines())) > MAX_RECIPE_LINES:
            problems.append(
                f"a script has {lines} lines, and at most {MAX_RECIPE_LINES} are allowed"
            )
        if any(output.output_type == "execute_result" for output in cell.outputs):
            problems.append(
                "a script ends with a bare value, which only a notebook shows: print it"
            )
    for cell in scripts[1:]:
        if "interp_lib" in cell.source:
            problems.append("the sklearn script must not use interp_lib")
        if not any(has_tag(other, "check") for other in page.code_cells):
            problems.append("a check cell must compare the numbers of the two scripts")
    return problems
