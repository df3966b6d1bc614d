"""What peer.py shows its contestants, beyond the clips themselves: the same people and rooms from a worn camera."""

import sys
from itertools import islice
from math import inf
from pathlib import Path

import cv2
import numpy as np

from eha.capture.video import Video
from eha.face import mesh, search
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.records import Frame

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from virtual_camera import SIZE, film, held, walk

SCENE_S = 4


def worn(clip, distance_m=0.7, count=SCENE_S * 30):
    """The clip's first seconds, as a walking child's camera would see them. Nothing, if it opens on no face."""
    frames = list(islice(Video(clip), 5, 5 + count))
    if not (face := mesh.in_still(frames[0].image)):
        return []
    return list(film(frames, face.width_px, distance_m, walk, centre=face.points[:, :2].mean(0), exposure_s=1 / 200))


def empty(clip, seconds=SCENE_S):
    """The clip's room with its people's heads painted out, as a walking child's camera would see it."""
    image = next(islice(Video(clip), 5, None)).image
    heads = np.zeros(image.shape[:2], np.uint8)
    for margin in (1, 2):
        for view in search.candidates(image, margin):
            cv2.circle(heads, (round(view.x), round(view.y)), round(0.6 * view.side), 1, -1)
    room = cv2.inpaint(image, heads, 2, cv2.INPAINT_TELEA)
    return list(film(held(room, seconds), len(room) / 6, 0.7, walk, exposure_s=1 / 200))


def wait_s(clip, distance_m):
    """How long the clip's face waits to be read if it appears at the worst time, which is just after a search."""
    nobody, somebody = empty(clip, 16 / 30), worn(clip, distance_m, 45)
    frames = (Frame(number / 30, frame.image) for number, frame in enumerate(nobody + somebody))
    readings = (reading for moment in Pipeline(load_profile("home")).run(frames) for reading in moment.readings)
    return next((reading.time_s for reading in readings if reading.face), inf) - len(nobody) / 30 if somebody else 0.0


def framed(image):
    """The picture in a camera's frame."""
    scale = min(np.divide(SIZE, image.shape[1::-1]))
    return cv2.warpAffine(image, np.eye(2, 3) * scale, SIZE)
