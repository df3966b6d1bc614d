"""What the wearer would have heard, and when, as a WAV file."""

import struct
from pathlib import Path
from typing import Self

from eha.errors import EhaError, InputError
from eha.profile import Profile
from eha.records import Advice
from eha.speech.levels import RATE, SAMPLE_BYTES
from eha.speech.sounds import Sounds

MAX_HOURS = 24  # the format ends at 4 GB, which is 27 hours

_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")


class WavWriter:
    """Streams to the file, whose header is right after every call, however the program ends.

    The standard `wave` module buffers, and cannot correct its header once the disk is full.
    """

    def __init__(self, path: Path | str, profile: Profile) -> None:
        self._sounds = Sounds(profile)
        self._path = Path(path)
        self._samples = 0
        try:
            self._file = self._path.open("wb", buffering=0)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}; choose another place for the audio") from error
        try:
            self._append(b"")
        except EhaError:
            self.close()
            raise

    def follow(self, profile: Profile) -> None:
        """Take up another profile's phrases and voice."""
        self._sounds = Sounds(profile)

    def advance(self, time_s: float) -> None:
        """Make the file last until `time_s`, with silence."""
        if time_s > MAX_HOURS * 3600:
            raise InputError(f"{self._path} cannot hold more than {MAX_HOURS} hours; use a shorter input")
        while (missing := round(time_s * RATE) - self._samples) > 0:
            self._append(bytes(min(missing, RATE) * SAMPLE_BYTES))

    def play(self, advice: Advice) -> None:
        """Add the advice's sound, whole, at its time. The advisor leaves time for the one before to end."""
        self.advance(advice.time_s)
        self._append(self._sounds.of(advice))

    def close(self) -> None:
        """Release the file."""
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _append(self, sound: bytes) -> None:
        try:
            self._file.seek(_HEADER.size + self._samples * SAMPLE_BYTES)
            try:
                self._write(sound)
                self._samples += len(sound) // SAMPLE_BYTES
            finally:
                self._file.seek(0)
                self._write(self._header())
        except OSError as error:
            raise EhaError(
                f"cannot write {self._path}: {error.strerror}; free some space or use another file"
            ) from error

    def _write(self, content: bytes) -> None:
        while content:  # a disk that is filling up takes part of a write, and refuses the next
            content = content[self._file.write(content) :]

    def _header(self) -> bytes:
        size = self._samples * SAMPLE_BYTES
        pcm_mono = (b"fmt ", 16, 1, 1, RATE, RATE * SAMPLE_BYTES, SAMPLE_BYTES, 8 * SAMPLE_BYTES)
        return _HEADER.pack(b"RIFF", _HEADER.size - 8 + size, b"WAVE", *pcm_mono, b"data", size)
