"""A condition is a set of values of one of the user's columns. `&` merges two of a kind."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from math import floor, inf, isfinite, nextafter
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.values import cast, find_levels

# Most trees see their input as float32, which blurs a threshold by about this share of itself.
BLUR = 3e-7
# Some libraries put thresholds at 1e-35 on either side of zero.
NEAR_ZERO = 1e-30
NEAR_INFINITY = 3e38
LARGEST = float(np.finfo(float).max)


@dataclass(frozen=True, order=True)
class Cut:
    """The numbers up to and including `last` lie below this cut."""

    last: float
    shown: str = field(default="", compare=False)  # the number in text; "" if out of sight
    shown_is_below: bool = field(default=True, compare=False)

    def exactly(self) -> tuple[float, bool]:
        """The shorter of the two floats that touch the cut, and whether it lies below."""
        first = nextafter(self.last, inf) + 0.0
        is_shorter = first < inf and len(repr(first)) < len(repr(self.last))
        return (first, False) if is_shorter else (self.last, True)


BOTTOM, TOP = Cut(-inf), Cut(inf)


@dataclass(frozen=True)
class Numbers:
    """The numbers within any of `ranges`, and perhaps a missing value."""

    feature: Hashable
    ranges: tuple[tuple[Cut, Cut], ...]
    missing: bool

    @property
    def takes_all(self) -> bool:
        return self.ranges == ((BOTTOM, TOP),)

    @property
    def takes_none(self) -> bool:
        return not self.ranges

    def holds(self, values: np.ndarray) -> np.ndarray:
        numbers = cast(values, float)
        inside = np.isnan(numbers) & self.missing
        for low, high in self.ranges:
            inside |= (numbers <= high.last) & ((numbers > low.last) | (low == BOTTOM))
        return inside

    def in_sight(self) -> "Numbers":
        """Without the cuts near infinity, which libraries use to split off missing values."""

        def moved(cut: Cut) -> Cut:
            return cut if cut.shown else TOP if cut.last > 0 else BOTTOM

        ranges = [(moved(low), moved(high)) for low, high in self.ranges]
        return replace(self, ranges=tuple((low, high) for low, high in ranges if low < high))

    def __and__(self, other: Any) -> "Numbers":
        overlaps = [(max(a, c), min(b, d)) for a, b in self.ranges for c, d in other.ranges]
        ranges = tuple((low, high) for low, high in overlaps if low < high)
        return Numbers(self.feature, ranges, self.missing and other.missing)


@dataclass(frozen=True)
class Levels:
    """Some of the `known` levels, perhaps all unseen ones, and perhaps a missing value."""

    feature: Hashable
    known: tuple[Any, ...]
    bits: int  # bit i stands for known[i]
    unseen: bool | None  # None: the model refuses them, so either answer will do
    missing: bool

    @property
    def takes_all(self) -> bool:
        return self.bits.bit_count() == len(self.known) and self.unseen is not False

    @property
    def takes_none(self) -> bool:
        return not self.bits and not self.unseen

    def listed(self) -> tuple[list[Any], bool]:
        """The levels to name, and whether the condition is "in" them or "not in" them."""
        is_short = self.bits.bit_count() <= max(4, len(self.known) / 2)
        inside = is_short if self.unseen is None else not self.unseen
        return [self.known[i] for i in np.flatnonzero(self._mask() == inside)], inside

    def holds(self, values: np.ndarray) -> np.ndarray:
        found = find_levels(self.known, values)
        inside = np.append(self._mask(), bool(self.unseen))[found]
        return np.where(pd.isna(values), self.missing, inside)

    def _mask(self) -> np.ndarray:
        packed = np.frombuffer(self.bits.to_bytes(len(self.known) // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=len(self.known), bitorder="little").astype(bool)

    def __and__(self, other: Any) -> "Levels":
        return replace(
            self,
            bits=self.bits & other.bits,
            unseen=self.unseen and other.unseen,
            missing=self.missing and other.missing,
        )


Condition = Numbers | Levels


def as_bits(mask: np.ndarray) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def subject(condition: Condition) -> Hashable:
    """Conditions merge when this is equal. A pipeline can read one column in two ways."""
    return condition.feature, id(condition.known) if isinstance(condition, Levels) else None


def readable(last: float, known: np.ndarray, *, origin: float = 0.0, midway: bool = True) -> Cut:
    """The cut after `last`, with the shortest number that splits values in the same way.

    That holds for every whole number, for all the sorted `known` values, and for any other
    value beyond float32's blur. The blur grows with the distance from `origin`, where a scaler
    has moved zero. `midway` says that the library puts its thresholds between training values.
    """
    if abs(last) == LARGEST:  # It parts an infinity from every number.
        return Cut(last, as_text(last * inf), last < 0)
    place = np.searchsorted(known, np.float64(last), side="right")
    # A float32 reads as 0.7 where its float64 is 0.699999988.
    below = float(str(known[place - 1])) if place else -inf
    above = float(str(known[place])) if place < len(known) else inf
    if abs(last) > NEAR_INFINITY and place == (len(known) if last > 0 else 0):
        return Cut(last)
    if abs(last) < 2**53:
        below, above = max(below, floor(last)), min(above, floor(last) + 1)
    blur = max(BLUR * max(abs(last), abs(last - origin)), NEAR_ZERO)
    for number in (0.0, *(float(f"{last:.{digits}e}") for digits in range(16))):
        if not (isfinite(number) and below <= number <= above and abs(number - last) <= blur):
            continue
        shown = as_text(number)
        # 2.45 lies halfway between values with one decimal, so no such value is ever on it.
        is_halfway = midway and "." in shown and shown.endswith("5")
        is_below = number == below or (number != above and (number <= last or is_halfway))
        return Cut(last, shown, is_below)
    return Cut(last, as_text(last))


def true_for(condition: Condition, value: Any) -> Condition:
    """The condition with numbers that also read true for a value within the blur of a cut."""
    if not isinstance(condition, Numbers) or pd.isna(value):
        return condition
    typed = float(str(value)) if isinstance(value, np.floating) else float(value)

    def sharp(cut: Cut) -> Cut:
        is_below, shown = float(value) <= cut.last, float(cut.shown or cut.last)
        if typed == shown:
            return replace(cut, shown_is_below=is_below)
        return cut if (typed < shown) == is_below else Cut(cut.last, as_text(cut.last))

    return replace(condition, ranges=tuple((sharp(a), sharp(b)) for a, b in condition.ranges))


def as_text(number: float) -> str:
    return repr(number).removesuffix(".0")
