"""Cuts the stream of readings and decisions into events. Pure: time arrives as data, and nothing here waits."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Protocol

from eha.index.replays import MOST_FRAMES, Mark, Replay, Row, row_of
from eha.index.rows import UNLABELLED, Event, EventKind
from eha.profile import Label, Profile
from eha.records import STEP_S, Advice, Face, Frame, Reading

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

OVER_S = 1.5  # an event ends after this long without its label, as the advisor's episodes do
LEAST_S = 0.8  # anything briefer is a flicker, unless it was advised or starred
LEAD_IN_S = 3.0  # a state is believed about a second after it begins, and the mind needs to see a face before that
LEAD_OUT_S = 1.0
BEFORE_ADVICE_S, AFTER_ADVICE_S = 12.0, 8.0  # a long event's replay is of the part around its advice, or its start
STAR_REACH_S = 10.0  # a star is for what has just happened
FACE_MARGIN = 0.45  # around the points, as a share of their span: the whole face, and little of anyone else
_REMEMBERED_S = BEFORE_ADVICE_S + AFTER_ADVICE_S + OVER_S + 1

# The rules in the order in which advice meets them. An event is told by the furthest that stopped it; any other
# rule is about the moment, and comes after these.
_EARLY_HOLDS = {"no_cue": 0, "stale": 1, "confidence": 2, "persistence": 3, "repeat": 4}


class Decided(Protocol):
    """What the advisor made of a reading."""

    @property
    def advice(self) -> Advice | None: ...

    @property
    def held(self) -> Mapping[Label, str]: ...


class Moment(Protocol):
    """What the pipeline made of a frame."""

    @property
    def frame(self) -> Frame | None: ...

    @property
    def face(self) -> Face: ...

    @property
    def readings(self) -> Sequence[Reading]: ...

    @property
    def decisions(self) -> Sequence[Decided]: ...


@dataclass(frozen=True, slots=True)
class Cut:
    """A finished event. It has no id yet, and its time is the source's."""

    event: Event
    replay: Replay[Row]
    picture: NDArray[np.uint8] | None = None


@dataclass(slots=True)
class _Open:
    start_s: float
    end_s: float
    confidence: float = 0.0
    size: float = 0.0
    displays: Counter[str] = field(default_factory=Counter)
    advice: Advice | None = None
    held: str = ""
    starred: bool = False
    replay: Replay[Row] | None = None
    picture: NDArray[np.uint8] | None = None

    @property
    def focus_s(self) -> float:
        return self.advice.time_s if self.advice else self.start_s


