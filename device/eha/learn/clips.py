"""Labelled clips, as fitting and scoring take them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from eha.records import Face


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
    person: str
    faces: Sequence[Face]
    spans: tuple[Span, ...]
