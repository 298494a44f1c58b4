"""The display names that a translated page needs, and their first mention in its prose."""

import re
from collections.abc import Mapping
from typing import Any

from sitegen.languages import Language
from sitegen.pages import Page, has_tag

OUTPUT = "output"
# These show only the columns that they are given.
_OF_CHOSEN_COLUMNS = {"partial_dependence", "ice", "ale"}
_WITHOUT_LEVELS = re.compile("importance|correlation|dependence$(?<!partial_dependence)")
_MENTION = re.compile(r"^```.*?^```|^#[^\n]*|`([^`\n]+)`", re.DOTALL | re.MULTILINE)
_UNIT = re.compile(r"\s*[（(][^（(]*[）)]$")


def uses_library(page: Page) -> bool:
    return "import interp_lib as il" in _code(page)


def own_keys(page: Page) -> list[str]:
    """What the page's translation names, because no data set does."""
    return [name for cell in page.cells for name in cell.metadata.get("names", [])]


def needed(page: Page, language: Language, own: Mapping[str, str]) -> dict[Any, str]:
    """The names of the page's data sets that its calls can show, and then its own."""
    code = _code(page)
    calls = set(re.findall(r"\bil\.(\w+)\(", code))
    shows_levels = not all(map(_WITHOUT_LEVELS.search, calls))
    names: dict[Any, str] = {}
    for data in _data_sets(page, language):
        for column, name in data["columns"].items():
            if f'"{column}"' in code or calls - _OF_CHOSEN_COLUMNS:
                names[column] = name
                names |= data.get("levels", {}).get(column, {}) if shows_levels else {}
        names |= _classes(data.get("classes", {}), code) if shows_levels else {}
    if page.source.kind == "recipe":
        # It gets copied onto other data, whose classes 0 and 1 mean something else.
        names = {key: name for key, name in names.items() if not isinstance(key, int)}
    return names | {int(key) if key.isdecimal() else key: name for key, name in own.items()}


def pair_in_prose(page: Page, language: Language, own: Mapping[str, str]) -> None:
    """Put each column's name after its first mention as code, unless the sentence has it."""
    columns = {k: v for data in _data_sets(page, language) for k, v in data["columns"].items()}
    waiting = {key: name for key, name in {**columns, **own}.items() if key != OUTPUT}

    def pair(match: re.Match[str]) -> str:
        name = _UNIT.sub("", waiting.pop(match[1], ""))
        before = re.split("[。\n]", match.string[: match.start()])[-1]
        after = re.split("[。\n]", match.string[match.end() :])[0]
        is_glossed = before.endswith(("（", "(")) or after.startswith(("（", "("))
        if is_glossed or name in before + match[0] + after:
            return match[0]
        return f"{match[0]}（{name}）"

    for cell in page.cells:
        if cell.cell_type == "markdown":
            # A full-width bracket brings its own space.
            cell.source = re.sub(
                r"(`（[^（）\n]+）) (?!\|)", r"\1", _MENTION.sub(pair, cell.source)
            )


def _classes(classes: dict[Any, str], code: str) -> dict[Any, str]:
    """A data set's numbered classes, unless the page spells them out."""
    numbered = {key: name for key, name in classes.items() if isinstance(key, int)}
    spelled = {key: name for key, name in classes.items() if key not in numbered}
    return spelled if any(f'"{key}"' in code for key in spelled) else numbered or spelled


def _data_sets(page: Page, language: Language) -> list[dict[str, Any]]:
    used = dict.fromkeys(re.findall(r"\bload_(\w+)\(", _code(page)))
    return [language.data_sets[name] for name in used if name in language.data_sets]


def _code(page: Page) -> str:
    return "\n".join(c.source for c in page.code_cells if not has_tag(c, "check", "sklearn"))
