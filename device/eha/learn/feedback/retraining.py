"""Learning from corrections, and adopting the result only if it does better on those that were held out."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from math import sqrt
from pathlib import Path

from msgspec.structs import replace

from eha import index
from eha.errors import InputError
from eha.index import Event
from eha.index.queries import latest_state_corrections
from eha.index.rows import example_digest
from eha.learn.clips import Dataset
from eha.learn.feedback.lessons import BELIEF_LAG_S, clip_of, forget_deleted
from eha.learn.feedback.state import post, training_in_use
from eha.learn.history import locked_history
from eha.learn.training import train
from eha.learn.workers import Show
from eha.pipeline import Pipeline
from eha.profile import DEFAULT_PROFILE, Profile, load_profile
from eha.records import Face
from eha.store.models import load_models
from eha.store.paths import shipped
from eha.tables import Models

MOST_CORRECTIONS = 900  # the latest; three months at ten a day
HELD_OUT_ONE_IN = 3
TOGETHER_MS = 60_000  # events of one minute share frames, so they are held out together
SURE_Z = 1.645  # a model that is no better passes about one time in twenty

DATASET = Path("/corrections")  # not a real folder: the name under which each retraining replaces the last one's


class Result(IntEnum):
    """What the wearer would have been told of a corrected event. A wrong word is worse than silence."""

    WRONG = -1
    SILENT = 0
    RIGHT = 1


def learn_corrections(show: Show) -> tuple[bool, str]:
    """Whether new models were adopted, and a few sentences on why."""
    states = load_models().states
    with locked_history() as history:
        earlier = history.examples()
    learnt = {example.digest for example in earlier}
    of_classes = {(e.digest, span.label) for e in earlier if e.dataset != str(DATASET) for span in e.spans}
    # A class whose examples are all gone would be fitted afresh from its denials alone, and so be lost.
    deniable = {*load_models(shipped("models")).states, *(label for _, label in of_classes)} & states.keys()
    held_out, clips, taught = [], [], []
    for event in latest_state_corrections(MOST_CORRECTIONS):
        if event.kind == "state" and (
            event.label not in states or (example_digest(event.id), event.label) in of_classes
        ):
            continue  # its class has been taken back, or it is one of the examples that the class was made from
        shown = event.label if event.kind == "state" else None
        denied = event.inferred_label if event.inferred_kind == "state" and event.relabelled else None
        if is_held_out(event) and example_digest(event.id) not in learnt:
            held_out.append(event)
        elif clip := clip_of(event, shown, denied if denied in deniable else None):
            clips.append(clip)
            taught.append(event.id)
    if not held_out or not any(clip.spans for clip in clips):
        return False, "The corrections come from too few moments to both learn from and test on. Correct some more."
    show(0.1)
    results: list[tuple[Result, Result]] = []

    def accept(before: Models, after: Models) -> bool:
        show(0.6)
        results.extend(_compare(held_out, before, after))
        show(0.8)
        return before.states.keys() <= after.states.keys() and is_better(results)

    adopted = train([Dataset(DATASET, "states", tuple(clips))], accept=accept).adopted
    if adopted:
        post(adopted=training_in_use(), new_state="")
        forget_deleted(taught)
    old, new = (Counter(pair[side] for pair in results) for side in (0, 1))
    verdict = "It has learnt from your corrections" if adopted else "Nothing has changed: it was not clearly better"
    return adopted, (
        f"{verdict}. Of {len(results)} that were kept back as a test, the new way gets {new[Result.RIGHT]} right and"
        f" {new[Result.WRONG]} wrong, and the old way {old[Result.RIGHT]} right and {old[Result.WRONG]} wrong."
    )


def is_held_out(event: Event) -> bool:
    """Always the same for one event, so that no model in use has learnt from what it is tested on."""
    return hashlib.sha256(b"%d" % (event.id // TOGETHER_MS)).digest()[0] % HELD_OUT_ONE_IN == 0


def is_better(results: Sequence[tuple[Result, Result]]) -> bool:
    """Whether the second of each pair gains more than chance would, without being wrong more often."""
    gains = [new - old for old, new in results]
    more_wrong = sum((new is Result.WRONG) - (old is Result.WRONG) for old, new in results)
    return more_wrong <= 0 and sum(gains) > SURE_Z * sqrt(sum(gain**2 for gain in gains))


def states_told(faces: Iterable[Face], profile: Profile, models: Models, from_s: float = 0.0) -> list[str]:
    """The states that would be advised from `from_s` on, if the wearer had heard nothing lately."""
    displays = {name: replace(rule, active=False) for name, rule in profile.displays.items()}
    states = {name: replace(rule, rest_s=0) for name, rule in profile.states.items() if name in models.states}
    unpaced = replace(profile, output="none", cooldown_s=0, states=states, displays=displays, emotions={})
    moments = Pipeline(unpaced, models).run(faces)
    return [advice.label for moment in moments for advice in moment.advice if advice.time_s >= from_s]


def _compare(events: Iterable[Event], before: Models, after: Models) -> Iterable[tuple[Result, Result]]:
    place = cache(_inferring_profile)
    for event in events:
        try:
            replay = index.replay(event.id)
        except InputError:
            continue
        profile, from_s = place(event.profile), replay.start_s - BELIEF_LAG_S
        old, new = (_judge(event, states_told(replay.faces, profile, models, from_s)) for models in (before, after))
        yield old, new


def _judge(event: Event, told: Sequence[str]) -> Result:
    if event.kind == "state":
        return Result.SILENT if not told else Result.RIGHT if told[0] == event.label else Result.WRONG
    # The carer has denied one state. Of any other they have said nothing, unless they said that nothing was shown.
    wrong = bool(told) if event.label == index.NOTHING else event.inferred_label in told
    return Result.WRONG if wrong else Result.RIGHT


def _inferring_profile(name: str) -> Profile:
    try:
        profile = load_profile(name)
        if not profile.describe_only:
            return profile
    except InputError:
        pass
    return load_profile(shipped("profiles") / f"{DEFAULT_PROFILE}.toml")
