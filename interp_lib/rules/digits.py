"""The short number that stands for a threshold in text."""

from dataclasses import replace
from math import floor, inf, isfinite
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.rules.conditions import Condition, Cut, Numbers

# Most trees see their input as float32, which blurs a threshold by about this share of itself.
BLUR = 3e-7
# LightGBM puts its thresholds at 1e-35 on either side of zero.
NEAR_ZERO = 1e-30
NEAR_INFINITY = 3e38


def readable(last: float, known: np.ndarray, *, origin: float = 0.0, midway: bool = True) -> Cut:
    """The cut after `last`, with the shortest number that splits values in the same way.

    That holds for every whole number, for all the sorted `known` values, and for any other
    value beyond float32's blur. The blur grows with the distance from `origin`, where a scaler
    has moved zero. `midway` says that the library puts its thresholds between training values.
    """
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
