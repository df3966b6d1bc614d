"""Work that is done again and again, off the camera's loop."""

import threading
import time
from collections.abc import Callable


class Chore:
    """Calls `work` on a thread of its own until closed. The loop `check`s it, so that it cannot die unnoticed."""

    def __init__(self, work: Callable[[], None], every_s: float) -> None:
        self.done_s = time.monotonic()
        self._crash: Exception | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._repeat, args=(work, every_s), name=work.__name__, daemon=True)
        self._thread.start()

    def check(self) -> None:
        """Raise whatever ended it."""
        if self._crash:
            raise self._crash

    def close(self, wait_s: float = 1.0) -> None:
        """Stop repeating, and give work that is under way a moment to end."""
        self._closed.set()
        self._thread.join(wait_s)

    def _repeat(self, work: Callable[[], None], every_s: float) -> None:
        try:
            work()
            while not self._closed.wait(every_s):
                self.done_s = time.monotonic()
                work()
        except Exception as error:
            self._crash = error
