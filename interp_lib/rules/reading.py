"""Take one tree out of a model, with each split as conditions in the user's own units and levels.

Conditions are exact to the last float. They are found by sending values through the model's own
preprocessing to see where they go, since undoing a scaler by algebra would be off by a few floats.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import Fill, IsMissing, Lookup, Scale, line_of
from interp_lib.inputs.table import Table
from interp_lib.inputs.values import RefusedValue, as_array, cast, kind_of
from interp_lib.rules import conditions
from interp_lib.rules.conditions import BOTTOM, LARGEST, TOP, Condition, Cut, Levels, Numbers
from interp_lib.rules.tree import Branch, Tree
from interp_lib.trees.ensemble import LEAF, UnsupportedTrees, fill_means
from interp_lib.trees.tree_model import EncodedTable, TreeModel

Splits = dict[int, tuple[Condition, Condition]]
REACHES = (np.inf, LARGEST, 1e300, float(np.finfo(np.float32).max), 1e30, 1e20, 1e15)


def read_tree(trees: TreeModel, number: int, table: Table | None, classes: Any) -> Tree:
    ensemble = trees.ensemble
    own = slice(*ensemble.roots[number : number + 2].tolist())
    feature = ensemble.feature[own]
    left, right = ensemble.left[own] - own.start, ensemble.right[own] - own.start
    values = np.array(ensemble.own_value[number] if ensemble.own_value else ensemble.value[own])
    weights = ensemble.cover[own].copy()
    fill_means(feature, left, right, values, weights)

    pairs = zip(feature.tolist(), left.tolist(), right.tolist(), strict=True)
    children = [() if column == LEAF else tuple(pair) for column, *pair in pairs]
    splits, refusals = _splits(trees, own, table)
    rows = _rows(trees, number, table)
    return Tree(
        children=children,
        branches=_branches(children, splits),
        values=values,
        weights=weights,
        rows=None if rows is None else _upwards(children, rows, sum),
        leaves=_upwards(children, np.ones(len(children)), sum),
        heights=_upwards(children, np.zeros(len(children)), lambda below: max(below) + 1),
        classes=classes,
        is_boosted=not ensemble.own_value,
        columns=list(table.names if table else trees.traced.sources),
        refusals=refusals,
    )


def _splits(trees: TreeModel, own: slice, table: Table | None) -> tuple[Splits, list[Condition]]:
    """Each split's two conditions, and what the model refuses in the columns that they test."""
    feature = trees.ensemble.feature[own]
    splits: Splits = {}
    refusals: list[Condition] = []
    for position in np.unique(trees.sources[feature[feature != LEAF]]).tolist():
        source = SourceColumn(trees, position, table)
        categories = Categories(source)
        for j in np.intersect1d(source.made, feature).tolist():
            nodes = np.flatnonzero(feature == j)
            pairs: Any = number_splits(source, j, nodes + own.start)
            if j in categories.coded:
                pairs = categories.splits(j, nodes + own.start)
            splits.update(zip(nodes.tolist(), pairs, strict=True))
        blank = Numbers(source.name, (), not source.takes_missing)
        refusal = categories.refusal() if categories.coded else blank
        if refusal.missing or not refusal.takes_none:
            refusals.append(refusal)
    return splits, refusals


def _branches(children: list[tuple[int, ...]], splits: Splits) -> dict[int, Branch]:
    branches = {}
    waiting: list[tuple[int, dict[Hashable, Condition]]] = [(0, {})]
    while waiting:
        node, met = waiting.pop()
        for child, condition in zip(children[node], splits.get(node, ()), strict=True):
            key = conditions.subject(condition)
            merged = met[key] & condition if key in met else condition
            # Missing values that left higher up need no mention here.
            branches[child] = Branch(node, replace(condition, missing=merged.missing), merged)
            waiting.append((child, met | {key: merged}))
    return branches


def _rows(trees: TreeModel, number: int, table: Table | None) -> np.ndarray | None:
    """The training rows in each leaf, or the rows of X if the library does not record them."""
    ensemble = trees.ensemble
    if ensemble.count is not None:
        return ensemble.count[number]
    if table is None:
        return None
    start, stop = roots = ensemble.roots[number : number + 2]
    alone = replace(ensemble, roots=roots, tree_output=ensemble.tree_output[number : number + 1])
    ends = np.concatenate([alone.leaves(block) for block in EncodedTable(trees, table).blocks()])
    return np.bincount(ends[:, 0] - start, minlength=stop - start)


def _upwards(children: list[tuple[int, ...]], at_leaves: np.ndarray, combine: Any) -> np.ndarray:
    totals = at_leaves.astype(int).tolist()
    for node in reversed(range(len(children))):
        if children[node]:
            totals[node] = combine(totals[child] for child in children[node])
    return np.array(totals)


