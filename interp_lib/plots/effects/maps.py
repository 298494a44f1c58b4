"""Contours and heat maps of one sheet."""

from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.colors import BoundaryNorm
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from interp_lib.plots import style, text
from interp_lib.plots.effects.ruler import GAP, Ruler, room
from interp_lib.plots.effects.sheets import Sheet, laid_out

VEIL = (1.0, 1.0, 1.0, 0.7)


def banded(colours: ScalarMappable) -> ScalarMappable:
    """The same colours in about a dozen bands, with round limits."""
    levels = MaxNLocator(14, steps=[1, 2, 2.5, 5, 10]).tick_values(*colours.get_clim())
    return ScalarMappable(BoundaryNorm(levels, colours.cmap.N), colours.cmap)


def contours(ax: Any, sheet: Sheet, x: Ruler, y: Ruler, colours: Any) -> None:
    (across, columns), (up, rows) = x.mesh(), y.mesh()
    heights = np.ma.masked_invalid(laid_out(sheet.values, columns, rows))
    levels = colours.norm.boundaries
    fills = colours.to_rgba((levels[:-1] + levels[1:]) / 2)
    ax.contourf(across, up, heights, levels, colors=fills)
    crossed = levels[(levels > heights.min()) & (levels < heights.max())]
    if len(crossed):
        look = {"colors": "white", "linewidths": 0.5, "linestyles": "solid", "alpha": 0.55}
        ax.contour(across, up, heights, crossed, **look)
    _finish(ax, sheet, x, y)


def heat_map(ax: Any, sheet: Sheet, x: Ruler, y: Ruler, colours: Any) -> None:
    (across, columns), (up, rows) = x.cells(), y.cells()
    heights = np.ma.masked_invalid(laid_out(sheet.values, columns, rows))
    look = {"cmap": colours.cmap, "norm": colours.norm, "rasterized": heights.size > 5000}
    ax.pcolormesh(across, up, heights, **look)
    if not len(x.line) and not len(y.line):
        _write_values(ax, sheet, x, y, colours)
    _finish(ax, sheet, x, y)


def _write_values(ax: Any, sheet: Sheet, x: Ruler, y: Ruler, colours: Any) -> None:
    """Each cell's number, if there is room."""
    span = colours.norm.vmax - colours.norm.vmin
    decimals = int(np.clip(2 - np.floor(np.log10(span * 5)), 0, 6))
    letters = len(f"{-np.abs(sheet.values).max():,.{decimals}f}")
    if room(ax, "x") / len(x.slots) < 0.09 * letters or room(ax, "y") / len(y.slots) < 0.25:
        return
    across, up = x.place(x.axis), y.place(y.axis)
    for (column, row), value in np.ndenumerate(sheet.values):
        is_dark = np.dot(colours.to_rgba(value)[:3], [0.3, 0.59, 0.11]) < 0.5
        ink = "white" if is_dark and sheet.supported[column, row] else style.INK
        look = {"color": ink, "ha": "center", "va": "center", "zorder": 4}
        text.write(ax, across[column], up[row], f"{value:,.{decimals}f}", **look)


def _finish(ax: Any, sheet: Sheet, x: Ruler, y: Ruler) -> None:
    (across, columns), (up, rows) = x.cells(), y.cells()
    far = ~sheet.supported[np.ix_(columns, rows)] & (columns != GAP)[:, None] & (rows != GAP)
    if far.any():
        i, j = np.nonzero(far)
        corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
        boxes = np.array([(across[a], up[b]) for a, b in corners]).transpose(2, 0, 1)
        # One outline for all cells leaves no seams between them.
        outline = Path.make_compound_path_from_polys(boxes)
        veil = PathCollection([outline], facecolor=VEIL, linewidth=0, zorder=3, gid="faded")
        ax.add_collection(veil, autolim=False)
    x.mark(ax, "x")
    y.mark(ax, "y")
    ax.set(xlim=across[[0, -1]], ylim=up[[0, -1]])
    ax.spines[:].set_visible(False)
