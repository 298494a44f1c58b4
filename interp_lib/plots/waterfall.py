"""A waterfall: from a starting value, one bar for each term, to the total."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from interp_lib.plots import style, text

BAR_HEIGHT = 0.62
MOST_BARS = 12


class Waterfall(NamedTuple):
    start: float
    amounts: np.ndarray
    labels: Sequence[str]
    title: str | None
    quantity: str
    start_label: str
    end_label: str = "prediction"
    sort: bool = True
    noun: str = "features"  # for the terms that share the last bar


def draw_waterfalls(waterfalls: Sequence[Waterfall], ax: Any = None) -> Any:
    """The Axes of one, or an array of them for several."""
    n_rows = min(len(waterfalls[0].labels), MOST_BARS) + 2
    if len(waterfalls) == 1:
        return _draw(style.axes(ax, size=(6.8, 1.3 + 0.34 * n_rows), grid="x"), waterfalls[0])
    panels = style.panels(len(waterfalls), ax, columns=2, size=(5.2, 1.3 + 0.34 * n_rows), grid="x")
    return np.array([_draw(*pair) for pair in zip(panels, waterfalls, strict=True)])


def _draw(ax: Any, fall: Waterfall) -> Any:
    amounts, labels = _bars(fall)
    levels, last = fall.start + np.r_[0, np.cumsum(amounts)], len(amounts) + 1
    colours = [style.RED if amount > 0 else style.BLUE for amount in amounts]
    ax.barh(np.arange(1, last), amounts, BAR_HEIGHT, left=levels[:-1], color=colours, zorder=2)
    ax.vlines(levels, np.arange(last), np.arange(last) + 1, color=style.MUTED, lw=0.7, zorder=1)
    ax.scatter(levels[[0, -1]], [0, last], s=36, color=style.INK, zorder=3)
    _write_numbers(ax, levels, amounts, colours)
    names = [fall.start_label, *labels, fall.end_label]
    text.name_rows(ax, [text.wrap(name, 36, lines=2) for name in names])
    span = np.ptp(levels) or abs(fall.start) or 1.0
    # A number stands beyond the end of its bar, on the left for a fall.
    low = (levels - span * np.where(np.r_[0, amounts] < 0, 0.24, 0.06)).min()
    ax.set_xlim(low, levels.max() + 0.24 * span)
    title = fall.title and text.shorten(fall.title, 50)
    text.label(ax, x=text.wrap(fall.quantity, 50), title=title)
    return ax


def with_value(name: Any, value: Any) -> str:
    """A bar's label: a column, and the row's value in it."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return f"{text.shorten(name)} is missing"
    return f"{text.shorten(name)} = {text.shorten(text.value_name(value))}"


def _bars(fall: Waterfall) -> tuple[np.ndarray, list[str]]:
    amounts = np.asarray(fall.amounts, dtype=float)
    order = np.argsort(-abs(amounts), kind="stable") if fall.sort else np.arange(len(amounts))
    if len(order) <= MOST_BARS:
        return amounts[order], [fall.labels[i] for i in order]
    shown, rest = order[: MOST_BARS - 1], order[MOST_BARS - 1 :]
    names = [fall.labels[i] for i in shown] + [f"{len(rest)} other {fall.noun}"]
    return np.r_[amounts[shown], amounts[rest].sum()], names


def _write_numbers(ax: Any, levels: np.ndarray, amounts: np.ndarray, colours: list[str]) -> None:
    # One number of decimals for all, so that the reader can add them up.
    largest = abs(amounts).max(initial=0) or abs(levels[0]) or 1.0
    decimals = max(0, 2 - floor(log10(largest)))
    form = f"z,.{decimals}f" if decimals <= 6 and largest < 1e9 else ".3g"
    ends, falls = np.r_[levels, levels[-1]], np.r_[0, amounts, 0] < 0
    words = [_signed(amount, form) for amount in amounts]
    words = [format(levels[0], form), *words, format(levels[-1], form)]
    inks = [ink if amount else style.MUTED for ink, amount in zip(colours, amounts, strict=True)]
    for place, ink in enumerate([style.INK, *inks, style.INK]):
        shift, side = ((-6, 0), "right") if falls[place] else ((6, 0), "left")
        look = {"ha": side, "va": "center", "color": ink, "fontsize": style.SMALL_SIZE}
        look["fontweight"] = "bold" if ink == style.INK else "normal"
        number = words[place].replace("-", "\N{MINUS SIGN}")
        ax.annotate(number, (ends[place], place), shift, textcoords="offset points", **look)


def _signed(amount: float, form: str) -> str:
    written = format(amount, f"+{form}")
    return written if written.strip("+-0.") else "\N{ALMOST EQUAL TO} 0" if amount else "0"
