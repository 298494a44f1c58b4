"""Just enough of two binary formats to read saved models, far quicker than from their JSON."""

from dataclasses import dataclass
from struct import Struct, unpack_from
from typing import Any

import numpy as np

_FORMATS = dict(zip(b"iUIlLdD", (">b", ">B", ">h", ">i", ">q", ">f", ">d"), strict=True))
_NUMBERS = {marker: Struct(layout) for marker, layout in _FORMATS.items()}
_DTYPES = {marker: np.dtype(layout) for marker, layout in _FORMATS.items()}
_CONSTANTS = dict(zip(b"TFZ", (True, False, None), strict=True))
_OBJECT, _END, _ARRAY, _TYPED, _STRING = b"{}[$S"
_length = Struct(">xq").unpack_from  # XGBoost writes every length as a marker and an int64


@dataclass(frozen=True)
class Record:
    """A table in CatBoost's FlatBuffers file. Its fields are numbered as in its schema."""

    data: bytes
    start: int

    @classmethod
    def pointed_to(cls, data: bytes, pointer: int) -> "Record":
        return cls(data, _follow(data, pointer))

    def number(self, field: int, layout: str, default: int = 0) -> int:
        at = self._find(field)
        return unpack_from(layout, self.data, at)[0] if at else default

    def record(self, field: int) -> "Record":
        return Record.pointed_to(self.data, self._find(field))

    def array(self, field: int, dtype: Any) -> np.ndarray:
        at, count = self._vector(field)
        return np.frombuffer(self.data, dtype, count, at)

    def records(self, field: int) -> list["Record"]:
        at, count = self._vector(field)
        return [Record.pointed_to(self.data, at + 4 * i) for i in range(count)]

    def _vector(self, field: int) -> tuple[int, int]:
        if not (pointer := self._find(field)):
            return 0, 0
        at = _follow(self.data, pointer)
        return at + 4, unpack_from("<I", self.data, at)[0]

    def _find(self, field: int) -> int:
        """Where a field is stored, or 0 if it is left at its default."""
        directory = self.start - unpack_from("<i", self.data, self.start)[0]
        entry = 4 + 2 * field
        if entry >= unpack_from("<H", self.data, directory)[0]:
            return 0
        offset = unpack_from("<H", self.data, directory + entry)[0]
        return offset and self.start + offset


def _follow(data: bytes, pointer: int) -> int:
    return pointer + unpack_from("<I", data, pointer)[0]


def read_ubjson(data: bytes) -> Any:
    """Parse what XGBoost writes. Arrays of one type become big-endian views of `data`."""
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
