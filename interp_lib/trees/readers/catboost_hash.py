"""CatBoost knows a category only by the low half of the CityHash64 of its text."""

from typing import Any

import numpy as np
import pandas as pd

from interp_lib.inputs.pipeline_steps import RefusedValue

_MASK = 2**64 - 1
_K2, _K3, _MULTIPLIER = 0x9AE16A3B2F90404F, 0xC949D7C7509E6557, 0x9DDFEA08EB382D69


def category_hashes(values: np.ndarray) -> np.ndarray:
    """The hash of each value.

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
