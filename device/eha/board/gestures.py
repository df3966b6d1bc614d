"""What presses of the buttons mean. Pure: time arrives as data."""

from math import inf
from typing import Literal

Button = Literal["mute", "again", "pages"]
Gesture = Literal["mute", "unmute", "again", "camera", "pages", "shut_down"]

TAP_S = 1.0  # a longer press that is let go early was a change of mind
CAMERA_S = 2.0
PAGES_S = 1.0
SHUT_DOWN_S = 4.0
CALM_S = 1.0  # a press this soon after the last is fidgeting, which may mute but does nothing else


class Gestures:
    """Muting happens as the button goes down. Whatever else a press may mean waits until that is certain."""

    def __init__(self) -> None:
        self._down_s: dict[Button, float] = {}
        self._up_s: dict[Button, float] = {}
        self._spent: set[Button] = set()  # held, but letting go or holding on alone will mean nothing more
        self._muted_before = self._shut_down = False

    def press(self, button: Button, now_s: float, muted: bool) -> list[Gesture]:
        """A button has gone down."""
        self._down_s[button] = now_s
        if now_s - self._up_s.get(button, -inf) < CALM_S:
            self._spent.add(button)
        if self._both_since_s() < inf:
            self._spent |= {"mute", "again"}
        if button != "mute":
            return []
        self._muted_before = muted
        if muted:
            return []
        self._spent.add(button)
        return ["mute"]

    def release(self, button: Button, now_s: float) -> list[Gesture]:
        """A button has come up."""
        held_s = now_s - self._down_s.pop(button, -inf)
        self._up_s[button], self._shut_down = now_s, False
        if button in self._spent:
            self._spent.remove(button)
        elif button == "mute" and held_s < SHUT_DOWN_S:  # any longer, and it was being leant on
            return ["unmute"]
        elif button == "again" and held_s < TAP_S:
            return ["again"]
        return []

    def step(self, now_s: float) -> list[Gesture]:
        """What holding has come to by now. Each hold means one thing, once."""
        if now_s - self._both_since_s() >= SHUT_DOWN_S and not self._shut_down:
            self._shut_down = True
            return ["shut_down"] if self._muted_before else ["unmute", "shut_down"]  # that press was not for muting
        holds: tuple[tuple[Button, float, Gesture], ...] = (("again", CAMERA_S, "camera"), ("pages", PAGES_S, "pages"))
        gestures = []
        for button, hold_s, gesture in holds:
            if button not in self._spent and now_s - self._down_s.get(button, inf) >= hold_s:
                self._spent.add(button)
                gestures.append(gesture)
        return gestures

    def _both_since_s(self) -> float:
        return max(self._down_s.get("mute", inf), self._down_s.get("again", inf))
