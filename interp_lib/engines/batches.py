"""Cut work into parts."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np


def slices(total: int, most: int, multiple_of: int = 1) -> list[slice]:
    """Cut `total` into the fewest nearly equal parts of at most `most`.

    Their number is a multiple of `multiple_of` where it can be, so that cores finish together.
    """
    parts = -(-total // max(1, most))
    parts = min(total, -(-parts // multiple_of) * multiple_of)
    return [slice(total * part // parts, total * (part + 1) // parts) for part in range(parts)]


def positions(part: slice) -> np.ndarray:
    return np.arange(part.start, part.stop)


def length(part: slice) -> int:
    return part.stop - part.start


def in_lists(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while several := list(islice(remaining, max(1, size))):
        yield several
