"""Checks that translating a page's code changed none of the numbers that it prints."""

import re
from collections import Counter

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from sitegen.kernel import is_figure, output_text
from sitegen.pages import Page, has_tag

# Not the digits of a name, nor a lone digit: "class 1" may become a word, and "one" a digit.
_NUMBER = re.compile(r"[-−]?(?<![\w.])\d(?:[,.]?\d)+", re.ASCII)


def number_problems(english: Page, translated: Page) -> list[str]:
    problems = []
    for original, cell in zip(english.code_cells, translated.code_cells, strict=True):
        theirs, ours = _numbers(original), _numbers(cell)
        if theirs != ours and not has_tag(cell, "check"):
            problems.append(
                f"{translated.locate(cell)} prints {list(ours - theirs)}, "
                f"where the English prints {list(theirs - ours)}"
            )
    return problems


def _numbers(cell: NotebookNode) -> Counter[str]:
    texts = [_text(output) for output in cell.outputs if not is_figure(output)]
    return Counter(_NUMBER.findall("\n".join(texts)))


def _text(output: NotebookNode) -> str:
    if html := output.get("data", {}).get("text/html"):
        return BeautifulSoup(html, "html.parser").get_text(" ")
    return output_text(output)
