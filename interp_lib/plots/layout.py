"""Fits a plot's words to its Axes before each draw, so that any size of figure can hold them.

matplotlib's layout engines make room round an Axes, but never wrap or shrink text. So each plot
keeps `fitters` that do, and the figure's engine takes turns with them until nothing moves.
"""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axis import Axis
from matplotlib.gridspec import SubplotParams
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine

from interp_lib.messages.current import MATH, worded, wording

MOST_ROUNDS = 8
# Text shrinks by this step, and only where wrapping is not enough.
SHRINK, LEAST_SCALE = 0.9, 0.4
LEAST_SHARE = 0.28  # of its cell, for the data
MARGINS = ("left", "right", "bottom", "top", "wspace", "hspace")
_COLLAPSED = "constrained_layout not applied|Tight layout not applied"
_touched: ContextVar[list["Plot"] | None] = ContextVar("touched", default=None)


class Plot:
    """Panels whose text has one scale. A fitter returns what it chose, so that a change shows."""

    def __init__(self, panels: list[Any]) -> None:
        self.panels, self.wording = panels, wording()
        self.fitters: dict[Any, dict[Any, Callable[[], Any]]] = {}  # for each Axes
        self.em, self.least = rcParams["font.size"], np.array([12.0, 10.0])
        self.owns_figure = False
        self.beside = 0.0  # the width of a colour bar's numbers and label
        self.indent = 0.0  # the width of the row names
        self.scale, self.is_crowded = 1.0, False
        self.started_in: Any = None
        self._sizes: dict[Any, tuple[float, float]] = {}

    def resize(self, item: Any, most: float = np.inf) -> float:
        """Give a Text, or an Axis's labels, their own size times the scale, or at most this."""
        text = item.majorTicks[0].label1 if isinstance(item, Axis) else item
        own, last = self._sizes.get(item, (0.0, 0.0))
        own = own if text.get_fontsize() == last else float(text.get_fontsize())
        size = max(round(min(own * self.scale, most), 2), 1.0)
        self._sizes[item] = own, size
        if size != text.get_fontsize() and isinstance(item, Axis):
            item.set_tick_params(labelsize=size)
        text.set_fontsize(size)
        return size

    def include(self, ax: Any) -> None:
        if (earlier := getattr(ax, "_plot", self)) is not self:
            earlier.fitters.pop(ax, None)
        ax._plot = self
        self.fitters.setdefault(ax, {})

    def forget_removed(self) -> None:
        self.panels = [ax for ax in self.panels if ax.figure is not None]
        self.fitters = {ax: each for ax, each in self.fitters.items() if ax.figure is not None}

    def need(self, width: float, height: float) -> None:
        """Text starts smaller in a cell of fewer ems than this."""
        self.least = np.maximum(self.least, (width, height))

    def start(self) -> None:
        """In a cell of a new size, begin again from the largest text that could do."""
        if (size := tuple(cell(self.panels[0]).round(1))) != self.started_in:
            room = np.divide(size, self.least).min() / self.em
            self.started_in, self.scale = size, float(np.clip(room, LEAST_SCALE, 1))

    def fit(self) -> list[Any]:
        self.is_crowded = False
        with worded(self.wording):
            found = [fitter() for each in self.fitters.values() for fitter in each.values()]
        return [self.scale, *found]

    def refit(self, has_collapsed: bool = False) -> list[Any]:
        """After a layout: fit, and with smaller text if the words have crowded out the data."""
        chosen, ax = self.fit(), self.panels[0]
        left = points(ax.get_position(original=True).transformed(ax.figure.transSubfigure), ax)
        if has_collapsed or self.is_crowded or (left < LEAST_SHARE * cell(ax)).any():
            self.scale = max(self.scale * SHRINK, LEAST_SCALE)
            return self.fit()
        return chosen


def adopt(panels: list[Any]) -> None:
    """These Axes hold one plot, which may have been begun by an earlier call."""
    plot = getattr(panels[0], "_plot", None)
    if plot is None or not panels[0].has_data():
        plot = Plot(panels)
    plot.wording = wording()
    for ax in panels:
        plot.include(ax)
    if (touched := _touched.get()) is not None:
        touched.append(plot)


def plot_of(ax: Any) -> Plot:
    return ax._plot


def fitters_of(ax: Any) -> dict[Any, Callable[[], Any]]:
    return plot_of(ax).fitters[ax]


