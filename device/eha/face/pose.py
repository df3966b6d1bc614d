"""Head pose from the mesh: the rotation of a reference face that fits it best."""

from functools import cache
from math import asin, atan2, degrees

import msgspec
import numpy as np

from eha.face.view import Array
from eha.store import files, paths

SHAPE_FILE = "shape.json"
SHAPE_VERSION = 1


class Shape(msgspec.Struct):
    """The average resting face, looking at the camera, and how far each vertex counts towards pose."""

    version: int
    points: list[tuple[float, float, float]]
    weights: list[float]


@cache
def reference() -> tuple[Array, Array]:
    """The shipped shape's (468, 3) points, with the outer eye corners 1 apart, and its (468,) weights."""
    shape = files.read_json(paths.shipped("models") / SHAPE_FILE, Shape, SHAPE_VERSION, "reinstall eha")
    return np.array(shape.points), np.array(shape.weights)


def align(shape: Array, points: Array, weights: Array) -> tuple[Array, float]:
    """The rotation and scale that take `shape` closest to `points`. The weights sum to 1."""
    centred = shape - weights @ shape
    left, spread, right = np.linalg.svd(points.T @ (centred * weights[:, None]))
    if np.linalg.det(left @ right) < 0:
        left[:, 2] *= -1
    return left @ right, float(spread.sum() / (weights @ (centred**2).sum(1)))


def rotation_of(points: Array) -> Array:
    """The 3×3 rotation from the head's axes to the camera's (right, down, away), for a (468, 3) mesh."""
    shape, weights = reference()
    return align(shape, points, weights)[0]


def of_head(points: Array) -> Array:
    return rotation_of(points)


def angles_deg(rotation: Array) -> tuple[float, float, float]:
    """Pitch, yaw and roll as OpenFace defines them: the rotation is Rx · Ry · Rz."""
    (xx, xy, xz), (_, _, yz), (_, _, zz) = rotation.tolist()
    return degrees(atan2(-yz, zz)), degrees(asin(max(-1.0, min(1.0, xz)))), degrees(atan2(-xy, xx))
