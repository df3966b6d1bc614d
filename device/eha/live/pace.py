"""How many frames to read, and whether that is enough to advise on. Pure: time arrives as data."""

from math import inf

LIGHT_HZ = 15.0  # the least at which the pipeline is meant to work
TOO_SLOW_HZ = 12.0  # a quick nod's strokes then have about one frame each
RECOVERED_HZ = 14.0
WINDOW_S = 2.0
RECOVERY_S = 10.0
# Shares of the time that the pipeline is at work. Reading half the frames must not look like idling.
STRAINED = 0.85
RELAXED = 0.3


class Pace:
    """Times are the frames' own."""

    def __init__(self) -> None:
        self.rate_hz = 0.0
        self.too_slow = False
        self._strained = False
        self._due_s = self._short_s = -inf
        self._gaps: list[tuple[float, float]] = []  # between frames, each with the work that followed it
        self._last_s: float | None = None

    def admits(self, time_s: float, spare_the_board: bool) -> bool:
        """Whether to read this frame. A board that is hot or behind reads LIGHT_HZ, evenly."""
        if not (spare_the_board or self._strained):
            return True
        if time_s < self._due_s - 0.2 / LIGHT_HZ:
            return False
        self._due_s = max(self._due_s, time_s - 0.7 / LIGHT_HZ) + 1 / LIGHT_HZ
        return True

    def step(self, time_s: float, work_s: float) -> None:
        """Count a frame that has been read, and how long that took."""
        last_s, self._last_s = self._last_s, time_s
        if last_s is not None:
            self._gaps.append((time_s - last_s, work_s))
        if len(self._gaps) < 2 or sum(gap_s for gap_s, _ in self._gaps) < WINDOW_S:
            return
        gaps, self._gaps = sorted(self._gaps)[:-1], []  # one hiccup is not slowness
        span_s = sum(gap_s for gap_s, _ in gaps) or WINDOW_S
        self.rate_hz = len(gaps) / span_s
        self._strained = sum(work_s for _, work_s in gaps) / span_s > (RELAXED if self._strained else STRAINED)
        if self.rate_hz < (RECOVERED_HZ if self.too_slow else TOO_SLOW_HZ):
            self._short_s = time_s
        self.too_slow = time_s - self._short_s < RECOVERY_S

    def pause(self) -> None:
        """The camera has stopped, which is not slowness either."""
        self.rate_hz, self._gaps, self._last_s = 0.0, [], None
