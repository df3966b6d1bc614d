"""The creases and shading of a face, which the mesh does not see: a frown's furrows, a wrinkled nose, raised cheeks."""

import cv2
import numpy as np

from eha.face.view import Array, Image

KNOTS = 12  # the patch is warped through a square grid of this many places a side
SIDE = 48  # pixels a side: enough for the furrows between the brows, and no more than a face has at 1.5 m
CELLS = 12
CHANNELS = 9  # edges in four directions, creases in the same four, and shading
TERMS = CHANNELS * CELLS * CELLS // 2
_MIRRORED = np.array([0, 1, 3, 2, 4, 5, 7, 6, 8])  # a mirror swaps the diagonals
_BEFORE, _HERE, _AFTER = slice(None, -2), slice(1, -1), slice(2, None)
_NEIGHBOURS = (
    ((_HERE, _BEFORE), (_HERE, _AFTER)),
    ((_BEFORE, _HERE), (_AFTER, _HERE)),
    ((_BEFORE, _BEFORE), (_AFTER, _AFTER)),
    ((_BEFORE, _AFTER), (_AFTER, _BEFORE)),
)
_FLOOR = 0.2  # added to brightness before its logarithm, as a share of the mean, so that noise in shadow is no edge
_MIDDLE = np.s_[2:7, 1:]  # the cells from brows to nose, which a beard and a moving mouth leave alone
_SMOOTH = 0.3


def _pooling() -> Array:
    """(CELLS, SIDE - 2) overlapping tents, so that a crease slides from one cell to the next without a jump."""
    size = SIDE / CELLS
    tents = np.maximum(0, size - np.abs(np.arange(1.5, SIDE - 1) - (np.arange(CELLS)[:, None] + 0.5) * size))
    return np.asarray(tents / tents.sum(axis=1, keepdims=True), np.float32)


_POOL = _pooling()
_POOL_HALVES = np.ascontiguousarray(np.r_[_POOL[: CELLS // 2], _POOL[: CELLS // 2 - 1 : -1]].T)  # each cheek to midline


def patch(image: Image, knots: Array) -> Array:
    """The face seen from the front, in grey. `knots` (KNOTS, KNOTS, 2) says where each part lies in the BGR image."""
    # Four samples a pixel keep a near face's pores and stubble from flickering.
    places = cv2.resize(knots, (2 * SIDE, 2 * SIDE))
    colour = cv2.remap(image, places, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    grey = cv2.resize(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return np.asarray(grey, np.float32)


def describe(grey: Array, left_share: float) -> Array:
    """(CHANNELS, CELLS, CELLS / 2): the patch's edges and shading, its halves folded together, cheek to midline.

    `left_share` weighs the picture's left half, so that the side turned away counts for less. Exposure and contrast
    cancel out.
    """
    light = np.log(grey + (_FLOOR * cv2.mean(grey)[0] + 1))
    layers = np.empty((CHANNELS, SIDE - 2, SIDE - 2), np.float32)
    for direction, (one, other) in enumerate(_NEIGHBOURS):
        cv2.absdiff(light[one], light[other], layers[direction])
        cv2.add(light[one], light[other], layers[4 + direction])
    layers[8] = light[_HERE, _HERE]
    creases = layers[4:8]  # a line that is darker than both its sides
    creases -= 2 * layers[8]
    np.maximum(creases, 0, out=creases)
    halves = _POOL @ (layers.reshape(-1, SIDE - 2) @ _POOL_HALVES).reshape(CHANNELS, SIDE - 2, CELLS)
    cells: Array = halves[..., : CELLS // 2] * left_share + halves[_MIRRORED, :, CELLS // 2 :] * (1 - left_share)

    # Each cell is judged against its own contrast, and a smooth one against the face's, which keeps it smooth.
    lines, shading = cells[:8], cells[8]
    local = lines.sum(axis=0)
    contrast = cv2.mean(local[_MIDDLE])[0] + 0.05
    lines /= local + _SMOOTH * contrast
    np.sqrt(lines, out=lines)
    shading -= cv2.mean(shading[_MIDDLE])[0]
    shading /= contrast
    return cells
