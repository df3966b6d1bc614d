"""One partner's followed face, measured: pose on every frame, expression with each mesh, and gaze less often."""

from math import cos, dist, inf, nan, radians

from eha.face import pose
from eha.face.expression import ExpressionReader
from eha.face.gaze import GazeReader
from eha.face.quality import Quality
from eha.face.track import Track
from eha.records import Face, Frame

# The iris costs as much as the mesh, so it is read when the eyes or the head have moved. A look away lasts a second.
GAZE_S = 0.3, 0.95  # the least and the most between two reads
EYES_STIR = 0.16
HEAD_TURN_DEG = 5.0


class Partner:
    """Everything that is remembered about one person, so that none of it passes to the next."""

    def __init__(self, number: int, track: Track, expressions: ExpressionReader, eyes: GazeReader) -> None:
        self.number, self.track = number, track
        self._expressions, self._eyes = expressions, eyes
        self._quality = Quality()
        self._gaze_s, self._gaze_deg, self._head_deg, self._stirred = -inf, (nan, nan), (0.0, 0.0), False
        eyes.reset()

    def measure(self, frame: Frame) -> Face:
        """The face in a frame that the track has just followed it into."""
        track = self.track
        pitch, yaw, roll = pose.angles_deg(track.rotation)
        if track.mesh_s == frame.time_s:
            self._expression = self._expressions.read(frame.image, track.mesh.points)
            self._quality.step(frame.time_s, track.mesh, track.flow, cos(radians(yaw)))
            self._look(frame, pitch, yaw)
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
            points=track.features(),
        )

    def _look(self, frame: Frame, pitch: float, yaw: float) -> None:
        self._stirred |= self.track.eyes_stirred > EYES_STIR or dist((pitch, yaw), self._head_deg) > HEAD_TURN_DEG
        if frame.time_s - self._gaze_s >= GAZE_S[not self._stirred]:
            # The sum is what is held between looks: eyes stay on their target while the head nods.
            right, down = self._eyes.read(frame.image, self.track.mesh.points, self._expression.units["AU45"])
            self._gaze_s, self._gaze_deg = frame.time_s, (right - yaw, down + pitch)
            self._head_deg, self._stirred = (pitch, yaw), False
