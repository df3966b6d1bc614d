"""Still pictures, and the size at which any picture is read."""

from math import ceil
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.capture.container import jpeg_side_px
from eha.errors import InputError
from eha.quiet import quiet
from eha.store.reading import open_input

MAX_SIDE_PX = 1280  # the face models see 192 pixels, so more costs time and adds only aliasing
# A JPEG can be decoded at a fraction of its size, which for a phone's photograph takes a third of the time.
_REDUCED = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}


def shrink(image: NDArray[np.uint8], pixel_aspect: float = 1.0) -> NDArray[np.uint8]:
    """The picture with square pixels, divided by the smallest whole number that brings it within MAX_SIDE_PX."""
    return _divided(image, ceil(max(image.shape[:2]) / MAX_SIDE_PX), pixel_aspect)


def read_picture(path: Path) -> NDArray[np.uint8]:
    """An upright BGR picture, turned as its EXIF orientation says, and shrunk."""
    with open_input(path) as file:
        content = file.read()
    factor = ceil(jpeg_side_px(content) / MAX_SIDE_PX)
    reduction = next((each for each in _REDUCED if each <= factor), 1)
    try:
        with quiet():  # libpng and libjpeg print warnings about files that they read well
            decoded = cv2.imdecode(np.frombuffer(content, np.uint8), _REDUCED.get(reduction, cv2.IMREAD_COLOR))
    except cv2.error as error:
        raise InputError(f"{path} is too large or too damaged to decode; save it again, smaller") from error
    if decoded is None:
        raise InputError(f"{path} is truncated or not a picture; copy it again, or save it as JPEG or PNG")
    image = cast("NDArray[np.uint8]", decoded)
    return shrink(image) if reduction == 1 else _divided(image, factor / reduction)


def _divided(image: NDArray[np.uint8], factor: float, pixel_aspect: float = 1.0) -> NDArray[np.uint8]:
    height, width = image.shape[:2]
    size = (max(1, round(width * pixel_aspect / factor)), max(1, round(height / factor)))
    # Averaging by halves and then interpolating is as clean as averaging by thirds, in less than half the time.
    while min(image.shape[1] / size[0], image.shape[0] / size[1]) >= 2:
        image = cast("NDArray[np.uint8]", cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return image if size == image.shape[1::-1] else cast("NDArray[np.uint8]", cv2.resize(image, size))
