"""Sorted bars: for one importance or several side by side, and for the strongest interactions."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from interp_lib.messages import feature_name, joined, label_name, say, with_facts
from interp_lib.plots import labels, style, text
from interp_lib.plots.fitters import Inside


class Bars(NamedTuple):
    name: str
    quantity: str
    lengths: pd.Series  # by feature
    labels: list[str]
    whiskers: pd.DataFrame | None  # their two ends
    meaning: str  # of the whiskers
    warning: str


def draw_importances(series: list[Bars], ax: Any, top: int, colours: Any) -> Any:
    """One Axes if the series share a unit, and otherwise an array of them."""
    colours = style.colours(len(series)) if colours is None else colours
    if isinstance(colours, str) or len(colours) != len(series):
        raise ValueError(f"color must be a list of {len(series)} colours; got {colours!r}.")
    lengths = pd.concat([bars.lengths for bars in series], axis=1, sort=False)
    # The features that rank highest in any series, in the order of the first.
    best_rank = lengths.rank(ascending=False, method="first").min(axis=1).to_numpy()
    shown = lengths.index[np.sort(np.argsort(best_rank, kind="stable")[:top])]
    known = {k: v for bars in series for k, v in zip(bars.lengths.index, bars.labels, strict=True)}
    names = [known[feature] for feature in shown]
    row_height = 0.12 + 0.17 * max(text.wrap(name, 32).count("\n") + 1 for name in names)
    notes = 0.45 * any(bars.warning for bars in series)
    if len({bars.quantity for bars in series}) == 1:
        height = max(2.2, 1.2 + max(row_height, 0.1 + 0.16 * len(series)) * len(shown))
        drawn = first = style.axes(ax, size=(6.4, height + notes), grid="x")
        labels.name_rows(first, names)
        _draw_panel(first, series, shown, colours)
    else:
        size = (3.3, max(2.1, 1.2 + row_height * len(shown)) + notes)
        drawn = style.panels(len(series), ax, columns=len(series), size=size, grid="x")
        first = drawn[0]
        for panel, bars, colour in zip(drawn, series, colours, strict=True):
            _draw_panel(panel, [bars], shown, [colour])
            is_first = panel is first or (ax is None and panel.get_subplotspec().is_first_col())
            labels.name_rows(panel, names if is_first else [""] * len(names))
    if len(shown) < len(lengths):
        labels.label(first, y=say("importance.top", shown=len(shown), count=len(lengths)))
    return drawn


def draw_interactions(
    table: pd.DataFrame,
    keys: list[str],
    noun: str | None,
    quantity: str,
    top: int,
    colour: Any,
    ax: Any,
) -> Any:
    """`table` has the features under `keys`, `strength`, `h2`, and perhaps a class under `noun`."""
    shown = table.head(top)
    ax = style.axes(ax, size=(6.4, 1.2 + 0.3 * max(len(shown), 2)), grid="x")
    colour = style.palette()[0] if colour is None else colour
    ax.barh(range(len(shown)), shown["strength"], height=0.68, color=colour)
    ax.set_xlim(0, 1.05 * shown["strength"].max() or 1)
    notes = []
    for place, (_, row) in enumerate(shown.iterrows()):
        h2 = f"H² = {row['h2']:{'.2f' if row['h2'] >= 0.01 else '.1g'}}"
        words = [say("interaction.undefined") if np.isnan(row["h2"]) else h2]
        if noun:
            label = text.shorten(label_name(shown[noun].iloc[place]), 14)
            words.append(say(f"output.one_{noun}", name=label))
        point = row["strength"], place
        notes.append(
            labels.write(ax, joined(words, "short_facts"), point, (4, 0), color=style.muted())
        )
    Inside(ax, notes)
    pairs = shown[keys].itertuples(index=False)
    labels.name_rows(ax, [" × ".join(text.shorten(feature_name(f)) for f in row) for row in pairs])
    labels.space_numbers(ax.xaxis)
    title = say("interaction.overall" if len(keys) == 1 else "interaction.pairs")
    if not shown["strength"].any():
        title = say("word.about", name=title, words=say("interaction.none"))
    elif len(shown) < len(table):
        some = say("interaction.strongest", shown=len(shown), count=len(table))
        title = say("word.about", name=title, words=some)
    labels.label(ax, x=with_facts(say("interaction.heading"), [quantity]), title=title)
    return ax


def _draw_panel(ax: Any, series: list[Bars], shown: pd.Index, colours: list[Any]) -> None:
    thickness, handles = (0.66 if len(series) == 1 else 0.78) / len(series), []
    for place, (bars, colour) in enumerate(zip(series, colours, strict=True)):
        rows = np.arange(len(shown)) + thickness * (place - (len(series) - 1) / 2)
        look = {"color": colour, "error_kw": {"ecolor": style.ink(), "elinewidth": 1}}
        lengths = bars.lengths.reindex(shown).to_numpy()
        whiskers = None
        if bars.whiskers is not None:
            whiskers = np.abs(bars.whiskers.reindex(shown).to_numpy().T - lengths)
        handles.append(ax.barh(rows, lengths, thickness, xerr=whiskers, **look))
    labels.label(ax, x=text.capitalised(series[0].quantity))
    ax.axvline(0, color=style.muted(), linewidth=0.8)
    ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    labels.space_numbers(ax.xaxis)
    labels.footnote(ax, _of_each(series, [bars.meaning for bars in series]))
    warnings = _of_each(series, [bars.warning for bars in series])
    labels.footnote(ax, warnings, style.RED)
    if len(series) > 1:
        labels.legend(ax, handles, [bars.name for bars in series], "above")
    else:
        labels.label(ax, title=series[0].name)


def _of_each(series: list[Bars], sentences: list[str]) -> list[str]:
    """One sentence if it holds for all, and otherwise each under the name of its series."""
    if len(set(sentences)) == 1:
        return list(filter(None, sentences[:1]))
    pairs = zip(series, sentences, strict=True)
    return [say("word.about", name=bars.name, words=words) for bars, words in pairs if words]
