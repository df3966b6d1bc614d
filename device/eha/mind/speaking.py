"""Tells from the lips whether the partner is speaking."""

from collections import deque
from math import exp, inf, isnan

from eha.records import Face

FAST_S, SLOW_S = 0.03, 0.12
SPAN_S = 1.0
ON = 0.005
MOST = 0.015
HOLD_S = 1.0
STRANGER_S = 1.0  # a new face may be in mid-sentence
GAP_PER_UNIT = 0.02  # for traces that have the lips only as action units


class Speaking:
    """Follows one partner's lips."""

    def __init__(self) -> None:
        self._time_s = self._first_s = self._spoke_s = -inf
        self._fast = self._slow = 0.0
        self._flutter: deque[tuple[float, float]] = deque()

    def add(self, face: Face) -> None:
        """Take one frame."""
        gap = face.lip_gap
        if isnan(gap):
            if "AU25" not in face.units:
                return
            gap = GAP_PER_UNIT * (face.units["AU25"] + face.units.get("AU26", 0.0))
        elapsed_s = face.time_s - self._time_s
        if self._first_s == -inf:
            self._first_s = face.time_s
        self._time_s = face.time_s
        self._fast += (gap - self._fast) * (1 - exp(-elapsed_s / FAST_S))
        self._slow += (gap - self._slow) * (1 - exp(-elapsed_s / SLOW_S))
        self._flutter.append((face.time_s, min(abs(self._fast - self._slow), MOST) * min(elapsed_s, SLOW_S)))

    def step(self, time_s: float) -> bool:
        """Whether the partner is speaking at this step."""
        while self._flutter and self._flutter[0][0] < time_s - SPAN_S:
            self._flutter.popleft()
        if sum(amount for _, amount in self._flutter) > ON * SPAN_S:
            self._spoke_s = time_s
        return time_s - self._spoke_s <= HOLD_S

    def unsure(self, time_s: float) -> bool:
        """Whether the lips have been watched too briefly to tell."""
        return time_s - self._first_s < STRANGER_S
