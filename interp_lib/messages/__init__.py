"""Words that results display. Each language is one TOML file in this folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from interp_lib.inputs.checks import check_choice


@cache
def messages(section: str, lang: str = "en") -> dict[str, Any]:
    """One section's format strings, by key."""
    files = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
    check_choice("lang", lang, sorted(files))
    return tomllib.loads(files[lang].read_text("utf-8"))[section]
