"""The classifier of Adams and Robinson (2015): histograms of 17 action units, and the nearest centroid."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from math import inf, nan

import numpy as np
from numpy.typing import NDArray

from eha.mind.emotion_clips import Array, mean_observed
from eha.mind.emotions import NONE_OF_THESE, WINDOW_S
from eha.mind.steps import BRIDGE_S
from eha.records import FULL_INTENSITY, Face
from eha.tables import DEG_PER_INTENSITY, INTENSITY_BUCKETS, PAPER_UNITS, SPEED_BUCKETS, EmotionModel

BUCKETS = INTENSITY_BUCKETS + SPEED_BUCKETS
FASTEST = 12.0  # intensity a second, or 0.4 a frame at the paper's rate; the last bucket also takes what is faster
_FACE_UNITS = tuple(PAPER_UNITS)[:9]
_FIRST_BUCKET = np.arange(len(PAPER_UNITS)) * BUCKETS
_UNOBSERVED = len(PAPER_UNITS) * BUCKETS  # a spare bucket


class Counts:
    """The frames of the last `span_s` in their buckets. A frame costs the same however long the span is."""

    def __init__(self, span_s: float = inf) -> None:
        self._span_s = span_s
        self._counts = np.zeros(_UNOBSERVED + 1)
        self._frames: deque[tuple[float, NDArray[np.intp]]] = deque()
        self._last = Face(-inf)
        self._last_units: Array = np.full(len(PAPER_UNITS), nan)

    @property
    def table(self) -> Array:
        """(units, buckets): the frames at each intensity, then at each speed."""
        return self._counts[:_UNOBSERVED].reshape(len(PAPER_UNITS), BUCKETS)

    def add(self, face: Face) -> None:
        """Take one frame."""
        readable = face.found and not face.unreadable
        stranger = readable and face.partner != self._last.partner
        while self._frames and (stranger or self._frames[0][0] <= face.time_s - self._span_s + 1e-6):
            self._counts[self._frames.popleft()[1]] -= 1
        if not readable:
            return
        units, elapsed_s = intensities(face), face.time_s - self._last.time_s
        speeds = np.abs(units - self._last_units) / (elapsed_s if 0 < elapsed_s <= BRIDGE_S and not stranger else nan)
        levels = np.minimum(units * (INTENSITY_BUCKETS / FULL_INTENSITY), INTENSITY_BUCKETS - 1)
        rates = np.minimum(speeds * (SPEED_BUCKETS / FASTEST), SPEED_BUCKETS - 1) + INTENSITY_BUCKETS
        buckets = np.fmin((_FIRST_BUCKET + np.array((levels, rates))).ravel(), _UNOBSERVED).astype(np.intp)
        self._counts[buckets] += 1
        if self._span_s < inf:
            self._frames.append((face.time_s, buckets))
        self._last, self._last_units = face, units


class PaperClassifier:
    """The nearest centroid, by Euclidean distance over the buckets that were observed."""

    def __init__(self, model: EmotionModel) -> None:
        self._names = list(model.emotions)
        self._frames = np.array([emotion.frames for emotion in model.emotions.values()], float)
        centroids = np.array([emotion.histogram for emotion in model.emotions.values()], float)
        self._average = mean_observed(centroids[self._frames > 0] if self._frames.any() else centroids)
        self._centroids = np.where(np.isnan(centroids), self._average, centroids)

    def scores(self, shares: Array, pooled: Collection[str] = ()) -> dict[str, float]:
        """Minus the distance to each centroid, and to NONE_OF_THESE: the frames of those that are `pooled`."""
        seen = ~np.isnan(shares + self._average)
        if not seen.any():
            return {}
        gaps = (self._centroids - shares)[:, seen]
        scores = dict(zip(self._names, (-np.linalg.norm(gaps, axis=1)).tolist(), strict=True))
        if pooled:
            weights = np.maximum(self._frames, 1) * [name in pooled for name in self._names]
            scores[NONE_OF_THESE] = -float(np.linalg.norm(weights @ gaps / weights.sum()))
        return scores

    def above_average(self, shares: Array) -> Mapping[str, list[float]]:
        """The paper's explanation: by how much each bucket of each observed unit is above the overall average."""
        excess = np.fmax(shares - self._average, 0.0).reshape(len(PAPER_UNITS), BUCKETS)
        observed = ~np.isnan(shares[_FIRST_BUCKET])
        return {unit: row for unit, row, seen in zip(PAPER_UNITS, excess.tolist(), observed, strict=True) if seen}

    def window(self, span_s: float = WINDOW_S) -> "PaperWindow":
        """A live label: feed it Faces."""
        return PaperWindow(self, span_s)


class PaperWindow:
    """The paper's scores for the last few seconds."""

    def __init__(self, classifier: PaperClassifier, span_s: float) -> None:
        self._classifier, self._counts = classifier, Counts(span_s)

    def add(self, face: Face) -> None:
        """Take one frame."""
        self._counts.add(face)

    def scores(self) -> dict[str, float]:
        """Empty while the window holds no face."""
        return self._classifier.scores(histogram(self._counts.table))


def intensities(face: Face) -> Array:
    """The paper's 17 units, each from 0 to 5, or NaN. Left and right are the partner's own."""
    left, up, tilt, glance = -face.yaw_deg, -face.pitch_deg, face.roll_deg, face.gaze_x_deg + face.yaw_deg
    angles = [side * angle / DEG_PER_INTENSITY for angle in (left, up, tilt, glance) for side in (1, -1)]
    return np.array([*[face.units.get(unit, nan) for unit in _FACE_UNITS], *angles]).clip(0.0, FULL_INTENSITY)


def count(faces: Iterable[Face]) -> Array:
    """A whole clip's `Counts.table`."""
    counts = Counts()
    for face in faces:
        counts.add(face)
    return counts.table


def histogram(table: Array) -> Array:
    """The 272 numbers: each count as a share of the frames in which that intensity or speed was observed."""
    parts = table[:, :INTENSITY_BUCKETS], table[:, INTENSITY_BUCKETS:]
    totals = (part.sum(axis=1, keepdims=True) for part in parts)
    return np.hstack([part / np.where(total, total, nan) for part, total in zip(parts, totals, strict=True)]).ravel()
