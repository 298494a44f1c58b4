"""Curves over one feature, above a strip that shows where the rows are."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib import ticker, transforms
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D

from interp_lib.inputs.grid import Axis
from interp_lib.messages import say
from interp_lib.plots import labels, style
from interp_lib.plots.feature_axis import FeatureAxis, inside, on_line, rising, spread
from interp_lib.plots.layout import fitters_of, plot_of, room
from interp_lib.plots.text import tick_name

MOST_STEPS = 15
MOST_IN_LEGEND = 16
FADED = 0.6
STRIP_POINTS = 22
TALLEST, SHORTEST = 17, 1.2


@dataclass(frozen=True)
class Curve:
    axis: Axis
    values: np.ndarray
    quantity: str
    centred: bool = False
    label: str | None = None
    colour: Any = None
    band: np.ndarray | None = None
    supported: np.ndarray | None = None  # where it is not faded
    gaps: np.ndarray | None = None  # stretches without rows, across which it is faded too
    cloud: np.ndarray | None = None  # single rows' curves, behind it
    cloud_colours: Any = None
    line: Mapping[str, Any] = field(default_factory=dict)  # the user's options for it
    jumps: str = ""  # where the model jumps, if it does


@dataclass
class _Drawn:
    """What an Axes already shows. A new result can move the slots, so all is drawn again."""

    curves: list[Curve] = field(default_factory=list)
    artists: list[Any] = field(default_factory=list)
    handles: list[Any] = field(default_factory=list)


def add(ax: Any, curves: list[Curve]) -> None:
    """Draw these curves beside those that the Axes has, on one scale with all that share its x."""
    sharing = [other for other in ax.get_shared_x_axes().get_siblings(ax) if other is not ax]
    earlier = [curve for other in [*sharing, ax] for curve in _drawn(other).curves]
    has_levels = any(curve.axis.kind == "category" for curve in earlier + curves)
    # One model may take a few numbers as levels, and another as amounts.
    alike = _as_levels if has_levels else lambda curve: curve
    side = FeatureAxis([alike(curve).axis for curve in earlier + curves])
    _drawn(ax).curves.extend(curves)
    for other in [*sharing, ax]:
        _drawn(other).curves = list(map(alike, _drawn(other).curves))
    showing = [other for other in [*sharing, ax] if _drawn(other).curves]
    for other in showing:
        _redraw(other, side)
    for other in showing:
        side.mark(other, "x")


def _as_levels(curve: Curve) -> Curve:
    is_few = curve.axis.discrete and curve.axis.kind != "date"
    return replace(curve, axis=replace(curve.axis, kind="category")) if is_few else curve


def legend(panels: Any, title: str | None) -> None:
    """Name the labelled curves of these panels."""
    entries: dict[Any, Any] = {}
    for drawn in sorted(map(_drawn, panels), key=lambda drawn: -len(drawn.curves)):
        for handle, curve in zip(drawn.handles, drawn.curves, strict=True):
            entries.setdefault((curve.label, to_hex(handle.get_color())), handle)
    named = [(handle, label) for (label, _), handle in entries.items() if label is not None]
    if len(named) > MOST_IN_LEGEND:
        title = say(
            "word.some_of", name=title or say("key.curves"), shown=MOST_IN_LEGEND, count=len(named)
        )
    if named:
        shown = [named[i] for i in spread(len(named), MOST_IN_LEGEND)]
        key_beside(panels, shown, title)


def key_beside(panels: Any, entries: list[Any], title: str | None) -> None:
    """A legend of (handle, name) pairs to the right of the panels, where it hides nothing."""
    is_shared = len(panels) > 1 and plot_of(panels[0]).owns_figure
    handles, names = zip(*entries, strict=True)
    labels.legend(panels[-1], handles, names, "figure" if is_shared else "beside", title)


def features_drawn(ax: Any) -> list[Any]:
    return [curve.axis.name for curve in _drawn(ax).curves]


def _drawn(ax: Any) -> _Drawn:
    drawn = getattr(ax, "_effect_curves", None)
    if drawn is None or (drawn.artists and drawn.artists[0] not in ax.get_children()):
        drawn = ax._effect_curves = _Drawn()
    return drawn


def _redraw(ax: Any, side: FeatureAxis) -> None:
    drawn = _drawn(ax)
    for artist in drawn.artists:
        artist.remove()
    if not drawn.artists:
        ax.spines["bottom"].set_position(("outward", STRIP_POINTS))
    curves = coloured(drawn.curves)
    before = set(ax.get_children())
    # Points in one slot stand side by side, so that none hides another.
    reach = min(0.07 * (len(curves) - 1), 0.3) * (len(side.slots) <= 30)
    offsets = np.linspace(-reach, reach, len(curves))
    drawn.handles = [_draw(ax, side, *pair) for pair in zip(curves, offsets, strict=True)]
    _draw_densities(ax, side, curves)
    _close_frame(ax)
    if any(curve.centred for curve in curves):
        ax.axhline(0, color=style.rule(), linewidth=1, zorder=0.9)
    drawn.artists = [artist for artist in ax.get_children() if artist not in before]
    _fit(ax, side, curves)


def coloured(curves: list[Curve], taken: Collection[str] = ()) -> list[Curve]:
    """Each curve without a colour gets one that is not yet in use."""
    taken = {*taken, *(to_hex(curve.colour) for curve in curves if curve.colour is not None)}
    wanted = sum(curve.colour is None for curve in curves) + len(taken)
    unused = (colour for colour in style.colours(wanted) if colour not in taken)
    return [replace(c, colour=next(unused)) if c.colour is None else c for c in curves]


def colours_drawn(panels: Any) -> set[str]:
    return {to_hex(handle.get_color()) for ax in panels for handle in _drawn(ax).handles}


def _draw(ax: Any, side: FeatureAxis, curve: Curve, offset: float) -> Line2D:
    """Draw one curve, and return its key for a legend."""
    axis, values = curve.axis, curve.values
    x, line = side.place(axis), rising(axis)
    line = line if len(line) > 1 else line[:0]
    apart = np.flatnonzero(~on_line(axis) | (len(line) == 0))
    x[apart] = side.shifted(x[apart], offset)
    is_few = axis.discrete and 0 < len(line) <= MOST_STEPS and curve.cloud is None
    steps = curve.jumps if is_few else ""
    dot: dict[str, Any] = {
        "marker": "o",
        "markersize": np.clip(
            0.6 * room(ax, "x") / (len(side.slots) or 1), 2, 0.78 * style.small()
        ),
        "linestyle": "none",
    }
    stroke: dict[str, Any] = style.house(linewidth=2) if curve.cloud is None else {"linewidth": 2.6}
    if is_few:
        stroke = {"marker": "o", "markersize": 4.5} | style.house(linewidth=1.6)
        stroke |= {"drawstyle": f"steps-{steps}"} if steps else {}
    stroke |= curve.line
    dot = dot | dict(curve.line) | {"linestyle": "none"}
    for points, look in ((line, stroke), (apart, dot)):
        if not len(points):
            continue
        y, look = values[points], {"color": curve.colour, "zorder": 3} | look
        solid = _solid_part(curve, points, x[points], y, is_line=points is line)
        if np.isnan(solid[1]).any():
            hollow = {
                "markerfacecolor": style.paper(),
                "linestyle": ":" if points is line else "none",
            }
            ax.plot(x[points], y, **look | hollow | {"alpha": FADED, "gid": "faded"})
        # The label lets a caller's own ax.legend() find the curve.
        label = curve.label if points is line or not len(line) else None
        ax.plot(*solid, label=label, **look)
    if curve.band is not None:
        low, high = curve.band
        look = {"color": curve.colour, "alpha": 0.2, "gid": "band"}
        ax.fill_between(x[line], low[line], high[line], step=steps or None, linewidth=0, **look)
        ax.vlines(x[apart], low[apart], high[apart], linewidth=7, **look)
    if curve.cloud is not None:
        _draw_cloud(ax, side, curve, curve.cloud, x)
    return Line2D([], [], color=curve.colour, **(stroke if len(line) else dot))


def _solid_part(
    curve: Curve, points: np.ndarray, x: np.ndarray, y: np.ndarray, *, is_line: bool
) -> tuple[np.ndarray, np.ndarray]:
    """These points of the curve, with NaN where it is faded."""
    if curve.supported is not None:
        y = np.where(curve.supported[points], y, np.nan)
    if curve.gaps is None or not is_line:
        return x, y
    middles = curve.gaps.mean(axis=1)
    at, y = np.searchsorted(x, middles), np.where(inside(x, curve.gaps), np.nan, y)
    return np.insert(x, at, middles), np.insert(y, at, np.nan)


def faded(panels: Any) -> dict[str, bool]:
    """Whether these panels show a line, and a point by itself, where there are no rows."""
    lines = [line for ax in np.ravel(panels) for line in ax.lines if line.get_gid() == "faded"]
    styles = {line.get_linestyle() for line in lines}
    return {"dotted": ":" in styles, "hollow": "None" in styles}


def _draw_cloud(ax: Any, side: FeatureAxis, curve: Curve, cloud: np.ndarray, x: np.ndarray) -> None:
    """A line through each row's values, levels included, and a dash at "missing"."""
    axis = curve.axis
    joined = np.flatnonzero(~axis.missing if axis.kind == "category" else on_line(axis))
    joined = joined[np.argsort(x[joined])] if len(joined) > 1 else joined[:0]
    parts = [(x[joined], joined)] if len(joined) else []
    for point in np.setdiff1d(np.arange(len(x)), joined):
        parts.append((side.shifted([x[point]] * 2, [-0.2, 0.2]), np.array([point, point])))
    alpha = float(np.clip(4.5 / len(cloud) ** 0.5, 0.04, 0.8))
    for positions, points in parts:
        lines = np.stack(np.broadcast_arrays(positions, cloud[:, points]), axis=-1)
        look = {"colors": curve.cloud_colours, "alpha": alpha, "linewidth": 0.8, "gid": "rows"}
        ax.add_collection(LineCollection(list(lines), **look))
    if axis.kind == "category":
        look = {"color": curve.colour, "linewidth": 2.6, "zorder": 3} | dict(curve.line)
        ax.plot(x[joined], curve.values[joined], **look)


