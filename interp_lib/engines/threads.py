"""Compile kernels, and run them on all cores.

Kernels release the GIL and run on plain threads. Unlike numba's own thread pool, that is safe
when several threads call the library at once, and beside a model's OpenMP.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


# Without `_nrt=False`, counting references to arrays takes several times longer than the walks
# themselves. The price is that compiled code cannot allocate: callers pass in its working space.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the machine code on disk if any folder is writable."""
    from numba import njit

    # numba watches only a kernel's own file. The name makes a change to a helper count as well.
    function.__qualname__ = f"{function.__name__}_{_digest_of_kernels()}"
    try:
        return njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return njit(nogil=True, **_OPTIONS)(function)


def is_on_disk(compiled: Any) -> bool:
    """Whether an earlier process left this kernel's machine code behind."""
    folder, python = compiled.stats.cache_path, "py{}{}".format(*sys.version_info)
    module = compiled.__module__.rpartition(".")[2]
    return bool(folder) and any(Path(folder).glob(f"{module}.{compiled.__qualname__}-*.{python}*"))


def inlined(function: Callable[..., Any]) -> Any:
    """A helper that is compiled into the kernels that call it."""
    from numba import njit

    options: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
    return njit(**options, **_OPTIONS)(function)


@cache
def _digest_of_kernels() -> str:
    here = Path(__file__)
    sources = [here, *sorted((here.parent / "kernels").glob("*.py"))]
    return sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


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
