"""Words and numbers on a figure. Users' words appear exactly as they were typed."""

import re
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from importlib import import_module
from importlib.util import find_spec
from typing import Any
from unicodedata import east_asian_width
from weakref import WeakSet

import numpy as np
import pandas as pd
from matplotlib import dates, font_manager

from interp_lib.plots.style import INK, LABEL_SIZE, MUTED, RULE, SMALL_SIZE, TITLE_SIZE

FONT_HINT = (
    "No installed font has all the characters of {!r}, so some are drawn as boxes. For Chinese, "
    "Japanese or Korean, run `pip install noto-cjk-sans-otc` and restart Python. For another "
    'script, add a font that has it to matplotlib.rcParams["font.family"].'
)
_hinted: WeakSet[Any] = WeakSet()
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
LETTERS_PER_INCH, LINES_PER_INCH = 12.5, 5.5


def literal(*texts: Any) -> None:
    """Make Text artists show their strings as typed: no mathematics, and a font that fits."""
    for text in texts:
        text.set(parse_math=False, usetex=False)
        if text.get_text().isascii():
            continue
        families = [family for family in text.get_fontfamily() if family != BOXES]
        added, is_enough = _fallback_fonts(text.get_text(), families)
        if added:
            # A fallback font often comes in one weight only.
            text.set(fontfamily=families + added, fontweight="normal")
        if not is_enough and text.figure not in _hinted:
            _hinted.add(text.figure)
            warnings.warn(FONT_HINT.format(text.get_text()), stacklevel=2)


def label(ax: Any, *, x: Any = None, y: Any = None, z: Any = None, title: Any = None) -> None:
    """Set those of the axis labels and the title that are given."""
    for name, words in {"x": x, "y": y, "z": z}.items():
        if words is not None:
            setter = getattr(ax, f"set_{name}label")
            literal(setter(str(words), color=INK, fontsize=LABEL_SIZE))
    if title is not None:
        literal(ax.set_title(str(title), loc="left", color=INK, fontsize=TITLE_SIZE))


def ticks(axis: Any, positions: Any, labels: Iterable[Any], **style: Any) -> None:
    """Name these positions of `ax.xaxis` or `ax.yaxis`."""
    axis.set_ticks(positions, [str(words) for words in labels], **style)
    literal(*(text for tick in axis.get_major_ticks() for text in (tick.label1, tick.label2)))


def name_rows(ax: Any, names: Sequence[str]) -> None:
    """The frame of every plot with a named row for each item, the first at the top."""
    ticks(ax.yaxis, range(len(names)), names)
    ax.tick_params(axis="y", length=0, labelcolor=INK)
    ax.spines["left"].set_visible(False)
    ax.set_ylim(len(names) - 0.4, -0.6)


def write(ax: Any, x: float, y: float, words: Any, **style: Any) -> Any:
    """`ax.text`, small and literal."""
    text = ax.text(x, y, str(words), **{"color": INK, "fontsize": SMALL_SIZE} | style)
    literal(text)
    return text


def legend(
    owner: Any, handles: Sequence[Any], labels: Iterable[Any], *, title: Any = None, **style: Any
) -> Any:
    """A legend on an Axes or a figure, which also keeps labels that start with an underscore."""
    look = {"fontsize": SMALL_SIZE, "title_fontsize": SMALL_SIZE, "labelcolor": INK}
    look |= {"edgecolor": "none", "framealpha": 0.85, "alignment": "left"}
    title = None if title is None else str(title)
    box = owner.legend(handles, ["-"] * len(handles), title=title, **look | style)
    for text, words in zip(box.get_texts(), labels, strict=True):
        text.set_text(str(words))
    box.get_title().set_color(MUTED)
    literal(box.get_title(), *box.get_texts())
    return box


def colorbar(mappable: Any, ax: Any, words: Any, **style: Any) -> Any:
    """A labelled colour bar beside one Axes or an array of them."""
    figure = (ax.flat[0] if hasattr(ax, "flat") else ax).figure
    bar = figure.colorbar(mappable, ax=ax, **{"aspect": 28, "pad": 0.025} | style)
    bar.outline.set_visible(False)
    bar.ax.tick_params(color=RULE, labelcolor=MUTED, labelsize=SMALL_SIZE)
    label(bar.ax, **{"y" if bar.orientation == "vertical" else "x": words})
    return bar


