"""A tree as one SQL CASE expression, which is either right or an error in the database."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from fractions import Fraction
from math import isinf, ulp
from typing import Any

import pandas as pd

from interp_lib.inputs.checks import check_choice, listed
from interp_lib.rules.conditions import BOTTOM, TOP, Condition, Cut, Levels
from interp_lib.rules.tree import Tree

# SQLite's parser overflows at about 15 nested CASEs. Deeper tests are joined with AND instead.
MAX_NESTING = 8
# How each dialect reads a quoted column. Collations can ignore case, accents and trailing spaces.
AS_NUMBER = {"duckdb": "{}::DOUBLE", "postgresql": "{}::DOUBLE PRECISION"}
AS_TEXT = {
    "sqlite": 'CAST({} AS TEXT) COLLATE "binary"',
    "duckdb": '{}::TEXT COLLATE "binary"',
    "postgresql": '{}::TEXT COLLATE "C"',
    "mysql": "CAST(CONVERT({} USING utf8mb4) AS BINARY)",
}
NUMBER_PATTERN = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$"


def as_sql(tree: Tree, prediction: Callable[[int], Any], dialect: str) -> str:
    check_choice("dialect", dialect, list(AS_TEXT))
    _check_names(tree.features, dialect)
    conditions = [branch.condition for branch in tree.branches.values()]
    guards = dict.fromkeys(guard for each in conditions for guard in _guards(each, dialect))
    refusals = [_test(refusal, dialect) for refusal in tree.refusals]

    def cases(node: int, nesting: int, met: str) -> list[str]:
        lines = []
        while tree.children[node]:
            first, node = tree.for_code(node)
            test = met + _test(tree.branches[first].condition, dialect)
            if not tree.children[first]:
                lines.append(f"WHEN {test} THEN {_literal(prediction(first), dialect)}")
            elif nesting < MAX_NESTING:
                inner = cases(first, nesting + 1, "")
                lines += [f"WHEN {test} THEN CASE", *(f"  {line}" for line in inner), "END"]
            else:
                lines += cases(first, nesting, f"{test} AND ")
        last = f"WHEN {met.removesuffix(' AND ')} THEN" if met else "ELSE"
        return [*lines, f"{last} {_literal(prediction(node), dialect)}"]

    lines = [f"WHEN {test} THEN NULL" for test in (*guards, *refusals)]
    lines += cases(0, 1, "" if tree.branches else "TRUE")
    # PostgreSQL would return its own decimals.
    needs_cast = dialect == "postgresql" and isinstance(prediction(0), float)
    return "\n  ".join(["CASE", *lines]) + ("\nEND::DOUBLE PRECISION" if needs_cast else "\nEND")


def _guards(condition: Condition, dialect: str) -> list[str]:
    """Tests that are never true, and raise an error where the database would otherwise guess.

    Neither has a statement for that, so SQLite is given a bad JSON path, and MySQL an overflow.
    """
    name, is_numeric = str(condition.feature), _is_numeric(condition)
    column = _quoted(name, "`" if dialect == "mysql" else '"')
    if dialect == "mysql" and is_numeric:
        # It makes a number of any text or date, and reads an ENUM by position. A BIT is fine.
        text = f"CONVERT({column} USING utf8mb4)"
        is_text = f"{text} NOT REGEXP '{NUMBER_PATTERN}' AND HEX({column}) NOT IN ('0', '1')"
        is_enum = f"CHARSET({column}) <> 'binary' AND {column} + 0 <> {text} + 0"
        return [f"EXP(1000 * ({is_text} OR {is_enum})) < 0"]
    if dialect != "sqlite":
        return []
    # It reads an unknown column as its name. A real column is the same in either case of letters.
    spellings = dict.fromkeys([name, name.encode().swapcase().decode()])
    pairs = ((_quoted(spelling, '"'), _quoted(spelling, "'")) for spelling in spellings)
    fault = " AND ".join(f"{AS_TEXT[dialect].format(read)} = {text}" for read, text in pairs)
    if is_numeric:
        fault += f" OR CAST({column} AS DOUBLE) <> CAST({column} AS TEXT)"
    fault = f"typeof({column}) = 'text' AND ({fault}) OR typeof({column}) = 'blob'"
    message = _literal(f"no column {name}{' of numbers' if is_numeric else ''}", dialect)
    return [f"json_extract('{{}}', CASE WHEN {fault} THEN {message} ELSE '$' END) IS NULL"]


def _is_numeric(condition: Condition) -> bool:
    if not isinstance(condition, Levels):
        return True
    return bool(condition.known) and all(type(v) in (int, float, bool) for v in condition.known)


def _test(condition: Condition, dialect: str) -> str:
    """True where the condition holds, and false or NULL elsewhere."""
    value, present = _read(condition, dialect)
    if isinstance(condition, Levels):
        (levels, inside), is_numeric = condition.listed(), _is_numeric(condition)
        stored = [each for level in levels for each in _stored(level, is_numeric)]
        tests = _among(value, present, [_literal(each, dialect) for each in stored], inside)
    else:
        tests = [_between(value, present, low, high) for low, high in condition.ranges]
    if condition.missing:
        tests.append(f"{present} IS NULL")
    return f"({' OR '.join(tests)})" if len(tests) > 1 else tests[0] if tests else "FALSE"


def _read(condition: Condition, dialect: str) -> tuple[str, str]:
    """The column's value, and the same with NULL for NaN, which sorts above every number."""
    column = _quoted(str(condition.feature), "`" if dialect == "mysql" else '"')
    known = condition.known if isinstance(condition, Levels) else ()
    if not _is_numeric(condition):
        is_text = any(isinstance(level, str) for level in known)
        return (AS_TEXT[dialect].format(column) if is_text else column,) * 2
    if dialect == "postgresql" and known and isinstance(known[0], bool):
        return (f"{column}::BOOLEAN::INTEGER",) * 2
    number = AS_NUMBER.get(dialect, "CAST({} AS DOUBLE)").format(column)
    # Floats would merge large whole numbers.
    is_large = any(isinstance(level, int) and abs(level) >= 2**53 for level in known)
    present = number if dialect == "mysql" else f"NULLIF({number}, 'NaN')"
    return column if is_large else number, present


