"""Playing advice through ALSA, on a thread of its own."""

import shutil
import subprocess
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from types import TracebackType
from typing import Self

from eha.errors import EhaError
from eha.profile import Profile
from eha.records import Advice
from eha.speech.levels import RATE, SAMPLE_BYTES
from eha.speech.sounds import Sounds

LATE_S = 1.0  # advice that could not start within this time is about a moment that has passed
STALL_S = 3.0  # beyond a sound's own length; a device that takes longer has hung


def has_sound_card(device: str = "default") -> bool:
    """Whether a moment of silence can really be played on this ALSA device."""
    try:
        _Aplay(device).play(bytes(RATE // 50 * SAMPLE_BYTES))
    except EhaError:
        return False
    return True


class _Aplay:
    """One `aplay` for each sound, because its exit status tells whether the sound was played."""

    def __init__(self, device: str) -> None:
        if shutil.which("aplay") is None:
            raise EhaError("playing sound needs aplay, which is not installed; run `sudo apt install alsa-utils`")
        self._device = device
        self._process: subprocess.Popen[bytes] | None = None

    def play(self, sound: bytes) -> None:
        command = ["aplay", "-q", f"--device={self._device}", "-t", "raw", "-f", "S16_LE", "-c", "1", "-r", str(RATE)]
        try:
            # In a session of its own, so that Ctrl-C reaches only us and is not taken for a failed earpiece.
            with subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            ) as self._process:
                try:
                    _, errors = self._process.communicate(sound, timeout=len(sound) / SAMPLE_BYTES / RATE + STALL_S)
                finally:
                    self._process.kill()
        except subprocess.TimeoutExpired:
            raise self._failure("it stalled") from None
        except OSError as error:
            raise self._failure(str(error.strerror)) from error
        if self._process.returncode:
            lines = errors.decode(errors="replace").strip().splitlines()
            raise self._failure(lines[-1] if lines else f"aplay ended with status {self._process.returncode}")

    def stop(self) -> None:
        if self._process:
            self._process.kill()

    def _failure(self, cause: str) -> EhaError:
        return EhaError(f"cannot play on the {self._device} sound device ({cause}); check the earpiece and `aplay -l`")


class Player:
    """Neither `play` nor `follow` ever waits. What goes wrong is passed to `report`, from the player's thread."""

    def __init__(
        self,
        profile: Profile,
        report: Callable[[str], None],
        device: str = "default",
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._aplay = _Aplay(device)
        self._sounds = Sounds(profile)
        self._report = report
        self._clock = clock
        self._failures = 0
        self._failing = False
        self._abandoned = False
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="player", daemon=True)
        self._thread.start()

    def play(self, advice: Advice) -> None:
        """Sound the advice now, or not at all."""
        if advice.output != "none":
            due_s = self._clock()
            self._jobs.put(lambda: self._play(advice, due_s))

    def follow(self, profile: Profile) -> None:
        """Take up another profile's phrases and voice."""
        self._jobs.put(lambda: self._follow(profile))

    def close(self) -> None:
        """Let the last sound finish. Raises if any could not be played, so that the run is not taken for a success."""
        self._jobs.put(None)
        self._thread.join()
        if self._failures:
            raise EhaError(f"{self._failures} of the sounds could not be played; check the earpiece")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None) -> None:
        if kind is None:
            self.close()
            return
        self._abandoned = True
        self._jobs.put(None)
        self._aplay.stop()

    def _work(self) -> None:
        while (job := self._jobs.get()) and not self._abandoned:
            job()

    def _follow(self, profile: Profile) -> None:
        try:
            self._sounds = Sounds(profile)
        except EhaError as error:
            self._report(f"{error} (the voice stays as it was)")

    def _play(self, advice: Advice, due_s: float) -> None:
        try:
            sound = self._sounds.of(advice)
            if self._clock() - due_s > LATE_S:
                self._report(f"the advice at {advice.time_s:.1f} s was not played, because it would have been late")
                return
            self._aplay.play(sound)
        except EhaError as error:
            if not (self._failing or self._abandoned):  # once, until it has worked again
                self._report(str(error))
            self._failing = True
            self._failures += 1
        else:
            self._failing = False
