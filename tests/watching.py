"""Pictures, through the real tracker and mind."""

from dataclasses import dataclass

import numpy as np

from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Look, Scene
from eha.records import Frame

NEAR_PX = 106  # a face's width at 0.7 m


def portrait(skin="tan", width_px=NEAR_PX, *, glasses=False, background=None, centre=None, **held):
    """The drawn head in a 640×480 picture, holding any units and angles."""
    scene = Scene(blinks=False).hold(1, 0, **held)
    return next(scene.frames(1, Look(skin, glasses), width_px=width_px, background=background, centre=centre)).image


def shots(*pictures_and_seconds, fps=15):
    """Pictures, each held for so many seconds, with cuts between."""
    images = [image for image, seconds in pictures_and_seconds for _ in range(round(seconds * fps))]
    return [Frame(index / fps, image) for index, image in enumerate(images)]


@dataclass
class Seen:
    faces: list
    readings: list
    advice: list

    @property
    def displays(self):
        return {name for reading in self.readings for name, chance in reading.displays.items() if chance >= 0.5}

    @property
    def partners(self):
        return {face.partner for face in self.faces if face.found}

    @property
    def all_read(self):
        return all(face.found and not face.unreadable for face in self.faces)

    def series(self, measure):
        return np.array([getattr(face, measure) for face in self.faces])


def watch(frames):
    seen = Seen([], [], [])
    for moment in Pipeline(load_profile("home")).run(frames):
        seen.faces.append(moment.face)
        seen.readings += moment.readings
        seen.advice += moment.advice
    return seen
