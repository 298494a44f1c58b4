"""What a translation must keep of its English: numbers, formulas, links and headings."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal

from sitegen import prose
from sitegen.languages import Language

# A dash after a digit or a Latin letter joins a range or a name.
_MINUS = r"((?<![A-Za-z\d%)-])[-−–])?"
_NUMBER = r"(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)"
# English spells these out, where other languages use digits.
_SMALL = {Decimal(number) for number in range(13)}
_SPELLED = {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
    "sixty": 60,
    "seventy": 70,
    "eighty": 80,
    "ninety": 90,
    "hundred": 100,
    "thousand": 1_000,
    "million": 1_000_000,
}


def differences(english: str, text: str, source: Language, language: Language) -> list[str]:
    problems = _number_differences(english, text, source, language)
    for name, find in [("formula", prose.formulas), ("link", prose.links)]:
        theirs, ours = Counter(find(english)), Counter(find(text))
        problems += [f"lacks the {name} {item}" for item in theirs - ours]
        problems += [f"adds the {name} {item}" for item in ours - theirs]
    if _levels(english) != _levels(text):
        problems.append(f"has headings of levels {_levels(text)}, not {_levels(english)}")
    problems += [
        f"uses the banned term {term}: write {instead}"
        for term, instead in language.banned.items()
        if term in text
    ]
    if prose.has_stray_stars(text):
        problems.append("shows a stray **: keep punctuation outside the stars")
    return problems


def _levels(text: str) -> list[int]:
    return [level for level, _ in prose.headings(text)]


def _number_differences(english: str, text: str, source: Language, language: Language) -> list[str]:
    theirs, ours = _numbers(english, source), _numbers(text, language)
    # "3D" may become a word.
    required = _numbers(re.sub(r"\b\dD\b", "", english), source)
    spelled = {Decimal(value) for word, value in _SPELLED.items() if word in english.lower()}
    allowed = theirs | _SMALL | spelled | {a * b for a in _SMALL | spelled for b in spelled}
    return [f"lacks the number {number:,f}" for number in sorted(required - ours)] + [
        f"adds the number {number:,f}" for number in sorted(ours - allowed)
    ]


def _numbers(text: str, language: Language) -> set[Decimal]:
    """The values written in digits: `100,000` and `10 万` are the same."""
    units = "|".join(sorted(language.multipliers, key=len, reverse=True))
    # A full-width comma separates two numbers; it never groups the digits of one.
    words = prose.words(text.replace(r"\$", "")).replace("，", " ")
    plain = unicodedata.normalize("NFKC", words)
    return {
        Decimal(digits.replace(",", "")) * language.multipliers.get(unit, 1) * (-1 if minus else 1)
        for minus, digits, unit in re.findall(rf"{_MINUS}{_NUMBER}\s?({units})?", plain)
    }
