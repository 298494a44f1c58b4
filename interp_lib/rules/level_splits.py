"""Splits on categories, native or encoded, as conditions on the user's own levels."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Fill, IsMissing, Lookup, Scale, as_array
from interp_lib.rules.conditions import Levels, as_bits
from interp_lib.rules.probe import Source


class Categories:
    """`coded` are those of a source's encoded columns that read its levels, not its numbers."""

    def __init__(self, source: Source) -> None:
        self.source, self.coded = source, _coded(source)
        levels = (level for j in self.coded for level in _levels(source, j))
        self.known = tuple(dict.fromkeys(_plain(level) for level in levels if not pd.isna(level)))
        self.stranger = _stranger(self.known)
        self.takes_unseen = not source.is_boolean and source.takes(self.stranger)

    def refusal(self) -> Levels:
        """The values that the model raises on."""
        source = self.source
        unseen = not self.takes_unseen and not (source.is_boolean and len(self.known) == 2)
        return Levels(source.name, self.known, 0, unseen, not source.takes_missing)

    def splits(self, j: int, nodes: np.ndarray) -> Iterator[tuple[Levels, Levels]]:
        """The conditions for going left and right at each of these splits on encoded column j."""
        source, known = self.source, self.known
        unseen: list[tuple[Any, Any]] = [(None, None)] * len(nodes)
        if self.takes_unseen:
            sides = source.sides(j, nodes, self.stranger)[:, 0].tolist()
            unseen = [(left, not left) for left in sides]
        masks, blanks = (
            source.sides(j, nodes, as_array(list(known))),
            source.missing_sides(j, nodes),
        )
        truths = source.sides(j, nodes, source.present)
        for mask, others, blank, truth in zip(masks, unseen, blanks, truths, strict=True):
            left = Levels(source.name, known, as_bits(mask), others[0], blank[0])
            if (left.holds(source.present) != truth).any():
                raise source.unreadable("the model rounds it to categories. Round it in X too")
            yield left, Levels(source.name, known, as_bits(~mask), others[1], blank[1])


def _coded(source: Source) -> list[int]:
    if source.is_boolean:
        return source.made
    coded = [j for j in source.made if _has_levels(source, j)]
    flags = [j for j in source.made if source.first(j, IsMissing)]
    is_text = flags == source.made and source.first(flags[0], IsMissing).dtype == object
    return sorted({*coded, *flags}) if coded or is_text else []


def _has_levels(source: Source, j: int) -> bool:
    return source.trees.features[j].levels is not None or bool(source.first(j, Lookup))


def _levels(source: Source, j: int) -> list[Any]:
    """The values that column j may treat differently from an unseen one."""
    if source.is_boolean:
        return [value for value in (False, True) if source.takes(np.array([value]))]
    feature, steps, markers = source.trees.features[j], source.steps(j), source.markers(j)
    lookup = source.first(j, Lookup)
    before = steps[: steps.index(lookup)] if lookup else steps
    if _has_levels(source, j) and any(isinstance(step, Scale) for step in before):
        raise source.unreadable("it is scaled and then read as categories. Leave out the scaler")
    if lookup:
        return [*pd.Series(lookup.levels, dtype=lookup.levels.dtype), *markers]
    return [*(_unhashed(source, j) if feature.hashed else feature.levels or ()), *markers]


def _unhashed(source: Source, j: int) -> list[Any]:
    """CatBoost keeps only the hashes of its categories, so their names must come from X."""
    n_levels, fill = len(source.trees.features[j].levels or ()), source.first(j, Fill)
    dtype = getattr(source.given, "dtype", None)
    names = (
        dtype.categories if isinstance(dtype, pd.CategoricalDtype) else source.present
    ).tolist()
    names += [fill.value] if fill else []
    codes = source.encode(j, as_array(names))
    if len(set(codes[codes < n_levels])) < n_levels:
        raise source.unreadable(
            "the model does not record the names of its categories. Pass an X that has them all"
        )
    return [name for name, code in zip(names, codes, strict=True) if code < n_levels]


def _plain(level: Any) -> Any:
    level = level.item() if isinstance(level, np.generic) else level
    # An imputer makes floats of the integers that pass through it.
    is_whole = isinstance(level, float) and level.is_integer() and abs(level) < 2**53
    return int(level) if is_whole else level


def _stranger(known: tuple[Any, ...]) -> np.ndarray:
    """A value that is none of the known levels."""
    if known and all(isinstance(level, Real) for level in known):
        return np.array([2.0 * max(map(abs, known)) + 2])
    return np.array(["?" * (1 + max(map(len, map(str, known)), default=0))], dtype=object)
