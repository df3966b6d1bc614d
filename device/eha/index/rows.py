"""An event, a query for some, and how each stands in the database."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from eha.errors import InputError
from eha.records import Intensity, Output, Valence

EventKind = Literal["state", "emotion", "display", "moment"]
# The two labels of the kind "moment".
UNLABELLED = "unlabelled"  # the wearer starred a moment in which nothing was seen
NOTHING = "none"  # a carer says that nothing was shown

MOST_NOTE_CHARACTERS = 2000
MOST_ID = 2**53  # exact in JavaScript and in a spreadsheet
DAY_S = 86_400
_EPOCH = date(1970, 1, 1)

_Name = Annotated[str, Meta(max_length=255)]


class UnknownEventError(InputError):
    """No event has this id."""

    def __init__(self, event_id: int) -> None:
        super().__init__(f"there is no event {event_id}; it may have been deleted, or pruned to save space")


class Event(msgspec.Struct, frozen=True, kw_only=True):
    """One stretch of one state, emotion or display. Ids rise in the order in which events began."""

    id: Annotated[int, Meta(ge=0, le=MOST_ID)]
    time_s: Annotated[float, Meta(ge=-1e9, le=2e11)]  # since 1970, in UTC
    utc_offset_s: Annotated[int, Meta(gt=-DAY_S, lt=DAY_S)] = 0
    time_trusted: bool = True
    length_s: Annotated[float, Meta(ge=0, le=1e9)]
    kind: EventKind  # these three follow a carer's corrections
    label: _Name
    valence: Valence
    confidence: Annotated[float, Meta(ge=0, le=1)]
    intensity: Intensity
    profile: _Name
    described: bool = False  # recorded where displays are only described, so it can never be a state or an emotion
    displays: Annotated[tuple[_Name, ...], Meta(max_length=50)] = ()
    advice: _Name = ""
    output: Output = "none"
    held: _Name = ""  # why there was no advice
    inferred_kind: EventKind  # what the device itself made of it
    inferred_label: _Name
    inferred_valence: Valence
    checked: bool = False  # a carer has confirmed the label, or given it
    note: Annotated[str, Meta(max_length=MOST_NOTE_CHARACTERS)] = ""
    starred: bool = False
    helpful: bool | None = None

    def __post_init__(self) -> None:
        if self.described and {self.kind, self.inferred_kind} & {"state", "emotion"}:
            raise ValueError("an event from a place that only describes cannot be a state or an emotion")

    @property
    def when(self) -> datetime:
        """When it began, by the clock of that day and place."""
        return datetime.fromtimestamp(self.time_s, timezone(timedelta(seconds=self.utc_offset_s)))

    @property
    def relabelled(self) -> bool:
        """Whether a carer disagreed with the device."""
        return (self.kind, self.label) != (self.inferred_kind, self.inferred_label)


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    """Which events. Whatever is None matches all; the dates are local, and included."""

    label: str | None = None
    kind: EventKind | None = None
    intensity: Intensity | None = None
    valence: Valence | None = None
    since: date | None = None
    until: date | None = None
    profile: str | None = None
    starred: bool | None = None
    checked: bool | None = None
    advised: bool | None = None
    described: bool | None = None

    def where(self) -> tuple[str, list[object]]:
        """An SQL condition, and its parameters."""
        first, last = (day and day_number(day) for day in (self.since, self.until))
        days = {"day = ?": first} if first == last else {"day >= ?": first, "day <= ?": last}  # = needs no sorting
        tests = {
            "label = ?": self.label,
            "kind = ?": self.kind,
            "intensity = ?": self.intensity,
            "valence = ?": self.valence,
            **days,
            "profile = ?": self.profile,
            "starred = ?": self.starred,
            "checked = ?": self.checked,
            "advised = ?": self.advised,
            "described = ?": self.described,
        }
        given = {test: value for test, value in tests.items() if value is not None}
        return " AND ".join(given) or "1", list(given.values())


EVERYTHING = Query()
_FIELDS = Event.__struct_fields__
COLUMNS = ", ".join(_FIELDS)


def day_number(day: date) -> int:
    """A date as the column `day` has it."""
    return (day - _EPOCH).days


def day_of(number: int) -> date:
    """The date that a value of the column `day` stands for."""
    return _EPOCH + timedelta(days=number)


def example_digest(event_id: int) -> str:
    """The name under which training keeps its copy of an event's replay. It has the shape of other clips' hashes."""
    return f"{event_id:064x}"


def to_event(row: Sequence[Any]) -> Event:
    """A row of COLUMNS, checked."""
    fields = dict(zip(_FIELDS, row, strict=True))
    return msgspec.convert(fields | {"displays": str(fields["displays"]).split()}, Event, strict=False)


def select(db: sqlite3.Connection, tail: str, parameters: Iterable[object] = ()) -> list[Event]:
    """The events that `tail`, which begins with a condition, picks."""
    return [to_event(row) for row in db.execute(f"SELECT {COLUMNS} FROM events WHERE {tail}", list(parameters))]


def fetch(db: sqlite3.Connection, event_id: int) -> Event:
    """One event."""
    if not (0 <= event_id <= MOST_ID and (found := select(db, "id = ?", [event_id]))):
        raise UnknownEventError(event_id)
    return found[0]


def insert(db: sqlite3.Connection, event: Event, replay: bytes) -> bool:
    """Store an event, unless its id is taken."""
    row = [" ".join(value) if isinstance(value, tuple) else value for value in msgspec.structs.astuple(event)]
    # These two are stored, and not generated, because SQLite never answers from an index alone for a generated column.
    row += [bool(event.advice), day_number(event.when.date())]
    places = ", ".join("?" * len(row))
    added = db.execute(f"INSERT OR IGNORE INTO events ({COLUMNS}, advised, day) VALUES ({places})", row).rowcount
    if added:
        db.execute("INSERT INTO replays VALUES (?, ?)", (event.id, replay))
    return bool(added)


def update(db: sqlite3.Connection, event_id: int, **values: object) -> None:
    """Change some of an event's columns."""
    changes = ", ".join(f"{column} = ?" for column in values)
    db.execute(f"UPDATE events SET {changes} WHERE id = ?", [*values.values(), event_id])
