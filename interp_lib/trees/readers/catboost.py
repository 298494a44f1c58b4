"""CatBoost, from the flat buffer that it pickles, which is ten times quicker than its JSON."""

from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.values import RefusedValue
from interp_lib.models.pipeline import Traced
from interp_lib.trees.ensemble import LEAF, Ensemble, Feature, Outline, UnsupportedTrees
from interp_lib.trees.readers import common
from interp_lib.trees.readers.binary import Record

GAIN = "prediction_change"
# Field numbers in CatBoost's schema: of the model, of its trees, and of their features.
_TREES = 1
_WIDTH, _SPLITS, _SIZES = 0, 1, 2
_CATEGORIES, _NUMBERS, _ONE_HOTS = 4, 5, 6
_VALUES, _WEIGHTS, _STEPS, _VALUE_OFFSETS = 8, 9, 10, 11
_HAS_NAN, _NUMBER_COLUMN, _BORDERS, _NAN_TREATMENT = 0, 2, 3, 5
_CATEGORY_RANK, _CATEGORY_COLUMN, _HASHES = 0, 1, 1
_NAN_GOES_RIGHT = 2
_MASK = 2**64 - 1
_K2, _K3, _MULTIPLIER = 0x9AE16A3B2F90404F, 0xC949D7C7509E6557, 0x9DDFEA08EB382D69


def outline(model: Any) -> Outline:
    leaves = float(model.get_tree_leaf_counts().mean())
    return Outline(model.tree_count_, np.log2(leaves), leaves, ns_to_step=0.1, is_symmetric=True)


def gains(model: Any) -> np.ndarray:
    return model.get_feature_importance(type="PredictionValuesChange", thread_count=1)[None]


def read(model: Any, traced: Traced) -> tuple[Ensemble, list[Feature]]:
    if model.get_text_feature_indices() or model.get_embedding_feature_indices():
        raise UnsupportedTrees("CatBoost's text and embedding features are not read.")
    data = bytes(model._serialize_model())
    if data[:4] != b"CBM1":
        raise UnsupportedTrees("This CatBoost release saves its models in an unknown format.")
    trees = Record.pointed_to(data, 8).record(_TREES)
    width = trees.number(_WIDTH, "<i")
    lay_out = _lay_out_uneven if len(trees.array(_STEPS, "<u4")) else _lay_out_symmetric
    roots, test, left, right, leaf = lay_out(trees, width)

    features, tests = _tests(trees, len(traced.columns))
    if test.max() >= len(tests["feature"]) - 1:
        raise UnsupportedTrees(
            "This CatBoost model splits on target statistics of categories, which are not read. "
            "A one_hot_max_size at least as large as the number of levels avoids them."
        )
    scale, bias = model.get_scale_and_bias()
    values, weights = trees.array(_VALUES, "<f8"), trees.array(_WEIGHTS, "<f8")
    return Ensemble(
        roots=roots,
        tree_output=np.zeros(len(roots) - 1, dtype=np.int32),
        feature=tests["feature"][test],
        threshold=tests["threshold"][test],
        missing_left=tests["missing_left"][test],
        category_start=tests["category_start"][test],
        category_left=tests["category_left"],
        left=left,
        right=right,
        value=(scale * values).reshape(-1, width).take(leaf, axis=0),
        cover=weights[leaf] if len(weights) else np.ones(len(leaf)),
        bias=np.zeros(width) + bias,
    ), features


def _lay_out_symmetric(trees: Record, width: int) -> tuple[np.ndarray, ...]:
    """Roots, and each node's test (-1 at a leaf), children and leaf number.

    Each tree is a heap. Its last test is at the root, which puts its leaves in their own order.
    """
    depths = trees.array(_SIZES, "<i4")
    sizes = (2 << depths) - 1
    roots = common.starts(sizes)
    node = np.arange(roots[-1], dtype=np.int32)
    left = 2 * node - np.repeat(roots[:-1] - 1, sizes)

    # One entry for each level of each tree, the leaves' level included.
    ends = common.starts(depths + 1)
    level = np.arange(ends[-1]) - np.repeat(ends[:-1], depths + 1)
    above_leaves = level < np.repeat(depths, depths + 1)
    position = np.repeat(common.starts(depths)[1:] - 1, depths + 1) - level
    test = np.full(len(level), -1, dtype=np.intp)
    test[above_leaves] = trees.array(_SPLITS, "<i4")[position[above_leaves]]
    test = np.repeat(test, 1 << level)
    leaf = np.zeros(len(node), dtype=np.intp)
    leaf[test < 0] = np.arange((1 << depths).sum())
    return roots, test, left, left + 1, leaf


