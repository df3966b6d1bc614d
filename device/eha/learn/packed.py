"""A clip's Faces in one array, so that hours of them fit in memory and pass quickly between processes."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from math import nan
from typing import overload

from eha.records import UNITS, Face, Unreadable

_MEASURES = tuple(field.name for field in fields(Face) if field.type == "float")
_REASONS = (None, *Unreadable)
_WIDTH = 3 + len(_MEASURES) + len(UNITS)


class PackedFaces(Sequence[Face]):
    """The same Faces without their points, at about 250 bytes each."""

    def __init__(self, faces: Iterable[Face]) -> None:
        self._values = array("d")
        for face in faces:
            self._values.extend((face.found, face.partner, _REASONS.index(face.unreadable)))
            self._values.extend([getattr(face, name) for name in _MEASURES])
            self._values.extend([face.units.get(unit, nan) for unit in UNITS])

    def __len__(self) -> int:
        return len(self._values) // _WIDTH

    def __iter__(self) -> Iterator[Face]:
        return map(self._face, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Face: ...

    @overload
    def __getitem__(self, index: slice) -> list[Face]: ...

    def __getitem__(self, index: int | slice) -> Face | list[Face]:
        rows = range(len(self))[index]
        return self._face(rows) if isinstance(rows, int) else [self._face(row) for row in rows]

    def _face(self, row: int) -> Face:
        found, partner, reason, *values = self._values[row * _WIDTH : (row + 1) * _WIDTH]
        units = zip(UNITS, values[len(_MEASURES) :], strict=True)
        return Face(
            found=bool(found),
            partner=int(partner),
            unreadable=_REASONS[int(reason)],
            units={unit: value for unit, value in units if value == value},
            points=None,
            **dict(zip(_MEASURES, values, strict=False)),
        )
