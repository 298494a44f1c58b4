"""Heat maps of how columns relate to each other: correlation and dependence."""

from typing import Any

import numpy as np
import pandas as pd

from interp_lib.plots import style, text

MOST_ANNOTATED = 16
MOST_NAMED = 60


def draw_correlation(matrix: pd.DataFrame, method: str, skipped: tuple[Any, ...], ax: Any) -> Any:
    ax = _axes(ax, matrix)
    image = _draw(ax, matrix, style.DIVERGING, -1)
    text.colorbar(image, ax, f"{method.capitalize()} correlation", ticks=np.linspace(-1, 1, 5))
    if skipped:
        names = text.shorten(", ".join(map(str, skipped)), 36)
        text.label(ax, x=f"Left out, having no order: {names}")
    return ax


def draw_dependence(drops: pd.DataFrame, scores: pd.Series, top: int, ax: Any) -> Any:
    rows = drops.iloc[:top]
    # The predictors that matter most to these rows, which need not be among them.
    used = np.sort(np.argsort(-rows.max().to_numpy(), kind="stable")[:top])
    matrix = rows.iloc[:, used]
    matrix.insert(0, "R² from all others", scores.iloc[:top], allow_duplicates=True)
    ax = _axes(ax, matrix)
    image = _draw(ax, matrix, "Blues", 0)
    ax.axvline(0.5, color="white", linewidth=7)
    text.colorbar(image, ax, "Out-of-bag R², and its drop", extend="max")
    count = "" if len(rows) == len(drops) else f" (top {len(rows)} of {len(drops)})"
    text.label(ax, x="Drop in R² when this feature is shuffled", y=f"Feature to predict{count}")
    return ax


def _axes(ax: Any, matrix: pd.DataFrame) -> Any:
    height, width = (min(0.48 * count, 6.5 + 0.05 * count, 9.5) for count in matrix.shape)
    return style.axes(ax, size=(max(5.0, width + 2.6), max(3.6, height + 1.4)), grid=None)


def _draw(ax: Any, matrix: pd.DataFrame, colours: Any, lowest: float) -> Any:
    values = matrix.to_numpy()
    image = ax.imshow(values, colours, vmin=lowest, vmax=1, aspect="auto", interpolation="nearest")
    is_annotated = max(values.shape) <= MOST_ANNOTATED
    slant = {"rotation": 40, "rotation_mode": "anchor", "ha": "right"}
    _name(ax.xaxis, matrix.columns, **(slant if max(values.shape) <= 26 else {"rotation": 90}))
    _name(ax.yaxis, matrix.index)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    if is_annotated:
        ax.hlines(np.arange(1, len(values)) - 0.5, *ax.get_xlim(), color="white", linewidth=1.5)
        ax.vlines(np.arange(1, values.shape[1]) - 0.5, *ax.get_ylim(), color="white", linewidth=1.5)
        for row, column in np.argwhere(~np.isnan(values)):
            value = values[row, column]
            ink = "white" if abs(value) > 0.62 else style.INK
            number = f"{value:z.2f}".replace("-", "\N{MINUS SIGN}")
            text.write(ax, column, row, number, ha="center", va="center", color=ink, fontsize=8)
    return image


def _name(axis: Any, names: pd.Index, **look: Any) -> None:
    """Every name while they fit, and otherwise evenly spaced ones."""
    places = range(0, len(names), -(-len(names) // MOST_NAMED))
    size = style.SMALL_SIZE if len(names) <= 40 else 7
    labels = [text.shorten(names[place], 24) for place in places]
    text.ticks(axis, places, labels, color=style.INK, fontsize=size, **look)
