"""Make a portrait act one unit, by warping it as FACS describes. No data set has many people doing one at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import dist

import cv2
import numpy as np

from eha.face import mesh, pose, units
from eha.face.view import Array, Image
from eha.learn.shipped.units.changes import Change, seeded, warped

_TWIN = dict(units.PAIRS)
_FORWARD = (103, 332, 67, 297, 54, 284, 58, 288)  # with the others, these pin the outline of the face
_CONTROLS = sorted({*_TWIN, *_TWIN.values(), *units.STEADY, *_FORWARD} - {5, 195, 122, 351})
_OPENING = [78, 80, 82, 13, 312, 310, 308, 318, 317, 14, 87, 88]

# Mesh points on the picture's left; their twins move with them.
_INNER_BROW, _MID_BROW, _OUTER_BROW = (107, 55), (66, 65, 105, 52), (63, 53, 70, 46)
_UPPER_LID, _LOWER_LID = (160, 159, 158), (144, 145, 153)
_WINGS, _CHEEK, _CORNER = (98, 129, 49, 198), (50, 101, 205), (61, 78, 57)
_TOP, _UPPER_EDGE, _LOWER_EDGE, _BOTTOM = (0, 37, 40), (13, 82, 80), (14, 87, 88), (17, 84, 91)
_LIP_SIDES, _CHIN, _JAW = (40, 80, 88, 91), (18, 200), (152, 149, 202)

Place = tuple[float, float]  # towards the midline and downwards, in spans of the outer eye corners


@dataclass(frozen=True)
class _Action:
    """How far groups of points move in a clear action, and the creases that it may make, from a point to a point."""

    moves: Mapping[tuple[int, ...], Place]
    creases: tuple[tuple[int, Place, Place], ...] = ()  # a mesh point, and each end's place from it
    opens: bool = False

    def __call__(self, image: Image, points: Array) -> tuple[Image, Array]:
        random = seeded(image)
        span = dist(*points[list(mesh.EYE_CORNERS)])
        axes = span * pose.rotation_of(points).T[:2]
        sides = axes, axes * [[-1], [1]]
        moved = points.copy()
        for group, place in self.moves.items():
            step = np.array(place) * random.uniform(0.6, 1.4, 2)
            for left in group:
                for point, side in zip((left, _TWIN[left]), sides, strict=True):
                    moved[point] += step @ side / (2 if _TWIN[left] == left else 1)
        image = warped(image, points[_CONTROLS], moved[_CONTROLS])
        shade = np.zeros(image.shape[:2], np.float32)
        for left, *ends in self.creases:
            line = np.array(ends) + random.normal(0, 0.016, (2, 2))
            for point, side in zip((left, _TWIN[left]), sides, strict=True):
                stroke = (moved[point] + line @ side)[:, :2].round().astype(np.int32)
                cv2.polylines(shade, [stroke], False, (random.uniform(0, 0.55),), max(1, round(span / 45)))
        if self.opens:
            cv2.fillPoly(shade, [moved[_OPENING, :2].round().astype(np.int32)], (random.uniform(0.6, 0.9),))
        return (image * (1 - cv2.GaussianBlur(shade, (0, 0), span / 70))[..., None]).astype(np.uint8), moved


_FURROW = (107, (0.06, -0.07), (0.055, 0.09))
_FOREHEAD = ((108, (-0.25, 0.02), (0.15, 0)), (108, (-0.25, -0.05), (0.15, -0.07)))
_FOLD = (129, (-0.02, -0.02), (-0.13, 0.2))

ACTIONS: dict[str, Change] = {
    "AU01": _Action({_INNER_BROW: (0.01, -0.06), _MID_BROW: (0.005, -0.025), (9, 8, 108): (0, -0.03)}, _FOREHEAD[:1]),
    "AU02": _Action(
        {_INNER_BROW: (0, -0.055), _MID_BROW: (0, -0.07), _OUTER_BROW: (0, -0.055), (9, 8, 108, 104, 27): (0, -0.028)},
        _FOREHEAD,
    ),
    "AU04": _Action(
        {_INNER_BROW: (0.03, 0.03), _MID_BROW: (0.022, 0.022), _OUTER_BROW: (0.012, 0.008), (9, 108, 27): (0, 0.012)},
        (_FURROW,),
    ),
    "AU05": _Action({_UPPER_LID: (0, -0.028), _LOWER_LID: (0, 0.006), (27,): (0, -0.01)}),
    "AU06": _Action(
        {_CHEEK: (-0.01, -0.04), (23, 230, 119): (0, -0.025), _LOWER_LID: (0, -0.015)},
        ((230, (0.1, -0.02), (-0.12, 0.01)), (33, (-0.03, 0.01), (-0.12, 0.04)), _FOLD),
    ),
    "AU07": _Action({_LOWER_LID: (0.005, -0.022), _UPPER_LID: (0, 0.012), (23, 230): (0.005, -0.015)}),
    "AU09": _Action(
        {_WINGS: (0, -0.04), (101, 206, 4, 2, 164, *_TOP): (0, -0.022), (*_INNER_BROW, 9, 8): (0.01, 0.025)},
        ((193, (0.06, 0.04), (-0.02, 0.05)), (198, (0.06, -0.14), (-0.04, -0.03)), _FOLD),
    ),
    "AU10": _Action({_TOP + _UPPER_EDGE: (0, -0.05), (*_WINGS, 206, 205, 164): (0, -0.022)}, (_FOLD,), opens=True),
    "AU12": _Action(
        {_CORNER: (-0.06, -0.06), _LIP_SIDES: (-0.03, -0.015), (216, 205, 206): (-0.03, -0.035)},
        (_FOLD, (57, (0, -0.08), (-0.01, 0.06))),
    ),
    "AU15": _Action(
        {_CORNER: (-0.005, 0.06), _LIP_SIDES: (0, 0.015), (202,): (0, 0.02)}, ((61, (0, 0), (-0.05, 0.12)),)
    ),
    "AU17": _Action(
        {_CHIN + _BOTTOM: (0, -0.05), _LOWER_EDGE + _UPPER_EDGE: (0, -0.035), _TOP: (0, -0.02), (152,): (0, -0.02)},
        ((18, (0, 0.01), (-0.13, 0.05)),),
    ),
    "AU18": _Action(
        {
            _CORNER: (0.08, 0),
            _LIP_SIDES: (0.04, 0),
            (216, 202, 206): (0.03, 0),
            _TOP: (0, -0.04),
            _UPPER_EDGE: (0, -0.015),
            _BOTTOM: (0, 0.025),
        },
        opens=True,
    ),
    "AU20": _Action({_CORNER: (-0.06, 0.02), _LIP_SIDES: (-0.03, 0), (202, *_BOTTOM): (-0.01, 0.005), _TOP: (0, 0.01)}),
    "AU23": _Action({_TOP: (0, 0.035), _BOTTOM: (0, -0.055), _CORNER: (0.01, 0), (18,): (0, -0.02)}),
    "AU26": _Action({_LOWER_EDGE + _BOTTOM + _CHIN + _JAW: (0, 0.2), (*_CORNER, 172): (0.01, 0.08)}, opens=True),
}
