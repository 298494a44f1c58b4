"""The site in one language: its pages in reading order, and where their links lead."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from sitegen import BuildError
from sitegen.languages import Language
from sitegen.pages import Page, find_sources


@dataclass
class Edition:
    """Addresses here start with `/`, the root of the site. They become relative at the end."""

    root: Path
    language: Language
    languages: list[Language]
    originals: list[Page]  # In English, without outputs.
    executed: list[Page]  # In this language, with its own outputs.
    site_url: str
    shared: Path  # A folder for the files that all languages use: figures, plotly, the wheel.
    draft: bool = False

    @cached_property
    def pages(self) -> list[Page]:
        return sorted(
            self.executed, key=lambda page: (page.options.get("order", 99), page.source.name)
        )

    @cached_property
    def wheel(self) -> str:
        return f"/{next(self.shared.glob('*.whl')).name}"

    @cached_property
    def _urls(self) -> dict[Path, str]:
        return {source.path: source.url for source in find_sources(self.root)}

    def of_kind(self, kind: str) -> list[Page]:
        return [page for page in self.pages if page.source.kind == kind]

    def recipe_groups(self) -> dict[str, list[Page]]:
        groups = {
            group: [page for page in self.of_kind("recipe") if page.options.get("group") == group]
            for group in self.language.groups
        }
        return {group: pages for group, pages in groups.items() if pages}

    def url(self, page: Page) -> str:
        return f"/{self.language.prefix}{page.source.url}"

    def absolute(self, url: str) -> str:
        return self.site_url + url[1:] if url.startswith("/") else url

    def resolve(self, page: Page, target: str) -> str:
        """Where a link to a source file leads in this language."""
        parts = urlsplit(target)
        if parts.scheme:
            return target
        linked = page.source.path.parent / parts.path if parts.path else page.source.path
        path = Path(os.path.normpath(linked))
        anchor = f"#{parts.fragment}" if parts.fragment else ""
        if path in self._urls:
            return f"/{self.language.prefix}{self._urls[path]}{anchor}"
        if path.is_file() and path.is_relative_to(self.root / "docs" / "assets"):
            return f"/{path.relative_to(self.root / 'docs').as_posix()}"
        problem = f"{page.source}: the link {target} leads to no page"
        if not self.draft:
            raise BuildError(problem)
        print(problem)
        return "#"
