"""The progress bar for long work."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

SECONDS_BEFORE_SHOWING = 2


@contextmanager
def progress(total: int, unit: str = "rows") -> Iterator[Callable[[int], Any]]:
    """Gives a function to call with each amount of work done. TQDM_DISABLE=1 hides the bar."""
    if not _is_watched():
        yield lambda _: None
        return
    from tqdm import tqdm

    class Bar(tqdm):
        monitor_interval = 0  # or tqdm starts a thread

    look = {"unit": f" {unit}", "unit_scale": total >= 10_000, "leave": False, "miniters": 1}
    with Bar(total=total, delay=SECONDS_BEFORE_SHOWING, **look) as bar:
        yield bar.update


def counted_off(items: Iterable[Any], total: int, unit: str) -> Iterator[Any]:
    """The items, while a bar counts them."""
    with progress(total, unit) as advance:
        for item in items:
            yield item
            advance(1)


def _is_watched() -> bool:
    """Whether stderr is a terminal or a notebook, and not a file, a pipe, closed or absent."""
    with suppress(AttributeError, ValueError):
        return type(sys.stderr).__module__.startswith("ipykernel") or sys.stderr.isatty()
    return False
