"""Builds the site: read the pages, run their code, translate their prose, hand them to MkDocs."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class BuildError(Exception):
    """A fault in the sources, worded for their author and shown without a traceback."""


def raise_any(problems: list[str]) -> None:
    """Report all the problems at once, so that one round of edits can mend them."""
    if problems:
        raise BuildError("\n".join(problems))
