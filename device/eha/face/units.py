"""Action units, as a learnt linear map of the levelled mesh and the skin's texture."""

from dataclasses import dataclass
from math import hypot
from pathlib import Path

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from eha.face import texture
from eha.face.texture import Floats
from eha.records import FULL_INTENSITY, UNITS
from eha.store.files import read_json

VERSION = 1

# Mesh points as (picture's left, picture's right); one on the midline is its own twin.
BROWS = ((70, 300), (63, 293), (105, 334), (66, 296), (107, 336), (46, 276), (53, 283), (52, 282), (65, 295), (55, 285),
         (9, 9), (8, 8), (108, 337), (104, 333), (193, 417))  # fmt: skip
EYES = ((33, 263), (133, 362), (160, 387), (159, 386), (158, 385), (144, 373), (145, 374), (153, 380), (27, 257),
        (23, 253), (230, 450), (119, 348))  # fmt: skip
NOSE = ((168, 168), (197, 197), (4, 4), (2, 2), (98, 327), (129, 358), (49, 279), (198, 420), (50, 280), (101, 330),
        (205, 425), (206, 426))  # fmt: skip
MOUTH = ((61, 291), (78, 308), (40, 270), (37, 267), (0, 0), (91, 321), (84, 314), (17, 17), (80, 310), (82, 312),
         (13, 13), (88, 318), (87, 317), (14, 14), (57, 287), (216, 436), (164, 164), (18, 18), (200, 200), (152, 152),
         (202, 422), (149, 378), (172, 397))  # fmt: skip
PAIRS = BROWS + EYES + NOSE + MOUTH
# Points that expression barely moves: eye corners, the bridge of the nose, temples and cheekbones.
STEADY = (
    33,
    263,
    133,
    362,
    168,
    6,
    197,
    195,
    5,
    127,
    356,
    234,
    454,
    93,
    323,
    143,
    372,
    116,
    345,
    10,
    21,
    251,
    122,
    351,
)
# The patch follows these, and not the brows or lids, so that their movement shows in it.
_GUIDES = (*STEADY, 2, 98, 327, 61, 291, 0, 17, 152, 172, 397, 149, 378, 54, 284)
_PATCH_BOX = (-0.66, -0.56, 0.66, 1.12)  # left, top, right, bottom of the patch on the template
POSE_TERMS = 4
SHAPE_TERMS = 2 * len(PAIRS) + POSE_TERMS
# Between these spans of the outer eye corners the texture fades out. A face 30 pixels wide has a span of 19.
_FADE_PX = (16.0, 28.0)
_STRETCH_FROM = 2.5  # a jaw that drops further than this is stretching the mouth
_FLIP = np.array([[-1], [1]], np.float32)


class UnitModel(msgspec.Struct, frozen=True):
    """`models/units.json`. Each unit's weights end with its constant term."""

    version: int
    template: list[tuple[float, float, float]]  # the mean face: x right, y down, the outer eye corners 1 apart
    near: dict[str, list[float]]  # over shape, pose and texture
    far: dict[str, list[float]]  # over shape and pose alone


def load(path: Path) -> UnitModel:
    """The stored map."""
    return read_json(path, UnitModel, VERSION, "reinstall eha")


@dataclass(frozen=True, slots=True)
class Measures:
    """What the map reads from one face."""

    terms: Floats  # SHAPE_TERMS of shape and pose, then the texture's
    span_px: float  # between the outer eye corners, were the face seen from the front


class Measurer:
    """Takes the head's rotation, size and proportions out of a mesh, and measures what is left."""

    def __init__(self, template: Floats) -> None:
        steady = np.c_[template[list(STEADY)], np.ones(len(STEADY))]
        knots = _spline(template[list(_GUIDES), :2])
        left, right = np.array(PAIRS).T
        self._points = np.r_[_GUIDES, left, right]
        self._fit = np.linalg.pinv(steady).astype(np.float32)
        self._knots = knots.astype(np.float32)
        self._rest = np.ascontiguousarray(template[left, :2].T)

    def measure(self, image: NDArray[np.uint8], mesh: Floats) -> Measures:
        """Measure one face; `mesh` is (468, 3), in the pixels of the BGR `image`."""
        points = mesh.take(self._points, axis=0)
        placing = self._fit @ points[: len(STEADY)]  # template to image: three axes, then the origin
        (ax, ay, az), (bx, by, bz) = placing[:2].tolist()
        span = hypot(ax, ay, az) + 1e-6
        turn, dip = az / span, bz / (hypot(bx, by, bz) + 1e-6)  # sines of yaw and pitch
        level = cv2.invert(placing[:3])[1].T[:2] @ (points[len(_GUIDES) :] - placing[3]).T
        left_share = min(max(0.5 + 0.6 * turn, 0.1), 0.9)  # the nearer side is the better seen
        shape = level[:, : len(PAIRS)] * left_share + level[:, len(PAIRS) :] * (_FLIP * (1 - left_share)) - self._rest
        knots = (self._knots @ points[: len(_GUIDES), :2]).reshape(texture.KNOTS, texture.KNOTS, 2)
        skin = texture.describe(texture.patch(image, knots), left_share)
        pose = (dip, dip * dip, turn * turn, abs(turn))
        return Measures(np.concatenate((shape.ravel(), pose, skin.ravel()), dtype=np.float32), span)


class UnitMap:
    """Turns measures into the intensity of each unit."""

    def __init__(self, model: UnitModel) -> None:
        self._names = tuple(model.near)
        near = np.array(list(model.near.values()), np.float32)
        far = np.array([model.far[name] for name in self._names], np.float32)
        self._near, self._near_rest = near[:, :-1].copy(), near[:, -1].copy()
        self._far, self._far_rest = far[:, :-1].copy(), far[:, -1].copy()

    def intensities(self, measures: Measures) -> dict[str, float]:
        """Each unit, where 0 is the average resting face and 3 a clear posed action."""
        values = self._near @ measures.terms + self._near_rest
        faded = min((_FADE_PX[1] - measures.span_px) / (_FADE_PX[1] - _FADE_PX[0]), 1.0)
        if faded > 0:
            values += faded * (self._far @ measures.terms[:SHAPE_TERMS] + self._far_rest - values)
        units = dict(zip(self._names, values.tolist(), strict=True))
        units["AU27"] = max(0.0, 1.5 * (units["AU26"] - _STRETCH_FROM))
        return {name: min(units[name], FULL_INTENSITY) for name in UNITS}


def _spline(guides: Floats) -> NDArray[np.float64]:
    """(KNOTS², guides) weights that place the patch's grid among the guides: a smoothed thin-plate spline."""
    left, top, right, bottom = _PATCH_BOX
    across, down = np.meshgrid(np.linspace(left, right, texture.KNOTS), np.linspace(top, bottom, texture.KNOTS))

    def basis(places: NDArray[np.floating]) -> NDArray[np.float64]:
        squared = ((places[:, None] - guides) ** 2).sum(axis=2)
        return np.asarray(np.c_[squared * np.log(squared + 1e-9), np.ones(len(places)), places], np.float64)

    count = len(guides)
    system = np.zeros((count + 3, count + 3))
    system[:count] = basis(guides) + 0.02 * np.eye(count, count + 3)
    system[count:, :count] = system[:count, count:].T
    return basis(np.c_[across.ravel(), down.ravel()]) @ np.linalg.inv(system)[:, :count]
