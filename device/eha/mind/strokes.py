"""Strokes of the head about one axis, found at the frame rate and summarised into one action a step."""

from collections import deque
from itertools import pairwise
from math import exp, inf

SMOOTH_S = 0.04  # takes the edge off a tracker's jitter
START_S = 0.3  # a stroke from rest must cover the least size in this time; anything slower is drift
BRISK_DPS = 9.0  # a stroke that advances more slowly than this has stopped
DWELL_S = 0.45  # a head that stays this long at the end of a large stroke was looking at something
DWELL_PER_DEG_S = 0.04  # after a small stroke it may stay less long
LEAVING_S = 0.2  # and it gets this much longer to come back, once it is on its way
REBOUND = 0.25  # coming back by less than this share of a stroke is only the neck settling
REBOUND_MOST_DEG = 4.0
SMALL_DEG = 4.0  # strokes under this come from fidgeting as often as from nodding
LONE_DEG = 7.0  # and so does a single there-and-back under this
INSISTENT_DEG = 26.0  # three large strokes, or several small ones, go back over this much of each other's ground
EVEN = 0.3  # a stroke under this share of its neighbour is the head settling, not the same rhythm
HURRIED_S = 1.3  # a speaker glances about and sways, so it takes a fourth stroke this soon after the first
HURRIED_EVEN = 0.55  # and strokes more alike than this
REMEMBERED = 8  # strokes
PAST = 1.5  # a stroke this many times the last has swung through the place where that began
UNRELATED = 4.0  # and one this many times a small one is no answer to it


class Strokes:
    """Follows one angle. `ways` names its rising and its falling direction."""

    def __init__(self, ways: tuple[str, str]) -> None:
        self._ways = ways
        self._recent: deque[tuple[float, float]] = deque()
        self._sign = 0  # of the stroke under way; 0 at rest
        self._origin = self._extreme = 0.0
        self._before: list[float] = []  # the sizes of the strokes that led to this one, the latest first
        self._begun_s: deque[float] = deque(maxlen=4)
        self._moved_s = -inf
        self._moved = False
        self._travel_deg = 0.0

    @property
    def size_deg(self) -> float:
        """How large the strokes under way are, from end to end."""
        return max([self._stroke_deg, *self._before[:2]]) if self._sign else 0.0

    @property
    def _stroke_deg(self) -> float:
        return abs(self._extreme - self._origin)

    def add(self, time_s: float, angle_deg: float, least_deg: float) -> None:
        """Take one frame. Movement under `least_deg` is not a stroke."""
        recent = self._recent
        if recent:
            angle_deg += (recent[-1][1] - angle_deg) * exp((recent[-1][0] - time_s) / SMOOTH_S)
        leaving = bool(recent) and (recent[-1][1] - angle_deg) * self._sign >= BRISK_DPS * (time_s - recent[-1][0])
        if time_s - self._moved_s > min(DWELL_S, DWELL_PER_DEG_S * self._stroke_deg) + leaving * LEAVING_S:
            self._sign = 0
        while recent and recent[0][0] < time_s - START_S - 1e-3:
            recent.popleft()
        if self._sign:
            self._follow(time_s, angle_deg, least_deg)
        elif recent:
            origin = max((angle for _, angle in recent), key=lambda angle: abs(angle_deg - angle))
            if abs(angle_deg - origin) >= least_deg:
                self._begin(time_s, origin, angle_deg, [])
        recent.append((time_s, angle_deg))

    def take(self, speaking: bool) -> tuple[str, float]:
        """End the step: its action, and how far the strokes travelled in it."""
        result = self._action(speaking), self._travel_deg
        self._moved, self._travel_deg = False, 0.0
        return result

    def _follow(self, time_s: float, angle_deg: float, least_deg: float) -> None:
        advance = (angle_deg - self._extreme) * self._sign
        if advance > 0:
            self._extreme = angle_deg
            self._travel_deg += advance
            if self._recent and advance >= BRISK_DPS * (time_s - self._recent[-1][0]):
                self._moved, self._moved_s = True, time_s
            if self._before and self._before[0] < min(LONE_DEG, self._stroke_deg / UNRELATED):
                self._before = []
        elif -advance >= max(least_deg, min(REBOUND * self._stroke_deg, REBOUND_MOST_DEG)):
            self._begin(time_s, self._extreme, angle_deg, [self._stroke_deg, *self._before[:REMEMBERED]])
        elif -advance >= REBOUND_MOST_DEG:  # on its way back, though not yet by enough for a stroke
            self._moved = True

    def _begin(self, time_s: float, origin: float, angle_deg: float, before: list[float]) -> None:
        self._sign = 1 if angle_deg > origin else -1
        self._origin, self._extreme, self._before = origin, angle_deg, before
        self._moved, self._moved_s = True, time_s
        self._begun_s.append(time_s)
        self._travel_deg += self._stroke_deg

    def _action(self, speaking: bool) -> str:
        if not self._sign:
            return "rest"
        if not self._moved:
            return "pause"
        way, before = self._ways[self._sign < 0], self._before
        if not before:
            return f"{way}_start"
        if len(before) > 1 and min(before[:2]) >= SMALL_DEG:
            undone_deg = sum(min(pair) for pair in pairwise(before) if min(pair) >= EVEN * max(pair))
            undone_deg += min(self._stroke_deg, before[0])
            hurried = len(before) > 2 and self._begun_s[-1] - self._begun_s[0] <= HURRIED_S
            hurried &= min(before[:2]) >= HURRIED_EVEN * max(before[:2])
            return f"{way}_again" if undone_deg >= INSISTENT_DEG and (hurried or not speaking) else f"{way}_more"
        if before[0] < LONE_DEG:
            return f"{way}_small"
        return f"{way}_past" if self._stroke_deg > PAST * before[0] else f"{way}_back"
