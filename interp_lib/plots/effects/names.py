"""Short names for numbers, dates and levels."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates

from interp_lib.plots import text

LETTERS_PER_INCH, LINES_PER_INCH = 12.5, 5.5


def value_name(value: Any, digits: int = 4) -> str:
    if pd.isna(value) is True:
        return "missing"
    if isinstance(value, float | np.floating):
        value = float(value)
        is_whole = abs(value) < 1e12 and (abs(value) >= 10**digits or value == round(value))
        return tick_name(round(value) if is_whole else float(f"{value:.{digits}g}"))
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)


def value_names(values: list[Any]) -> list[str]:
    """With the fewest digits that tell the values apart."""
    for digits in (3, 4, 6, 9, 12):
        names = [value_name(value, digits) for value in values]
        if len(set(names)) == len(names):
            break
    return names


def settings(values: Mapping[Hashable, Any]) -> list[str]:
    return [f"{name} = {value_name(value)}" for name, value in values.items()]


def tick_name(value: float, _position: Any = None) -> str:
    size = abs(value)
    if 1e6 <= size < 1e12 and value % 1e4 == 0:
        return f"{tick_name(value / 1e6)}M"
    return f"{value + 0.0:{',' if size >= 1e4 else ''}.12g}".replace("-", "−")


def date_names(days: np.ndarray, zone: Any) -> list[str]:
    moments = dates.num2date(days, zone)
    if any(moment.hour or moment.minute or moment.second for moment in moments):
        form = "%H:%M:%S\n%d %b" if any(moment.second for moment in moments) else "%H:%M\n%d %b"
    elif any(moment.day > 1 for moment in moments):
        form = "%d %b\n%Y"
    else:
        form = "%b\n%Y" if any(moment.month > 1 for moment in moments) else "%Y"
    return [moment.strftime(form) for moment in moments]


def name_levels(axis: Any, positions: np.ndarray, labels: list[str], inches: float) -> None:
    """Names across the bottom are wrapped, or turned if that is not enough."""
    most = int(inches * LETTERS_PER_INCH / len(labels))
    longest = max(text.width(word) for words in labels for word in words.split() or [""])
    style: dict[str, Any] = {}
    if axis.axis_name == "y":
        labels = [text.shorten(words, 22) for words in labels]
    elif longest <= most + 1 or most >= 12:
        labels = [text.wrap(words, max(most, min(longest, most + 1), 2)) for words in labels]
        style = {"rotation": 0, "ha": "center", "va": "top"}
    else:
        labels = [text.shorten(words, 20 if inches > 3 else 12) for words in labels]
        style = {"rotation": 90, "va": "center"} if most < 4 else {"rotation": 40, "va": "top"}
        style |= {"rotation_mode": "anchor", "ha": "right"}
    text.ticks(axis, positions, labels, **style)
