"""Reads the library's docstrings into cells, so that they are translated like any other prose."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_raw_cell

from sitegen import BuildError, read_source

KIND = "docstring"
Definition = ast.FunctionDef | ast.ClassDef

_SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_ENTRY = re.compile(r"^(\S.*)((?:\n+ .*)*)", re.MULTILINE)
_DOCTEST_FLAG = re.compile(r" *# doctest:.*")
_TERM = re.compile(r".*\n\n: ")
# Code with a space in it may be a formula, whose words are translated.
_NAME = re.compile(r"`[^`\s]+`")
_CODE = re.compile(r"`[^`]+`")
# `of` is how the library itself makes a result.
_HIDDEN = re.compile(r"_.*|of")


def cells(root: Path, path: str) -> list[NotebookNode]:
    """What `::: path` shows: a cell for each paragraph or parameter, and raw cells between."""
    module, _, name = path.rpartition(".")
    node = _find(root, module, name)
    if not node or not ast.get_docstring(node):
        raise BuildError(f"::: {path}: there is no such function or class with a docstring.")
    methods = {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}
    # A class with its own `__init__` is called like a function. Any other is a result.
    function = node if isinstance(node, ast.FunctionDef) else methods.get("__init__")
    body = list(_body(node))
    start = new_raw_cell(f'<div class="doc doc-object" data-name="{name}" markdown>')
    opening = [body.pop(0), start, _signature(name, function)] if function else [start]
    members = [
        cell
        for method in methods.values()
        if ast.get_docstring(method) and not _HIDDEN.fullmatch(method.name)
        for cell in [_signature(method.name, method), *_div("doc-contents", list(_body(method)))]
    ]
    contents = _div("doc-contents", body + _div("doc-children", members))
    return [*opening, *contents, new_raw_cell("</div>")]


def differences(english: str, text: str) -> list[str]:
    """A translation keeps the names that it describes, and each name in code."""
    term = _TERM.match(english)
    if term and not text.startswith(term[0]):
        return [f"must start with {term[0]!r}"]
    lost = set(_CODE.findall(english)) - set(_CODE.findall(text))
    return [f"lacks the name {name}" for name in sorted(lost) if _NAME.fullmatch(name)]


def link_names(soup: BeautifulSoup) -> None:
    """Make each mention of a function or a result a link to its section."""
    sections, anchor = {}, ""
    for element in soup.select("h3, .doc-object"):
        if element.name == "h3":
            anchor = f"#{element['id']}"
        else:
            sections[element["data-name"]] = anchor
    for code in soup.select(":is(p, dt) > code") if sections else []:
        if code.text in sections:
            code.wrap(soup.new_tag("a", href=sections[code.text]))


def _find(root: Path, module: str, name: str) -> Definition | None:
    """Follow imports through the source, which is quicker than importing the library."""
    stem = root.joinpath(*module.split("."))
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    for node in ast.parse(read_source(path)).body if path.exists() else []:
        if isinstance(node, Definition) and node.name == name:
            return node
        if isinstance(node, ast.ImportFrom) and name in [alias.name for alias in node.names]:
            return _find(root, node.module or "", name)
    return None


def _signature(name: str, function: ast.FunctionDef) -> NotebookNode:
    arguments = function.args
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    shown = re.sub(r"^self\b(, )?", "", ast.unparse(arguments))
    is_property = any(ast.unparse(each).endswith("property") for each in function.decorator_list)
    code = name if is_property else f"{name}({shown})"
    return new_raw_cell(f"```{{.python .doc-signature}}\n{code}\n```")


def _body(node: Definition) -> Iterator[NotebookNode]:
    """The cells of a docstring in NumPy's style."""
    text, *sections = _SECTION.split(ast.get_docstring(node) or "")
    for paragraph in text.strip().split("\n\n"):
        yield _prose(_unwrapped(paragraph))
    for title, content in zip(sections[::2], sections[1::2], strict=True):
        yield _prose(f"{title}:")
        if title == "Examples":
            yield new_raw_cell(f"```pycon\n{_DOCTEST_FLAG.sub('', content).strip()}\n```")
            continue
        for names, meaning in _ENTRY.findall(content):
            term = names if " : " in names else names.replace(", ", "`, `")
            yield _prose(f"`{term}`\n\n: {_unwrapped(meaning)}")


def _unwrapped(text: str) -> str:
    """On one line, with no dollar sign that could start a formula."""
    return " ".join(text.split()).replace("$", r"\$")


def _prose(text: str) -> NotebookNode:
    cell = new_markdown_cell(text)
    cell.kind = KIND
    return cell


def _div(style: str, inside: list[NotebookNode]) -> list[NotebookNode]:
    start, end = new_raw_cell(f'<div class="{style}" markdown>'), new_raw_cell("</div>")
    return [start, *inside, end] if inside else []
