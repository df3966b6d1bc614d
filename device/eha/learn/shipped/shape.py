"""Learn the reference face that head pose is measured against, from the London portraits."""

from pathlib import Path

import msgspec
import numpy as np

from eha.face import mesh, pose
from eha.face.view import Array
from eha.learn.shipped.portraits import resting_meshes
from eha.learn.workers import Progress, no_progress
from eha.store.files import write_atomically

# The eyes' corners, the ridge of the nose and the temples. The mesh moves the forehead with the brows, and the cheeks
# and the jaw with a smile, so pitch that is taken from those follows the expression.
RIGID = (33, 133, 362, 263, 168, 6, 197, 195, 5, 4, 127, 356, 34, 264)
CARD = """\
# Shape: the reference face

Head pose is the rotation of this face that best fits a partner's mesh.

**Learnt:** `points`, the mean of the meshes of the 77 neutral, front-view portraits of the Face Research Lab London Set
(DeBruine and Jones, 2017; CC BY 4.0), each scaled so that the outer eye corners are 1 apart. A pose of zero is
therefore how those adults faced the camera. No child is among them, and a partner's own resting pitch differs from zero
by a few degrees.

**Chosen, not learnt:** `weights`, which are equal over 14 vertices (the eyes' corners, the ridge of the nose and the
temples) and zero elsewhere. Of eight sets that were compared, this one's pitch followed raised brows and smiles least.
A held smile still moves it by about 1° on those portraits.
"""


def rebuild(data: Path, out: Path, progress: Progress = no_progress) -> None:
    """Write `shape.json` and its card in `out`."""
    with progress("Learning the reference face"):
        shape = _average(resting_meshes(data).astype(float))
    write_atomically(out / pose.SHAPE_FILE, msgspec.json.encode(shape) + b"\n")
    write_atomically(out / "shape.md", CARD.encode())


def _average(meshes: Array) -> pose.Shape:
    meshes -= meshes.mean(1, keepdims=True)
    meshes /= np.linalg.norm(np.diff(meshes[:, mesh.EYE_CORNERS], axis=1), axis=2, keepdims=True)
    weights = np.zeros(meshes.shape[1])
    weights[list(RIGID)] = 1 / len(RIGID)
    return pose.Shape(pose.SHAPE_VERSION, meshes.mean(0).round(4).tolist(), weights.round(8).tolist())
