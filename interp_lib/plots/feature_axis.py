"""Where a feature's values go along one side of a plot, and how they are named."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates, ticker
from matplotlib.category import UnitData
from matplotlib.scale import LogTransform, SymmetricalLogTransform
from matplotlib.transforms import IdentityTransform, Transform

from interp_lib.inputs.grid import Axis
from interp_lib.messages import feature_name, joined, say, with_facts
from interp_lib.plots import labels, text
from interp_lib.plots.fitters import Names, prepare_ticks, set_ticks
from interp_lib.plots.layout import room

GAP = -1
LEAST_EMPTY = 0.15  # of a feature's range


class FeatureAxis:
    """Numbers and dates lie on a line. Levels, and "missing", each get a slot after it.

    Several grids of one feature can share one.
    """

    def __init__(self, axes: Sequence[Axis]) -> None:
        self.axis = axes[0]
        if len({_family(axis) for axis in axes}) > 1:
            kinds = " and ".join(dict.fromkeys(f"{a.name!r} ({_family(a)})" for a in axes))
            raise ValueError(f"{kinds} cannot share one Axes. Give each its own.")
        self.names = dict.fromkeys(feature_name(axis.name) for axis in axes)
        self.line = np.unique(np.concatenate([axis.numbers[on_line(axis)] for axis in axes]))
        self.is_date = _family(self.axis) == "dates" and len(self.line) > 0
        self.scale, self.warp = _scale(np.array([]) if self.is_date else self.line)
        levels = _levels(axes)
        self.ends = self.warp.transform(self.line[[0, -1]] if len(self.line) else np.zeros(2))
        self.step = float(np.ptp(self.ends)) / 7 or max(1.0, abs(self.ends[0]) / 100)
        slots = self.ends[1] + self.step * (np.arange(len(levels)) + bool(len(self.line)))
        self.slots = dict(zip(levels, self.unwarp(slots), strict=True))

    def unwarp(self, positions: Any) -> np.ndarray:
        return self.warp.inverted().transform(np.array(positions, dtype=float))

    def shifted(self, positions: Any, steps: Any) -> np.ndarray:
        """Positions moved by a part of the distance between two slots."""
        warped = self.warp.transform(np.array(positions, dtype=float))
        return self.unwarp(warped + np.asarray(steps) * self.step)

    def place(self, axis: Axis) -> np.ndarray:
        """The position of each value of a grid."""
        positions, apart = axis.numbers.copy(), ~on_line(axis)
        positions[apart] = [self.slots[level] for level in _keys(axis.values[apart])]
        return positions

    def mesh(self) -> tuple[np.ndarray, np.ndarray]:
        """Corners for a surface, and the grid point at each. A slot is a band, after a GAP."""
        line, positions = rising(self.axis), self.place(self.axis)
        half = 0.22 if len(self.line) > 1 else 0.46
        parts = [(positions[line], line)] if len(line) > 1 else []
        apart = np.setdiff1d(np.arange(len(positions)), line if parts else [])
        for point in apart[np.argsort(positions[apart])]:
            if not (parts and on_line(self.axis)[point]):
                band = self.shifted([positions[point]] * 3, [-half, -half, half])
                parts.append((band, np.array([GAP, point, point])))
        corners, points = (np.concatenate(part) for part in zip(*parts, strict=True))
        start = int(points[0] == GAP)
        return corners[start:], points[start:]

    def cells(self) -> tuple[np.ndarray, np.ndarray]:
        """The edges of cells that cover the mesh, and the grid point in each cell or GAP."""
        corners, points = self.mesh()
        warped = self.warp.transform(corners)
        before_gap = points[1:] == GAP
        between = np.where(before_gap, warped[:-1], (warped[:-1] + warped[1:]) / 2)
        edges = np.r_[warped[0], between, warped[-1]]
        first = np.r_[True, points[1:] != points[:-1]]
        return self.unwarp(edges[np.r_[first, True]]), points[first]

    def ticks(self, count: int, most_levels: int) -> tuple[np.ndarray, list[str]]:
        """About `count` round values on the line, then as many slots as there is room for."""
        positions, names = self._line_ticks(count)
        levels = list(self.slots)
        named = levels[:: ceil(len(levels) / most_levels) or 1]
        slots = [self.slots[level] for level in named]
        return np.r_[positions, slots], names + [text.value_name(level) for level in named]

    def title(self, has_all_named: bool = True) -> str:
        notes = [say("axis.days")] * (_family(self.axis) == "durations")
        notes += [say("axis.log")] * (self.scale["value"] != "linear")
        notes += [say("axis.some_named", count=len(self.slots))] * (not has_all_named)
        return with_facts(joined(self.names), notes, "short_facts") if notes else joined(self.names)

    def mark(self, ax: Any, side: str) -> None:
        """Give the "x" or "y" side of a flat Axes its scale, ticks and label."""
        axis, count = getattr(ax, f"{side}axis"), int(np.clip(room(ax, side) / 42, 4, 8))
        if self.scale["value"] != "linear" or axis.get_scale() != "linear":
            getattr(ax, f"set_{side}scale")(**self.scale)
            axis.set_minor_locator(ticker.NullLocator())
        if self.is_date:
            axis.axis_date(self._zone())
        labels.label(ax, **{side: self.title()})
        if self.slots or self.scale["value"] != "linear" or len(self.line) == 1:
            positions, names = self.ticks(count - bool(self.slots), len(self.slots) or 1)
            if not len(self.line):
                _take_text(axis, [str(level) for level in self.slots])
                Names(axis, positions, names, (self.title(), self.title(has_all_named=False)))
                return
            set_ticks(axis, positions, names)
        else:
            axis.set_major_locator(self._locator(count))
            axis.set_major_formatter(self._formatter())
            if self.is_date:
                prepare_ticks(axis, say("axis.day", month=1, day=1))
        labels.space_numbers(axis, list(self.slots.values()))

    def _zone(self) -> Any:
        return getattr(next(iter(self.axis.values.dropna()), None), "tzinfo", None)

    def _locator(self, count: int) -> Any:
        if self.is_date:
            # With other limits, matplotlib warns that some spans have no fitting step.
            fewest, most = (3, 8) if count > 5 else (2, 6)
            return dates.AutoDateLocator(self._zone(), fewest, most)
        is_whole = bool((self.line == self.line.round()).all())
        if is_whole and self.axis.discrete and len(self.line) <= 2:
            return ticker.FixedLocator(self.line.tolist())
        return ticker.MaxNLocator(
            count + 1, steps=[1, 2, 5, 10], integer=is_whole, min_n_ticks=2 + (count > 3)
        )

    def _formatter(self) -> Any:
        if self.is_date:
            return text.DateNames(self._zone())
        return ticker.FuncFormatter(text.tick_name)

    def _line_ticks(self, count: int) -> tuple[np.ndarray, list[str]]:
        if len(self.line) < 2:
            values = self.axis.values[on_line(self.axis)].tolist() or self.line.tolist()
            return self.line, [text.value_name(value) for value in values[: len(self.line)]]
        low, high = self.line[[0, -1]]
        if self.scale["value"] != "linear":
            positions = self._log_ticks(count)
        else:
            limits = dates.num2date([low, high], self._zone()) if self.is_date else (low, high)
            positions = np.asarray(self._locator(count).tick_values(*limits))
        positions = positions[(positions >= low) & (positions <= high)]
        if self.is_date:
            return positions, text.DateNames(self._zone()).format_ticks(positions)
        return positions, [text.tick_name(position) for position in positions]

    def _log_ticks(self, count: int) -> np.ndarray:
        sizes = np.abs(self.line[self.line != 0])
        first = floor(log10(self.scale.get("linthresh", sizes.min())))
        powers = 10.0 ** np.arange(first, ceil(log10(sizes.max())) + 1)
        for multiples in ([1, 2, 5], [1, 3], [1]):
            marks = np.outer(powers, multiples).ravel()
            marks = np.r_[-marks[::-1], 0, marks]
            marks = marks[(marks >= self.line[0]) & (marks <= self.line[-1])]
            if len(marks) <= count + 1:
                break
        return marks[:: ceil(len(marks) / (count + 1)) or 1]


def _take_text(axis: Any, levels: list[str]) -> None:
    """Let the user's own plots place these levels by name, as on any categorical Axis."""
    if isinstance(axis.units, UnitData) and not isinstance(axis.units, _Levels):
        theirs = axis.convert_units(levels)
        if not np.array_equal(theirs, np.arange(len(levels))):
            raise ValueError(
                "This Axes already has categories in another order. Draw the result first, and "
                "your own data after it."
            )
    axis.update_units(levels)
    axis.set_units(_Levels(levels))