def footnote(panels: Any, lines: list[str], colour: str = MUTED) -> None:
    """Small print under the panel at the bottom left."""
    ax = min(np.ravel(panels), key=lambda panel: (round(panel.get_position().y0, 2), panel.bbox.x0))
    earlier = [note.get_text() for note in ax.texts if note.get_gid() == "footnote"]
    if not (lines := [line for line in lines if line not in "\n".join(earlier)]):
        return
    look = {"va": "top", "color": colour, "fontsize": 8, "gid": "footnote"}
    anchor = "axes fraction" if ax.name == "3d" else ("axes fraction", ax.xaxis.label)
    # Blank lines keep this below the notes of other results on the same Axes.
    above = [note.count("\n") + 1 for note in earlier]
    words = "\n" * max(above, default=0) + "\n".join(lines)
    place = {"xytext": (0, -4), "xycoords": anchor, "textcoords": "offset points"}
    literal(ax.annotate(words, (0, 0), annotation_clip=False, **place, **look))


def width(words: str) -> int:
    """The length in Latin letters. A Chinese or Japanese character takes the room of two."""
    return len(words) + sum(east_asian_width(character) in "WF" for character in words)


def shorten(name: Any, most: int = 30) -> str:
    """One line of at most this width. The middle goes, since names often differ at the end."""
    words = str(name).replace("\n", " ")
    if width(words) <= most:
        return words
    tail = _start(words[::-1], (most - 1) // 3)[::-1]
    return f"{_start(words, most - 1 - width(tail))}…{tail}"


def wrap(name: Any, most: int = 30, lines: int = 3) -> str:
    """Lines of at most this width, broken between words if possible. The last is shortened."""
    words = str(name)
    if width(words) <= most:
        return words
    if lines == 1:
        return shorten(words, most)
    line = _start(words, most)
    gap = max((mark.end() for mark in re.finditer(r"[ _/]|\w-", line)), default=0)
    if words[len(line)] != " " and gap > len(line) // 3:
        line = line[:gap]
    return f"{line.rstrip()}\n{wrap(words[len(line) :].lstrip(), most, lines - 1)}"


def for_plotly(name: Any) -> str:
    """Text that plotly reads neither as HTML, nor as LaTeX, nor as a template."""
    entities = {ord("$"): "&#36;", ord("%"): "&#37;", ord("\n"): "<br>"}
    return escape(str(name), quote=False).translate(entities)


def _start(words: str, most: int) -> str:
    start = words[:most]
    while width(start) > most and len(start) > 1:
        start = start[:-1]
    return start


def _fallback_fonts(text: str, families: list[str]) -> tuple[list[str], bool]:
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


def value_name(value: Any, digits: int = 4) -> str:
    if pd.isna(value) is True:
        return "missing"
    if isinstance(value, float | np.floating):
        value = float(value)
        is_whole = abs(value) < 1e12 and (abs(value) >= 10**digits or value == round(value))
        return tick_name(round(value) if is_whole else float(f"{value:.{digits}g}"))
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)


def value_names(values: list[Any]) -> list[str]:
    """With the fewest digits that tell the values apart."""
    for digits in (3, 4, 6, 9, 12):
        names = [value_name(value, digits) for value in values]
        if len(set(names)) == len(names):
            break
    return names


def tick_name(value: float, _position: Any = None) -> str:
    size = abs(value)
    if 1e6 <= size < 1e12 and value % 1e4 == 0:
        return f"{tick_name(value / 1e6)}M"
    return f"{value + 0.0:{',' if size >= 1e4 else ''}.12g}".replace("-", "−")


def date_names(days: np.ndarray, zone: Any) -> list[str]:
    moments = dates.num2date(days, zone)
    if any(moment.hour or moment.minute or moment.second for moment in moments):
        form = "%H:%M:%S\n%d %b" if any(moment.second for moment in moments) else "%H:%M\n%d %b"
    elif any(moment.day > 1 for moment in moments):
        form = "%d %b\n%Y"
    else:
        form = "%b\n%Y" if any(moment.month > 1 for moment in moments) else "%Y"
    return [moment.strftime(form) for moment in moments]


def name_levels(axis: Any, positions: np.ndarray, labels: list[str], inches: float) -> None:
    """Names across the bottom are wrapped, or turned if that is not enough."""
    most = int(inches * LETTERS_PER_INCH / len(labels))
    longest = max(width(word) for words in labels for word in words.split() or [""])
    style: dict[str, Any] = {}
    if axis.axis_name == "y":
        labels = [shorten(words, 22) for words in labels]
    elif longest <= most + (1 if most >= 6 else -1) or most >= 12:
        labels = [wrap(words, max(most, min(longest, most + 1), 2)) for words in labels]
        style = {"rotation": 0, "ha": "center", "va": "top"}
    else:
        labels = [shorten(words, 20 if inches > 3 else 12) for words in labels]
        style = {"rotation": 90, "va": "center"} if most < 4 else {"rotation": 40, "va": "top"}
        style |= {"rotation_mode": "anchor", "ha": "right"}
    ticks(axis, positions, labels, **style)
