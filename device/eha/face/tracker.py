"""Frame → Face: follow one partner, and measure their face."""

import cv2
import numpy as np

from eha.face import mesh, pose
from eha.face.view import Image
from eha.records import Face, Frame


class Tracker:
    """Give it a video's frames in order with `step`, or unrelated photographs with `still`."""

    def __init__(self) -> None:
        cv2.setNumThreads(1)
        self._mesh: mesh.Mesh | None = None

    def step(self, frame: Frame) -> Face:
        """The partner's face in the next frame."""
        if self._mesh:
            self._mesh = mesh.fit(frame.image, self._mesh.view())
        if not self._mesh or self._mesh.presence < 0:
            self._mesh = mesh.in_still(frame.image)
        return _face(frame.time_s, self._mesh)

    def still(self, image: Image) -> Face:
        """The main face in a BGR photograph."""
        return _face(0.0, mesh.in_still(image))


def _face(time_s: float, found: mesh.Mesh | None) -> Face:
    if not found:
        return Face(time_s)
    pitch, yaw, roll = pose.angles_deg(pose.rotation_of(found.points))
    width = float(np.linalg.norm(found.points[234] - found.points[454]))
    points = found.points[mesh.FEATURE_POINTS, :2].astype(np.float32)
    return Face(time_s, True, 1, None, width, pitch, yaw, roll, points=points)
