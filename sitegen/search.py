"""Writes the index that `docs/assets/search.js` searches, one for each language."""

import json
import re
from copy import copy
from typing import Any

import yaml
from bs4 import BeautifulSoup, Tag
from opencc import OpenCC

from sitegen import read_source
from sitegen.edition import Edition
from sitegen.languages import ENGLISH
from sitegen.library_messages import library_messages
from sitegen.pages import Page
from sitegen.polish import HEADINGS

_HAN = [chr(point) for point in range(0x3400, 0xA000)]
# In a signature: the function or attribute itself, and each parameter that has a default.
_OPTION = re.compile(r"^\w+|\w+(?==)")


def search_entry(page: Page, soup: BeautifulSoup, label: str) -> dict[str, Any]:
    """A page's words, section by section. Outputs and the titles of other pages are left out."""
    soup = copy(soup)
    for element in soup.select(".cards, .output, .figure, .tabbed-labels"):
        element.extract()
    glossary = [_glossary_section(row.extract()) for row in soup.select(".glossary tr[id]")]
    for cell in soup.select("td, th"):
        cell.append(" ")
    sections: list[dict[str, Any]] = [{"id": "", "title": "", "text": ""}]
    for element in soup.find_all(recursive=False):
        text = " ".join(element.get_text().split())
        if element.name in HEADINGS[1:]:
            sections.append({"id": str(element["id"]), "title": text, "text": ""})
        elif element.name != "h1":
            sections[-1]["text"] += f"{text} "
        if options := _options(element):
            sections[-1].setdefault("options", []).extend(options)
    return {
        "url": page.source.url,
        "kind": page.source.kind,
        "label": label,
        "title": page.title,
        "description": page.options.get("description", ""),
        "sections": sections + glossary,
    }


def search_index(edition: Edition, entries: list[dict[str, Any]]) -> str:
    """The entries as JSON, with the words of `search.yml`. English words serve every language."""
    codes = dict.fromkeys([edition.language.code, ENGLISH])
    files = [_search_file(edition, code) for code in codes]
    names = _page_names(edition, files)
    index = {
        "pages": [{**entry, "names": names[entry["url"]]} for entry in entries],
        "ignored": [word for file in files for word in _split(file.get("ignored", ""))],
        "synonyms": [_split(line) for file in files for line in file.get("synonyms", [])],
        "messages": library_messages(edition.root, files[-1].get("messages", {})),
    }
    if conversion := files[0].get("opencc"):
        index["characters"] = _character_variants(conversion, set(str(index)))
    return json.dumps(index, ensure_ascii=False, separators=(",", ":"))


def _glossary_section(row: Tag) -> dict[str, Any]:
    term, *others = (cell.get_text() for cell in row.select("td, th"))
    return {"id": str(row["id"]), "title": term, "text": " ".join(others)}


def _options(element: Tag) -> list[str]:
    signatures = [signature.get_text().strip() for signature in element.select(".doc-signature")]
    return list(dict.fromkeys(name for text in signatures for name in _OPTION.findall(text)))


def _search_file(edition: Edition, code: str) -> dict[str, Any]:
    path = edition.root / "docs" / code / "search.yml"
    return yaml.safe_load(read_source(path)) if path.exists() else {}


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _page_names(edition: Edition, files: list[dict[str, Any]]) -> dict[str, list[str]]:
    """What each page is called, by address: titles, keywords and the names in `search.yml`."""
    names: dict[str, list[str]] = {page.source.url: [] for page in edition.pages}
    for page in edition.pages + edition.originals:
        lists = [file.get("pages", {}).get(page.source.name, "") for file in files]
        lists.append(page.options.get("keywords", ""))
        names[page.source.url] += [page.title, *_split(",".join(lists))]
    return {url: list(dict.fromkeys(found)) for url, found in names.items()}


def _character_variants(conversion: str, used: set[str]) -> dict[str, str]:
    """The other forms of the characters that the index uses, each with its own: 樹 -> 树."""
    converted = OpenCC(conversion).convert("\n".join(_HAN)).split("\n")
    pairs = zip(_HAN, converted, strict=True)
    return {variant: form for variant, form in pairs if form in used and variant != form}
