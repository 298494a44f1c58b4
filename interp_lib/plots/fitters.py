"""Ways to fit text to the room that it has. Each stops once the user has changed its text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from matplotlib.ticker import Locator

from interp_lib.messages.current import MATH
from interp_lib.plots import text
from interp_lib.plots.fonts import length, literal
from interp_lib.plots.layout import cell, fitters_of, plot_of, room

LINE, DIGIT = 1.25, 0.62  # in ems: the height of a line, and about the width of a digit
LEAST_SIZE = 6.0  # Below this, some names or numbers are left out instead.
SIDES = ("left", "center", "right")


def wrapped(words: str, like: Any, limit: float, lines: int) -> str:
    """Wrapped, and then shortened, to this many points in the font of a Text artist."""
    shown, most = words, max(map(text.width, words.split("\n")))
    while (excess := length(shown, like) / max(limit, 1)) > 1 and most > 4:
        most = max(4, min(most - 1, ceil(most / excess)))
        parts = words.split("\n") if lines > 1 else [words]
        shown = "\n".join(text.balanced(part, most, lines) for part in parts)
    return shown


@dataclass(eq=False)
class Wrapped:
    ax: Any
    artist: Any
    words: str
    limit: Callable[[], float]
    lines: int = 4

    def __post_init__(self) -> None:
        self._show(self.words)
        fitters_of(self.ax)[self.artist] = self

    def __call__(self) -> Any:
        if self.artist.figure is not None and self.artist.get_text() == self.shown:
            plot_of(self.ax).resize(self.artist)
            self._show(self.words)  # for its fonts
            self._show(wrapped(self.words, self.artist, self.limit(), self.lines))
        return self.shown

    def _show(self, words: str) -> None:
        self.artist.set_text(words)
        literal(self.artist)
        self.shown = self.artist.get_text()


class Title(Wrapped):
    def __call__(self) -> Any:
        """It gives way to a title of the user's, which it would run into."""
        if (
            sum(bool(self.ax.get_title(side)) for side in SIDES) > 1
            and self.artist.get_text() == self.shown
        ):
            self.words = ""
        return super().__call__()


@dataclass(eq=False)
class Names:
    """Names along an Axis: wrapped, turned, shrunk, and as a last resort thinned."""

    axis: Any
    positions: np.ndarray
    names: Sequence[str]
    titles: tuple[str, str] | None = None  # of the Axis, with all names shown and with some
    are_rows: bool = False  # Each needs its name, and may have a note inside the Axes.
    chosen: Any = None

    def __post_init__(self) -> None:
        self._show(1, list(self.names), {}, len(self.names) if self.are_rows else 8)
        fitters_of(self.axis.axes)[self.axis] = self

    def __call__(self) -> Any:
        axis, ax, plot = self.axis, self.axis.axes, plot_of(self.axis.axes)
        if axis.get_major_locator() is not self.locator or self.font.get_rotation() != self.angle:
            return None
        ends = axis.get_transform().transform([*axis.get_view_interval(), *self.positions[:2]])
        pitch = room(ax, axis.axis_name) * (np.ptp(ends[2:]) / np.ptp(ends[:2]) or 1)
        full = plot.resize(axis)
        stride = 1 if self.are_rows else ceil(LINE * min(full, LEAST_SIZE) / pitch)
        stride = ceil(LINE * full / pitch) if stride > 1 else 1
        size, names = plot.resize(axis, stride * pitch / LINE), self.names[::stride]
        self.font.set_text("".join(names))  # To measure any name, it needs the fonts of all.
        literal(self.font)
        choose = self._across if axis.axis_name == "x" else self._down
        self._show(stride, *choose(names, stride * pitch, size))
        if self.titles and (title := fitters_of(ax).get(axis.label)):
            title.words = self.titles[stride > 1]  # type: ignore[attr-defined]
            title()
        if self.are_rows:
            plot.is_crowded |= size < 0.85 * full
            for note in ax.texts:
                plot.resize(note, np.inf if note.get_gid() == "footnote" else pitch / LINE)
        return self.font.get_fontsize(), self.chosen

    def _down(self, names: Sequence[str], pitch: float, size: float) -> tuple[list[str], Any]:
        ax, plot = self.axis.axes, plot_of(self.axis.axes)
        limit = min(cell(ax)[0] * (0.45 if self.are_rows else 0.3), 22 * size)
        lines = int(np.clip(pitch / (LINE * size), 1, 3))
        is_cut = max(length(name, self.font) for name in names) > lines * limit
        if is_cut and (smaller := pitch / (2.01 * LINE)) > LEAST_SIZE and lines == 1:
            lines = 2
            plot.resize(self.axis, smaller)
        shown = [wrapped(name, self.font, limit, lines) for name in names]
        if self.are_rows and ax is plot.panels[0]:
            plot.indent = max(length(name, self.font) for name in shown)
        # A CJK font would set its own, wider spacing.
        return shown, {"linespacing": 1.1}

    def _across(self, names: Sequence[str], pitch: float, size: float) -> tuple[list[str], Any]:
        words = [word for name in names for word in name.split()] or [""]
        fits = size * pitch / (max(length(word, self.font) for word in words) + size / 2)
        if fits >= min(size, LEAST_SIZE + 0.5) or pitch > 8 * size:
            # Turned names take so much height that smaller ones are better.
            size = plot_of(self.axis.axes).resize(
                self.axis, max(0.98 * fits, min(size, LEAST_SIZE))
            )
            shown = [wrapped(name, self.font, pitch - size / 2, 3) for name in names]
            return shown, {"rotation": 0, "ha": "center", "va": "top"}
        is_slanted = pitch > 2 * size
        limit = min(cell(self.axis.axes)[1] * (0.48 if is_slanted else 0.3), 17 * size)
        look = {"rotation": 40, "va": "top"} if is_slanted else {"rotation": 90, "va": "center"}
        shown = [wrapped(name, self.font, limit, 1) for name in names]
        return shown, look | {"rotation_mode": "anchor", "ha": "right"}

    def _show(self, stride: int, names: list[str], look: Any, most: int | None = None) -> None:
        if (names, look) != self.chosen:
            set_ticks(self.axis, self.positions[::stride][:most], names[:most], **look)
            self.font = self.axis.majorTicks[0].label1
            self.angle = self.font.get_rotation()
            self.locator, self.chosen = (
                self.axis.get_major_locator(),
                None if most else (names, look),
            )


