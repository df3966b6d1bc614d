"""Google's 468-point face mesh, for a face in a view and for a photograph."""

from __future__ import annotations

from dataclasses import dataclass
from math import atan2

import numpy as np

from eha.face import detector, networks
from eha.face.view import Array, Image, View

EYE_CORNERS = (33, 263)  # the outer ones, left in the picture first
# The paper's feature points, as vertices of the mesh. Of a pair, the one on the picture's left comes first.
FEATURE_POINTS = (
    *(70, 105, 107, 336, 334, 300),  # brows: outer, middle, inner, and back out
    *(33, 159, 133, 145, 362, 386, 263, 374),  # each eye: corner, upper lid, corner, lower lid
    *(98, 1, 327),  # nostrils and the tip of the nose
    *(61, 0, 291, 17),  # lips: corner, top, corner, bottom
    168,  # the root of the nose
)


@dataclass(frozen=True, slots=True)
class Mesh:
    """`points` is (468, 3), in the picture's pixels: right, down and away. `presence` is the logit of a face."""

    points: Array
    presence: float

    def view(self) -> View:
        """The view that suits this face best."""
        x, y = self.points[EYE_CORNERS[1], :2] - self.points[EYE_CORNERS[0], :2]
        angle = atan2(y, x)
        axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        upright = axes @ self.points[:, :2].T
        low, high = upright.min(1), upright.max(1)
        x, y = (low + high) / 2 @ axes
        return View(float(x), float(y), detector.MARGIN * float((high - low).max()), angle)


def fit(image: Image, view: View) -> Mesh:
    """The mesh of whatever is in the view."""
    network = networks.load("face_landmark")
    flat, presence = network.run(view.crop(image, network.size))
    points = flat.reshape(-1, 3)
    to_picture = view.to_picture(network.size)
    points[:, :2] = (points[:, :2] - 0.5) @ to_picture[:, :2].T + to_picture[:, 2]
    points[:, 2] *= view.side / network.size
    return Mesh(points, float(presence[0]))


def in_still(image: Image) -> Mesh | None:
    """The mesh of the main face in a BGR photograph, however tightly it is cropped."""
    height, width = image.shape[:2]
    for name, margin in ((detector.NEAR, 1.3), (detector.FAR, 1.0), (detector.FAR, 2.0), (detector.NEAR, 2.0)):
        whole = View((width - 1) / 2, (height - 1) / 2, margin * max(width, height))
        for _, view in detector.detect(image, whole, name, -1.0)[:3]:
            mesh = fit(image, fit(image, view).view())
            if mesh.presence > 0:
                return mesh
    return None
