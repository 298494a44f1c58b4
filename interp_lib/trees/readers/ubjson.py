"""The part of Universal Binary JSON that XGBoost writes. It is far quicker than its JSON."""

from struct import Struct
from typing import Any

import numpy as np

_FORMATS = dict(zip(b"iUIlLdD", (">b", ">B", ">h", ">i", ">q", ">f", ">d"), strict=True))
_NUMBERS = {marker: Struct(layout) for marker, layout in _FORMATS.items()}
_DTYPES = {marker: np.dtype(layout) for marker, layout in _FORMATS.items()}
_CONSTANTS = dict(zip(b"TFZ", (True, False, None), strict=True))
_OBJECT, _END, _ARRAY, _TYPED, _STRING = b"{}[$S"
_length = Struct(">xq").unpack_from  # XGBoost writes every length as a marker and an int64


def loads(data: bytes) -> Any:
    """Parse a document. Arrays of one type become big-endian NumPy views of `data`."""
    return _value(data, 0)[0]


def _value(data: bytes, at: int) -> tuple[Any, int]:
    marker = data[at]
    if marker == _ARRAY and data[at + 1] == _TYPED:
        array = np.frombuffer(data, _DTYPES[data[at + 2]], _length(data, at + 4)[0], at + 13)
        return array, at + 13 + array.nbytes
    if marker == _STRING:
        end = at + 10 + _length(data, at + 1)[0]
        return data[at + 10 : end].decode(), end
    if marker == _OBJECT:
        members, at = {}, at + 1
        while data[at] != _END:
            end = at + 9 + _length(data, at)[0]
            key = data[at + 9 : end].decode()
            members[key], at = _value(data, end)
        return members, at + 1
    if marker == _ARRAY:
        items, count, at = [], _length(data, at + 2)[0], at + 11
        for _ in range(count):
            item, at = _value(data, at)
            items.append(item)
        return items, at
    if marker in _CONSTANTS:
        return _CONSTANTS[marker], at + 1
    return _NUMBERS[marker].unpack_from(data, at + 1)[0], at + 1 + _NUMBERS[marker].size