def prepare_ticks(axis: Any, sample: str) -> None:
    """Give the labels, and those still to be made, the fonts for text like this."""
    for tick in axis.majorTicks:
        tick.label1.set_text(sample)
        literal(tick.label1)


def set_ticks(axis: Any, positions: Any, names: Sequence[str], **look: Any) -> None:
    axis.set_ticks(positions, list(names), **look)
    ticks = axis.get_major_ticks()
    for tick, name in zip(ticks, names, strict=True):
        tick.label1.set_text(name)
        literal(tick.label1, tick.label2)
    if any(MATH in name for name in names):
        axis.set_ticks(positions, [tick.label1.get_text() for tick in ticks])


class Spaced(Locator):
    """As many of another locator's ticks as have room for their numbers, and all `pinned` ones."""

    def __init__(self, inner: Locator, pinned: Sequence[float] = ()) -> None:
        self.inner, self.pinned = inner, pinned

    def set_axis(self, axis: Any) -> None:
        super().set_axis(axis)
        self.inner.set_axis(axis)

    def set_params(self, **options: Any) -> None:
        self.inner.set_params(**options)

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        return self.inner.nonsingular(v0, v1)

    def __call__(self) -> Any:
        axis: Any = self.axis
        ticks, warp = np.asarray(self.inner(), dtype=float), axis.get_transform().transform
        low, high = sorted(warp(axis.get_view_interval()))
        places = (warp(ticks) - low) / (high - low)
        is_seen = (places > -1e-9) & (places < 1 + 1e-9)
        ticks, places = ticks[is_seen], places[is_seen] * room(axis.axes, axis.axis_name)
        if len(ticks) < 2:
            return ticks
        font = axis.majorTicks[0].label1
        reach = np.full(len(ticks), LINE * font.get_fontsize() / 2)
        if axis.axis_name == "x" and font.get_rotation() == 0:
            names = axis.get_major_formatter().format_ticks(ticks)
            # A CJK character counts as two digits.
            letters = np.array([max(map(text.width, name.split("\n"))) for name in names])
            reach = (DIGIT * letters + 0.6) * font.get_fontsize() / 2
        clashes = np.abs(places - places[:, None]) < reach + reach[:, None]
        np.fill_diagonal(clashes, False)
        is_pinned = np.isin(ticks, self.pinned)
        free = np.flatnonzero(~is_pinned & ~clashes[is_pinned].any(axis=0))
        zero = np.argmax(ticks[free] == 0) if len(free) else 0
        strides = (free[zero % stride :: stride] for stride in range(1, len(ticks) + 1))
        kept = next(some for some in strides if not clashes[np.ix_(some, some)].any())
        return ticks[np.union1d(kept, np.flatnonzero(is_pinned))]


@dataclass(eq=False)
class Inside:
    """Widens the x range until these annotations, beside their points, are inside the Axes."""

    ax: Any
    notes: Sequence[Any]
    least: Any = None
    last: Any = None

    def __post_init__(self) -> None:
        fitters_of(self.ax)[self] = self

    def __call__(self) -> Any:
        ax, warp = self.ax, self.ax.xaxis.get_transform()
        if not self.notes or self.last not in (None, ax.get_xlim()):
            return None
        self.least = self.least or ax.get_xlim()
        low, high = warp.transform(self.least)
        places = warp.transform([note.xy[0] for note in self.notes])
        needs = [length(n.get_text(), n) + abs(n.xyann[0]) + 3 for n in self.notes]
        shares = np.array(needs) / room(ax, "x")
        is_left = np.array([note.get_ha() == "right" for note in self.notes])
        taken = shares[is_left].max(initial=0) + shares[~is_left].max(initial=0)
        plot_of(ax).is_crowded |= taken > 0.7
        shares *= min(1, 0.85 / taken)
        for _ in range(12):
            high = (places + shares * (high - low))[~is_left].max(initial=high)
            low = (places - shares * (high - low))[is_left].min(initial=low)
        self.last = ax.set_xlim(*warp.inverted().transform([low, high]), auto=None)
        return None


@dataclass(eq=False)
class InCells:
    """The numbers of a heat map, while its cells can hold them."""

    ax: Any
    numbers: Sequence[Any]
    columns: int
    rows: int

    def __post_init__(self) -> None:
        fitters_of(self.ax)[self] = self

    def __call__(self) -> None:
        letters = max((len(number.get_text()) for number in self.numbers), default=1)
        across = room(self.ax, "x") / self.columns / (DIGIT * letters + 0.3)
        most = min(across, room(self.ax, "y") / self.rows / LINE)
        for number in self.numbers:
            plot_of(self.ax).resize(number, most)
            number.set(visible=most > 0.75 * LEAST_SIZE, in_layout=False)