class SourceColumn:
    """One of the user's columns. Below, `j` is one of the encoded columns made from it."""

    def __init__(self, trees: TreeModel, position: int, table: Table | None) -> None:
        self.trees, self.name = trees, trees.traced.sources[position]
        self.made, self.takes = trees.made_from(position), partial(trees.takes, position)
        self.given = table.column(self.name) if table else pd.Series([], dtype=float)
        self.is_boolean = pd.api.types.infer_dtype(self.given) == "boolean"
        distinct = pd.unique(as_array(self.given))
        self.present, blanks = distinct[~pd.isna(distinct)], distinct[pd.isna(distinct)]
        self.blanks = blanks if len(blanks) else self._blank_at_fit()
        self.takes_missing = self.takes(self.blanks)

    def _blank_at_fit(self) -> np.ndarray:
        """What stood for a missing value when the model was fitted."""
        seen = [marker for j in self.made for marker in self.markers(j)]
        if lookup := self.first(self.made[0], Lookup):
            seen += list(lookup.levels)
        if all(isinstance(value, Real) for value in seen):
            return np.array([np.nan])
        is_none = {value is None for value in seen if pd.isna(value)} == {True}
        return np.array([None if is_none else np.nan], dtype=object)

    def missing_sides(self, j: int, nodes: np.ndarray) -> list[tuple[bool, bool]]:
        """Whether a missing value goes left, and whether right, at each node."""
        if not self.takes_missing:
            return [(False, False)] * len(nodes)
        sides = self.sides(j, nodes, self.blanks)
        if (sides != sides[:, :1]).any():
            raise self.unreadable("the tree tells None from NaN in it. Use only one, and refit")
        return [(left, not left) for left in sides[:, 0].tolist()]

    def sides(self, j: int, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Whether each value goes left at each node, as (nodes, values)."""
        x = self.encode(j, values)
        sides = self.trees.ensemble.goes_left(np.repeat(nodes, len(x)), np.tile(x, len(nodes)))
        return sides.reshape(len(nodes), len(x))

    def encode(self, j: int, values: np.ndarray) -> np.ndarray:
        if not len(values):
            return np.zeros(0)
        return self.trees.features[j].encode(self.trees.traced.columns[j].apply(values))

    def steps(self, j: int) -> tuple[Any, ...]:
        return self.trees.traced.columns[j].steps

    def first(self, j: int, kind: type) -> Any:
        return self.trees.traced.columns[j].first(kind)

    def markers(self, j: int) -> list[Any]:
        """The values that imputers take for missing."""
        return [step.marker for step in self.steps(j) if isinstance(step, Fill | IsMissing)]

    def unreadable(self, reason: str) -> UnsupportedTrees:
        return UnsupportedTrees(f"No exact rule can be written for {self.name!r}: {reason}.")


def number_splits(
    source: SourceColumn, j: int, nodes: np.ndarray
) -> Iterator[tuple[Numbers, Numbers]]:
    """The conditions for going left and right at each of these splits on encoded column j."""
    if kind_of(source.given) == "date":
        raise source.unreadable("the model reads its dates as counts. Make them numbers, and refit")
    # Preprocessing keeps numbers in order, except for those that count as missing. So between
    # two probes, a split changes sides at most once.
    reach = _reach(source, j)
    edges = np.array(list(_edges_of_missing(source, j, reach)))
    probes = np.unique(np.r_[-reach, edges, np.nextafter(edges, np.inf), reach])
    sides = source.sides(j, nodes, probes)
    owners, gaps = np.nonzero(sides[:, 1:] != sides[:, :-1])
    lasts = _bisect(
        lambda x: source.trees.ensemble.goes_left(nodes[owners], source.encode(j, x)),
        probes[gaps],
        probes[gaps + 1],
    ).clip(min=-LARGEST)  # so that a cut above minus infinity is not BOTTOM
    cuts: list[list[Cut]] = [[] for _ in nodes]
    for owner, cut in zip(owners, _as_cuts(source, j, lasts, edges), strict=True):
        cuts[owner].append(cut)
    blanks = source.missing_sides(j, nodes)
    for own, starts_left, blank in zip(cuts, sides[:, 0], blanks, strict=True):
        ranges = tuple(pairwise([BOTTOM, *own, TOP]))
        left, right = (ranges[::2], ranges[1::2]) if starts_left else (ranges[1::2], ranges[::2])
        yield Numbers(source.name, left, blank[0]), Numbers(source.name, right, blank[1])


def _as_cuts(source: SourceColumn, j: int, lasts: np.ndarray, edges: np.ndarray) -> Iterator[Cut]:
    present = source.present
    known = np.sort(present if present.dtype.kind == "f" else cast(present, float))
    slope, offset = line_of(source.steps(j))
    midway = ~(np.isin(lasts, edges) | source.trees.ensemble.splits_at_values)
    for last, is_midway in zip(lasts.tolist(), midway.tolist(), strict=True):
        yield conditions.readable(last, known, origin=-offset / slope, midway=is_midway)


def _reach(source: SourceColumn, j: int) -> float:
    """A magnitude near the greatest that the model takes."""
    for reach in REACHES:
        try:
            source.encode(j, np.array([-reach, reach]))
        except RefusedValue:
            continue
        return reach
    raise source.unreadable("its preprocessing refuses large numbers")


def _edges_of_missing(source: SourceColumn, j: int, reach: float) -> Iterator[float]:
    """The last number before, and the last within, each range that counts as missing."""
    steps, ends = source.steps(j), np.array([-reach, reach])
    ranges: list[Any] = [(steps, low, high) for low, high in source.trees.features[j].as_missing]
    for place, step in enumerate(steps):
        if isinstance(step, Fill | IsMissing) and isinstance(step.marker, Real):
            marker = step.dtype.type(step.marker) if step.dtype.kind == "f" else step.marker
            ranges.append((steps[: place + 1], marker, marker))
    for before, low, high in ranges:
        for compare, bound in ((np.less, low), (np.less_equal, high)):
            is_before = partial(_scaled_is, compare, bound, before)
            if is_before(ends).tolist() == [True, False]:
                yield _bisect(is_before, ends[:1], ends[1:])[0]


def _scaled_is(compare: np.ufunc, bound: float, steps: Sequence[Any], x: np.ndarray) -> np.ndarray:
    for step in steps:
        if isinstance(step, Scale):
            x = step.apply(x)
        elif step.dtype.kind == "f":
            x = cast(x, step.dtype)
    return compare(x.astype(float), bound)


def _bisect(
    side: Callable[[np.ndarray], np.ndarray], low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """The last float from each `low` towards its `high` that is still on the side of `low`."""
    start = side(low)
    first, last = _in_order(low.view(np.int64)), _in_order(high.view(np.int64))
    for _ in range(64):
        middle = (first >> 1) + (last >> 1) + (first & last & 1)
        same = side(_in_order(middle).view(float)) == start
        first, last = np.where(same, middle, first), np.where(same, last, middle)
    return _in_order(first).view(float)


def _in_order(bits: np.ndarray) -> np.ndarray:
    """Floats' bits as integers that count the floats from zero, and back again."""
    return np.where(bits < 0, np.iinfo(np.int64).min - bits, bits)


class Categories:
    """`coded` are those of a source's encoded columns that read its levels, not its numbers."""

    def __init__(self, source: SourceColumn) -> None:
        self.source, self.coded = source, _coded(source)
        levels = (level for j in self.coded for level in _levels(source, j))
        self.known = tuple(dict.fromkeys(_plain(level) for level in levels if not pd.isna(level)))
        self.unseen_level = _unseen_level(self.known)
        self.takes_unseen = not source.is_boolean and source.takes(self.unseen_level)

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
            sides = source.sides(j, nodes, self.unseen_level)[:, 0].tolist()
            unseen = [(left, not left) for left in sides]
        masks = source.sides(j, nodes, as_array(list(known)))
        blanks, truths = source.missing_sides(j, nodes), source.sides(j, nodes, source.present)
        for mask, others, blank, truth in zip(masks, unseen, blanks, truths, strict=True):
            left = Levels(source.name, known, conditions.as_bits(mask), others[0], blank[0])
            if (left.holds(source.present) != truth).any():
                raise source.unreadable("the model rounds it to categories. Round it in X too")
            yield left, Levels(source.name, known, conditions.as_bits(~mask), others[1], blank[1])


def _coded(source: SourceColumn) -> list[int]:
    if source.is_boolean:
        return source.made
    coded = [j for j in source.made if source.trees.reads_levels(j)]
    flags = [j for j in source.made if source.first(j, IsMissing)]
    is_text = flags == source.made and source.first(flags[0], IsMissing).dtype == object
    return sorted({*coded, *flags}) if coded or is_text else []


def _levels(source: SourceColumn, j: int) -> list[Any]:
    """The values that column j may treat differently from an unseen one."""
    if source.is_boolean:
        return [value for value in (False, True) if source.takes(np.array([value]))]
    feature, steps, markers = source.trees.features[j], source.steps(j), source.markers(j)
    lookup = source.first(j, Lookup)
    before = steps[: steps.index(lookup)] if lookup else steps
    if source.trees.reads_levels(j) and any(isinstance(step, Scale) for step in before):
        raise source.unreadable("it is scaled and then read as categories. Leave out the scaler")
    if lookup:
        return [*pd.Series(lookup.levels, dtype=lookup.levels.dtype), *markers]
    return [*(_unhashed(source, j) if feature.hashed else feature.levels or ()), *markers]


def _unhashed(source: SourceColumn, j: int) -> list[Any]:
    """The model keeps only the hashes of its categories, so their names must come from X."""
    n_levels, fill = len(source.trees.features[j].levels or ()), source.first(j, Fill)
    names = getattr(source.given.dtype, "categories", source.present).tolist()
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


def _unseen_level(known: tuple[Any, ...]) -> np.ndarray:
    """A value that is none of the known levels."""
    if known and all(isinstance(level, Real) for level in known):
        return np.array([2.0 * max(map(abs, known)) + 2])
    return np.array(["?" * (1 + max(map(len, map(str, known)), default=0))], dtype=object)
