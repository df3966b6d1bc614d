"""The board's heat and power, steadied so that what depends on them does not flicker."""

from math import inf

from eha.board import sensors
from eha.live.troubles import Troubles

LOOK_EVERY_S = 2.0  # the kernel's alarm for low voltage is renewed this often
# The firmware starts to slow the processor at 80 °C.
HOT_C = 76.0
OVERHEATED_C = 85.0
COOLING_C = 8.0
SAG_S = 60.0  # a supply that sags does so in bursts


class Vitals:
    """All is well until `step` finds otherwise."""

    def __init__(self, troubles: Troubles) -> None:
        self.hot = self.overheated = self.low_power = False
        self._troubles = troubles
        self._looked_s = self._sagged_s = -inf

    def step(self, now_s: float) -> None:
        """Read the sensors, if that is due."""
        if now_s - self._looked_s < LOOK_EVERY_S:
            return
        self._looked_s = now_s
        celsius = sensors.temperature_c() or 0.0
        self.hot = celsius >= HOT_C - self.hot * COOLING_C
        self.overheated = celsius >= OVERHEATED_C - self.overheated * COOLING_C
        if sensors.power_is_low():
            self._sagged_s = now_s
        self.low_power = now_s - self._sagged_s < SAG_S
        heat = "The device is hot, so it is doing less. Keep it out of the sun, and uncovered." if self.hot else ""
        if self.overheated:
            heat = "The device is too hot, so its camera is resting. Take it off, and let it cool."
        self._troubles.set("heat", heat)
        self._troubles.set("power", "Power is low. Charge the battery, and check its cable." if self.low_power else "")
