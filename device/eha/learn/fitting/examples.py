"""Labelled clips as the fitting of displays and states reads them, and a line on where they came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eha.learn.clips import Clip, LabelKind
from eha.mind.cues import find_cues
from eha.mind.displays import Displays
from eha.mind.steps import Step, Steps
from eha.records import DISPLAYS, STEP_S
from eha.tables import DisplayModel


@dataclass(frozen=True, slots=True)
class Cues:
    """A clip as the state DBNs would be given it."""

    displays: Mapping[str, DisplayModel]  # that read it
    times_s: Sequence[float]
    grades: NDArray[np.int8]  # (steps, DISPLAYS)
    readable: NDArray[np.bool_]  # (steps,)


class Lesson:
    """A clip to learn from. It is read once, however many folds learn from it."""

    def __init__(self, kind: LabelKind, clip: Clip) -> None:
        self.kind, self.clip = kind, clip
        self._cues: Cues | None = None

    @cached_property
    def steps(self) -> list[Step]:
        """The clip as the live loop would see it."""
        return list(self._read())

    def cues(self, displays: Mapping[str, DisplayModel]) -> Cues:
        """Its cues, by these display models. The steps are not kept: a year's corrections would not fit in memory."""
        if self._cues is None or self._cues.displays != displays:
            reader, times_s, grades, readable = Displays(displays), [], [], []
            for step in self._read():
                found = find_cues(step, reader.step(step))
                times_s.append(step.time_s)
                grades.append([found[name].grade if name in found else 0 for name in DISPLAYS])
                readable.append(bool(step.actions) and not step.may_speak)
            table = np.array(grades, np.int8).reshape(-1, len(DISPLAYS))
            self._cues = Cues(displays, times_s, table, np.array(readable, bool))
        return self._cues

    def _read(self) -> Iterator[Step]:
        steps = Steps()
        return (step for face in self.clip.faces for step in steps.step(face))


def labelled(clip: Clip, label: str, times_s: Sequence[float]) -> NDArray[np.int8]:
    """For each step, 1 if any of it lies in a span of `label`."""
    inside = np.zeros(len(times_s), np.int8)
    for span in clip.spans:
        if span.label == label:
            inside[bisect_right(times_s, span.start_s) : bisect_left(times_s, span.end_s + STEP_S)] = 1
    return inside


def people_showing(label: str, clips: Iterable[Clip]) -> list[str]:
    """The person in each example of `label`."""
    return [clip.person for clip in clips for span in clip.spans if span.label == label]


def origin(people: Sequence[str], before: str) -> str:
    """For a model's card: some examples, from the person in each, after what the model had learnt `before`."""
    examples = f"{len(people)} example{'s' * (len(people) != 1)}"
    if people and all(people):  # an example that names nobody may be of anybody
        count = len(set(people))
        examples += f" by {count} {'person' if count == 1 else 'people'}"
    return f"{before}; then {examples}" if before else examples
