"""Which of the device's own sounds is due, so that silence is never ambiguous. Pure: time arrives as data."""

from math import inf
from typing import Literal

from eha.link import Say
from eha.profile.repertoire import TOO_SLOW

Condition = Literal["ready", "muted", "camera_off", "stopped", "too_slow"]

PATIENCE_S = 3.0  # a fault that mends sooner is not worth a sound
SOUND_AGAIN_S = 1800.0  # of good power, before a low battery is news again


class Announcer:
    """Each change is told once. What changes while nothing can be heard is told afterwards, if it still holds."""

    def __init__(self) -> None:
        self._told: Condition | None = None
        self._named = ""
        self._condition: Condition | None = None
        self._since_s = self._low_s = -inf

    def step(self, now_s: float, condition: Condition | None, place: str, low_power: bool) -> list[Say]:
        """`condition` is None while the device starts or ends, or has no earpiece. `place` is the words for it."""
        if condition != self._condition:
            self._condition, self._since_s = condition, now_s
        if condition is None:
            return []
        sounds = []
        fault = bool({condition, self._told} & {"stopped", "too_slow"}) and condition not in ("muted", "camera_off")
        if condition != self._told and now_s - self._since_s >= fault * PATIENCE_S:
            self._told = condition
            sounds.append(Say(text=TOO_SLOW) if condition == "too_slow" else Say(signal=condition))
        if condition == self._told == "ready" and place != self._named:
            self._named = place
            sounds.append(Say(text=place))
        if low_power and condition != "muted":
            if now_s - self._low_s > SOUND_AGAIN_S:
                sounds.append(Say(signal="low_power"))
            self._low_s = now_s
        return sounds
