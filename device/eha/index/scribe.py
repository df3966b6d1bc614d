"""Gives finished events their ids and dates, and stores them. Only the recorder's own thread comes here."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from eha.index import pictures
from eha.index.cutting import STAR_REACH_S, Cut
from eha.index.database import writing
from eha.index.replays import pack
from eha.index.rows import Event, day_number, insert, select, update
from eha.index.storage import settings
from eha.store import clock

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Encode = Callable[[NDArray[np.uint8]], bytes]

_ROW_BYTES = 300


@dataclass(frozen=True, slots=True)
class Entry:
    """An event and when it began, or with no event, when the star was pressed. The time is monotonic."""

    at_s: float
    cut: Cut | None = None


class Scribe:
    """An id is the time in milliseconds, pushed on as far as it must be to follow every earlier event.

    So the order holds whatever the clock does, and the events of two devices, or of a backup, merge by id.
    """

    def __init__(self, encode: Encode | None) -> None:
        self._encode = encode
        self._offset_ms = 0  # from monotonic time to ids; it only grows
        self._top = -1  # the highest id that has been allowed for
        self._undated: dict[int, float] = {}  # the monotonic times of events stored by a clock that was not trusted
        self._ended: dict[int, float] = {}  # and those at which the latest events ended

    def write(self, entries: Sequence[Entry]) -> int:
        """Store all of the entries or none, and give the bytes that they took."""
        zero_s, utc_offset_s, trusted = _read_clock()
        replays = [pack(entry.cut.replay) if entry.cut else b"" for entry in entries]
        stored: list[tuple[Event, Cut, float]] = []
        with writing() as db:
            top = db.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()[0]
            if top > self._top:  # from an earlier run, another process or a backup
                self._offset_ms = max(self._offset_ms, top + 1 - int(min(entry.at_s for entry in entries) * 1000))
            self._offset_ms = max(self._offset_ms, int(zero_s * 1000))
            for entry, replay in zip(entries, replays, strict=True):
                if not entry.cut:
                    self._star(db, entry.at_s)
                    continue
                dated = {"time_s": round(zero_s + entry.at_s, 3), "utc_offset_s": utc_offset_s, "time_trusted": trusted}
                event = replace(entry.cut.event, id=max(1, self._offset_ms + int(entry.at_s * 1000)), **dated)
                while not insert(db, event, replay):
                    event = replace(event, id=event.id + 1)
                top = max(top, event.id)
                self._ended = dict(list(self._ended.items())[-20:]) | {event.id: entry.at_s + event.length_s}
                stored.append((event, entry.cut, entry.at_s))
        self._top = top
        if not trusted:
            self._undated |= {event.id: at_s for event, _, at_s in stored}
        return sum(map(len, replays)) + sum(_ROW_BYTES + self._keep_picture(event, cut) for event, cut, _ in stored)

    def redate(self) -> None:
        """Once the clock can be trusted, give this run's earlier events their true times."""
        if not self._undated:
            return
        zero_s, utc_offset_s, trusted = _read_clock()
        if trusted:
            with writing() as db:
                for event_id, at_s in self._undated.items():
                    update(db, event_id, time_s=round(zero_s + at_s, 3), utc_offset_s=utc_offset_s, time_trusted=True)
                    for event in select(db, "id = ?", [event_id]):
                        update(db, event_id, day=day_number(event.when.date()))
                        pictures.stamp(event)
            self._undated = {}

    def _star(self, db: sqlite3.Connection, at_s: float) -> None:
        latest = max(self._ended, key=self._ended.__getitem__, default=None)
        for event_id, ended_s in self._ended.items():
            if event_id == latest or at_s - ended_s <= STAR_REACH_S:
                update(db, event_id, starred=True)

    def _keep_picture(self, event: Event, cut: Cut) -> int:
        if cut.picture is None or not self._encode or not settings().days(event.profile):
            return 0
        try:
            jpeg = self._encode(cut.picture)
            pictures.keep(event, jpeg)
        except Exception:  # the event is stored, and must not be stored again for the sake of its picture
            return 0
        return len(jpeg)


def _read_clock() -> tuple[float, int, bool]:
    """The time at which the monotonic clock read zero, the offset from UTC, and whether they can be trusted."""
    now, trusted = clock.now()
    offset = now.utcoffset()
    return now.timestamp() - time.monotonic(), int(offset.total_seconds()) if offset else 0, trusted
