"""The switches as they stand, and what else the pages may ask of the camera for a while."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf

from eha.errors import EhaError, InputError
from eha.live.troubles import Troubles
from eha.store.files import Stamp, stamp
from eha.store.paths import data_dir
from eha.store.switches import CAUTIOUS, FILE, Switches, set_switches, stored_switches

STORE_AGAIN_S = 5.0


class Controls:
    """`on_change` is called before a change is stored, so that a slow or full disk cannot delay a mute."""

    def __init__(self, troubles: Troubles, on_change: Callable[[], None]) -> None:
        self.practice_ends_s = -inf
        self._troubles, self._on_change = troubles, on_change
        self._lock, self._storing = threading.Lock(), threading.Lock()
        self._unstored: dict[str, object] = {}
        self._tried_s = -inf
        self._heavy: set[object] = set()
        self._stamp: Stamp = stamp(data_dir() / FILE)
        self.switches = self._read()

    @property
    def resting(self) -> bool:
        """Whether heavy work needs the camera's memory."""
        return bool(self._heavy)

    @contextmanager
    def rest(self) -> Iterator[None]:
        """Keep the camera stopped meanwhile."""
        self._heavy.add(token := object())
        try:
            self._on_change()
            yield
        finally:
            self._heavy.remove(token)

    def switch(self, **changes: object) -> None:
        """Obey now. The next `step` or `store` stores it."""
        with self._lock:
            self.switches = self.switches.changed(**changes)
            self._unstored, self._tried_s = self._unstored | changes, -inf
        self._on_change()

    def store(self) -> None:
        """Store what has been switched, if the disk allows."""
        with self._storing:
            if not (changes := self._unstored):
                return
            try:
                set_switches(**changes)
            except EhaError as error:
                self._troubles.set("switches", f"A setting will be forgotten at the next start: {error}")
                return
            with self._lock:
                if self._unstored is changes:
                    self._unstored = {}

    def step(self, now_s: float) -> None:
        """Store our changes, and take up those of other programs."""
        if self._unstored and now_s - self._tried_s >= STORE_AGAIN_S:
            self._tried_s = now_s
            self.store()
        with self._storing:
            if (newest := stamp(data_dir() / FILE)) == self._stamp:
                return
            self._stamp, stored = newest, self._read()
            with self._lock:
                self.switches = stored.changed(**self._unstored)
        self._on_change()

    def _read(self) -> Switches:
        try:
            switches, trouble = stored_switches(), ""
        except InputError as error:
            switches, trouble = CAUTIOUS, f"It is muted, with its camera off, to be safe: {error}"
        self._troubles.set("switches", trouble)
        return switches
