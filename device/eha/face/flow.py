"""How a face has moved since its last mesh, from its pixels alone, at a fraction of the mesh's cost.

The upper face's shading is laid on the mesh's relief, and slid, scaled and turned until it matches the next frame
(Lucas and Kanade's method). Near parts move further than far ones when a head turns, and alike when the camera does.
"""

from dataclasses import dataclass, replace
from functools import cache
from math import atan2, hypot

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.face import pose
from eha.face.mesh import EYE_CORNERS
from eha.face.view import Array, Image, Lens, View

PATCH = 80  # pixels a side of the face's view
SMOOTHING = 0.8  # in those pixels: it widens the match's reach, and hides motion blur
THUMB = 16  # pixels a side of the middle of that view, for the wide search
COARSE = 3  # pixels of the view in each of those
REACH = 0.2  # how far a face may jump between frames, in focal lengths: 11°
NEAR_ENOUGH = 0.88  # a likeness from which the match finds its own way, with no search
ROUNDS = 4
SETTLED_PX = 0.4
OUTLIER = 0.12  # a difference, in standard deviations of the shading, at which a spot counts half
SPACING = 0.06  # between spots, where the outer eye corners are 1 apart


@dataclass(frozen=True, slots=True)
class Motion:
    """`view` has followed the face. `tip` is the head's turn about that view's right and down axes, in radians."""

    view: View
    tip: tuple[float, float]
    likeness: float  # the upper face's correlation with what it was
    stir: float  # how much the mouth or the eyes have changed, in standard deviations of the shading


@dataclass(frozen=True, slots=True)
class _Spots:
    """Places on the face, each a blend of mesh vertices. The steady ones come first, then the eyes' and the mouth's."""

    vertices: NDArray[np.intp]
    blend: Array
    brows: Array  # how far each steady spot rises with the brows
    steady: slice
    lively: tuple[slice, slice]


@cache
def _spots() -> _Spots:
    shape, _ = pose.reference()
    places = shape[:, :2] - shape[list(EYE_CORNERS), :2].mean(0)
    x, y = np.mgrid[-10:11, -7:18].reshape(2, -1) * SPACING
    eyes = np.hypot((np.abs(x) - 0.34) / 2.2, y) < 0.085
    steady = (np.abs(x) < 0.62 - 0.5 * np.maximum(y - 0.3, 0)) & (y < 0.56) & ~eyes
    mouth = (np.abs(x) < 0.32) & (y > 0.62)
    x, y = (np.r_[values[steady], values[eyes], values[mouth]] for values in (x, y))
    vertices = np.arange(0, len(shape), 2)
    nearness = -((x[:, None] - places[vertices, 0]) ** 2 + (y[:, None] - places[vertices, 1]) ** 2) / 0.07**2
    blend = np.exp(np.maximum(nearness, -30))
    first, second = steady.sum(), steady.sum() + eyes.sum()
    return _Spots(
        vertices,
        np.ascontiguousarray((blend / blend.sum(1, keepdims=True)).T, np.float32),
        np.clip(-y[:first] / 0.15, 0, 1),
        slice(first),
        (slice(first, second), slice(second, None)),
    )


def _patch(image: Image, view: View) -> Array:
    return cv2.GaussianBlur(view.crop(image, PATCH, cv2.COLOR_BGR2GRAY).astype(np.float32), (5, 5), SMOOTHING)


def _sample(patch: Array, at: Array) -> Array:
    return cv2.remap(patch, at[:1], at[1:], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0]


