"""The user's choice of language and names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from interp_lib.messages import say
from interp_lib.messages.current import Wording, choose, wording


class options:
    """Set the language and the display names of every plot and display from here on.

    In a `with` block they last until its end. They change words and never numbers: `.table`,
    exported code and errors keep your column names, and stay English.

    Parameters
    ----------
    lang
        `"en"`, `"zh"` or `"ja"`. Drawing the last two needs a font that has them, such as the one
        from `pip install noto-cjk-sans-otc`. It is added after your own in matplotlib's
        `font.family`, so that the labels which you write yourself are drawn too.
    names
        What to call features, groups, classes and levels that are text. The key `"output"` names
        what the model gives, and a scale such as `"prediction"` or `"log-odds"` names it only on
        that scale. If the features are numbered, name class 1 with `"class 1"`. These replace any
        earlier names, and a plot's own `names=` are added to them.
    math
        Draw what stands between dollar signs in those names as mathematics. All other text is
        always drawn as it was typed.

    Examples
    --------
    >>> import interp_lib as il
    >>> X, y = il.datasets.load_bike()
    >>> result = il.partial_dependence(lambda X: 100 * X["temp"], X, "temp")
    >>> with il.options(lang="zh", names={"temp": "气温", "output": "租车量"}):
    ...     print(result.describe())
    气温的部分依赖（租车量；731 个样本；predict 引擎）
    """

    def __init__(
        self,
        *,
        lang: str | None = None,
        names: Mapping[Any, str] | None = None,
        math: bool | None = None,
    ) -> None:
        kept = wording() if names is None else replace(wording(), names={})
        chosen = replace(kept.changed(lang, names), math=kept.math if math is None else math)
        self._before = _switch(chosen)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        _switch(self._before)

    def __repr__(self) -> str:
        now = wording()
        return f"options(lang={now.lang!r}, names={now.names!r}, math={now.math})"


def _switch(chosen: Wording) -> Wording:
    before = choose(chosen)
    if chosen.lang != before.lang:
        from interp_lib.plots.fonts import set_default_fallback

        set_default_fallback(say("word.missing"))
    return before
