"""A stretch of faces, described for the emotion classifier: how strong each unit is, and how fast it moves."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, nan
from typing import Any

import numpy as np

from eha.mind.steps import EARLY_S, Step, Steps
from eha.records import STEP_S, UNITS, Face
from eha.tables import DEG_PER_INTENSITY, EMOTION_UNITS, Manner

Array = np.ndarray[Any, np.dtype[Any]]

COUNT = len(EMOTION_UNITS)
STILL_SPEED = 0.3  # intensity a second; slower movement is hardly told from the tracker's own jitter
SPEAKING_SHARE = 0.25  # of the steps; speech is noticed late, and a sentence has silence around it
IN_FACE = np.tile([unit in UNITS for unit in EMOTION_UNITS], 2)  # the other values are of the head and eyes

_FACE_UNITS = tuple(unit for unit in EMOTION_UNITS if unit in UNITS)
_UNOBSERVED = np.full(COUNT, nan)
_EITHER_WAY = np.array([unit in ("AU51", "AU55", "AU61") for unit in EMOTION_UNITS])


@dataclass(frozen=True, slots=True)
class Description:
    """`values` has each unit's mean intensity, then the logarithm of each one's mean speed. NaN was not observed."""

    values: Array  # (2 * COUNT,)
    manner: Manner
    seconds: float  # for which the face could be read

    @property
    def is_still(self) -> bool:
        """Whether it is of a photograph, which has no speeds."""
        return bool(np.isnan(self.values[COUNT:]).all())


class Stretch:
    """The last `span_s` of one face, a step at a time, which is what makes the frame rate not matter."""

    def __init__(self, span_s: float = inf) -> None:
        self._most_steps = span_s / STEP_S + 0.5
        self._faces: deque[Face] = deque()
        self._steps: deque[Array] = deque()
        self._totals = np.zeros((2, 2 * COUNT + 1))  # over the steps: each value and speech, and how often it was seen
        self._last: Array | None = None

    def add(self, face: Face) -> None:
        """Take one frame, before any step that it ends."""
        if face.found and not face.unreadable:
            self._faces.append(face)

    def forget(self) -> None:
        """Start again from the step under way."""
        self._steps.clear()
        self._totals[:] = 0.0

    def end(self, step: Step) -> None:
        """Close a step."""
        faces = []
        while self._faces and self._faces[0].time_s <= step.time_s + EARLY_S:
            faces.append(self._faces.popleft())
        rows = [unit_values(face) for face in faces if face.partner == faces[-1].partner]
        now = mean_observed(np.array(rows)) if rows else None
        if now is not None:
            speeds = _UNOBSERVED if self._last is None or step.fresh else np.abs(now - self._last) / STEP_S
            values = np.concatenate((np.where(_EITHER_WAY, np.abs(now), now), speeds, [step.speaking]))
            seen = values == values
            self._steps.append(np.array((np.where(seen, values, 0.0), seen)))
            self._totals += self._steps[-1]
            if len(self._steps) > self._most_steps:
                self._totals -= self._steps.popleft()
        self._last = now

    def describe(self) -> Description | None:
        """Nothing, if no face has been read."""
        if not self._steps:
            return None
        sums, counts = self._totals
        means = sums / np.where(counts, counts, nan)
        speeds = means[COUNT:-1]
        speeds[:] = np.log1p(speeds / STILL_SPEED) if (speeds > 1e-9).any() else nan  # only a photograph never moves
        manner: Manner = "speaking" if means[-1] >= SPEAKING_SHARE else "silent"
        return Description(means[:-1], manner, len(self._steps) * STEP_S)


def describe(faces: Iterable[Face]) -> Description | None:
    """A whole clip, or nothing if it shows no face that can be read."""
    steps, stretch, last = Steps(), Stretch(), Step(0.0)
    for face in faces:
        stretch.add(face)
        for last in steps.step(face):
            stretch.end(last)
    stretch.end(Step(inf, speaking=last.speaking))
    return stretch.describe()


def mean_observed(rows: Array) -> Array:
    """Each column's mean over the rows that have it, or NaN where none has."""
    seen = rows == rows
    if seen.all():
        return np.asarray(rows.sum(axis=0) / len(rows))
    counts = seen.sum(axis=0)
    return np.asarray(np.where(seen, rows, 0.0).sum(axis=0) / np.where(counts, counts, nan))


def unit_values(face: Face) -> list[float]:
    """One frame's EMOTION_UNITS, or NaN. A turn, a tilt and a glance still have their sides."""
    angles = face.yaw_deg, face.pitch_deg, face.roll_deg, face.gaze_x_deg + face.yaw_deg
    return [*[face.units.get(unit, nan) for unit in _FACE_UNITS], *[angle / DEG_PER_INTENSITY for angle in angles]]
