"""How the camera itself is turning, from the scene around the partner's head.

Between two looks the scene has either stayed put or gone where the face went. The better of those two guesses is
refined by turning the whole scene until it matches, so a doorframe or a shoulder serves as well as a corner.
"""

from functools import cache
from math import degrees, exp, hypot

import cv2
import numpy as np

from eha.face.view import Array, Image, Lens, View, turn

SCENE_PX = 80  # the longer side of the copy that is followed, of which every other pixel is compared
HEAD_SIDES = 0.62  # how far a head and its hair reach from the centre of the face's view
OUTLIER = 3.0  # a difference, in grey levels, at which a spot counts half
CLEARLY = 0.8  # the share of the mismatch that a turn must get under to be believed
BLANK = 3e3  # with less detail than this to go by, a guess stands as it is
ROUNDS = 5
SETTLED = 0.002  # in radians; also the least turn that is told from noise
# Roll is added up, so its errors are too. It is forgotten with time, and with turning: heads are upright on average.
FORGET_S = 60.0
FORGET_DEG = 1000.0


class Camera:
    """`roll` is how far the scene has turned clockwise in the picture, in radians; `speed_dps` is about any axis."""

    def __init__(self, time_s: float, image: Image, head: View) -> None:
        self.roll = 0.0
        self.speed_dps = 0.0
        self._time_s, self._scene, self._head = time_s, _shrink(image), head
        # Kept for as long as the partner is, since a lens does not change.
        self._lens, self._scale = Lens.of(image).fitting(head), self._scene.shape[1] / image.shape[1]
        height, width = self._scene.shape
        focal, x, y = self._lens.focal * self._scale, (width - 1) / 2, (height - 1) / 2
        self._project = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
        self._rays = np.linalg.inv(self._project) @ np.diag((2, 2, 1))
        self._moves = _moves(height, width, round(focal))

    def step(self, time_s: float, image: Image, head: View) -> None:
        """Take a later frame, in which the partner's face is at `head`."""
        scene, elapsed_s = _shrink(image), time_s - self._time_s
        x, y, twist = self._turned(scene, head)
        turn_deg = degrees(hypot(x, y, twist))
        self.speed_dps = turn_deg / elapsed_s
        self.roll = (self.roll + twist) * exp(-elapsed_s / FORGET_S - turn_deg / FORGET_DEG)
        self._time_s, self._scene, self._head = time_s, scene, head

    def _turned(self, scene: Array, head: View) -> tuple[float, float, float]:
        """The scene's rotation since the last look, about the camera's right, down and forward axes."""
        before = np.ascontiguousarray(self._scene[::2, ::2])
        beside = np.ones_like(before)
        for view in (self._head, head):
            *centre, radius = (round(value * self._scale / 2) for value in (view.x, view.y, view.side * HEAD_SIDES))
            cv2.circle(beside, centre, radius, (0,), -1)

        def compare(rotation: Array) -> tuple[Array, Array, float]:
            """Each spot's difference and weight, and the mismatch. A spot that has left the picture has none."""
            warp, flags = self._project @ rotation @ self._rays, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            now = cv2.warpPerspective(scene, warp, before.shape[::-1], before.copy(), flags, cv2.BORDER_TRANSPARENT)
            error = ((before - now) * beside).ravel()
            weights = 1 / (error * error + OUTLIER**2)
            return error, weights, float((error * weights) @ error)

        still, guess = compare(np.eye(3)), self._lens.facing(head) @ self._lens.facing(self._head).T
        moved = compare(guess)
        rotation, (error, weights, mismatch) = (guess, moved) if moved[2] < still[2] else (np.eye(3), still)
        right, down = (
            (cv2.Sobel(self._scene, -1, dx, dy, ksize=1, scale=0.5)[::2, ::2] * beside).ravel()
            for dx, dy in ((1, 0), (0, 1))
        )
        slopes = self._moves[0] * right + self._moves[1] * down
        slopes[3] = (before * beside).ravel()  # the exposure may change too
        for _ in range(ROUNDS):
            weighted = slopes * weights
            x, y, z, _ = cv2.solve(weighted @ slopes.T + _DAMPING, weighted @ error)[1].ravel().tolist()
            rotation = rotation @ turn(x, y, z)
            if hypot(x, y, z) < SETTLED:
                break
            error, weights, mismatch = compare(rotation)
        x, y, z = cv2.Rodrigues(rotation)[0].ravel().tolist()
        return (x, y, z) if mismatch < CLEARLY * still[2] else (0.0, 0.0, 0.0)


_DAMPING = np.eye(4, dtype=np.float32) * BLANK


@cache
def _moves(height: int, width: int, focal: int) -> Array:
    """(2, 4, spots): how far each spot goes right and down for a radian about each axis. The last row is spare."""
    y, x = np.mgrid[:height:2, :width:2].reshape(2, -1)
    x, y = (x - (width - 1) / 2) / focal, (y - (height - 1) / 2) / focal
    return focal * np.array([[-x * y, 1 + x * x, -y, 0 * x], [-1 - y * y, x * y, x, 0 * x]], np.float32)


def _shrink(image: Image) -> Array:
    height, width = (2 * max(round(side * SCENE_PX / max(image.shape)), 2) for side in image.shape[:2])
    return cv2.pyrDown(cv2.cvtColor(cv2.resize(image, (width, height)), cv2.COLOR_BGR2GRAY)).astype(np.float32)
