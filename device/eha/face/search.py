"""Finding faces in a whole picture, and which of them is most likely the wearer's partner."""

from collections.abc import Iterable, Iterator
from math import exp, hypot

from eha.face import detector, mesh, networks, pose
from eha.face.mesh import Mesh
from eha.face.view import Image, Lens, View

# The detectors are less sure of dark faces, so they are given a low bar and the mesh is the judge.
LEAST_LOGIT = -0.8
SURE_PRESENCE = 6.0
MOST_TRIED = 4
CENTRAL = 0.5  # how far from the middle, in focal lengths, a face counts for a third


def prominence(view: View, lens: Lens) -> float:
    """How near and central a face is."""
    return view.side * exp(-((hypot(view.x - lens.x, view.y - lens.y) / lens.focal / CENTRAL) ** 2))


def appeal(found: Mesh, lens: Lens) -> float:
    """How near, central and facing the wearer a face is."""
    return prominence(found.view(), lens) * max(float(pose.rotation_of(found.points)[2, 2]), 0.1) ** 2


def candidates(image: Image, name: networks.Name, margin: float = 1.0) -> list[View]:
    """Where one detector suspects faces, the most prominent first."""
    lens = Lens.of(image)
    found = detector.detect(image, View(lens.x, lens.y, margin * max(image.shape)), name, LEAST_LOGIT)
    return sorted((view for _, view in found), key=lambda view: -prominence(view, lens))


def confirmed(image: Image, views: Iterable[View]) -> Iterator[Mesh]:
    """The meshes of those that are faces."""
    for view in list(views)[:MOST_TRIED]:
        if (rough := mesh.fit(image, view)).presence > 0:
            found = mesh.fit(image, rough.view())
            if found.presence > SURE_PRESENCE:
                yield found