@contextmanager
def drawing() -> Iterator[None]:
    """The making of one plot, which ends by handing its figure to an engine that fits it."""
    now = wording()
    touched: list[Plot] = []
    if now.math:
        names = {key: re.sub(r"\$([^$]+)\$", rf"{MATH}\1{MATH}", n) for key, n in now.names.items()}
        now = replace(now, names=names)
    token = _touched.set(touched)
    try:
        with worded(now):
            yield
    finally:
        _touched.reset(token)
    for plot in dict.fromkeys(touched):
        figure = plot.panels[0].figure.figure
        _take_over(figure)
        plot.start()
        plot.fit()
        if not figure.get_constrained_layout():
            _fit_in_advance(plot)


def points(box: Any, ax: Any) -> np.ndarray:
    return box.size * 72 / ax.figure.dpi


def room(ax: Any, side: str) -> float:
    """The length of the "x" or "y" side of an Axes, in points."""
    return points(ax.bbox, ax)["xy".index(side)]


def cell(ax: Any) -> np.ndarray:
    """The width and height, in points, of the part of the figure for an Axes and its words."""
    size, spec = points(ax.figure.bbox, ax), ax.get_subplotspec()
    if spec is None:
        return points(ax.bbox, ax) * 1.4
    while spec is not None:
        grid = spec.get_gridspec()
        ratios = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
        spans = zip(ratios, (spec.colspan, spec.rowspan), strict=True)
        size = size * [each[span].sum() / each.sum() for each, span in spans]
        spec = getattr(grid, "_subplot_spec", None)  # A nested grid has no public way out.
    return size


class _Fitting:
    def execute(self, fig: Any) -> None:
        plots = list(dict.fromkeys(ax._plot for ax in fig.axes if hasattr(ax, "_plot")))
        for plot in plots:
            plot.forget_removed()
        plots = [plot for plot in plots if plot.panels]
        for plot in plots:
            plot.start()
        chosen = [plot.fit() for plot in plots]
        for _ in range(MOST_ROUNDS):
            has_collapsed = not self._arranged(fig)
            before, chosen = chosen, [plot.refit(has_collapsed) for plot in plots]
            if chosen == before and not has_collapsed:
                return
        self._arrange(fig)

    def _arranged(self, fig: Any) -> bool:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", _COLLAPSED)
            try:
                self._arrange(fig)
            except UserWarning as warning:
                if not re.match(_COLLAPSED, str(warning)):
                    raise
                return False
        return True

    def _arrange(self, fig: Any) -> None:
        super().execute(fig)  # type: ignore[misc]


class _Constrained(_Fitting, ConstrainedLayoutEngine):
    pass


class _Tight(_Fitting, TightLayoutEngine):
    pass


class _Optional(_Tight):
    """For a figure that had no engine. It gives way as soon as the user places anything."""

    margins: dict[str, float] | None

    def _arrange(self, fig: Any) -> None:
        specs = [ax.get_in_layout() and ax.get_subplotspec() for ax in fig.axes]
        grids = [spec and spec.get_topmost_subplotspec().get_gridspec() for spec in specs]
        is_free = all(grid and not grid.locally_modified_subplot_params() for grid in grids)
        if is_free and not fig.subfigs and self.margins == _margins(fig):
            super()._arrange(fig)
            self.margins = _margins(fig)


def _margins(figure: Any) -> dict[str, float]:
    return {key: getattr(figure.subplotpars, key) for key in MARGINS}


def _take_over(figure: Any) -> None:
    engine = figure.get_layout_engine()
    kinds: dict[type, type] = {ConstrainedLayoutEngine: _Constrained, TightLayoutEngine: _Tight}
    if engine is None:
        ours = _Optional(pad=0.5)
        ours.margins = {key: getattr(SubplotParams(), key) for key in MARGINS}
        figure.set_layout_engine(ours)
    elif type(engine) in kinds:
        ours = kinds[type(engine)]()
        vars(ours).update(vars(engine))
        figure.set_layout_engine(ours)


def _fit_in_advance(plot: Plot) -> None:
    """A call of `tight_layout` replaces the engine, so fit now to the room that it will leave."""
    ax = plot.panels[0]
    if ax.get_subplotspec() is None or not ax.get_in_layout():
        return
    places, chosen = [panel.get_position(original=True) for panel in plot.panels], None
    for _ in range(MOST_ROUNDS):
        around = points(ax.get_tightbbox(for_layout_only=True), ax) - points(ax.bbox, ax)
        left = np.maximum(
            0.85 * (cell(ax) - around - 2.2 * plot.em) - (plot.beside * plot.scale, 0), 1
        )
        for panel in plot.panels:
            _place(panel, [0, 0, *left / points(ax.figure.bbox, ax)])
        before, chosen = chosen, plot.refit()
        if chosen == before:
            break
    for panel, place in zip(plot.panels, places, strict=True):
        _place(panel, place)
    plot.started_in = None


def _place(ax: Any, box: Any) -> None:
    ax.set_position(box)
    ax.set_in_layout(True)
