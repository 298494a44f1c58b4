"""LightGBM, from the text that it saves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.values import cast
from interp_lib.models.lightgbm import booster_of
from interp_lib.models.pipeline import Traced
from interp_lib.trees.ensemble import LEAF, Ensemble, Feature, Outline, UnsupportedTrees
from interp_lib.trees.readers import common

_ZERO = float(np.float32(1e-35))  # LightGBM reads any value up to this size as 0
_CATEGORICAL, _DEFAULT_LEFT = 1, 2  # bits of decision_type; the next two are the missing type
_NO_MISSING, _ZERO_IS_MISSING, _NAN_IS_MISSING = range(3)
GAIN = "gain"
# With these, the sum of a leaf's second derivatives is the sum of its rows' weights.
_WEIGHTED = ("regression", "regression_l1", "huber", "quantile")


def outline(model: Any) -> Outline:
    booster = booster_of(model)
    leaves = booster.params.get("num_leaves") or 31
    return Outline(booster.num_trees(), 1.4 * np.log2(leaves), leaves, ns_to_read=600)


def gains(model: Any) -> np.ndarray:
    return booster_of(model).feature_importance("gain")[None]


class _Text:
    """The saved model: a header, then lines of `key=numbers` for each tree."""

    def __init__(self, text: str) -> None:
        head, *trees = text[: text.rindex("\nend of trees")].split("\nTree=")
        self.header = dict(line.partition("=")[::2] for line in head.split("\n"))
        self.trees = [tree.split("\n") for tree in trees]
        # A key is on the same line in every tree that has it, up to those for categories.
        fullest = max(self.trees, key=lambda tree: len(tree) - tree.count(""))
        self.line_of = {line.partition("=")[0]: i for i, line in enumerate(fullest)}

    def numbers(self, key: str, dtype: Any = np.int32) -> np.ndarray:
        """The numbers under one key in all trees, end to end."""
        parsed = np.fromstring(self.joined(key), float if dtype is float else np.int64, sep=" ")
        return parsed.astype(dtype)

    def joined(self, key: str) -> str:
        at, prefix = self.line_of.get(key, 0), f"{key}="
        lines = [tree[at][len(prefix) :] for tree in self.trees if tree[at].startswith(prefix)]
        return " ".join(lines).strip()


def read(model: Any, traced: Traced) -> tuple[Ensemble, list[Feature]]:
    booster = booster_of(model)
    text = _Text(booster.model_to_string())  # like predict, this stops at the best iteration
    if "leaf_const" in text.line_of:
        raise UnsupportedTrees("LightGBM with linear_tree has no constants in its leaves.")
    if model is not booster and booster.params.get("pred_early_stop"):
        raise UnsupportedTrees("LightGBM with pred_early_stop skips trees for some rows.")

    # Each tree is laid out as its splits, then its leaves.
    n_leaves = text.numbers("num_leaves")
    roots = common.starts(2 * n_leaves - 1)
    first_leaf = roots[:-1] + n_leaves - 1
    is_leaf = np.arange(roots[-1]) >= np.repeat(first_leaf, 2 * n_leaves - 1)
    splits, tree = np.flatnonzero(~is_leaf), np.repeat(np.arange(len(n_leaves)), n_leaves - 1)

    def spread(values: np.ndarray, where: np.ndarray = splits, fill: int = 0) -> np.ndarray:
        nodes = np.full(roots[-1], fill, dtype=values.dtype)
        nodes[where] = values
        return nodes

    def children(key: str) -> np.ndarray:
        child = text.numbers(key)
        return spread(np.where(child < 0, first_leaf[tree] + ~child, roots[tree] + child))

    feature = spread(text.numbers("split_feature"), fill=LEAF)
    decision = spread(text.numbers("decision_type"))
    threshold = spread(text.numbers("threshold", float))
    categorical = (decision & _CATEGORICAL) > 0
    default_left = np.where(decision >> 2 == _NO_MISSING, threshold >= 0, decision & _DEFAULT_LEFT)

    coded, (owner, numbers) = np.flatnonzero(categorical), _category_members(text)
    tested = feature[coded][owner]
    features = _features(traced, booster, text.header["feature_infos"].split(), tested, numbers)
    _hide_zeros(features, feature[~categorical], decision[~categorical] >> 2)
    members = owner, common.compact_codes(features, tested, numbers)
    start, goes_left = common.category_sets(feature, features, coded, members, go_left=True)

    width = int(text.header["num_tree_per_iteration"])
    averaged = "average_output" in text.header
    value = spread(text.numbers("leaf_value", float), is_leaf)[:, None]
    count = spread(text.numbers("leaf_count"), is_leaf)
    is_weight = text.header.get("objective", "").partition(" ")[0] in _WEIGHTED
    # A tree without a split records no weight, and without weights the counts say the same.
    has_weights = is_weight and n_leaves.min() > 1
    has_weights &= text.joined("leaf_weight") != text.joined("leaf_count")
    cover = spread(text.numbers("leaf_weight", float), is_leaf) if has_weights else count
    return Ensemble(
        roots=roots,
        tree_output=np.arange(len(n_leaves), dtype=np.int32) % width,
        feature=feature,
        threshold=_exact_threshold(threshold, traced),
        missing_left=(default_left > 0) & ~categorical,
        category_start=start,
        category_left=goes_left,
        left=children("left_child"),
        right=children("right_child"),
        value=value * (width / len(n_leaves)) if averaged else value,
        cover=cover.astype(float),
        bias=np.zeros(width),
        own_value=common.by_tree(value, roots) if averaged else None,
        count=common.by_tree(count, roots),
    ), features


def _exact_threshold(threshold: np.ndarray, traced: Traced) -> np.ndarray:
    if traced.sparse:  # only from a dense table are tiny values read as 0
        return threshold
    around_zero = np.where(threshold < 0, np.nextafter(-_ZERO, -1), _ZERO)
    threshold = np.where(np.abs(threshold) <= _ZERO, around_zero, threshold)
    dtype = traced.columns[0].dtype
    if not traced.frame and dtype is not None and dtype.kind in "iu":
        return common.float32_threshold(threshold)  # LightGBM casts an array of integers to float32
    return threshold


def _features(
    traced: Traced, booster: Any, infos: list[str], tested: np.ndarray, numbers: np.ndarray
) -> list[Feature]:
    """`infos` has "[low:high]" for a number, "none" if unused, else the categories' numbers.

    That is of the latest fit only. `numbers` are the members of all sets, `tested` their columns.
    """
    features = [Feature()] * len(infos)
    for column, info in enumerate(infos):
        listed = np.array([] if info[0] in "[n" else info.split(":"), dtype=int)
        if len(listed) or column in tested:
            levels = np.union1d(listed[listed >= 0], pd.unique(numbers[tested == column]))
            features[column] = Feature(levels.tolist(), key=_category_number)
    if traced.frame and (saved := booster.pandas_categorical):
        for column, levels in zip(_category_columns(traced, infos, saved), saved, strict=True):
            features[column] = Feature(levels, is_pandas_category=True)
    return features


def _category_number(values: np.ndarray) -> np.ndarray:
    return np.trunc(cast(values, float))


def _category_columns(traced: Traced, infos: list[str], saved: Sequence) -> list[int]:
    """Which columns had the category dtype. LightGBM saves their levels, but not their places."""
    dtypes = [column.dtype for column in traced.columns]
    found = [i for i, dtype in enumerate(dtypes) if isinstance(dtype, pd.CategoricalDtype)]
    if any(dtype is None for dtype in dtypes):
        declared = [i for i, info in enumerate(infos) if info[0] not in "[n"]
        # An ordered or unused category looks like a number here, and could be any of these.
        maybe = {"none", *(f"[0:{k}]" for k in range(max(map(len, saved))))}
        found = [i for i, info in enumerate(infos) if i in declared or info in maybe]
        found = declared if len(declared) == len(saved) else found
    if len(found) != len(saved):
        raise UnsupportedTrees(
            f"LightGBM was fitted on {len(saved)} pandas category columns, but does not record "
            "which. Pass the table X, with the dtypes that it had at fit."
        )
    return found


def _hide_zeros(features: list[Feature], feature: np.ndarray, missing_type: np.ndarray) -> None:
    for column in np.unique(feature[missing_type == _ZERO_IS_MISSING]):
        if (missing_type[feature == column] == _NAN_IS_MISSING).any():
            raise UnsupportedTrees("Only some of these LightGBM trees treat zero as missing.")
        features[column] = replace(features[column], as_missing=((-_ZERO, _ZERO),))


def _category_members(text: _Text) -> tuple[np.ndarray, np.ndarray]:
    """For each member of a set, its split's rank among the categorical ones, and its number."""
    # Each tree's boundaries start again from 0, and its sets are in the order of its splits.
    sizes = np.diff(text.numbers("cat_boundaries"))
    sizes = sizes[sizes > 0]
    first_bit = 32 * common.starts(sizes).astype(np.int64)
    bits = common.set_bits(text.numbers("cat_threshold", np.uint32))
    owner = np.repeat(np.arange(len(sizes)), sizes)[bits >> 5]
    return owner, bits - first_bit[owner]