def _draw_densities(ax: Any, side: FeatureAxis, curves: list[Curve]) -> None:
    """One grey strip, or one in each curve's colour if the curves are over different rows."""
    distinct: dict[Any, Curve] = {}
    for curve in curves:
        axis = curve.axis
        levels = frozenset(zip(map(str, axis.values), axis.share.round(9), strict=True))
        rows = axis.fingerprint or levels
        # Of several grids over the same rows, the one that covers the most of them.
        if rows not in distinct or axis.share.sum() > distinct[rows].axis.share.sum():
            distinct[rows] = curve
    for place, curve in enumerate(distinct.values()):
        colour, alpha = (style.rule(), 0.9) if len(distinct) == 1 else (curve.colour, 0.4)
        _draw_strip(ax, side, curve.axis, colour, alpha, part=(place, len(distinct)))
    if ax.yaxis.get_tick_params().get("labelleft", True):
        _name_strip(ax)


def _fit(ax: Any, side: FeatureAxis, curves: list[Curve]) -> None:
    quantities = " / ".join(dict.fromkeys(curve.quantity for curve in curves))
    labels.label(ax, y=quantities)
    level = curves[0].values[0]
    marks = list(side.slots.values()) or list(side.line[:1]) * (len(side.line) == 1)
    for reach in (-0.45, 0.45):
        ax.update_datalim([(x, level) for x in side.shifted(marks, reach)])
    # Rounding noise on a flat curve must not be blown up into an effect.
    if np.ptp(ax.dataLim.intervaly) <= 1e-9 * max(abs(level), 1e-3):
        half = abs(level) / 20 if abs(level) > 1e-9 else 0.05
        ax.update_datalim([(1, level - half), (1, level + half)], updatex=False)
    ax.margins(x=0.025, y=0.06)
    count = int(np.clip(room(ax, "y") / 30, 5, 7))
    ax.yaxis.set_major_locator(ticker.MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=3))
    if np.abs(ax.dataLim.intervaly).max() >= 1e4:
        ax.yaxis.set_major_formatter(ticker.FuncFormatter(tick_name))
    else:
        ax.yaxis.set_major_formatter(ticker.ScalarFormatter(useOffset=False))
    labels.space_numbers(ax.yaxis)


