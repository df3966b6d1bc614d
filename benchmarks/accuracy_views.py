"""Real clips and portraits as other cameras would have seen them, measured by the real tracker."""

import random
import sys
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import cv2

from eha.capture.pictures import read_picture
from eha.face import mesh
from eha.face.trace_format import TraceWriter
from eha.learn.workers import run_all
from eha.records import Frame
from eha.sources import Measurer, is_picture, open_source

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from virtual_camera import STEADY, film, held, swing, walk

PORTRAIT_S = 20
PORTRAIT_FPS = 30
LOOP_S = 1  # every aim below repeats within this, so a portrait is filmed once and the film is looped


def at_rate(fps, items):
    """Frames are dropped or repeated, as a converter does it."""
    shown, number = None, None
    for item in items:
        number = round(item.time_s * fps) if number is None else number
        while shown and number / fps < (shown.time_s + item.time_s) / 2:
            yield replace(shown, time_s=number / fps)
            number += 1
        shown = item
    if shown:
        yield replace(shown, time_s=number / fps)


def mirrored(items):
    for item in items:
        if isinstance(item, Frame):
            yield Frame(item.time_s, cv2.flip(item.image, 1))
        else:
            yield replace(item, yaw_deg=-item.yaw_deg, roll_deg=-item.roll_deg, gaze_x_deg=-item.gaze_x_deg)


def dimmed(items):
    return (Frame(item.time_s, item.image // 2) if isinstance(item, Frame) else item for item in items)


def dropping(items):
    chance = random.Random(0)
    return (item for item in items if chance.random() >= 0.1)


def filmed(distance_m, aim, frames):
    """The clip, as a 640×480 camera sees it from so far away. It stays aimed at where the face first was."""
    frames = iter(frames)
    for frame in frames:
        if found := mesh.in_still(frame.image):
            centre = found.points[:, :2].mean(axis=0)
            yield from film(chain([frame], frames), found.width_px, distance_m, aim, centre=centre)


CHANGES = {
    "15 frames/s": partial(at_rate, 15),
    "30 frames/s": partial(at_rate, 30),
    "mirrored": mirrored,
    "half brightness": dimmed,
    "a tenth dropped": dropping,
}
AIMS = {
    "fixed": STEADY,
    "nodding": swing(pitch_deg=5),
    "turning": swing(yaw_deg=6),
    "tilting": swing(roll_deg=8, hz=1),
    "walking": walk,
}
DISTANCES_M = (0.4, 0.7, 1.5, 2.5)
VIEWS = {
    "plain": iter,
    **CHANGES,
    **{f"{name} at {m} m": partial(filmed, m, aim) for name, aim in AIMS.items() for m in DISTANCES_M},
}


@dataclass(frozen=True)
class Traces:
    """Measures each view of each file once, into a folder of traces."""

    folder: Path

    def path(self, file, view):
        return self.folder / view.replace("/", " a ") / file.parent.name / f"{file.stem}.csv"

    def measure(self, wanted, show):
        """`wanted` is a list of files with the names of their views."""
        missing = [job for job in wanted if not self.path(*job).exists()]
        run_all(self, missing, [1] * len(missing), show)

    def faces(self, file, view):
        path = self.path(file, view)
        return list(open_source(path)) if path.stat().st_size else []

    def __call__(self, job, show):
        file, view = job
        if is_picture(file):
            loop = list(VIEWS[view](held(read_picture(file), LOOP_S, PORTRAIT_FPS)))
            items = (Frame(n / PORTRAIT_FPS, loop[n % len(loop)].image) for n in range(PORTRAIT_S * PORTRAIT_FPS))
        else:
            items = VIEWS[view](open_source(file))
        path = self.path(file, view)
        path.parent.mkdir(parents=True, exist_ok=True)
        with (draft := path.with_suffix(".part")).open("w", newline="") as out:
            writer = TraceWriter(out)
            for face in map(Measurer().step, items):
                writer.write(face)
        draft.replace(path)