class _Levels(UnitData):
    pass


def on_line(axis: Axis) -> np.ndarray:
    return np.isfinite(axis.numbers) & (axis.kind != "category")


def rising(axis: Axis) -> np.ndarray:
    """The grid points on the line, from low to high, each value once."""
    points = np.flatnonzero(on_line(axis))
    return points[np.unique(axis.numbers[points], return_index=True)[1]]


def empty_stretches(axis: Axis) -> np.ndarray:
    """The two ends of each long stretch of the line that holds no rows."""
    if axis.discrete or axis.histogram is None:
        return np.empty((0, 2))
    edges, shares = axis.histogram
    ends = edges[np.flatnonzero(np.diff(np.r_[0, shares == 0, 0]))].reshape(-1, 2)
    return ends[np.diff(ends)[:, 0] > LEAST_EMPTY * np.ptp(edges)]


def inside(numbers: np.ndarray, stretches: np.ndarray) -> Any:
    return ((stretches[:, :1] < numbers) & (numbers < stretches[:, 1:])).any(axis=0)


def spread(count: int, most: int) -> np.ndarray:
    """At most `most` of `count` places, evenly spaced, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _family(axis: Axis) -> str:
    if axis.kind != "date":
        return "categories" if axis.kind == "category" else "numbers"
    return "durations" if "timedelta" in pd.api.types.infer_dtype(axis.values) else "dates"


def _keys(values: pd.Series) -> list[Any]:
    return [None if gone else value for value, gone in zip(values, values.isna(), strict=True)]


def _levels(axes: Sequence[Axis]) -> list[Any]:
    """What gets a slot, in the order of the longest grid, with "missing" last."""
    grids = [_keys(axis.values[~on_line(axis)]) for axis in axes]
    levels = dict.fromkeys(level for grid in [max(grids, key=len), *grids] for level in grid)
    return sorted(levels, key=lambda level: level is None)


def _scale(line: np.ndarray) -> tuple[dict[str, Any], Transform]:
    """A log scale, if a long tail squeezes a third of the points into a sliver and logs help."""
    scale: dict[str, Any]
    warp: Transform
    if len(line) >= 8 and _sliver(line) < 0.06:
        if line[0] > 0 and line[0] > np.median(line) / 1000:
            scale, warp = {"value": "log"}, LogTransform(10)
        else:
            linear_part = 10.0 ** floor(log10(np.quantile(np.abs(line[line != 0]), 0.15)))
            scale = {"value": "symlog", "linthresh": linear_part, "linscale": 0.6}
            warp = SymmetricalLogTransform(10, linear_part, 0.6)
        if _sliver(warp.transform(line)) > 2 * _sliver(line):
            return scale, warp
    return {"value": "linear"}, IdentityTransform()


def _sliver(line: np.ndarray) -> float:
    third = len(line) // 3
    return (line[third:] - line[:-third]).min() / (line[-1] - line[0])
