"""Find a font for the characters that matplotlib's own lacks, such as Chinese and Japanese."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from matplotlib import font_manager

CHINESE = (
    "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB",
    "Microsoft YaHei", "SimHei", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei",
)  # fmt: skip
JAPANESE = (
    "Noto Sans CJK JP", "Noto Sans JP", "Source Han Sans JP", "Hiragino Sans", "Yu Gothic",
    "Meiryo", "MS Gothic", "IPAexGothic", "IPAGothic", "TakaoGothic",
)  # fmt: skip
OTHERS = ("Malgun Gothic", "Apple SD Gothic Neo", "Arial Unicode MS", "Droid Sans Fallback")
# It draws a box for any character. Naming it spares the user a warning for each.
BOXES = "Last Resort High-Efficiency"


def fallbacks(text: str, families: list[str]) -> tuple[list[str], bool]:
    """The families to add so that the text can be drawn, and whether they are enough."""
    lacking = {ord(character) for character in text if character.isprintable()}
    for family in families:
        lacking -= _characters(family)
    has_kana = any(0x3040 <= code <= 0x30FF for code in lacking)
    added = []
    for family in (JAPANESE + CHINESE if has_kana else CHINESE + JAPANESE) + OTHERS:
        if lacking and family in _installed() and lacking & _characters(family):
            added.append(family)
            lacking -= _characters(family)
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


@cache
def _characters(family: str) -> frozenset[int]:
    path = font_manager.findfont(font_manager.FontProperties(family=[family]))
    return frozenset(font_manager.get_font(path).get_charmap())
