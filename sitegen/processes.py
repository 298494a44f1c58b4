"""Child processes that cannot outlive the build, even if it is killed."""

import os
from contextlib import suppress
from multiprocessing import parent_process
from threading import Thread

import psutil


def end_with_parent() -> None:
    """Call this first in a child process."""
    Thread(target=_wait_for_parent, daemon=True).start()


def kill_descendants(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()


def _wait_for_parent() -> None:
    if parent := parent_process():
        parent.join()
        kill_descendants(os.getpid())
        os._exit(1)
