"""Words and numbers for a figure, as strings: shortened, wrapped and rounded."""

import re
from html import escape
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib import dates, ticker

from interp_lib.messages import level_name, say
from interp_lib.messages.current import MATH

_WIDE, _OPENS, _CLOSES = "[\u3000-\u9fff\uff00-\uffef]", "（「“", "、。，：；）」”ー～〜"
# A line may end after each of these. CJK breaks anywhere but next to the inside of punctuation.
_BREAK = re.compile(
    rf"[ _/]|\w-(?=\w)|(?:{_WIDE}|.(?={_WIDE}))(?<![{_OPENS}])(?![^（]{{0,5}}）)(?![{_CLOSES}])"
)
# The best places for one break: at a product or a sum, a comma, a last bracket, a comparison.
_JOINTS = (
    r" (?=[×+] )",
    "(?<=[、，。])",
    r"(?: (?=\()|(?=（))(?=[^=×]*[)）]$)",
    r" (?=[=<>≤≥!∈∉]=? )",
)
_ENDING = re.compile(r"([=<>≤≥]=? )?[−\d][\d.,]*$|[(（][^(（]*[)）]$")


def width(words: str) -> int:
    """The length in Latin letters. A Chinese or Japanese character takes the room of two."""
    return len(words) + sum(east_asian_width(character) in "WF" for character in words)


def shorten(name: Any, most: int = 40) -> str:
    """One line of at most this width. The middle goes, since names often differ at the end."""
    words = str(name).replace("\n", " ")
    if width(words) <= most or MATH in words:
        return words
    tail = _start(words[::-1], (most - 1) // 3)[::-1]
    # Part of a number or of a unit would read as another one.
    if (whole := _ENDING.search(words)) and width(tail) < width(whole[0]) <= most - 4:
        tail = whole[0]
    start = re.sub(r"[\d.,]+$", "", _start(words, most - 1 - width(tail)))
    return f"{start}…{tail}"


def wrap(name: Any, most: int = 30, lines: int = 3) -> str:
    """Lines of at most this width, broken between words if possible. The last is shortened."""
    words = str(name)
    if width(words) <= most:
        return words
    if lines == 1:
        return shorten(words, most)
    end = len(_start(words, most))
    gaps = [gap.end() for gap in _BREAK.finditer(words[: end + 2]) if gap.end() <= end]
    if words[end] != " " and gaps and gaps[-1] > end // 3:
        end = gaps[-1]
    if words[:end].count(MATH) % 2:
        end = words.rindex(MATH, 0, end) or words.index(MATH, end) + 1
    return f"{words[:end].rstrip()}\n{wrap(words[end:].lstrip(), most, lines - 1)}".rstrip()


def balanced(words: str, most: int, lines: int) -> str:
    """Wrapped into as few lines, but at a joint or else to similar lengths."""
    plain = wrap(words, most, lines)
    if plain == words or lines == 1:
        return plain
    for joint in _JOINTS:
        halves = re.split(joint, words, maxsplit=1)
        if all(0 < width(half) <= most for half in halves):
            return "\n".join(halves)
    count, gaps = plain.count("\n") + 1, {gap.end() for gap in _BREAK.finditer(words)}
    for narrower in range(width(words) // count, most if count > 1 and "…" not in plain else 0):
        *firsts, _ = tried = wrap(words, narrower, count + 1).split("\n")
        ends = (words.find(line) + len(line) for line in firsts)
        if len(tried) == count and all(end in gaps or end + 1 in gaps for end in ends):
            return "\n".join(tried)
    return plain


def for_plotly(name: Any) -> str:
    """Text that plotly reads neither as HTML, nor as LaTeX, nor as a template."""
    entities = {ord("$"): "&#36;", ord("%"): "&#37;", ord("\n"): "<br>"}
    return escape(str(name), quote=False).translate(entities)


def _start(words: str, most: int) -> str:
    start = words[:most]
    while width(start) > most and len(start) > 1:
        start = start[:-1]
    return start


def value_name(value: Any, digits: int = 4) -> str:
    if pd.isna(value) is True:
        return say("word.missing")
    if isinstance(value, bool | np.bool_):
        return say("word.true" if value else "word.false")
    if isinstance(value, float | np.floating):
        value = float(value)
        is_whole = abs(value) < 1e12 and (abs(value) >= 10**digits or value == round(value))
        return tick_name(round(value) if is_whole else float(f"{value:.{digits}g}"))
    return (
        str(value).removesuffix(" 00:00:00")
        if isinstance(value, pd.Timestamp)
        else str(level_name(value))
    )


def value_names(values: list[Any]) -> list[str]:
    """With the fewest digits that tell the values apart."""
    for digits in (3, 4, 6, 9, 12):
        names = [value_name(value, digits) for value in values]
        if len(set(names)) == len(names):
            break
    return names


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def tick_name(value: float, _position: Any = None) -> str:
    size = abs(value)
    return f"{value + 0.0:{',' if size >= 1e4 else ''}.12g}".replace("-", "−")


class DateNames(ticker.Formatter):
    """As much of each date as tells it from the others, in the language of the plot."""

    def __init__(self, zone: Any) -> None:
        self.zone = zone
        slots = {"month": "{0.month}", "day": "{0.day}"}
        self.forms = {
            key: say(f"axis.{key}", **slots) for key in ("second", "minute", "day", "month")
        }

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Any) -> list[str]:
        moments, form = dates.num2date(values, self.zone), "%Y"
        if any(moment.hour or moment.minute or moment.second for moment in moments):
            form = self.forms["second" if any(moment.second for moment in moments) else "minute"]
        elif any(moment.day > 1 or moment.month > 1 for moment in moments):
            form = self.forms["day" if any(moment.day > 1 for moment in moments) else "month"]
        return [moment.strftime(form.format(moment)) for moment in moments]
