"""Just enough of the FlatBuffers format to read arrays out of a CatBoost model."""

from dataclasses import dataclass
from struct import unpack_from
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Record:
    """A table in the buffer. Its fields are numbered in the order of its schema."""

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
