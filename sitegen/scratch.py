"""Temporary folders that outlive a killed build only until the next one."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import psutil

_NAME = re.compile(r"\.sitegen-(\d+)-\w+")


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A new folder in `parent`, named for this process. Those of dead processes are removed."""
    parent = parent or Path(gettempdir())
    for other in parent.iterdir():
        if (owner := _NAME.fullmatch(other.name)) and not psutil.pid_exists(int(owner[1])):
            shutil.rmtree(other, ignore_errors=True)
    prefix = f".sitegen-{os.getpid()}-"
    with TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)
