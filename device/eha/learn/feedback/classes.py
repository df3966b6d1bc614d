"""Learning a new state from a few examples, and turning it on."""

import secrets
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from eha import index
from eha.errors import InputError
from eha.learn.clips import Clip, Dataset, Span
from eha.learn.feedback.jobs import NewClass
from eha.learn.feedback.lessons import clip_of, forget_deleted
from eha.learn.feedback.retraining import states_told
from eha.learn.feedback.state import post, training_in_use
from eha.learn.training import train
from eha.profile import DEFAULT_PROFILE, load_profile
from eha.profile.editing import change_profile
from eha.profile.schema import StateRule
from eha.store.models import load_models
from eha.tables import Models

LEAST_POWER = 0.15  # advice may name a display that is shown this much more often with the state than without
LEAST_KNOWN = 2 / 3  # of its own examples
PERSISTENCE_S = 1.0


def learn_class(job: NewClass) -> tuple[bool, str]:
    """Whether the class was adopted, and a few sentences on why."""
    clips = [clip for event_id in job.events if (clip := clip_of(index.event(event_id), job.name))]
    for faces in job.recordings:
        span = Span(job.name, faces[0].time_s, faces[-1].time_s)
        clips.append(Clip(Path("recording"), "", faces, (span,), secrets.token_hex(32)))
    place = load_profile(job.profiles[0] if job.profiles else DEFAULT_PROFILE)
    rule = {"persistence_s": PERSISTENCE_S, **job.rule, "active": True}
    known = 0
    rivals: Counter[str] = Counter()

    def accept(before: Models, after: Models) -> bool:
        nonlocal known
        signs = after.states[job.name].signs if job.name in after.states else {}
        rule["cues"] = [display for display, sign in signs.items() if sign.power >= LEAST_POWER]
        own = {job.name: StateRule(**rule)}
        for clip in clips if rule["cues"] else ():
            profile = replace(place, describe_only=False, states=place.states | own)
            told = states_told(clip.faces, profile, after, clip.spans[0].start_s)
            known += told[:1] == [job.name]
            rivals.update(name for name in told[:1] if name != job.name)
        return before.states.keys() <= after.states.keys() and known >= LEAST_KNOWN * len(clips)

    is_new = job.name not in load_models().states
    adopted = train([Dataset(Path("/examples", secrets.token_hex(8)), "states", tuple(clips))], accept=accept).adopted
    name, tally = _words(job.name), f"{known} of its {len(clips)} examples"
    if not adopted:
        why = "They do not share a clear movement. Record them again, held for a few seconds, without talking."
        if rivals:
            why = (
                f"They look like {_words(rivals.most_common(1)[0][0])}. Choose other examples, or turn that class off."
            )
        return False, f"It has not learnt {name}: it would name only {tally}. {why}"
    post(adopted=training_in_use(), new_state=job.name if is_new else "")
    forget_deleted(job.events)
    for profile_name in job.profiles:
        change_profile(profile_name.casefold(), {"states": {job.name: rule}})
    for event_id in job.events:
        with suppress(InputError):
            index.relabel(event_id, "state", job.name)
            index.star(event_id)  # pruning an example would take it out of the class
    cues = " and ".join(map(_words, rule["cues"]))
    return True, f"It has learnt {name}, from {cues}, and names {tally}. It has not been tested on anything else."


def _words(name: str) -> str:
    return name.replace("_", " ")
