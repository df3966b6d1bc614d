"""Looking back: finding events, and counting them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from eha.index.database import reading
from eha.index.replays import Replay, unpack
from eha.index.rows import EVERYTHING, MOST_ID, Event, EventKind, Query, day_number, day_of, fetch, select
from eha.records import Face, Valence

_BATCH = 1000
_ABOUT_A_STATE = "checked AND NOT described AND 'state' IN (kind, inferred_kind)"


class Count(NamedTuple):
    """How many events of one label there were in an hour or a day, and how many of them were advised."""

    kind: EventKind
    label: str
    valence: Valence
    events: int
    advised: int


@dataclass(frozen=True, slots=True)
class Choices:
    """What there is to ask for."""

    labels: list[tuple[EventKind, str]]
    profiles: list[str]


def event(event_id: int) -> Event:
    """One event."""
    with reading() as db:
        return fetch(db, event_id)


def replay(event_id: int) -> Replay[Face]:
    """What the head did in one event."""
    return unpack(packed_replay(event_id))


def packed_replay(event_id: int) -> bytes:
    """An event's replay, as it is stored."""
    with reading() as db:
        fetch(db, event_id)
        stored = db.execute("SELECT replay FROM replays WHERE id = ?", [event_id]).fetchone()
    return stored[0] if stored else b""


def events(query: Query = EVERYTHING, limit: int = 50, before: int | None = None) -> list[Event]:
    """A page of events, the newest first. The next page is `before` the last one's id."""
    return _page(query, "<", MOST_ID if before is None else before, "DESC", limit)


def day_before(day: date) -> date | None:
    """The latest earlier day that has an event."""
    with reading() as db:
        (number,) = db.execute("SELECT max(day) FROM events WHERE day < ?", [day_number(day)]).fetchone()
    return None if number is None else day_of(number)


def batches(query: Query = EVERYTHING, size: int = _BATCH) -> Iterator[list[Event]]:
    """Every event that matches, the oldest first. The database is not held between batches."""
    after = -1
    while batch := _page(query, ">", after, "ASC", size, indexed=False):  # an index would sort them all for each batch
        yield batch
        after = batch[-1].id


def count(query: Query = EVERYTHING) -> int:
    """How many events match."""
    condition, parameters = query.where()
    with reading() as db:
        return int(db.execute(f"SELECT count(*) FROM events WHERE {condition}", parameters).fetchone()[0])


def hours(day: date, query: Query = EVERYTHING) -> list[list[Count]]:
    """The counts for each of a day's 24 hours."""
    counts = _counts("CAST((time_s + utc_offset_s) / 3600 AS INTEGER) % 24", replace(query, since=day, until=day))
    return [counts.get(hour, []) for hour in range(24)]


def week(last_day: date, query: Query = EVERYTHING) -> dict[date, list[Count]]:
    """The counts for each of the seven days that end with `last_day`."""
    days = [max(last_day, date(1, 1, 7)) - timedelta(days=ago) for ago in reversed(range(7))]
    counts = _counts("day", replace(query, since=days[0], until=days[-1]))
    return {day: [] for day in days} | {day_of(number): found for number, found in counts.items()}


def choices() -> Choices:
    """The labels and places that events have."""
    with reading() as db:
        found = db.execute("SELECT DISTINCT label, kind, profile FROM events").fetchall()
    labels = [(kind, label) for label, kind in sorted({row[:2] for row in found})]
    return Choices(labels, sorted({row[2] for row in found}))


def state_corrections() -> int:
    """How many events a carer has said were, or were not, some state."""
    with reading() as db:
        return int(db.execute(f"SELECT count(*) FROM events WHERE {_ABOUT_A_STATE}").fetchone()[0])


def latest_state_corrections(limit: int) -> list[Event]:
    """The newest of those events."""
    with reading() as db:
        return select(db, f"{_ABOUT_A_STATE} ORDER BY id DESC LIMIT ?", [limit])


def _page(query: Query, side: str, edge: int, order: str, limit: int, *, indexed: bool = True) -> list[Event]:
    condition, parameters = query.where()
    source = "events" if indexed else "events NOT INDEXED"
    ids = f"SELECT id FROM {source} WHERE {condition} AND id {side} ? ORDER BY id {order} LIMIT ?"
    bounds = min(max(edge, -1), MOST_ID), min(max(limit, 0), MOST_ID)
    with reading() as db:
        return select(db, f"id IN ({ids}) ORDER BY id {order}", [*parameters, *bounds])


def _counts(period: str, query: Query) -> dict[int, list[Count]]:
    condition, parameters = query.where()
    counts: dict[int, list[Count]] = {}
    with reading() as db:
        for number, *counted in db.execute(
            f"SELECT {period}, kind, label, valence, count(*), sum(advised) FROM events WHERE {condition}"
            " GROUP BY 1, 2, 3, 4 ORDER BY 1, 5 DESC, 3",
            parameters,
        ):
            counts.setdefault(number, []).append(Count(*counted))
    return counts
