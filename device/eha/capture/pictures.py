"""Still pictures, and the size at which any picture is read."""

from math import ceil
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.errors import InputError
from eha.quiet import quiet
from eha.store.reading import open_input

MAX_SIDE_PX = 1280  # the face models see 192 pixels, so more costs time and adds only aliasing


def shrink(image: NDArray[np.uint8], pixel_aspect: float = 1.0) -> NDArray[np.uint8]:
    """The picture with square pixels, divided by the smallest whole number that brings it within MAX_SIDE_PX."""
    height, width = image.shape[:2]
    factor = ceil(max(width, height) / MAX_SIDE_PX)
    size = (max(1, round(width * pixel_aspect / factor)), max(1, round(height / factor)))
    # Averaging by halves and then interpolating is as clean as averaging by thirds, in less than half the time.
    while min(image.shape[1] / size[0], image.shape[0] / size[1]) >= 2:
        image = cast("NDArray[np.uint8]", cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return image if size == image.shape[1::-1] else cast("NDArray[np.uint8]", cv2.resize(image, size))


def read_picture(path: Path) -> NDArray[np.uint8]:
    """An upright BGR picture, turned as its EXIF orientation says."""
    with open_input(path) as file:
        content = np.frombuffer(file.read(), np.uint8)
    try:
        with quiet():  # libpng and libjpeg print warnings about files that they read well
            image = cv2.imdecode(content, cv2.IMREAD_COLOR)
    except cv2.error as error:
        raise InputError(f"{path} is too large or too damaged to decode; save it again, smaller") from error
    if image is None:
        raise InputError(f"{path} is truncated or not a picture; copy it again, or save it as JPEG or PNG")
    return shrink(cast("NDArray[np.uint8]", image))
