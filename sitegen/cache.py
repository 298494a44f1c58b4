"""The files of `.cache/`. gzip's checksum makes a damaged or half-written one a miss."""

import gzip
import hashlib
import zlib
from pathlib import Path


def digest(parts: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def load(entry: Path) -> bytes:
    """What was stored, or nothing."""
    try:
        return gzip.decompress(entry.read_bytes())
    except (OSError, EOFError, zlib.error):
        return b""


def store(entry: Path, data: bytes) -> None:
    entry.parent.mkdir(parents=True, exist_ok=True)
    entry.write_bytes(gzip.compress(data, compresslevel=1))
