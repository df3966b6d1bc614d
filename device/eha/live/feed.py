"""Keeps a camera running while it is wanted, on a thread of its own, and opens it again whenever it fails."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from math import inf

from eha import link
from eha.errors import EhaError
from eha.live.cameras import Camera, pictures
from eha.live.chores import Chore
from eha.records import Face, Frame
from eha.store.clock import slowdown

STALL_S = 2.5
WAKING_S = 20.0  # to load the camera's library and get a first picture
STUCK_S = 40.0  # every read has a shorter limit of its own, so the driver has hung, and only ending frees it
RETRY_S = (0.5, 1.0, 2.0, 2.0, 2.0, 5.0, 5.0, 10.0)


class Feed:
    """The newest picture, on one timeline that runs on through every pause and failure."""

    def __init__(self, camera: Camera, light: Callable[[bool], None]) -> None:
        self.error: EhaError | None = None  # why the last try ended, until a picture comes
        self.has_worked = False
        self._camera, self._light = camera, light
        self._changed = threading.Condition()
        self._wanted = self._closed = self._busy = self._flowing = False
        self._newest: Frame | Face | None = None
        self._heard_s = self._last_frame_s = time.monotonic()
        self._time_s = 0.0
        self._failures = 0
        self._chore = Chore(self._keep_filming, 0)

    @property
    def state(self) -> link.Camera:
        """Whether pictures are coming."""
        if not self._wanted:
            return "off"
        if self.error or self._quiet_s() > (STALL_S if self._flowing else WAKING_S):
            return "stalled"
        return "on" if self._flowing else "starting"

    def want(self, on: bool) -> None:
        """Start or stop the camera. No picture is given from the moment that it is stopped."""
        with self._changed:
            if on != self._wanted:
                self._wanted, self._newest, self._failures = on, None, 0
                self._changed.notify_all()

    def wait_until_stopped(self, wait_s: float) -> None:
        """Return once a camera that is not wanted has really been released."""
        with self._changed:
            self._changed.wait_for(lambda: not self._busy, wait_s)

    def take(self, wait_s: float) -> Frame | Face | None:
        """The newest picture that has not been taken, if one comes in time."""
        self._chore.check()
        if self._quiet_s() > STUCK_S:
            raise EhaError("the camera's driver has hung; start again")
        with self._changed:
            self._changed.wait_for(lambda: self._newest, wait_s)
            item, self._newest = self._newest, None
            if item:
                self._heard_s = time.monotonic()  # a file was waiting for us, not we for it
                self._changed.notify_all()
        return item

    def close(self) -> None:
        """Release the camera."""
        with self._changed:
            self._wanted, self._closed = False, True
            self._changed.notify_all()
        self._chore.close(STALL_S)

    def _quiet_s(self) -> float:
        return (time.monotonic() - self._heard_s) / slowdown() if self._busy and not self._newest else -inf

    def _keep_filming(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._wanted or self._closed)
            if self._closed:
                return
            self._heard_s, self._busy = time.monotonic(), True
        try:
            self._film()
        except EhaError as error:
            self.error, self._failures = error, self._failures + 1
        finally:
            self._light(False)
            with self._changed:
                self._busy = self._flowing = False
                self._changed.notify_all()
        with self._changed:
            self._changed.wait_for(lambda: not self._wanted or not self._failures, self._retry_s())

    def _retry_s(self) -> float:
        return RETRY_S[min(self._failures, len(RETRY_S)) - 1]

    def _film(self) -> None:
        items, offset_s = pictures(self._camera.open()), None
        self._light(True)  # before the sensor starts
        with closing(items):
            for item in items:
                if offset_s is None:
                    offset_s = self._time_s + self.has_worked * (time.monotonic() - self._last_frame_s) - item.time_s
                if not self._give(replace(item, time_s=item.time_s + offset_s)):
                    return

    def _give(self, item: Frame | Face) -> bool:
        with self._changed:
            if self._camera.file:
                self._changed.wait_for(lambda: not (self._newest and self._wanted))
            if self._wanted:
                self._newest, self._time_s = item, item.time_s
                self._heard_s = self._last_frame_s = time.monotonic()
                self.error, self._failures, self.has_worked, self._flowing = None, 0, True, True
                self._changed.notify_all()
            return self._wanted
