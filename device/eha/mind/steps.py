"""Cuts the stream of Faces into steps, and keeps one partner's actions apart from the next's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import floor, inf

from eha.mind.actions import Action, Actions
from eha.records import FORGET_S, STEP_S, Face, Unreadable

EARLY_S = 0.002  # timestamps are often rounded to a millisecond
BRIDGE_S = 0.35  # dropped frames and a blink of lost tracking are shorter than this
MOST_EMPTY_STEPS = 60  # a longer gap in the timestamps is jumped


@dataclass(frozen=True, slots=True)
class Step:
    """What the partner did in one step."""

    time_s: float
    face: bool = False
    partner: int = 0
    fresh: bool = False  # nothing from before this step is about this partner
    unreadable: Unreadable | None = None
    speaking: bool = False
    may_speak: bool = False  # their lips have not been seen well enough to say that they are silent
    actions: Mapping[str, Action] = field(default_factory=dict)


class Steps:
    """Steps end at multiples of STEP_S, whatever the frame rate."""

    def __init__(self) -> None:
        self._number: int | None = None  # of the step under way
        self._faces: list[Face] = []
        self._actions = Actions()
        self._partner = 0
        self._fresh = False
        self._seen_s = self._read_s = -inf
        self._last = Step(0.0)

    def step(self, face: Face) -> list[Step]:
        """Take one frame, and give the steps that it ends."""
        if self._number is None:
            self._number = floor((face.time_s + EARLY_S) / STEP_S) + 1
        due = floor((face.time_s - EARLY_S) / STEP_S) + 1
        ended = [self._end(number) for number in range(self._number, due)[:MOST_EMPTY_STEPS]]
        self._number = max(self._number, due)
        self._add(face)
        if face.time_s + EARLY_S >= self._number * STEP_S:
            ended.append(self._end(self._number))
            self._number += 1
        return ended

    def _add(self, face: Face) -> None:
        if not face.found:
            return
        if face.partner != self._partner or face.time_s - self._seen_s > FORGET_S:
            self._partner, self._fresh, self._read_s = face.partner, True, -inf
            self._faces, self._actions = [], Actions()
        self._seen_s = face.time_s
        self._faces.append(face)

    def _end(self, number: int) -> Step:
        time_s, last = number * STEP_S, self._last
        faces, fresh, self._faces, self._fresh = self._faces, self._fresh, [], False
        if readable := [face for face in faces if not face.unreadable]:
            self._read_s = readable[-1].time_s
            actions = self._actions.step(time_s, readable)
            self._last = Step(
                time_s, True, self._partner, fresh, None, self._actions.speaking, self._actions.may_speak, actions
            )
        elif time_s - self._read_s <= BRIDGE_S:
            self._last = Step(time_s, True, self._partner, False, None, last.speaking, last.may_speak, last.actions)
        elif faces:
            self._last = Step(time_s, True, self._partner, fresh, faces[-1].unreadable)
        else:
            self._last = Step(time_s, partner=self._partner)
        return self._last