def _stored(level: Any, is_numeric: bool) -> list[Any]:
    """The values that stand for a level in a table. A date can be text, in any usual ISO form."""
    if not isinstance(level, date):
        return [level + 0 if is_numeric else str(level)]  # True + 0 is 1
    time = pd.Timestamp(level)
    forms = {time.isoformat(gap, digits) for gap in " T" for digits in ("auto", "microseconds")}
    return sorted(forms | {str(time).removesuffix(" 00:00:00")})


def _between(number: str, present: str, low: Cut, high: Cut) -> str:
    tests = []
    if low != BOTTOM:
        start, is_below = low.exactly()
        tests.append(f"{present} {'>' if is_below else '>='} {_double(start)}")
    if high != TOP:
        end, is_below = high.exactly()
        tests.append(f"{number} {'<=' if is_below else '<'} {_double(end)}")
    return " AND ".join(tests) or f"{present} IS NOT NULL"


def _among(column: str, present: str, levels: list[str], inside: bool) -> list[str]:
    if not levels:
        return [] if inside else [f"{present} IS NOT NULL"]
    test = f"{column} {'IN' if inside else 'NOT IN'} ({', '.join(levels)})"
    return [test if inside or present == column else f"{test} AND {present} IS NOT NULL"]


def _literal(value: Any, dialect: str) -> str:
    if isinstance(value, int | float):
        return _double(value) if isinstance(value, float) else str(value).upper()
    text = _quoted(str(value), "'")
    # In these two, settings decide what a backslash means, and in MySQL the encoding as well.
    if dialect == "mysql":
        is_plain = text.isascii() and "\\" not in text
        return f"_utf8mb4{text}" if is_plain else f"_utf8mb4 X'{str(value).encode().hex()}'"
    return "E" + text.replace("\\", "\\\\") if dialect == "postgresql" and "\\" in text else text


def _double(number: float) -> str:
    """A literal that each database reads as this very float."""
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


def _check_names(features: list[Any], dialect: str) -> None:
    # PostgreSQL cuts a name at 63 bytes. The others ignore case, even in quotes.
    is_cut = dialect == "postgresql"
    folded = [str(name).encode()[:63] if is_cut else str(name).lower() for name in features]
    counts = Counter(folded)
    if clashing := [name for name, key in zip(features, folded, strict=True) if counts[key] > 1]:
        raise ValueError(
            f"SQL cannot tell the columns {listed(clashing)} apart. Rename one of them and refit."
        )
