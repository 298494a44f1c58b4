"""A translation is a list of pieces, each stamped with the hash of its English."""

import hashlib
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any

from sitegen import BuildError, code_translation, docstrings, read_source
from sitegen.fidelity import differences
from sitegen.languages import Language
from sitegen.pages import Page, find_sources

_MARKER = re.compile(
    r"^<!-- (description|keywords|text|docstring|alt|code|names)(?: (\w+))? -->[ \t]*$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Piece:
    kind: str
    stamp: str | None
    text: str

    def __str__(self) -> str:
        return f"{self.kind} {' '.join(self.text.split())[:50]!r}"


def english_pieces(page: Page) -> list[Piece]:
    prose: list[tuple[str, str]] = []
    for kind, holder, key in _slots(page):
        # What several docstrings say alike, such as "Returns:", is translated once.
        if kind != docstrings.KIND or (kind, holder[key]) not in prose:
            prose.append((kind, holder[key]))
    code = code_translation.blank_pieces(page).items()
    return [Piece(kind, _hash(text), text) for kind, text in [*prose, *code]]


def read_pieces(path: Path) -> list[Piece]:
    before, *parts = _MARKER.split(read_source(path))
    if before.strip():
        raise BuildError(f"{path}: a translation must start with a marker: <!-- description -->")
    triples = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return [Piece(kind, stamp, text.strip()) for kind, stamp, text in triples]


def format_pieces(pieces: list[Piece]) -> str:
    return "\n".join(
        f"<!-- {' '.join(filter(None, [piece.kind, piece.stamp]))} -->\n{piece.text}\n"
        for piece in pieces
    )


def stamp(page: Page, language: Language) -> None:
    """Give each unstamped piece the hash of its English. A stale stamp stays stale."""
    path = page.source.translation(language.code)
    if not path.exists():
        return
    stamped = []
    for number, (theirs, ours) in enumerate(
        zip_longest(english_pieces(page), read_pieces(path)), 1
    ):
        if not theirs or not ours or theirs.kind != ours.kind:
            raise BuildError(
                f"{path.relative_to(page.source.root)}: piece {number} is {ours or 'absent'}, "
                f"but in English it is {theirs or 'absent'}. Compare with `python -m sitegen "
                f"pieces {page.source.name}`."
            )
        stamped.append(replace(ours, stamp=ours.stamp or theirs.stamp))
    path.write_text(format_pieces(stamped), "utf-8")


def translation_problems(page: Page, english: Language, language: Language) -> list[str]:
    path = page.source.translation(language.code)
    where = path.relative_to(page.source.root).as_posix()
    if not path.exists():
        return [f"{where}: missing: the whole page"]
    theirs, ours = english_pieces(page), read_pieces(path)
    matcher = SequenceMatcher(None, [p.stamp for p in theirs], [p.stamp for p in ours], False)
    return [
        f"{where}: {problem}"
        for _, start, stop, our_start, our_stop in matcher.get_opcodes()
        for pair in zip_longest(theirs[start:stop], ours[our_start:our_stop])
        for problem in _piece_problems(page, pair[0], pair[1], english, language)
    ]


def orphaned_files(root: Path, language: Language) -> list[str]:
    expected = {source.translation(language.code) for source in find_sources(root)}
    folders = [root / "docs" / language.code, root / "tutorials" / "translations" / language.code]
    found = {path for folder in folders for path in folder.rglob("*.md")}
    return [
        f"{path.relative_to(root).as_posix()}: orphaned: there is no such English page"
        for path in sorted(found - expected)
    ]


def translate(page: Page, language: Language) -> Page:
    """The page's prose and code, translated. In a draft, what is missing stays English."""
    path = page.source.translation(language.code)
    translated = replace(page, cells=deepcopy(page.cells), lang=language.code)
    if path == page.source.path:
        return translated
    pieces = read_pieces(path) if path.exists() else []
    for kind, holder, key in _slots(translated):
        wanted = _hash(holder[key])
        if piece := next((piece for piece in pieces if piece.stamp == wanted), None):
            holder[key] = piece.text
            if kind != docstrings.KIND:
                pieces.remove(piece)
    # Each line of these quotes its English, so it can be tried out before it is stamped.
    lines = {piece.kind: piece.text for piece in pieces if piece.kind in code_translation.KINDS}
    code_translation.translate_code(translated, language, lines)
    return translated


def _piece_problems(
    page: Page, theirs: Piece | None, ours: Piece | None, english: Language, language: Language
) -> list[str]:
    if theirs is None:
        return [f"orphaned: {ours}"]
    if ours is None or not ours.text:
        return [f"missing: {theirs}"]
    if ours.stamp != theirs.stamp:
        return [f"stale ({ours.stamp}): {theirs}" if ours.stamp else f"not stamped: {theirs}"]
    if ours.kind in code_translation.KINDS:
        found = code_translation.line_problems(page, ours.kind, ours.text, english, language)
        return [f"{ours.kind} {problem}" for problem in found]
    found = differences(theirs.text, ours.text, english, language)
    if ours.kind == docstrings.KIND:
        found += docstrings.differences(theirs.text, ours.text)
    return [f"{theirs} {difference}" for difference in found]


def _slots(page: Page) -> Iterator[tuple[str, Any, str | int]]:
    """Each place in the page that holds prose: its kind, its container and its key there."""
    for kind in ("description", "keywords"):
        if kind in page.options:
            yield kind, page.options, kind
    for cell in page.cells:
        if cell.cell_type == "markdown":
            yield cell.get("kind", "text"), cell, "source"
        for index in range(len(cell.metadata.get("alt", []))):
            yield "alt", cell.metadata.alt, index


def _hash(text: str) -> str:
    # Wrapping the lines anew changes no meaning.
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]
