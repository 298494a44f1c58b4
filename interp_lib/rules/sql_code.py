"""A tree as one SQL CASE expression, for SQLite and DuckDB."""

from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from math import isinf, ulp
from typing import Any

from interp_lib.inputs.checks import listed
from interp_lib.rules.conditions import BOTTOM, TOP, Condition, Cut, Levels
from interp_lib.rules.tree import Tree

# SQLite's parser overflows at about 15 nested CASEs. Deeper tests are joined with AND instead.
MAX_NESTING = 8


def as_sql(tree: Tree, prediction: Callable[[int], Any]) -> str:
    _check_names(tree.features)
    refusals = [f"WHEN {_test(refusal)} THEN NULL" for refusal in tree.refusals]

    def cases(node: int, nesting: int, met: str) -> list[str]:
        lines = []
        while tree.children[node]:
            first, node = tree.for_code(node)
            test = met + _test(tree.branches[first].condition)
            if not tree.children[first]:
                lines.append(f"WHEN {test} THEN {_literal(prediction(first))}")
            elif nesting < MAX_NESTING:
                inner = cases(first, nesting + 1, "")
                lines += [f"WHEN {test} THEN CASE", *(f"  {line}" for line in inner), "END"]
            else:
                lines += cases(first, nesting, f"{test} AND ")
        last = f"WHEN {met.removesuffix(' AND ')} THEN" if met else "ELSE"
        return [*lines, f"{last} {_literal(prediction(node))}"]

    lines = refusals + cases(0, 1, "" if tree.branches else "TRUE")
    return "\n  ".join(["CASE", *lines]) + "\nEND"


def _test(condition: Condition) -> str:
    """True where the condition holds, and false or NULL elsewhere."""
    column = _quoted(str(condition.feature), '"')
    # The cast lets booleans be compared. DuckDB's NaN is above every number, and is not NULL.
    number = f"CAST({column} AS DOUBLE)"
    present = f"NULLIF({number}, 'NaN')"
    if not isinstance(condition, Levels):
        tests = [_between(number, present, low, high) for low, high in condition.ranges]
    elif condition.known and all(type(level) in (int, float) for level in condition.known):
        tests = _among(column, present, *condition.listed())
    else:
        present = column
        tests = _among(column, present, *condition.listed())
    tests += [f"{present} IS NULL"] * condition.missing
    return f"({' OR '.join(tests)})" if len(tests) > 1 else tests[0] if tests else "FALSE"


def _between(number: str, present: str, low: Cut, high: Cut) -> str:
    tests = []
    if low != BOTTOM:
        start, is_below = low.exactly()
        tests.append(f"{present} {'>' if is_below else '>='} {_double(start)}")
    if high != TOP:
        end, is_below = high.exactly()
        tests.append(f"{number} {'<=' if is_below else '<'} {_double(end)}")
    return " AND ".join(tests) or f"{present} IS NOT NULL"


def _among(column: str, present: str, levels: list[Any], inside: bool) -> list[str]:
    if not levels:
        return [] if inside else [f"{present} IS NOT NULL"]
    test = f"{column} {'IN' if inside else 'NOT IN'} ({', '.join(map(_literal, levels))})"
    return [test if inside or present == column else f"{test} AND {present} IS NOT NULL"]


def _literal(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return str(value)
    return _double(value) if isinstance(value, float) else _quoted(str(value), "'")


def _double(number: float) -> str:
    """A literal that both databases read as this very float."""
    if isinf(number):
        return "1e999" if number > 0 else "-1e999"
    text = repr(number)
    # SQLite can round to the wrong float when the digits lie nearly halfway between two.
    if abs(Fraction(text) - Fraction(number)) > Fraction(ulp(number)) * Fraction(45, 100):
        text = f"{number:.18g}"
    # Without an exponent, DuckDB reads a DECIMAL, and rounds that in its own way.
    return text if "e" in text else f"{text}e0"


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot hold the NUL character in {text!r}. Rename it and refit.")
    return quote + text.replace(quote, quote * 2) + quote


def _check_names(features: list[Hashable]) -> None:
    # Both databases ignore the case of ASCII letters, even in quotes.
    folded = {name: str(name).encode().lower() for name in features}
    counts = Counter(folded.values())
    clashing = [name for name in features if counts[folded[name]] > 1]
    if clashing:
        raise ValueError(
            f"SQL cannot tell the columns {listed(clashing)} apart. Rename one of them and refit."
        )
