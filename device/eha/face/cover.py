"""Whether something hides a face's mouth or eyes. The mesh does not say: it draws a mouth on a hand or a mask."""

from functools import cache

import msgspec
import numpy as np

from eha.face.view import Array
from eha.store import files, paths

FILE = "cover.json"
VERSION = 1


class Cover(msgspec.Struct):
    """A network with one hidden layer, over a Flow's `look`. Each row of weights ends with its constant term."""

    version: int
    hidden: list[list[float]]
    output: list[float]


class Judge:
    """A model, ready to use."""

    def __init__(self, model: Cover) -> None:
        hidden = np.array(model.hidden, np.float32)
        self._hidden, self._biases = hidden[:, :-1].copy(), hidden[:, -1].copy()
        self._output, self._bias = np.array(model.output[:-1], np.float32), model.output[-1]

    def logit(self, look: Array) -> float:
        """The log odds that the face is covered."""
        return float(self._output @ np.maximum(self._hidden @ look + self._biases, 0)) + self._bias


@cache
def shipped() -> Judge:
    """The model that came with the program."""
    return Judge(files.read_json(paths.shipped("models") / FILE, Cover, VERSION, "reinstall eha"))
