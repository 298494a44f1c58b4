"""An effect as plots take it, and its slices over the first two features."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.pyplot import get_cmap

from interp_lib.inputs.grid import Axis
from interp_lib.messages import feature_name, say
from interp_lib.plots import style
from interp_lib.plots.feature_axis import (
    GAP,
    FeatureAxis,
    empty_stretches,
    inside,
    on_line,
    rising,
    spread,
)
from interp_lib.plots.text import value_name, value_names

FEW_VALUES = 6
# In steps of a grid of 25 points: how near rows must be, and the least radius of a region.
NEAR, LEAST_RADIUS = 1.5, 2.0


class EffectRecord(NamedTuple):
    """`values` has an axis for each feature, and a last one if there are `classes`."""

    axes: Sequence[Axis]
    values: np.ndarray
    quantity: str  # what the values are, as an axis label
    classes: Sequence[Any] | None
    noun: str  # "class" or "output"
    centred: bool = False  # whether the values are changes around zero
    share: np.ndarray | None = None  # of the rows, nearest to each cell
    band: np.ndarray | None = None  # lower and upper limits, each shaped like the values
    fixed: Mapping[Hashable, Any] = {}
    tails: Mapping[Hashable, list[Any]] = {}  # the far ends of features, which are not drawn
    cloud: np.ndarray | None = None  # single rows' values, on a first axis
    jumps: str = ""  # where the model jumps, if it does
    is_sorted: bool = False
    rough: Sequence[np.ndarray] = ()  # stretches of one feature where the curve is a rough guess


@dataclass(frozen=True)
class Slice2D:
    """The values for one class and one value of a third feature, and which have rows nearby."""

    values: np.ndarray
    supported: np.ndarray
    titles: list[str]
    gaps: list[np.ndarray]  # for each side, stretches without rows that the grid steps over

    @property
    def has_empty_region(self) -> bool:
        return not self.supported.all() or any(map(len, self.gaps))


def has_levels(axis: Axis) -> bool:
    """Whether the values read as separate cases rather than as points on a slope."""
    return axis.kind == "category" or len(rising(axis)) <= (FEW_VALUES if axis.discrete else 1)


def supported(effect: EffectRecord, fade: bool) -> np.ndarray:
    """The cells outside any region without rows. Levels and "missing" are near nothing else."""
    near = np.ones([len(axis.values) for axis in effect.axes], dtype=bool)
    if effect.share is None or not fade:
        return near
    for block in product(*map(_runs, effect.axes)):
        near[np.ix_(*block)] = ~_empty_regions(effect.share[np.ix_(*block)] > 0)
    return near


def stepped_over(effect: EffectRecord, fade: bool) -> list[np.ndarray]:
    """For the first two features, the stretches without rows that hold no grid point."""
    found = []
    for axis in effect.axes[:2]:
        gaps = empty_stretches(axis)[: None if fade else 0]
        found.append(gaps[[not inside(axis.numbers, gap[None]).any() for gap in gaps]])
    return found


def _runs(axis: Axis) -> list[np.ndarray]:
    """The grid points on the line, in rising order, and each other point by itself."""
    is_on_line = on_line(axis) & (not has_levels(axis))
    line = np.flatnonzero(is_on_line)[np.argsort(axis.numbers[is_on_line])]
    return [line] * bool(len(line)) + list(np.flatnonzero(~is_on_line)[:, None])


def _empty_regions(has_rows: np.ndarray) -> np.ndarray:
    """The union of the large discs that hold no rows, so that it has no specks or slivers."""
    from scipy.ndimage import distance_transform_edt

    if has_rows.all() or not has_rows.any():
        return ~has_rows
    steps = [np.clip(1, 15 / count, 25 / count) for count in has_rows.shape]
    centres = distance_transform_edt(~has_rows, steps) > NEAR + LEAST_RADIUS
    return distance_transform_edt(~centres, steps) <= LEAST_RADIUS if centres.any() else centres


def sorted_levels(effect: EffectRecord) -> EffectRecord:
    """Each category's levels, from the lowest mean value to the highest."""
    places = [at for at, axis in enumerate(effect.axes) if axis.kind == "category"]
    if not places:
        raise ValueError("sort=True orders the levels of a category, and this has none.")
    first, axes = by_class(effect, effect.values)[0][1], list(effect.axes)
    arrays = {name: getattr(effect, name) for name in ("values", "share", "band", "cloud")}
    arrays = {name: array for name, array in arrays.items() if array is not None}
    for at in places:
        order = np.argsort(np.moveaxis(first, at, 0).reshape(first.shape[at], -1).mean(axis=1))
        axes[at] = axes[at].take(order)
        arrays = {
            k: array.take(order, at + (k in ("band", "cloud"))) for k, array in arrays.items()
        }
    return effect._replace(axes=axes, is_sorted=True, **arrays)


