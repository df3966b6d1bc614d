"""Moving whole events out of the index and into it: for backups, and to rescue those in a damaged file."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import product
from pathlib import Path

import msgspec

from eha.index.database import RESCUED, reading, writing
from eha.index.queries import batches
from eha.index.rows import COLUMNS, MOST_ID, Event, fetch, insert, to_event, update

BATCH = 200
Whole = tuple[Event, bytes]  # with its packed replay


def whole_events() -> Iterator[list[Whole]]:
    """Every event, the oldest first, in batches."""
    for batch in batches(size=BATCH):
        with reading() as db:
            replays = dict(db.execute("SELECT * FROM replays WHERE id BETWEEN ? AND ?", [batch[0].id, batch[-1].id]))
        yield [(event, replays[event.id]) for event in batch if event.id in replays]


def merge(batch: Iterable[Whole]) -> int:
    """Add the events that are not here, and say how many. One that is here gains only the corrections that it lacks."""
    added = 0
    with writing() as db:
        for event, replay in batch:
            if insert(db, event, replay):
                added += 1
            elif event.checked or event.note or event.starred or event.helpful is not None:
                _fill_in(db, fetch(db, event.id), event)
    return added


def rescue(path: Path) -> None:
    """Copy what can still be read of a damaged database into the one in use. The file is left as it is."""
    # Immutable, so that SQLite changes nothing in it.
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as damaged:
        with suppress(sqlite3.Error, UnicodeDecodeError):
            damaged.execute("PRAGMA writable_schema = ON")  # which lets a file that was cut short be read
        ids = sorted(_readable_ids(damaged))
        for start in range(0, len(ids), BATCH):
            batch = list(_readable(damaged, ids[start : start + BATCH]))
            if not path.exists():
                return  # it has just been erased
            merge(batch)
    path.with_suffix(RESCUED).touch()


def _fill_in(db: sqlite3.Connection, here: Event, other: Event) -> None:
    labelled = other if other.checked and not here.checked and other.described == here.described else here
    update(
        db,
        here.id,
        **{name: getattr(labelled, name) for name in ("kind", "label", "valence", "checked")},
        note=here.note or other.note,
        starred=here.starred or other.starred,
        helpful=other.helpful if here.helpful is None else here.helpful,
    )


def _readable_ids(damaged: sqlite3.Connection) -> set[int]:
    """Each table is read from both ends, in ever longer leaps over whatever cannot be read."""
    ids = set()
    for table, (way, side, order) in product(("events", "replays"), ((1, ">", "ASC"), (-1, "<", "DESC"))):
        edge, leap = 0 if way > 0 else MOST_ID, 1.0
        while 0 <= edge <= MOST_ID:
            with suppress(sqlite3.Error, UnicodeDecodeError):
                for (found,) in damaged.execute(
                    f"SELECT id FROM {table} WHERE id {side} ? ORDER BY id {order}", [edge]
                ):
                    if 0 <= found <= MOST_ID and (found - edge) * way > 0:
                        ids.add(found)
                        edge, leap = found, 1.0
                break
            edge, leap = edge + way * int(leap), leap * 1.1 + 1
    return ids


def _readable(damaged: sqlite3.Connection, ids: Iterable[int]) -> Iterator[Whole]:
    """An event whose replay is lost is still worth its label and its note."""
    for event_id in ids:
        replay = b""
        with suppress(sqlite3.Error, UnicodeDecodeError):
            for (stored,) in damaged.execute("SELECT CAST(replay AS BLOB) FROM replays WHERE id = ?", [event_id]):
                replay = stored or b""
        with suppress(sqlite3.Error, UnicodeDecodeError, msgspec.ValidationError):
            for row in damaged.execute(f"SELECT {COLUMNS} FROM events WHERE id = ?", [event_id]).fetchall():
                yield to_event(row), replay
