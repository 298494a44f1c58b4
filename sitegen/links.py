"""Finds the dead links and anchors of a built site, and what it would load from other hosts."""

from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit


class _Scan(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.ids: set[str | None] = set()
        self.links: list[tuple[str, str]] = []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.ids.add(dict(attrs).get("id"))
        self.links += [
            (tag, value) for key, value in attrs if value and key in ("href", "src", "data-figure")
        ]


def link_problems(site: Path, site_url: str) -> list[str]:
    scan = cache(_Scan)
    problems = []
    for path in sorted(site.rglob("*.html")):
        name = path.relative_to(site).as_posix()
        for tag, link in scan(path).links:
            url = urljoin(site_url + name, link)
            if not url.startswith(site_url):
                if tag != "a" or not urlsplit(link).scheme:
                    problems.append(f"{name}: {link} is outside the site")
                continue
            address, _, anchor = unquote(url.removeprefix(site_url)).partition("#")
            target = site / address / "index.html" if (site / address).is_dir() else site / address
            if not target.exists():
                problems.append(f"{name}: dead link {link}")
            elif anchor and anchor not in scan(target).ids:
                problems.append(f"{name}: dead anchor {link}")
    return problems
