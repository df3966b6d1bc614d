"""Finding faces in a whole picture, and which of them is most likely the wearer's partner."""

from collections.abc import Iterable, Iterator
from math import exp, hypot, inf

from eha.face import detector, mesh, networks, pose
from eha.face.mesh import Mesh
from eha.face.view import Image, Lens, View

# The detectors are less sure of dark faces, so they are given a low bar and the mesh is the judge.
LEAST_LOGIT = -1.0
LEAST_PRESENCE = -8.0  # at a first, rough look
SURE_PRESENCE = 4.0
# A small, dark or turned face leaves the detector only a hint of where it is, and a box too loose for the mesh.
HINT_LOGIT = -1.5
CLOSER_SIDES = 3.0  # the width of a second look there, in the hint's sides
CLOSER_S = 2.0  # between such looks that find nobody, because a cluttered room is full of hints
WIDE_MARGIN = 2.2  # round the picture, for a face that fills it, as in a cropped video
WIDE_S = 10.0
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


class Search:
    """Looks for faces in one recording, and rations the second looks that an empty room would take each time."""

    def __init__(self) -> None:
        self._closer_s = self._wide_s = -inf  # when each is next due

    def faces(self, time_s: float, image: Image, lost: bool) -> list[Mesh]:
        """Those in a frame. A partner who has just been `lost` is worth every look."""
        hints = _detect(image, _whole(image), HINT_LOGIT)
        found = list(confirmed(image, _likely(image, hints)))
        if not found and hints and (lost or time_s >= self._closer_s):
            _, hint = hints[0]
            closer = _detect(image, View(hint.x, hint.y, CLOSER_SIDES * hint.side), LEAST_LOGIT)
            if not (found := list(confirmed(image, _likely(image, closer[:1])))):
                self._closer_s = time_s + CLOSER_S
        if not found and (lost or time_s >= self._wide_s):
            self._wide_s = time_s + WIDE_S
            found = list(confirmed(image, candidates(image, WIDE_MARGIN)))
        return found


def candidates(image: Image, margin: float = 1.0) -> list[View]:
    """Where the detector suspects faces, the most prominent first. A margin round the picture shows it larger ones."""
    return _likely(image, _detect(image, _whole(image).zoomed(margin), LEAST_LOGIT))


def confirmed(image: Image, views: Iterable[View]) -> Iterator[Mesh]:
    """The meshes of those that are faces."""
    for view in list(views)[:MOST_TRIED]:
        if (rough := mesh.fit(image, view)).presence > LEAST_PRESENCE:
            found = mesh.fit(image, rough.view())
            if found.presence > SURE_PRESENCE:
                yield found


def _likely(image: Image, detected: list[tuple[float, View]]) -> list[View]:
    lens = Lens.of(image)
    return sorted((view for logit, view in detected if logit > LEAST_LOGIT), key=lambda view: -prominence(view, lens))


def _detect(image: Image, within: View, least_logit: float) -> list[tuple[float, View]]:
    return detector.detect(image, within, detector.FAR, least_logit, _band(image))


def _band(image: Image) -> networks.Shape | None:
    height, width = image.shape[:2]
    return None if min(height, width) > OBLONG * max(height, width) else BAND if height < width else BAND[::-1]


def _whole(image: Image) -> View:
    lens, (short, long) = Lens.of(image), sorted(image.shape[:2])
    return View(lens.x, lens.y, max(long, short * BAND[1] / BAND[0] if _band(image) else 0))
