"""How the pages talk to a live `eha run`: one line of JSON each way, on one Unix socket. It needs no numpy.

Every call raises NotRunning when nothing answers, and InputError, in a carer's words, when the run refuses.
"""

import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from eha.errors import EhaError, InputError
from eha.records import Advice, Face, Reading, Tone, Unreadable
from eha.store.paths import socket_path
from eha.store.switches import Switches, VoiceName, Volume, WordsPerMinute, set_switches

MAX_RECORDING_S = 60.0
MAX_PAUSE_S = 120.0
MAX_TEXT = 200
_WAIT_S = 5.0
_SPEECH_WAIT_S = 30.0  # a new phrase is rendered first
_MAX_ADDRESS = 100  # bytes; the kernel's limit is a little more

_MEASURED = tuple(field.name for field in fields(Face) if field.name != "points")

T = TypeVar("T")
Measures = dict[str, Any]  # a Face without its points, or anything that was not observed
Signal = Literal["ready", "muted", "camera_off", "starred", "low_power", "stopped", "goodbye"]
Camera = Literal["starting", "on", "off", "paused", "stalled"]

SIGNALS: dict[Signal, str] = {
    "ready": "I am ready.",
    "muted": "I will be quiet now.",
    "camera_off": "The camera is off.",
    "starred": "I have starred this moment.",
    "low_power": "The battery is low.",
    "stopped": "I have stopped working.",
    "goodbye": "I am turning off.",
}


class NotRunning(EhaError):
    """No live run answers."""


class Status(Struct, frozen=True, kw_only=True):
    """The newest of everything. Times are on the run's own timeline, on which `time_s` is the newest frame's."""

    time_s: float
    frames: int  # read since the start
    rate_hz: float
    healthy: bool  # the loop is turning, whatever the camera, the earpiece and the profile are doing
    reading: Reading
    measures: Measures
    held: tuple[tuple[str, str], ...]  # each label that is present but not advised, with the reason
    silence: str  # a sentence on why nothing is being said
    advice: Advice | None  # the last
    profile: str
    why_profile: str  # selected, timetable, no_clock or broken
    describe_only: bool
    switches: Switches
    practising: bool
    camera: Camera
    faces_outward: bool
    earpiece: bool  # whether sound can be played
    troubles: dict[str, str]  # for the carer, by subject

    @property
    def face(self) -> Face:
        """The partner's pose and action units."""
        return _face(self.measures)


class GetStatus(Struct, tag=True):
    """See `status`."""


class GetPreview(Struct, tag=True):
    """See `preview`."""


class GetFaces(Struct, tag=True):
    """See `faces_since`."""

    since_s: float


class Say(Struct, tag=True, frozen=True, kw_only=True):
    """One of a phrase, a tone or a signal. What is not given of the voice is as the wearer has it."""

    text: str = ""
    tone: Tone | None = None
    signal: Signal | None = None
    voice: VoiceName | None = None
    words_per_minute: WordsPerMinute | None = None
    volume: Volume | None = None


class Switch(Struct, tag=True):
    """See `switch`."""

    changes: dict[str, Any]


class PauseAdvice(Struct, tag=True):
    """See `pause_advice`."""

    seconds: float


class HeavyWork(Struct, tag=True):
    """See `heavy_work`. It lasts until the connection closes."""


Request = GetStatus | GetPreview | GetFaces | Say | Switch | PauseAdvice | HeavyWork


class Reply(Struct, Generic[T]):
    """An answer, or why there is none."""

    value: T | None = None
    refusal: str = ""


def status() -> Status:
    """Where the run stands."""
    return _ask(GetStatus(), Status)


def preview() -> bytes | None:
    """The newest picture, as a JPEG 320 pixels long; None while the camera gives none. It is made only when asked."""
    return _ask(GetPreview(), bytes) or None


def start_recording() -> float:
    """A mark for `faces_since`. The run keeps nothing for it, so a recording that is abandoned needs no tidying."""
    now = status()
    if now.camera != "on":
        raise InputError("The camera is not on. Turn it on, and try again.")
    return now.time_s


def faces_since(mark_s: float) -> list[Face]:
    """The Face of each frame after the mark, for up to the last MAX_RECORDING_S."""
    return [_face(measures) for measures in _ask(GetFaces(mark_s), list[Measures])]


def say(sound: Say) -> None:
    """Start a sound in the earpiece, under the carer's volume cap. It is refused while muted."""
    _ask(sound, bool, _SPEECH_WAIT_S)


def switch(**changes: object) -> Switches:
    """Store switches, whether or not a run is live. One that is obeys at once, even if the disk is full."""
    try:
        return _ask(Switch(changes), Switches)
    except NotRunning:
        return set_switches(**changes)


def pause_advice(seconds: float) -> None:
    """Give no advice and record no events for this long, up to MAX_PAUSE_S. Renew it while the child practises."""
    _ask(PauseAdvice(seconds), bool)


@contextmanager
def heavy_work() -> Iterator[None]:
    """Where memory is short, the camera rests until the block or this process ends. It never raises NotRunning."""
    with ExitStack() as stack:
        with suppress(NotRunning):
            stack.enter_context(_exchange(HeavyWork(), _SPEECH_WAIT_S))
        yield


def measures_of(face: Face) -> Measures:
    """A Face, ready for JSON."""
    return {name: value for name in _MEASURED if (value := getattr(face, name)) == value}  # NaN equals nothing


@contextmanager
def address(path: Path) -> Iterator[str]:
    """The name by which to bind or reach a socket, however deep its folder is."""
    if len(bytes(path)) <= _MAX_ADDRESS:
        yield str(path)
        return
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)


def _face(measures: Measures) -> Face:
    why = measures.get("unreadable")
    typed: Measures = {"unreadable": why and Unreadable(why)}
    return Face(**measures | typed)


def _ask(request: Request, shape: type[T], wait_s: float = _WAIT_S) -> T:
    with _exchange(request, wait_s) as line:
        try:
            reply = msgspec.json.decode(line, type=Reply[shape])  # type: ignore[valid-type]
        except msgspec.DecodeError:
            raise NotRunning("The camera's program did not answer properly. Restart the device.") from None
    if reply.value is None:
        raise InputError(reply.refusal)
    return reply.value


@contextmanager
def _exchange(request: Request, wait_s: float) -> Iterator[bytes]:
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.settimeout(wait_s)
            with address(socket_path()) as name:
                connection.connect(name)
            connection.sendall(msgspec.json.encode(request) + b"\n")
            with connection.makefile("rb") as answers:
                line = answers.readline()
        except OSError as error:
            raise NotRunning("The camera's program is not running.") from error
        yield line
