"""A recipe's script as a reader adapts it: only what its last paragraph names is replaced."""

import ast
import re
from pathlib import Path

from sitegen.pages import find_sources, has_tag, read_page

SOURCES = find_sources(Path(__file__).parents[2])
RECIPES = {source.name: source for source in SOURCES if source.kind == "recipe"}


def scripts_of(name):
    """The recipe's script, and its scikit-learn version if it has one."""
    cells = read_page(RECIPES[name]).code_cells
    return [cell.source for cell in cells if not has_tag(cell, "check", "still")]


def paragraph_of(name):
    """The "For your own model" paragraph, on one line."""
    text = read_page(RECIPES[name]).text
    return " ".join(text[text.index("**For your own") :].split())


def named_in(paragraph):
    """The code between "replace" and the end of that clause."""
    clause = re.match(r"\*\*For your own \w+\*\*, replace ((?:`[^`]+`|[^`.;])+)", paragraph)[1]
    assert re.fullmatch(r"`[^`]+`((, | and )`[^`]+`)*", clause), f"Name each as code: {clause}"
    return re.findall("`([^`]+)`", clause)


def adapted(script, replacements):
    """The new script, and the reader's variables that it starts with.

    A variable's replacement is its value, and the lines that made it are deleted. For other code,
    such as `"bmi"` or `row=1`, the replacement is code.
    """
    variables = {name: value for name, value in replacements.items() if name.isidentifier()}
    for old, new in replacements.items():
        if old not in variables:
            script = script.replace(old, new)
    kept, read_by_kept, read_by_deleted = [], set(), set()
    for statement in reversed(ast.parse(script).body):
        made = _made_by(statement)
        is_left_over = made & read_by_deleted and not made & read_by_kept
        if made & variables.keys() or is_left_over:
            read_by_deleted |= _names(statement, ast.Load)
        else:
            read_by_kept |= _names(statement, ast.Load)
            kept.insert(0, statement)
    return "\n".join(map(ast.unparse, kept)), variables


def _made_by(statement):
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    if isinstance(statement, ast.Assign):
        return _names(statement, ast.Store)
    return set()


def _names(node, context):
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}
