"""Where faces may be in a picture, by Google's two BlazeFace detectors."""

from functools import cache
from math import atan2

import numpy as np

from eha.face import networks
from eha.face.view import MARGIN, Array, Image, View, brightened

NEAR: networks.Name = "face_detection_short_range"
FAR: networks.Name = "face_detection_full_range_sparse"
_GRIDS = {NEAR: ((8, 2), (16, 6)), FAR: ((4, 1),)}  # each cell's side in pixels, and its anchors
LEVEL = 60  # a dimmer picture is amplified to this; a bright face in a dark room still fits under white


@cache
def _anchors(name: networks.Name, rows: int, columns: int) -> Array:
    """Each anchor's place in the input, from its middle."""
    grids = [
        np.mgrid[:rows:side, :columns:side][::-1].reshape(2, -1).T.repeat(count, 0) + side / 2
        for side, count in _GRIDS[name]
    ]
    return np.asarray(np.concatenate(grids) - (columns / 2, rows / 2))


def detect(
    image: Image, within: View, name: networks.Name, least_logit: float, shape: networks.Shape | None = None
) -> list[tuple[float, View]]:
    """Each likely face's logit and a view of it for the mesh, the likeliest first.

    With a `shape`, only so many of the middle rows and columns of the network's square are searched.
    """
    network = networks.load(name, shape)
    boxes, logits = network.run(brightened(within.crop(image, network.size, shape=shape), LEVEL), black=-1.0)
    likely = np.flatnonzero(logits > least_logit)
    boxes, logits = boxes.reshape(-1, 16)[likely], logits[likely]
    boxes[:, :2] += _anchors(name, *(shape or (network.size, network.size)))[likely]
    found = []
    while len(logits):
        best = boxes[logits.argmax()]
        same = np.hypot(*(boxes[:, :2] - best[:2]).T) <= abs(best[2]) / 2
        x, y, width, height, right_x, right_y, left_x, left_y = np.average(
            boxes[same, :8], axis=0, weights=1 / (1 + np.exp(-logits[same]))
        )
        side, twist = MARGIN * float(max(width, height)), atan2(left_y - right_y, left_x - right_x)
        view = within.moved(float(x) / network.size, float(y) / network.size, side / network.size, twist)
        found.append((float(logits.max()), view))
        boxes, logits = boxes[~same], logits[~same]
    return found
