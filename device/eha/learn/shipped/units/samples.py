"""Measure the faces that the action units are learnt from and scored on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

import cv2

from eha.capture.pictures import read_picture
from eha.capture.video import Video
from eha.face import mesh
from eha.face.view import Array, Image
from eha.learn.shipped.units.acting import ACTIONS
from eha.learn.shipped.units.changes import CHANGES, Change, changed
from eha.learn.workers import Show, run_all
from eha.store.table import Table

TRAITS = ("race", "age", "gender")
Measure = Callable[[Image, Array], Array]  # a picture and its mesh, to the face's terms
_CALM = 0.1  # the most smile and open jaw, by the teacher, on a face that is taken to be at rest
_BATCH = 20  # files for a worker at a time


@dataclass(frozen=True)
class Sample:
    """The terms of one still, or of one clip's frames. `frames` is empty where no face was found."""

    file: str
    person: str
    label: str
    traits: Mapping[str, str]  # whichever of view, race, age and gender the set gives
    teacher: Mapping[str, float] = field(default_factory=dict)  # blendshapes, left and right averaged
    frames: list[Array] = field(default_factory=list)
    changes: Mapping[str, Array] = field(default_factory=dict)  # the same still, after each change
    acted: Mapping[str, Array] = field(default_factory=dict)  # and warped into each action

    @property
    def calm(self) -> bool:
        """Whether there is a face, and the teacher finds its mouth at rest."""
        return bool(self.frames and self.teacher) and max(self.teacher["mouthSmile"], self.teacher["jawOpen"]) < _CALM


@dataclass(frozen=True)
class Samples:
    """The five sets."""

    london: list[Sample]
    fairface: list[Sample]
    ferplus: list[Sample]
    webcam: list[Sample]
    javanese: list[Sample]

    def without(self, left_out: Callable[[Sample], bool]) -> "Samples":
        """The rest, for a map that is to be scored on those left out."""
        return Samples(*([sample for sample in each if not left_out(sample)] for each in vars(self).values()))


@dataclass(frozen=True)
class _Set:
    """Where a set is, and how it is measured. Changes and actions are dealt out to its stills in turn."""

    table: str
    changes: int = 0  # a still
    actions: int = 0  # a still at rest
    every: int = 0  # frames, in a set of clips


_SETS = (
    _Set("faces-london/labels.csv", changes=4, actions=7),  # front views get every change
    _Set("faces-fairface/people.csv", changes=1, actions=1),
    _Set("emotions-ferplus/labels.csv", changes=2),
    _Set("displays-webcam/labels.csv", every=1),
    _Set("emotions-javanese/labels.csv", every=4),
)


def measure_all(data: Path, measure: Measure, show: Show) -> Samples:
    """Every set in the data folder that the units use."""
    jobs = []
    for each in _SETS:
        listed = list(enumerate(_listed(data / each.table)))
        jobs += [(each, listed[start : start + _BATCH]) for start in range(0, len(listed), _BATCH)]
    sizes = [len(listed) * (12 if each.every else 1 + each.changes + each.actions) for each, listed in jobs]
    done: dict[_Set, list[Sample]] = {each: [] for each in _SETS}
    for (each, _), samples in zip(jobs, run_all(partial(_batch, data, measure), jobs, sizes, show), strict=True):
        done[each] += samples
    return Samples(*done.values())


def _listed(table: Path) -> list[Sample]:
    teacher = _teacher(table.with_name("blendshapes.csv"))
    return [
        Sample(
            file := row.text("file"),
            row.text("person") or file,
            row.text("label"),
            {name: row.text(name) for name in ("view", *TRAITS)},
            teacher.get(file, {}),
        )
        for row in Table(table, ["file"])
        if "profile" not in row.text("view")
    ]


def _teacher(path: Path) -> dict[str, dict[str, float]]:
    if not path.exists():
        return {}
    import pandas as pd

    sides = pd.read_csv(path, index_col="file").T
    both = sides.groupby(sides.index.str.replace(r"(Left|Right)$", "", regex=True)).mean()
    return dict(both.to_dict())


def _batch(data: Path, measure: Measure, job: tuple[_Set, list[tuple[int, Sample]]], show: Show) -> list[Sample]:
    cv2.setNumThreads(1)
    each, listed = job
    folder = (data / each.table).parent
    if each.every:
        return [replace(clip, frames=_frames(folder / clip.file, each.every, measure)) for _, clip in listed]
    return [_still(read_picture(folder / still.file), still, each, turn, measure) for turn, still in listed]


def _still(image: Image, sample: Sample, each: _Set, turn: int, measure: Measure) -> Sample:
    if not (found := mesh.in_still(image)):
        return sample
    sample = replace(sample, frames=[measure(image, found.points)])

    def dealt(changes: Mapping[str, Change], count: int) -> dict[str, Array]:
        names = [list(changes)[(turn * count + offset) % len(changes)] for offset in range(count)]
        return {name: measure(*shot) for name in names if (shot := changed(changes[name], image, found.points))}

    changes = len(CHANGES) if sample.traits["view"] == "front" else each.changes
    at_rest = sample.label == "none" if sample.label else sample.calm
    return replace(sample, changes=dealt(CHANGES, changes), acted=dealt(ACTIONS, each.actions * at_rest))


def _frames(path: Path, every: int, measure: Measure) -> list[Array]:
    frames, found = [], None
    for frame in islice(Video(path), 0, None, every):
        found = mesh.fit(frame.image, found.view()) if found else None
        if not found or found.presence < 0:
            found = mesh.in_still(frame.image)
        if found:
            frames.append(measure(frame.image, found.points))
    return frames
