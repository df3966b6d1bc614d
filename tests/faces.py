"""Running the mind and the advisor on a scene's ideal Faces. This proves the logic, never the accuracy."""

from dataclasses import replace

from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Scene


def moments(faces, models=None, profile="home"):
    return list(Pipeline(load_profile(profile), models).run(faces.faces() if isinstance(faces, Scene) else faces))


def readings(faces, **options):
    return [reading for moment in moments(faces, **options) for reading in moment.readings]


def advice(faces, **options):
    return [advice for moment in moments(faces, **options) for advice in moment.advice]


def advised(faces, **options):
    return [each.label for each in advice(faces, **options)]


def present(probabilities):
    return {name for name, probability in probabilities.items() if probability >= 0.5}


def displays(faces, **options):
    """Every display that is ever present."""
    return {name for reading in readings(faces, **options) for name in present(reading.displays)}


def states(faces, **options):
    """Every state that is ever present."""
    return {name for reading in readings(faces, **options) for name in present(reading.states)}


def resting_at(scene, **offsets):
    """The scene, acted by somebody whose units or angles rest away from the average."""
    angles = {name: by for name, by in offsets.items() if name.endswith("_deg")}
    return [
        replace(
            face,
            units={unit: value + offsets.get(unit, 0) for unit, value in face.units.items()},
            **{name: getattr(face, name) + by for name, by in angles.items()},
        )
        for face in scene.faces()
    ]
