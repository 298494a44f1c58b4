"""Put users' words on a figure exactly as they were typed."""

import warnings
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any
from unicodedata import east_asian_width
from weakref import WeakSet

from interp_lib.plots import fonts
from interp_lib.plots.style import INK, LABEL_SIZE, MUTED, RULE, SMALL_SIZE, TITLE_SIZE

FONT_HINT = (
    "No installed font has all the characters of {!r}, so some are drawn as boxes. For Chinese, "
    "Japanese or Korean, run `pip install noto-cjk-sans-otc` and restart Python. For another "
    'script, add a font that has it to matplotlib.rcParams["font.family"].'
)
_hinted: WeakSet[Any] = WeakSet()


def literal(*texts: Any) -> None:
    """Make Text artists show their strings as typed: no mathematics, and a font that fits."""
    for text in texts:
        text.set(parse_math=False, usetex=False)
        if text.get_text().isascii():
            continue
        families = [family for family in text.get_fontfamily() if family != fonts.BOXES]
        added, is_enough = fonts.fallbacks(text.get_text(), families)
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
    gap = max(line.rfind(mark) for mark in " _-/") + 1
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
