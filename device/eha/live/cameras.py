"""The sources of a live run: a webcam, the Pi camera, or a file that stands in for one."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from eha.errors import EhaError, InputError
from eha.records import Face, Frame
from eha.runner import in_real_time
from eha.sources import open_source, webcam_index
from eha.store.system import on_wearable

_PASS_GAP_S = 1 / 30


class Camera(NamedTuple):
    """How to get pictures, as often as that has to be started afresh."""

    open: Callable[[], Iterable[Frame | Face]]
    worn: bool = False  # it faces outward, and the board has buttons
    file: Path | None = None  # a file waits for a slow reader, where a camera cannot


def camera_for(source: str) -> Camera:
    """`webcam[:N]`, `picamera` or `loop:FILE`. Nothing is opened yet."""
    kind, _, name = source.partition(":")
    if webcam_index(source) is not None:
        return Camera(partial(open_source, source))
    if source.lower() == "picamera":
        from eha.capture.picamera import PiCamera, library

        if not on_wearable():
            library()  # on a laptop, this is the news, and not that it has no buttons
        return Camera(PiCamera, worn=True)
    if kind.lower() == "loop" and name:
        path = Path(name).expanduser()
        return Camera(lambda: in_real_time(_looped(path)), file=path)
    raise InputError(f"{source} names no camera; use webcam, picamera, or loop:FILE with a video or a trace")


def pictures(opened: Iterable[Frame | Face]) -> Generator[Frame | Face, None, None]:
    """An open camera's pictures, which never just end. Closing this releases the camera."""
    yield from opened
    raise EhaError("the camera has no more pictures; check its cable")


def _looped(path: Path) -> Iterator[Frame | Face]:
    start_s = time_s = 0.0
    while True:
        first_s = None
        for item in open_source(path):
            first_s = item.time_s if first_s is None else first_s
            time_s = start_s + item.time_s - first_s
            yield replace(item, time_s=time_s)
        if first_s is None:
            raise InputError(f"{path} has no frames; give a longer video or trace")
        start_s = time_s + _PASS_GAP_S
