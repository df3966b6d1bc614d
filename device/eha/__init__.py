"""The Emotional Hearing Aid, from Python: what `eha run`, `eha measure` and `eha classify` give.

Importing this loads no model and no heavy library; each function loads what its source needs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING

from eha.errors import EhaError, InputError

if TYPE_CHECKING:
    from eha.mind.emotions import Verdict
    from eha.records import Advice, Face, Frame, Reading

__all__ = ["Advice", "EhaError", "Face", "Frame", "InputError", "Reading", "classify", "measure", "run"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        """The records, when first asked for: making their classes would be an eighth of `eha --help`."""
        if name not in __all__:
            raise AttributeError(f"module 'eha' has no attribute {name!r}")
        from eha import records

        return getattr(records, name)


def run(source: str | Path | Iterable[Frame | Face], profile: str | Path | None = None) -> Iterator[Reading | Advice]:
    """A Reading for each step, followed by any Advice that it led to. It makes no sound and stores nothing.

    `source` is a video, a trace, "webcam[:N]", or your own Frames or Faces in time order. `profile` is a name or a
    file, and by default the selected one.
    """
    from eha.pipeline import Pipeline
    from eha.profile import load_profile
    from eha.sources import open_source

    pipeline = Pipeline(load_profile(profile))
    items = open_source(source) if isinstance(source, str | Path) else map(_checked, source)
    return (record for moment in pipeline.run(items) for record in moment.records())


def measure(path: str | Path) -> Iterator[Face]:
    """The partner's Face in each frame of a video or row of a trace, or the one Face of a still."""
    from eha.sources import faces_in

    return faces_in(Path(path))


def classify(source: str | Path | Iterable[Frame | Face]) -> Verdict | None:
    """The emotion of a video, a trace, a still, or your own Frames or Faces. Nothing, if no face can be read."""
    from eha.mind.emotions import Classifier
    from eha.sources import Measurer
    from eha.store.models import load_emotions

    faces = measure(source) if isinstance(source, str | Path) else map(Measurer().step, map(_checked, source))
    return Classifier(load_emotions()).classify(faces)


def _checked(item: object) -> Frame | Face:
    """One of a caller's own items. A picture of the wrong kind would otherwise pass for one with nobody in it."""
    from eha.records import Face, Frame

    if not isinstance(item, Frame | Face):
        raise InputError(f"the source gave a {type(item).__name__}; give eha.Frame(time_s, image) or eha.Face")
    if not isfinite(item.time_s):
        raise InputError(f"time_s is {item.time_s}; give each item its time in seconds")
    if isinstance(item, Frame):
        shape, kind = getattr(item.image, "shape", ()), getattr(item.image, "dtype", type(item.image).__name__)
        if kind != "uint8" or shape[2:] != (3,) or 0 in shape:
            raise InputError(f"the image at {item.time_s:g} s is {kind} {shape}; give BGR uint8 (height, width, 3)")
    return item