class Cutter:
    """Follows one source, and hands each finished event to `finished`."""

    def __init__(self, finished: Callable[[Cut], None]) -> None:
        self._faces: deque[Row] = deque(maxlen=MOST_FRAMES)
        self._finished = finished
        self._readings: deque[Reading] = deque()
        self._open: dict[Label, _Open] = {}
        self._profile: Profile | None = None
        self._partner = 0
        self._now_s = self._ended_s = -inf

    def see(self, face: Face) -> None:
        """Take every frame's face, before any `step` for that frame."""
        self._faces.append(row_of(face))

    def step(self, moment: Moment, profile: Profile, silenced: str, pictures: bool) -> None:
        """Take a frame that ended some steps."""
        for reading, decision in zip(moment.readings, moment.decisions, strict=True):
            self._follow(reading, profile)
            given = decision.advice
            advised = {(given.kind, given.label): silenced} if given else {}
            for label, hold in {**decision.held, **advised}.items():
                if reading.face and not reading.unreadable and (label[0] == "display" or not profile.describe_only):
                    advice = given if label in advised else None
                    if self._extend(label, reading, profile, str(hold), advice) and pictures:
                        self._open[label].picture = _portrait(moment)
            for label, event in list(self._open.items()):
                if reading.time_s - event.end_s >= OVER_S:
                    self._close(label)
                elif not event.replay and reading.time_s - event.focus_s >= AFTER_ADVICE_S:
                    event.replay = self._replay(event)

    def star(self) -> bool:
        """Star what is under way, or else make an event of the last seconds. False means that one has just ended."""
        for event in self._open.values():
            event.starred = True
        if not self._open and self._now_s - self._ended_s <= STAR_REACH_S:
            return False
        if not self._open and self._profile and self._faces:
            start_s = max(self._faces[0].time_s, self._now_s - AFTER_ADVICE_S)
            moment = _Open(start_s, self._now_s, starred=True)
            moment.displays.update(cue for past in self._readings if past.time_s >= start_s for cue in past.cues)
            self._finish("moment", UNLABELLED, moment, self._profile)
        return True

    def end(self) -> None:
        """Finish what is under way, and forget what was seen."""
        self._close_all()
        self._faces.clear()
        self._readings.clear()
        self._now_s = self._ended_s = -inf

    def _follow(self, reading: Reading, profile: Profile) -> None:
        before = self._profile
        if reading.time_s < self._now_s:
            self.end()  # the source has started again
        elif reading.partner != self._partner or (before and _place(before) != _place(profile)):
            self._close_all()
        self._profile, self._partner, self._now_s = profile, reading.partner, reading.time_s
        self._readings.append(reading)
        for past in (self._readings, self._faces):
            while past and past[0].time_s < reading.time_s - _REMEMBERED_S:
                past.popleft()

    def _extend(self, label: Label, reading: Reading, profile: Profile, hold: str, advice: Advice | None) -> bool:
        """Add a step to a label's event, and say whether it is the surest yet."""
        kind, name = label
        confidence = reading.probabilities(kind).get(name, 0.0)
        present = name in reading.cues if kind == "display" else confidence >= 0.5
        if label not in self._open:
            if not (present or advice):
                return False
            self._open[label] = _Open(reading.time_s - STEP_S, reading.time_s)
        event = self._open[label]
        if advice and not event.advice:
            event.advice, event.held, event.replay = advice, hold, None
        elif not event.advice and (not event.held or _progress(hold) >= _progress(event.held)):
            event.held = hold
        if present or advice or _progress(hold) == len(_EARLY_HOLDS):  # the last is advice that waits its turn
            event.end_s = reading.time_s
        if not present:
            return False
        behind = reading.evidence.get(name, ()) if kind == "state" else profile.cues(label)
        sizes = {cue: reading.cues[cue] for cue in behind if cue in reading.cues}
        event.displays.update(sizes.keys())
        event.size = max(event.size, reading.emotion_size if kind == "emotion" else max(sizes.values(), default=0.0))
        surest = confidence > event.confidence + 0.01
        event.confidence = max(event.confidence, confidence)
        return surest

    def _close_all(self) -> None:
        for label in list(self._open):
            self._close(label)

    def _close(self, label: Label) -> None:
        event = self._open.pop(label)
        if self._profile and (event.advice or event.starred or event.end_s - event.start_s >= LEAST_S):
            self._ended_s = event.end_s
            self._finish(*label, event, self._profile)

    def _finish(self, kind: EventKind, name: str, event: _Open, profile: Profile) -> None:
        rule = None if kind == "moment" or profile.describe_only else profile.rules.get((kind, name))
        valence = rule.valence if rule else "neutral"
        advice = event.advice
        heard = None if event.held else advice
        seen = (*(advice.displays if advice else ()), *(cue for cue, _ in event.displays.most_common()))
        record = Event(
            id=0,
            time_s=event.start_s,
            length_s=round(event.end_s - event.start_s, 2),
            kind=kind,
            label=name,
            valence=valence,
            confidence=round(min(1.0, max(event.confidence, advice.confidence if advice else 0.0)), 3),
            intensity=advice.intensity if advice else "strong" if event.size >= profile.strong_from else "mild",
            profile=profile.name,
            described=profile.describe_only,
            displays=tuple(dict.fromkeys(seen)),
            advice=heard.text if heard else "",
            output=heard.output if heard else "none",
            held=event.held,
            inferred_kind=kind,
            inferred_label=name,
            inferred_valence=valence,
            starred=event.starred,
        )
        self._finished(Cut(record, event.replay or self._replay(event), event.picture))

    def _replay(self, event: _Open) -> Replay[Row]:
        from_s = max(event.start_s - LEAD_IN_S, event.focus_s - BEFORE_ADVICE_S)
        to_s = min(event.end_s + LEAD_OUT_S, event.focus_s + AFTER_ADVICE_S)
        faces = [
            face if face.partner == self._partner else row_of(Face(face.time_s))
            for face in self._faces
            if from_s <= face.time_s <= to_s
        ]
        readings = [past for past in self._readings if from_s < past.time_s <= to_s and past.partner == self._partner]
        advice_s = event.advice.time_s if event.advice and not event.held else None
        return Replay(faces, _marks(readings), event.start_s, event.end_s, advice_s)


def _place(profile: Profile) -> tuple[str, bool]:
    return profile.name, profile.describe_only


def _progress(hold: str) -> int:
    return _EARLY_HOLDS.get(hold, len(_EARLY_HOLDS))


def _marks(readings: Sequence[Reading]) -> list[Mark]:
    marks: list[Mark] = []
    latest: dict[str, int] = {}
    for reading in readings:
        for cue in reading.cues:
            if cue in latest and reading.time_s - marks[latest[cue]].end_s < 1.5 * STEP_S:
                marks[latest[cue]] = marks[latest[cue]]._replace(end_s=reading.time_s)
            else:
                latest[cue] = len(marks)
                marks.append(Mark(cue, reading.time_s - STEP_S, reading.time_s))
    return marks


def _portrait(moment: Moment) -> NDArray[np.uint8] | None:
    """A copy of the partner's face, since a camera may use its buffer again."""
    points = moment.face.points
    if moment.frame is None or points is None:
        return None
    low, high = points.min(axis=0), points.max(axis=0)
    margin = FACE_MARGIN * (high - low).max()
    (left, top), (right, bottom) = ((corner.clip(0).astype(int)) for corner in (low - margin, high + margin))
    portrait = moment.frame.image[top:bottom, left:right]
    return portrait.copy() if portrait.size else None
