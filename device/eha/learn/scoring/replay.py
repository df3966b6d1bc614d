"""What the pipeline makes of a labelled clip, reduced to what is scored."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import inf
from operator import attrgetter
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from eha.learn.clips import NONE, OTHER, Clip, LabelKind, Span
from eha.pipeline import Pipeline
from eha.profile import Profile
from eha.profile.schema import StateRule
from eha.records import DISPLAYS, PRESENT, STEP_S, Advice, Face, Reading
from eha.tables import Models

LAG_S = 0.5  # a display is read from the second before it, so its reading may start this long after its span ends
ADVICE_LAG_S = 2.0  # advice may wait for a pause, and is stale after this
LEAD_IN_S = 2.0  # an event that is taken alone is given this much of what came before it

_time = attrgetter("time_s")


@dataclass(frozen=True, slots=True)
class Event:
    """One labelled span, and what was made of it."""

    span: Span
    states: Mapping[str, float]  # each state's mean probability over it; only where the labels are states
    advised: bool  # taken alone, it got advice of any kind
    delay_s: float | None  # taken alone, from its onset to the first advice that fits it


@dataclass(frozen=True, slots=True)
class Said:
    """A piece of advice, and whether it fits a label. Where there are no labels, that is unknown."""

    advice: Advice
    fits: bool | None


@dataclass(frozen=True, slots=True)
class Outcome:
    """One clip, as the pipeline read it."""

    file: Path
    person: str
    label: str | None  # the one that lasts longest
    prediction: str  # the display that is present for longest, or the likeliest state or emotion
    start_s: float
    end_s: float
    events: tuple[Event, ...]
    detections: tuple[Span, ...]  # each run of readings with a display present
    states: Mapping[str, float]  # each state's mean probability
    said: tuple[Said, ...]

    @property
    def spans(self) -> list[Span]:
        """Its labels."""
        return [event.span for event in self.events]


def replay(clip: Clip, kind: LabelKind | None, models: Models, profile: Profile) -> Outcome:
    """Run a clip through the pipeline as `eha run` would, and then each of its events alone."""
    profile = replace(profile, states={name: rule for name, rule in profile.states.items() if name in models.states})
    if kind == "emotions":
        profile = _with_only_emotions(profile)
    readings, advice = _run(clip.faces, models, profile)
    detections = detections_in(readings)
    if kind == "states" and profile.state_priors.keys() != models.states.keys():
        readings, _ = _run(clip.faces, models, _with_every_state(profile, models))
    starts, ends = sorted(span.start_s for span in clip.spans), sorted(span.end_s for span in clip.spans)
    events = []
    for span in clip.spans:
        # Its neighbours are cut off, so that it gets neither the blame nor the credit for them.
        before, after = bisect_right(ends, span.start_s), bisect_left(starts, span.end_s)
        from_s = max(span.start_s - LEAD_IN_S, ends[before - 1] if before else -inf)
        to_s = min(span.end_s + ADVICE_LAG_S, starts[after] if after < len(starts) else inf)
        whole = not advice and from_s <= clip.faces[0].time_s and clip.faces[-1].time_s <= to_s  # nothing to pace
        alone = [] if whole else _run(clip.between(from_s, to_s), models, _unpaced(profile))[1]
        heard = [said for said in alone if said.time_s >= span.start_s]
        delays = [said.time_s - span.start_s for said in heard if fits(said, span.label, profile)]
        within = slice(*(bisect_right(readings, time_s, key=_time) for time_s in (span.start_s, span.end_s + STEP_S)))
        means = _mean_states(readings[within]) if kind == "states" else {}
        events.append(Event(span, means, bool(heard), min(delays, default=None)))
    states = _mean_states(readings)
    return Outcome(
        file=clip.file,
        person=clip.person,
        label=_longest(clip.spans) if kind else None,
        prediction=likeliest(states) if kind == "states" else _longest(detections),
        start_s=clip.faces[0].time_s,
        end_s=clip.faces[-1].time_s,
        events=tuple(events),
        detections=detections,
        states=states,
        said=tuple(Said(said, _fits_any(said, clip.spans, profile) if kind else None) for said in advice),
    )


def detections_in(readings: Sequence[Reading]) -> tuple[Span, ...]:
    """Each unbroken run of readings in which a display is present, from its first reading to its last."""
    found = []
    for name in DISPLAYS:
        for present, run in groupby(readings, lambda reading: reading.displays.get(name, 0.0) >= PRESENT):  # noqa: B023
            if present:
                times = [reading.time_s for reading in run]
                found.append(Span(name, times[0], times[-1]))
    return tuple(sorted(found, key=attrgetter("start_s")))


def fits(advice: Advice, label: str, profile: Profile) -> bool:
    """Advice fits the label that it names, a display that it rests on, and a state whose cue it only describes."""
    if label == OTHER:
        return False
    if label in DISPLAYS:
        return label in advice.displays and label in profile.cues((advice.kind, advice.label))
    if advice.kind == "display":
        return label in profile.states and advice.label in profile.states[label].cues
    return advice.label == label


def likeliest(states: Mapping[str, float]) -> str:
    """The state with the highest probability, or `none` where no face was read."""
    return max(states, key=states.__getitem__, default=NONE)


def _run(faces: Iterable[Face], models: Models, profile: Profile) -> tuple[list[Reading], list[Advice]]:
    readings, advice = [], []
    for moment in Pipeline(profile, models).run(faces):
        readings += moment.readings
        advice += moment.advice
    return readings, advice


def _unpaced(profile: Profile) -> Profile:
    return replace(profile, cooldown_s=0, most_in_ten_minutes=600)


def _with_every_state(profile: Profile, models: Models) -> Profile:
    """A state is scored whether or not this place has turned it on."""
    rules = {name: profile.states.get(name) or StateRule(cues=DISPLAYS) for name in models.states}
    return replace(profile, describe_only=False, states={name: replace(r, active=True) for name, r in rules.items()})


def _with_only_emotions(profile: Profile) -> Profile:
    """Each emotion's advice is scored whether or not this place has turned it on, with nothing to outrank it."""
    return replace(
        profile,
        describe_only=False,
        states={},
        displays={name: replace(rule, active=False) for name, rule in profile.displays.items()},
        emotions={name: replace(rule, active=True) for name, rule in profile.emotions.items()},
    )


def _fits_any(advice: Advice, spans: Iterable[Span], profile: Profile) -> bool:
    return any(
        span.start_s <= advice.time_s <= span.end_s + ADVICE_LAG_S and fits(advice, span.label, profile)
        for span in spans
    )


def _mean_states(readings: Sequence[Reading]) -> dict[str, float]:
    read = [reading.states for reading in readings if reading.face and not reading.unreadable]
    return {name: fmean(states[name] for states in read) for name in read[0]} if read else {}


def _longest(spans: Iterable[Span]) -> str:
    lengths: dict[str, float] = {}
    for span in spans:
        lengths[span.label] = lengths.get(span.label, 0.0) + span.end_s - span.start_s + STEP_S
    return max(lengths, key=lengths.__getitem__, default=NONE)
