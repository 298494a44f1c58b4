"""Last touches to the HTML of any page, whether it came from Markdown or from a notebook."""

import posixpath

from bs4 import BeautifulSoup, Tag

from sitegen import BuildError
from sitegen.pages import Page

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def set_anchors(soup: BeautifulSoup, page: Page, anchors: list[str]) -> None:
    """Give the headings their English anchors, so that one link serves every language."""
    written = [
        heading
        for heading in soup.find_all(HEADINGS)
        if not heading.css.closest(".generated, .output, .doc")
    ]
    if len(written) != len(anchors):
        raise BuildError(f"{page.source}: start each heading with # at the start of its line.")
    for heading, anchor in zip(written, anchors, strict=True):
        heading["id"] = anchor


def tidy_data_frames(soup: BeautifulSoup) -> None:
    """Drop pandas' styles, and the second header row that it spends on the index's name."""
    for style in soup.select(".output style"):
        style.decompose()
    for head in soup.select(".output thead"):
        rows = [row.select("th") for row in head.select("tr")]
        if len(rows) != 2 or len(rows[0]) != len(rows[1]):
            continue
        pairs = list(zip(*rows, strict=True))
        if not any(upper.text and lower.text for upper, lower in pairs):
            for upper, lower in pairs:
                upper.extend(list(lower.children))
            head.select("tr")[1].decompose()
    for empty in soup.select("th:empty"):
        empty.name = "td"


def make_scrollable(soup: BeautifulSoup) -> None:
    """Let wide tables and code scroll by themselves, from the keyboard too."""
    for table in soup.select("table"):
        table.attrs = {}
        table.wrap(soup.new_tag("div", attrs={"class": "scroll", "tabindex": "0"}))
    for code in soup.select(".highlight code"):
        code.attrs.update(tabindex="0", lang="en")


def load_first_figure_early(soup: BeautifulSoup) -> None:
    for image in soup.select(".figure img", limit=1):
        del image["loading"]


def wrap_hero(soup: BeautifulSoup) -> None:
    """On the home page, all that comes before the first section is the opening screen."""
    hero = soup.new_tag("div", attrs={"class": "hero"})
    for element in list(soup.children):
        if isinstance(element, Tag) and element.name == "h2":
            break
        hero.append(element)
    soup.insert(0, hero)


def make_relative(soup: BeautifulSoup, page_url: str) -> None:
    """Turn addresses from the root of the site into relative ones, which work from any sub-path."""
    for attribute in ("href", "src", "data-figure"):
        for element in soup.select(f'[{attribute}^="/"]'):
            path, mark, anchor = str(element[attribute]).partition("#")
            slash = "/" if path.endswith("/") else ""
            element[attribute] = posixpath.relpath(path, page_url) + slash + mark + anchor
