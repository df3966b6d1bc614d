"""Fit the small network for one region of the face to its lessons, by gradient descent."""

from collections.abc import Callable, Sequence

import numpy as np

from eha.face import units
from eha.face.view import Array
from eha.learn.shipped.units.lessons import KINDS, Lesson
from eha.learn.shipped.units.priors import MEANINGS

# Two networks are trained apart and averaged. The linear one feels a mild action on any face; the bent one knows a
# resting face better, and alone would flatten mild actions into it.
_BENT = 32
_STEPS, _WARM_STEPS, _RATE, _DECAY = 600, 30, 0.004, 1.0
_SHAPE_NOISE, _TEXTURE_NOISE = 0.07, 0.9  # in standard deviations; the texture has more terms to overfit
_WILD = 1.5  # a larger error pulls no harder, because labels are only roughly true of each face
_RARE = 2.5  # most pairs say that a unit stays put, so one in which it moves counts for more
_CLEAR = 2.0  # the least intensity, by its label, of an example that sets the scale
_CLEAR_PERCENTILE = 70  # of the examples whose label implies a clear action: labels overstate many of them
_MOST_GAIN = 2.0  # more would only make a weak unit noisy


class _Batches:
    """The rows that each step draws from each lesson. Lessons that compare two faces come last."""

    def __init__(self, lessons: Sequence[Lesson], names: Sequence[str], seen: Array, seed: int) -> None:
        self.random, self.count = np.random.default_rng(seed), len(names)
        columns = [list(MEANINGS).index(name) for name in names]
        blocks: list[Array] = []
        after: list[Array] = []
        before: list[Array] = []
        bounds, weights = [], []
        for lesson in sorted(lessons, key=lambda lesson: lesson.before is not None):
            count, weight = KINDS[lesson.kind]
            drawn = self.random.choice(len(lesson.terms), (_STEPS, count), p=lesson.chance)
            for rows, terms in ((after, lesson.terms), (before, lesson.before)):
                if terms is not None:
                    rows.append(sum(map(len, blocks)) + drawn)
                    blocks.append(terms[:, seen])
            bounds.append(lesson.bounds[:, columns][drawn])
            trust = np.array([MEANINGS[name].trust.get(lesson.kind, 1) for name in names])
            rare = (bounds[-1][..., 0] > 0) & (lesson.before is not None)
            weights.append(weight / count * trust * np.where(rare, _RARE, 1))
        self.mean, self.spread = blocks[0].mean(axis=0), blocks[0].std(axis=0) + 1e-4
        self._faces = (np.concatenate(blocks) - self.mean) / self.spread
        self._rows = np.hstack(after + before)
        self._bounds, self._weights = np.hstack(bounds, dtype=np.float32), np.hstack(weights, dtype=np.float32)
        self._judged = self._weights.shape[1]
        self._paired = np.s_[2 * self._judged - self._rows.shape[1] : self._judged]
        sizes = np.where(seen < units.SHAPE_TERMS, _SHAPE_NOISE, _TEXTURE_NOISE)
        self._noise = self.random.normal(0, sizes, (8 * self._judged, len(seen))).astype(np.float32)

    def faces(self, step: int) -> Array:
        """Standardised terms with noise added, which the two faces of a pair share."""
        faces: Array = self._faces[self._rows[step]]
        noise = self._noise[self.random.integers(7 * self._judged) :][: self._judged]
        faces[: self._judged] += noise
        faces[self._judged :] += noise[self._paired]
        return faces

    def slopes(self, step: int, read: Array) -> Array:
        """The gradient of the loss, given what was read from those faces."""
        values = read[: self._judged].copy()
        values[self._paired] -= read[self._judged :]
        beyond = values - np.clip(values, self._bounds[step, ..., 0], self._bounds[step, ..., 1])
        slopes = np.clip(beyond, -_WILD, _WILD) * self._weights[step]
        return np.concatenate((slopes, -slopes[self._paired]))


def train(lessons: Sequence[Lesson], names: Sequence[str], seen: Array, seed: int) -> units.Part:
    """The network that reads the units in `names` from the terms that `seen` lists."""
    batches = _Batches(lessons, names, seen, seed)
    (inner, bias, outer, rest), bent = _descend(batches, len(names) + 2, -np.inf), _descend(batches, _BENT, 0)
    straight = len(names)  # the linear network's two layers fold into one
    inner = np.c_[inner @ outer, bent[0]] / batches.spread[:, None]
    bias = np.r_[bias @ outer + rest, bent[1]] - batches.mean @ inner
    outer = np.r_[np.eye(straight), bent[2]] / 2

    def read(terms: Array) -> Array:
        hidden = terms[:, seen] @ inner + bias
        return np.asarray(np.c_[hidden[:, :straight], np.maximum(hidden[:, straight:], 0)] @ outer)

    rest, gain = _calibration(read, lessons, names)
    weights = np.c_[outer.T, -rest] * gain[:, None]
    return units.Part(
        list(map(int, seen)), straight, _rounded(np.c_[inner.T, bias]), dict(zip(names, _rounded(weights), strict=True))
    )


def _calibration(
    read: Callable[[Array], Array], lessons: Sequence[Lesson], names: Sequence[str]
) -> tuple[Array, Array]:
    """What a resting face reads, and the gain that puts a clear example at its label: fitting shrinks a rare unit."""
    columns = [list(MEANINGS).index(name) for name in names]
    rests = []
    for lesson in lessons:
        if lesson.before is None and (resting := (lesson.bounds[:, columns] == 0).all(axis=(1, 2))).any():
            rests.append(np.median(read(lesson.terms[resting]), axis=0))
    rest = np.mean(rests, axis=0)
    reach: list[list[float]] = [[] for _ in names]
    for lesson in lessons:
        if lesson.kind in ("emotions", "portraits", "acted", "posed", "blinks"):
            values = read(lesson.terms) - (rest if lesson.before is None else read(lesson.before))
            for shares, unit, least in zip(reach, values.T, lesson.bounds[:, columns, 0].T, strict=True):
                if (clear := least >= _CLEAR).any():
                    shares.append(np.percentile(unit[clear] / least[clear], _CLEAR_PERCENTILE))
    return rest, np.array([1 / max(float(np.mean(shares or 1)), 1 / _MOST_GAIN) for shares in reach])


def _descend(batches: _Batches, size: int, floor: float) -> list[Array]:
    """Adam, on one hidden layer whose values are cut off at `floor`. Gives each layer's weights and constants."""
    terms, count = len(batches.mean), batches.count
    starts = ((0.3 / terms**0.5, (terms, size)), (0, (size,)), (0.1, (size, count)), (0, (count,)))
    layers = [batches.random.normal(0, spread, shape).astype(np.float32) for spread, shape in starts]
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
    inner, bias, outer, rest = layers
    for step in range(_STEPS):
        faces = batches.faces(step)
        hidden = np.maximum(faces @ inner + bias, floor)
        slopes = batches.slopes(step, hidden @ outer + rest)
        back = (slopes @ outer.T) * (hidden > floor)
        gradients = faces.T @ back, back.sum(axis=0), hidden.T @ slopes, slopes.sum(axis=0)
        rate = _RATE * min((step + 1) / _WARM_STEPS, 1 - step / _STEPS)
        for layer, (mean, square), gradient in zip(layers, moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-8)
        inner *= 1 - rate * _DECAY
    return layers


def _rounded(weights: Array) -> list[list[float]]:
    return [[float(f"{weight:.4g}") for weight in row] for row in weights.tolist()]
