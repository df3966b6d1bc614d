"""A partner's resting face, learnt as the conversation goes and forgotten with them.

Rest is the level at which a measure has dwelt longest, where time counts for more the nearer it is to the average
face, and hardly at all while the measure is making an expression.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import exp

from eha.records import STEP_S

HALF_LIFE_S = 120.0  # of what has been learnt: light and posture change
EXPRESSING = 0.003  # what time in an expression is worth, so that one held for minutes is still an expression
LEVELS = 3  # told apart within the least expression
_GROWTH = 2 ** (STEP_S / HALF_LIFE_S)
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
        self._dwelt: defaultdict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])  # weight, and weighted sum
        self._best = [0.0, 0.0]
        self._worth = 1.0  # of a step now; it grows, which is cheaper than fading every level
        self.seen = 0.0  # the level that has been seen to be rest, however unusual
        self.rest = 0.0  # that level, within the usual range: a face that arrives with an expression still shows it

    def learn(self, value: float) -> None:
        """Take one step's value."""
        usual, seen, best = self._usual, self.seen, self._best
        self._worth *= _GROWTH
        if self._worth > _RESCALE:
            for level in self._dwelt.values():
                level[:] = level[0] / _RESCALE, level[1] / _RESCALE
            self._worth /= _RESCALE
        unusual = 2 * value / (usual.high - usual.low)
        weight = self._worth * exp(-min(unusual * unusual, 50))
        if abs(value - seen) >= usual.expression and best[0]:
            relaxing = abs(value) < abs(seen) and (usual.either_way or value < seen)
            weight *= 1 if relaxing else EXPRESSING
        middle = round(value / usual.expression * LEVELS)
        for level in (self._dwelt[middle - 1], self._dwelt[middle], self._dwelt[middle + 1]):
            level[0] += weight
            level[1] += weight * value
            if level[0] > best[0]:
                best = self._best = level
        self.seen = best[1] / best[0]
        self.rest = min(max(self.seen, usual.low), usual.high)
