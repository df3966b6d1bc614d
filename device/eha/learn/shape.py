"""Learn the reference face that head pose is measured against, from portraits laid out as the London set is."""

from pathlib import Path

import cv2
import numpy as np

from eha.errors import InputError
from eha.face import mesh, pose
from eha.face.view import Array

# The eyes' corners, the ridge of the nose and the temples. The mesh moves the forehead with the brows, and the cheeks
# and the jaw with a smile, so pitch that is taken from those follows the expression.
RIGID = (33, 133, 362, 263, 168, 6, 197, 195, 5, 4, 127, 356, 34, 264)


def _mesh(path: Path) -> Array:
    image = cv2.imread(str(path))
    found = None if image is None else mesh.in_still(np.asarray(image))
    if not found:
        raise InputError(f"{path} shows no face; remove it")
    return found.points


def learn_shape(portraits: Path) -> pose.Shape:
    """The average of the folder's `*_neutral_front.jpg`."""
    meshes = np.array([_mesh(path) for path in sorted(portraits.glob("*_neutral_front.jpg"))], float)
    meshes -= meshes.mean(1, keepdims=True)
    meshes /= np.linalg.norm(np.diff(meshes[:, mesh.EYE_CORNERS], axis=1), axis=2, keepdims=True)
    weights = np.zeros(meshes.shape[1])
    weights[list(RIGID)] = 1 / len(RIGID)
    return pose.Shape(pose.SHAPE_VERSION, meshes.mean(0).round(4).tolist(), weights.round(8).tolist())
