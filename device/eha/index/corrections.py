"""What a carer says about an event. Each of these gives the event as it now is."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress

from eha.errors import InputError
from eha.index.database import FOLDER, database_path, writing
from eha.index.pictures import picture_path
from eha.index.queries import event
from eha.index.rows import MOST_NOTE_CHARACTERS, NOTHING, UNLABELLED, Event, EventKind, example_digest, fetch, update
from eha.index.shredding import shred
from eha.profile import DEFAULT_PROFILE, load_profile
from eha.records import DISPLAYS, Valence
from eha.store.models import load_models
from eha.store.paths import data_dir, update_copies

_NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def known_labels() -> list[tuple[EventKind, str]]:
    """Every label that a carer can give."""
    models = load_models()
    names: dict[EventKind, Iterable[str]] = {
        "state": sorted(models.states),
        "emotion": sorted(models.emotions.emotions if models.emotions else ()),
        "display": DISPLAYS,
        "moment": [NOTHING],
    }
    return [(kind, name) for kind, each in names.items() for name in each]


def labels(event: Event) -> list[tuple[EventKind, str]]:
    """What an event may be relabelled as."""
    return [(kind, name) for kind, name in known_labels() if not event.described or kind in ("display", "moment")]


def relabel(event_id: int, kind: str, label: str) -> Event:
    """Say what was really shown. The kind "moment" with the label NOTHING says that nothing was."""
    found = event(event_id)
    if (kind, label) not in labels(found):
        if found.described and kind in ("state", "emotion"):
            raise InputError(f"{found.profile} describes displays only, so its events hold no {kind}; choose a display")
        raise InputError(f"there is no {kind[:20]} called {label[:40]!r}; choose one of those listed")
    return _change(event_id, kind=kind, label=label, valence=_valence(found, kind, label), checked=True)


def confirm(event_id: int) -> Event:
    """Say that an event's label is right."""
    if event(event_id).label == UNLABELLED:
        raise InputError("this moment has no label to confirm; give it one")
    return _change(event_id, checked=True)


def unlabel(event_id: int) -> Event:
    """Take back a confirmation or a relabelling."""
    found = event(event_id)
    inferred = {"kind": found.inferred_kind, "label": found.inferred_label, "valence": found.inferred_valence}
    return _change(event_id, checked=False, **inferred)


def note(event_id: int, text: str) -> Event:
    """Replace an event's note."""
    text = _NOT_TEXT.sub("", text).strip()
    if len(text) > MOST_NOTE_CHARACTERS:
        raise InputError(f"the note has {len(text)} characters; shorten it to {MOST_NOTE_CHARACTERS}")
    return _change(event_id, note=text)


def star(event_id: int, on: bool = True) -> Event:
    """A starred event is never pruned."""
    return _change(event_id, starred=on)


def helpful(event_id: int, was: bool | None) -> Event:
    """Say whether an event's advice helped. None takes the mark back."""
    if not event(event_id).advice:
        raise InputError("no advice was given at this event, so there is none to mark")
    return _change(event_id, helpful=was)


def delete(*event_ids: int) -> None:
    """Remove events for good, with their notes, replays and pictures, and the device's other copies of them."""
    with writing(scrub=True) as db:
        found = [fetch(db, event_id) for event_id in event_ids]
        for each in found:
            remove(db, each)
    for path in update_copies(f"{FOLDER}/{database_path().name}"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as copy:  # in its own format, so never migrated
            copy.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
            copy.executemany("DELETE FROM events WHERE id = ?", [[event_id] for event_id in event_ids])
            copy.commit()


def forget_copies(event_ids: Iterable[int]) -> None:
    """Delete the copies that training keeps of these events' replays."""
    trainings = list(data_dir().glob("trainings/*/examples"))
    for event_id in event_ids:
        for examples in trainings:
            shred(examples / f"{example_digest(event_id)}.csv")


def remove(db: sqlite3.Connection, found: Event) -> int:
    """Take an event out, and give its picture's size. That goes first, so that a power cut cannot leave it behind."""
    size = shred(picture_path(found))
    forget_copies([found.id])
    db.execute("DELETE FROM events WHERE id = ?", [found.id])
    return size


def _change(event_id: int, **values: object) -> Event:
    with writing(scrub="note" in values) as db:
        fetch(db, event_id)
        update(db, event_id, **values)
        return fetch(db, event_id)


def _valence(found: Event, kind: str, label: str) -> Valence:
    """As the event's own profile has it, or else the default one."""
    if (kind, label) == (found.inferred_kind, found.inferred_label):
        return found.inferred_valence
    if found.described or kind == "moment":
        return "neutral"
    for name in (found.profile, DEFAULT_PROFILE):
        with suppress(InputError, KeyError):  # the profile may be gone, or lack the label
            valence: Valence = getattr(load_profile(name), f"{kind}s")[label].valence
            return valence
    return "neutral"
