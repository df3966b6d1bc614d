"""A partner's resting face, learnt as the conversation goes and forgotten with them."""

from dataclasses import dataclass

from eha.records import STEP_S

SETTLE_S = 1.5  # coming back towards the average face is believed this quickly
CREEP_S = 20.0  # and drifting away from it this slowly


@dataclass(frozen=True, slots=True)
class Range:
    """Where a measure rests on most people, and how far from rest it starts to be an expression."""

    low: float
    high: float
    expression: float


class Baseline:
    """The resting value of one measure, where 0 is the average person's."""

    def __init__(self, usual: Range) -> None:
        self._usual = usual
        self._rest: float | None = None

    def step(self, value: float) -> float:
        """How far `value` is from rest, having learnt from it."""
        usual = self._usual
        if self._rest is None:
            self._rest = min(max(value, usual.low), usual.high)
        change = value - self._rest
        if abs(change) < usual.expression:
            self._rest += change * STEP_S / (SETTLE_S if abs(value) < abs(self._rest) else CREEP_S)
        elif change < 0 < self._rest:
            self._rest += change * STEP_S / SETTLE_S
        self._rest = min(max(self._rest, usual.low), usual.high)
        return change
