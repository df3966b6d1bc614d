"""Tells from the lips whether the partner is speaking.

Speech opens and closes the lips several times a second. A smile or a yawn moves them one way at a time, and a moving
or distant head shakes the measurement a little, so neither counts.
"""

from collections import deque
from math import hypot, inf, isnan, sqrt

from eha.mind.head import distance_noise
from eha.records import Face

APART_S = 0.09  # lips are compared no more often than this, so the frame rate does not matter
SPAN_S = 1.0
# In the lip gap's own units, in which a syllable is 0.02 to 0.1.
SPEECH = 0.009  # lips that both open and close by this much within SPAN_S are speaking
GOING_ON = 0.6  # the share of that which shows that a speaker has not stopped
MOST = 0.03  # one wide movement is worth no more than an ordinary syllable
# What a measurement of silent lips changes by: at rest, for each degree that the head turns, and as a share of itself.
SLACK, SLACK_PER_DEG, SLACK_SHARE = 0.002, 0.0007, 0.08
HOLD_S = 0.9  # a speaker who draws breath has not finished
STRANGER_S = 1.0  # a face that comes into view may be in mid-sentence
FACING_DEG = 28.0  # lips that are turned further away hardly seem to move
AVERTED_S = 1.5  # longer than the far half of a slow, wide shake
GAP_PER_APERTURE = 0.5
GAP_PER_UNIT = 0.03  # for traces that have the lips only as action units


class Speaking:
    """Follows one partner's lips."""

    def __init__(self) -> None:
        self._compared: tuple[Face, float] | None = None
        self._first_s = self._last_s = self._spoke_s = self._facing_s = -inf
        self._recent: deque[tuple[float, float]] = deque()  # when the lips moved, and how far they opened

    def add(self, face: Face) -> None:
        """Take one frame."""
        gap = _lip_gap(face)
        if isnan(gap):
            return
        if face.time_s - self._last_s > HOLD_S:  # they may have begun to speak unseen
            self._compared = None
        self._last_s = face.time_s
        if not abs(face.yaw_deg) > FACING_DEG:
            self._facing_s = face.time_s
        if self._compared is None:
            self._first_s, self._compared = face.time_s, (face, gap)
        before, gap_before = self._compared
        if gap == gap_before or face.time_s - before.time_s < APART_S:  # the lips are not measured in every frame
            return
        self._compared = face, gap
        turned_deg = hypot(face.pitch_deg - before.pitch_deg, face.yaw_deg - before.yaw_deg)
        slack = SLACK * sqrt(distance_noise(face)) + SLACK_SHARE * max(min(gap, gap_before), 0)
        slack += 0.0 if isnan(turned_deg) else SLACK_PER_DEG * turned_deg
        if (moved := min(abs(gap - gap_before) - slack, MOST)) > 0:
            self._recent.append((face.time_s, moved if gap > gap_before else -moved))

    def step(self, time_s: float) -> bool:
        """Whether the partner is speaking at this step."""
        while self._recent and self._recent[0][0] < time_s - SPAN_S:
            self._recent.popleft()
        opened = sum(moved for _, moved in self._recent if moved > 0)
        closed = sum(-moved for _, moved in self._recent if moved < 0)
        if min(opened, closed) > SPEECH * (GOING_ON if time_s - self._spoke_s <= HOLD_S else 1):
            self._spoke_s = time_s
        return time_s - self._spoke_s <= HOLD_S

    def unsure(self, time_s: float) -> bool:
        """Whether the lips have been watched too briefly, or from too far to one side, to tell."""
        return time_s - self._first_s < STRANGER_S or self._last_s - self._facing_s > AVERTED_S


def _lip_gap(face: Face) -> float:
    """The mesh's lips drift as the head moves, and the dark between them with the light, so each counts for half."""
    if isnan(face.lip_gap) and "AU25" in face.units:
        return GAP_PER_UNIT * (face.units["AU25"] + face.units.get("AU26", 0.0))
    return face.lip_gap if isnan(face.aperture) else (face.lip_gap + GAP_PER_APERTURE * face.aperture) / 2
