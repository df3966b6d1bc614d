"""Finding faces in a whole picture, and which of them is most likely the wearer's partner."""

from collections.abc import Iterable, Iterator
from math import exp, hypot

from eha.face import detector, mesh, pose
from eha.face.mesh import Mesh
from eha.face.view import Image, Lens, View

# The detectors are less sure of dark faces, so they are given a low bar and the mesh is the judge.
LEAST_LOGIT = -1.0
LEAST_PRESENCE = -8.0  # at a first, rough look
SURE_PRESENCE = 4.0
MOST_TRIED = 4
BAND = (128, 192)  # an oblong picture needs only so many rows and columns of the detector's square
OBLONG = 0.76
CENTRAL = 0.5  # how far from the middle, in focal lengths, a face counts for a third


def prominence(view: View, lens: Lens) -> float:
    """How near and central a face is."""
    return view.side * exp(-((hypot(view.x - lens.x, view.y - lens.y) / lens.focal / CENTRAL) ** 2))


def appeal(found: Mesh, lens: Lens) -> float:
    """How near, central and facing the wearer a face is."""
    return prominence(found.view(), lens) * max(float(pose.rotation_of(found.points)[2, 2]), 0.1) ** 2


def candidates(image: Image, margin: float = 1.0) -> list[View]:
    """Where the detector suspects faces, the most prominent first. A margin round the picture shows it larger ones."""
    lens, (height, width) = Lens.of(image), image.shape[:2]
    short, long = sorted((height, width))
    shape = None if short > OBLONG * long else BAND if height < width else BAND[::-1]
    whole = View(lens.x, lens.y, margin * max(long, short * BAND[1] / BAND[0] if shape else 0))
    found = detector.detect(image, whole, detector.FAR, LEAST_LOGIT, shape)
    return sorted((view for _, view in found), key=lambda view: -prominence(view, lens))


def confirmed(image: Image, views: Iterable[View]) -> Iterator[Mesh]:
    """The meshes of those that are faces."""
    for view in list(views)[:MOST_TRIED]:
        if (rough := mesh.fit(image, view)).presence > LEAST_PRESENCE:
            found = mesh.fit(image, rough.view())
            if found.presence > SURE_PRESENCE:
                yield found
