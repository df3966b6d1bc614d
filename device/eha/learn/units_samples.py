"""Measure the faces that the action units are learnt from and scored on."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

import pandas as pd

from eha.capture.pictures import read_picture
from eha.capture.video import Video
from eha.face import mesh
from eha.face.units import Measures
from eha.face.view import Array, Image
from eha.learn.units_changes import CHANGES, changed
from eha.store.table import Table

Measure = Callable[[Image, Array], Measures]
_FAIRFACE_CHANGES = 1  # for each picture, taken in turn; London's front views get them all


@dataclass(frozen=True)
class Sample:
    """One still, or one clip. `frames` is empty where no face was found."""

    file: str
    person: str
    label: str
    group: str  # the view in London, and race in FairFace
    frames: list[Measures]
    teacher: Mapping[str, float] = field(default_factory=dict)  # blendshapes, left and right averaged
    changes: Mapping[str, Measures] = field(default_factory=dict)  # the same still, after each change


@dataclass(frozen=True)
class Samples:
    """The five sets."""

    london: list[Sample]
    fairface: list[Sample]
    ferplus: list[Sample]
    webcam: list[Sample]
    javanese: list[Sample]


def measure_all(data: Path, measure: Measure) -> Samples:
    """Every set in the data folder that the units use."""
    return Samples(
        list(_stills(data / "faces-london", "labels.csv", measure)),
        list(_stills(data / "faces-fairface", "people.csv", measure)),
        list(_stills(data / "emotions-ferplus", "labels.csv", measure)),
        list(_clips(data / "displays-webcam", 1, measure)),
        list(_clips(data / "emotions-javanese", 4, measure)),
    )


def _stills(folder: Path, table: str, measure: Measure) -> Iterator[Sample]:
    teacher = _teacher(folder / "blendshapes.csv")
    turns = cycle(CHANGES)
    for row in Table(folder / table, ["file"]):
        file, view, race = row.text("file"), row.text("view"), row.text("race")
        if "profile" in view:
            continue
        image = read_picture(folder / file)
        frames, changes = [], {}
        if found := mesh.in_still(image):
            frames = [measure(image, found.points)]
            for name in CHANGES if view == "front" else islice(turns, _FAIRFACE_CHANGES if race else 0):
                if shot := changed(CHANGES[name], image, found.points):
                    changes[name] = measure(*shot)
        yield Sample(
            file, row.text("person") or file, row.text("label"), view or race, frames, teacher.get(file, {}), changes
        )


def _clips(folder: Path, every: int, measure: Measure) -> Iterator[Sample]:
    for row in Table(folder / "labels.csv", ["file", "person", "label"]):
        frames, found = [], None
        for frame in islice(Video(folder / row.text("file")), 0, None, every):
            found = mesh.fit(frame.image, found.view()) if found else None
            if not found or found.presence < 0:
                found = mesh.in_still(frame.image)
            if found:
                frames.append(measure(frame.image, found.points))
        yield Sample(row.text("file"), row.text("person"), row.text("label"), "", frames)


def _teacher(path: Path) -> dict[str, dict[str, float]]:
    if not path.exists():
        return {}
    sides = pd.read_csv(path, index_col="file").T
    both = sides.groupby(sides.index.str.replace(r"(Left|Right)$", "", regex=True)).mean()
    return dict(both.to_dict())
