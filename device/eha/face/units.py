"""Action units, as a learnt map of the levelled mesh and the skin's texture."""

from math import hypot
from pathlib import Path

import cv2
import msgspec
import numpy as np

from eha.face import texture
from eha.face.view import Array, Image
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
STEADY = (33, 263, 133, 362, 168, 6, 197, 195, 5, 127, 356, 234, 454, 93, 323, 143, 372, 116, 345, 10, 21, 251, 122,
          351)  # fmt: skip
# The patch follows these, and not the brows or lids, so that their movement shows in it.
_GUIDES = (*STEADY, 2, 98, 327, 61, 291, 0, 17, 152, 172, 397, 149, 378, 54, 284)
_PATCH_BOX = (-0.66, -0.56, 0.66, 1.12)  # left, top, right, bottom of the patch on the template
POSE_TERMS = 4
SHAPE_TERMS = 2 * len(PAIRS) + POSE_TERMS
POSE = slice(SHAPE_TERMS - POSE_TERMS, SHAPE_TERMS)
TERMS = SHAPE_TERMS + texture.TERMS
_STRETCH_FROM = 2.5  # a jaw that drops further than this is stretching the mouth
_FLIP = np.array([[-1], [1]], np.float32)


class Part(msgspec.Struct, frozen=True):
    """The network for one region of the face. Each row of weights ends with its constant."""

    terms: list[int]  # those that it looks at
    straight: int  # this many hidden values pass as they are, and the rest are cut off at 0
    hidden: list[list[float]]
    units: dict[str, list[float]]  # over the hidden values


class UnitModel(msgspec.Struct, frozen=True):
    """`models/units.json`."""

    version: int
    template: list[tuple[float, float, float]]  # the mean face: x right, y down, the outer eye corners 1 apart
    parts: list[Part]


def load(path: Path) -> UnitModel:
    """The stored map."""
    return read_json(path, UnitModel, VERSION, "reinstall eha")


class Measurer:
    """Takes the head's rotation, size and proportions out of a mesh, and measures what is left."""

    def __init__(self, template: Array) -> None:
        steady = np.c_[template[list(STEADY)], np.ones(len(STEADY))]
        knots = _spline(template[list(_GUIDES), :2])
        left, right = np.array(PAIRS).T
        self._points = np.r_[_GUIDES, left, right]
        self._fit = np.linalg.pinv(steady).astype(np.float32)
        self._knots = knots.astype(np.float32)

    def measure(self, image: Image, mesh: Array) -> Array:
        """One face's terms: shape, pose, then texture. `mesh` is (468, 3), in the pixels of the BGR `image`."""
        points = mesh.take(self._points, axis=0)
        placing = self._fit @ points[: len(STEADY)]  # template to image: three axes, then the origin
        (ax, ay, az), (bx, by, bz) = placing[:2].tolist()
        span = hypot(ax, ay, az) + 1e-6
        turn, dip = az / span, bz / (hypot(bx, by, bz) + 1e-6)  # sines of yaw and pitch
        level = cv2.invert(placing[:3])[1].T[:2] @ (points[len(_GUIDES) :] - placing[3]).T
        left_share = min(max(0.5 + 0.6 * turn, 0.1), 0.9)  # the nearer side is the better seen
        shape = level[:, : len(PAIRS)] * left_share + level[:, len(PAIRS) :] * (_FLIP * (1 - left_share))
        knots = (self._knots @ points[: len(_GUIDES), :2]).reshape(texture.KNOTS, texture.KNOTS, 2)
        skin = texture.describe(texture.patch(image, knots), left_share)
        pose = (dip, dip * dip, turn * turn, abs(turn))
        return np.concatenate((shape.ravel(), pose, skin.ravel()), dtype=np.float32)


class UnitMap:
    """Turns a face's terms into the intensity of each unit."""

    def __init__(self, model: UnitModel) -> None:
        self._names = [name for part in model.parts for name in part.units]
        size = sum(len(part.hidden) for part in model.parts)
        # The parts run as one network. Its last hidden value is held at 1, and carries the units' constants.
        self._inner = np.zeros((size + 1, TERMS), np.float32)
        self._bias, self._floor = np.ones(size + 1, np.float32), np.zeros(size + 1, np.float32)
        self._outer = np.zeros((len(self._names), size + 1), np.float32)
        start = 0
        for part in model.parts:
            hidden, rows = np.array(part.hidden), slice(start, start + len(part.hidden))
            self._inner[rows, part.terms], self._bias[rows] = hidden[:, :-1], hidden[:, -1]
            self._floor[start : start + part.straight] = -np.inf
            for name, weights in part.units.items():
                self._outer[self._names.index(name), np.r_[rows, size]] = weights
            start = rows.stop

    def intensities(self, terms: Array) -> dict[str, float]:
        """Each unit, where 0 is the average resting face and 3 a clear posed action."""
        values = self._outer @ np.maximum(self._inner @ terms + self._bias, self._floor)
        units = dict(zip(self._names, values.tolist(), strict=True))
        units["AU27"] = max(0.0, 1.5 * (units["AU26"] - _STRETCH_FROM))
        return {name: min(units[name], FULL_INTENSITY) for name in UNITS}


def _spline(guides: Array) -> Array:
    """(KNOTS², guides) weights that place the patch's grid among the guides: a smoothed thin-plate spline."""
    left, top, right, bottom = _PATCH_BOX
    across, down = np.meshgrid(np.linspace(left, right, texture.KNOTS), np.linspace(top, bottom, texture.KNOTS))

    def basis(places: Array) -> Array:
        squared = ((places[:, None] - guides) ** 2).sum(axis=2)
        return np.asarray(np.c_[squared * np.log(squared + 1e-9), np.ones(len(places)), places], np.float64)

    count = len(guides)
    system = np.zeros((count + 3, count + 3))
    system[:count] = basis(guides) + 0.02 * np.eye(count, count + 3)
    system[count:, :count] = system[:count, count:].T
    return np.asarray(basis(np.c_[across.ravel(), down.ravel()]) @ np.linalg.inv(system)[:, :count])
