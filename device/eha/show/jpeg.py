"""A small picture for a person to look at."""

import cv2
import numpy as np
from numpy.typing import NDArray

_QUALITY = 70


def jpeg(image: NDArray[np.uint8], longest_px: int = 320) -> bytes:
    """The picture as a JPEG, no longer than that."""
    scale = longest_px / max(image.shape[:2])
    small = cv2.resize(image, None, fx=scale, fy=scale) if scale < 1 else image
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
