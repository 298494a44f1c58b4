"""The words round a plot: labels, legends, colour bars and notes, each with its fitter."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.text import Annotation
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import Bbox

from interp_lib.plots import style
from interp_lib.plots.fitters import LINE, SIDES, Names, Spaced, Title, Wrapped
from interp_lib.plots.fonts import length, literal
from interp_lib.plots.layout import cell, fitters_of, plot_of, points, room
from interp_lib.plots.text import tick_name

NARROW = 45  # ems: a figure with no room for a legend beside its panels


def label(ax: Any, *, x: Any = None, y: Any = None, z: Any = None, title: Any = None) -> None:
    """Set those of the axis labels and the title that are given."""
    for name, words in {"x": x, "y": y, "z": z}.items():
        if words is not None:
            artist = getattr(ax, f"set_{name}label")("", **style.house(color=style.INK))
            limit = partial(_along, ax, name)
            Wrapped(ax, artist, str(words), limit)
    is_ours = any(isinstance(fitter, Title) for fitter in fitters_of(ax).values())
    if title is not None and (is_ours or not any(map(ax.get_title, SIDES))):
        side = None if style.is_set("axes.titlelocation") else "left"
        artist = ax.set_title("", loc=side, **style.house(color=style.INK, fontsize=11))
        Title(ax, artist, str(title), partial(room, ax, "x"), lines=3)


def _along(ax: Any, side: str) -> float:
    if ax.name == "3d":
        return room(ax, "x") * (0.75 if side == "z" else 0.6)
    return room(ax, side)


def label_figure(panels: Any, words: str, *, is_title: bool) -> None:
    """Above or below all the panels of a figure."""
    ax, figure = panels[0], panels[0].figure
    look = style.house(color=style.INK, size=11 if is_title else 10)
    artist = figure.suptitle("", **look) if is_title else figure.supxlabel("", **look)
    Wrapped(ax, artist, words, partial(_share_of_figure, ax, 0.95))


def name_rows(ax: Any, names: Sequence[str]) -> None:
    """The frame of every plot with a named row for each item, the first at the top."""
    for other in ax.get_shared_y_axes().get_siblings(ax):
        theirs = fitters_of(other).get(other.yaxis) if hasattr(other, "_plot") else None
        if other is not ax and isinstance(theirs, Names) and list(theirs.names) != list(names):
            if not any(names):
                return
            raise ValueError(
                "This Axes shares its y axis with a plot that has other rows, or another order, "
                "and they would get the wrong names. Make the Axes without sharey. To set "
                "importances side by side, call a.compare(b).plot()."
            )
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0, **style.house(labelcolor=style.INK))
    ax.spines["left"].set(**style.house(visible=False))
    Names(ax.yaxis, np.arange(len(names)), names, are_rows=True)
    if any(names):
        plot_of(ax).need(20, 10)


def space_numbers(axis: Any, pinned: Sequence[float] = ()) -> None:
    """Keep the numbers along an Axis apart."""
    if not isinstance(axis.get_major_locator(), Spaced):
        axis.set_major_locator(Spaced(axis.get_major_locator(), pinned))
    fitters_of(axis.axes)[axis] = partial(plot_of(axis.axes).resize, axis)


def write(ax: Any, words: Any, point: Any, shift: Any = None, **look: Any) -> Any:
    """Small, literal text, `shift` points away from a point of the data."""
    look = {"color": style.ink(), "fontsize": style.small(), "va": "center"} | look
    text = ax.annotate(str(words), point, shift, textcoords=shift and "offset points", **look)
    literal(text)
    return text


def legend(
    ax: Any, handles: Sequence[Any], names: Iterable[Any], place: str, title: str | None = None
) -> Any:
    """A legend that hides no data: "above" an Axes, "beside" it, or beside its whole "figure"."""
    if place == "figure" and _share_of_figure(ax, 1) < NARROW * plot_of(ax).em:
        place = "below"
    columns = min(len(handles), 3) if place in ("above", "below") else 1
    places: dict[str, Any] = {
        "above": (
            ax,
            {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.2},
            partial(_column, ax, columns),
        ),
        "beside": (ax, {"loc": "upper left", "bbox_to_anchor": (1, 1)}, partial(_beside, ax)),
        "below": (
            ax.figure,
            {"loc": "outside lower center"},
            partial(_share_of_figure, ax, 0.6 / columns),
        ),
        "figure": (ax.figure, {"loc": "outside right upper"}, partial(_share_of_figure, ax, 0.16)),
    }
    owner, look, limit = places[place]
    look |= {"alignment": "left", "handlelength": 1.4, "columnspacing": 1.0, "ncols": columns}
    look |= style.house(fontsize=9, title_fontsize=9, labelcolor=style.INK, frameon=False)
    for earlier in getattr(owner, "legends", [])[:]:
        earlier.remove()
    # matplotlib would drop a name that starts with an underscore.
    box = owner.legend(handles, ["-"] * len(handles), title=title and "-", **look)
    box.get_title().set(**style.house(color=style.MUTED))
    for artist, name in zip(
        [box.get_title(), *box.get_texts()], [title or "", *names], strict=True
    ):
        Wrapped(ax, artist, str(name), limit, lines=3)
    if columns == 1 and place != "above":
        fitters_of(ax)[ax, "legend"] = partial(_check_height, ax, box, place)
    return box


def _column(ax: Any, columns: int) -> float:
    return room(ax, "x") / columns - 3 * plot_of(ax).em


def _beside(ax: Any) -> float:
    return min(cell(ax)[0] * 0.24, 13 * plot_of(ax).em)


def _share_of_figure(ax: Any, share: float) -> float:
    return points(ax.figure.bbox, ax)[0] * share


def _check_height(ax: Any, box: Any, place: str) -> None:
    """Ask for smaller text if a legend runs off the bottom."""
    texts = [box.get_title(), *box.get_texts()]
    height = sum((t.get_text().count("\n") + 1) * LINE * t.get_fontsize() for t in texts)
    height += len(texts) * box.labelspacing * box.prop.get_size()
    limit = points(ax.figure.bbox, ax)[1] if place != "beside" else room(ax, "y") + 40
    plot_of(ax).is_crowded |= height > limit


def colorbar(mappable: Any, panels: Any, words: Any, **look: Any) -> Any:
    """A labelled colour bar beside one Axes or an array of them."""
    panels = list(np.ravel(panels))
    figure = panels[0].figure
    # Only the constrained layout can place a bar beside several Axes.
    beside = (
        panels
        if len(panels) > 1 and figure.get_constrained_layout()
        else panels[0 if "location" in look else -1]
    )
    bar = figure.colorbar(mappable, ax=beside, **{"aspect": 28, "pad": 0.025} | look)
    bar.outline.set(**style.house(visible=False))
    bar.ax.tick_params(**style.house(color=style.RULE, labelcolor=style.MUTED, labelsize=9))
    plot = plot_of(panels[0])
    plot.include(bar.ax)
    plot.beside = 4 * plot.em
    plot.need(26 if len(panels) == 1 else 0, 0)
    Wrapped(
        bar.ax,
        bar.ax.set_ylabel("", **style.house(color=style.INK)),
        str(words),
        partial(_height, bar.ax, panels),
    )
    if np.abs(mappable.get_clim()).max() >= 1e4:
        bar.formatter = FuncFormatter(tick_name)
    space_numbers(bar.ax.yaxis)
    return bar


def _height(ax: Any, panels: list[Any]) -> float:
    return points(Bbox.union([panel.bbox for panel in panels]), ax)[1]


class _Footnote(Annotation):
    def get_tightbbox(self, renderer: Any = None) -> Any:
        """It wraps to the width that there is, so it asks a layout only for its height."""
        box = self.get_window_extent(renderer)
        return Bbox([[self.axes.bbox.x0, box.y0], [self.axes.bbox.x0 + 1, box.y1]])  # type: ignore[union-attr]

    def above(self, renderer: Any) -> Any:
        """The box of what it stands under: an earlier note, the box of a 3D plot, or the label."""
        ax: Any = self.axes
        kinds = [item for item in [*ax.artists, *ax.texts] if item.get_gid() in ("box", "footnote")]
        earlier = [item for item in kinds[: kinds.index(self)] if item.get_visible()]
        return [ax.xaxis.label, *earlier][-1].get_window_extent(renderer)

    def limit(self, words: str) -> float:
        """Up to the right edge of the plot, starting under the row names if it needs their room."""
        ax: Any = self.axes
        plot = plot_of(ax)
        right = max(panel.bbox.x1 for panel in plot.panels if panel.figure is ax.figure)
        span = (right - ax.bbox.x0) * 72 / ax.figure.dpi
        has_label = ax.name != "3d" and ax.get_ylabel() and ax.yaxis.label.get_visible()
        indent = plot.indent * (ax is plot.panels[0]) + 2 * plot.em * plot.scale * bool(has_label)
        indent *= length(words, self) > span
        self.set_position((-indent, self.get_position()[1]))
        return span + indent


def footnote(panels: Any, lines: list[str], colour: Any = None) -> None:
    """Small print under the panel at the bottom left, and under its earlier notes."""
    ax = min(np.ravel(panels), key=lambda panel: (round(panel.get_position().y0, 2), panel.bbox.x0))
    for line in lines:
        notes = [note for note in ax.texts if isinstance(note, _Footnote)]
        if line in [fitters_of(ax)[note].words for note in notes]:  # type: ignore[attr-defined]
            continue
        look = {"va": "top", "color": colour or style.muted(), "fontsize": 0.9 * style.small()}
        note = _Footnote("", (0, 0), (0, -4), textcoords="offset points", annotation_clip=False)
        note.xycoords = "axes fraction", note.above
        note.set(gid="footnote", clip_on=False, **look)
        ax.add_artist(note)
        Wrapped(ax, note, line, partial(note.limit, line), lines=12)
