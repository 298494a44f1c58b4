"""Makes a piece of text appear exactly as it was typed, in fonts that have its characters."""

import re
import warnings
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from matplotlib import font_manager, rcParams
from matplotlib.textpath import text_to_path

from interp_lib.messages.current import MATH, wording

FONT_HINT = (
    "No installed font has all the characters of {!r}, so some are drawn as boxes. For Chinese, "
    "Japanese or Korean, run `pip install noto-cjk-sans-otc` and restart Python. For another "
    'script, add a font that has it to matplotlib.rcParams["font.family"].'
)
_hinted: WeakSet[Any] = WeakSet()
_added: WeakKeyDictionary[Any, list[str]] = WeakKeyDictionary()
_default_fallbacks: list[str] = []
CHINESE = (
    "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB",
    "Microsoft YaHei", "SimHei", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei",
)  # fmt: skip
JAPANESE = (
    "Noto Sans CJK JP", "Noto Sans JP", "Source Han Sans JP", "Hiragino Sans", "Yu Gothic",
    "Meiryo", "MS Gothic", "IPAexGothic", "IPAGothic", "TakaoGothic",
)  # fmt: skip
SERIFS = {
    CHINESE: ("Noto Serif CJK SC", "Noto Serif SC", "Source Han Serif SC", "Songti SC", "SimSun"),
    JAPANESE: (
        "Noto Serif CJK JP", "Noto Serif JP", "Source Han Serif JP", "Hiragino Mincho ProN",
        "Yu Mincho", "MS Mincho", "IPAexMincho",
    ),
}  # fmt: skip
OTHERS = ("Malgun Gothic", "Apple SD Gothic Neo", "Arial Unicode MS", "Droid Sans Fallback")
# It draws a box for any character. Naming it spares the user a warning for each.
BOXES = "Last Resort High-Efficiency"


def literal(*texts: Any) -> None:
    """Make Text artists show their strings as typed, with mathematics only between MATH marks."""
    for text in texts:
        words = text.get_text()
        text.set(parse_math=MATH in words, usetex=False, text=_with_dollars(words))
        plain, families = words.replace(MATH, ""), _own_families(text)
        added, is_enough = ([], True) if plain.isascii() else _fallback_fonts(plain, families)
        text.set_fontfamily(families)
        if added:
            _added[text] = added
            # Mathematics is set in the first family alone, and a fallback often has one weight.
            families = added + families if MATH in words else families + added
            text.set(fontfamily=families, fontweight="normal")
        if not is_enough and text.figure not in _hinted:
            _hinted.add(text.figure)
            warnings.warn(FONT_HINT.format(plain), stacklevel=2)


def set_default_fallback(sample: str) -> None:
    """Let matplotlib draw text like this anywhere, in place of what was last added for that."""
    own = [family for family in rcParams["font.family"] if family not in _default_fallbacks]
    _default_fallbacks[:] = [name for name in _fallback_fonts(sample, own)[0] if name != BOXES]
    rcParams["font.family"] = own + _default_fallbacks


def _own_families(text: Any) -> list[str]:
    """Those of the user. Fallbacks are chosen anew for each text, in its own language."""
    ours = [*_default_fallbacks, *_added.get(text, ())]
    return [family for family in text.get_fontfamily() if family not in ours] or ["sans-serif"]


def length(words: str, like: Any) -> float:
    """The longest line in points, in the font of this Text artist, whatever will draw it."""
    font = like.get_fontproperties().copy()
    font.set_size(10)
    return max(_length(line, font) for line in words.split("\n")) * like.get_fontsize() / 10


@lru_cache(4096)
def _length(line: str, font: Any) -> float:
    size = text_to_path.get_text_width_height_descent(_with_dollars(line), font, MATH in line)
    # Glyphs are a little wider at low resolutions.
    return 1.04 * size[0]


def _with_dollars(words: str) -> str:
    return words.replace("$", r"\$").replace(MATH, "$") if MATH in words else words


def _fallback_fonts(text: str, families: list[str]) -> tuple[list[str], bool]:
    """The families to add so that the text can be drawn, and whether they are enough."""
    lacking = {ord(character) for character in text if character.isprintable()}
    for family in families:
        lacking -= _characters(_file_of(family))
    # The two languages share characters, but draw them differently.
    is_japanese = wording().lang == "ja" or any(0x3040 <= code <= 0x30FF for code in lacking)
    first, second = (JAPANESE, CHINESE) if is_japanese else (CHINESE, JAPANESE)
    serifs = SERIFS[first] if re.search("(?<!sans.)serif|times", families[0].lower()) else ()
    added = []
    for family in serifs + first + second + OTHERS:
        if lacking and family in _installed() and lacking & _characters(_file_of(family)):
            added.append(family)
            lacking -= _characters(_file_of(family))
    if lacking and BOXES in _installed():
        added.append(BOXES)
    return added, not lacking


@cache
def _installed() -> frozenset[str]:
    manager = font_manager.fontManager
    has_noto = any(font.name == JAPANESE[0] for font in manager.ttflist)
    if not has_noto and find_spec("noto_cjk_sans_otc"):
        manager.addfont(str(import_module("noto_cjk_sans_otc").FONT_PATH))
    return frozenset(font.name for font in manager.ttflist)


def _file_of(family: str) -> Any:
    return font_manager.findfont(font_manager.FontProperties(family=[family]))


@cache
def _characters(path: Any) -> frozenset[int]:
    return frozenset(font_manager.get_font(path).get_charmap())
