"""Undo a pipeline's scaling and name its categories, so that weights are in the user's terms."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.checks import listed
from interp_lib.inputs.pipeline_steps import (
    Column,
    IsMissing,
    Lookup,
    OneHot,
    Scale,
    UnsupportedStep,
    apply_columns,
    line_of,
)
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import RefusedValue, cast
from interp_lib.linear.terms import Encoder, Term, ones
from interp_lib.messages import message
from interp_lib.result import free_name


@dataclass(frozen=True)
class _Input:
    """One input of the estimator: `slope * value + offset`, with the value in original units."""

    column: Column  # without the scaling that can simply be left out
    slope: float
    offset: float
    undo: tuple[float, float]  # slope and offset of scaling that precedes filling or clipping

    @property
    def level(self) -> OneHot | None:
        return self.column.first(OneHot)

    @property
    def lookup(self) -> Lookup | None:
        return self.column.first(Lookup)

    def restored(self, applied: np.ndarray) -> np.ndarray:
        if applied.dtype == bool:
            return applied
        numbers = applied if applied.dtype == float else cast(applied, float)
        return numbers if self.undo == (1, 0) else (numbers - self.undo[1]) / self.undo[0]


@dataclass(frozen=True, eq=False)
class PipelineEncoder(Encoder):
    features: tuple[Hashable, ...]
    inputs: tuple[_Input, ...]
    # For a category encoded in full: the place of its reference level, and of all its levels.
    # The reference needs no term, so its place marks the rows that have none of the levels.
    full: dict[int, list[int]]

    def values(self, columns: pd.DataFrame) -> list[np.ndarray]:
        values: list[np.ndarray] = []
        for source, run in groupby(self.inputs, lambda item: item.column.source):
            inputs, name = list(run), self.features[source]
            try:
                applied = apply_columns([item.column for item in inputs], columns[name])
                values += map(_Input.restored, inputs, applied)
            except RefusedValue as error:
                raise RefusedValue(f"The model cannot read column {name!r}: {error}.") from error
        for reference, places in self.full.items():
            values[reference] = ~np.any([values[place] for place in places], axis=0)
        return [ones(len(columns)), *values]


def pipeline_terms(
    columns: Sequence[Column], table: Table
) -> tuple[list[Term], PipelineEncoder, np.ndarray]:
    """The terms, their encoder, and the matrix that takes (intercept_, coef_) to their weights."""
    order = sorted(range(len(columns)), key=lambda i: columns[i].source)
    inputs = [_unscaled(columns[i]) for i in order]
    inputs, order = _in_level_order(inputs, order, table)
    terms = [_term(item, table.features[item.column.source]) for item in inputs]
    to_weights = np.diag([1.0, *(item.slope for item in inputs)])
    to_weights[0, 1:] = [item.offset for item in inputs]

    full = {}
    for places in _categories(inputs):
        name = terms[places[0]].columns[0]
        reference = _levels_left_out([inputs[place] for place in places])
        if not reference:
            first, reference = places[0], inputs[places[0]].level.levels  # type: ignore[union-attr]
            full[first] = places
            base = to_weights[first + 1].copy()
            to_weights[0] += base
            to_weights[np.add(places, 1)] -= base
            to_weights[first + 1] = -base
            terms[first] = Term(
                message("word.equals", feature=name, level=message("term.unseen")),
                (name,),
                only_if_present=True,
            )
        for place in places:
            terms[place] = replace(terms[place], reference=_either(reference))

    encoder = PipelineEncoder(tuple(table.features), tuple(inputs), full)
    as_fitted = [0, *(np.argsort(order) + 1)]
    return _with_intercept(terms), encoder, to_weights[:, as_fitted]


def _unscaled(column: Column) -> _Input:
    steps = list(column.steps)
    slope, offset = line_of(steps)
    while steps and isinstance(steps[-1], Scale) and steps[-1].clip is None:
        steps.pop()
    kinds = [type(step) for step in steps]
    if OneHot in kinds and (Scale in kinds[: kinds.index(OneHot)] or kinds.count(Lookup) > 1):
        raise UnsupportedStep("A column is scaled or coded before it is one-hot encoded.")
    return _Input(replace(column, steps=tuple(steps)), slope, offset, line_of(steps))


def _categories(inputs: Sequence[_Input]) -> list[list[int]]:
    """The places of the inputs that belong to each one-hot encoded column."""
    groups: dict[Any, list[int]] = {}
    for place, item in enumerate(inputs):
        if item.level is not None:
            groups.setdefault(item.lookup, []).append(place)
    return list(groups.values())


def _in_level_order(
    inputs: list[_Input], order: list[int], table: Table
) -> tuple[list[_Input], list[int]]:
    """The encoder sorts levels by the alphabet. A categorical column has an order of its own."""
    moved = np.arange(len(inputs))
    for places in _categories(inputs):
        dtype = table.column(table.features[inputs[places[0]].column.source]).dtype
        if isinstance(dtype, pd.CategoricalDtype):
            rank = {level: position for position, level in enumerate(dtype.categories)}
            levels: list[Any] = [inputs[place].level for place in places]
            ranks = [
                len(rank) + 1 if level.infrequent else rank.get(level.levels[0], len(rank))
                for level in levels
            ]
            moved[places] = np.take(places, np.argsort(ranks, kind="stable"))
    return [inputs[place] for place in moved], [order[place] for place in moved]


def _levels_left_out(group: Sequence[Any]) -> tuple[Any, ...]:
    """The levels without a weight: dropped by the encoder, or by a selector after it."""
    lookup = group[0].lookup
    return tuple(lookup.levels[~np.isin(lookup.codes, [item.level.code for item in group])])


def _term(item: _Input, name: Hashable) -> Term:
    if item.column.first(IsMissing):
        return Term(message("word.is_missing", feature=name), (name,))
    if item.level is not None:
        return Term(message("word.equals", feature=name, level=_either(item.level.levels)), (name,))
    return Term(name if item.lookup is None else message("term.code", feature=name), (name,))


def _either(levels: Sequence[Any]) -> str:
    first, *rest = [message("term.missing") if pd.isna(level) else str(level) for level in levels]
    if len(levels) > 3:
        return message("term.one_of", listed=listed([first, *rest], 3), count=len(levels))
    return message("term.either", level=first, other_level=_either(levels[1:])) if rest else first


def _with_intercept(terms: list[Term]) -> list[Term]:
    """The intercept comes first, and no two terms share a name."""
    named: dict[Hashable, Term] = {}
    for term in terms:
        name = free_name(str(term.name), named) if term.name in named else term.name
        named[name] = replace(term, name=name)
    return [Term(free_name(message("term.intercept"), named)), *named.values()]