def _draw_strip(
    ax: Any, side: FeatureAxis, axis: Axis, colour: str, alpha: float, part: tuple[int, int]
) -> None:
    """Bars between the plot and its x axis, so that they take none of the value scale.

    `part` is which of how many strips this is. Their bars stand side by side in a slot.
    """
    left, right, shares = _bars(side, axis, *part)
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
        middle = (side.place(axis)[axis.missing][0], TALLEST / 2 - STRIP_POINTS)
        look = {"ha": "center", "rotation": 90, "xycoords": strip.get_transform()}
        share = f"{missing:.0%}" if missing >= 0.01 else "<1%"
        _fine_print(ax, share, middle, (0, 0), in_layout=False, annotation_clip=False, **look)


def _close_frame(ax: Any) -> None:
    """The strip has moved the bottom spine down, which would leave a full frame open."""
    if ax.spines["right"].get_visible():
        down = transforms.blended_transform_factory(ax.transAxes, _points_above_bottom(ax))
        ends, spine = [[(x, 0), (x, -STRIP_POINTS)] for x in (0, 1)], ax.spines["right"]
        look = {"color": spine.get_edgecolor(), "linewidth": spine.get_linewidth()}
        frame = LineCollection(ends, transform=down, clip_on=False, in_layout=False, **look)
        ax.add_collection(frame, autolim=False)


