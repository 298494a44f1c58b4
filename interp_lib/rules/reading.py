"""Take one tree out of a model, and put it in the user's terms."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from interp_lib.inputs.table import Table
from interp_lib.rules.conditions import Condition, Numbers, subject
from interp_lib.rules.splits import Categories, SourceColumn, number_splits
from interp_lib.rules.tree import Branch, Tree
from interp_lib.trees.ensemble import LEAF, fill_means
from interp_lib.trees.tree_model import EncodedTable, TreeModel

Splits = dict[int, tuple[Condition, Condition]]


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
    names = trees.traced.sources
    splits, refusals = _splits(trees, own, list(names), table)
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
        columns=list(table.names if table else names),
        refusals=refusals,
    )


def _splits(
    trees: TreeModel, own: slice, names: list[Hashable], table: Table | None
) -> tuple[Splits, list[Condition]]:
    """Each split's two conditions, and what the model refuses in the columns that they test."""
    feature = trees.ensemble.feature[own]
    splits: Splits = {}
    refusals: list[Condition] = []
    for position in np.unique(trees.sources[feature[feature != LEAF]]).tolist():
        name = names[position]
        source = SourceColumn(trees, position, name, table.column(name) if table else None)
        categories = Categories(source)
        for j in np.intersect1d(source.made, feature).tolist():
            nodes = np.flatnonzero(feature == j)
            pairs: Any = number_splits(source, j, nodes + own.start)
            if j in categories.coded:
                pairs = categories.splits(j, nodes + own.start)
            splits.update(zip(nodes.tolist(), pairs, strict=True))
        blank = Numbers(name, (), not source.takes_missing)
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
            key = subject(condition)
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
