"""A tree as one SQL CASE expression, which is either right or an error in the database."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from math import isinf, ulp
from typing import Any, NamedTuple

from interp_lib.inputs.checks import check_choice, listed
from interp_lib.rules.conditions import BOTTOM, TOP, Condition, Cut, Levels
from interp_lib.rules.tree import Tree

# SQLite's parser overflows at about 15 nested CASEs. Deeper tests are joined with AND instead.
MAX_NESTING = 8


class Dialect(NamedTuple):
    """Format strings that read a quoted column."""

    number: str  # The cast also lets booleans be compared.
    text: str
    present: str = "NULLIF({}, 'NaN')"  # where NaN is above every number, and is not NULL
    quote: str = '"'


DIALECTS = {
    "sqlite": Dialect("CAST({} AS DOUBLE)", "CAST({} AS TEXT)"),
    "duckdb": Dialect("{}::DOUBLE", "{}::TEXT"),
    "postgresql": Dialect("{}::DOUBLE PRECISION", "{}::TEXT"),
    # Its usual collations ignore case, accents and trailing spaces.
    "mysql": Dialect("CAST({} AS DOUBLE)", "CAST(CONVERT({} USING utf8mb4) AS BINARY)", "{}", "`"),
}
NUMBER_PATTERN = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$"


def as_sql(tree: Tree, prediction: Callable[[int], Any], dialect: str) -> str:
    check_choice("dialect", dialect, list(DIALECTS))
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
    name = str(condition.feature)
    column = _quoted(name, DIALECTS[dialect].quote)
    if dialect == "mysql" and _is_numeric(condition):
        is_text = f"CHARSET({column}) <> 'binary' AND {column} NOT REGEXP '{NUMBER_PATTERN}'"
        return [f"EXP(1000 * ({is_text})) < 0"]
    if dialect != "sqlite":
        return []
    # It reads an unknown column as its name. A real column is the same in either case of letters.
    spellings = dict.fromkeys([name, name.encode().swapcase().decode()])
    pairs = ((_quoted(spelling, '"'), _quoted(spelling, "'")) for spelling in spellings)
    faults = [" AND ".join(f"CAST({read} AS TEXT) = {text}" for read, text in pairs)]
    if _is_numeric(condition):
        faults.append(f"CAST({column} AS DOUBLE) <> CAST({column} AS TEXT)")
    fault = f"typeof({column}) = 'text' AND ({' OR '.join(faults)})"
    message = _literal(f"no column {name}{' of numbers' * _is_numeric(condition)}", dialect)
    return [f"json_extract('{{}}', CASE WHEN {fault} THEN {message} ELSE '$' END) IS NULL"]


def _is_numeric(condition: Condition) -> bool:
    if not isinstance(condition, Levels):
        return True
    return bool(condition.known) and all(type(v) in (int, float, bool) for v in condition.known)


def _test(condition: Condition, dialect: str) -> str:
    """True where the condition holds, and false or NULL elsewhere."""
    forms = DIALECTS[dialect]
    column = _quoted(str(condition.feature), forms.quote)
    number = forms.number.format(column)
    present = forms.present.format(number)
    if not isinstance(condition, Levels):
        tests = [_between(number, present, low, high) for low, high in condition.ranges]
    else:
        levels, inside = condition.listed()
        if not _is_numeric(condition) or type(condition.known[0]) is bool:
            present = column
        if any(isinstance(level, str) for level in condition.known):
            present = column = forms.text.format(column)
            levels = [str(level) for level in levels]
        tests = _among(column, present, [_literal(level, dialect) for level in levels], inside)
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


def _among(column: str, present: str, levels: list[str], inside: bool) -> list[str]:
    if not levels:
        return [] if inside else [f"{present} IS NOT NULL"]
    test = f"{column} {'IN' if inside else 'NOT IN'} ({', '.join(levels)})"
    return [test if inside or present == column else f"{test} AND {present} IS NOT NULL"]


def _literal(value: Any, dialect: str) -> str:
    if isinstance(value, int | float):
        return _double(value) if isinstance(value, float) else str(value).upper()
    text = _quoted(str(value), "'")
    # What a backslash means in these two depends on the server's settings.
    if dialect == "mysql":
        return f"_utf8mb4 X'{str(value).encode().hex()}'" if "\\" in text else f"_utf8mb4{text}"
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
