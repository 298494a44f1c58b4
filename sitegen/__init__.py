"""Builds the site: read the pages, run their code, translate their prose, hand them to MkDocs."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class BuildError(Exception):
    """A fault in the sources, worded for their author and shown without a traceback."""


def read_source(path: Path) -> str:
    """An author's file. Some editors start UTF-8 with a byte-order mark."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BuildError(f"{path}: save this file as UTF-8 ({error}).") from None


def raise_any(problems: list[str]) -> None:
    """Report all the problems at once, so that one round of edits can mend them."""
    if problems:
        raise BuildError("\n".join(problems))
