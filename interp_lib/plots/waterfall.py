"""A waterfall: from a starting value, one bar for each term, to the total."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import check_count
from interp_lib.plots import style, text

BAR_HEIGHT = 0.62


def waterfall(
    start: float,
    amounts: Any,
    labels: Sequence[str],
    *,
    quantity: str,
    start_label: str,
    end_label: str = "prediction",
    title: str | None = None,
    sort: bool = True,
    max_bars: int = 12,
    noun: str = "features",
    ax: Any = None,
) -> Any:
    """Draw `start` plus each of `amounts`. Terms beyond `max_bars` share the last bar."""
    amounts, labels = _bars(np.asarray(amounts, dtype=float), labels, sort, max_bars, noun)
    levels = start + np.r_[0, np.cumsum(amounts)]
    last = len(amounts) + 1
    ax = style.axes(ax, size=(6.8, 1.3 + 0.34 * (last + 1)), grid="x")
    places = np.arange(1, last)
    colours = [style.RED if amount > 0 else style.BLUE for amount in amounts]
    ax.barh(places, amounts, BAR_HEIGHT, left=levels[:-1], color=colours, zorder=2)
    ax.vlines(levels, np.arange(last), np.arange(last) + 1, color=style.MUTED, lw=0.7, zorder=1)
    ax.scatter(levels[[0, -1]], [0, last], s=36, color=style.INK, zorder=3)
    _write_numbers(ax, levels, amounts, colours)

    names = [start_label, *labels, end_label]
    text.ticks(ax.yaxis, range(last + 1), [text.wrap(name, 36, lines=2) for name in names])
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.spines["left"].set_visible(False)
    span = np.ptp(levels) or abs(start) or 1.0
    # A number stands beyond the end of its bar, on the left for a fall.
    low = (levels - span * np.where(np.r_[0, amounts] < 0, 0.24, 0.06)).min()
    ax.set(xlim=(low, levels.max() + 0.24 * span), ylim=(last + 0.6, -0.6))
    text.label(ax, x=text.wrap(quantity, 50), title=title and text.shorten(title, 50))
    return ax


def with_value(name: Any, value: Any) -> str:
    """A bar's label: a column, and the row's value in it."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return f"{text.shorten(name)} is missing"
    if isinstance(value, float | np.floating):
        value = format(value, ".0f" if 1e4 <= abs(float(value)) < 1e12 else ".4g")
    return f"{text.shorten(name)} = {text.shorten(value)}"


def _bars(
    amounts: np.ndarray, labels: Sequence[str], sort: bool, max_bars: int, noun: str
) -> tuple[np.ndarray, list[str]]:
    order = np.argsort(-abs(amounts), kind="stable") if sort else np.arange(len(amounts))
    if len(order) <= check_count("max_bars", max_bars):
        return amounts[order], [labels[i] for i in order]
    shown, rest = order[: max_bars - 1], order[max_bars - 1 :]
    names = [labels[i] for i in shown] + [f"{len(rest)} other {noun}"]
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
        ax.annotate(
            words[place].replace("-", "\N{MINUS SIGN}"),
            (ends[place], place),
            xytext=(-6 if falls[place] else 6, 0),
            textcoords="offset points",
            ha="right" if falls[place] else "left",
            va="center",
            color=ink,
            fontsize=style.SMALL_SIZE,
            fontweight="bold" if ink == style.INK else "normal",
        )


def _signed(amount: float, form: str) -> str:
    written = format(amount, f"+{form}")
    return written if written.strip("+-0.") else "\N{ALMOST EQUAL TO} 0" if amount else "0"
