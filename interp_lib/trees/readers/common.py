"""Array work that the readers share."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from interp_lib.trees.ensemble import NUMERIC, Feature

_SPARE_BITS = 29  # float64 has this many more mantissa bits than float32
_SMALLEST_NORMAL, _SMALLEST = 2.0**-126, 2.0**-149


def float32_threshold(threshold: np.ndarray) -> np.ndarray:
    """The float64 `t` for which `x <= t` exactly when `float32(x) <= threshold`.

    That is halfway from the last float32 that passes to the next one. The halfway point itself
    rounds to the even of the two, so after an odd one `t` is one float64 lower.
    """
    threshold = np.array(threshold, dtype=np.float64, ndmin=1)
    size = np.abs(threshold)
    # Read as integers, floats of one sign are in order, and cutting bits off rounds down.
    sign = threshold.view(np.int64) >> 63
    steps = ((size.view(np.int64) ^ sign) - sign) >> _SPARE_BITS
    halfway = (steps << _SPARE_BITS) + (1 << (_SPARE_BITS - 1)) - (steps & 1)
    moved = np.copysign(np.abs(halfway).view(np.float64), threshold)

    tiny = np.flatnonzero(size <= _SMALLEST_NORMAL)
    if len(tiny):  # here float32 is evenly spaced
        steps = np.floor(threshold[tiny] / _SMALLEST)
        halfway = (steps + 0.5) * _SMALLEST
        moved[tiny] = np.where(steps % 2, np.nextafter(halfway, -np.inf), halfway)
    np.copyto(moved, threshold, where=size == np.inf)
    return moved


def below_float32(limit: np.ndarray) -> np.ndarray:
    """The float64 `t` for which `x <= t` exactly when `float32(x) < limit`."""
    return float32_threshold(np.nextafter(np.asarray(limit, dtype=np.float64), -np.inf))


LARGEST_FLOAT32 = float(float32_threshold(np.array(np.finfo(np.float32).max))[0])


def starts(sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where each of these consecutive pieces starts, and at last where they end."""
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)


def by_tree(values: np.ndarray, roots: np.ndarray) -> list[np.ndarray]:
    return [values[start:stop] for start, stop in pairwise(roots.tolist())]


def set_bits(words: np.ndarray) -> np.ndarray:
    """The positions of the ones in a run of 32-bit words."""
    octets = np.ascontiguousarray(words, dtype="<u4").view(np.uint8)
    return np.flatnonzero(np.unpackbits(octets.ravel(), bitorder="little"))


def category_sets(
    feature: np.ndarray,
    features: Sequence[Feature],
    splits: np.ndarray,
    members: tuple[np.ndarray, np.ndarray],
    *,
    go_left: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """An Ensemble's `category_start` and `category_left`.

    `splits` are the categorical nodes. `members` pairs positions in `splits` with the codes
    in their sets; codes that the column does not have are ignored.
    """
    sizes = np.array([column.n_codes for column in features], dtype=np.intp)[feature[splits]]
    offsets = starts(sizes)
    category_start = np.full(len(feature), NUMERIC, dtype=np.int32)
    category_start[splits] = offsets[:-1]
    owner, code = members
    category_left = np.full(offsets[-1], not go_left)
    category_left[(offsets[owner] + code)[code < sizes[owner]]] = go_left
    return category_start, category_left


def compact_codes(
    features: Sequence[Feature], tested: np.ndarray, numbers: np.ndarray
) -> np.ndarray:
    """Turn the category numbers of the `tested` columns into positions among their sorted levels.

    Without this, one postcode among the categories would cost 100,000 entries at every split.
    """
    codes = numbers.copy()
    for column, feature in enumerate(features):
        if feature.key is not None:
            own = tested == column
            codes[own] = np.searchsorted(np.asarray(feature.levels), numbers[own])
    return codes
