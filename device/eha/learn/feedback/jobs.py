"""Checking what a carer asks for, and starting the process that does it."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from eha import index
from eha.errors import EhaError, InputError
from eha.index.queries import state_corrections
from eha.learn.datasets.labels import Vocabulary
from eha.learn.datasets.listing import plain_label
from eha.learn.feedback.state import idle, post, status
from eha.learn.packed import PackedFaces
from eha.profile import load_profile
from eha.profile.checks import Mistake, check_table, show
from eha.profile.schema import StateRule
from eha.records import Face
from eha.store.models import load_models
from eha.store.paths import shipped

LEAST_CORRECTIONS = 20  # with fewer, those held out could never show a gain; also how many new ones make it due
LEAST_EXAMPLES, MOST_EXAMPLES = 3, 30
SHORTEST_EXAMPLE_S, LONGEST_EXAMPLE_S = 2.0, 60.0  # a face's first second shows only whether it is speaking


@dataclass(frozen=True, slots=True)
class NewClass:
    """A state to learn, and its rule for each of `profiles`, but for the cues."""

    name: str
    events: Sequence[int]
    recordings: Sequence[PackedFaces]
    rule: Mapping[str, Any]
    profiles: Sequence[str]


def retrain() -> None:
    """Start learning from the corrections. `status` tells how it goes."""
    if (count := state_corrections()) < LEAST_CORRECTIONS:
        raise InputError(
            f"it learns once {LEAST_CORRECTIONS} states are confirmed or corrected, and {count} are so far"
        )
    _start(None, message="Learning from your corrections.", corrections=count)


def retrain_when_due() -> bool:
    """Start learning if enough corrections are new since the last time, and say whether it did. It never raises."""
    with suppress(EhaError, OSError):
        if abs(state_corrections() - status().corrections) >= LEAST_CORRECTIONS:
            retrain()
            return True
    return False


def teach(
    name: str,
    *,
    events: Sequence[int] = (),
    recordings: Sequence[Iterable[Face]] = (),
    valence: str = "neutral",
    mild: str = "",
    strong: str = "",
    profiles: Sequence[str] = (),
) -> str:
    """Start learning a new state from archived events and recordings, to be advised in `profiles`. Gives its key.

    Teaching the same name again adds to its examples.
    """
    key, events = _key(name), list(dict.fromkeys(events))
    if not LEAST_EXAMPLES <= (count := len(events) + len(recordings)) <= MOST_EXAMPLES:
        raise InputError(f"a class needs {LEAST_EXAMPLES} to {MOST_EXAMPLES} examples, and this has {count}")
    for event in map(index.event, events):
        if event.described:
            raise InputError(f"an event from {event.profile} holds displays only and cannot teach; choose another")
    packed = [PackedFaces(faces) for faces in recordings]
    for number, faces in enumerate(packed, 1):
        seen = [face.time_s for face in faces if face.found and not face.unreadable]
        if not seen or not SHORTEST_EXAMPLE_S <= seen[-1] - seen[0] <= LONGEST_EXAMPLE_S:
            span = f"{SHORTEST_EXAMPLE_S:g} to {LONGEST_EXAMPLE_S:g} seconds"
            raise InputError(f"recording {number} does not show a clear face for {span}; record it again")
    for place in map(load_profile, profiles):
        if place.describe_only:
            raise InputError(f"{place.name} describes displays only, so a class cannot be used there; leave it out")
    rule = {"valence": valence, "mild": mild.strip() or f"They may be {key.replace('_', ' ')}."}
    try:
        rule = check_table(rule | ({"strong": strong.strip()} if strong.strip() else {}), StateRule, {})
    except Mistake as mistake:
        raise InputError(str(mistake)) from None
    _start(NewClass(key, events, packed, rule, profiles), message=f"Learning {key.replace('_', ' ')}.")
    return key


def _key(name: str) -> str:
    key = plain_label(name)
    try:
        Vocabulary.of((), new_states=[key])
    except InputError:
        raise InputError(
            f"{show(name)} cannot name a class; use up to 32 letters from a to z, numbers and spaces, such as tired,"
            " and not the name of a display"
        ) from None
    if key in load_models(shipped("models")).states:
        raise InputError(f"{key} is already a class; confirm or correct its events to teach it")
    return key


def _start(job: NewClass | None, **changes: object) -> None:
    with idle() as lock:
        post(state="working", progress=0.0, **changes)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[lock.fileno()],
            start_new_session=True,  # Ctrl-C stops whoever is watching, and the learning goes on
        )
    # Recordings go through the pipe, so none touches the disk unless its class is adopted.
    threading.Thread(target=process.communicate, args=(pickle.dumps(job),), daemon=True).start()
