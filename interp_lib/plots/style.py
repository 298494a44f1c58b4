"""The look that all figures share. It is set on each artist, never through rcParams."""

from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_hex

# Okabe and Ito's colour-blind-safe set, without its pale yellow, then three of Paul Tol's.
BLUE, RED, GREEN, ORANGE, PINK = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7"
PALETTE = (BLUE, RED, GREEN, ORANGE, PINK, "#56b4e9", "#333333", "#332288", "#999933", "#882255")
INK, MUTED, RULE, FAINT = "#22272e", "#59636e", "#b9c0c8", "#e9ecef"

SEQUENTIAL = plt.get_cmap("viridis")
DIVERGING = LinearSegmentedColormap.from_list(
    "blue_red", ["#08467a", "#5aa2d0", "#f7f7f5", "#ec9a5e", "#9c3a00"]
)

SIZE = (6.4, 4.0)
TITLE_SIZE, LABEL_SIZE, SMALL_SIZE = 11, 10, 9


def colours(count: int) -> list[str]:
    """Distinct colours; beyond the palette, steps along the sequential map."""
    if count <= len(PALETTE):
        return list(PALETTE[:count])
    return [to_hex(colour) for colour in SEQUENTIAL(np.linspace(0, 0.92, count))]


def axes(
    ax: Any = None,
    *,
    size: tuple[float, float] = SIZE,
    grid: str | None = "y",
    projection: str | None = None,
) -> Any:
    """The caller's Axes or a new one, in our look. `grid` is "x", "y", "both" or None."""
    if ax is None:
        ax = plt.figure(figsize=size, layout="constrained").add_subplot(projection=projection)
    elif not isinstance(ax, plt.Axes):
        raise TypeError(f"This plot needs one matplotlib Axes as ax; got {type(ax).__name__}.")
    elif (ax.name == "3d") != (projection == "3d"):
        how = 'with projection="3d"' if projection else "without a projection"
        raise ValueError(f"This plot needs an Axes made {how}; got a {ax.name} one.")
    _dress(ax, grid)
    return ax


def panels(
    count: int,
    ax: Any = None,
    *,
    columns: int | None = None,
    size: tuple[float, float] = (2.6, 2.2),
    grid: str | None = "y",
    projection: str | None = None,
) -> np.ndarray:
    """A flat array of `count` Axes: the caller's, or a new figure with panels of this size."""
    if ax is None:
        columns = min(count, columns or panel_columns(count))
        rows = ceil(count / columns)
        inches = (size[0] * columns + 0.6, size[1] * rows + 0.4)
        figure = plt.figure(figsize=inches, layout="constrained")
        cells = figure.add_gridspec(rows, columns, wspace=0.05, hspace=0.05)
        ax = [figure.add_subplot(cells[place], projection=projection) for place in range(count)]
    given = np.ravel(np.asarray(ax, dtype=object))
    if len(given) < count:
        raise ValueError(f"This plot has {count} panels, so ax needs as many; got {len(given)}.")
    for panel in given[:count]:
        axes(panel, grid=grid, projection=projection)
    return given[:count]


def panel_columns(count: int) -> int:
    """How many panels to put in a row, so that the grid is compact and nearly full."""
    if count <= 9:
        return {4: 2, 7: 4, 8: 4}.get(count, min(count, 3))
    return 4 if count <= 24 else ceil(count**0.5 * 0.8)


def _dress(ax: Any, grid: str | None) -> None:
    ax.tick_params(color=RULE, labelcolor=MUTED, labelsize=SMALL_SIZE)
    if ax.name == "3d":
        for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
            axis.set_pane_color("#f8f9fa")
            axis.line.set_color(RULE)
            axis._axinfo["grid"]["color"] = "#dde1e6"  # 3D grids have no public setter
        ax.tick_params(pad=1)
        return
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(RULE)
    ax.set_axisbelow(True)
    if grid:
        ax.grid(axis=grid, color=FAINT, linewidth=0.8)
