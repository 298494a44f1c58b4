"""The commands that an author runs on single pages."""

from base64 import b64decode
from dataclasses import replace
from pathlib import Path

from sitegen import code_translation, execute, raise_any, translations
from sitegen.form import executed_problems
from sitegen.kernel import is_figure, output_text
from sitegen.languages import ENGLISH, choose_languages, read_languages
from sitegen.pages import Page, find_sources, has_tag, read_page


def run_pages(root: Path, names: list[str], out: Path, codes: list[str] | None = None) -> None:
    english = read_languages(root)[ENGLISH]
    languages = choose_languages(root, codes or [ENGLISH])
    out.mkdir(parents=True, exist_ok=True)
    problems = []
    for source in find_sources(root, names):
        original = read_page(source)
        pages = [execute.run(translations.translate(original, each)) for each in languages]
        for page in pages:
            _dump(page, out)
        problems += executed_problems(pages, english)
    raise_any(problems)


def _dump(page: Page, out: Path) -> None:
    name = page.source.name if page.lang == ENGLISH else f"{page.source.name}.{page.lang}"
    for old in out.glob(f"{name}-*.png"):
        old.unlink()
    lines = ["This page used simulated data."] if page.simulated else []
    for number, cell in enumerate(page.cells, 1):
        if not cell.get("outputs") or has_tag(cell, "still"):
            continue
        lines.append(f"--- {page.locate(cell)}")
        for index, output in enumerate(cell.outputs, 1):
            if is_figure(output):
                path = out / f"{name}-{number:02}-{index}.png"
                path.write_bytes(b64decode(output.data["image/png"]))
                lines.append(str(path))
            else:
                lines.append(output_text(output))
    (out / f"{name}.txt").write_text("\n".join(lines), "utf-8")
    print("\n".join(lines))


def print_pieces(root: Path, names: list[str], *, only_code: bool = False) -> None:
    for source in find_sources(root, names):
        pieces = translations.english_pieces(read_page(source))
        if only_code:
            pieces = [piece for piece in pieces if piece.kind in code_translation.KINDS]
        print(f"===== {source.translation('<lang>').relative_to(root).as_posix()}")
        print(translations.format_pieces([replace(piece, stamp=None) for piece in pieces]))


def check_translations(
    root: Path, names: list[str], codes: list[str] | None = None, *, stamp: bool = False
) -> None:
    english = read_languages(root)[ENGLISH]
    others = [language for language in choose_languages(root, codes) if language.code != ENGLISH]
    pages = [read_page(source) for source in find_sources(root, names)]
    problems = []
    for language in others:
        for page in pages:
            if stamp:
                translations.stamp(page, language)
            problems += translations.translation_problems(page, english, language)
        if not names:
            problems += translations.orphaned_files(root, language)
    raise_any(problems)
    print(f"The translations of {len(pages)} page(s) are up to date.")
