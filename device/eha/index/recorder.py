"""What the live loop feeds. It never waits and never raises: the disk is another thread's business."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Self

from eha.errors import EhaError
from eha.index.cutting import Cut, Cutter, Moment
from eha.index.database import WAIT_S, DamagedError, database_path, folder, unrescued_files
from eha.index.rests import rests, with_rests
from eha.index.scribe import Entry, Scribe
from eha.index.storage import Settings, settings
from eha.index.upkeep import TIDY_EVERY_BYTES, tidy
from eha.profile import Label, Profile

if TYPE_CHECKING:
    from eha.index.scribe import Encode

LOOK_EVERY_S = 2.0  # for new settings and marks, a clock that has been set, or a disk that works again
TIDY_EVERY_S = 600.0
MOST_WAITING = 100  # events, each with about 50 kB of faces; past this, while the disk fails, new ones are dropped
_STARRED_FILL_IT = "Starred events fill the archive, so new ones are soon pruned; raise the size cap or remove stars."


class Recorder:
    """Records the events of one run, while it is entered. `report` is told of each new trouble, once.

    `encode` makes a JPEG of a BGR picture. Without it, no picture is taken whatever the settings say.
    """

    def __init__(self, report: Callable[[str], None], encode: Encode | None = None) -> None:
        self.trouble: str | None = None  # why events are not being kept, for the carer
        self._report = report
        self._takes_pictures = encode is not None
        self._cutter, self._scribe = Cutter(self._finished), Scribe(encode)
        self._settings = Settings()
        with suppress(EhaError):  # its own thread reports that
            self._settings = settings()
        self._waiting: deque[Entry] = deque()
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._work, name="index", daemon=True)
        self._star = self._closing = False
        self._zero_s = -inf  # the monotonic time at which the source's own time was zero
        self._now_s = -inf  # that of the latest frame, which never goes back
        self._rests: Mapping[Label, float] = {}
        self._rested: tuple[Profile, Mapping[Label, float], Profile] | None = None
        self._changed_ns = self._grown_bytes = 0
        self._tidied_s = -inf
        self._fits = True

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.pause()
        self._closing = True
        self._wake.set()
        self._thread.join(WAIT_S + 2)

    def step(self, moment: Moment, profile: Profile, silenced: str = "") -> None:
        """Take one frame. `silenced` is why any advice in it was not played, such as "muted"."""
        try:
            self._cutter.see(moment.face)
            if not moment.readings:
                return
            # A file runs ahead of the clock, and its events keep their spacing. A camera that restarts falls behind.
            self._now_s = max(self._zero_s + moment.face.time_s, self._now_s, time.monotonic())
            zero_s = self._now_s - moment.face.time_s
            if self._zero_s == -inf:
                self._zero_s = zero_s
            pictures = self._takes_pictures and not profile.describe_only and self._settings.days(profile.name) > 0
            self._cutter.step(moment, profile, silenced, pictures)
            self._zero_s = zero_s
            self._take_star()
        except Exception as error:  # whatever it is, the advice goes on
            self._cutter = Cutter(self._finished)
            self._tell(f"An event could not be recorded ({type(error).__name__}).")

    def pause(self) -> None:
        """The frames have stopped for now: finish the events that are under way. Call it from the loop's thread."""
        self._take_star()
        self._cutter.end()
        self._zero_s = -inf

    def star(self) -> None:
        """The wearer wants to come back to this moment. Any thread may call it."""
        self._star = self._zero_s > -inf

    def rested(self, profile: Profile) -> Profile:
        """`profile`, with unhelpful advice offered less. It is the same object until either of them changes."""
        rests_s = self._rests
        if not self._rested or self._rested[0] is not profile or self._rested[1] is not rests_s:
            self._rested = profile, rests_s, with_rests(profile, rests_s)
        return self._rested[2]

    def _take_star(self) -> None:
        if self._star:
            self._star = False
            if not self._cutter.star():
                self._hand_over(Entry(self._now_s))

    def _finished(self, cut: Cut) -> None:
        self._hand_over(Entry(self._zero_s + cut.event.time_s, cut))

    def _hand_over(self, entry: Entry) -> None:
        if len(self._waiting) < MOST_WAITING:
            self._waiting.append(entry)
            self._wake.set()
        elif not self.trouble:
            self._tell("Events come faster than the disk takes them, so some are not kept.")

    def _work(self) -> None:
        while True:
            closing = self._closing
            try:
                self._catch_up()
                self._tell(None if self._fits else _STARRED_FILL_IT)
            except DamagedError:
                self._tell(f"The archive was damaged. It is set aside in {folder()}, and a new one begun.")
                self._tidied_s = -inf
                if self._waiting and not database_path().exists():
                    continue
            except EhaError as error:
                self._tell(f"Events are not being kept: {error}")
            except Exception as error:
                self._tell(f"Events are not being kept ({type(error).__name__}); check the disk and restart.")
            if closing:
                return
            self._wake.wait(LOOK_EVERY_S)
            self._wake.clear()

    def _catch_up(self) -> None:
        self._settings = settings()
        try:
            if entries := list(self._waiting.copy()):
                self._grown_bytes += self._scribe.write(entries)
                for _ in entries:
                    self._waiting.popleft()
            self._scribe.redate()
        finally:  # pictures expire, and pruning may make room, even when nothing can be written
            if self._grown_bytes >= TIDY_EVERY_BYTES or time.monotonic() - self._tidied_s >= TIDY_EVERY_S:
                grown_bytes, self._grown_bytes, self._tidied_s = self._grown_bytes, 0, time.monotonic()
                self._fits = tidy(grown_bytes)
        changed_ns = sum(path.stat().st_mtime_ns for path in [database_path()] if path.exists())
        if changed_ns != self._changed_ns:
            if unrescued_files():  # the pages found the damage
                self._tidied_s = -inf
            if (found := rests()) != self._rests:
                self._rests = found
            self._changed_ns = changed_ns

    def _tell(self, trouble: str | None) -> None:
        before, self.trouble = self.trouble, trouble
        if trouble and trouble != before:
            self._report(trouble)
