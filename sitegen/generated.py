"""The parts of reference pages that the build writes, such as `{{ gallery }}`."""

import re
from html import escape

from sitegen import prose
from sitegen.edition import Edition
from sitegen.install import install_command
from sitegen.languages import Language, read_languages
from sitegen.outputs import thumbnail_html
from sitegen.pages import Page


def expand(edition: Edition, page: Page, block: str) -> str:
    """The Markdown for a block that is the same in every language."""
    match block.split():
        case ["{{", "gallery", "}}"]:
            return _gallery(edition)
        case ["{{", "tutorials", "}}"]:
            return _cards(edition, edition.of_kind("tutorial"), "numbered")
        case ["{{", "glossary", "}}"]:
            return _glossary(edition)
        case ["{{", "install", "}}"]:
            return f"```bash\n{install_command(edition, page)}\n```"
        case [":::", name]:
            return _recipes_using(edition, name)
    return block


def _cards(edition: Edition, pages: list[Page], style: str = "") -> str:
    items = "".join(
        f'<li><a href="{edition.url(page)}">'
        f'<span class="thumbnail">{thumbnail_html(edition, page)}</span>'
        f'<span class="caption">{escape(page.title)}</span></a></li>'
        for page in pages
    )
    return f'<ul class="cards {style}">{items}</ul>'


def _gallery(edition: Edition) -> str:
    return "\n\n".join(
        f'<h2 id="{group}" class="generated">{escape(edition.language.groups[group])}</h2>\n\n'
        + _cards(edition, pages)
        for group, pages in edition.recipe_groups().items()
    )


def _recipes_using(edition: Edition, name: str) -> str:
    call = re.compile(rf"\bil\.{re.escape(name.removeprefix('interp_lib.'))}\(")
    recipes = [page for group in edition.recipe_groups().values() for page in group]
    # In English, since every translated script calls `il.options`.
    english = {page.source: page for page in edition.originals}
    using = [page for page in recipes if call.search(english[page.source].code_cells[0].source)]
    # Nearly every recipe loads a data set, so those lists would say nothing.
    if not using or ".datasets." in name:
        return ""
    label = escape(edition.language.labels["used_in"])
    return f'<p class="eyebrow">{label}</p>\n\n{_cards(edition, using, "small")}'


def _glossary(edition: Edition) -> str:
    """The reader's term and its meaning, then the term in each other language."""
    own = edition.language
    others = [other for other in read_languages(edition.root).values() if other.code != own.code]
    names = "".join(f'<th lang="{language.code}">{language.name}</th>' for language in others)
    head = f"<tr><th>{own.name}</th><th>{own.labels['meaning']}</th>{names}</tr>"
    body = "".join(
        f'<tr id="{prose.anchor(key)}">{_term(own, key)}<td>{escape(entry["meaning"])}</td>'
        f"{''.join(_term(language, key) for language in others)}</tr>"
        for key, entry in own.terms.items()
    )
    return f'<div class="glossary"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'


def _term(language: Language, key: str) -> str:
    return f'<td lang="{language.code}">{escape(language.terms[key].get("term", key))}</td>'
