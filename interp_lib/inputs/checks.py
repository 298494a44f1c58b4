"""Argument checks and limits, each with an error that gives the remedy."""

from collections.abc import Hashable, Sequence
from difflib import get_close_matches
from numbers import Integral
from typing import Any

import numpy as np

MAX_GRID_CELLS = 10_000_000
MAX_RESULT_BYTES = 2 * 10**9


def check_choice(argument: str, value: Any, allowed: Sequence[Any]) -> None:
    if value not in allowed:
        raise ValueError(f"{argument} must be one of {listed(allowed)}; got {value!r}.")


def check_count(argument: str, value: Any, *, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{argument} must be a whole number of at least {least}; got {value!r}.")
    return int(value)


def check_limit(what: str, count: int, most: int, unit: str, remedy: str) -> None:
    if count > most:
        raise ValueError(
            f"{what} would have {count:,} {unit}, and the limit is {most:,}. {remedy}."
        )


def check_grid_size(n_cells: int) -> None:
    remedy = "Ask for fewer points, for example grid=20"
    check_limit("The grid", n_cells, MAX_GRID_CELLS, "cells", remedy)


def check_result_size(n_numbers: int) -> None:
    if 8 * n_numbers > MAX_RESULT_BYTES:
        raise ValueError(
            f"The result would take {8 * n_numbers / 1e9:,.1f} GB, and the limit is "
            f"{MAX_RESULT_BYTES / 1e9:.0f} GB. Pass fewer rows, a smaller grid or one target."
        )


def listed(items: Sequence[Any], most: int = 12) -> str:
    shown = ", ".join(repr(item) for item in list(items)[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"


def unknown_name(name: Any, names: Sequence[Hashable]) -> ValueError:
    """The error for a mistyped column, with the nearest names."""
    by_text = {str(known).casefold(): known for known in names}
    nearest = [by_text[text] for text in get_close_matches(str(name).casefold(), by_text)]
    hint = f"Did you mean {listed(nearest)}?" if nearest else f"Its columns are {listed(names)}."
    return ValueError(f"X has no column {name!r}. {hint}")


def as_seed(random_state: Any) -> int:
    """A whole number to state in the result, also when given None or a generator."""
    if isinstance(random_state, Integral):
        return check_count("random_state", random_state, least=0)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return int(np.random.default_rng(random_state).integers(2**31))
