"""Collects the library's errors, warnings and notes, so that search can tell a pasted one."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from sitegen import read_source

_WORD = re.compile(r"[A-Za-z_']+")


def library_messages(root: Path, help_pages: dict[str, str]) -> dict[str, list[str]]:
    """The messages, with "…" for what is filled in, by the address of the page that helps.

    A key of `help_pages` is a package, a module or a name in one: `inputs.checks.check_limit`.
    The longest key that covers a message gives its address.
    """
    messages: dict[str, list[str]] = {}
    for place, text in messages_by_place(root):
        if keys := [key for key in help_pages if f"{place}.".startswith(f"{key}.")]:
            messages.setdefault(help_pages[max(keys, key=len)], []).append(text)
    return {url: list(dict.fromkeys(texts)) for url, texts in messages.items()}


def messages_by_place(root: Path) -> Iterator[tuple[str, str]]:
    """Every sentence in the code, raised or not: a message is often put together from several."""
    package = root / "interp_lib"
    for path in sorted(package.rglob("*.py")):
        module = ".".join(path.relative_to(package).with_suffix("").parts)
        for statement in ast.parse(read_source(path)).body:
            place = f"{module}.{getattr(statement, 'name', '')}"
            yield from ((place, text) for text in _texts(statement) if _is_message(text))


def _is_message(text: str) -> bool:
    """Short labels and names of fonts are none."""
    least = 3 if text.endswith((".", "?", "…")) else 5
    return len(_WORD.findall(text)) >= least


def _texts(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Expr(value=ast.Constant()):  # A docstring.
            pass
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr(values=parts):
            text = "".join(str(p.value) if isinstance(p, ast.Constant) else "…" for p in parts)
            yield re.sub(r"…[. …]*[.…]", "…", text)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _texts(child)
