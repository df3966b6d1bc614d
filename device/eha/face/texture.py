"""The creases and shading of a face, which the mesh does not see: a frown's furrows, a wrinkled nose, raised cheeks."""

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

KNOTS = 12  # the patch is warped through a square grid of this many places a side
SIDE = 48  # pixels a side: enough for the furrows between the brows, and no more than a face has at 1.5 m
CELLS = 12
CHANNELS = 5  # edges in four directions, and shading
_MIRRORED = np.array([0, 1, 3, 2, 4])  # a mirror swaps the diagonals
_FLOOR = 0.2  # added to brightness before its logarithm, as a share of the mean, so that noise in shadow is no edge


def _pooling() -> Floats:
    """(CELLS, SIDE - 2) overlapping tents, so that a crease slides from one cell to the next without a jump."""
    size = SIDE / CELLS
    tents = np.maximum(0, size - np.abs(np.arange(1.5, SIDE - 1) - (np.arange(CELLS)[:, None] + 0.5) * size))
    return np.asarray(tents / tents.sum(axis=1, keepdims=True), np.float32)


_POOL = _pooling()
_POOL_LEFT = np.ascontiguousarray(_POOL[: CELLS // 2].T)
_POOL_RIGHT = np.ascontiguousarray(_POOL[: CELLS // 2 - 1 : -1].T)


def patch(image: NDArray[np.uint8], knots: Floats) -> Floats:
    """The face seen from the front, in grey. `knots` (KNOTS, KNOTS, 2) says where each part lies in the BGR image."""
    # Four samples a pixel keep a near face's pores and stubble from flickering.
    places = cv2.resize(knots, (2 * SIDE, 2 * SIDE))
    colour = cv2.remap(image, places, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    grey = cv2.resize(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return grey.astype(np.float32)


def describe(grey: Floats, left_share: float) -> Floats:
    """(CHANNELS, CELLS, CELLS / 2): the patch's edges and shading, its halves folded together, cheek to midline.

    `left_share` weighs the picture's left half, so that the side turned away counts for less. Exposure and contrast
    cancel out.
    """
    light = np.log(grey + (_FLOOR * cv2.mean(grey)[0] + 1))
    layers = np.empty((CHANNELS, SIDE - 2, SIDE - 2), np.float32)
    cv2.absdiff(light[1:-1, 2:], light[1:-1, :-2], layers[0])
    cv2.absdiff(light[2:, 1:-1], light[:-2, 1:-1], layers[1])
    cv2.absdiff(light[2:, 2:], light[:-2, :-2], layers[2])
    cv2.absdiff(light[2:, :-2], light[:-2, 2:], layers[3])
    layers[4] = light[1:-1, 1:-1]
    rows = _POOL @ layers
    cells: Floats = rows @ (_POOL_LEFT * left_share) + (rows @ (_POOL_RIGHT * (1 - left_share)))[_MIRRORED]
    # The yardstick is the band from brows to nose, which a beard, a fringe and a moving mouth all leave alone.
    band = cells[:, 2:7, 1:].sum(axis=(1, 2)).tolist()
    contrast = sum(band[:4]) / 100 + 0.01
    cells[4] -= band[4] / 25
    cells *= 1 / contrast
    np.sqrt(cells[:4], out=cells[:4])
    return cells
