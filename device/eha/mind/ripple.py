"""Finds nods and shakes that are too quick or too small to be counted stroke by stroke.

Listeners nod at up to 6.5 Hz, by a few degrees. One such stroke looks like a tracker's jitter; a run of them is told
from jitter by being regular.
"""

from collections import deque

import numpy as np

SPAN_S = 0.9
LEAST_FRAMES = 11
RATES_HZ = np.arange(2.0, 6.6, 0.25)
# The share of the movement that one sine wave must account for. Fidgeting is slow, so a quick ripple may be noisier.
REGULAR = np.where(RATES_HZ < 4, 0.75, 0.55)


class Ripple:
    """Follows one angle."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, float]] = deque()

    def add(self, time_s: float, angle_deg: float) -> None:
        """Take one frame."""
        self._recent.append((time_s, angle_deg))
        while self._recent[0][0] < time_s - SPAN_S:
            self._recent.popleft()

    def size_deg(self, least_deg: float) -> float:
        """The size of a regular ripple from end to end, or 0 if there is none as large as `least_deg`."""
        angles = [angle for _, angle in self._recent]
        if len(angles) < LEAST_FRAMES or max(angles) - min(angles) < least_deg:
            return 0.0
        times, wave = np.array(self._recent).T
        times -= times.mean()
        wave -= wave.mean() + times * (times @ wave) / (times @ times)
        if times[-1] - times[0] < 0.75 * SPAN_S:
            return 0.0
        amplitudes = 2 * np.abs(np.exp(2j * np.pi * np.outer(RATES_HZ, times)) @ wave) / len(wave)
        amplitude = amplitudes.max()
        regular = amplitude**2 / 2 >= REGULAR[amplitudes.argmax()] * (wave @ wave) / len(wave)
        return 2 * float(amplitude) if regular and 2 * amplitude >= least_deg else 0.0
