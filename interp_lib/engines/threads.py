"""Compile kernels, and run them on all cores.

Kernels release the GIL and run on plain threads. Unlike numba's own thread pool, that is safe
when several threads call the library at once, and beside a model's OpenMP.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from interp_lib.trees.ensemble import UnsupportedTrees

Item = TypeVar("Item")
Answer = TypeVar("Answer")


# Without `_nrt=False`, counting references to arrays takes several times longer than the walks
# themselves. The price is that compiled code cannot allocate: callers pass in its working space.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}


class Kernel:
    """A function that is compiled on first use. Its machine code is kept on disk if it can be."""

    setbacks: ClassVar[list[str]] = []  # why any had to be compiled without the cache

    def __init__(self, function: Callable[..., Any]) -> None:
        from numba import config, njit

        if getattr(config, "DISABLE_JIT", False):
            raise ImportError("NUMBA_DISABLE_JIT is set")
        # numba watches only a kernel's own file. The name makes a change to a helper count as well.
        function.__qualname__ = f"{function.__name__}_{_digest_of_kernels()}"
        self.compiled = self.uncached = njit(nogil=True, **_OPTIONS)(function)
        self.cache_error: Exception | None = None
        try:
            self.compiled = njit(nogil=True, cache=True, **_OPTIONS)(function)
        except RuntimeError as error:  # No folder is writable.
            self.cache_error = error

    def __call__(self, *arguments: Any) -> Any:
        # Compiled code raises nothing, so an error comes from loading, compiling or saving it.
        if (cached := self.compiled) is not self.uncached:
            try:
                return cached(*arguments)
            except Exception as error:
                self.compiled, self.cache_error = self.uncached, error
                with suppress(OSError):  # A later process then writes a sound cache.
                    for path in self._files(cached):
                        path.unlink()
        if not self.setbacks:
            self.setbacks.append(
                f"numba's cache failed, so this process compiled anew: {self.cache_error!r}"
            )
        try:
            return self.uncached(*arguments)
        except Exception as error:
            raise _no_numba(error) from error

    @property
    def is_loaded(self) -> bool:
        return bool(self.compiled.signatures)

    @property
    def is_on_disk(self) -> bool:
        """Whether an earlier process left the machine code behind."""
        return bool(self._files(self.compiled))

    @staticmethod
    def _files(compiled: Any) -> list[Path]:
        folder, python = compiled.stats.cache_path, "py{}{}".format(*sys.version_info)
        pattern = f"{compiled.__module__.rpartition('.')[2]}.{compiled.__qualname__}-*.{python}*"
        return list(Path(folder).glob(pattern)) if folder else []


def load(name: str) -> ModuleType:
    """A module of this package that needs numba, which can fail to import in many ways."""
    try:
        return import_module(f"interp_lib.engines.{name}")
    except Exception as error:
        raise _no_numba(error) from error


def _no_numba(error: Exception) -> UnsupportedTrees:
    return UnsupportedTrees(f"The tree engine needs numba, which failed: {error!r:.200}")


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
