"""How far the lips are apart, and how much of what lies between them is teeth or dark opening."""

from math import dist
from typing import cast

import cv2
import numpy as np

from eha.face.mesh import EYE_CORNERS
from eha.face.view import Array, Image

# Four lines across the mouth: the middle of the upper lip, its inner edge, the lower lip's inner edge, its middle.
_LINES = np.array([
    (74, 73, 72, 11, 302, 303, 304),
    (80, 81, 82, 13, 312, 311, 310),
    (88, 178, 87, 14, 317, 402, 318),
    (90, 180, 85, 16, 315, 404, 320),
])  # fmt: skip
_ROWS = 8  # samples down the opening
_DEPTHS = (np.arange(_ROWS) + 0.5) / _ROWS
_SAMPLING = np.array([(1, 0, 0, 0), (0, 0, 0, 1), *((0, 1 - d, d, 0) for d in _DEPTHS)], np.float32)
_RULERS = np.array([13, 14, 0, 17, *EYE_CORNERS])
_CLOSED_GAP = 0.012  # the mesh leaves about this much between closed lips
# Paleness is the logarithm of green, plus that of green over red, against the person's own lips: teeth are brighter
# and less red than lips in any skin and light, the tongue is neither, and a grey picture still has the first term.
_PALENESS = np.array([0, 2, -1], np.float32)
_TEETH_FROM, _TEETH_RAMP = 0.0, 0.25
_DARK_FROM, _DARK_RAMP = -0.1, -0.3


def read_mouth(image: Image, mesh: Array) -> tuple[float, float, float]:
    """Face's `lip_gap`, `aperture` and `teeth`."""
    upper, lower, top, bottom, left_eye, right_eye = cast("list[list[float]]", mesh.take(_RULERS, axis=0).tolist())
    span = dist(left_eye, right_eye) + 1e-6
    lip_gap = dist(upper, lower) / span
    if lip_gap <= _CLOSED_GAP:
        return lip_gap, 0.0, 0.0
    opening = min((lip_gap - _CLOSED_GAP) * span / (dist(top, bottom) + 1e-6), 1.0)
    places = (_SAMPLING @ mesh[_LINES, :2].reshape(4, -1)).reshape(_ROWS + 2, -1, 2)
    colours = cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    paleness = np.log(colours + np.float32(4)) @ _PALENESS
    inside = paleness[2:] - cv2.mean(paleness[:2])[0]
    return lip_gap, opening * _share(inside, _DARK_FROM, _DARK_RAMP), opening * _share(inside, _TEETH_FROM, _TEETH_RAMP)


def _share(values: Array, start: float, ramp: float) -> float:
    """The share of values past `start`, each counting in full once it is `ramp` past."""
    return cv2.mean(np.minimum(np.maximum((values - start) / ramp, 0), 1))[0]
