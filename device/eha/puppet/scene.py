"""A script of what the head does, played as ideal Faces or as pictures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from math import cos, pi, sin
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from eha.puppet.looks import Look
from eha.puppet.rig import mouth_measures
from eha.records import FULL_INTENSITY, UNITS, Face, Frame

if TYPE_CHECKING:
    from numpy.typing import NDArray

ANGLES = ("pitch_deg", "yaw_deg", "roll_deg", "gaze_x_deg", "gaze_y_deg")
ONSET_S = 0.3  # how long an expression takes to arrive, and to leave
BLINK_S = 0.22
BLINK_EVERY_S = (2.5, 5.0)
SYLLABLE_HZ = (3.0, 6.0)

Motion = Callable[[float], Mapping[str, float]]  # from seconds since it began, to angles and units


def _ease(share: float) -> float:
    return (1 - cos(pi * min(max(share, 0.0), 1.0))) / 2


@dataclass(frozen=True, slots=True)
class Scene:
    """Steps that follow one another. Each method gives a new, longer Scene, and takes its length in seconds first.

    The eyes stay on the camera unless a step moves them. `seed` decides the blinks and the syllables.
    """

    seed: int = 0
    blinks: bool = True
    duration_s: float = 0.0
    captions: tuple[tuple[float, float, str], ...] = ()  # from, until, and what the head does
    _last_s: float = 0.0  # when the latest step began
    _motions: tuple[tuple[float, float, Motion], ...] = ()  # each from, until

    @staticmethod
    def pose(**values: float) -> Face:
        """One Face that holds these units and angles."""
        return next(Scene(blinks=False).hold(1, 0, **values).faces(1))

    def move(self, seconds: float, motion: Motion, release_s: float = 0.0) -> Scene:
        """Any movement, as a function of time. It may run on for `release_s` into the next step."""
        start, end = self.duration_s, self.duration_s + seconds
        return replace(self, duration_s=end, _last_s=start, _motions=(*self._motions, (start, end + release_s, motion)))

    def during(self, other: Scene) -> Scene:
        """Add another scene's movements, from the start of the latest step: `.speak(4).during(Scene().nod(2))`."""
        at = self._last_s
        added = ((start + at, end + at, motion) for start, end, motion in other._motions)
        return replace(self, duration_s=max(self.duration_s, at + other.duration_s), _motions=(*self._motions, *added))

    def captioned(self, text: str) -> Scene:
        """Name the latest step."""
        return replace(self, captions=(*self.captions, (self._last_s, self.duration_s, text)))

    def hold(self, seconds: float = 2, onset_s: float = ONSET_S, **values: float) -> Scene:
        """Ease into any units and angles, such as `AU12=3, yaw_deg=10`, and out of them as the next step begins."""
        if unknown := values.keys() - {*UNITS, *ANGLES}:
            raise TypeError(f"cannot hold {', '.join(sorted(unknown))}; use {', '.join((*ANGLES, *UNITS))}")

        def motion(t: float) -> dict[str, float]:
            share = _ease(t / onset_s) - _ease((t - seconds) / onset_s) if onset_s else float(t < seconds)
            return {name: share * value for name, value in values.items()}

        return self.move(seconds, motion, onset_s)

    def still(self, seconds: float = 2) -> Scene:
        return self.hold(seconds)

    def away(self, seconds: float = 2, *, new_partner: bool = False) -> Scene:
        """Nobody is in view. With `new_partner`, the Faces that follow are somebody else's."""
        return self.move(seconds, lambda t: {"away": t < seconds, "partner": new_partner}, float("inf"))

    def _swing(self, angle: str, seconds: float, size_deg: float, rate_hz: float) -> Scene:
        def motion(t: float) -> dict[str, float]:
            share = _ease(min(t, seconds - t) * 4 * rate_hz)
            return {angle: share * size_deg / 2 * sin(2 * pi * rate_hz * t)}

        return self.move(seconds, motion)

    def nod(self, seconds: float = 2, size_deg: float = 14, rate_hz: float = 2) -> Scene:
        """`size_deg` is one stroke, from top to bottom."""
        return self._swing("pitch_deg", seconds, size_deg, rate_hz)

    def shake(self, seconds: float = 2, size_deg: float = 22, rate_hz: float = 2) -> Scene:
        """`size_deg` is one stroke, from side to side."""
        return self._swing("yaw_deg", seconds, size_deg, rate_hz)

    def tilt(self, seconds: float = 2, size_deg: float = 16) -> Scene:
        return self.hold(seconds, 0.5, roll_deg=size_deg)

    def turn(self, seconds: float = 2, size_deg: float = 30) -> Scene:
        """The eyes go with the head."""
        return self.hold(seconds, 0.5, yaw_deg=size_deg, gaze_x_deg=-size_deg)

    def look_away(self, seconds: float = 2, x_deg: float = 25, y_deg: float = 0) -> Scene:
        """With the eyes alone."""
        return self.hold(seconds, 0.12, gaze_x_deg=x_deg, gaze_y_deg=y_deg)

    def think(self, seconds: float = 4) -> Scene:
        """Look away and up, with the head tilted."""
        return self.hold(seconds, 0.5, gaze_x_deg=30, gaze_y_deg=-18, yaw_deg=-10, pitch_deg=-6, roll_deg=13)

    def smile(self, seconds: float = 2, intensity: float = 3, *, teeth: bool = False) -> Scene:
        return self.hold(seconds, AU12=intensity, AU06=0.6 * intensity, AU25=intensity * teeth)

    def frown(self, seconds: float = 3, intensity: float = 3) -> Scene:
        return self.hold(seconds, AU04=intensity, AU07=0.4 * intensity)

    def raise_brows(self, seconds: float = 2, intensity: float = 3) -> Scene:
        return self.hold(seconds, AU01=intensity, AU02=intensity)

    def pucker(self, seconds: float = 2, intensity: float = 3) -> Scene:
        return self.hold(seconds, AU18=intensity)

    def open_mouth(self, seconds: float = 2, intensity: float = 3) -> Scene:
        return self.hold(seconds, AU25=intensity, AU26=intensity)

    def speak(self, seconds: float = 3, loudness: float = 1) -> Scene:
        """Syllables of uneven length, size and shape, between which the lips nearly close."""
        random = Random(f"{self.seed} {self.duration_s}")
        times, levels = [0.0], [(0.0, 0.0, 0.0)]
        while (start := times[-1]) < seconds:
            length = 1 / random.uniform(*SYLLABLE_HZ)
            times += [start + length / 2, start + length]
            levels += [(random.uniform(0.35, 1), random.uniform(-1, 1), 0), (random.uniform(0.05, 0.2), 0, 0)]
        knots, (sizes, forms, _) = np.array(times), np.array(levels).T.copy()

        def motion(t: float) -> dict[str, float]:
            share = loudness * _ease((seconds - t) / 0.1)
            size, form = (share * float(np.interp(t, knots, values)) for values in (sizes, forms))
            return {"AU25": 2.2 * size, "AU26": 1.5 * size, "AU18": 0.6 * max(form, 0), "AU20": 0.4 * max(-form, 0)}

        return self.move(seconds, motion)

    def _blink_times(self) -> Iterator[float]:
        """When each blink begins."""
        random, time_s = Random(self.seed), 0.0
        while True:
            time_s += random.uniform(*BLINK_EVERY_S)
            yield time_s if self.blinks else float("inf")

    def faces(self, fps: float = 30) -> Iterator[Face]:
        """What a perfect tracker would measure."""
        blinks = self._blink_times()
        blink_s = next(blinks)
        for number in range(round(self.duration_s * fps)):
            time_s = number / fps
            while time_s > blink_s + BLINK_S:
                blink_s = next(blinks)
            values: defaultdict[str, float] = defaultdict(float)
            share = (time_s - blink_s) / BLINK_S
            values["AU45"] = FULL_INTENSITY * _ease(min(share / 0.3, (1 - share) / 0.55))  # shuts faster than it opens
            for start, end, motion in self._motions:
                if start <= time_s < end:
                    for name, value in motion(time_s - start).items():
                        values[name] += value
            yield _face(time_s, values)

    def frames(
        self,
        fps: float = 30,
        look: Look | None = None,
        *,
        size: tuple[int, int] = (640, 480),
        background: NDArray[np.uint8] | None = None,
        centre: tuple[float, float] | None = None,
        width_px: float | None = None,
    ) -> Iterator[Frame]:
        """What a camera would see. The options are those of `paint.draw`."""
        from eha.puppet.paint import draw

        for pose, faces in groupby(self.faces(fps), lambda face: replace(face, time_s=0.0)):  # it often keeps still
            image = draw(pose, look, size=size, background=background, centre=centre, width_px=width_px)
            yield from (Frame(face.time_s, image.copy()) for face in faces)


