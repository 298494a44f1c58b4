"""The progress bar for long work."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Timer
from typing import Any

SECONDS_BEFORE_SHOWING = 2


@contextmanager
def progress(total: int, unit: str = "rows") -> Iterator[Any]:
    """Gives a bar with `.update(n)`. Setting TQDM_DISABLE=1 turns it off."""
    from tqdm import tqdm

    delay = SECONDS_BEFORE_SHOWING
    with tqdm(
        total=total, unit=f" {unit}", unit_scale=total >= 10_000, delay=delay, leave=False
    ) as bar:
        # tqdm draws only on an update, and a slow model's first batch may be long in coming.
        timer = Timer(1.05 * delay, bar.update, [0])
        timer.daemon = True
        timer.start()
        try:
            yield bar
        finally:
            timer.cancel()


def counted_off(items: Iterable[Any], total: int, unit: str) -> Iterator[Any]:
    """The items, while a bar counts them."""
    with progress(total, unit) as bar:
        for item in items:
            yield item
            bar.update()
