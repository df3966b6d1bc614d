"""What the pages are told, and what is done for them. Nothing here costs the loop anything until it is asked for."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import takewhile
from math import inf

from eha import link
from eha.board import sensors
from eha.errors import InputError
from eha.live.device import Device
from eha.pipeline import Moment
from eha.records import Advice, Face, Frame, Reading
from eha.show.status import view_of, words

PREVIEW_PX = 320
_MOST_FACES = round(link.MAX_RECORDING_S * 60)
_WATCHED_S = 2 * link.MAX_RECORDING_S  # faces are kept only this long after the pages last asked for anything
_RELEASE_S = 10.0
_NO_PICTURES = {
    "starting": "The camera is starting.",
    "off": "The camera is off.",
    "paused": "The camera is resting.",
    "stalled": "The camera is not working.",
}


class Desk:
    """The loop gives it each moment. Any thread may ask it for an `answer`."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._frames = 0
        self._time_s = 0.0
        self._asked_s = -inf
        self._faces: deque[Face] = deque(maxlen=_MOST_FACES)
        self._frame: Frame | None = None
        self._read: Moment | None = None  # the last that ended a step
        self.advice: Advice | None = None

    def step(self, moment: Moment) -> None:
        """Keep what may be asked for."""
        self._frames, self._time_s, self._frame = self._frames + 1, moment.face.time_s, moment.frame
        if self._time_s - self._asked_s < _WATCHED_S:
            self._faces.append(moment.face)
        if moment.readings:
            self._read, self.advice = replace(moment, frame=None), [self.advice, *moment.advice][-1]
            while self._faces and self._time_s - self._faces[0].time_s > link.MAX_RECORDING_S:
                self._faces.popleft()

    def pause(self) -> None:
        """The camera has stopped, and what it last saw is no longer anybody's business."""
        self._frame = self._read = self.advice = None  # time stands still, so it would stay the latest for ever
        self._faces.clear()

    def answer(self, request: link.Request, hold: Callable[[AbstractContextManager[None]], None]) -> object:
        """See `eha.link`."""
        device, self._asked_s = self._device, self._time_s
        match request:
            case link.GetStatus():
                return self._status()
            case link.GetPreview():
                frame = self._frame
                return _preview(frame) if frame and device.camera == "on" else b""
            case link.GetFaces(since_s):
                newest = takewhile(lambda face: face.time_s > since_s, reversed(self._faces.copy()))
                return [*map(link.measures_of, newest)][::-1]
            case link.Switch(changes):
                device.controls.switch(**changes)
                device.controls.store()
                return device.controls.switches
            case link.Say():
                _check(request)
                device.earpiece.try_out(request)
            case link.PauseAdvice(seconds):
                device.controls.practice_ends_s = time.monotonic() + min(seconds, link.MAX_PAUSE_S)
            case link.HeavyWork() if device.controls.resting or sensors.memory_is_short():
                hold(device.controls.rest())
                device.feed.wait_until_stopped(_RELEASE_S)
        return True

    def _status(self) -> link.Status:
        device, camera = self._device, self._device.camera
        read, place = self._read if camera == "on" else None, device.places.setting.place
        reading = read.readings[-1] if read else Reading(self._time_s)
        holds = read.decisions[-1].held.items() if read else ()
        held = tuple((words(name), hold.reason) for (_, name), hold in holds)
        return link.Status(
            time_s=self._time_s,
            frames=self._frames,
            rate_hz=round(device.pace.rate_hz, 1),
            healthy=device.is_healthy(),
            reading=reading,
            measures=link.measures_of(read.face if read else Face(self._time_s)),
            held=held,
            silence=self._silence(reading, held),
            advice=self.advice,
            profile=place.profile.name,
            why_profile=place.why,
            describe_only=place.profile.describe_only,
            switches=device.controls.switches,
            practising=device.practising,
            camera=camera,
            faces_outward=device.worn,
            earpiece=device.earpiece.working,
            troubles=device.troubles.now,
        )

    def _silence(self, reading: Reading, held: tuple[tuple[str, str], ...]) -> str:
        device = self._device
        reasons = (
            (True, _NO_PICTURES.get(device.camera)),
            (device.controls.switches.muted, "It is muted."),
            (device.practising, "Advice waits during practice."),
            (device.pace.too_slow, "It is too slow to read faces now."),
            (not device.earpiece.working, "There is no earpiece."),
            (device.places.setting.place.profile.output == "none", "This place has no sound."),
            (not reading.face or reading.unreadable, f"{view_of(reading).capitalize()}."),
            (True, " ".join(f"{label.capitalize()}: {reason}." for label, reason in held)),
        )
        return next((reason for holds, reason in reasons if holds and reason), "There is nothing to say.")


def _check(say: link.Say) -> None:
    if sum(map(bool, (say.text, say.tone, say.signal))) != 1:
        raise InputError("There is nothing to say. Choose one phrase or sound.")
    if len(say.text) > link.MAX_TEXT or not say.text.isprintable():
        raise InputError(f"A phrase is one line of up to {link.MAX_TEXT} letters. Shorten it.")


def _preview(frame: Frame) -> bytes:
    from eha.show.jpeg import jpeg  # a trace has no pictures, and needs no OpenCV

    return jpeg(frame.image, PREVIEW_PX)
