"""Shapes as pixels, with OpenCV."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.puppet.figure import Shape, shapes
from eha.puppet.looks import Look
from eha.records import Face

Image = NDArray[Any]  # BGR bytes; OpenCV's own annotations do not keep the type

_SHIFT = 4  # OpenCV takes corners in sixteenths of a pixel
_ONE = 1 << _SHIFT
_FINEST_PX = 160  # OpenCV thickens each polygon by a pixel, so a narrower face is painted large and then shrunk


def draw(
    face: Face,
    look: Look | None = None,
    *,
    size: tuple[int, int] = (640, 480),
    background: Image | None = None,
    centre: tuple[float, float] | None = None,
    width_px: float | None = None,
) -> NDArray[np.uint8]:
    """A new BGR picture of the head, over `background` or else over a room of `size` (width, height)."""
    image = (room(size) if background is None else background).copy()
    height, width = image.shape[:2]
    width_px = width_px or 0.375 * min(width, height)
    x, y = centre or (width / 2, 0.46 * height)
    zoom = ceil(_FINEST_PX / width_px)
    if zoom == 1:
        _paint(image, shapes(face, look, (x, y), width_px), (0, 0))
        return image
    left, top = max(0, int(x - 1.4 * width_px)), max(0, int(y - 1.2 * width_px))
    part = image[top : max(0, ceil(y + 2.3 * width_px)), left : max(0, ceil(x + 1.4 * width_px))]
    if part.size:
        large = cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
        middle = ((x - left + 0.5) * zoom - 0.5, (y - top + 0.5) * zoom - 0.5)
        _paint(large, shapes(face, look, middle, width_px * zoom), (0, 0))
        part[:] = cv2.resize(large, part.shape[1::-1], interpolation=cv2.INTER_AREA)
    return image


def _paint(image: Image, layer: Iterable[Shape], origin: tuple[float, float], shrink: int = 1) -> None:
    """Paint onto a picture whose first pixel is at `origin`, and whose pixels are `shrink` wide."""
    height, width = image.shape[:2]
    corner, gain = np.array(origin), _ONE / shrink
    for shape in layer:
        points = ((shape.points - corner) * gain).astype(np.int32)
        colour, clips = shape.colour[::-1], bool(shape.inside or shape.shading)
        if shape.opacity == 1 and not clips:
            cv2.fillPoly(image, [points], colour, cv2.LINE_AA, _SHIFT)
            continue
        x, y, w, h = (value >> _SHIFT for value in cv2.boundingRect(points))
        left, top, right, bottom = max(x - 2, 0), max(y - 2, 0), min(x + w + 4, width), min(y + h + 4, height)
        if left >= right or top >= bottom:
            continue
        part, offset = image[top:bottom, left:right], (-left * _ONE, -top * _ONE)
        if clips:
            mask = np.zeros(part.shape[:2], np.uint8)
            cv2.fillPoly(mask, [points], (255,), cv2.LINE_AA, _SHIFT, offset)
            weight = mask * np.float32(shape.opacity / 255)
            tile = _tile(shape, (origin[0] + left, origin[1] + top), right - left, bottom - top)
            part[:] = cv2.blendLinear(tile, part, weight, 1 - weight)
        else:
            over = part.copy()
            cv2.fillPoly(over, [points], colour, cv2.LINE_AA, _SHIFT, offset)
            cv2.addWeighted(over, shape.opacity, part, 1 - shape.opacity, 0, dst=part)


def _tile(shape: Shape, origin: tuple[float, float], width: int, height: int) -> Image:
    """What shows through a shape. Shading is to be blurred anyway, so it is painted small."""
    shrink = max(1, int(shape.blur / 1.4))
    tile: Image = np.empty((ceil(height / shrink), ceil(width / shrink), 3), np.uint8)
    cv2.rectangle(tile, (0, 0), tile.shape[1::-1], shape.colour[::-1], cv2.FILLED)
    if shape.shading:
        _paint(tile, shape.shading, (origin[0] + (shrink - 1) / 2, origin[1] + (shrink - 1) / 2), shrink)
        tile = cv2.GaussianBlur(tile, (0, 0), shape.blur / shrink)
        tile = cv2.resize(tile, None, fx=shrink, fy=shrink)[:height, :width]
    _paint(tile, shape.inside, origin)
    return tile


@lru_cache(maxsize=4)
def room(size: tuple[int, int] = (640, 480)) -> NDArray[np.uint8]:
    """A quiet room, always the same, with corners and grain enough to tell the camera's motion by. Read-only."""
    random = np.random.default_rng(0)
    image: Image = np.full((480, 640, 3), (208, 220, 226), np.uint8)

    def box(x: int, y: int, w: int, h: int, colour: tuple[int, ...]) -> None:
        cv2.rectangle(image, (x, y), (x + w, y + h), colour, cv2.FILLED)

    box(0, 390, 640, 90, (176, 192, 200))
    box(0, 386, 640, 7, (232, 238, 240))
    box(28, 50, 138, 190, (240, 244, 244))
    for x in (36, 101):
        for y in (58, 149):
            box(x, y, 57, 83, (232, 212, 184))
    books = ((150, 132, 108), (120, 140, 190), (132, 164, 140), (140, 186, 208), (164, 140, 156))
    for shelf in (120, 215, 310):
        box(478, shelf, 150, 7, (104, 134, 164))
        for x in range(486, 612, 16):
            tall = int(random.integers(36, 62))
            box(x, shelf - tall - 1, 13, tall, books[random.integers(len(books))])
    grain = cv2.resize(random.normal(0, 2.5, (96, 128)), (640, 480), interpolation=cv2.INTER_CUBIC)
    image = np.clip(cv2.GaussianBlur(image, (0, 0), 1.0) + grain[..., None], 0, 255).astype(np.uint8)
    sized = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
    sized.flags.writeable = False
    return sized
