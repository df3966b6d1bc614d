"""Head pose from the mesh: the rotation of a reference face that fits it best."""

from functools import cache
from math import asin, atan2, degrees

import cv2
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


@cache
def _rigid() -> tuple[Array, Array]:
    """The vertices that count, and their weighted places about their own centre."""
    shape, weights = reference()
    vertices = np.flatnonzero(weights)
    return vertices, ((shape - weights @ shape) * weights[:, None])[vertices]


def rotation_of(points: Array) -> Array:
    """The 3×3 rotation from the head's axes to the camera's (right, down, away), for a (468, 3) mesh."""
    vertices, places = _rigid()
    _, left, right = cv2.SVDecomp(points.take(vertices, axis=0).T @ places)
    if cv2.determinant(left) * cv2.determinant(right) < 0:  # the best fit is a mirror image
        left[:, 2] = -left[:, 2]
    return np.asarray(left @ right)


def angles_deg(rotation: Array) -> tuple[float, float, float]:
    """Pitch, yaw and roll as OpenFace defines them: the rotation is Rx · Ry · Rz."""
    xx, xy, xz, _, _, yz, _, _, zz = rotation.ravel().tolist()
    return degrees(atan2(-yz, zz)), degrees(asin(max(-1.0, min(1.0, xz)))), degrees(atan2(-xy, xx))
