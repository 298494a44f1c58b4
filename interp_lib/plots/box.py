"""The box round a 3D plot, zoomed out until its words are apart and inside the Axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from interp_lib.plots import labels, text
from interp_lib.plots.feature_axis import FeatureAxis
from interp_lib.plots.fitters import LINE, set_ticks
from interp_lib.plots.layout import plot_of, room

MOST_NAMED = 8
MOST_TRIES = 10
MOST_ZOOM, LEAST_ZOOM = 0.97, 0.55


class Box:
    """matplotlib's layouts leave out a 3D Axes's labels, so they must not stick out of it."""

    def __init__(
        self, ax: Any, sides: Sequence[FeatureAxis], azimuth: float, height: float
    ) -> None:
        self.ax, self.sides, self.shape = ax, sides, (1, 1, height)
        self.axes = [ax.xaxis, ax.yaxis, ax.zaxis]
        self.fitted_to: Any = None
        for letter, side in zip("xyz", sides, strict=False):
            labels.label(ax, **{letter: side.title(len(side.slots) <= MOST_NAMED)})
        ax.zaxis.set_rotate_label(False)
        ax.zaxis.label.set_rotation(90)
        ax.view_init(elev=24, azim=azimuth)
        self.locators = [axis.get_major_locator() for axis in self.axes]
        self.aspect = ax.get_box_aspect()
        plot_of(ax).fitters[self], plot_of(ax).least = self, (18, 16)

    def __call__(self) -> None:
        ax, sizes = self.ax, [plot_of(self.ax).resize(axis) for axis in self.axes]
        ax.apply_aspect()
        view = round(room(ax, "x") / 4), ax.azim, ax.elev, ax.get_zlim(), sizes
        if (view, [axis.label.get_text() for axis in self.axes]) == self.fitted_to:
            return
        self.fitted_to = view, [axis.label.get_text() for axis in self.axes]
        is_ours = np.array_equal(ax.get_box_aspect(), self.aspect)
        zoom, counts = MOST_ZOOM, [min(MOST_NAMED, room(ax, "x") / sizes[0] // 3.6)] * 3
        renderer = RendererAgg(1, 1, ax.figure.dpi)
        for axis in self.axes:
            axis.labelpad = 0
        self.dropped: set[tuple[int, float]] = set()
        for _ in range(MOST_TRIES):
            if is_ours:
                ax.set_box_aspect(self.shape, zoom=zoom)
                self.aspect = ax.get_box_aspect()
            ticks = self._place(counts, renderer)
            is_done = self._thin(ticks, counts)
            for axis, each in zip(self.axes, ticks, strict=True):
                is_done &= _push_out(axis, each, renderer)
            boxes = [box for each in ticks for box in each.values()]
            whole = Bbox.union(
                [*boxes, *(axis.label.get_window_extent(renderer) for axis in self.axes)]
            )
            centre = np.tile(ax.bbox.p0 + ax.bbox.size / 2, 2)
            excess = (np.abs(whole.extents - centre) / np.tile(ax.bbox.size / 2, 2)).max()
            if is_done and (excess <= 1 or zoom == LEAST_ZOOM):
                break
            zoom = max(zoom * min(1, 0.97 / excess), LEAST_ZOOM) if excess > 1 else zoom

    def _place(self, counts: list[float], renderer: Any) -> list[dict[float, Bbox]]:
        """Set the ticks, and find each one's box. Only drawing an Axis places its words."""
        ax, found = self.ax, []
        ax.M = ax.get_proj()
        ax.invM = np.linalg.inv(ax.M)
        for at, axis in enumerate(self.axes):
            if axis.get_major_locator() is self.locators[at]:
                self._set_ticks(at, max(2, int(counts[at])))
                self.locators[at] = axis.get_major_locator()
            places, (low, high) = axis.get_majorticklocs(), sorted(axis.get_view_interval())
            axis.draw(renderer)
            pairs = zip(places, axis.majorTicks, strict=False)
            found.append(
                {p: t.label1.get_window_extent(renderer) for p, t in pairs if low <= p <= high}
            )
        return found

    def _set_ticks(self, at: int, count: int) -> None:
        axis = self.axes[at]
        if at == len(self.sides):
            axis.set_major_locator(MaxNLocator(min(count, 6), steps=[1, 2, 5, 10], min_n_ticks=2))
            return
        side = self.sides[at]
        positions, names = side.ticks(min(count - 1, 5), MOST_NAMED if count > 2 else 2)
        places = side.warp.transform(positions)
        kept = [k for k, place in enumerate(places) if (at, place) not in self.dropped]
        shown = [names[k] if len(side.line) else text.shorten(names[k], 12) for k in kept]
        set_ticks(axis, places[kept], shown)
        for tick in axis.majorTicks:  # Before matplotlib 3.11, these upset the first layout.
            tick.label1.set_position((0, 0))

    def _thin(self, ticks: list[dict[float, Bbox]], counts: list[float]) -> bool:
        """Drop each tick that runs into one before it. The heights come first."""
        kept: list[Bbox] = []
        before = len(self.dropped), counts[2]
        for at in (2, 0, 1):
            for place, box in ticks[at].items():
                if not any(box.padded(1).overlaps(other) for other in kept):
                    kept.append(box)
                elif at < len(self.sides):
                    self.dropped.add((at, place))
                else:
                    counts[2] = max(before[1] - 1, 2)
        return before == (len(self.dropped), counts[2])


def _push_out(axis: Any, ticks: dict[float, Bbox], renderer: Any) -> bool:
    """Move the label of an Axis clear of its ticks, and say whether it was clear already."""
    label, pixels = axis.label, axis.figure.dpi / 72
    box, angle = label.get_window_extent(renderer), np.radians(label.get_rotation())
    centre = box.p0 + box.size / 2
    outward = np.array([-np.sin(angle), np.cos(angle)])
    outward *= np.sign(outward @ (centre - axis.axes.bbox.p0 - axis.axes.bbox.size / 2))
    thickness = (label.get_text().count("\n") + 1) * LINE * label.get_fontsize() * pixels
    reach = max(((tick.corners() @ outward).max() for tick in ticks.values()), default=-np.inf)
    lacking = (reach + thickness / 2 - centre @ outward) / pixels + 2
    if lacking > 0:
        axis.labelpad += 1.5 * lacking + 1
    return lacking <= 0
