"""The entries of "Coming from other libraries", so that a test runs the page's own code."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import interp_lib as il

TEXT = (Path(__file__).parents[2] / "docs/en/coming-from.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", TEXT, re.MULTILINE | re.DOTALL))


@dataclass(frozen=True)
class Row:
    """The pieces of code in the two cells of a table's row."""

    theirs: list[str]
    ours: list[str]


class Section:
    """One library's rows, differences and remarks, and which of them have no test yet."""

    def __init__(self, title):
        lines = re.sub(r"(?s)```.*?```", "", SECTIONS[title]).splitlines()
        is_frame = re.compile(r"\| You wrote|\|---|.*:$|$").match
        self.entries = [line for line in lines if not is_frame(line)]
        self.untested = set(self.entries)

    def row(self, start):
        """Hand a test the row that starts so, as `row`."""
        cells = self._claimed(f"| {start}").split(" | ")
        row = Row(*(re.findall("`(.*?)`", cell) for cell in cells))
        return pytest.mark.parametrize("row", [row], ids=["page"])

    def says(self, start):
        """Mark the test of the difference or the remark that starts so."""
        self._claimed(start)
        return lambda test: test

    def _claimed(self, start):
        found = [entry for entry in self.entries if entry.removeprefix("- **").startswith(start)]
        assert len(found) == 1, f"{len(found)} entries start with {start}"
        self.untested -= set(found)
        return found[0]


def value(code, **names):
    return eval(code, {"il": il, "np": np, **names})


def options(code, **names):
    """Keyword arguments, from code such as `grid=20`."""
    return value(f"dict({code})", **names)


def assert_close(first, second, atol=1e-6):
    np.testing.assert_allclose(first, second, rtol=0, atol=atol)
