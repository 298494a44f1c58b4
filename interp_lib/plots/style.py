"""The look of all figures: the library's own, until the user sets a style for matplotlib."""

from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import rcParams, rcParamsDefault
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb

from interp_lib.plots import layout

# Okabe and Ito's colour-blind-safe set, without its pale yellow, then three of Paul Tol's.
BLUE, RED, GREEN, ORANGE, PINK = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7"
PALETTE = (BLUE, RED, GREEN, ORANGE, PINK, "#56b4e9", "#333333", "#332288", "#999933", "#882255")
INK, MUTED, RULE, FAINT = "#22272e", "#59636e", "#b9c0c8", "#e9ecef"

DIVERGING = LinearSegmentedColormap.from_list(
    "blue_red", ["#08467a", "#5aa2d0", "#f7f7f5", "#ec9a5e", "#9c3a00"]
)

SIZE = (6.4, 4.0)
# A change to any of these settings means that the user has a style.
STYLE = [
    key
    for key in rcParamsDefault
    if key.startswith(("axes.", "font.", "grid.", "legend.", "lines.", "text.", "xtick.", "ytick."))
    # These are set for other reasons, such as to find a font for Chinese.
    and key not in ("axes.unicode_minus", "font.sans-serif", "font.family", "axes.prop_cycle")
]


def is_set(*keys: str) -> bool:
    return any(rcParams[key] != rcParamsDefault[key] for key in keys)  # type: ignore[index]


def house(**look: Any) -> dict[str, Any]:
    """These properties, unless the user's settings are to decide them."""
    return {} if is_set(*STYLE) else look


def small() -> float:
    """The size of text inside a plot."""
    return house(size=9).get("size", rcParams["font.size"])


def ink() -> str:
    return _grey(INK, 1)


def muted() -> str:
    return _grey(MUTED, 0.65)


def rule() -> str:
    return _grey(RULE, 0.3)


def faint() -> str:
    return _grey(FAINT, 0.09)


def paper() -> str:
    return _grey("#ffffff", 0)


def ink_on(fill: Any) -> str:
    return "white" if np.dot(fill[:3], [0.3, 0.59, 0.11]) < 0.5 else INK


def _grey(own: str, share: float) -> str:
    """Our own grey, or this share of the way from the user's background to their text colour."""
    if not is_set("text.color", "axes.facecolor"):
        return own
    text, ground = (np.array(to_rgb(rcParams[key])) for key in ("text.color", "axes.facecolor"))
    return to_hex(tuple(share * text + (1 - share) * ground))


def palette() -> list[str]:
    cycle = rcParams["axes.prop_cycle"].by_key().get("color") if is_set("axes.prop_cycle") else None
    return list(map(to_hex, cycle or PALETTE))


def colours(count: int) -> list[str]:
    """Distinct colours; beyond the palette, steps along the colour map."""
    if count <= len(palette()):
        return palette()[:count]
    return [to_hex(colour) for colour in plt.get_cmap()(np.linspace(0, 0.92, count))]


def fall_and_rise() -> list[str]:
    return (palette() * 2)[:2]


def axes(
    ax: Any = None,
    *,
    size: tuple[float, float] = SIZE,
    grid: str | None = "y",
    projection: str | None = None,
) -> Any:
    """The caller's Axes or a new one. `grid` is "y", None, or "x" for a plot of named rows."""
    if ax is None:
        ax = _figure(*size, needs_height=grid == "x").add_subplot(projection=projection)
    _dress(ax, grid, projection)
    layout.adopt([ax])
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
    if is_ours := ax is None:
        columns = min(count, columns or panel_columns(count))
        if is_set("figure.figsize"):
            least = 0.06 * size[0] * rcParams["font.size"]
            columns = int(np.clip(rcParams["figure.figsize"][0] // least, 1, columns))
        rows = ceil(count / columns)
        figure = _figure(size[0] * columns + 0.6, size[1] * rows + 0.4, rows > 1 or grid == "x")
        figure.get_layout_engine().set(wspace=0.05, hspace=0.05)
        cells = figure.add_gridspec(rows, columns)
        ax = [figure.add_subplot(cells[place], projection=projection) for place in range(count)]
    given = np.ravel(np.asarray(ax, dtype=object))
    if len(given) < count:
        raise ValueError(f"This plot has {count} panels, so ax needs as many; got {len(given)}.")
    for panel in given[:count]:
        _dress(panel, grid, projection)
    layout.adopt(list(given[:count]))
    layout.plot_of(given[0]).owns_figure |= is_ours
    return given[:count]


def panel_columns(count: int) -> int:
    """How many panels to put in a row, so that the grid is compact and nearly full."""
    if count <= 9:
        return {4: 2, 7: 4, 8: 4}.get(count, min(count, 3))
    return 4 if count <= 24 else ceil(count**0.5 * 0.8)


def _figure(width: float, height: float, needs_height: bool) -> Any:
    """Of the user's size if they have set one, though taller if its rows or panels need that."""
    scale = rcParams["font.size"] / 10
    inches = [width * max(scale, 1), height * max(scale, 1)]
    if is_set("figure.figsize"):
        inches = list(rcParams["figure.figsize"])
        inches[1] = max(inches[1], 0.8 * height * scale * needs_height)
    return plt.figure(figsize=(inches[0], inches[1]), layout="constrained")


def _dress(ax: Any, grid: str | None, projection: str | None) -> None:
    if not isinstance(ax, plt.Axes):
        raise TypeError(f"This plot needs one matplotlib Axes as ax; got {type(ax).__name__}.")
    if (ax.name == "3d") != (projection == "3d"):
        how = 'with projection="3d"' if projection else "without a projection"
        raise ValueError(f"This plot needs an Axes made {how}; got a {ax.name} one.")
    if not is_set(*STYLE):
        _in_house_style(ax, grid)
    elif not grid and not projection:
        ax.grid(False)  # It would be drawn over a heat map.


def _in_house_style(ax: Any, grid: str | None) -> None:
    ax.tick_params(color=RULE, labelcolor=MUTED, labelsize=9)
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