def _lay_out_uneven(trees: Record, width: int) -> tuple[np.ndarray, ...]:
    """The same for Depthwise and Lossguide trees, whose nodes say how far on their children are.

    A step of 0 ends at the node's own value. A split with one such side gets a leaf after it.
    """
    steps = trees.array(_STEPS, "<u4").view("<u2").reshape(-1, 2).astype(np.intp)
    ends = steps == 0
    place = common.starts(1 + (ends[:, 0] != ends[:, 1]))
    own, sizes = place[:-1], np.diff(place)
    children = np.where(ends, own[:, None] + 1, own[np.arange(len(own))[:, None] + steps])
    test = np.full(place[-1], -1, dtype=np.intp)
    test[own] = np.where(ends.all(axis=1), -1, trees.array(_SPLITS, "<i4"))
    leaf = np.repeat(trees.array(_VALUE_OFFSETS, "<u4").astype(np.intp) // width, sizes)
    left, right = (np.repeat(side, sizes) for side in children.T)
    roots = place[common.starts(trees.array(_SIZES, "<i4"))]
    return roots, test, left, right, np.where(test < 0, leaf, 0)


def _tests(trees: Record, n_columns: int) -> tuple[list[Feature], dict[str, np.ndarray]]:
    """The numbered tests that the trees share: borders, one-hot levels, and last a leaf's."""
    features = [Feature()] * n_columns
    columns, borders, nan_values = [], [], []
    for number in trees.records(_NUMBERS):
        columns.append(number.number(_NUMBER_COLUMN, "<i", -1))
        borders.append(number.array(_BORDERS, "<f4"))
        goes_right = number.number(_NAN_TREATMENT, "<b") == _NAN_GOES_RIGHT
        nan_values.append(np.inf if number.number(_HAS_NAN, "<?") and goes_right else -np.inf)
    n_borders = sum(map(len, borders))

    column_of = {}
    for category in trees.records(_CATEGORIES):
        column = category.number(_CATEGORY_COLUMN, "<i", -1)
        column_of[category.number(_CATEGORY_RANK, "<i", -1)] = column
        features[column] = _hashed([])
    codes: list[int] = []
    for one_hot in trees.records(_ONE_HOTS):
        hashes = one_hot.array(_HASHES, "<u4")
        columns.append(column_of[one_hot.number(_CATEGORY_RANK, "<i", -1)])
        features[columns[-1]] = _hashed(hashes.tolist())
        borders.append(np.zeros(len(hashes), dtype=np.float32))
        nan_values.append(-np.inf)
        codes += range(len(hashes))

    counts = [*map(len, borders), 1]
    feature = np.repeat(np.array([*columns, LEAF], dtype=np.int32), counts)
    owner = np.arange(len(codes))
    members = owner, np.array(codes, dtype=np.intp)
    start, left = common.category_sets(feature, features, n_borders + owner, members, go_left=False)
    border = np.concatenate([*borders, [0.0]])
    # Every number below the range of float32 is minus infinity to CatBoost.
    lowest = np.nextafter(-common.LARGEST_FLOAT32, -np.inf)
    return features, {
        "feature": feature,
        "threshold": np.maximum(common.float32_threshold(border), lowest),
        "missing_left": np.repeat([*nan_values, -np.inf], counts) <= border,
        "category_start": start,
        "category_left": left,
    }


def _hashed(hashes: list[int]) -> Feature:
    return Feature(hashes, len(hashes), category_hashes, hashed=True, takes_missing=False)


def category_hashes(values: np.ndarray) -> np.ndarray:
    """CatBoost knows a category only by the low half of the CityHash64 of its text.

    CatBoost has no call for it. It hashes group ids in the same way, except those that are
    whole numbers, so short text is hashed here and only long text is left to it.
    """
    rows, distinct = pd.factorize(values)
    texts = [_as_text(value) for value in distinct.tolist()]
    hashes = {text: _short_hash(text) for text in texts if len(text) <= 16}
    if long := list(set(texts) - set(hashes)):
        hashes |= zip(long, _group_hashes(long), strict=True)
    return np.array([hashes[text] & 0xFFFFFFFF for text in texts], dtype=np.int64)[rows]


def _as_text(value: Any) -> bytes:
    if isinstance(value, str):
        return value.encode()
    # Nullable integers arrive as floats.
    if isinstance(value, int | float | np.number) and float(value).is_integer():
        return b"%d" % value
    raise RefusedValue(f"CatBoost takes text and integers as categories, but got {value!r}")


def _group_hashes(texts: list[bytes]) -> list[int]:
    from catboost import Pool

    if any(text.lstrip(b"+").isdigit() for text in texts):
        raise RefusedValue("a CatBoost category of more than 16 digits cannot be looked up")
    pool = Pool(np.zeros((len(texts), 1)), group_id=texts, thread_count=1)
    return pool.get_group_id_hash().tolist()


def _short_hash(text: bytes) -> int:
    size = len(text)
    word = 8 if size > 8 else 4
    first, last = (int.from_bytes(part, "little") for part in (text[:word], text[-word:]))
    if size > 8:
        moved = (last + size) & _MASK
        return _mix(first, (moved >> size | moved << (64 - size)) & _MASK) ^ last
    if size >= 4:
        return _mix(size + (first << 3), last)
    if size == 0:
        return _K2
    ends = (text[0] + (text[size // 2] << 8)) * _K2 ^ (size + (text[-1] << 2)) * _K3
    return _fold(ends) * _K2


def _mix(low: int, high: int) -> int:
    return _fold((high ^ _fold((low ^ high) * _MULTIPLIER)) * _MULTIPLIER) * _MULTIPLIER


def _fold(number: int) -> int:
    number &= _MASK
    return number ^ number >> 47
