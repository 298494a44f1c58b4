"""An effect over two or three features: contours, heat maps, surfaces and cubes."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.colors import BoundaryNorm, to_rgba
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from interp_lib.plots import labels, style
from interp_lib.plots.box import Box
from interp_lib.plots.feature_axis import GAP, FeatureAxis, inside
from interp_lib.plots.fitters import InCells
from interp_lib.plots.layout import fitters_of, room
from interp_lib.plots.slices import Slice2D, laid_out, some_points

VEIL = (1.0, 1.0, 1.0, 0.6)
HATCH = "///"
VEIL_LOOK: dict[str, Any] = {"edgecolor": "#7d8791", "linewidth": 0, "zorder": 3, "gid": "faded"}
MOST_ALONG_CUBE = 16
MOST_WRITTEN = 16


def banded(colours: ScalarMappable) -> ScalarMappable:
    """The same colours in about a dozen bands, with round limits."""
    levels = MaxNLocator(14, steps=[1, 2, 2.5, 5, 10]).tick_values(*colours.get_clim())
    return ScalarMappable(BoundaryNorm(levels, colours.cmap.N), colours.cmap)


def contours(ax: Any, part: Slice2D, x: FeatureAxis, y: FeatureAxis, colours: Any) -> None:
    (across, columns), (up, rows) = x.mesh(), y.mesh()
    heights = np.ma.masked_invalid(laid_out(part.values, columns, rows))
    levels = colours.norm.boundaries
    fills = colours.to_rgba((levels[:-1] + levels[1:]) / 2)
    ax.contourf(across, up, heights, levels, colors=fills)
    crossed = levels[(levels > heights.min()) & (levels < heights.max())]
    if len(crossed):
        look = {"colors": "white", "linewidths": 0.5, "linestyles": "solid", "alpha": 0.55}
        ax.contour(across, up, heights, crossed, **look)
    far = np.ma.masked_invalid(laid_out(~part.supported, columns, rows))
    if far.any():
        veil = ax.contourf(across, up, far, [0.5, 2], colors=[VEIL], hatches=[HATCH])
        veil.set(**VEIL_LOOK)
        if not far.all():
            ax.contour(across, up, far, [0.5], colors=style.muted(), linewidths=0.9, zorder=3)
    _finish(ax, part, x, y)


def heat_map(ax: Any, part: Slice2D, x: FeatureAxis, y: FeatureAxis, colours: Any) -> None:
    (across, columns), (up, rows) = x.cells(), y.cells()
    heights = np.ma.masked_invalid(laid_out(part.values, columns, rows))
    look = {"cmap": colours.cmap, "norm": colours.norm, "rasterized": heights.size > 5000}
    ax.pcolormesh(across, up, heights, **look)
    if not len(x.line) and not len(y.line):
        _write_values(ax, part, x, y, colours)
    far = ~part.supported[np.ix_(columns, rows)] & (columns != GAP)[:, None] & (rows != GAP)
    if far.any():
        i, j = np.nonzero(far)
        corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
        boxes = np.array([(across[a], up[b]) for a, b in corners]).transpose(2, 0, 1)
        # One outline for all cells leaves no seams between them.
        outline = Path.make_compound_path_from_polys(boxes)
        veil = PathCollection([outline], facecolor=VEIL, hatch=HATCH, **VEIL_LOOK)
        ax.add_collection(veil, autolim=False)
    _finish(ax, part, x, y)


def _write_values(ax: Any, part: Slice2D, x: FeatureAxis, y: FeatureAxis, colours: Any) -> None:
    """Each cell's number, if there is room."""
    span = colours.norm.vmax - colours.norm.vmin
    decimals = int(np.clip(2 - np.floor(np.log10(span * 5)), 0, 6))
    if max(part.values.shape) > MOST_WRITTEN:
        return
    across, up, numbers = x.place(x.axis), y.place(y.axis), []
    for (column, row), value in np.ndenumerate(part.values):
        ink = style.ink_on(colours.to_rgba(value)) if part.supported[column, row] else style.INK
        look = {"color": ink, "ha": "center", "zorder": 4}
        point = across[column], up[row]
        numbers.append(labels.write(ax, f"{value:,.{decimals}f}", point, **look))
    InCells(ax, numbers, *part.values.shape)


