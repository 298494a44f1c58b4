"""A page's code in another language, from two pieces whose lines are `English => translation`."""

import ast
import json
from collections.abc import Mapping
from typing import Any
from unicodedata import east_asian_width

from sitegen import code_words, names
from sitegen.fidelity import differences
from sitegen.languages import Language
from sitegen.pages import Page, has_tag

ARROW = "=>"
KINDS = ("code", "names")
_LINE_WIDTH = 84
# For a script that draws without the library.
_FONT = """\
import noto_cjk_sans_otc
from matplotlib import font_manager, rcParams

font_manager.fontManager.addfont(noto_cjk_sans_otc.FONT_PATH)
rcParams["font.family"] = ["sans-serif", "{}"]"""


def blank_pieces(page: Page) -> dict[str, str]:
    """The text of each kind of piece that the page has, with nothing after the arrows."""
    keys = {
        "code": [phrase.text for phrase in code_words.page_phrases(page)],
        "names": [*names.own_keys(page), names.OUTPUT] if names.uses_library(page) else [],
    }
    return {kind: "\n".join(f"{key} {ARROW}" for key in keys[kind]) for kind in KINDS if keys[kind]}


def read_lines(text: str) -> dict[str, str]:
    """The lines that have been filled in."""
    lines = (line.partition(ARROW) for line in text.splitlines())
    return {key.strip(): words.strip() for key, _, words in lines if words.strip()}


def line_problems(
    page: Page, kind: str, text: str, english: Language, language: Language
) -> list[str]:
    lines = read_lines(text)
    problems = [
        f"has no {ARROW} in {line!r}" for line in text.splitlines() if line and ARROW not in line
    ]
    if kind == "names":
        return problems + [f"lacks {key!r}" for key in names.own_keys(page) if key not in lines]
    for phrase in code_words.page_phrases(page):
        if not (ours := lines.pop(phrase.text, "")):
            problems.append(f"lacks {phrase.text!r}")
        elif not code_words.keeps_fields(phrase, ours):
            problems.append(f"must keep {' '.join(phrase.fields)} once each in {ours!r}")
        else:
            pair = [" ".join(phrase.split(each)[::2]).lstrip("# ") for each in (phrase.text, ours)]
            found = differences(pair[0], pair[1], english, language)
            problems += [f"{difference} in {ours!r}" for difference in found]
    return problems + [f"has {key!r}, which the English lacks" for key in lines]


def translate_code(page: Page, language: Language, pieces: Mapping[str, str]) -> None:
    """Reword the page's cells, and set the library's language and names after their imports."""
    words, own = (read_lines(pieces.get(kind, "")) for kind in KINDS)
    chosen = names.needed(page, language, own)
    options = _options(language.code, chosen)
    if chosen and page.source.kind == "recipe":
        options = f"# {language.labels['example_names']}\n{options}"
    names.pair_in_prose(page, language, own)
    named, has_options = code_words.named_words(page), names.uses_library(page)
    for cell in page.code_cells:
        if has_tag(cell, "check"):
            cell.source = ""  # Its claims are about the English page.
            continue
        code = code_words.reword(cell.source, named, words)
        is_alone = has_tag(cell, "sklearn") or not has_options
        draws_words = "matplotlib" in code and ast.unparse(ast.parse(code)) != ast.unparse(
            ast.parse(cell.source)
        )
        if "import interp_lib as il" in code:
            code = _after_imports(code, f"\n{options}")
        elif is_alone and draws_words and language.font:
            code = _after_imports(code, _FONT.format(language.font))
        cell.source = code


def _options(lang: str, chosen: Mapping[Any, str]) -> str:
    items = [f"{_literal(key)}: {_literal(name)}" for key, name in chosen.items()]
    listed = f", names={{{', '.join(items)}}}" if items else ""
    if _width(one_line := f'il.options(lang="{lang}"{listed})') <= _LINE_WIDTH:
        return one_line
    lines = [""]
    for item in items:
        if lines[-1] and _width(f"    {lines[-1]} {item},") > _LINE_WIDTH:
            lines.append("")
        lines[-1] += f" {item},"
    body = "".join(f"   {line}\n" for line in lines)
    return f'il.options(lang="{lang}", names={{\n{body}}})'


def _literal(value: str | int) -> str:
    return json.dumps(value, ensure_ascii=False)


def _width(line: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in line)


def _after_imports(code: str, addition: str) -> str:
    imports = [n for n in ast.parse(code).body if isinstance(n, ast.Import | ast.ImportFrom)]
    lines = code.split("\n")
    lines.insert((imports[-1].end_lineno or 0) if imports else 0, addition)
    return "\n".join(lines)
