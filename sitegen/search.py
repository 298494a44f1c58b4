"""The text that `docs/assets/search.js` searches."""

from copy import copy
from typing import Any

from bs4 import BeautifulSoup

from sitegen.pages import Page
from sitegen.polish import HEADINGS


def search_entry(page: Page, soup: BeautifulSoup, label: str) -> dict[str, Any]:
    """A page's words, section by section. Outputs and the titles of other pages are left out."""
    soup = copy(soup)
    for element in soup.select(".cards, .output, .figure, .tabbed-labels"):
        element.extract()
    for cell in soup.select("td, th"):
        cell.append(" ")
    sections = [{"id": "", "title": "", "text": ""}]
    for element in soup.find_all(recursive=False):
        text = " ".join(element.get_text().split())
        if element.name in HEADINGS[1:]:
            sections.append({"id": str(element["id"]), "title": text, "text": ""})
        elif element.name != "h1":
            sections[-1]["text"] += f"{text} "
    return {
        "url": page.source.url,
        "kind": page.source.kind,
        "label": label,
        "title": page.title,
        "description": page.options.get("description", ""),
        "keywords": page.options.get("keywords", ""),
        "sections": sections,
    }
