"""Videos, stills and traces, measured on every core."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from eha.errors import InputError
from eha.learn.clips import Clip
from eha.learn.packed import PackedFaces
from eha.learn.workers import Progress, Show, run_all, run_each
from eha.records import Face
from eha.sources import Measurer, is_picture, open_source
from eha.store.reading import open_input

Made = TypeVar("Made")

STILL_S = 3.0  # a still counts as a face held for this long
_STILL_RATE_HZ = 15
_SMALL_BYTES = 1_000_000  # of any kind of file: a few seconds' work at most


def measure_files(files: Sequence[Path], progress: Progress) -> list[Clip | InputError]:
    """Each file as a clip with no labels, or why it cannot be one."""
    return measure_into(_clip, files, progress)


def measure_into(
    make: Callable[[Path, Iterator[Face]], Made], files: Sequence[Path], progress: Progress
) -> list[Made | InputError]:
    """What `make`, in a worker, makes of each file's Faces; or why the file cannot be read."""
    sizes = _sizes(files)
    with progress("Measuring") as show:
        return run_all(_Measure(make), files, sizes, show, small=sum(sizes) < _SMALL_BYTES)


def stream_faces(files: Sequence[Path], show: Show) -> Generator[tuple[Path, Face | InputError], None, None]:
    """Every Face of every file in order, and each file's fault. Memory stays flat, so only stills go to workers."""
    sizes = _sizes(files)
    if all(map(is_picture, files)):
        with closing(run_each(_Measure(_only), files, sizes, show, small=sum(sizes) < _SMALL_BYTES)) as faces:
            yield from zip(files, faces, strict=True)
        return
    measure = _Measure(_only)
    for done, file in enumerate(files):
        try:
            for face in measure.faces(file, lambda share: show((done + share) / len(files))):  # noqa: B023
                yield file, face
        except InputError as error:
            yield file, _own_fault(error, file)


def held(face: Face) -> Iterator[Face]:
    """A still's face, as a clip."""
    frames = range(round(STILL_S * _STILL_RATE_HZ) + 1)
    return (replace(face, time_s=round(frame / _STILL_RATE_HZ, 3)) for frame in frames)


def _sizes(files: Sequence[Path]) -> list[int]:
    return [file.stat().st_size if os.path.isfile(file) else 0 for file in files]  # noqa: PTH113 (as in listing)


def _clip(file: Path, faces: Iterator[Face]) -> Clip:
    import hashlib  # 4 MB, which `measure` and `classify` can do without

    with open_input(file) as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()  # type: ignore[call-overload]
    return Clip(file, "", PackedFaces(held(next(faces)) if is_picture(file) else faces), (), digest)


def _only(_: Path, faces: Iterator[Face]) -> Face:
    return next(faces)


def _own_fault(error: InputError, file: Path) -> InputError:
    """A fault that is not this file's, such as a damaged face model, would be every file's: it ends the job."""
    if str(file) not in str(error):
        raise error
    return error


class _Measure(Generic[Made]):
    """One file's job. Only one frame is in memory at a time."""

    def __init__(self, make: Callable[[Path, Iterator[Face]], Made]) -> None:
        self._make = make
        self._stills = Measurer()

    def __call__(self, file: Path, show: Show) -> Made | InputError:
        try:
            return self._make(file, self.faces(file, show))
        except InputError as error:
            return _own_fault(error, file)

    def faces(self, file: Path, show: Show) -> Iterator[Face]:
        if is_picture(file):
            yield self._stills.still(file)
            show(1.0)
            return
        source, measurer = open_source(file), Measurer()
        for item in source:
            yield measurer.step(item)
            show(source.progress)
