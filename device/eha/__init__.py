"""The Emotional Hearing Aid, from Python: what `eha run`, `eha measure` and `eha classify` give.

Importing this loads no model and no heavy library; each function loads what its source needs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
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
    items = open_source(source) if isinstance(source, str | Path) else source
    return (record for moment in pipeline.run(items) for record in moment.records())


def measure(path: str | Path) -> Iterator[Face]:
    """The partner's Face in each frame of a video or row of a trace, or the one Face of a still."""
    from eha.sources import faces_in

    return faces_in(Path(path))


def classify(source: str | Path | Iterable[Face]) -> Verdict | None:
    """The emotion of a video, a trace, a still or your own Faces. Nothing, if no face can be read."""
    from eha.mind.emotions import Classifier
    from eha.store.models import load_emotions

    return Classifier(load_emotions()).classify(measure(source) if isinstance(source, str | Path) else source)
