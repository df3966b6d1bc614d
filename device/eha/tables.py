"""The display HMMs, state DBNs and emotion centroids as plain tables: what training writes and the loop runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Literal

import msgspec

from eha.records import DISPLAYS, UNITS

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


DEG_PER_INTENSITY = 6.0  # of the head and eyes, so that 30° is the fullest
# What the emotion classifier reads. A turn, a tilt and a glance count the same to either side.
EMOTION_UNITS = {unit: name for unit, name in UNITS.items() if unit != "AU27"} | {  # AU27 is worked out from AU26
    "AU51": "head turn",
    "AU54": "head down",  # and below 0, up
    "AU55": "head tilt",
    "AU61": "eyes aside",
}
# What the paper's classifier reads.
PAPER_UNITS = {f"AU{number:02}": UNITS[f"AU{number:02}"] for number in (2, 4, 5, 6, 9, 12, 17, 25, 26)} | {
    "AU51": "head turn left",
    "AU52": "head turn right",
    "AU53": "head up",
    "AU54": "head down",
    "AU55": "head tilt left",
    "AU56": "head tilt right",
    "AU61": "eyes left",
    "AU62": "eyes right",
}
INTENSITY_BUCKETS, SPEED_BUCKETS = 10, 6
LEAST_TO_JUDGE = 20  # pieces of advice; fewer say too little about how often it is right

Manner = Literal["silent", "speaking"]
Source = Literal["prototype", "silent", "speaking"]
Count = Annotated[int, msgspec.Meta(ge=0)]


class Centre(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An emotion's prototype, or the mean of its examples in one manner. An absent unit was never observed."""

    count: Count = 0  # of examples; a prototype has none
    units: dict[str, float]  # intensities
    speeds: dict[str, float] = {}  # logarithms


class Reliability(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An emotion's advice to people who were left out of the shipped model's training."""

    right: Count = 0
    given: Count = 0

    @property
    def trusted(self) -> bool:
        """Whether it was right nine times in ten, which is what speaking by default takes."""
        return self.given >= LEAST_TO_JUDGE and self.right >= 0.9 * self.given

    @property
    def text(self) -> str:
        """The same, for a carer."""
        if not self.given:
            return "Nobody knows how often it is right: no test on real people has measured it."
        tests = f"As shipped, it was right {self.right} of {self.given} times on new people"
        if self.given < LEAST_TO_JUDGE:
            return f"{tests}: too few to judge."
        return f"{tests}, mostly in photographs of clear expressions. Expect less in conversation."


class Emotion(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One emotion, for our classifier and for the paper's."""

    learnt_from: str = ""  # empty where it is only a prototype
    prototype: str = ""  # where the prototype comes from, if it has one
    foils: tuple[str, ...] = ()  # the paper's four, which may name emotions that have no centroid
    reliability: Reliability = Reliability()
    centres: Annotated[dict[Source, Centre], msgspec.Meta(min_length=1)]
    frames: Count = 0  # that the histogram pools
    histogram: tuple[float | None, ...]  # the paper's 272 numbers; None was never observed

    def __post_init__(self) -> None:
        if len(self.histogram) != (size := len(PAPER_UNITS) * (INTENSITY_BUCKETS + SPEED_BUCKETS)):
            raise ValueError(f"a histogram must have {size} numbers")

    @property
    def learnt(self) -> bool:
        """Whether it was learnt from faces, and is not only a prototype."""
        return bool(self.learnt_from)

    @property
    def units(self) -> Mapping[str, float]:
        """Each unit's typical intensity: on a silent face, where that is known."""
        return (self.centres.get("silent") or self.centres.get("prototype") or self.centres["speaking"]).units


class Spread(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The covariance of clips about their emotion's centre, over the intensities and then the speeds."""

    count: Count = 0  # of examples
    trust: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0  # scales the log odds, which few people make too bold
    overall: tuple[tuple[float, ...], ...]
    within: tuple[tuple[float, ...], ...] = ()  # once each person's baseline is taken away, where that is known

    def __post_init__(self) -> None:
        size = 2 * len(EMOTION_UNITS)
        for rows in (self.overall, self.within or self.overall):
            if len(rows) != size or any(len(row) != size or row[n] <= 0 for n, row in enumerate(rows)):
                raise ValueError(f"a covariance must be {size} by {size}, with a positive diagonal")


class EmotionModel(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every emotion. They are one model because they compete for each clip."""

    version: int = VERSION
    emotions: Annotated[dict[str, Emotion], msgspec.Meta(min_length=1)]
    spreads: Annotated[dict[Manner, Spread], msgspec.Meta(min_length=1)]


@dataclass(frozen=True, slots=True)
class Models:
    """Every model that the mind runs, by name."""

    displays: Mapping[str, DisplayModel]
    states: Mapping[str, StateModel]
    emotions: EmotionModel | None = None  # `load_models` always gives one