class Flow:
    """A face as it looked in one frame, with its mesh's (468, 3) points. `patch` is that look, in grey."""

    def __init__(self, image: Image, view: View, points: Array) -> None:
        self._spots = spots = _spots()
        self.patch = _patch(image, view)
        x, y, z = places = view.into_crop(points[spots.vertices], PATCH).T @ spots.blend
        self._at = places[:2]
        x, y, z = x - (PATCH - 1) / 2, y - (PATCH - 1) / 2, z - z[spots.steady].sum() / len(spots.brows)
        # How far each spot goes right and down for each kind of change: two shifts, zoom, twist, two tips, the brows.
        self._moves = moves = np.zeros((2, 7, len(x)), np.float32)
        moves[0, 0] = moves[1, 1] = 1
        moves[0, 2], moves[1, 2], moves[0, 3], moves[1, 3], moves[1, 4], moves[0, 5] = x, y, -y, x, -z, z
        moves[1, 6, spots.steady] = spots.brows
        self._shading, self.level, self.contrast = self._look(self.patch, self._at)
        right, down = (
            _sample(cv2.Sobel(self.patch, -1, *way, ksize=1, scale=0.5 / self.contrast), self._at)
            for way in ((1, 0), (0, 1))
        )
        # Light may change too: in contrast, in level, and from side to side.
        slopes = np.concatenate([moves[0] * right + moves[1] * down, [self._shading, moves[0, 0], x, y]])
        self._slopes = np.ascontiguousarray(slopes[:, spots.steady])

    def follow(self, image: Image, view: View) -> Motion:
        """Where the face has gone in a later frame, given its view in the one before."""
        patch = _patch(image, view)
        error, likeness = self._compare(patch, self._at)
        if likeness < NEAR_ENOUGH:
            view = self._search(image, view)
            patch = _patch(image, view)
            error, likeness = self._compare(patch, self._at)
        change, at = np.zeros((7, 1), np.float32), self._at
        for _ in range(ROUNDS):
            steady = error[self._spots.steady]
            weighted = self._slopes / (steady * steady + (OUTLIER**2 + 4 * (1 - likeness)))
            change += cv2.solve(weighted @ self._slopes.T, weighted @ steady, flags=cv2.DECOMP_CHOLESKY)[1][:7]
            before, at = at, self._at + change[:, 0] @ self._moves
            error, likeness = self._compare(patch, at)
            if cv2.norm(at, before, cv2.NORM_L2SQR) < SETTLED_PX**2 * len(error):
                break
        right, down, zoom, twist, tip_x, tip_y, _ = change[:, 0].tolist()
        view = view.moved(right / PATCH, down / PATCH, hypot(1 + zoom, twist), atan2(twist, 1 + zoom))
        stir = max(cv2.meanStdDev(error[part])[1].item() for part in self._spots.lively)
        return Motion(view, (tip_x, tip_y), likeness, stir)

    def _look(self, patch: Array, at: Array) -> tuple[Array, float, float]:
        """The shading at each spot, in standard units, and the mean and deviation that were taken out."""
        shading = _sample(patch, at)
        mean, spread = cv2.meanStdDev(shading[self._spots.steady])
        level, contrast = mean.item(), spread.item() + 1e-3
        return (shading - level) / contrast, level, contrast

    def _compare(self, patch: Array, at: Array) -> tuple[Array, float]:
        shading, steady = self._look(patch, at)[0], self._spots.steady
        return self._shading - shading, float(self._shading[steady] @ shading[steady]) / len(self._spots.brows)

    def _search(self, image: Image, view: View) -> View:
        """The view, re-centred on the face, which the wearer's turning can throw a long way."""
        middle = slice((PATCH - THUMB * COARSE) // 2, (PATCH + THUMB * COARSE) // 2)
        thumb = cv2.resize(self.patch[middle, middle], (THUMB, THUMB), interpolation=cv2.INTER_AREA)
        pixel = view.side * COARSE / PATCH
        reach = min(max(round(REACH * Lens.of(image).focal / pixel), 10), 54)
        size = THUMB + 2 * reach
        around = View(view.x, view.y, size * pixel, view.angle).crop(image, size, cv2.COLOR_BGR2GRAY)
        scores = cv2.matchTemplate(around.astype(np.float32), thumb, cv2.TM_CCOEFF_NORMED)
        _, _, _, (x, y) = cv2.minMaxLoc(scores)
        flat = View(view.x, view.y, pixel, view.angle).moved(x - reach, y - reach)
        return replace(view, x=flat.x, y=flat.y)
