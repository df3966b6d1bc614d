"""How the camera itself is turning, from the scene around the partner's head."""

from math import atan2, degrees, exp, hypot

import cv2
import numpy as np

from eha.face.view import Array, Image, Lens, View

SCENE_PX = 160  # the longer side of the copy that is followed
CORNERS = 24
LEAST_CORNERS = 5
HEAD_SIDES = 0.62  # how far a head and its hair reach from the centre of the face's view
RENEW_S = 0.5
RENEW_PX = 3.0
# Roll is added up, so its errors are too. It is forgotten with time, and with turning: heads are upright on average.
FORGET_S = 60.0
FORGET_DEG = 1000.0
_FLOW = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)


class Camera:
    """`roll` is how far the scene has turned clockwise in the picture, in radians; `speed_dps` is about any axis."""

    def __init__(self, time_s: float, image: Image, head: View) -> None:
        self.roll = 0.0
        self.speed_dps = 0.0
        self._time_s, self._head = time_s, head
        self._remember(_shrink(image), image)

    def step(self, time_s: float, image: Image, head: View) -> None:
        """Take a later frame, in which the partner's face is at `head`."""
        scene, elapsed_s = _shrink(image), time_s - self._time_s
        scale = scene.shape[1] / image.shape[1]
        head_shift = ((head.x - self._head.x) * scale, (head.y - self._head.y) * scale)
        self._time_s, self._head = time_s, head
        before, now = self._moved, self._match(scene, head_shift)
        # With nothing but a blur or a blank wall to go by, the face's own shift is the best guess.
        self._moved = now or (before[0] + head_shift[0], before[1] + head_shift[1], before[2])
        right, down, twist = (new - old for new, old in zip(self._moved, before, strict=True))
        turn_deg = degrees(hypot(hypot(right, down) / Lens.of(scene).focal, twist))
        self.speed_dps = turn_deg / elapsed_s
        self.roll = (self.roll + twist) * exp(-elapsed_s / FORGET_S - turn_deg / FORGET_DEG)
        right, down, twist = self._moved
        if time_s - self._scene_s > RENEW_S or hypot(right, down, twist * SCENE_PX / 2) > RENEW_PX:
            self._remember(scene, image)

    def _remember(self, scene: Image, image: Image) -> None:
        scale, head = scene.shape[1] / image.shape[1], self._head
        beside = np.zeros_like(scene)
        beside[4:-4, 4:-4] = 1
        cv2.circle(beside, (round(head.x * scale), round(head.y * scale)), round(head.side * scale * HEAD_SIDES), 0, -1)
        self._corners: Array | None = cv2.goodFeaturesToTrack(scene, CORNERS, 0.01, 10, mask=beside)
        self._scene, self._scene_s, self._moved = scene, self._time_s, (0.0, 0.0, 0.0)

    def _match(self, scene: Image, head_shift: tuple[float, float]) -> tuple[float, float, float] | None:
        """How far the scene's middle has gone right and down since it was remembered, and how far it has turned."""
        if self._corners is None or len(self._corners) < LEAST_CORNERS:
            return None
        guess = self._corners + np.array(np.add(self._moved[:2], head_shift), np.float32)
        corners, found, _ = cv2.calcOpticalFlowPyrLK(
            self._scene, scene, self._corners, guess, None, None, (8, 8), 2, _FLOW, cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        if found.sum() < LEAST_CORNERS:
            return None
        lens, kept = Lens.of(scene), found[:, 0] > 0
        rays = []
        for places in (self._corners[kept, 0], corners[kept, 0]):
            # On this (stereographic) map of directions, a turn of the camera is very nearly a shift and a twist.
            places = places - np.array((lens.x, lens.y), np.float32)
            rays.append(places * 2 / (1 + np.sqrt(1 + (places * places).sum(1, keepdims=True) / lens.focal**2)))
        fit, agree = cv2.estimateAffinePartial2D(rays[0], rays[1], ransacReprojThreshold=0.6, maxIters=50)
        if fit is None or agree.sum() < LEAST_CORNERS:
            return None
        return float(fit[0, 2]), float(fit[1, 2]), atan2(fit[1, 0], fit[0, 0])


def _shrink(image: Image) -> Image:
    height, width = (max(round(side * SCENE_PX / max(image.shape)), 1) for side in image.shape[:2])
    return np.asarray(cv2.cvtColor(cv2.resize(image, (width, height)), cv2.COLOR_BGR2GRAY))