def _name_strip(ax: Any) -> None:
    look = {"xycoords": "axes fraction", "ha": "right", "color": style.muted()}
    _fine_print(ax, say("axis.rows"), (0, 0), (-7, 5 - STRIP_POINTS), **look)


def _fine_print(ax: Any, words: str, point: Any, shift: Any, **look: Any) -> None:
    """No larger than the strip can hold."""
    note = labels.write(ax, words, point, shift, fontsize=0.9 * style.small(), **look)
    most = 6.5 if note.get_rotation() else 10
    fitters_of(ax)[ax, words] = partial(plot_of(ax).resize, note, most)


def _bars(
    side: FeatureAxis, axis: Axis, place: int, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Left edges, right edges and heights. A slot is no taller than the line's tallest bar."""
    positions, line = side.place(axis), rising(axis)
    apart = ~on_line(axis) | (len(line) < 2)
    half = 0.16 if len(side.line) or len(side.slots) < 6 else 0.36
    ends = np.linspace(-half, half, count + 1)[place : place + 2]
    slots = [side.shifted(positions[apart], end) for end in ends]
    if len(line) < 2:
        return slots[0], slots[1], axis.share[apart]
    left, right, heights = _line_bars(side, axis, line)
    shares = np.minimum(axis.share[apart], heights.max() or 1)
    return np.r_[left, slots[0]], np.r_[right, slots[1]], np.r_[heights, shares]


def _line_bars(
    side: FeatureAxis, axis: Axis, line: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    points, shares = side.warp.transform(axis.numbers[line]), axis.share[line]
    if axis.discrete:
        half = np.clip(0.4 * np.diff(points).min(), side.step / 50, side.step / 4)
        return side.unwarp(points - half), side.unwarp(points + half), shares
    if axis.histogram and axis.kind != "integer" and side.scale["value"] == "linear":
        edges, shares = axis.histogram
        return edges[:-1], edges[1:], shares
    # Equal bins would comb whole numbers, and hide the start of a log scale.
    middles = (points[:-1] + points[1:]) / 2
    edges = np.r_[2 * points[0] - middles[0], middles, 2 * points[-1] - middles[-1]]
    widths = np.diff(edges)
    if axis.kind == "integer" and side.scale["value"] == "linear":
        # The last cell includes its upper edge.
        widths = np.maximum(np.diff(np.ceil(np.r_[edges[:-1], edges[-1] + 1e-9])), 1)
    edges = side.unwarp(np.clip(edges, points[0], points[-1]))
    return edges[:-1], edges[1:], shares / widths * widths.mean()


def _points_above_bottom(ax: Any) -> transforms.Transform:
    to_pixels = transforms.Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans
    return to_pixels + transforms.ScaledTranslation(0, 0, ax.transAxes)
