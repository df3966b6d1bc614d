"""A camera on a child's head, pointed at a picture: it swings, stands back, blurs and goes dark.

film(held(portrait, 5), face_px=125, distance_m=0.7, aim=swing(pitch_deg=5))   # Frames
"""

from math import pi, radians, sin, tan

import cv2
import numpy as np

from eha.records import Frame

SIZE = (640, 480)
FIELD_DEG = 66
FACE_M = 0.15  # a face's width


def held(image, seconds, fps=30):
    """A still picture as a clip."""
    return [Frame(index / fps, image) for index in range(round(seconds * fps))]


def nodding(image, points, seconds, size_deg, hz, fps=30):
    """A portrait laid on its (468, 3) mesh, nodding about the neck by `size_deg` from top to bottom."""
    y, x = np.mgrid[: image.shape[0], : image.shape[1]].astype(np.float32)
    width_px = np.ptp(points[:, 0])
    ahead = points[:, 2].max() + 0.15 * width_px - points[:, 2]  # of the pivot, which is just behind the ears
    totals = np.zeros((2, *x.shape), np.float32)
    np.add.at(totals, (slice(None), *points[:, 1::-1].round().astype(int).T), [ahead, np.ones(len(ahead))])
    near, far = ([cv2.GaussianBlur(total, (0, 0), width_px * share) for total in totals] for share in (0.025, 0.15))
    relief = (near[0] + far[0] / 50) / (near[1] + far[1] / 50 + 2e-5)
    for index in range(round(seconds * fps)):
        down = radians(size_deg / 2) * sin(2 * pi * hz * index / fps)
        yield Frame(
            index / fps, cv2.remap(image, x, y - relief * down, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        )


def fixed(pitch_deg=0.0, yaw_deg=0.0, roll_deg=0.0):
    """An aim that stays put."""
    return lambda time_s: (pitch_deg, yaw_deg, roll_deg)


def swing(pitch_deg=0.0, yaw_deg=0.0, roll_deg=0.0, hz=2.0):
    """An aim that swings this far to each side: the wearer nods, shakes or tilts their head."""
    return lambda time_s: np.multiply((pitch_deg, yaw_deg, roll_deg), sin(2 * pi * hz * time_s))


def walk(time_s):
    """An aim that bobs with each step and sways with each stride."""
    stride = 2 * pi * time_s
    return 3 * sin(2 * stride) + sin(4 * stride), 4 * sin(stride + 1), 3 * sin(stride)


STEADY = fixed()


def film(
    frames, face_px, distance_m=0.7, aim=STEADY, *, light=1.0, exposure_s=1 / 60, noise=2.0, size=SIZE, centre=None
):
    """What the camera sees of a clip whose face is `face_px` wide and at `centre` (by default, the middle).

    `aim` gives the camera's pitch, yaw and roll in degrees at a time. `noise` is the sensor's, in grey levels.
    Beyond the clip's edges, its border carries on.
    """
    focal = size[0] / 2 / tan(radians(FIELD_DEG / 2))
    lens = np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])
    zoom = focal * FACE_M / distance_m / face_px
    shrink = min(zoom, 1.0)  # a sensor's pixel averages what falls on it
    random = np.random.default_rng(0)
    grain = random.normal(0, noise, (size[1] + 32, size[0] + 32, 3)).astype(np.float32)
    for frame in frames:
        source = cv2.resize(frame.image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        x, y = (np.array(source.shape[1::-1]) - 1) / 2 if centre is None else np.multiply(centre, shrink)
        source_focal = focal * shrink / zoom
        source_lens = np.array([[source_focal, 0, x], [0, source_focal, y], [0, 0, 1]])
        sweep_deg = np.linalg.norm(np.subtract(aim(frame.time_s + exposure_s / 2), aim(frame.time_s - exposure_s / 2)))
        looks = min(1 + int(radians(sweep_deg) * focal / 2), 9)
        total = np.zeros((size[1], size[0], 3), np.float32)
        for look in range(looks):
            turn = cv2.Rodrigues(np.radians(aim(frame.time_s + exposure_s * ((look + 0.5) / looks - 0.5))))[0]
            warp, flags = source_lens @ turn @ np.linalg.inv(lens), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            cv2.accumulate(cv2.warpPerspective(source, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), total)
        top, left = random.integers(32, size=2)
        speckle = grain[top : top + size[1], left : left + size[0]]
        yield Frame(frame.time_s, cv2.addWeighted(total, light / looks, speckle, 1, 0, dtype=cv2.CV_8U))
