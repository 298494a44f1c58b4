"""Finds the words for people in a page's code, and puts others in their place, as plain text."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sitegen import BuildError
from sitegen.pages import Page, has_tag

_SHOWING_CALL = re.compile(r"print|annotate|text|legend|(set_|sup)?(title|[xyz]?label)|\w+Error")
_SHOWING_KEYWORD = re.compile(r"title|[xyz]?label|labels")
_FIELD = re.compile(r"\{\{|\}\}|(\{(?:[^{}]|\{[^{}]*\})*\})")
_OPENING = re.compile(r"""\w*("{3}|'{3}|"|')""")
_FOR_A_TOOL = re.compile(r"# *(noqa|fmt:|type:)")


@dataclass(frozen=True)
class Phrase:
    """A comment or a string. `start` and `stop` count the characters of its cell."""

    start: int
    stop: int
    value: str  # With its spaces, and an f-string's fields as they were typed.
    quote: str = ""  # A comment has none.
    fields: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """What a translator sees, on one line."""
        return self.value.strip().replace("\n", r"\n")

    def source(self, text: str) -> str:
        """The code that says `text` instead."""
        if not self.quote:
            return f"# {text.removeprefix('#').strip()}"
        value = self.value.replace(self.value.strip(), text.replace(r"\n", "\n"))
        parts = [part if part in self.fields else self._escaped(part) for part in self.split(value)]
        return f"{'f' * bool(self.fields)}{self.quote}{''.join(parts)}{self.quote}"

    def split(self, text: str) -> list[str]:
        """Words and fields by turns."""
        return re.split(f"({'|'.join(map(re.escape, self.fields)) or '(?!)'})", text)

    def _escaped(self, words: str) -> str:
        mark = self.quote[0]
        words = "".join(
            "\\" + c if c == mark else c if c in "'\"" else repr(c)[1:-1] for c in words
        )
        return words.replace("{", "{{").replace("}", "}}") if self.fields else words


def page_phrases(page: Page) -> list[Phrase]:
    """Each phrase of the page once, in order. Check cells are never shown."""
    named = named_words(page)
    try:
        cells = [cell for cell in page.code_cells if not has_tag(cell, "check")]
        found = {phrase.text: phrase for cell in cells for phrase in phrases(cell.source, named)}
    except SyntaxError as error:
        raise BuildError(f"{page.source}: this is not Python: {error.text}") from None
    if unknown := named - found.keys():
        raise BuildError(f"{page.source}: words= names {sorted(unknown)}, which its code lacks.")
    return list(found.values())


def named_words(page: Page) -> set[str]:
    return {word for cell in page.cells for word in cell.metadata.get("words", [])}


def phrases(code: str, named: set[str]) -> list[Phrase]:
    """Comments, strings written where they are displayed, and the `named` strings anywhere."""
    tree = ast.parse(code)
    shown = {string for node in ast.walk(tree) for string in _displayed(node)}
    found = list(_comments(code))
    for node in _strings(tree):
        phrase = _string_phrase(code, node)
        has_words = re.search("[A-Za-z]{2}", " ".join(phrase.split(phrase.value)[::2]))
        if phrase.text in named or (node in shown and has_words):
            found.append(phrase)
    return sorted(found, key=lambda phrase: phrase.start)


def reword(code: str, named: set[str], words: Mapping[str, str]) -> str:
    """The same program in other words. A phrase with none, or with wrong fields, stays."""
    result = code
    for phrase in reversed(phrases(code, named)):
        if (text := words.get(phrase.text)) and keeps_fields(phrase, text):
            result = result[: phrase.start] + phrase.source(text) + result[phrase.stop :]
    if _skeleton(result) != _skeleton(code):
        raise BuildError(f"A translation changed more than the words of this code:\n{result}")
    return result


def keeps_fields(phrase: Phrase, text: str) -> bool:
    return sorted(phrase.split(text)[1::2]) == sorted(phrase.fields)


def _displayed(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if _SHOWING_CALL.fullmatch(name):
            values = node.args
        case ast.keyword(str(name), value) if _SHOWING_KEYWORD.fullmatch(name):
            values = [value]
        case ast.Assert(msg=ast.expr() as value) | ast.Expr(ast.Constant() as value):
            values = [value]
        case _:
            values = []
    return [item for value in values for item in getattr(value, "elts", [value])]


def _strings(node: ast.AST) -> Iterator[ast.expr]:
    """The outermost ones: what is inside an f-string's field is code."""
    match node:
        case ast.JoinedStr() | ast.Constant(str()):
            yield node
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child)


def _string_phrase(code: str, node: ast.expr) -> Phrase:
    typed = ast.get_source_segment(code, node) or ""
    # `ast` counts a line's bytes.
    before = code.split("\n")[node.lineno - 1].encode()[: node.col_offset].decode()
    start = _offset(code, node.lineno, len(before))
    fields = tuple(filter(None, _FIELD.findall(typed))) if isinstance(node, ast.JoinedStr) else ()
    remaining = iter(fields)
    value = "".join(
        str(part.value) if isinstance(part, ast.Constant) else next(remaining)
        for part in getattr(node, "values", [node])
    )
    return Phrase(start, start + len(typed), value, _OPENING.findall(typed)[0], fields)


def _comments(code: str) -> Iterator[Phrase]:
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        is_comment = token.type == tokenize.COMMENT and not _FOR_A_TOOL.match(token.string)
        if is_comment and re.search("[A-Za-z]{2}", token.string):
            yield Phrase(_offset(code, *token.start), _offset(code, *token.end), token.string)


def _offset(code: str, line: int, column: int) -> int:
    return sum(len(earlier) + 1 for earlier in code.split("\n")[: line - 1]) + column


def _skeleton(code: str) -> str:
    """The program without its words. A sentence may put its fields in any order."""
    tree = ast.parse(code)
    for node in list(_strings(tree)):
        if isinstance(node, ast.JoinedStr):
            fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
            node.values = sorted(fields, key=ast.dump)
        elif isinstance(node, ast.Constant):
            node.value = ""
    return ast.dump(tree)
