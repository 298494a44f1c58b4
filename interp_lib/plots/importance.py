"""Sorted bars for one importance, or for several side by side."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from interp_lib.inputs.checks import check_count
from interp_lib.plots import style, text

if TYPE_CHECKING:
    from interp_lib.importance.result import Importance

LABEL_WIDTH = 28


def plot_importances(results: Mapping[str, "Importance"], ax: Any, top: int) -> Any:
    """One Axes if the results share a unit, and otherwise an array of them."""
    means = pd.concat([result.table["mean"] for result in results.values()], axis=1, sort=False)
    shown = _leading(means, check_count("top", top))
    labels = [text.wrap(label, LABEL_WIDTH) for label in shown]
    # Two neighbouring labels share the room between their bars.
    lines = np.convolve([label.count("\n") + 1 for label in labels], [0.5, 0.5]).max()
    row_height = 0.14 + 0.15 * max(lines, 1)
    colours = dict(zip(results, style.colours(len(results)), strict=True))
    if len({result.quantity for result in results.values()}) == 1:
        row_height = max(row_height, 0.1 + 0.16 * len(results))
        height = max(2.0, 1.0 + row_height * len(shown))
        drawn = first = style.axes(ax, size=(6.4, height), grid="x")
        _draw_together(first, results, shown, colours)
    else:
        size = (3.3, max(1.8, 0.9 + row_height * len(shown)))
        drawn = style.panels(len(results), ax, columns=len(results), size=size, grid="x")
        first = drawn[0]
        for panel, (name, result) in zip(drawn, results.items(), strict=True):
            _draw_bars(panel, result, shown, 0, 0.66, colours[name])
            _finish(panel, result, len(shown), title=name, width=34)
            panel.set_yticks([])
    text.ticks(first.yaxis, range(len(shown)), labels, color=style.INK)
    if len(shown) < len(means):
        text.label(first, y=f"The top {len(shown)} of {len(means)}")
    return drawn


def _leading(means: pd.DataFrame, top: int) -> pd.Index:
    """The features that rank highest in any result, in the order of the first."""
    best_rank = means.rank(ascending=False, method="first").min(axis=1).to_numpy()
    return means.index[np.sort(np.argsort(best_rank, kind="stable")[:top])]


def _draw_together(
    ax: Any, results: Mapping[str, "Importance"], shown: pd.Index, colours: Mapping[str, str]
) -> None:
    thickness = (0.66 if len(results) == 1 else 0.78) / len(results)
    offsets = thickness * (np.arange(len(results)) - (len(results) - 1) / 2)
    bars = [
        _draw_bars(ax, result, shown, offset, thickness, colours[name])
        for (name, result), offset in zip(results.items(), offsets, strict=True)
    ]
    result = next(iter(results.values()))
    title = f"{result.method} importance" if len(results) == 1 else None
    _finish(ax, result, len(shown), title=title, width=60)
    if len(results) > 1:
        # Above the bars, where it can cover none of them.
        place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.2}
        names = [text.shorten(name, 24) for name in results]
        text.legend(ax, bars, names, ncols=min(len(results), 3), **place)


def _draw_bars(
    ax: Any, result: "Importance", shown: pd.Index, offset: float, thickness: float, colour: str
) -> Any:
    table = result.table.reindex(shown)
    spread = table["std"].to_numpy() if result.repeats.shape[1] > 1 else None
    return ax.barh(
        np.arange(len(shown)) + offset,
        table["mean"].to_numpy(),
        thickness,
        xerr=spread,
        color=colour,
        error_kw={"ecolor": style.INK, "elinewidth": 1},
    )


def _finish(ax: Any, result: "Importance", count: int, *, title: str | None, width: int) -> None:
    quantity = result.quantity[0].upper() + result.quantity[1:]
    text.label(ax, x=text.wrap(quantity, width), title=title and text.wrap(title, width))
    ax.axvline(0, color=style.MUTED, linewidth=0.8)
    ax.set_ylim(count - 0.4, -0.6)
    ax.xaxis.set_major_locator(MaxNLocator(width // 12 + 2, steps=[1, 2, 5, 10]))
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