def _face(time_s: float, values: defaultdict[str, float]) -> Face:
    if values["away"]:
        return Face(time_s)
    units = {name: min(values[name], FULL_INTENSITY) for name in UNITS}
    lip_gap, aperture, teeth = mouth_measures(units)
    return Face(
        time_s,
        found=True,
        partner=1 + round(values["partner"]),
        width_px=180.0,
        pitch_deg=values["pitch_deg"],
        yaw_deg=values["yaw_deg"],
        roll_deg=values["roll_deg"],
        gaze_x_deg=values["gaze_x_deg"],
        gaze_y_deg=values["gaze_y_deg"],
        units=units,
        lip_gap=lip_gap,
        aperture=aperture,
        teeth=teeth,
        camera_dps=0.0,
    )


def demo_scene(cooldown_s: float) -> Scene:
    """A nod, a shake, a frown and a thought, far enough apart for each to get its own advice.

    A shake is trouble, which waits only for the last words to end. The other two take some seconds to be believed, so
    each begins a little before the cooldown is over.
    """
    scene = Scene().still(2).nod(3).captioned("nods").still(2.5).shake(3).captioned("shakes")
    scene = scene.still(max(cooldown_s - 5, 2)).frown(5.5).captioned("frowns")
    return scene.still(max(cooldown_s - 4.5, 2)).think(5).captioned("thinks").still(1)
