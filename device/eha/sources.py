"""What a user names as input (a video, a trace, a still or a webcam), opened as Frames or Faces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from eha.errors import InputError
from eha.face.trace import Trace, is_trace
from eha.face.trace_format import as_stored
from eha.records import Face, Frame

if TYPE_CHECKING:
    from eha.face.tracker import Tracker

PICTURE_SUFFIXES = frozenset({".avif", ".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"})


class Source(Protocol):
    """Frames or Faces, in time order."""

    @property
    def progress(self) -> float:
        """The share that has been read, or 0 where that is unknown."""

    def __iter__(self) -> Iterator[Frame | Face]: ...


def is_picture(path: Path) -> bool:
    """Whether the name is that of a still picture."""
    return path.suffix.lower() in PICTURE_SUFFIXES


def webcam_index(source: str | Path) -> int | None:
    """The camera's number, if `source` is `webcam` or `webcam:N`."""
    if isinstance(source, Path) or source.lower().partition(":")[0] != "webcam":
        return None
    if match := re.fullmatch(r"webcam(?::([0-9]{1,2}))?", source.lower()):
        return int(match[1] or 0)
    raise InputError(f"{source} names no camera; use webcam, or webcam:N with N from 0 to 99")


def open_source(source: str | Path) -> Source:
    """A video, a trace or a webcam. A trace is read without loading OpenCV."""
    if (index := webcam_index(source)) is not None:
        from eha.capture.webcam import Webcam

        return Webcam(index)
    if isinstance(source, str) and re.match(r"\w+://", source):
        raise InputError(f"{source} is an address, and eha uses no network; save the video and name the file")
    path = Path(source)
    if is_trace(path):
        return Trace(path)
    if is_picture(path):
        raise InputError(f"{path} is a still picture, and displays take time; give a video, or use `eha measure`")
    from eha.capture.video import Video

    return Video(path)


class Measurer:
    """Turns one source's pictures into Faces, exactly as a trace keeps them. Faces pass straight through."""

    @cached_property
    def _tracker(self) -> Tracker:
        from eha.face.tracker import Tracker

        return Tracker()

    def step(self, item: Frame | Face) -> Face:
        """The partner's face at this moment."""
        return item if isinstance(item, Face) else as_stored(self._tracker.step(item))

    def still(self, path: Path) -> Face:
        """The face in a picture file."""
        from eha.capture.pictures import read_picture

        image = read_picture(path)
        return as_stored(self._tracker.still(image))


def faces_in(path: Path) -> Iterator[Face]:
    """The Faces of a video or a trace, or the one Face of a still."""
    if is_picture(path):
        return iter([Measurer().still(path)])
    return map(Measurer().step, open_source(path))