def by_class(effect: EffectRecord, values: np.ndarray) -> list[tuple[list[str], np.ndarray]]:
    """The title and the values of each class, or the values alone if there is one output."""
    if not effect.classes:
        return [([], values)]
    names = [say(f"output.one_{effect.noun}", name=name) for name in effect.classes]
    return [([name], values[..., place]) for place, name in enumerate(names)]


def cut(effect: EffectRecord, fade: bool, most: int) -> list[Slice2D]:
    """The slices, class by class, at no more than `most` values of a third feature."""
    near, classes = supported(effect, fade), by_class(effect, effect.values)
    gaps = stepped_over(effect, fade)
    if len(effect.axes) == 2:
        return [Slice2D(values, near, titles, gaps) for titles, values in classes]
    third = effect.axes[2]
    points = some_points(third, most)
    names = [equals(third.name, name) for name in value_names(third.values[points].tolist())]
    return [
        Slice2D(values[:, :, point], near[:, :, point], [*titles, name], gaps)
        for titles, values in classes
        for point, name in zip(points, names, strict=True)
    ]


def some_points(axis: Axis, most: int) -> np.ndarray:
    """Evenly spaced grid points and "missing", or else the commonest levels."""
    if axis.kind == "category":
        return np.sort(np.argsort(-axis.share, kind="stable")[:most])
    line, apart = rising(axis), np.flatnonzero(~on_line(axis))
    return np.r_[line[spread(len(line), max(most - len(apart), 2))], apart]


def sides(effect: EffectRecord) -> list[FeatureAxis]:
    return [FeatureAxis([axis]) for axis in effect.axes]


def laid_out(values: np.ndarray, across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """The values at these grid points, a row for each of `up`, with NaN in the gaps."""
    gaps = (up == GAP)[:, None] | (across == GAP)
    return np.where(gaps, np.nan, values[np.ix_(across, up)].T)


def colour_scale(effect: EffectRecord, cmap: Any) -> tuple[Any, Normalize]:
    """One map and range for all slices. An effect around zero has white there."""
    low, high = float(np.nanmin(effect.values)), float(np.nanmax(effect.values))
    if effect.centred:
        reach = max(-low, high, 1e-9) if low or high else 1
        return get_cmap(cmap or style.DIVERGING), Normalize(-reach, reach)
    margin = max(abs(low) / 20, 1e-9) if high - low <= 1e-9 * max(abs(low), 1e-3) else 0
    return get_cmap(cmap), Normalize(low - margin, high + margin)


def notes(effect: EffectRecord, cut: list[Slice2D], look: str) -> list[str]:
    """What a reader must be told: the `look` of regions without rows, and levels left out."""
    lines = [say(f"note.{look}")] * any(part.has_empty_region for part in cut)
    last, shown = effect.axes[-1], len(cut) // len(effect.classes or [0])
    if len(effect.axes) == 3 and last.kind == "category" and shown < len(last.values):
        lines.append(say("note.commonest", shown=shown, count=len(last.values)))
    return lines


def held(effect: EffectRecord) -> list[str]:
    return [equals(name, value_name(value)) for name, value in effect.fixed.items()]


def equals(feature: Hashable, value: str) -> str:
    return f"{feature_name(feature)} = {value}"
