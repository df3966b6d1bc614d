import time
from datetime import UTC, datetime

import pytest

from eha.store import clock


class Clock:
    """A wall clock that runs, and can be set."""

    def __init__(self):
        self.ahead_s, self.trusted, self.zone = 0.0, True, UTC

    def now(self):
        return clock.WallTime(datetime.fromtimestamp(time.time() + self.ahead_s, self.zone), self.trusted)


@pytest.fixture
def wall(monkeypatch):
    fake = Clock()
    monkeypatch.setattr(clock, "now", fake.now)
    return fake
