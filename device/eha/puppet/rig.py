"""From a Face to the marks that show it.

The drawing is made once at rest and once with each control pulled. Any expression is then a weighted sum,
which is one matrix product a frame.
"""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from math import isnan, radians, sin
from typing import NamedTuple

import numpy as np

from eha.puppet import eyes, mouth, skull
from eha.puppet.pen import Mark, curve, mark, mirrored, oval, stroke
from eha.puppet.skull import Array
from eha.records import FULL_INTENSITY, UNITS, Face

# Beyond the units: where the eyes point within the head, and what two muscles do together that neither does alone.
CONTROLS = (*UNITS, "eye_x", "eye_y", "wide", "tight", "squint", "lid_down", "grin", "slant")
POSED = 3.0  # the intensity that the tracker gives a clear, posed action
SHUT = 4.0  # and closed eyes
_BEYOND_POSED = 0.15  # the pull that each further step of intensity adds
EYE_REACH_DEG = 38.0
_STRANDS = (  # combed from a parting: bearings and heights
    ((14, -71), (-14, -69), (-40, -60), (-58, -44)),
    ((16, -79), (-16, -79), (-44, -71), (-62, -57)),
    ((20, -86), (-14, -88), (-48, -82)),
    ((28, -70), (46, -61), (61, -45)),
    ((32, -79), (50, -73), (64, -61)),
)


def seen(value: float) -> float:
    """A measure that was not observed is drawn at rest."""
    return 0.0 if isnan(value) else value


def _pull(unit: str, intensity: float) -> float:
    """1 for a clear, posed action. Muscles near their limit move less, and a lid stops when it is shut."""
    intensity = min(max(seen(intensity), 0.0), FULL_INTENSITY)
    if unit == "AU45":
        return min(intensity / SHUT, 1.0)
    return min(intensity, POSED) / POSED + _BEYOND_POSED * max(intensity - POSED, 0.0)


def unit_pulls(units: Mapping[str, float]) -> dict[str, float]:
    u = {name: _pull(name, units.get(name, 0.0)) for name in UNITS}
    grin = min(u["AU12"], 1.0) * min(u["AU25"], 1.0)
    slant = min(max(u["AU01"] - u["AU02"], 0.0), 1.0) * min(u["AU04"], 1.0)  # the brows of grief: up in the middle
    return u | {"grin": grin, "slant": slant}


def _eye(head_deg: float, gaze_deg: float) -> float:
    return sin(radians(min(max(seen(gaze_deg - head_deg), -EYE_REACH_DEG), EYE_REACH_DEG)))


def pulls(face: Face) -> Array:
    """How far each of `CONTROLS` is pulled."""
    u = unit_pulls(face.units)
    u["eye_x"] = _eye(-seen(face.yaw_deg), face.gaze_x_deg)
    u["eye_y"] = _eye(seen(face.pitch_deg), face.gaze_y_deg)
    ajar = 1 - u["AU45"]  # lids that are shut meet, whatever else pulls on them
    u["wide"] = ajar * u["AU05"]
    u["tight"] = ajar * u["AU07"]
    u["squint"] = ajar * min(1.0, u["AU06"] + 0.5 * u["AU09"]) * (1 - 0.6 * u["AU07"])
    u["lid_down"] = ajar * u["eye_y"]  # the lids follow the eyes up and down
    return np.array([u[name] for name in CONTROLS])


def _frame(u: eyes.Pulls) -> list[Mark]:
    """The skull, the hair and the ears."""
    head = skull.cloud(lowest=120)
    head[:, 1] += mouth.jaw_drop(u) * np.clip((head[:, 1] - 40) / 55, 0, 1)
    hair = (skull.cloud(lowest=0) - (0, 0, -35)) * (1.1, 1.11, 1.08) + (0, 0, -35)
    hair = np.vstack([hair, skull.round_head(np.arange(130, 231, 20, dtype=float), np.full(6, 40.0))])
    right = [(34, -59), (52, -46), (66, -24), (76, -4), (82, 10), (92, 6), (108, 20), (135, 38), (175, 44)]
    left = [(-b, y) for b, y in reversed(right[2:])] + [(-50, -45), (-30, -56), (-6, -61), (16, -65)]
    hairline = skull.round_head(*curve(*left, *right, steps=3).T)
    ear = curve((73, 6, -16), (80, -3, -24), (86, 3, -36), (85, 20, -38), (79, 36, -28), (72, 39, -18), (71, 24, -12))
    hollow = curve((77, 6, -22), (81.5, 4, -30), (81.5, 17, -32), (76, 29, -23))
    return [
        Mark("skull", head, "side"),
        Mark("hair", hair, "hair"),
        *mirrored([Mark("behind", ear * (0.88, 0.9, 1), "side")]),  # joins the far ear to the head
        Mark("hairline", hairline, "hair"),
        *(Mark("strands", stroke(skull.round_head(*curve(*line).T), 2.4), "sheen", 0.45) for line in _STRANDS),
        mark("shading", oval(0, -38, 36, 14), "light", 0.4),
        *mirrored([Mark("ear+", ear, "side"), Mark("ear+", stroke(hollow, 2.6), "shade", 0.8)]),
    ]


def _draw(u: eyes.Pulls) -> list[Mark]:
    return _frame(u) + eyes.eyes(u) + eyes.brows(u) + mouth.nose(u) + mouth.mouth(u) + eyes.glasses()


class Rig(NamedTuple):
    """Every mark, as its layer, colour and span of points; and the points and opacities at rest and per control."""

    marks: list[tuple[str, str, slice]]
    points: Array  # (1 + controls, points × 3)
    opacities: Array  # (1 + controls, marks)

    def posed(self, face: Face) -> tuple[Array, Array]:
        weights = np.concatenate([[1.0], pulls(face)])
        return (weights @ self.points).reshape(-1, 3), np.clip(weights @ self.opacities, 0, 1)


@cache
def rig() -> Rig:
    rest = dict.fromkeys(CONTROLS, 0.0)
    drawings = [_draw(rest), *(_draw(rest | {name: 1.0}) for name in CONTROLS)]
    points = np.array([np.concatenate([m.points.ravel() for m in marks]) for marks in drawings])
    opacities = np.array([[m.opacity for m in marks] for marks in drawings])
    points[1:] -= points[0]
    opacities[1:] -= opacities[0]
    spans = pairwise(np.cumsum([0, *(len(m.points) for m in drawings[0])]).tolist())
    marks = [(m.layer, m.colour, slice(*span)) for m, span in zip(drawings[0], spans, strict=True)]
    return Rig(marks, points, opacities)


def mouth_measures(units: Mapping[str, float]) -> tuple[float, float, float]:
    """The lip gap, aperture and teeth of the mouth as it is drawn, as a Face defines them."""
    lips = mouth.lips(unit_pulls(units))
    top, upper, lower, bottom, upper_teeth, lower_teeth = (line[:, 1] for line in lips)
    x = lips.top[:, 0]
    width, gap = np.gradient(x), lower - upper
    dark = np.clip(lower_teeth, upper, lower) - np.clip(upper_teeth, upper, lower)
    dark = np.where(np.abs(x) > 0.85 * x[-1], gap, dark)  # the teeth stop short of the corners
    area = width @ (bottom - top)
    return float(gap.max() / skull.EYE_SPAN_MM), float(width @ dark / area), float(width @ (gap - dark) / area)
