"""Compile kernels, and run them on all cores.

Kernels release the GIL and run on plain threads. Unlike numba's own thread pool, that is safe
when several threads call the library at once, and beside a model's OpenMP.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the machine code on disk if any folder is writable."""
    from numba import njit

    try:
        return njit(nogil=True, cache=True, error_model="numpy")(function)
    except RuntimeError:
        return njit(nogil=True, error_model="numpy")(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A helper that is compiled into the kernels that call it."""
    from numba import njit

    return njit(forceinline=True, error_model="numpy", no_cpython_wrapper=True)(function)


@cache
def n_cores() -> int:
    from joblib import cpu_count

    return cpu_count()


def in_threads(
    function: Callable[[Item], Answer], items: Sequence[Item], n_jobs: int | None = None
) -> Iterator[Answer]:
    """`map`, in order. Only a few items are under way, which bounds memory and lets Ctrl-C in."""
    wanted = -1 if n_jobs is None else n_jobs
    n_threads = min(len(items), wanted if wanted > 0 else n_cores() + 1 + wanted)
    if n_threads <= 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(n_threads) as pool:
        under_way: deque[Future[Answer]] = deque()
        for item in items:
            under_way.append(pool.submit(function, item))
            if len(under_way) > n_threads:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
