"""The box round a 3D plot, with its words kept apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from interp_lib.plots import labels, text
from interp_lib.plots.feature_axis import FeatureAxis
from interp_lib.plots.fitters import LINE, set_ticks
from interp_lib.plots.fonts import length
from interp_lib.plots.layout import fitters_of, plot_of, room

MOST_NAMED = 8
MOST_TRIES = 6
LEAST_EMS = 11

Ticks = dict[float, Bbox]


class Box(Artist):
    """It draws nothing, but tells a layout where the labels are, which a 3D Axes does not."""

    def __init__(
        self, ax: Any, sides: Sequence[FeatureAxis], azimuth: float, height: float
    ) -> None:
        super().__init__()
        self.ax, self.sides, self.reach = ax, sides, Bbox.unit()
        self.lines = [ax.xaxis, ax.yaxis, ax.zaxis]
        self.locators = [axis.get_major_locator() for axis in self.lines]
        self.dropped: set[tuple[int, float]] = set()
        self.fitted_to: Any = None
        for letter, side in zip("xyz", sides, strict=False):
            labels.label(ax, **{letter: side.title(len(side.slots) <= MOST_NAMED)})
        for axis in self.lines:  # By default a short label would lie flat.
            axis.set_rotate_label(axis is not ax.zaxis)
        ax.zaxis.label.set_rotation(90)
        ax.view_init(elev=24, azim=azimuth)
        ax.set_box_aspect((1, 1, height))
        self.set(clip_on=False, gid="box")
        ax.add_artist(self)
        fitters_of(ax)[self] = self.fit
        plot_of(ax).need(*((26, 21) if len(sides) == 2 else (31, 21)))

    def get_window_extent(self, renderer: Any = None) -> Any:
        return self.reach.transformed(self.ax.transAxes)

    def fit(self) -> Any:
        ax, plot = self.ax, plot_of(self.ax)
        size = max(plot.resize(axis) for axis in self.lines)
        ax.apply_aspect()
        plot.is_crowded |= room(ax, "x") < LEAST_EMS * size
        words = [axis.label.get_text() for axis in self.lines]
        view = round(room(ax, "x") / 6), ax.azim, ax.elev, ax.get_zlim(), size, words
        if view != self.fitted_to:
            self.fitted_to = view
            self._arrange(int(np.clip(room(ax, "x") / size / 3.6, 3, MOST_NAMED)))
        return view

    def _arrange(self, count: int) -> None:
        renderer, n_heights = RendererAgg(1, 1, self.ax.figure.dpi), min(count, 6)
        self.dropped.clear()
        for axis in self.lines:
            axis.labelpad = 0
        for _ in range(MOST_TRIES):
            ticks = self._place([count, count, n_heights], renderer)
            clashes = set(_clashes(ticks))
            self.dropped |= clashes
            n_heights = max(n_heights - any(at == len(self.sides) for at, _ in clashes), 2)
            moves = [_push_out(*pair, renderer) for pair in zip(self.lines, ticks, strict=True)]
            if not clashes and not any(moves):
                break
        boxes = [axis.label.get_window_extent(renderer) for axis in self.lines]
        whole = Bbox.union([self.ax.bbox, *boxes, *(b for each in ticks for b in each.values())])
        self.reach = whole.padded(3).transformed(self.ax.transAxes.inverted())

    def _place(self, counts: list[int], renderer: Any) -> list[Ticks]:
        """Set the ticks, and find each one's box. Only drawing an Axis places its words."""
        ax, found = self.ax, []
        ax.M = ax.get_proj()
        ax.invM = np.linalg.inv(ax.M)
        for at, axis in enumerate(self.lines):
            if axis.get_major_locator() is self.locators[at]:  # and not one of the user's
                self._set_ticks(at, counts[at])
                self.locators[at] = axis.get_major_locator()
            places, (low, high) = axis.get_majorticklocs(), sorted(axis.get_view_interval())
            axis.draw(renderer)
            boxes = (tick.label1.get_window_extent(renderer) for tick in axis.majorTicks)
            found.append(
                {p: box for p, box in zip(places, boxes, strict=False) if low <= p <= high}
            )
        return found

    def _set_ticks(self, at: int, count: int) -> None:
        axis = self.lines[at]
        if at == len(self.sides):
            axis.set_major_locator(MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=2))
            return
        side = self.sides[at]
        positions, names = side.ticks(min(count, 5), MOST_NAMED)
        places = side.warp.transform(positions)
        kept = [k for k, place in enumerate(places) if (at, place) not in self.dropped]
        shown = [names[k] if len(side.line) else text.shorten(names[k], 12) for k in kept]
        set_ticks(axis, places[kept], shown)
        # A name is centred on its place, so a long one would reach into the box.
        longest = max((length(t.get_text(), t) for t in axis.get_ticklabels()), default=0)
        axis.set_tick_params(pad=max(longest / (2.8 if at == 2 else 5) - 6, 0))
        for tick in axis.majorTicks:  # Before matplotlib 3.11, these upset the first layout.
            tick.label1.set_position((0, 0))


def _clashes(ticks: list[Ticks]) -> Any:
    """The Axis and the place of each tick that runs into one before it. The heights come first."""
    kept: list[Bbox] = []
    for at in (2, 0, 1):
        for place, box in ticks[at].items():
            if any(box.overlaps(other) for other in kept):
                yield at, place
            else:
                kept.append(box)


def _push_out(axis: Any, ticks: Ticks, renderer: Any) -> bool:
    """Move the label of an Axis just clear of its ticks, and say whether it had to move."""
    label, pixels = axis.label, axis.figure.dpi / 72
    box, angle = label.get_window_extent(renderer), np.radians(label.get_rotation())
    centre = box.p0 + box.size / 2
    outward = np.array([-np.sin(angle), np.cos(angle)])
    outward *= np.sign(outward @ (centre - axis.axes.bbox.p0 - axis.axes.bbox.size / 2))
    thickness = (label.get_text().count("\n") + 1) * LINE * label.get_fontsize() * pixels
    reach = max(((tick.corners() @ outward).max() for tick in ticks.values()), default=-np.inf)
    lacking = (reach + thickness / 2 - centre @ outward) / pixels + 3
    is_placed = not ticks or -5 < lacking <= 0
    axis.labelpad += 0 if is_placed else 0.75 * (lacking + 2.5)
    return not is_placed
