"""Whether a face can be read, and if not, why."""

from math import cos, radians

from eha.face import cover
from eha.face.flow import Flow
from eha.face.mesh import Mesh
from eha.records import Unreadable

SMALL_PX = 24.0  # a face at 2.5 m is 30 wide
SIDE_ON_DEG = 48.0  # as measured: a three-quarter view reads about 38°, and a profile 63°
DARK_LEVEL = 10.0
# The least sharpness of a face that the mesh is sure of, and of one that it is not. One at 2.5 m has 0.42 or more.
LEAST_SHARPNESS = 0.39, 0.46
SURE_PRESENCE = 16.0
# A fault must last to be reported, so that a brisk nod or shake is read whole; and must have gone for a while.
ONSET_S = 0.5
RELEASE_S = 0.15
MARGIN = 1.08  # by how much a measure must be back within its limit
COVERED_LOGIT = -1.0, -2.0  # to become covered, and to stay so; bare faces on video seldom pass -3


def fault(found: Mesh, flow: Flow, facing: float, before: Unreadable | None) -> Unreadable | None:
    """What is wrong in one frame. `facing` is the cosine of the head's yaw."""
    margin = MARGIN if before else 1.0
    if found.width_px < SMALL_PX * margin:
        return Unreadable.SMALL
    if flow.level < DARK_LEVEL * margin:
        return Unreadable.DARK
    if facing < cos(radians(SIDE_ON_DEG)) * margin:
        return Unreadable.SIDE_ON
    if flow.sharpness < LEAST_SHARPNESS[found.presence < SURE_PRESENCE] * margin:
        return Unreadable.BLURRED
    if cover.shipped().logit(flow.look) > COVERED_LOGIT[before == Unreadable.COVERED]:
        return Unreadable.COVERED
    return None


class Quality:
    """One partner's faults, steadied. The first frame's verdict stands at once."""

    def __init__(self) -> None:
        self.unreadable: Unreadable | None = None
        self._agreed_s = -float("inf")

    def step(self, time_s: float, found: Mesh, flow: Flow, facing: float) -> None:
        now = fault(found, flow, facing, self.unreadable)
        if now == self.unreadable or time_s - self._agreed_s > (ONSET_S if now else RELEASE_S):
            self.unreadable, self._agreed_s = now, time_s
