"""A square, upright look at part of a picture, as the networks want it."""

from __future__ import annotations

from dataclasses import dataclass
from math import cos, sin
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
Array = NDArray[np.floating[Any]]


@dataclass(frozen=True, slots=True)
class View:
    """A square in a picture: its centre and side in pixels, and its clockwise turn in radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def to_picture(self, size: int) -> Array:
        """The 2×3 map from the pixels of a `size`-pixel crop to the picture's."""
        c, s = cos(self.angle) * self.side / size, sin(self.angle) * self.side / size
        middle = (size - 1) / 2
        return np.array([[c, -s, self.x - middle * (c - s)], [s, c, self.y - middle * (s + c)]])

    def crop(self, image: Image, size: int) -> Image:
        """The view's pixels, `size` square, as RGB."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(image, self.to_picture(size), (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.cvtColor(crop, cv2.COLOR_BGR2RGB))
