"""A square, upright look at part of a picture, as the networks want it."""

from __future__ import annotations

from dataclasses import dataclass
from math import atan2, cos, hypot, radians, sin, tan
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
Array = NDArray[Any]  # of floats, in either precision

FIELD_DEG = 66  # across the longer side: the Pi camera's lens, and about a webcam's or a phone's
MARGIN = 1.5  # the mesh wants a view this many times the face's size
# A face that would be nearer than 0.4 m through that lens is taken for a crop, or a longer lens.
LEAST_FOCAL_SIDES = 1.4


@dataclass(frozen=True, slots=True)
class Lens:
    """The picture's middle and the focal length, in pixels."""

    x: float
    y: float
    focal: float

    @classmethod
    def of(cls, image: Image) -> Lens:
        height, width = image.shape[:2]
        return cls((width - 1) / 2, (height - 1) / 2, max(width, height) / 2 / tan(radians(FIELD_DEG / 2)))

    def fitting(self, face: View) -> Lens:
        """The lens, made longer if the face is too large for it."""
        return Lens(self.x, self.y, max(self.focal, LEAST_FOCAL_SIDES * face.side))

    def facing(self, view: View) -> Array:
        """The rotation from a view's own axes to the camera's."""
        right, down = view.x - self.x, view.y - self.y
        off_px = hypot(right, down) + 1e-9
        per_px = atan2(off_px, self.focal) / off_px
        return np.asarray(turn(-down * per_px, right * per_px, 0) @ turn(0, 0, view.angle))


@dataclass(frozen=True, slots=True)
class View:
    """A square in a picture: its centre and side in pixels, and its clockwise turn in radians.

    With a lens, it is what the camera would see if it turned to face that centre. A face then looks the same
    wherever it is in the picture, so the wearer's turning does not change it.
    """

    x: float
    y: float
    side: float
    angle: float = 0.0
    lens: Lens | None = None

    def to_picture(self, size: int) -> Array:
        """The 3×3 homography from the pixels of a `size`-pixel crop to the picture's."""
        c, s = cos(self.angle) * self.side / size, sin(self.angle) * self.side / size
        middle = (size - 1) / 2
        left, top = middle * (s - c), -middle * (s + c)
        if not (lens := self.lens):
            return np.array([[c, -s, left + self.x], [s, c, top + self.y], [0, 0, 1]])
        focal = max(lens.focal, LEAST_FOCAL_SIDES * self.side)
        reach = hypot(self.x - lens.x, self.y - lens.y, focal)
        x, y, z = (self.x - lens.x) / reach, (self.y - lens.y) / reach, focal / reach
        columns = []
        for right, down, ahead in ((c, s, 0.0), (-s, c, 0.0), (left, top, focal)):
            # The least turn that takes the lens's axis to (x, y, z), then the lens's projection.
            along = x * right + y * down
            swing, depth = ahead - along / (1 + z), (ahead * z - along) / focal
            columns.append((right + x * swing + lens.x * depth, down + y * swing + lens.y * depth, depth))
        return np.array(columns).T

    def crop(
        self, image: Image, size: int, colours: int = cv2.COLOR_BGR2RGB, shape: tuple[int, int] | None = None
    ) -> Image:
        """The view's pixels, `size` square; or only the middle rows and columns of those, in the given `shape`."""
        flags, border, warp = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE, self.to_picture(size)
        rows, columns = shape or (size, size)
        if shape:
            warp[:, 2] = warp @ ((size - columns) / 2, (size - rows) / 2, 1)
        if self.lens:
            crop = cv2.warpPerspective(image, warp, (columns, rows), flags=flags, borderMode=border)
        else:
            crop = cv2.warpAffine(image, warp[:2], (columns, rows), flags=flags, borderMode=border)
        return np.asarray(cv2.cvtColor(crop, colours))

    def into_picture(self, points: Array, size: int) -> Array:
        """(N, 3) points of a crop, in the picture's pixels."""
        return _carry(points, self.to_picture(size), self.side / size)

    def into_crop(self, points: Array, size: int) -> Array:
        """(N, 3) points of the picture, in a crop's pixels."""
        return _carry(points, cv2.invert(self.to_picture(size))[1], size / self.side)

    def moved(self, right: float, down: float, scale: float = 1.0, twist: float = 0.0) -> View:
        """The view shifted along its own edges, by shares of its side, then scaled and turned."""
        rows: Any = self.to_picture(1).tolist()
        x, y, w = (a * right + b * down + c for a, b, c in rows)
        return View(x / w, y / w, self.side * scale, self.angle + twist, self.lens)

    def zoomed(self, share: float) -> View:
        """The same view, with sides a share as long."""
        return View(self.x, self.y, self.side * share, self.angle, self.lens)

    def around(self, points: Array, level: tuple[int, int]) -> View:
        """The view that frames a face's points, with the two `level` ones side by side."""
        seen = self.into_crop(points, 1)[:, :2]
        x, y = (seen[level[1]] - seen[level[0]]).tolist()
        twist = atan2(y, x)
        c, s = cos(twist), sin(twist)
        (left, right, *_), (top, bottom, *_) = map(cv2.minMaxLoc, np.array(((c, s), (-s, c))) @ seen.T)
        x, y = (left + right) / 2, (top + bottom) / 2
        return self.moved(c * x - s * y, s * x + c * y, MARGIN * max(right - left, bottom - top), twist)

    def towards(self, other: View, share: float) -> View:
        """The view a share of the way to another."""
        pairs = (self.x, other.x), (self.y, other.y), (self.side, other.side), (self.angle, other.angle)
        x, y, side, angle = (mine + share * (theirs - mine) for mine, theirs in pairs)
        return View(x, y, side, angle, self.lens)


def turn(x: float, y: float, z: float) -> Array:
    """The 3×3 rotation by so many radians about the right, down and forward axes."""
    return cv2.Rodrigues(np.array((x, y, z), float))[0]


def _carry(points: Array, homography: Array, depth_scale: float) -> Array:
    carried = points * depth_scale
    carried[:, :2] = cv2.perspectiveTransform(points[None, :, :2], homography)[0]
    return carried


def brightened(crop: Image, level: float) -> Image:
    """The crop, amplified until its middle has at least this mean level, as a longer exposure would have it."""
    quarter = len(crop) // 4
    mean = sum(cv2.mean(crop[quarter:-quarter, quarter:-quarter])) / 3
    return crop if mean >= level else np.asarray(cv2.convertScaleAbs(crop, alpha=level / max(mean, level / 8)))
