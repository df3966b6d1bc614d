"""Where the eyes point within the head, from Google's iris network."""

from math import asin, atan2, degrees, hypot, nan, sqrt

import cv2
import numpy as np

from eha.face import pose
from eha.face.networks import Network
from eha.face.view import Array, Image, View

_CORNERS = ((33, 133), (362, 263))  # of the eye on the picture's left, and of the other
_MARGIN = 2.3  # the network's view, in eye widths
_OUTER, _INNER, _LOWER_LID, _UPPER_LID = 0, 8, 4, 12  # in the network's outline of the eye

# Lengths are in eye widths, from the point midway between the corners.
_RADIUS = 0.4  # from the eyeball's centre to the iris: 11 mm of 28
_REST_OUT, _REST_UP = 0.035, 0.06  # where the iris lies on average in portraits that look at the camera
_BULGE = 0.07  # how far the iris stands in front of the corners, from three-quarter views
_SHUT_GAP = 0.13  # between the lids
_SHUT_AU45 = 3.0
_SWITCH_SINE = 0.15  # the head's turn at which the nearer eye takes over; changing eyes more often would add jitter


class GazeReader:
    """Follows one partner's eyes. It reads one eye a call, and keeps its last answer through a blink."""

    def __init__(self, iris: Network) -> None:
        self._iris = iris
        self.reset()

    def reset(self) -> None:
        """Forget the last partner."""
        self._right_eye: bool | None = None
        self._gaze_deg = (nan, nan)

    def read(self, image: Image, mesh: Array, closure: float) -> tuple[float, float]:
        """Degrees towards the picture's right and downwards, or NaN until an open eye is seen. `closure` is AU45."""
        if closure > _SHUT_AU45:
            return self._gaze_deg
        rotation = pose.rotation_of(mesh)
        turn, dip, _ = rotation[2].tolist()  # as sines
        if self._right_eye is None or abs(turn) > _SWITCH_SINE:
            self._right_eye = bool(turn < 0)
        one, other = mesh[_CORNERS[self._right_eye], :]
        x, y, _ = (one + other) / 2
        view = View(x, y, _MARGIN * hypot(*(other - one)), atan2(rotation[1, 0], rotation[0, 0]))
        crop = view.crop(image, self._iris.size)
        # The network knows only the eye on the picture's left.
        outputs = self._iris.run(np.asarray(cv2.flip(crop, 1)) if self._right_eye else crop)
        outline, iris = (output.reshape(-1, 3)[:, :2] * (_MARGIN / self._iris.size) for output in outputs)
        if outline[_LOWER_LID, 1] - outline[_UPPER_LID, 1] > _SHUT_GAP:
            inward, lower = (iris[0] - (outline[_OUTER] + outline[_INNER]) / 2).tolist()
            inward += _REST_OUT * sqrt(1 - turn**2)
            self._gaze_deg = (
                _in_head_deg(-inward if self._right_eye else inward, turn),
                _in_head_deg(lower + _REST_UP, dip),
            )
        return self._gaze_deg


def _in_head_deg(offset: float, head_sine: float) -> float:
    """The eyeball's turn that puts the iris at `offset` in the picture, when the head is turned too."""
    return degrees(
        asin(_within_one(head_sine + (offset - _BULGE * head_sine) / _RADIUS)) - asin(_within_one(head_sine))
    )


def _within_one(sine: float) -> float:
    return max(-1.0, min(1.0, sine))
