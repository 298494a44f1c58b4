"""Heat maps of how columns relate to each other: correlation and dependence."""

from typing import Any

import numpy as np
import pandas as pd

from interp_lib.messages import feature_name, joined, say
from interp_lib.plots import labels, style, text
from interp_lib.plots.fitters import InCells, Names
from interp_lib.plots.layout import plot_of

MOST_ANNOTATED = 16


def draw_correlation(
    matrix: pd.DataFrame, method: str, skipped: tuple[Any, ...], cmap: Any, ax: Any
) -> Any:
    ax = _axes(ax, matrix)
    image = _draw(ax, matrix, cmap or style.DIVERGING, -1)
    labels.colorbar(image, ax, say(f"correlation.{method}"), ticks=np.linspace(-1, 1, 5))
    if skipped:
        names = text.shorten(joined(map(feature_name, skipped)), 80)
        labels.footnote(ax, [text.capitalised(say("correlation.left_out", names=names))])
    return ax


def draw_dependence(drops: pd.DataFrame, scores: pd.Series, top: int, cmap: Any, ax: Any) -> Any:
    rows = drops.iloc[:top]
    # The predictors that matter most to these rows, which need not be among them.
    used = np.sort(np.argsort(-rows.max().to_numpy(), kind="stable")[:top])
    matrix = rows.iloc[:, used]
    matrix.insert(0, say("dependence.all_others"), scores.iloc[:top], allow_duplicates=True)
    ax = _axes(ax, matrix)
    image = _draw(ax, matrix, cmap or (None if style.is_set("image.cmap") else "Blues"), 0)
    ax.axvline(0.5, color=style.paper(), linewidth=7)
    labels.colorbar(image, ax, say("dependence.colours"), extend="max")
    down = "dependence.down" if len(rows) == len(drops) else "dependence.down_some"
    labels.label(ax, x=say("dependence.across"), y=say(down, shown=len(rows), count=len(drops)))
    return ax


def _axes(ax: Any, matrix: pd.DataFrame) -> Any:
    height, width = (min(0.48 * count, 6.5 + 0.05 * count, 9.5) for count in matrix.shape)
    return style.axes(ax, size=(max(5.0, width + 2.6), max(3.6, height + 1.4)), grid=None)


def _draw(ax: Any, matrix: pd.DataFrame, colours: Any, lowest: float) -> Any:
    values = matrix.to_numpy()
    image = ax.imshow(values, colours, vmin=lowest, vmax=1, aspect="auto", interpolation="nearest")
    is_annotated = max(values.shape) <= MOST_ANNOTATED
    for axis, names in ((ax.xaxis, matrix.columns), (ax.yaxis, matrix.index)):
        Names(axis, np.arange(len(names)), list(map(feature_name, names)))
    ax.spines[:].set(**style.house(visible=False))
    ax.tick_params(length=0, **style.house(labelcolor=style.INK))
    plot_of(ax).need(28, 22)
    if is_annotated:
        ax.hlines(
            np.arange(1, len(values)) - 0.5, *ax.get_xlim(), color=style.paper(), linewidth=1.5
        )
        ax.vlines(
            np.arange(1, values.shape[1]) - 0.5, *ax.get_ylim(), color=style.paper(), linewidth=1.5
        )
        numbers = []
        for row, column in np.argwhere(~np.isnan(values)):
            value = values[row, column]
            ink = style.ink_on(image.to_rgba(value))
            number = f"{value:z.2f}".replace("-", "\N{MINUS SIGN}")
            look = {"ha": "center", "color": ink, "fontsize": 0.9 * style.small()}
            numbers.append(labels.write(ax, number, (column, row), **look))
        InCells(ax, numbers, *values.shape[::-1])
    return image
