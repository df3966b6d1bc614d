"""What is wrong at the moment, for the carer and for the log."""

import threading
from collections.abc import Iterator
from typing import Literal

from eha.store.system import on_wearable

Subject = Literal["camera", "earpiece", "buttons", "heat", "power", "speed", "profile", "voice", "switches", "index"]
# These may quote a carer's phrase, a class or a place, and the wearable's log is for technicians.
_PERSONAL = ("profile", "voice", "index")


class Troubles:
    """Any thread may `set` one as often as it likes."""

    def __init__(self) -> None:
        self.now: dict[str, str] = {}  # replaced whole, so it may be read without the lock
        self._logged = self.now
        self._lock = threading.Lock()

    def set(self, subject: Subject, trouble: str) -> None:
        """Say what is wrong with a subject, or "" if nothing is."""
        with self._lock:
            if trouble != self.now.get(subject, ""):
                self.now = {name: text for name, text in (self.now | {subject: trouble}).items() if text}

    def news(self) -> Iterator[str]:
        """A line for the log about each change since the last call."""
        before, now = self._logged, self.now
        self._logged = now
        for subject in before.keys() - now.keys():
            yield f"The trouble with the {subject} is over."
        for subject, trouble in now.items():
            if trouble != before.get(subject):
                private = subject in _PERSONAL and on_wearable()
                yield f"There is trouble with the {subject}; the pages say what." if private else trouble
