"""Playing sounds through ALSA, soon or not at all, on a thread of its own."""

import subprocess
import threading
import time
from collections.abc import Callable
from math import inf
from queue import Queue
from typing import NamedTuple

import numpy as np

from eha.errors import EhaError
from eha.speech.levels import RATE, SAMPLE_BYTES
from eha.store.clock import slowdown

LATE_S = 1.0  # advice that could not start within this time is about a moment that has passed
STALL_S = 3.0  # beyond a sound's own length; a device that takes longer has hung
AWAKE_S = 2.0  # an earpiece that has played this recently has not gone back to sleep
SILENCE = bytes(RATE // 50 * SAMPLE_BYTES)


class Route(NamedTuple):
    """An ALSA device, and how much of a sound it swallows while it wakes."""

    device: str
    wake_s: float = 0.0


class _Job(NamedTuple):
    make: Callable[[], bytes]
    latest_s: float
    turn: int


class Speaker:
    """No call but `wait` waits. Each sound has an `aplay` of its own, whose exit status tells whether it was played."""

    def __init__(self, route: Route | None, clock: Callable[[], float] = time.monotonic) -> None:
        self.route = route
        self.working = False  # the last sound was played
        self.trouble = ""  # why it was not
        self.lost = 0  # sounds that failed or came too late
        self._clock = clock
        self._played_s = -inf
        self._turn = 0  # each hush begins a new one
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._jobs: Queue[_Job | None] = Queue()
        threading.Thread(target=self._work, name="speaker", daemon=True).start()

    def play(self, make: Callable[[], bytes], within_s: float = LATE_S) -> None:
        """Play the samples that `make` gives, if they can start within the time. It runs on the speaker's thread."""
        self._jobs.put(_Job(make, self._clock() + within_s * slowdown(), self._turn))

    def hush(self) -> None:
        """Cut off what is sounding, and forget what waits."""
        with self._lock:
            self._turn += 1
            if self._process:
                self._process.kill()

    def wait(self) -> None:
        """Return once there is nothing left to play."""
        self._jobs.join()

    def close(self) -> None:
        """Fall silent for good."""
        self.hush()
        self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                if job.turn == self._turn and (sound := job.make()) and (route := self.route):
                    self._play(sound, route, job)
            except EhaError as error:
                self.working, self.trouble, self.lost = False, str(error), self.lost + 1
            finally:
                self._jobs.task_done()
        self._jobs.task_done()

    def _play(self, sound: bytes, route: Route, job: _Job) -> None:
        now_s = self._clock()
        if now_s > job.latest_s:
            self.lost += 1
            return
        if now_s - self._played_s > AWAKE_S:
            sound = _murmur(route.wake_s) + sound
        with self._lock:
            if job.turn != self._turn:
                return
            process = self._process = _start(route)
        limit_s = len(sound) / SAMPLE_BYTES / RATE + STALL_S * slowdown()
        with process:
            try:
                _, errors = process.communicate(sound, timeout=limit_s)
            except subprocess.TimeoutExpired:
                process.kill()
                raise _failure(route, "it stalled") from None
        if job.turn != self._turn:
            return
        if process.returncode:
            lines = errors.decode(errors="replace").strip().splitlines()
            raise _failure(route, lines[-1] if lines else f"aplay ended with status {process.returncode}")
        self.working, self.trouble, self._played_s = True, "", self._clock()


def _start(route: Route) -> subprocess.Popen[bytes]:
    command = ["aplay", "-q", f"--device={route.device}", "-t", "raw", "-f", "S16_LE", "-c", "1", "-r", str(RATE)]
    try:
        # In a session of its own, so that Ctrl-C reaches only us and is not taken for a failed earpiece.
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True
        )
    except FileNotFoundError:
        raise EhaError("playing sound needs aplay, which is not installed; run `sudo apt install alsa-utils`") from None
    except OSError as error:
        raise _failure(route, str(error.strerror)) from error


def _murmur(length_s: float) -> bytes:
    """A hum 70 dB below full scale. Some earpieces sleep through true silence."""
    time_s = np.arange(round(length_s * RATE)) / RATE
    return bytes(np.rint(10 * np.sin(2 * np.pi * 100 * time_s)).astype("<i2").tobytes())


def _failure(route: Route, cause: str) -> EhaError:
    return EhaError(f"cannot play on the {route.device} sound device ({cause}); check the earpiece (or run `aplay -l`)")
