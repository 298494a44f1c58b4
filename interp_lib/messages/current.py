"""Which language and which display names are in force."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from interp_lib.inputs.checks import check_choice

FOLDER = Path(__file__).parent
# It stands for a dollar sign that the user meant as mathematics. Unicode keeps it out of text.
MATH = "\ufdd0"


@dataclass(frozen=True)
class Wording:
    lang: str = "en"
    names: Mapping[Any, str] = field(default_factory=dict)
    math: bool = False
    numbers_are_features: bool = False  # as in an array, so that 1 does not also name class 1

    def changed(self, lang: str | None, names: Any) -> Self:
        """In another language, or with more names."""
        if lang is not None:
            check_choice("lang", lang, sorted(path.stem for path in FOLDER.glob("*.toml")))
        if names is not None and not (
            isinstance(names, Mapping) and all(isinstance(name, str) for name in names.values())
        ):
            raise TypeError(
                'names must map columns or classes to text, as in {"temp": "Temperature (°C)"}; '
                f"got {names!r}."
            )
        return replace(self, lang=lang or self.lang, names={**self.names, **(names or {})})


ENGLISH = Wording()
_chosen = ENGLISH
# One plot's own choice, which other threads must not see.
_in_use: ContextVar[Wording | None] = ContextVar("wording", default=None)


def wording() -> Wording:
    return _in_use.get() or _chosen


def choose(as_in: Wording) -> Wording:
    """Set the wording of the whole process, and return the one before."""
    global _chosen
    before, _chosen = _chosen, as_in
    return before


@contextmanager
def worded(as_in: Wording) -> Iterator[None]:
    token = _in_use.set(as_in)
    try:
        yield
    finally:
        _in_use.reset(token)
