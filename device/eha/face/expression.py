"""A face's pixels and mesh become its action units and the measures of its mouth."""

from dataclasses import dataclass

import numpy as np

from eha.face import units
from eha.face.mouth import read_mouth
from eha.face.view import Array, Image
from eha.store.paths import shipped


@dataclass(frozen=True, slots=True)
class Expression:
    """The fields of a Face that have the same names."""

    units: dict[str, float]
    lip_gap: float
    aperture: float
    teeth: float


class ExpressionReader:
    """Reads one picture at a time and remembers nothing, so stills and video are measured alike."""

    def __init__(self, model: units.UnitModel | None = None) -> None:
        model = model or units.load(shipped("models") / "units.json")
        self._measurer = units.Measurer(np.array(model.template))
        self._map = units.UnitMap(model)

    def read(self, image: Image, mesh: Array) -> Expression:
        """`mesh` is (468, 3) in the pixels of the BGR `image`, with depth on the same scale."""
        return Expression(self._map.intensities(self._measurer.measure(image, mesh)), *read_mouth(image, mesh))
