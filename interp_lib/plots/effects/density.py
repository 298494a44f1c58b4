"""The strip under a curve that shows where the rows are."""

from typing import Any

import numpy as np
from matplotlib import transforms
from matplotlib.collections import PolyCollection

from interp_lib.inputs.grid import Axis
from interp_lib.plots.effects.ruler import Ruler, on_line, rising
from interp_lib.plots.style import INK, MUTED

STRIP_POINTS = 22
TALLEST, SHORTEST = 17, 1.2


def draw(
    ax: Any, ruler: Ruler, axis: Axis, colour: str, alpha: float, part: tuple[int, int]
) -> None:
    """Bars between the plot and its x axis, so that they take none of the value scale.

    `part` is which of how many strips this is. Their bars stand side by side in a slot.
    """
    left, right, shares = _bars(ruler, axis, *part)
    ax.update_datalim([(left.min(), 0), (right.max(), 0)], updatey=False)
    floor = np.full(len(shares), -STRIP_POINTS)
    top = floor + np.maximum(TALLEST * shares / shares.max(initial=1e-300), SHORTEST)
    corners = np.array([[left, floor], [left, top], [right, top], [right, floor]])
    strip = PolyCollection(
        corners.transpose(2, 0, 1)[shares > 0],  # type: ignore[arg-type]
        transform=transforms.blended_transform_factory(ax.transData, _points_above_bottom(ax)),
        facecolor=colour,
        linewidth=0,
        snap=len(shares) <= 100,  # or bars thinner than a pixel vanish
        alpha=alpha,
        gid="density",
        in_layout=False,
    )
    ax.add_collection(strip, autolim=False)
    below = transforms.Bbox([[0, -10], [1, 0]])
    strip.set_clip_path(None)
    strip.set_clip_box(transforms.TransformedBbox(below, ax.transAxes))
    missing = axis.share[axis.missing].sum()
    if part[1] == 1 and missing > shares.max():
        # This bar was cut to the height of the others, so it says how tall it is.
        middle = (ruler.place(axis)[axis.missing][0], TALLEST / 2 - STRIP_POINTS)
        look = {"ha": "center", "va": "center", "color": INK, "fontsize": 7, "in_layout": False}
        share = f"{missing:.0%}" if missing >= 0.01 else "<1%"
        ax.text(*middle, share, transform=strip.get_transform(), **look)


def caption(ax: Any) -> None:
    place = {"xytext": (-7, -STRIP_POINTS + 3), "textcoords": "offset points"}
    ax.annotate(
        "rows", (0, 0), xycoords="axes fraction", ha="right", color=MUTED, fontsize=8, **place
    )


def _bars(
    ruler: Ruler, axis: Axis, place: int, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Left edges, right edges and heights. A slot is no taller than the line's tallest bar."""
    positions, line = ruler.place(axis), rising(axis)
    apart = ~on_line(axis) | (len(line) < 2)
    half = 0.16 if len(ruler.line) or len(ruler.slots) < 6 else 0.36
    sides = np.linspace(-half, half, count + 1)[place : place + 2]
    slots = [ruler.shifted(positions[apart], side) for side in sides]
    if len(line) < 2:
        return slots[0], slots[1], axis.share[apart]
    left, right, heights = _line_bars(ruler, axis, line)
    shares = np.minimum(axis.share[apart], heights.max() or 1)
    return np.r_[left, slots[0]], np.r_[right, slots[1]], np.r_[heights, shares]


def _line_bars(
    ruler: Ruler, axis: Axis, line: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    points, shares = ruler.warp.transform(axis.numbers[line]), axis.share[line]
    if axis.discrete:
        half = np.clip(0.4 * np.diff(points).min(), ruler.step / 50, ruler.step / 4)
        return ruler.unwarp(points - half), ruler.unwarp(points + half), shares
    if axis.histogram and axis.kind != "integer" and ruler.scale["value"] == "linear":
        edges, shares = axis.histogram
        return edges[:-1], edges[1:], shares
    # Equal bins would comb whole numbers, and hide the start of a log scale.
    middles = (points[:-1] + points[1:]) / 2
    edges = np.r_[2 * points[0] - middles[0], middles, 2 * points[-1] - middles[-1]]
    widths = np.diff(edges)
    if axis.kind == "integer" and ruler.scale["value"] == "linear":
        widths = np.maximum(np.diff(np.ceil(edges)), 1)
    edges = ruler.unwarp(np.clip(edges, points[0], points[-1]))
    return edges[:-1], edges[1:], shares / widths * widths.mean()


def _points_above_bottom(ax: Any) -> transforms.Transform:
    to_pixels = transforms.Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans
    return to_pixels + transforms.ScaledTranslation(0, 0, ax.transAxes)
