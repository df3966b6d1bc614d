"""What the buttons do."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf

from eha.board.gestures import Button, Gesture, Gestures
from eha.link import Say
from eha.live.controls import Controls
from eha.live.earpiece import Earpiece
from eha.store import system

REPEAT_WITHIN_S = 60.0  # older advice would be taken for news of the face that is there now


class Hands:
    """`change` is for the pins' thread, and never waits. `step` is for one that may. `star` says if it could."""

    def __init__(self, controls: Controls, earpiece: Earpiece, star: Callable[[], bool]) -> None:
        self.shutting_down = False
        self._controls, self._earpiece, self._star = controls, earpiece, star
        self._gestures = Gestures()
        self._lock = threading.Lock()
        self._last: tuple[Say | None, float] = None, -inf

    def remember(self, advice: Say | None) -> None:
        """Keep advice that has been given, to be repeated. None forgets it."""
        self._last = advice, time.monotonic()

    def change(self, button: Button, down: bool) -> None:
        """A button has gone down or come up."""
        with self._lock:
            now_s, muted = time.monotonic(), self._controls.switches.muted
            gestures = self._gestures.press(button, now_s, muted) if down else self._gestures.release(button, now_s)
        self._obey(gestures)

    def step(self) -> None:
        """Act on buttons that have been held long enough."""
        with self._lock:
            gestures = self._gestures.step(time.monotonic())
        self._obey(gestures)

    def _obey(self, gestures: list[Gesture]) -> None:
        for gesture in [] if self.shutting_down else gestures:
            if gesture in ("mute", "unmute"):
                self._controls.switch(muted=gesture == "mute")
            elif gesture == "camera":
                self._controls.switch(camera_off=not self._controls.switches.camera_off)
            elif gesture == "again":
                self._again()
            elif gesture == "pages":
                with suppress(OSError):
                    system.ask("hotspot")
            else:
                self._shut_down()

    def _again(self) -> None:
        starred, (advice, given_s) = self._star(), self._last
        if advice and time.monotonic() - given_s <= REPEAT_WITHIN_S:
            self._earpiece.advise(advice)
        elif self._controls.switches.camera_off:
            self._earpiece.advise(Say(signal="camera_off"))
        elif starred:
            self._earpiece.advise(Say(signal="starred"))

    def _shut_down(self) -> None:
        self.shutting_down = True
        self._controls.store()
        self._earpiece.speaker.hush()
        self._earpiece.announce(Say(signal="goodbye"))
        self._earpiece.speaker.wait()
        system.ask("poweroff")
