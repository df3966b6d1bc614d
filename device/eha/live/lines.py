"""Standard output that never waits, so that a program which stops reading cannot stop the advice."""

import select
from collections.abc import Callable
from typing import TextIO


class Lines:
    """Each flush sends what was written since the last, whole, or drops it if the pipe is full."""

    def __init__(self, stream: TextIO, report: Callable[[str], None]) -> None:
        self._stream, self._report = stream, report
        self._text = ""
        self._dropped = 0

    def write(self, text: str) -> int:
        """Keep text until the next flush."""
        self._text += text
        return len(text)

    def flush(self) -> None:
        """A pipe with any room takes 4,096 bytes at once, which is several of our lines."""
        text, self._text = self._text, ""
        if not select.select([], [self._stream], [], 0)[1]:
            self._dropped += text.count("\n")
            return
        if self._dropped:  # only now, since standard error may be the same pipe
            self._report(f"{self._dropped} lines of output were dropped, because nothing was reading them.")
            self._dropped = 0
        self._stream.write(text)
        self._stream.flush()

    def isatty(self) -> bool:
        """A terminal is written to directly."""
        return False