def _finish(ax: Any, part: Slice2D, x: FeatureAxis, y: FeatureAxis) -> None:
    for span, gaps in zip((ax.axvspan, ax.axhspan), part.gaps, strict=True):
        for ends in gaps:
            span(*ends, facecolor=VEIL, hatch=HATCH, **VEIL_LOOK)
    across, up = x.cells()[0], y.cells()[0]
    x.mark(ax, "x")
    y.mark(ax, "y")
    ax.set(xlim=across[[0, -1]], ylim=up[[0, -1]])
    ax.spines[:].set(**style.house(visible=False))


def surface(
    ax: Any, part: Slice2D, x: FeatureAxis, y: FeatureAxis, colours: Any, quantity: str
) -> None:
    (across, columns), (up, rows) = x.mesh(), y.mesh()
    plane = np.meshgrid(x.warp.transform(across), y.warp.transform(up))
    corners = _tiles(np.dstack([*plane, laid_out(part.values, columns, rows)]))
    whole = np.isfinite(corners).all(axis=(1, 2))
    faces = colours.to_rgba(corners[whole, :, 2].mean(axis=1))
    far = _tiles(laid_out(part.supported, columns, rows))[whole].mean(axis=1) < 0.5
    for at, (side, gaps) in enumerate(zip((x, y), part.gaps, strict=True)):
        far |= inside(side.unwarp(corners[whole, :, at].mean(axis=1)), gaps)
    edges = np.c_[0.8 * faces[:, :3] + 0.2, np.ones(len(faces))]
    faces[far], edges[far] = to_rgba(style.paper()), to_rgba(style.muted())
    look = {"facecolors": faces, "edgecolors": edges, "linewidths": 0.35}
    ax.add_collection3d(Poly3DCollection(corners[whole], **look))
    ax.set(xlim=plane[0][0, [0, -1]], ylim=plane[1][[0, -1], 0])
    ax.set_zlim(colours.norm.vmin, colours.norm.vmax)
    labels.label(ax, z=quantity)
    Box(ax, [x, y], azimuth=facing(part.values, x, y), height=0.72)


def cube(
    ax: Any, values: np.ndarray, near: np.ndarray, sides: list[FeatureAxis], colours: Any
) -> None:
    """A dot for each cell of a grid that is thinned until one can see into it."""
    kept = [some_points(side.axis, MOST_ALONG_CUBE) for side in sides]
    places = [r.warp.transform(r.place(r.axis))[k] for r, k in zip(sides, kept, strict=True)]
    dots = [along.ravel() for along in np.meshgrid(*places, indexing="ij")]
    solid = near[np.ix_(*kept)].ravel()
    faces = colours.to_rgba(values[np.ix_(*kept)].ravel())
    faces[~solid, 3] = 0.25
    drawn = ax.scatter(*dots, c=faces, edgecolors="white", linewidths=0.3, depthshade=False)
    sizes = np.where(solid, 1, 1 / 6) / max(6, *map(len, kept)) ** 2
    fitters_of(ax)[drawn] = partial(_size_dots, ax, drawn, sizes)
    Box(ax, sides, azimuth=-56, height=0.9)


def _size_dots(ax: Any, dots: Any, sizes: np.ndarray) -> None:
    dots.set_sizes(sizes * (room(ax, "x") / 3.6) ** 2)


def facing(values: np.ndarray, x: FeatureAxis, y: FeatureAxis) -> float:
    """The compass angle from which a surface rises away from the viewer, and hides least."""
    values = values[np.ix_(np.argsort(x.place(x.axis)), np.argsort(y.place(y.axis)))]
    rises_with_x = values[-1].mean() >= values[0].mean()
    rises_with_y = values[:, -1].mean() >= values[:, 0].mean()
    return (128 if rises_with_x else 52) * (-1 if rises_with_y else 1)


def _tiles(grid: np.ndarray) -> np.ndarray:
    """The four corners of each tile of a grid."""
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    return corners.reshape(-1, *corners.shape[2:])
