"""A language is a folder of `docs/` with a `language.yml` of labels and a `glossary.yml`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from sitegen import raise_any, read_source

ENGLISH = "en"


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    order: int
    labels: dict[str, str]
    groups: dict[str, str]
    terms: dict[str, dict[str, str]]
    banned: dict[str, str] = field(default_factory=dict)
    multipliers: dict[str, int] = field(default_factory=dict)
    # These two come from `names.yml`, which English does not need.
    font: str = ""
    data_sets: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def prefix(self) -> str:
        """Where the language lives below the root of the site."""
        return "" if self.code == ENGLISH else f"{self.code}/"


def read_languages(root: Path) -> dict[str, Language]:
    """All languages by code, English first."""
    found = [
        Language(
            path.parent.name,
            **yaml.safe_load(read_source(path)),
            terms=yaml.safe_load(read_source(path.with_name("glossary.yml"))),
            **_optional(path.with_name("names.yml")),
        )
        for path in sorted(root.glob("docs/*/language.yml"))
    ]
    found.sort(key=lambda language: (language.code != ENGLISH, language.order))
    languages = {language.code: language for language in found}
    raise_any(
        [
            f"docs/{code}/: the {part} must have the same keys as in English: {key!r}"
            for code, language in languages.items()
            for part in ("labels", "groups", "terms")
            for key in getattr(language, part).keys() ^ getattr(languages[ENGLISH], part).keys()
        ]
    )
    return languages


def choose_languages(root: Path, codes: list[str] | None) -> list[Language]:
    """Those with these codes, or else all."""
    known = read_languages(root)
    raise_any(
        [f"{code!r} is not one of {list(known)}." for code in codes or [] if code not in known]
    )
    return [language for code, language in known.items() if code in (codes or known)]


def _optional(path: Path) -> dict[str, Any]:
    return yaml.safe_load(read_source(path)) if path.exists() else {}
