"""Learn `units.json` from the data folder, and write its card."""

from pathlib import Path

import msgspec
import numpy as np
from scipy.optimize import linear_sum_assignment

from eha.face import mesh, texture, units
from eha.face.view import Array
from eha.learn.progress import counted
from eha.learn.shipped.portraits import resting_meshes
from eha.learn.shipped.units.card import card
from eha.learn.shipped.units.lessons import lessons
from eha.learn.shipped.units.network import train
from eha.learn.shipped.units.priors import MEANINGS, REGIONS, Region
from eha.learn.shipped.units.samples import Samples, measure_all
from eha.learn.workers import Progress, no_progress
from eha.store.files import write_atomically


def rebuild(data: Path, out: Path, progress: Progress = no_progress, seed: int = 0) -> None:
    """Write `units.json` and `units.md` in `out`."""
    samples, template = measure(data, progress)
    save(fit(samples, template, progress, seed), samples, out)


def measure(data: Path, progress: Progress = no_progress) -> tuple[Samples, Array]:
    """The terms of every face that the map is learnt from, and the mean face that they were measured against."""
    with progress("Measuring faces for the action units") as show:
        template = _mean_face(resting_meshes(data))
        return measure_all(data, units.Measurer(template).measure, show), template


def fit(samples: Samples, template: Array, progress: Progress = no_progress, seed: int = 0) -> units.UnitModel:
    """The map that these samples teach."""
    with progress("Learning the action units") as show:
        taught, parts = list(lessons(samples, seed)), []
        for region in counted(REGIONS, show):
            names = [name for name, meaning in MEANINGS.items() if meaning.region is region]
            parts.append(train(taught, names, _seen(region), seed))
    return units.UnitModel(units.VERSION, [(x, y, z) for x, y, z in template.astype(object)], parts)


def save(model: units.UnitModel, samples: Samples, out: Path) -> None:
    """Write the map, with its card beside it."""
    write_atomically(out / "units.json", msgspec.json.encode(model) + b"\n")
    write_atomically(out / "units.md", card(samples).encode())


def _mean_face(meshes: Array) -> Array:
    """Their average, made symmetrical, with the eyes level and at the origin."""
    faces = np.array([points - points.mean(axis=0) for points in meshes], float)
    face = (faces / faces.std(axis=(1, 2), keepdims=True)).mean(axis=0)
    reflection = face * (-1, 1, 1)
    face = (face + reflection[linear_sum_assignment(((face[:, None] - reflection) ** 2).sum(axis=2))[1]]) / 2
    left, right = face[list(mesh.EYE_CORNERS)]
    return np.asarray(((face - (left + right) / 2) / (right - left)[0]).round(4))


def _seen(region: Region) -> Array:
    """Which terms a region's units may use."""
    points = [pair in region.pairs for pair in units.PAIRS]
    cells = np.zeros((texture.CHANNELS, texture.CELLS, texture.CELLS // 2), bool)
    cells[:, region.rows] = True
    return np.flatnonzero(np.r_[points, points, np.ones(units.POSE_TERMS), cells.ravel()])
