"""The head's solid form, in millimetres from between the eyes: x to the picture's right, y down, z to the camera."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

EYE_SPAN_MM = 90.0  # between the outer eye corners
FACE_WIDTH_MM = 148.0

# The head is a stack of ellipses: height, half-width, and the depths of the front and the back.
_SLICES = np.array(
    [
        (-96, 6, -29, -45),
        (-94, 19, -13, -61),
        (-89, 33, 4, -79),
        (-81, 46, 19, -94),
        (-70, 57, 32, -107),
        (-56, 66, 44, -116),
        (-41, 71, 50, -121),
        (-25, 73, 54, -122),
        (0, 74, 52, -116),
        (25, 74, 54, -98),
        (48, 70, 56, -76),
        (68, 63, 54, -58),
        (84, 54, 49, -44),
        (97, 42, 46, -22),
        (107, 28, 44, 2),
        (113, 12, 37, 22),
    ],
    dtype=float,
)


def _slice(y: Array) -> tuple[Array, Array, Array]:
    """The half-width, the centre's depth and the half-depth at each height."""
    half, front, back = (np.interp(y, _SLICES[:, 0], column) for column in _SLICES.T[1:])
    return half, (front + back) / 2, (front - back) / 2


def on_face(points: Array, lift: ArrayLike = 0.0) -> Array:
    """Lay (n, 2) points on the front of the head, `lift` above the skin."""
    x, y = points.T
    half, centre, depth = _slice(y)
    z = centre + depth * np.sqrt(np.clip(1 - (x / half) ** 2, 0, 1))
    return np.column_stack([x, y, z + np.asarray(lift)])


def round_head(bearing_deg: Array, y: Array) -> Array:
    """Points on the skin by height and by bearing, which is 0 at the nose and 180 at the back."""
    half, centre, depth = _slice(y)
    bearing = np.radians(bearing_deg)
    return np.column_stack([half * np.sin(bearing), y, centre + depth * np.cos(bearing)])


def cloud(lowest: float) -> Array:
    """Points all over the head, down to a height."""
    bearing, y = np.meshgrid(np.arange(0.0, 360, 15), _SLICES[_SLICES[:, 0] <= lowest, 0])
    return round_head(bearing.ravel(), y.ravel())


_TURN = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_OUTWARDS = np.column_stack([np.cos(_TURN), np.sin(_TURN)]).astype(np.float32)
ROUNDING_MM = 1.2


def silhouette(points: Array) -> Array:
    """A smooth outline of (n, 2) points: in each direction, a soft maximum of those that reach furthest."""
    reach = _OUTWARDS @ points.T.astype(np.float32) / ROUNDING_MM
    weight = np.exp(np.maximum(reach - reach.max(axis=1, keepdims=True), -30))
    outline: Array = weight @ points / weight.sum(axis=1, keepdims=True)
    return outline
