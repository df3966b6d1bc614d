"""Tells from the lips whether the partner is speaking.

Speech opens and closes the lips several times a second. A smile or a yawn moves them one way at a time, and a moving
or distant head shakes the measurement a little, so neither counts.
"""

from collections import deque
from math import exp, hypot, inf, isnan

from eha.records import Face

FAST_S, SLOW_S = 0.03, 0.12  # the difference between these two running means of the lip gap is its flutter
SPAN_S = 1.0
# Flutter is in the lip gap's own units, averaged over SPAN_S. Speakers make 0.004 to 0.012, and still lips under 0.001.
SPEECH = 0.0022
MOST = 0.015  # one wide movement is worth no more than an ordinary syllable
PER_HEAD_DPS, MOST_FOR_HEAD = 0.00004, 0.003  # what turning the head adds to the flutter of closed lips
GOING_ON = 0.6  # the share of that which shows that a speaker has not stopped
HOLD_S = 0.9  # a speaker who draws breath has not finished
STRANGER_S = 1.0  # a new face may be in mid-sentence
FACING_DEG = 28.0  # lips that are turned further away hardly seem to move
AVERTED_S = 1.5  # longer than the far half of a slow, wide shake
GAP_PER_UNIT = 0.03  # for traces that have the lips only as action units


class Speaking:
    """Follows one partner's lips."""

    def __init__(self) -> None:
        self._last = Face(-inf)
        self._first_s = self._spoke_s = self._facing_s = -inf
        self._fast = self._slow = 0.0
        self._recent: deque[tuple[float, float, float]] = deque()  # time, flutter × its length, degrees turned

    def add(self, face: Face) -> None:
        """Take one frame."""
        gap = _lip_gap(face)
        if isnan(gap):
            return
        last, self._last = self._last, face
        elapsed_s = face.time_s - last.time_s
        if self._first_s == -inf:
            self._first_s = face.time_s
        if not abs(face.yaw_deg) > FACING_DEG:
            self._facing_s = face.time_s
        self._fast += (gap - self._fast) * (1 - exp(-elapsed_s / FAST_S))
        self._slow += (gap - self._slow) * (1 - exp(-elapsed_s / SLOW_S))
        flutter = min(max(self._fast - self._slow, -MOST), MOST) * min(elapsed_s, SLOW_S)
        turned_deg = hypot(face.pitch_deg - last.pitch_deg, face.yaw_deg - last.yaw_deg)
        self._recent.append((face.time_s, flutter, 0.0 if isnan(turned_deg) else turned_deg))

    def step(self, time_s: float) -> bool:
        """Whether the partner is speaking at this step."""
        while self._recent and self._recent[0][0] < time_s - SPAN_S:
            self._recent.popleft()
        opening = sum(flutter for _, flutter, _ in self._recent if flutter > 0)
        closing = sum(-flutter for _, flutter, _ in self._recent if flutter < 0)
        head_dps = sum(turned_deg for *_, turned_deg in self._recent) / SPAN_S
        least = SPEECH + min(PER_HEAD_DPS * head_dps, MOST_FOR_HEAD)
        if time_s - self._spoke_s <= HOLD_S:
            least *= GOING_ON
        if 2 * min(opening, closing) / SPAN_S > least:
            self._spoke_s = time_s
        return time_s - self._spoke_s <= HOLD_S

    def unsure(self, time_s: float) -> bool:
        """Whether the lips have been watched too briefly, or from too far to one side, to tell."""
        return time_s - self._first_s < STRANGER_S or self._last.time_s - self._facing_s > AVERTED_S


def _lip_gap(face: Face) -> float:
    if isnan(face.lip_gap) and "AU25" in face.units:
        return GAP_PER_UNIT * (face.units["AU25"] + face.units.get("AU26", 0.0))
    return face.lip_gap
