"""Finds the formulas, links and headings in Markdown, and leaves its code alone."""

import re
from collections.abc import Callable

from markdown.extensions.toc import slugify, unique
from markdown_it import MarkdownIt

_CODE = r"(?P<code>^```.*?^```|``.+?``|`[^`]+`)"
# As in Pandoc, a formula hugs its dollar signs, so "$5 or $6" is not one.
_MATHS = (
    r"(?P<dollar>\\\$)|\$\$(?P<block>.+?)\$\$"
    r"|\$(?P<inline>[^\s$](?:[^$]*?[^\s$\\])?)\$(?!\d)"
)
_FLAGS = re.DOTALL | re.MULTILINE
_FORMULA = re.compile(f"{_CODE}|{_MATHS}", _FLAGS)
_LINK = re.compile(rf"{_CODE}|{_MATHS}|(?<=\]\()(?P<target>(?:[^\s()]|\([^\s()]*\))+)", _FLAGS)
_HEADING = re.compile(r"^```.*?^```|^(#{1,6}) +([^\n]+)", _FLAGS)


def replace_formulas(text: str, replace: Callable[[str, bool], str]) -> str:
    """Swap each formula for `replace(latex, is_block)`, and each `\\$` for a plain dollar."""

    def swap(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        if match["dollar"]:
            return "&#36;"
        return replace(" ".join((match["block"] or match["inline"]).split()), bool(match["block"]))

    return _FORMULA.sub(swap, text)


def replace_links(text: str, replace: Callable[[str], str]) -> str:
    """Swap the target of each link and image for `replace(target)`."""
    return _LINK.sub(lambda match: replace(match[0]) if match["target"] else match[0], text)


def formulas(text: str) -> list[str]:
    found = (match["block"] or match["inline"] for match in _FORMULA.finditer(text))
    return [" ".join(latex.split()) for latex in found if latex]


def links(text: str) -> list[str]:
    return [match["target"] for match in _LINK.finditer(text) if match["target"]]


def headings(text: str) -> list[tuple[int, str]]:
    """The level and the text of each heading."""
    return [(len(marks), title.strip()) for marks, title in _HEADING.findall(text) if marks]


def anchor(title: str) -> str:
    return slugify(title, "-")


def anchors(text: str) -> list[str]:
    """An anchor for each heading. Those of the English text serve every language."""
    taken: set[str] = set()
    titles = (replace_links(title, lambda _: "") for _, title in headings(text))
    return [unique(anchor(title), taken) for title in titles]


def words(text: str) -> str:
    """The text without its code, formulas and link targets."""
    return _LINK.sub(" ", text)


def has_stray_stars(text: str) -> bool:
    """Whether Jupyter would show a `**`, as it does where bold text ends in CJK punctuation."""
    html = MarkdownIt().render(replace_formulas(text, lambda *_: "x"))
    return "**" in re.sub(r"<code.*?</code>", "", html, flags=re.DOTALL)
