"""Every word that is drawn or displayed. Each language is one TOML file in this folder."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from string import Formatter
from typing import Any

from interp_lib.messages.current import ENGLISH, FOLDER, worded, wording

_CJK = "[\u3041-\u30ff\u3400-\u9fff]"
# Where a slot meets its sentence, CJK takes a space beside Latin, and none beside itself.
_NO_SPACE = re.compile(f"(?<={_CJK}|）) ?\0+ ?(?={_CJK})")
_SPACE = re.compile(f"(?<={_CJK})\0+(?=[A-Za-z0-9])|(?<=[A-Za-z0-9²)])\0+(?={_CJK})")


class Message(str):
    """English text that a result can store, and that can be said again in any wording."""

    key: str
    facts: dict[str, Any]

    def said(self) -> str:
        # A later release may have dropped the key of a stored result.
        return say(self.key, **self.facts) if has_message(self.key) else str(self)


def message(key: str, /, **facts: Any) -> Message:
    with worded(ENGLISH):
        text = Message(say(key, **facts))
    text.key, text.facts = key, facts
    return text


def has_message(key: str) -> bool:
    return key in _catalogue("en")


def say(key: str, /, **facts: Any) -> str:
    """The sentence `section.key`, with its slots filled, in the wording that is in force."""
    forms = _catalogue(wording().lang)
    form = forms.get(f"{key}_one", forms[key]) if facts.get("count") == 1 else forms[key]
    text = ""
    for words, slot, spec in form:
        # A rule's test reads as a formula, so it keeps its spaces.
        seam = "\0" * (slot not in (None, "test"))
        text += words + (seam + format(_filled(slot, facts[slot]), spec) + seam if slot else "")
    return (text if text.isascii() else _SPACE.sub(" ", _NO_SPACE.sub("", text))).replace("\0", "")


def joined(items: Iterable[Any], by: str = "comma") -> str:
    return say(f"list.{by}").join(str(said(item)) for item in items)


def with_facts(heading: str, facts: Iterable[Any], by: str = "facts") -> str:
    return say("word.aside", words=heading, facts=joined(facts, by))


def said(value: Any) -> Any:
    """A message or an output in the wording that is in force. Anything else is left as it is."""
    return value.said() if hasattr(value, "said") else value


def feature_name(feature: Any) -> str:
    now = wording()
    can_be_named = isinstance(feature, str | tuple) or now.numbers_are_features
    return (can_be_named and now.names.get(feature)) or str(said(feature))


def level_name(level: Any) -> Any:
    """Only text has a display name: a number may be a level of one column and a class too."""
    return feature_name(level) if isinstance(level, str) else level


def label_name(label: Any) -> Any:
    now = wording()
    if isinstance(label, str) or not now.numbers_are_features:
        label = now.names.get(label, label)
    return now.names.get(f"class {label}", label)


def _filled(slot: str, value: Any) -> Any:
    if slot == "features":
        return joined(map(feature_name, value))
    naming = {"feature": feature_name, "level": level_name}
    return naming.get(slot.removeprefix("other_"), said)(value)


@cache
def _catalogue(lang: str) -> dict[str, list[tuple[str, str | None, str]]]:
    """Each sentence in pieces: some words, and then a slot with its format."""
    sections = tomllib.loads((FOLDER / f"{lang}.toml").read_text("utf-8"))
    return {
        f"{section}.{key}": [(w, slot, spec or "") for w, slot, spec, _ in Formatter().parse(form)]
        for section, forms in sections.items()
        for key, form in forms.items()
    }
