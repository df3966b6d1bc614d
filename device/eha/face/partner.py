"""One partner's followed face, measured: pose on every frame, expression with each mesh, and gaze less often."""

from math import cos, inf, nan, radians

import numpy as np

from eha.face import pose
from eha.face.expression import ExpressionReader
from eha.face.gaze import GazeReader
from eha.face.quality import Quality
from eha.face.track import Track
from eha.records import Face, Frame

GAZE_S = 0.26  # the iris costs as much as the mesh, and a look away lasts a second


class Partner:
    """Everything that is remembered about one person, so that none of it passes to the next."""

    def __init__(self, number: int, track: Track, expressions: ExpressionReader, eyes: GazeReader) -> None:
        self.number, self.track = number, track
        self._expressions, self._eyes = expressions, eyes
        self._quality = Quality()
        self._gaze_s, self._gaze_deg = -inf, (nan, nan)
        eyes.reset()

    def measure(self, frame: Frame) -> Face:
        """The face in a frame that the track has just followed it into."""
        track, points = self.track, self.track.mesh.points
        pitch, yaw, roll = pose.angles_deg(track.rotation)
        if track.mesh_s == frame.time_s:
            self._expression = self._expressions.read(frame.image, points)
            self._quality.step(frame.time_s, frame.image, track.mesh, track.flow, cos(radians(yaw)))
            if frame.time_s - self._gaze_s >= GAZE_S:
                # The sum is what is held between looks: eyes stay on their target while the head nods.
                right, down = self._eyes.read(frame.image, points, self._expression.units["AU45"])
                self._gaze_s, self._gaze_deg = frame.time_s, (right - yaw, down + pitch)
        return Face(
            frame.time_s,
            found=True,
            partner=self.number,
            unreadable=self._quality.unreadable,
            width_px=track.mesh.width_px,
            pitch_deg=pitch,
            yaw_deg=yaw,
            roll_deg=roll,
            gaze_x_deg=self._gaze_deg[0],
            gaze_y_deg=self._gaze_deg[1],
            units=self._expression.units,
            lip_gap=self._expression.lip_gap,
            aperture=self._expression.aperture,
            teeth=self._expression.teeth,
            camera_dps=track.camera.speed_dps,
            points=track.features().astype(np.float32),
        )
