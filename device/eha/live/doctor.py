"""Checking each part of the device. Where a live run owns a part, the run is asked about it."""

import platform
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from importlib.metadata import version
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Literal, NamedTuple, get_args

from eha import link
from eha.board import sensors
from eha.board.gestures import Button
from eha.board.pins import Pins, wiring
from eha.errors import EhaError
from eha.face import networks
from eha.live import pace, vitals
from eha.live.cameras import camera_for, pictures
from eha.live.earpiece import Earpiece, Routes
from eha.live.troubles import Troubles
from eha.pipeline import Pipeline
from eha.profile import DEFAULT_PROFILE, load_profile
from eha.profile.timetable import place_at
from eha.puppet import Scene
from eha.records import Frame
from eha.speech.phrases import synthesise
from eha.store import clock
from eha.store.models import load_models
from eha.store.paths import data_path, shipped
from eha.store.switches import read_switches, stored_switches
from eha.store.system import on_wearable

SUPPORT_VERSION = 1
LEAST_DISK_MB = 200
PRESS_S = 15.0
_FRAMES = 45
_BLACK = 12  # no pixel is brighter, behind a lens cap

Verdict = Literal["ok", "FAILED", "skipped"]


class Check(NamedTuple):
    """`finding` is our own words and figures. `fix` may quote a path, a place or an address, and is not shared."""

    name: str
    verdict: Verdict
    finding: str
    fix: str = ""


class _Failed(Exception):
    """The arguments are a finding and its fix."""


class _Skipped(Exception):
    """The argument says why."""


def support_report(checks: list[Check]) -> dict[str, object]:
    """What somebody far away needs to know: nothing about the wearer, their places, or anybody whom they met."""
    return {
        "version": SUPPORT_VERSION,
        "eha": version("emotional-hearing-aid"),
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        "board": sensors.model(),
        "free_memory_mb": sensors.free_memory_mb(),
        "checks": [{"name": name, "verdict": verdict, "finding": finding} for name, verdict, finding, _ in checks],
    }


