"""Google's 468-point face mesh, for a face in a view and for a photograph."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import dist

from eha.face import detector, networks
from eha.face.view import Array, Image, Lens, View, brightened

LEVEL = 90  # a dimmer face is amplified to this, because the mesh drifts in the dark
EYE_CORNERS = (33, 263)  # the outer ones, left in the picture first
EARS = (234, 454)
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

    def view(self, lens: Lens | None = None) -> View:
        """The view that suits this face best."""
        flat = View(0, 0, 1).around(self.points, EYE_CORNERS)
        return replace(flat, lens=lens).around(self.points, EYE_CORNERS) if lens else flat

    @property
    def width_px(self) -> float:
        """From ear to ear, whichever way the head is turned."""
        return dist(self.points[EARS[0]].tolist(), self.points[EARS[1]].tolist())


def fit(image: Image, view: View) -> Mesh:
    """The mesh of whatever is in the view."""
    network = networks.load("face_landmark")
    flat, presence = network.run(brightened(view.crop(image, network.size), LEVEL))
    points = flat.reshape(-1, 3)
    points[:, :2] -= 0.5  # the network counts from a pixel's corner, and OpenCV from its middle
    return Mesh(view.into_picture(points, network.size), float(presence[0]))


def in_still(image: Image) -> Mesh | None:
    """The mesh of the main face in a BGR photograph, however tightly it is cropped."""
    meshes = (fit(image, fit(image, view).view()) for view in _likely_views(image))
    return next((mesh for mesh in meshes if mesh.presence > 0), None)


def _likely_views(image: Image) -> Iterator[View]:
    lens = Lens.of(image)
    whole = View(lens.x, lens.y, max(image.shape[:2]))
    for name, margin in ((detector.NEAR, 1.3), (detector.FAR, 1.0), (detector.FAR, 2.0), (detector.NEAR, 2.0)):
        found = detector.detect(image, whole.zoomed(margin), name, -1.0)
        found.sort(key=lambda face: -face[1].side if face[0] > 0 else 0)  # the largest of the sure ones first
        yield from (view for _, view in found[:3])
    yield whole.zoomed(1.4)  # a face that fills the picture
