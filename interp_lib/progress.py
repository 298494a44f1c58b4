"""The progress bar for long work."""

from typing import Any

SECONDS_BEFORE_SHOWING = 2


def progress(total: int, unit: str = "rows") -> Any:
    """A context manager with `.update(n)`. Setting TQDM_DISABLE=1 turns it off."""
    from tqdm import tqdm

    return tqdm(
        total=total, unit=f" {unit}", unit_scale=True, delay=SECONDS_BEFORE_SHOWING, leave=False
    )
