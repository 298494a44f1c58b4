"""Keeps the slow steps of making each page's HTML, so that a prose edit redoes only its page."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sitegen import cache


class PageCache:
    """A change to the builder, its settings, a language's files or a package empties it."""

    def __init__(self, root: Path, lang: str) -> None:
        self._folder = root / ".cache" / "pages" / lang
        files = [*Path(__file__).parent.glob("*.py"), *root.glob("docs/*/*.yml")]
        files += [root / "mkdocs.yml", root / "requirements.lock"]
        self._version = cache.digest([path.read_bytes() for path in sorted(files)])

    def reuse(self, name: str, inputs: list[Any], make: Callable[[], Any]) -> Any:
        """What `make` gave when `name` last had these inputs, or else what it gives. All JSON."""
        entry = self._folder / f"{name}.gz"
        key = cache.digest([json.dumps([self._version, inputs], default=str).encode()])
        stored = json.loads(cache.load(entry) or "{}")
        if key not in stored:
            stored = {key: make()}
            cache.store(entry, json.dumps(stored).encode())
        return stored[key]
