"""Last touches to the HTML of any page, whether it came from Markdown or from a notebook."""

import posixpath
import re
from unicodedata import east_asian_width

from bs4 import BeautifulSoup, Tag

from sitegen import BuildError
from sitegen.pages import Page

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_NUMBER = re.compile(r"[-+−<]?([\d.,]+(e[-+]?\d+)?%?|inf)|NaN|<NA>|None|")
# A cell with more characters than this needs a column of some width to wrap in.
_LONG = 20


def set_anchors(soup: BeautifulSoup, page: Page, anchors: list[str]) -> None:
    """Give the headings their English anchors, so that one link serves every language."""
    written = [
        heading
        for heading in soup.find_all(HEADINGS)
        if not heading.css.closest(".generated, .output")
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
    for table in soup.select(".output table"):
        _mark_words(table)


def _mark_words(table: Tag) -> None:
    """Mark the columns that hold text. pandas sets them like numbers, on the right of one line."""
    rows = [row.select("th, td") for row in table.select("thead tr:last-child, tbody tr")]
    # From the right, since a row lacks the names that it shares with the row above.
    for column in zip(*map(reversed, rows), strict=False):
        texts = [cell.text for cell in column if cell.css.closest("tbody")]
        if not all(map(_NUMBER.fullmatch, texts)):
            for cell in column:
                _add_class(cell, "words")


def make_scrollable(soup: BeautifulSoup) -> None:
    """Put all that can be too wide in a frame of its own, where the keyboard can scroll it too."""

    def wrap(element: Tag, style: str, name: str = "div") -> Tag:
        return element.wrap(soup.new_tag(name, attrs={"class": style}))

    for table in soup.select("table"):
        table.attrs = {}
        _mark_row_names(table)
        for cell in table.select("tbody :is(th, td)"):
            if len(cell.text) > _LONG:
                _add_class(cell, "long")
        scroller = wrap(table, "scroll")
        scroller["tabindex"] = "0"
        wrap(scroller, "scroll-frame table")
    for link in soup.select(".figure > a"):
        wrap(wrap(link, "scroll"), "scroll-frame")
    for formula in soup.select("[data-block]"):
        wrap(formula, "scroll-frame", "span")
    for text in soup.select(".output pre"):
        text["tabindex"] = "0"
        wrap(text, "scroll-frame")
    for block in soup.select(".highlight pre:has(> code)"):
        block["class"] = "scroll-frame"
        block.select("code")[0].attrs.update(tabindex="0", lang="en")


def _mark_row_names(table: Tag) -> None:
    """Mark the cells of the first column, which stay in view while the others scroll."""
    covered = 0
    for row in table.select("tr"):
        if not covered:
            first = row.select("th, td")[0]
            covered = int(str(first.get("rowspan", "1")))
            _add_class(first, "row-name")
        covered -= 1


def _add_class(element: Tag, name: str) -> None:
    element["class"] = " ".join([*element.get_attribute_list("class"), name])


def mark_cjk_emphasis(soup: BeautifulSoup) -> None:
    """Chinese and Japanese are stressed by weight. A Latin title among them stays italic."""
    for emphasis in soup.select("em"):
        if any(east_asian_width(character) == "W" for character in emphasis.text):
            emphasis["class"] = "cjk"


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
    for image in soup.select('[srcset^="/"]'):
        choices = str(image["srcset"]).split(", ")
        image["srcset"] = ", ".join(posixpath.relpath(choice, page_url) for choice in choices)
