"""Everything around the pipeline: the camera, the earpiece, the buttons and the board, kept in step with each other."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from eha import link
from eha.board.pins import Pins
from eha.errors import EhaError
from eha.live.announcer import Announcer, Condition
from eha.live.cameras import Camera
from eha.live.chores import Chore
from eha.live.controls import Controls
from eha.live.earpiece import Earpiece, Routes
from eha.live.feed import Feed
from eha.live.hands import Hands
from eha.live.pace import Pace
from eha.live.places import Places
from eha.live.troubles import Troubles
from eha.live.vitals import Vitals
from eha.profile.repertoire import place_words
from eha.store.clock import slowdown
from eha.store.system import on_wearable

TICK_S = 0.25
EARPIECE_EVERY_S = 3.0
HUNG_S = 10.0  # without a turn of the loop, or a tick


class Device:
    """Its parts close with `stack`. Once it is started, it looks after them on threads of its own."""

    def __init__(
        self, camera: Camera, places: Places, troubles: Troubles, star: Callable[[], bool], stack: ExitStack
    ) -> None:
        self.worn = camera.worn or on_wearable()
        self.places, self.troubles = places, troubles
        self.pace, self.vitals = Pace(), Vitals(troubles)
        self.turned_s = time.monotonic()  # the loop keeps these two up to date
        self.seeing = False
        self.controls = Controls(troubles, self._obey)
        self.earpiece = Earpiece(places.setting.place.profile, self.controls.switches, Routes(self.worn), troubles)
        stack.callback(self.earpiece.speaker.close)
        self.hands = Hands(self.controls, self.earpiece, star)
        self._obeying = threading.Lock()
        self._pins: Pins | None = None
        self._unlit = False  # a camera must not run without its light
        self.feed = Feed(camera, lambda on: self._pins.light(on) if self._pins else None)
        if self.worn:
            try:
                self._pins = stack.enter_context(closing(Pins(self.hands.change)))
            except EhaError as error:
                if not on_wearable():
                    raise
                self._unlit = not camera.file
                troubles.set("buttons", f"{'The camera stays off' if self._unlit else 'It has no buttons'}: {error}")
        stack.callback(self.feed.close)
        stack.callback(self.controls.store)
        self._announcer = Announcer()
        self._chores: list[Chore] = []

    def start(self, stack: ExitStack) -> None:
        """Begin."""
        self._obey()
        for work, every_s in (
            (self.tick, TICK_S),
            (self.earpiece.connect, EARPIECE_EVERY_S * slowdown()),
            (self.earpiece.rehearse, 2 * TICK_S),
        ):
            self._chores.append(stack.enter_context(closing(Chore(work, every_s))))

    @property
    def camera(self) -> link.Camera:
        """What the camera is doing."""
        state = self.feed.state
        return "paused" if state == "off" and not self.controls.switches.camera_off else state

    @property
    def practising(self) -> bool:
        """Whether the face in view is the child's own, acting."""
        return time.monotonic() < self.controls.practice_ends_s

    def is_healthy(self) -> bool:
        """Whether the loop and the ticks are both going on. Raises whatever has ended a thread."""
        for chore in self._chores:
            chore.check()
        oldest_s = min([self.turned_s, *(chore.done_s for chore in self._chores[:1])])
        return time.monotonic() - oldest_s < HUNG_S * slowdown()

    def tick(self) -> None:
        """Take up every change, and tell the wearer of those that they need to know."""
        now_s = time.monotonic()
        self.hands.step()
        self.controls.step(now_s)
        self.places.step()
        if self.worn:
            self.vitals.step(now_s)
        place = self.places.setting.place
        if place.profile is not self.earpiece.profile:
            self.hands.remember(None)  # what was fit to say there may not be here
        self.earpiece.profile = place.profile
        self._obey()
        stalled = self.feed.error or "the camera has stopped sending pictures; check its cable"
        slow = "It cannot read enough pictures to see a nod, so it gives no advice. Add light, or let it cool."
        self.troubles.set("profile", place.trouble)
        self.troubles.set("camera", f"It cannot see: {stalled}" if self.camera == "stalled" else "")
        self.troubles.set("speed", slow if self.pace.too_slow else "")
        for say in self._announcer.step(now_s, self._condition(now_s), place_words(place), self.vitals.low_power):
            self.earpiece.announce(say)

    def _obey(self) -> None:
        with self._obeying:
            before = self.earpiece.switches
            switches = self.earpiece.switches = self.controls.switches
            if switches.muted and not before.muted:
                self.earpiece.speaker.hush()
            self.feed.want(
                not (switches.camera_off or self.controls.resting or self.hands.shutting_down or self._unfit)
            )

    @property
    def _unfit(self) -> bool:
        return self.vitals.overheated or self._unlit

    def _condition(self, now_s: float) -> Condition | None:
        if self.hands.shutting_down or not self.earpiece.working:
            return None
        if self.controls.switches.muted:
            return "muted"
        if self.controls.switches.camera_off or self.controls.resting:
            return "camera_off"
        hung = self.seeing and now_s - self.turned_s > HUNG_S * slowdown()  # the first frame may fetch the face models
        if hung or self.camera == "stalled" or self._unfit or self.earpiece.voiceless:
            return "stopped"
        if self.pace.too_slow:
            return "too_slow"
        return "ready" if self.seeing and self.camera == "on" else None
