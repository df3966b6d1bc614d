"""The live run's one loop: the newest picture, through the pipeline, to the ear, the index and the pages."""

import ctypes
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout, suppress
from dataclasses import replace

import msgspec

from eha.board.service import Service, notify
from eha.errors import EhaError
from eha.link import Say
from eha.live import server
from eha.live.cameras import Camera
from eha.live.desk import Desk
from eha.live.device import TICK_S, Device
from eha.live.earpiece import voice_for
from eha.live.lines import Lines
from eha.live.places import Places
from eha.live.troubles import Troubles
from eha.outputs import Audience, Outputs, open_recorder
from eha.pipeline import Moment, Pipeline
from eha.records import Face, Frame
from eha.speech.repertoire import sound_of
from eha.store.paths import socket_path
from eha.store.system import on_wearable

_CAMERA_STATUS = {"starting": "starting", "off": "camera off", "paused": "camera resting", "stalled": "no camera"}
_M_ARENA_MAX = -8  # from glibc's malloc.h


def run(camera: Camera, profile: str | None, outputs: Outputs, report: Callable[[str], None]) -> None:
    """Until it is stopped. `profile` is one to use in place of the selected one."""
    _share_one_heap()
    with ExitStack() as stack:
        if not sys.stdout.isatty():
            stack.enter_context(redirect_stdout(Lines(sys.stdout, report)))
        live = LiveRun(camera, profile, outputs, report, stack)
        live.device.start(stack)
        try:
            if on_wearable():
                _load_face_models()
            while on_wearable() or not live.device.hands.shutting_down:  # the wearable's system will end it
                live.turn()
        except Exception:
            if on_wearable():  # nobody there can read why
                live.say_stopped()
            raise
        finally:
            notify("STOPPING=1")


def _share_one_heap() -> None:
    """With glibc each thread would keep a heap of its own, as large as the most that it ever held."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def _load_face_models() -> None:
    """Before the run is ready: from a cold card this can take longer than the watchdog allows a turn."""
    from eha.face.tracker import Tracker

    Tracker()


class LiveRun:
    """All its parts close with `stack`."""

    def __init__(
        self, camera: Camera, profile: str | None, outputs: Outputs, report: Callable[[str], None], stack: ExitStack
    ) -> None:
        listener = stack.enter_context(server.claimed())
        self._outputs, self._report, self._stack = outputs, report, stack
        self._recorder = stack.enter_context(open_recorder(lambda _: None))  # its trouble is fetched each turn
        self._recording = False
        self.device = Device(camera, Places(profile), Troubles(), self._star, stack)
        self._setting = self.device.places.setting
        # Nothing is inferred until the first turn, where a state that has no model can be fallen back from.
        describing = msgspec.structs.replace(self._setting.place.profile, describe_only=True)
        self._pipeline = Pipeline(describing, self._setting.models)
        self._followed: tuple[object, ...] = ()
        self._audience: Audience | None = None
        self._desk, self._service = Desk(self.device), Service()
        stack.enter_context(server.serving(listener, self._desk.answer))
        if self.device.controls.switches.camera_off:
            report("The camera was switched off. Turn it on with its button, or on the pages (`eha web`).")
        if self.device.controls.switches.muted:
            report("The sound was muted. Turn it on with its button, or on the pages (`eha web`).")

    def turn(self) -> None:
        """Read the next picture, or wait a moment for one."""
        device, feed = self.device, self.device.feed
        item = feed.take(TICK_S)
        try:
            self._follow()
        except EhaError as error:
            self._fall_back(error)
        if item and device.pace.admits(item.time_s, device.vitals.hot or device.vitals.low_power):
            self._read(item)
        elif not item and feed.state != "on":
            device.seeing = False
            self._record(None)
            self._desk.pause()
            device.pace.pause()
        device.troubles.set("index", self._recorder.trouble or "")
        if feed.has_worked or on_wearable() or device.controls.switches.camera_off:
            for line in device.troubles.news():
                self._report(line)
        elif feed.error:
            raise feed.error  # somebody is at the terminal, and has probably named the wrong camera
        device.turned_s = time.monotonic()
        if device.is_healthy():
            self._service.progress(device.turned_s, self._status())

    def say_stopped(self) -> None:
        """Tell the wearer that the run has failed: once, however often it is restarted without reading a frame."""
        self.device.feed.close()
        self.device.earpiece.connect()
        told = socket_path().with_name("stopped")
        with suppress(OSError):
            told.touch(exist_ok=self._audience is not None)
            self.device.earpiece.announce(Say(signal="stopped"))
            self.device.earpiece.speaker.wait()

    def _fall_back(self, error: Exception) -> None:
        """No fault in a user's profile or model may end the run, or systemd would only restart it into the same."""
        if not self.device.places.refuse(error):
            raise error
        self._follow()

    def _star(self) -> bool:
        self._recorder.star()
        return self._recording

    def _follow(self) -> None:
        before, self._setting = self._setting, self.device.places.setting
        place, models = self._setting
        profile = self._recorder.rested(place.profile)
        wanted = profile, voice_for(profile, self.device.controls.switches), models
        followed, self._followed = self._followed, wanted
        if wanted == followed:
            return
        profile = msgspec.structs.replace(profile, voice=wanted[1])  # the advisor must know how long a phrase takes
        self._pipeline.follow(profile, None if models == before.models else models)
        if self._audience:
            self._audience.follow(profile)
        if profile.name != before.place.profile.name:
            self._desk.advice = None
            if not on_wearable():  # its log must not say where a child was
                self._report(f"Now using the {profile.name} profile.")

    def _read(self, item: Frame | Face) -> None:
        device, began_s = self.device, time.monotonic()
        unfit = device.practising or device.pace.too_slow
        silenced = "muted" if device.controls.switches.muted else "" if device.earpiece.working else "no earpiece"
        silent_place = self._pipeline.profile.output == "none"
        try:
            moment = self._pipeline.step(item, heard=not unfit and (silent_place or not silenced))
        except EhaError:
            raise  # the face models are missing, which no profile can mend
        except Exception as error:
            self._fall_back(error)
            return
        if unfit:
            moment = replace(moment, decisions=[replace(decision, advice=None) for decision in moment.decisions])
        for advice in [] if silenced else moment.advice:
            if sound := sound_of(advice):
                device.earpiece.advise(sound)
                device.hands.remember(sound)
        self._desk.step(moment)
        self._record(None if unfit else moment, "" if silent_place else silenced)
        # Opened only now, so that a camera or a model that cannot be read leaves earlier output files alone.
        self._audience = self._audience or Audience(self._outputs, self._pipeline, self._stack, self._report)
        self._audience.step(moment, heard=not device.controls.switches.muted)
        device.seeing = True
        device.pace.step(item.time_s, time.monotonic() - began_s)

    def _record(self, moment: Moment | None, silenced: str = "") -> None:
        if moment:
            self._recorder.step(moment, self._pipeline.profile, silenced)
        elif self._recording:
            self._recorder.pause()
        self._recording = moment is not None

    def _status(self) -> str:
        device = self.device
        main = "too slow" if device.pace.too_slow else "reading" if device.seeing else "starting"
        notes = {
            "no earpiece": not device.earpiece.working,
            "muted": device.controls.switches.muted,
            "fallback profile": self._setting.place.why == "broken",
            "hot": device.vitals.hot,
            "low power": device.vitals.low_power,
            "no buttons": "buttons" in device.troubles.now,
        }
        return ", ".join([_CAMERA_STATUS.get(device.camera, main), *(note for note, holds in notes.items() if holds)])