class Doctor:
    """With `prompt`, it asks for each button to be pressed."""

    def __init__(self, source: str | None, prompt: Callable[[str], None] | None) -> None:
        self._source = source or ("picamera" if on_wearable() or sensors.model().startswith("Raspberry") else "webcam")
        self._worn = on_wearable() or self._source.lower() == "picamera"
        self._prompt = prompt
        self._stack = ExitStack()
        self._pins: Pins | None = None
        self._run: link.Status | None = None
        with suppress(link.NotRunning):
            self._run = link.status()

    def examine(self) -> Iterator[Check]:
        """Each check, as it is made."""
        checks = (self._program, self._buttons, self._camera, self._sound, self._voice, self._models, self._settings)
        with self._stack:
            for check in (*checks, self._disk, self._power, self._heat, self._clock, self._speed):
                name = check.__name__.lstrip("_")
                try:
                    yield Check(name, "ok", check())
                except _Skipped as why:
                    yield Check(name, "skipped", str(why))
                except _Failed as failure:
                    yield Check(name, "FAILED", *failure.args)
                except (EhaError, OSError) as error:
                    yield Check(name, "FAILED", "cannot be used", str(error))

    def _program(self) -> str:
        if not self._run and not on_wearable():
            raise _Skipped("no live `eha run`")
        if not (self._run and self._run.healthy):
            raise _Failed("hung" if self._run else "not running", "restart the device, and read `journalctl -b`")
        return "running"

    def _buttons(self) -> str:
        if not self._worn:
            raise _Skipped("this is not the wearable")
        if self._run:
            self._refuse_trouble("buttons")
            if self._prompt:
                raise _Skipped("the live run has the buttons; stop it to try each one")
            return "held by the live run"
        presses: SimpleQueue[Button] = SimpleQueue()
        pins = Pins(lambda button, down: presses.put(button) if down else None)
        self._pins = self._stack.enter_context(closing(pins))
        if stuck := pins.held():
            raise _Failed(f"{stuck[0]} is stuck down", f"look for a short between GPIO {wiring()[stuck[0]]} and ground")
        if not self._prompt:
            return "none is stuck; --press tries each one"
        for button in get_args(Button):
            self._prompt(f"Press the {button} button.")
            fix = f"wire it between GPIO {wiring()[button]} and ground"
            try:
                while (pressed := presses.get(timeout=PRESS_S)) != button:
                    self._prompt(f"That was the {pressed} button.")
            except Empty:
                raise _Failed(f"{button} does nothing", fix) from None
        return "each one works"

    def _camera(self) -> str:
        if read_switches().camera_off:
            raise _Skipped("it has been switched off")
        if self._run:
            self._refuse_trouble("camera", "speed")
            if self._run.camera != "on":
                raise _Skipped(f"it is {self._run.camera}")
            return f"{self._run.rate_hz:.0f} frames a second are being read"
        camera = camera_for(self._source)
        if self._worn and not self._pins:
            raise _Skipped("its light cannot be lit")
        with ExitStack() as stack:
            if self._pins:
                self._pins.light(True)
                stack.callback(self._pins.light, False)
            items = stack.enter_context(closing(pictures(camera.open())))
            first, last = islice(items, 0, _FRAMES + 1, _FRAMES)
        rate_hz = _FRAMES / (last.time_s - first.time_s)
        if isinstance(last, Frame) and last.image.max() < _BLACK:
            raise _Failed("the picture is black", "take off the lens cap, or turn on a light")
        if rate_hz < pace.RECOVERED_HZ:
            raise _Failed(f"only {rate_hz:.0f} frames a second", "add light, or use a faster camera")
        return f"{rate_hz:.0f} frames a second"

    def _sound(self) -> str:
        switches, ready = read_switches(), link.Say(signal="ready")
        if self._run:
            self._refuse_trouble("earpiece")
            if not switches.muted:
                link.say(ready)
        else:
            troubles = Troubles()
            earpiece = Earpiece(place_at(clock.now()).profile, switches, Routes(self._worn), troubles)
            with closing(earpiece.speaker) as speaker:
                earpiece.connect()
                earpiece.announce(ready)
                speaker.wait()
            if trouble := troubles.now.get("earpiece") or speaker.trouble:
                raise EhaError(trouble)
        return "connected, and muted" if switches.muted else "three rising notes were played; did you hear them?"

    def _voice(self) -> str:
        self._refuse_trouble("voice")
        list(synthesise(["Hello."], place_at(clock.now()).profile.voice))
        return "eSpeak NG speaks"

    def _models(self) -> str:
        for name in networks.SHA256:
            networks.locate(name)
        models = load_models()
        return f"{len(networks.SHA256)} face networks, {len(models.displays)} displays, {len(models.states)} states"

    def _settings(self) -> str:
        stored_switches()
        if (place := place_at(clock.now())).why == "broken":
            raise _Failed("a profile or the timetable is broken", place.trouble)
        return "the profile, timetable and switches load"

    def _disk(self) -> str:
        self._refuse_trouble("index")
        with tempfile.TemporaryFile(dir=data_path()) as file:
            file.write(b"written")
        free_mb = shutil.disk_usage(data_path()).free // 10**6
        if free_mb < LEAST_DISK_MB:
            raise _Failed(f"only {free_mb} MB free", "lower the archive's size cap, or use a larger card")
        return f"{free_mb} MB free"

    def _power(self) -> str:
        if not self._worn or (low := sensors.power_is_low()) is None:
            raise _Skipped("nothing measures it")
        if low or (self._run and "power" in self._run.troubles):
            raise _Failed("low", "charge the battery; use one that gives 3 A, on a short, thick cable")
        return "steady"

    def _heat(self) -> str:
        if not self._worn or (celsius := sensors.temperature_c()) is None:
            raise _Skipped("nothing measures it")
        if celsius >= vitals.HOT_C:
            raise _Failed(f"{celsius:.0f} °C", "fit a heat sink, and keep the case's vents uncovered")
        return f"{celsius:.0f} °C"

    def _clock(self) -> str:
        if not clock.now().trusted:
            raise _Failed("the time is not known", "open the pages as the carer; a clock module keeps the time")
        return "the time is known"

    def _speed(self) -> str:
        """A nodding head, at the lowest rate, which is when each frame costs most."""
        profile = load_profile(shipped("profiles") / f"{DEFAULT_PROFILE}.toml")
        spent_s, nodded = [], False
        with link.heavy_work():
            pipeline = Pipeline(profile, load_models(shipped("models")))
            for frame in Scene().still(2).nod(2).frames(fps=round(pace.LIGHT_HZ)):
                began_s = time.monotonic()
                readings = pipeline.step(frame).readings
                spent_s.append(time.monotonic() - began_s)
                nodded |= any("nod" in reading.cues for reading in readings)
        if not nodded:
            raise _Failed("a drawn nod was not seen", "install eha again")
        rate_hz = len(spent_s[1:]) / sum(spent_s[1:]) * clock.slowdown()  # the first loads the networks
        finding = f"it can read {rate_hz:.0f} frames a second, and needs {pace.LIGHT_HZ:.0f}"
        if rate_hz < pace.LIGHT_HZ:
            raise _Failed(finding, "stop other programs, check the heat and the power, or use a faster board")
        return finding

    def _refuse_trouble(self, *subjects: str) -> None:
        for subject in subjects:
            if self._run and (trouble := self._run.troubles.get(subject)):
                raise EhaError(trouble)
