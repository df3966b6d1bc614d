"""Labelled clips, as fitting and scoring take them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Literal

from eha.records import Face

LabelKind = Literal["displays", "states", "emotions"]
NONE = "none"  # the label of a clip that shows nothing
OTHER = "other"  # the label of something that we have no model for: scored, and never learnt
SMALL_FACES = 5_000  # replayed in under a second, which is sooner than workers start


@dataclass(frozen=True, slots=True)
class Span:
    """When a label holds, in the clip's own time."""

    label: str
    start_s: float
    end_s: float


@dataclass(frozen=True, slots=True)
class Clip:
    """One recording of one person. Outside its spans a label does not hold, so a clip of `none` has no span."""

    file: Path
    person: str  # blank where the dataset does not say
    faces: Sequence[Face]
    spans: tuple[Span, ...]
    digest: str = ""  # the SHA-256 of the file, by which a copy is known

    @property
    def readable(self) -> bool:
        """Whether it ever shows a face that can be read."""
        return any(face.found and not face.unreadable for face in self.faces)

    def between(self, start_s: float, end_s: float) -> Sequence[Face]:
        """The faces from one time to another, both included."""
        time = attrgetter("time_s")
        return self.faces[bisect_left(self.faces, start_s, key=time) : bisect_right(self.faces, end_s, key=time)]


@dataclass(frozen=True, slots=True)
class Dataset:
    """The measured clips of one folder. It has no kind if it has no labels."""

    folder: Path
    kind: LabelKind | None
    clips: tuple[Clip, ...]
    table: Path | None = None  # of its labels, where that is not the folder's labels.csv

    @property
    def source(self) -> Path:
        """What tells it from other datasets, even from another table's in the same folder."""
        return (self.table or self.folder).resolve()


def labels_in(clips: Iterable[Clip]) -> list[str]:
    """Every label that has a span."""
    return sorted({span.label for clip in clips for span in clip.spans})
