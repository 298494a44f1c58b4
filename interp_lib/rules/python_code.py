"""A tree as Python source that needs no import."""

from collections.abc import Hashable
from math import isinf
from typing import Any

from interp_lib.rules.conditions import BOTTOM, TOP, Condition, Cut, Levels
from interp_lib.rules.tree import Tree

# float() matters: NumPy would compare a float32 with the threshold in float32.
NUMBER = """\
def number(value):
    try:
        return float(value)
    except TypeError:  # None or pandas.NA
        return float("nan")
"""
LEVEL = """\
def level(value):
    try:
        return value if value == value else None
    except TypeError:  # pandas.NA
        return None
"""
TEXT = """\
def text(value):
    return None if level(value) is None else str(value)
"""


def as_python(tree: Tree) -> str:
    conditions = [branch.condition for branch in tree.branches.values()]
    reads = {_value(condition): condition for condition in conditions + tree.refusals}.values()
    readers = {_reader(condition) for condition in reads}
    needs = {NUMBER: {"number"}, LEVEL: {"level", "text"}, TEXT: {"text"}}
    helpers = [source for source, users in needs.items() if users & readers]
    body = [f"{_value(c)} = {_reader(c)}(row[{_literal(c.feature)}])" for c in reads]
    tables = sorted({_table(condition) for condition in reads})
    body[:0] = [f"{table} = {{}}" for table in tables]
    for refusal in tree.refusals:
        problem = f"The model refuses this value of {refusal.feature!r}."
        body += [f"if {_test(refusal)}:", f"    raise ValueError({problem!r})"]
    function = "\n    ".join(["def predict(row):", *body, *_statements(tree, 0)])
    return "\n\n".join([*helpers, function + "\n"])


def _has_literal(level: Any) -> bool:
    """Other levels, such as dates and intervals, are compared as text."""
    return type(level) in (str, bool, int, float)


def _statements(tree: Tree, node: int) -> list[str]:
    lines = []
    while tree.children[node]:
        first, node = tree.for_code(node)
        lines.append(f"if {_test(tree.branches[first].condition)}:")
        lines += [f"    {line}" for line in _statements(tree, first)]
    return [*lines, f"return {_literal(tree.prediction(node))}"]


def _reader(condition: Condition) -> str:
    if not isinstance(condition, Levels):
        return "number"
    return "level" if all(map(_has_literal, condition.known)) else "text"


def _table(condition: Condition) -> str:
    return {"number": "x", "level": "category", "text": "label"}[_reader(condition)]


def _value(condition: Condition) -> str:
    return f"{_table(condition)}[{_literal(condition.feature)}]"


def _test(condition: Condition) -> str:
    value = _value(condition)
    if isinstance(condition, Levels):
        levels, inside = condition.listed()
        if _reader(condition) == "text":
            levels = [str(level) for level in levels]
        if condition.missing == inside:
            levels.append(None)
        return f"{value} {'in' if inside else 'not in'} {_literal(levels)}"
    tests = [_between(value, low, high) for low, high in condition.ranges]
    return " or ".join(tests + [f"{value} != {value}"] * condition.missing) or "False"


def _between(value: str, low: Cut, high: Cut) -> str:
    (start, start_is_below), (end, end_is_below) = low.exactly(), high.exactly()
    if high == TOP:
        above = f"{value} {'>' if start_is_below else '>='} {start!r}"
        return f"{value} == {value}" if low == BOTTOM else above
    below = f"{value} {'<=' if end_is_below else '<'} {end!r}"
    return below if low == BOTTOM else f"{start!r} {'<' if start_is_below else '<='} {below}"


def _literal(value: Hashable | list[Any]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, float) and isinf(value):
        return f"float('{value}')"
    is_plain = value is None or _has_literal(value) or isinstance(value, tuple)
    return repr(value if is_plain else str(value))
