"""One face followed from frame to frame: by its pixels on every frame, and by the mesh when that adds something."""

from math import cos, exp, hypot, log, sin

import cv2
import numpy as np

from eha.face import mesh, pose
from eha.face.camera import Camera
from eha.face.flow import Flow, Motion
from eha.face.view import Array, Image, View, turn
from eha.records import Frame

# Between meshes while the face moves: every fourth frame of 30 a second, and every second of 15. That is too slow to
# follow syllables, but shows just as well that the lips keep moving.
MESH_S = 0.115, 0.15  # the least and the most
REST_S = 0.19  # between meshes while it does not
STIR = 0.11  # a change of the mouth or eyes that calls for a mesh
FAR_TIP = 0.05  # in radians; so does a turn
BLEND_S = 0.4  # quicker changes of pose are taken from the pixels, which are steadier, and slower ones from the mesh
FRAMING_S = 0.15  # the mesh jitters with its view, so the view follows it slowly
# Two people's faces, aligned, correlate by 0.95 at most. One face falls that low only in the course of a movement.
UNLIKE = 0.045
UNLIKE_PER_RECENT = 5.0
UNLIKE_PER_SHIFT = 1.5
UNLIKE_MOST_FOR_SHIFT = 0.2
RECENT_S = 0.3
RELIT = 0.3  # likeness is blind to the shade of the skin, so a jump in that is asked about too
# Two people in one pose and one studio differ in colour by 0.054 at the least, and usually by 0.2.
RECOLOURED = 0.05
RECOLOURED_TURNING = 0.1
TRUSTED_UNLIKE = 0.04  # where the pixels' word on pose counts half
BEWILDERED = 0.5  # a likeness under which they say nothing about place either


class Track:
    """`mesh` is the latest, from `mesh_s`; `view`, `rotation` and `seen_s` are from the last frame with the face.

    `eyes_stirred` is how much the eyes changed between the last two meshes.
    """

    mesh_s: float
    flow: Flow

    def __init__(self, frame: Frame, view: View) -> None:
        self.seen_s = frame.time_s
        self.view = view
        self.camera = Camera(frame.time_s, frame.image, view)
        self._recent_unlike = 0.0
        self._image, self._turning, self.eyes_stirred = frame.image, False, 0.0
        self._settle(frame, mesh.fit(frame.image, view))

    def step(self, frame: Frame, near: View | None = None) -> bool:
        """Whether the same face is in this frame, at `near` or about where it was. If not, it stays as last seen."""
        motion = self.flow.follow(frame.image, near or self.view)
        unlike, age_s, elapsed_s = 1 - motion.likeness, frame.time_s - self.mesh_s, frame.time_s - self.seen_s
        changed = unlike > self._allowance(motion, elapsed_s) or motion.relit > RELIT
        if changed and not self._same_colours(frame.image, near, motion.view):
            return False
        self._turning = hypot(*motion.tip) > FAR_TIP
        moving = self._turning or max(motion.eyes, motion.mouth) > STIR
        due = age_s >= MESH_S[0] or age_s + elapsed_s > MESH_S[1]
        if (moving and due) or age_s >= REST_S or unlike > UNLIKE:
            if not self._remesh(frame, motion, age_s):
                return False
        else:
            self.view, self.rotation = motion.view, self._predict(motion)
        self._recent_unlike = max(unlike, self._recent_unlike * exp(-elapsed_s / RECENT_S))
        self.seen_s, self._image = frame.time_s, frame.image
        return True

    def features(self) -> Array:
        """The paper's 22 points in the last frame, (22, 2)."""
        return self.view.into_picture(self._features, 1)[:, :2]

    def _allowance(self, motion: Motion, elapsed_s: float) -> float:
        """How unlike itself the face may have become, given how it has been moving."""
        if elapsed_s > RECENT_S:  # unseen, it may have gone anywhere, and so may anybody else
            return 1.5 * UNLIKE + min(UNLIKE_PER_RECENT * self._recent_unlike, UNLIKE)
        shift = hypot(motion.view.x - self.view.x, motion.view.y - self.view.y) / self.view.side
        return UNLIKE + UNLIKE_PER_RECENT * self._recent_unlike + min(UNLIKE_PER_SHIFT * shift, UNLIKE_MOST_FOR_SHIFT)

    def _same_colours(self, image: Image, *views: View | None) -> bool:
        """A second opinion: a passing hand or a quick turn leaves most of the head's colours where they were."""
        before, most = _colours(self._image, self.view), RECOLOURED_TURNING if self._turning else RECOLOURED
        changes = (np.abs(_colours(image, view) - before).max(2) for view in (self.view, *views) if view)
        return any(np.median(change) < most for change in changes)

    def _remesh(self, frame: Frame, motion: Motion, age_s: float) -> bool:
        view = motion.view if motion.likeness > BEWILDERED else self.view
        found = mesh.fit(frame.image, view)
        framed = view.around(found.points, mesh.EYE_CORNERS)
        if hypot(framed.x - view.x, framed.y - view.y) > 0.06 * view.side or abs(log(framed.side / view.side)) > 0.12:
            view, found = framed, mesh.fit(frame.image, framed)
        if found.presence < 0:
            return False
        self.view = view.towards(framed, 1 - exp(-age_s / FRAMING_S))
        self.camera.step(frame.time_s, frame.image, self.view)
        trust = exp(-age_s / BLEND_S) / (1 + ((1 - motion.likeness) / TRUSTED_UNLIKE) ** 2)
        self._settle(frame, found, self._predict(motion), trust)
        self.eyes_stirred = motion.eyes
        return True

    def _predict(self, motion: Motion) -> Array:
        (x, y), angle = motion.tip, self._level_angle
        tip = turn(x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle), 0)
        return np.asarray(tip @ self._mesh_rotation)

    def _settle(self, frame: Frame, found: mesh.Mesh, predicted: Array | None = None, trust: float = 0.0) -> None:
        """Take a new mesh. Pose is the head's rotation from the line of sight, as a level camera would see it."""
        self.mesh, self.mesh_s = found, frame.time_s
        self._level_angle = self.view.angle - self.camera.roll
        points = self.view.into_crop(found.points, 1)
        rotation = turn(0, 0, self._level_angle) @ pose.rotation_of(points)
        if predicted is not None:
            x, y, _ = cv2.Rodrigues(predicted @ rotation.T)[0].ravel().tolist()
            rotation = turn(trust * x, trust * y, 0) @ rotation
        self.rotation = self._mesh_rotation = rotation
        self.flow = Flow(frame.image, self.view, points)
        self._features = points.take(mesh.FEATURE_POINTS, axis=0)


def _colours(image: Image, view: View) -> Array:
    """A coarse picture of the face and hair, in which a difference is a share of the brightness."""
    coarse = cv2.resize(view.zoomed(0.8).crop(image, 48), (12, 12), interpolation=cv2.INTER_AREA)
    return np.asarray(np.log(coarse + np.float32(16)))
