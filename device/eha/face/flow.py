"""How a face has moved since its last mesh, from its pixels alone, at a fraction of the mesh's cost.

The upper face's shading is laid on the mesh's relief, and slid, scaled and turned until it matches the next frame
(Lucas and Kanade's method). Near parts move further than far ones when a head turns, and alike when the camera does.
"""

from dataclasses import dataclass, replace
from functools import cache
from math import atan2, hypot, log, sqrt

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.face import pose
from eha.face.mesh import EYE_CORNERS
from eha.face.view import Array, Image, Lens, View

SHARE = 0.7  # of the side of the face's view: the part that holds the spots
PATCH = 56  # pixels a side of that part
SMOOTHING = 0.8  # in those pixels: it widens the match's reach, and hides motion blur
THUMB = 16  # pixels a side of the middle of the patch, for the wide search
COARSE = 3  # pixels of the patch in each of those
REACH = 0.2  # how far a face may jump between frames, in focal lengths: 11°
NEAR_ENOUGH = 0.88  # a likeness from which the match finds its own way, with no search
ROUNDS = 4
SETTLED_PX = 0.3
OUTLIER = 0.12  # a difference, in standard deviations of the shading, at which a spot counts half
SPACING = 0.06  # between spots, where the outer eye corners are 1 apart
_SMOOTH = cv2.getGaussianKernel(5, SMOOTHING, cv2.CV_32F)
# A spot and six neighbours, and what makes of them the shading's slopes (x, y) and curvatures (xx, yy, xy).
_NEARBY = np.array([(0, 1, -1, 0, 0, 1, -1), (0, 0, 0, 1, -1, 1, -1)], np.float32)[..., None]
_DERIVATIVES = np.array(
    [
        (0, 0.5, -0.5, 0, 0, 0, 0),
        (0, 0, 0, 0.5, -0.5, 0, 0),
        (-2, 1, 1, 0, 0, 0, 0),
        (-2, 0, 0, 1, 1, 0, 0),
        (1, -0.5, -0.5, -0.5, -0.5, 0.5, 0.5),
    ],
    np.float32,
)


@dataclass(frozen=True, slots=True)
class Motion:
    """`view` has followed the face. `tip` is the head's turn about that view's right and down axes, in radians."""

    view: View
    tip: tuple[float, float]
    likeness: float  # the upper face's correlation with what it was
    relit: float  # by how much it has brightened or darkened, as a natural logarithm
    eyes: float  # how much they have changed, in standard deviations of the shading
    mouth: float


@dataclass(frozen=True, slots=True)
class _Spots:
    """Places on the face, each a blend of mesh vertices. Each slice is one part's."""

    vertices: NDArray[np.intp]
    blend: Array
    moves: Array  # those of a Flow's that are the same for every face
    steady: slice  # the nose and cheeks, which give the motion: brows or lids would pass for the head
    upper: slice  # those, the brows, lower lids and nostrils, which give the likeness
    eyes: slice  # with those last three
    mouth: slice


@cache
def _spots() -> _Spots:
    shape, _ = pose.reference()
    places = shape[:, :2] - shape[list(EYE_CORNERS), :2].mean(0)
    x, y = np.mgrid[-10:11, -6:18].reshape(2, -1) * SPACING
    eyes = np.hypot((np.abs(x) - 0.34) / 2.2, y) < 0.085
    upper = (np.abs(x) < 0.62 - 0.5 * np.maximum(y - 0.3, 0)) & (y < 0.56) & ~eyes
    steady = (y > -0.03) & (y < 0.45) & ~((np.abs(np.abs(x) - 0.34) < 0.17) & (y < 0.2))
    parts = upper & steady, upper & ~steady, eyes, (np.abs(x) < 0.32) & (y > 0.62)
    x, y = (np.concatenate([values[part] for part in parts]) for values in (x, y))
    brows_from, eyes_from, mouth_from, _ = np.cumsum([part.sum() for part in parts]).tolist()
    vertices = np.arange(0, len(shape), 2)[np.hypot(*(places[::2] - (0, 0.3)).T) < 0.95]
    nearness = -((x[:, None] - places[vertices, 0]) ** 2 + (y[:, None] - places[vertices, 1]) ** 2) / 0.07**2
    blend = np.exp(np.maximum(nearness, -30))
    moves = np.zeros((2, 7, len(x)), np.float32)
    moves[0, 0] = moves[1, 1] = 1
    moves[1, 6, :brows_from] = ((np.abs(x) > 0.2) & (y > 0.2))[:brows_from]
    return _Spots(
        vertices,
        np.ascontiguousarray((blend / blend.sum(1, keepdims=True)).T, np.float32),
        moves,
        slice(brows_from),
        slice(eyes_from),
        slice(brows_from, mouth_from),
        slice(mouth_from, None),
    )


def _patch(image: Image, view: View) -> Array:
    grey = view.zoomed(SHARE).crop(image, PATCH, cv2.COLOR_BGR2GRAY)
    return cv2.sepFilter2D(grey, cv2.CV_32F, _SMOOTH, _SMOOTH)


