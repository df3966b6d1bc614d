"""Where faces may be in a picture, by Google's two BlazeFace detectors."""

from functools import cache
from math import atan2

import numpy as np

from eha.face import networks
from eha.face.view import MARGIN, Array, Image, View, brightened

NEAR: networks.Name = "face_detection_short_range"
FAR: networks.Name = "face_detection_full_range_sparse"
_GRIDS = {NEAR: ((16, 2), (8, 6)), FAR: ((48, 1),)}  # cells a side, and anchors in each
LEVEL = 60  # a dimmer picture is amplified to this; a bright face in a dark room still fits under white


@cache
def _anchors(name: networks.Name) -> Array:
    grids = [
        np.mgrid[:cells, :cells][::-1].reshape(2, -1).T.repeat(n, 0) / cells + 0.5 / cells for cells, n in _GRIDS[name]
    ]
    return np.asarray(np.concatenate(grids) * networks.load(name).size - 0.5)


def detect(image: Image, within: View, name: networks.Name, least_logit: float) -> list[tuple[float, View]]:
    """Each likely face's logit and a view of it for the mesh, the likeliest first."""
    network = networks.load(name)
    boxes, logits = network.run(brightened(within.crop(image, network.size), LEVEL), black=-1.0)
    likely = np.flatnonzero(logits > least_logit)
    boxes, logits = boxes.reshape(-1, 16)[likely], logits[likely]
    boxes[:, :2] += _anchors(name)[likely]
    to_picture = within.to_picture(network.size)
    found = []
    while len(logits):
        best = boxes[logits.argmax()]
        same = np.hypot(*(boxes[:, :2] - best[:2]).T) <= abs(best[2]) / 2
        x, y, width, height, right_x, right_y, left_x, left_y = np.average(
            boxes[same, :8], axis=0, weights=1 / (1 + np.exp(-logits[same]))
        )
        x, y = to_picture[:2] @ (x, y, 1)
        side = MARGIN * max(width, height) * within.side / network.size
        angle = within.angle + atan2(left_y - right_y, left_x - right_x)
        found.append((float(logits.max()), View(float(x), float(y), float(side), angle)))
        boxes, logits = boxes[~same], logits[~same]
    return found
