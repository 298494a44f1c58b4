"""Surfaces and cubes, on 3D Axes."""

from typing import Any

import numpy as np
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from interp_lib.plots import text
from interp_lib.plots.effects.ruler import Ruler
from interp_lib.plots.effects.sheets import Sheet, laid_out, some_points

MOST_ALONG_CUBE = 16
MOST_NAMED = 8


def surface(ax: Any, sheet: Sheet, x: Ruler, y: Ruler, colours: Any, quantity: str) -> None:
    (across, columns), (up, rows) = x.mesh(), y.mesh()
    plane = np.meshgrid(x.warp.transform(across), y.warp.transform(up))
    corners = _tiles(np.dstack([*plane, laid_out(sheet.values, columns, rows)]))
    whole = np.isfinite(corners).all(axis=(1, 2))
    faces = colours.to_rgba(corners[whole, :, 2].mean(axis=1))
    far = _tiles(laid_out(sheet.supported, columns, rows))[whole].mean(axis=1) < 0.5
    faces[far, :3] = 0.25 * faces[far, :3] + 0.72
    edges = np.c_[0.8 * faces[:, :3] + 0.2, np.ones(len(faces))]
    look = {"facecolors": faces, "edgecolors": edges, "linewidths": 0.35}
    ax.add_collection3d(Poly3DCollection(corners[whole], **look))
    ax.set(xlim=plane[0][0, [0, -1]], ylim=plane[1][[0, -1], 0])
    ax.set_zlim(colours.norm.vmin, colours.norm.vmax)
    ax.locator_params(axis="z", nbins=6, min_n_ticks=3)
    text.label(ax, z=text.wrap(quantity, 32, 2))
    _frame(ax, [x, y], azimuth=facing(sheet.values, x, y), height=0.72)


def cube(ax: Any, values: np.ndarray, near: np.ndarray, rulers: list[Ruler], colours: Any) -> None:
    """A dot for each cell of a grid that is thinned until one can see into it."""
    kept = [some_points(ruler.axis, MOST_ALONG_CUBE) for ruler in rulers]
    places = [r.warp.transform(r.place(r.axis))[k] for r, k in zip(rulers, kept, strict=True)]
    dots = [side.ravel() for side in np.meshgrid(*places, indexing="ij")]
    solid = near[np.ix_(*kept)].ravel()
    faces = colours.to_rgba(values[np.ix_(*kept)].ravel())
    faces[~solid, 3] = 0.25
    size = min(5200 / max(map(len, kept)) ** 2 * (ax.bbox.width / ax.figure.dpi / 3.2), 160)
    sizes = np.where(solid, size, size / 6)
    ax.scatter(*dots, c=faces, s=sizes, edgecolors="white", linewidths=0.3, depthshade=False)
    _frame(ax, rulers, azimuth=-56, height=0.9)


def facing(values: np.ndarray, x: Ruler, y: Ruler) -> float:
    """The compass angle from which a surface rises away from the viewer, and hides least."""
    values = values[np.ix_(np.argsort(x.place(x.axis)), np.argsort(y.place(y.axis)))]
    rises_with_x = values[-1].mean() >= values[0].mean()
    rises_with_y = values[:, -1].mean() >= values[:, 0].mean()
    return (128 if rises_with_x else 52) * (-1 if rises_with_y else 1)


def _tiles(grid: np.ndarray) -> np.ndarray:
    """The four corners of each tile of a grid."""
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    return corners.reshape(-1, *corners.shape[2:])


def _frame(ax: Any, rulers: list[Ruler], *, azimuth: float, height: float) -> None:
    for side, ruler in zip("xyz", rulers, strict=False):
        positions, labels = ruler.ticks(5, MOST_NAMED)
        axis = getattr(ax, f"{side}axis")
        labels = labels if len(ruler.line) else [text.shorten(words, 12) for words in labels]
        text.ticks(axis, ruler.warp.transform(positions), labels)
        text.label(ax, **{side: ruler.title(MOST_NAMED, 30)})
        axis.labelpad = 4 if len(ruler.line) and not ruler.is_date else 12
    ax.zaxis.set_rotate_label(False)
    ax.zaxis.label.set_rotation(90)
    ax.view_init(elev=24, azim=azimuth)
    ax.set_box_aspect((1, 1, height), zoom=0.95)
