"""Videos, stills and traces, measured into clips on every core."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from eha.errors import InputError
from eha.learn.clips import Clip
from eha.learn.packed import PackedFaces
from eha.learn.workers import Progress, Show, run_all
from eha.records import Face
from eha.sources import Measurer, is_picture, open_source
from eha.store.reading import open_input

STILL_S = 3.0  # a still counts as a face held for this long
_STILL_RATE_HZ = 15
_SMALL_BYTES = 1_000_000  # of any kind of file: a few seconds' work at most


def measure_files(files: Sequence[Path], progress: Progress) -> list[Clip | InputError]:
    """Each file as a clip, or why it cannot be one."""
    sizes = [file.stat().st_size if os.path.isfile(file) else 0 for file in files]  # noqa: PTH113 (as in listing)
    with progress("Measuring") as show:
        return run_all(_Measure(), files, sizes, show, small=sum(sizes) < _SMALL_BYTES)


def held(face: Face) -> Iterator[Face]:
    """A still's face, as a clip."""
    frames = range(round(STILL_S * _STILL_RATE_HZ) + 1)
    return (replace(face, time_s=round(frame / _STILL_RATE_HZ, 3)) for frame in frames)


class _Measure:
    """A file as a clip with no labels, or why it cannot be one. Only one frame is in memory at a time."""

    def __init__(self) -> None:
        self._stills = Measurer()

    def __call__(self, file: Path, show: Show) -> Clip | InputError:
        try:
            with open_input(file) as content:
                digest = hashlib.file_digest(content, "sha256").hexdigest()  # type: ignore[call-overload]
            return Clip(file, "", PackedFaces(self._faces(file, show)), (), digest)
        except InputError as error:
            return error

    def _faces(self, file: Path, show: Show) -> Iterator[Face]:
        if is_picture(file):
            yield from held(self._stills.still(file))
            return
        source, measurer = open_source(file), Measurer()
        for item in source:
            yield measurer.step(item)
            show(source.progress)
