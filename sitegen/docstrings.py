"""Reshapes what mkdocstrings makes of the library's docstrings, for the API page."""

from bs4 import BeautifulSoup, Tag


def tidy(soup: BeautifulSoup) -> None:
    """The page has its own heading for each function, and docstrings stay English."""
    for fields in soup.select(".doc ul:has(.field-body)"):
        fields.replace_with(_definitions(fields))
    _link_names(soup)
    for heading in soup.select(".doc-heading"):
        heading.decompose()
    for docstring in soup.select(".doc-object"):
        docstring["lang"] = "en"


def _definitions(fields: Tag) -> Tag:
    """Names and meanings alone: mkdocstrings gives `a, b` two entries, both with a's default."""
    names: dict[str, list[str]] = {}
    for item in fields.select(":scope > li"):
        meaning = "".join(map(str, item.select(".doc-md-description")))
        # What a function returns has only a type.
        name = item.select_one(":scope > b > code") or item.select("code")[0]
        names.setdefault(meaning, []).append(f"<code>{name.get_text()}</code>")
    rows = (f"<dt>{', '.join(codes)}</dt><dd>{meaning}</dd>" for meaning, codes in names.items())
    return BeautifulSoup(f"<dl>{''.join(rows)}</dl>", "html.parser")


def _link_names(soup: BeautifulSoup) -> None:
    """Make each mention of a function or a result a link to its section."""
    sections, anchor = {}, ""
    for element in soup.select("h3:not(.doc *), .doc-object:not(.doc *)"):
        if element.name == "h3":
            anchor = f"#{element['id']}"
        else:
            sections[str(element.select(".doc-heading")[0]["id"]).rpartition(".")[2]] = anchor
    for code in soup.select(":is(p, dt) > code"):
        if code.text in sections:
            code.wrap(soup.new_tag("a", href=sections[code.text]))
