"""A whole live run in this process, with its real threads, socket, index, eSpeak and aplay. Only hardware is faked."""

import socket
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from queue import Empty, Queue

import gpiozero
import pytest
from gpiozero.pins.mock import MockFactory

from eha import link
from eha.board import sensors
from eha.board.pins import DEFAULT_PINS
from eha.errors import EhaError
from eha.live import loop
from eha.live.cameras import Camera
from eha.live.earpiece import voice_for
from eha.outputs import Outputs
from eha.profile import load_profile
from eha.puppet import Scene
from eha.speech.repertoire import samples_of
from eha.store.switches import read_switches


class Wearable:
    """The test turns the loop, ticks and shows faces itself, so nothing depends on how fast this machine is."""

    def __init__(self, folder, systemd):
        self.folder, self._systemd = folder, systemd
        self.log = []
        self.skipped_s = 0.0
        self.unplugged = False
        self._stack = ExitStack()
        self._time_s = 0.0
        (folder / "ear").mkdir()

    def start(self, profile=None):
        """Switch it on, or off and on again, and let it see an empty room."""
        self.stop()
        self._pictures = Queue()
        self.run = loop.LiveRun(
            Camera(self._open, worn=True), profile, Outputs(live=True, timeline=False), self.log.append, self._stack
        )
        self.device = self.run.device
        self.device.earpiece.rehearse()
        self.device.earpiece.connect()
        return self.show(Scene().away(0.2))

    def stop(self):
        self._stack.close()

    def _open(self):
        if self.unplugged:
            raise EhaError("there is no camera")
        return self._film(self._pictures)

    def _film(self, pictures):
        while not self.unplugged and self.device.feed.state != "off":
            with suppress(Empty):
                yield pictures.get(timeout=0.01)

    def show(self, scene, fps=30):
        self.tick()
        for face in scene.faces(fps=fps):
            if self.device.feed.state == "off":
                break
            self._time_s += 1 / fps
            self._pictures.put(replace(face, time_s=self._time_s))
            self.wait_for(lambda: self.device.feed._newest)
            self.run.turn()
        return self.tick()

    def tick(self, after_s=0.0):
        self.skipped_s += after_s
        self.device.turned_s += after_s
        self.device.tick()
        self.device.earpiece.speaker.wait()
        return self

    def wait_for(self, condition):
        """For another thread."""
        deadline_s = time.perf_counter() + 30
        while not condition():
            assert time.perf_counter() < deadline_s
            time.sleep(0.0002)

    def pin(self, name):
        return gpiozero.Device.pin_factory.pin(DEFAULT_PINS[name])

    def hold(self, *buttons, seconds=0.1):
        self.skipped_s += 2
        self.device.turned_s += 2
        for button in buttons:
            self.pin(button).drive_low()
        self.tick(seconds)
        for button in buttons:
            self.pin(button).drive_high()
        return self.tick()

    def kernel(self, name, text):
        path = self.folder / "sys" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(str(text))

    def sound(self):
        """All that has reached the earpiece since the last call."""
        path = self.folder / "ear" / "heard"
        self.device.earpiece.speaker.wait()
        content = path.read_bytes() if path.exists() else b""
        path.unlink(missing_ok=True)
        return content

    def heard(self, *texts):
        """The same, as the names of signals and as whichever of `texts` were spoken. Anything else is "?"."""
        voice = voice_for(load_profile("school"), read_switches())
        says = [*(link.Say(signal=signal) for signal in link.SIGNALS), *(link.Say(text=text) for text in texts)]
        known = {say.signal or say.text: samples_of(say, voice).strip(b"\0") for say in says}
        content, names = self.sound(), []
        while content := content.lstrip(b"\0"):
            names.append(next((name for name, samples in known.items() if content.startswith(samples)), "?"))
            content = content[len(known.get(names[-1], content)) :]
        return names

    def told_systemd(self):
        notices = []
        with suppress(BlockingIOError):
            while True:
                notices += self._systemd.recv(4096).decode().splitlines()
        return notices


@pytest.fixture
def wearable(tmp_path, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as systemd:
        systemd.bind("")  # the kernel gives it an abstract name
        wearable, real = Wearable(tmp_path, systemd), time.monotonic
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{systemd.getsockname()[1:].decode()}")
        monkeypatch.setenv("WATCHDOG_USEC", "400000000")
        monkeypatch.setenv("EHA_SLOWDOWN", "20")  # so that a busy machine makes nothing late
        monkeypatch.setenv("EHA_REQUESTS", str(tmp_path))
        monkeypatch.setenv("EHA_EARPIECE", f"file:FILE='|cat >> {tmp_path}/ear/heard',FORMAT=raw")
        monkeypatch.setattr(time, "monotonic", lambda: real() + wearable.skipped_s)
        monkeypatch.setattr(gpiozero.Device, "pin_factory", MockFactory())
        monkeypatch.setattr(sensors, "ROOT", tmp_path)
        monkeypatch.setattr(loop, "TICK_S", 0)
        yield wearable
        wearable.stop()
