"""The head for a browser to play: the rig once, then about thirty numbers a frame.

`web/static/head.js` poses and paints them, so that playing costs the device nothing.
"""

from collections.abc import Iterable
from typing import TypedDict

import msgspec
import numpy as np

from eha.puppet import figure
from eha.puppet.looks import SKINS, Look, palette
from eha.puppet.rig import pulls, rig
from eha.puppet.skull import ROUNDING_MM
from eha.records import Face

_STEPS_PER_MM = 20


class Film(TypedDict):
    """Seconds from the first frame, and for each the rotation's rows and then the pulls; None where no face is."""

    times: list[float]
    poses: list[list[float] | None]


def film(faces: Iterable[Face]) -> Film:
    """Faces as the browser's head plays them, ready for JSON."""
    faces = list(faces)
    return {
        "times": [round(face.time_s - faces[0].time_s, 3) for face in faces],
        "poses": [_pose(face) if face.found else None for face in faces],
    }


def _pose(face: Face) -> list[float]:
    return [*map(float, figure.rotation_of(face).ravel().round(3)), *map(float, pulls(face).round(2))]


def rig_json() -> bytes:
    """All that the browser needs to draw any pose. Most of it is zeros, so serve it compressed."""
    return msgspec.json.encode(
        {
            "marks": [(layer, colour, span.start, span.stop) for layer, colour, span in rig().marks],
            "points": np.rint(rig().points * _STEPS_PER_MM).astype(int).tolist(),
            "stepsPerMm": _STEPS_PER_MM,
            "opacities": rig().opacities.round(3).tolist(),
            "body": [(colour, points.round(1).tolist()) for colour, points in figure.BODY.items()],
            "palettes": {skin: {name: f"#{bytes(c).hex()}" for name, c in palette(skin).items()} for skin in SKINS},
            "skin": Look().skin,
            "pivot": figure.PIVOT.tolist(),
            "origin": (figure.PORTRAIT_CENTRE - figure.CENTRE).tolist(),
            "side": figure.PORTRAIT_PX,
            "blur": figure.BLUR_MM,
            "shut": figure.SHUT_MM2,
            "rounding": ROUNDING_MM,
        }
    )
