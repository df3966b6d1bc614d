"""The display HMMs and state DBNs as plain tables: what training writes and the loop runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

import msgspec

from eha.records import DISPLAYS

VERSION = 1
WINDOW_STEPS = 6  # the paper's 30 frames

SIZES = ("faint", "slight", "clear")


def _swings(forth: str, back: str) -> tuple[str, ...]:
    strokes = ("start", "small", "back", "past", "more", "again")
    return (
        "rest",
        "pause",
        "aside",
        "ripple_small",
        "ripple",
        *(f"{way}_{kind}" for way in (forth, back) for kind in strokes),
    )


def _holds(*moves: str) -> tuple[str, ...]:
    return ("rest", *(f"{move}_{size}" for move in moves for size in SIZES))


# Each channel shows one of its actions at each step.
ACTIONS: Mapping[str, tuple[str, ...]] = {
    "pitch": _swings("down", "up"),
    "yaw": _swings("left", "right"),
    "roll": _holds("left", "right"),
    "heading": _holds("left", "right"),
    "lips": _holds("pull", "stretch", "pucker"),
    "mouth": _holds("part", "drop", "stretch"),
    "teeth": _holds("show"),
    "brows": _holds("raise", "lower"),
    "gaze": _holds("away"),
}


class Grade(IntEnum):
    """How plainly a display is shown. One dip of the head is a slight nod; repeated strokes are a clear one."""

    ABSENT = 0
    SLIGHT = 1
    CLEAR = 2


Row = tuple[Annotated[float, msgspec.Meta(ge=0, le=1)], ...]


def _check(name: str, rows: Sequence[Row], height: int, width: int, *, positive: bool = False) -> None:
    if len(rows) != height or any(len(row) != width or abs(sum(row) - 1) > 1e-3 for row in rows):
        raise ValueError(f"{name} must be {height} by {width} probabilities, each row adding up to 1")
    if positive and min(map(min, rows)) <= 0:
        raise ValueError(f"{name} must leave nothing impossible")


class DisplayModel(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An HMM over one channel's actions. Its hidden phases are the stages of the display, and of its absence."""

    version: int = VERSION
    learnt_from: str = ""  # empty for a prior
    channel: str
    actions: tuple[str, ...]
    phases: tuple[str, ...]
    grades: tuple[Grade, ...]  # one a phase
    start: Row  # (phases,)
    transition: tuple[Row, ...]  # (phases, phases)
    emission: tuple[Row, ...]  # (phases, actions)

    def __post_init__(self) -> None:
        if self.actions != ACTIONS.get(self.channel):
            raise ValueError(f"its actions are not those of the channel {self.channel!r}")
        count = len(self.grades)
        _check("start", [self.start], 1, len(self.phases))
        _check("transition", self.transition, len(self.phases), count)
        _check("emission", self.emission, count, len(self.actions), positive=True)


class Sign(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How often a display has each grade, without a state and with it."""

    without: Row
    within: Row

    def __post_init__(self) -> None:
        _check("a display's table", [self.without, self.within], 2, len(Grade), positive=True)

    @property
    def power(self) -> float:
        """The paper's rank: P(display | state) − P(display | not state)."""
        return self.without[Grade.ABSENT] - self.within[Grade.ABSENT]

    def ratio(self, grade: int) -> float:
        """How many times likelier the grade is with the state than without it."""
        return self.within[grade] / self.without[grade]


class StateModel(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A DBN: one binary hidden node that depends on its last value, and displays that are independent given it."""

    version: int = VERSION
    learnt_from: str = ""  # empty for a prior
    stay: Annotated[float, msgspec.Meta(gt=0, lt=1)]  # P(state now | state a step ago)
    signs: dict[str, Sign]

    def __post_init__(self) -> None:
        if unknown := self.signs.keys() - set(DISPLAYS):
            raise ValueError(f"there is no display called {min(unknown)!r}")

    def onset(self, prior: float) -> float:
        """P(state now | not a step ago), such that the state holds for the share `prior` of the time."""
        return min(1.0, (1 - self.stay) * prior / (1 - prior))


@dataclass(frozen=True, slots=True)
class Models:
    """Every model that the mind runs, by name."""

    displays: Mapping[str, DisplayModel]
    states: Mapping[str, StateModel]
