"""Whether a face can be read, and if not, why."""

from math import cos, radians

from eha.face.flow import Flow
from eha.face.mesh import Mesh
from eha.face.view import Image
from eha.records import Unreadable

SMALL_PX = 24.0  # a face at 2.5 m is 30 wide
SIDE_ON_DEG = 52.0
DARK_LEVEL = 10.0
LEAST_SHARPNESS = 0.39  # a smear of a seventh of the face; one at 2.5 m has 0.42 or more
# A fault must last to be reported, so that a brisk nod or shake is read whole; and must have gone for a while.
ONSET_S = 0.5
RELEASE_S = 0.15
MARGIN = 1.08  # by how much a measure must be back within its limit


def fault(image: Image, found: Mesh, flow: Flow, facing: float, margin: float = 1.0) -> Unreadable | None:
    """What is wrong in one frame. `facing` is the cosine of the head's yaw."""
    if found.width_px < SMALL_PX * margin:
        return Unreadable.SMALL
    if flow.level < DARK_LEVEL * margin:
        return Unreadable.DARK
    if facing < cos(radians(SIDE_ON_DEG)) * margin:
        return Unreadable.SIDE_ON
    if flow.sharpness < LEAST_SHARPNESS * margin:
        return Unreadable.BLURRED
    return None


class Quality:
    """One partner's faults, steadied. The first frame's verdict stands at once."""

    def __init__(self) -> None:
        self.unreadable: Unreadable | None = None
        self._agreed_s = -float("inf")

    def step(self, time_s: float, image: Image, found: Mesh, flow: Flow, facing: float) -> None:
        now = fault(image, found, flow, facing, MARGIN if self.unreadable else 1.0)
        if now == self.unreadable or time_s - self._agreed_s > (ONSET_S if now else RELEASE_S):
            self.unreadable, self._agreed_s = now, time_s
