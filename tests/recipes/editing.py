"""Edit a recipe's own script as a reader would, and run it."""

import re
from pathlib import Path
from unittest.mock import patch

from sitegen.pages import find_sources, read_page

ROOT = Path(__file__).parents[2]


def script_of(recipe):
    [source] = find_sources(ROOT, [recipe])
    return read_page(source).code_cells[0].source


def replaced(script, pattern, text):
    """The pattern must be there, so that a test cannot outlive the line that it changes."""
    script, count = re.subn(pattern, lambda _: text, script, flags=re.MULTILINE)
    assert count == 1, f"{pattern} is in the script {count} times"
    return script


def run(script, **names):
    """The names that the script leaves behind."""
    with patch("matplotlib.pyplot.show"):
        exec(script, names)
    return names
