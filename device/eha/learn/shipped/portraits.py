"""The resting faces that the reference face and the units' mean face are both averaged from."""

from pathlib import Path

import numpy as np

from eha.capture.pictures import read_picture
from eha.errors import InputError
from eha.face import mesh
from eha.face.view import Array

_RESTING = "*_neutral_front.jpg"


def resting_meshes(data: Path) -> Array:
    """(portraits, 468, 3): the mesh of each of the London set's front views at rest."""
    folder, meshes = data / "faces-london", []
    for path in sorted(folder.glob(_RESTING)):
        if not (found := mesh.in_still(read_picture(path))):
            raise InputError(f"{path} shows no face; remove it")
        meshes.append(found.points)
    if not meshes:
        raise InputError(f"{folder} holds no face named {_RESTING}; give the folder that holds the sets")
    return np.array(meshes)
