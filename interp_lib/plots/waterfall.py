"""A waterfall: from a starting value, one bar for each term, to the total."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from interp_lib.messages import say
from interp_lib.plots import labels, style, text
from interp_lib.plots.fitters import Inside

BAR_HEIGHT = 0.62
MOST_BARS = 12


class Waterfall(NamedTuple):
    start: float
    amounts: np.ndarray
    labels: Sequence[str]
    title: str | None
    quantity: str
    ends: tuple[str, str]  # what the start and the total are called
    are_tests: bool = False  # which keep their order, where features are sorted by size


def draw_waterfalls(waterfalls: Sequence[Waterfall], ax: Any = None) -> Any:
    """The Axes of one, or an array of them for several."""
    n_rows = min(len(waterfalls[0].labels), MOST_BARS) + 2
    if len(waterfalls) == 1:
        return _draw(style.axes(ax, size=(6.8, 1.3 + 0.34 * n_rows), grid="x"), waterfalls[0])
    panels = style.panels(len(waterfalls), ax, columns=2, size=(5.2, 1.3 + 0.34 * n_rows), grid="x")
    return np.array([_draw(*pair) for pair in zip(panels, waterfalls, strict=True)])


def _draw(ax: Any, fall: Waterfall) -> Any:
    amounts, names = _bars(fall)
    levels, last = fall.start + np.r_[0, np.cumsum(amounts)], len(amounts) + 1
    colours = [style.fall_and_rise()[int(amount > 0)] for amount in amounts]
    ax.barh(np.arange(1, last), amounts, BAR_HEIGHT, left=levels[:-1], color=colours, zorder=2)
    ax.vlines(levels, np.arange(last), np.arange(last) + 1, color=style.muted(), lw=0.7, zorder=1)
    ax.scatter(levels[[0, -1]], [0, last], s=36, color=style.ink(), zorder=3)
    _write_numbers(ax, levels, amounts, colours)
    labels.name_rows(ax, [fall.ends[0], *names, fall.ends[1]])
    span = np.ptp(levels) or abs(fall.start) or 1.0
    ax.set_xlim(levels.min() - 0.06 * span, levels.max() + 0.06 * span)
    labels.space_numbers(ax.xaxis)
    labels.label(ax, x=fall.quantity, title=fall.title)
    return ax


def with_value(name: str, value: Any) -> str:
    """A bar's label: a column, and the row's value in it."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return say("rules.missing", name=text.shorten(name))
    return f"{text.shorten(name)} = {text.shorten(text.value_name(value))}"


def _bars(fall: Waterfall) -> tuple[np.ndarray, list[str]]:
    amounts = np.asarray(fall.amounts, dtype=float)
    order = np.arange(len(amounts)) if fall.are_tests else np.argsort(-abs(amounts), kind="stable")
    if len(order) <= MOST_BARS:
        return amounts[order], [fall.labels[i] for i in order]
    shown, rest = order[: MOST_BARS - 1], order[MOST_BARS - 1 :]
    others = "waterfall.other_tests" if fall.are_tests else "waterfall.other_features"
    names = [fall.labels[i] for i in shown] + [say(others, count=len(rest))]
    return np.r_[amounts[shown], amounts[rest].sum()], names


def _write_numbers(ax: Any, levels: np.ndarray, amounts: np.ndarray, colours: list[str]) -> None:
    # One number of decimals for all, so that the reader can add them up.
    largest = abs(amounts).max(initial=0) or abs(levels[0]) or 1.0
    decimals = max(0, 2 - floor(log10(largest)))
    form = f"z,.{decimals}f" if decimals <= 6 and largest < 1e9 else ".3g"
    ends, falls = np.r_[levels, levels[-1]], np.r_[0, amounts, 0] < 0
    words = [_signed(amount, form) for amount in amounts]
    words = [format(levels[0], form), *words, format(levels[-1], form)]
    inks = [ink if amount else style.muted() for ink, amount in zip(colours, amounts, strict=True)]
    numbers = []
    for place, ink in enumerate([style.ink(), *inks, style.ink()]):
        shift, side = ((-6, 0), "right") if falls[place] else ((6, 0), "left")
        look = {"ha": side, "color": ink, "fontweight": "bold" if ink == style.ink() else "normal"}
        number = words[place].replace("-", "\N{MINUS SIGN}")
        numbers.append(labels.write(ax, number, (ends[place], place), shift, **look))
    Inside(ax, numbers)


def _signed(amount: float, form: str) -> str:
    written = format(amount, f"+{form}")
    return written if written.strip("+-0.") else "\N{ALMOST EQUAL TO} 0" if amount else "0"
