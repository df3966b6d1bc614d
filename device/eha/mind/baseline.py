"""A partner's resting face, learnt as the conversation goes and forgotten with them.

Rest is the level at which a measure has dwelt longest, where time counts for more the nearer it is to the average
face, and hardly at all while the measure is making an expression.
"""

from dataclasses import dataclass
from math import exp

from eha.records import STEP_S

HALF_LIFE_S = 120.0  # of what has been learnt: light and posture change
EXPRESSING = 0.003  # what time in an expression is worth, so that one held for minutes is still an expression
LEVELS = 3  # told apart within the least expression
_RESCALE = 1e100


@dataclass(frozen=True, slots=True)
class Range:
    """Where a measure rests on nearly everybody, and how far from rest it starts to be an expression."""

    low: float
    high: float
    expression: float
    either_way: bool = False  # an angle is an expression on both sides of rest, and an action unit only above it


class Baseline:
    """The resting value of one measure, where 0 is the average person's."""

    def __init__(self, usual: Range) -> None:
        self._usual = usual
        self._dwelt: dict[int, tuple[float, float]] = {}  # for each level: its weight, and its weighted sum
        self._best: int | None = None
        self._worth = 1.0  # of a step now; it grows, which is cheaper than fading every level
        self.seen = 0.0  # the level that has been seen to be rest, however unusual

    @property
    def rest(self) -> float:
        """That level, within the usual range: a face that arrives with an expression still shows it."""
        return min(max(self.seen, self._usual.low), self._usual.high)

    def learn(self, value: float) -> None:
        """Take one step's value."""
        usual = self._usual
        self._worth *= 2 ** (STEP_S / HALF_LIFE_S)
        if self._worth > _RESCALE:
            self._dwelt = {level: (w / self._worth, total / self._worth) for level, (w, total) in self._dwelt.items()}
            self._worth = 1.0
        weight = self._worth * exp(-(min(abs(2 * value / (usual.high - usual.low)), 7) ** 2))
        relaxing = abs(value) < abs(self.seen) and (usual.either_way or value < self.seen)
        if self._best is not None and abs(value - self.seen) >= usual.expression and not relaxing:
            weight *= EXPRESSING
        middle = round(value / usual.expression * LEVELS)
        for level in (middle - 1, middle, middle + 1):
            dwelt, total = self._dwelt.get(level, (0.0, 0.0))
            self._dwelt[level] = dwelt + weight, total + weight * value
            if self._best is None or dwelt + weight > self._dwelt[self._best][0]:
                self._best = level
        dwelt, total = self._dwelt[middle if self._best is None else self._best]
        self.seen = total / dwelt