def _sample(patch: Array, at: Array) -> Array:
    return np.asarray(cv2.remap(patch, at[0], at[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


class Flow:
    """A face as it looked in one frame, with its mesh's (468, 3) points as shares of its view from the middle.

    `patch` is that look, in grey, and `level` and `contrast` are the mean and the deviation of the upper face.
    """

    def __init__(self, image: Image, view: View, points: Array) -> None:
        self._spots = spots = _spots()
        steady = spots.steady
        self.patch = _patch(image, view)
        x, y, z = places = (points.take(spots.vertices, axis=0).T * (PATCH / SHARE)) @ spots.blend
        z -= cv2.mean(z[steady])[0]
        self._at = places[:2] + (PATCH - 1) / 2
        # How far each spot goes right and down for each kind of change: two shifts, zoom, twist, two tips, a smile.
        self._moves = moves = spots.moves.copy()
        moves[0, 2], moves[1, 2], moves[0, 3], moves[1, 3], moves[1, 4], moves[0, 5] = x, y, -y, x, -z, z
        nearby = _sample(self.patch, self._at[:, None] + _NEARBY)
        self.level, self.contrast = self._light(nearby[0])
        self._shading = (nearby[0] - self.level) / self.contrast
        self._detail = detail = (_DERIVATIVES / self.contrast) @ nearby
        # The look may change too: in blur, as the wearer turns, and in contrast, level and light from side to side.
        self._slopes = slopes = np.empty((14, steady.stop), np.float32)
        slopes[:7] = (moves[0] * detail[0] + moves[1] * detail[1])[:, steady]
        slopes[7:10], slopes[10], slopes[11], slopes[12:] = (
            detail[2:, steady],
            self._shading[steady],
            1,
            places[:2, steady],
        )

    def follow(self, image: Image, view: View) -> Motion:
        """Where the face has gone in a later frame, given its view in the one before."""
        spots, patch = self._spots, _patch(image, view)
        error, likeness, level = self._compare(patch, self._at)
        if likeness < NEAR_ENOUGH:
            view = self._search(image, view)
            patch = _patch(image, view)
            error, likeness, level = self._compare(patch, self._at)
        change, at = np.zeros(7, np.float32), self._at
        for _ in range(ROUNDS):
            steady = error[spots.steady]
            weighted = self._slopes / (steady * steady + (OUTLIER**2 + 4 * (1 - likeness)))
            change += cv2.solve(weighted @ self._slopes.T, weighted @ steady, flags=cv2.DECOMP_CHOLESKY)[1][:7, 0]
            before, at = at, self._at + change @ self._moves
            error, likeness, level = self._compare(patch, at)
            if cv2.norm(at, before, cv2.NORM_L2SQR) < SETTLED_PX**2 * len(error):
                break
        right, down, zoom, twist, tip_x, tip_y, _ = change.tolist()
        view = view.moved(right * SHARE / PATCH, down * SHARE / PATCH, hypot(1 + zoom, twist), atan2(twist, 1 + zoom))
        eyes, mouth = (cv2.meanStdDev(error[part])[1].item() for part in (spots.eyes, spots.mouth))
        return Motion(view, (tip_x, tip_y), likeness, abs(log((level + 1) / (self.level + 1))), eyes, mouth)

    @property
    def sharpness(self) -> float:
        """The upper face's fine detail against its coarse, across or down, whichever is less: about 0.7 if sharp."""
        detail = self._detail[:4, : self._spots.eyes.stop]
        across, down, fine_across, fine_down = np.einsum("ij,ij->i", detail, detail).tolist()
        return sqrt(min(fine_across / (across + 1e-9), fine_down / (down + 1e-9)))

    @property
    def look(self) -> Array:
        """The shading and its edges at every other spot, in terms that no one spot can swamp."""
        shading, edges = np.tanh(0.4 * self._shading[::2]), np.tanh(2 * np.abs(self._detail[:2, ::2]))
        return np.concatenate((shading, shading * shading, edges.ravel()))

    def _light(self, shading: Array) -> tuple[float, float]:
        mean, spread = cv2.meanStdDev(shading[self._spots.upper])
        return mean.item(), spread.item() + 1e-3

    def _compare(self, patch: Array, at: Array) -> tuple[Array, float, float]:
        """What the shading at each spot has lost, in standard units; its correlation with what it was; its level."""
        shading, upper = _sample(patch, at[:, None])[0], self._spots.upper
        level, contrast = self._light(shading)
        shading -= level
        shading /= contrast
        return self._shading - shading, float(self._shading[upper] @ shading[upper]) / int(upper.stop), level

    def _search(self, image: Image, view: View) -> View:
        """The view, re-centred on the face, which the wearer's turning can throw a long way."""
        middle = slice((PATCH - THUMB * COARSE) // 2, (PATCH + THUMB * COARSE) // 2)
        thumb = cv2.resize(self.patch[middle, middle], (THUMB, THUMB), interpolation=cv2.INTER_AREA)
        pixel = view.side * SHARE * COARSE / PATCH
        reach = min(max(round(REACH * Lens.of(image).focal / pixel), 10), 54)
        size = THUMB + 2 * reach
        around = View(view.x, view.y, size * pixel, view.angle).crop(image, size, cv2.COLOR_BGR2GRAY)
        scores = cv2.matchTemplate(around.astype(np.float32), thumb, cv2.TM_CCOEFF_NORMED)
        _, _, _, (x, y) = cv2.minMaxLoc(scores)
        flat = View(view.x, view.y, pixel, view.angle).moved(x - reach, y - reach)
        return replace(view, x=flat.x, y=flat.y)
