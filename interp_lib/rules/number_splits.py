"""Splits on numbers, as conditions in the user's own units, exact to the last float."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from interp_lib.inputs.pipeline_steps import Fill, IsMissing, RefusedValue, Scale, cast
from interp_lib.inputs.values import kind_of
from interp_lib.rules.conditions import BOTTOM, TOP, Cut, Numbers
from interp_lib.rules.digits import readable
from interp_lib.rules.probe import Source

REACHES = (np.finfo(float).max, 1e300, float(np.finfo(np.float32).max), 1e30, 1e20, 1e15)


def number_splits(source: Source, j: int, nodes: np.ndarray) -> Iterator[tuple[Numbers, Numbers]]:
    """The conditions for going left and right at each of these splits on encoded column j."""
    if source.given is not None and kind_of(source.given) == "date":
        raise source.unreadable("the model reads its dates as counts. Make them numbers, and refit")
    # Preprocessing keeps numbers in order, except for those that count as missing. So between
    # two probes, a split changes sides at most once.
    reach = _reach(source, j)
    edges = np.array(list(_edges_of_missing(source, j, reach)))
    probes = np.unique(np.r_[-reach, edges, np.nextafter(edges, np.inf), reach])
    sides = source.sides(j, nodes, probes)
    owners, gaps = np.nonzero(sides[:, 1:] != sides[:, :-1])
    lasts = _bisect(
        lambda x: source.trees.ensemble.goes_left(nodes[owners], source.encode(j, x)),
        probes[gaps],
        probes[gaps + 1],
    )
    cuts: list[list[Cut]] = [[] for _ in nodes]
    for owner, cut in zip(owners, _as_cuts(source, j, lasts, edges), strict=True):
        cuts[owner].append(cut)
    blanks = source.missing_sides(j, nodes)
    for own, starts_left, blank in zip(cuts, sides[:, 0], blanks, strict=True):
        ranges = tuple(pairwise([BOTTOM, *own, TOP]))
        left, right = (ranges[::2], ranges[1::2]) if starts_left else (ranges[1::2], ranges[::2])
        yield Numbers(source.name, left, blank[0]), Numbers(source.name, right, blank[1])


def _as_cuts(source: Source, j: int, lasts: np.ndarray, edges: np.ndarray) -> Iterator[Cut]:
    present = source.present
    known = np.sort(present if present.dtype.kind == "f" else cast(present, float))
    origin = 0.0
    for step in reversed(source.steps(j)):
        if isinstance(step, Scale):
            origin = (origin - step.offset) / step.slope
    # XGBoost splits at a training value, where the others split between two.
    midway = (source.trees.library != "xgboost") & ~np.isin(lasts, edges)
    for last, is_midway in zip(lasts.tolist(), midway.tolist(), strict=True):
        yield readable(last, known, origin=origin, midway=is_midway)


def _reach(source: Source, j: int) -> float:
    """A magnitude near the greatest that the model takes."""
    for reach in REACHES:
        try:
            source.encode(j, np.array([-reach, reach]))
        except RefusedValue:
            continue
        return reach
    raise source.unreadable("its preprocessing refuses large numbers")


def _edges_of_missing(source: Source, j: int, reach: float) -> Iterator[float]:
    """The last number before, and the last within, each range that counts as missing."""
    steps, ends = source.steps(j), np.array([-reach, reach])
    ranges: list[Any] = [(steps, low, high) for low, high in source.trees.features[j].as_missing]
    for place, step in enumerate(steps):
        if isinstance(step, Fill | IsMissing) and isinstance(step.marker, Real):
            marker = step.dtype.type(step.marker) if step.dtype.kind == "f" else step.marker
            ranges.append((steps[: place + 1], marker, marker))
    for before, low, high in ranges:
        for compare, bound in ((np.less, low), (np.less_equal, high)):
            is_before = partial(_scaled_is, compare, bound, before)
            if is_before(ends).tolist() == [True, False]:
                yield _bisect(is_before, ends[:1], ends[1:])[0]


def _scaled_is(compare: np.ufunc, bound: float, steps: Sequence[Any], x: np.ndarray) -> np.ndarray:
    for step in steps:
        if isinstance(step, Scale):
            x = step.apply(x)
        elif step.dtype.kind == "f":
            x = cast(x, step.dtype)
    return compare(x.astype(float), bound)


def _bisect(
    side: Callable[[np.ndarray], np.ndarray], low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """The last float from each `low` towards its `high` that is still on the side of `low`."""
    start = side(low)
    first, last = _in_order(low.view(np.int64)), _in_order(high.view(np.int64))
    for _ in range(64):
        middle = (first >> 1) + (last >> 1) + (first & last & 1)
        same = side(_in_order(middle).view(float)) == start
        first, last = np.where(same, middle, first), np.where(same, last, middle)
    return _in_order(first).view(float)


def _in_order(bits: np.ndarray) -> np.ndarray:
    """Floats' bits as integers that count the floats from zero, and back again."""
    return np.where(bits < 0, np.iinfo(np.int64).min - bits, bits)
