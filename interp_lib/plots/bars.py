"""Sorted bars: for one importance or several side by side, and for the strongest interactions."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from interp_lib.plots import style, text

LABEL_WIDTH = 28


class Bars(NamedTuple):
    name: str
    quantity: str
    lengths: pd.Series  # by feature
    whiskers: pd.DataFrame | None  # their two ends
    meaning: str  # of the whiskers
    warning: str


def draw_importances(series: list[Bars], ax: Any, top: int) -> Any:
    """One Axes if the series share a unit, and otherwise an array of them."""
    lengths = pd.concat([bars.lengths for bars in series], axis=1, sort=False)
    # The features that rank highest in any series, in the order of the first.
    best_rank = lengths.rank(ascending=False, method="first").min(axis=1).to_numpy()
    shown = lengths.index[np.sort(np.argsort(best_rank, kind="stable")[:top])]
    labels = [text.wrap(label, LABEL_WIDTH) for label in shown]
    # Two neighbouring labels share the room between their bars.
    lines = np.convolve([label.count("\n") + 1 for label in labels], [0.5, 0.5]).max()
    row_height, colours = 0.14 + 0.15 * max(lines, 1), style.colours(len(series))
    if len({bars.quantity for bars in series}) == 1:
        height = max(2.2, 1.2 + max(row_height, 0.1 + 0.16 * len(series)) * len(shown))
        drawn = first = style.axes(ax, size=(6.4, height), grid="x")
        title = f"{series[0].name} importance" if len(series) == 1 else None
        _draw_panel(first, series, shown, colours, title, 60)
    else:
        size = (3.3, max(2.1, 1.2 + row_height * len(shown)))
        drawn = style.panels(len(series), ax, columns=len(series), size=size, grid="x")
        first = drawn[0]
        for panel, bars, colour in zip(drawn, series, colours, strict=True):
            _draw_panel(panel, [bars], shown, [colour], bars.name, 34)
    text.name_rows(first, labels)
    if len(shown) < len(lengths):
        text.label(first, y=f"The top {len(shown)} of {len(lengths)}")
    return drawn


def draw_interactions(
    table: pd.DataFrame, keys: list[str], noun: str | None, quantity: str, top: int, ax: Any
) -> Any:
    """`table` has the features under `keys`, `strength`, `h2`, and perhaps a class under `noun`."""
    shown = table.head(top)
    ax = style.axes(ax, size=(6.4, 1.2 + 0.3 * max(len(shown), 2)), grid="x")
    bars = ax.barh(range(len(shown)), shown["strength"], height=0.68, color=style.BLUE)
    notes = [f"H² = {h2:{'.2f' if h2 >= 0.01 else '.1g'}}" for h2 in shown["h2"]]
    notes = [note.replace("= nan", "undefined") for note in notes]
    if noun:
        labels = [text.shorten(label, 14) for label in shown[noun]]
        notes = [f"{note}, {noun} {label}" for note, label in zip(notes, labels, strict=True)]
    text.literal(*ax.bar_label(bars, notes, padding=4, color=style.MUTED, size=style.SMALL_SIZE))
    ax.set_xlim(0, (1.9 if noun else 1.25) * shown["strength"].max() or 1)
    names = [" × ".join(text.shorten(name, 18) for name in row) for row in shown[keys].to_numpy()]
    text.name_rows(ax, names)
    title = "Each feature with all the others" if len(keys) == 1 else "Pairs of features"
    if not shown["strength"].any():
        title += ": none interact"
    elif len(shown) < len(table):
        title += f": strongest {len(shown)} of {len(table):,}"
    text.label(ax, x=text.wrap(f"Interaction strength ({quantity})", 55), title=title)
    return ax


def _draw_panel(
    ax: Any, series: list[Bars], shown: pd.Index, colours: list[str], title: str | None, width: int
) -> None:
    thickness, handles = (0.66 if len(series) == 1 else 0.78) / len(series), []
    for place, (bars, colour) in enumerate(zip(series, colours, strict=True)):
        rows = np.arange(len(shown)) + thickness * (place - (len(series) - 1) / 2)
        look = {"color": colour, "error_kw": {"ecolor": style.INK, "elinewidth": 1}}
        lengths = bars.lengths.reindex(shown).to_numpy()
        whiskers = None
        if bars.whiskers is not None:
            whiskers = np.abs(bars.whiskers.reindex(shown).to_numpy().T - lengths)
        handles.append(ax.barh(rows, lengths, thickness, xerr=whiskers, **look))
    quantity = series[0].quantity[0].upper() + series[0].quantity[1:]
    text.label(ax, x=text.wrap(quantity, width), title=title and text.wrap(title, width))
    text.name_rows(ax, [""] * len(shown))
    ax.axvline(0, color=style.MUTED, linewidth=0.8)
    ax.xaxis.set_major_locator(MaxNLocator(width // 12 + 2, steps=[1, 2, 5, 10]))
    meanings = {bars.meaning: bars.name for bars in series if bars.meaning}
    owners = [f" of {text.shorten(name, 24)}" * (len(meanings) > 1) for name in meanings.values()]
    notes = [f"Whiskers{of}: {meaning}" for of, meaning in zip(owners, meanings, strict=True)]
    text.footnote(ax, [text.wrap(note, width + 12) for note in notes])
    warnings = [text.wrap(bars.warning, width + 12, 6) for bars in series if bars.warning]
    text.footnote(ax, warnings, colour=style.RED)
    if len(series) > 1:
        # Above the bars, where it can cover none of them.
        corner = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.2}
        names = [text.shorten(bars.name, 24) for bars in series]
        text.legend(ax, handles, names, ncols=min(len(series), 3), **corner)
