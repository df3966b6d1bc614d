"""Writing the annotated video, in true time and off the camera's thread."""

import shutil
import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.capture.video import Video
from eha.errors import EhaError, InputError
from eha.pipeline import Moment
from eha.quiet import quiet
from eha.records import Face, Frame
from eha.show.overlay import SIZE_PX, overlay
from eha.show.status import Status

RATE_HZ = 15  # enough to see the quickest nod, at half the encoder's cost
_CODECS = {".webm": "VP80", ".mp4": "mp4v"}
_BACKLOG = 4  # pictures waiting for the encoder; past this a file waits, and a camera's picture is skipped
_SPARE_BYTES = 8_000_000  # for what the encoder still holds, and the index that makes the file playable
_MAX_HOLD_S = 60  # a longer gap between frames is a broken timestamp, and is cut to this


class AnnotatedVideo:
    """A context manager: give `step` each moment. The file is finished and playable however the block ends."""

    def __init__(self, path: Path, *, live: bool) -> None:
        if (codec := _CODECS.get(path.suffix.lower())) is None:
            raise InputError(f"cannot write a video named {path}; end its name with {' or '.join(_CODECS)}")
        self._path, self._live = path, live
        try:
            path.write_bytes(b"\0")  # OpenCV gives no reason when it cannot write
        except OSError as error:
            raise EhaError(f"cannot write {path}: {error.strerror}; free some space or check its folder") from error
        with _plain_name(path) as name, quiet():  # it complains that WebM has no four-letter codes
            self._writer = cv2.VideoWriter(name, cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), RATE_HZ, SIZE_PX)
        if not self._writer.isOpened():
            raise EhaError(f"cannot write {path}: this OpenCV has no {codec} encoder; install opencv-python-headless")
        self._encoder = ThreadPoolExecutor(1, "annotate")
        self._waiting: deque[Future[None]] = deque()
        self._status = Status()
        self._slots = self._written = 0
        self._picture: NDArray[np.uint8] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._encoder.shutdown()
        self._writer.release()
        if failure is None:
            while self._waiting:
                self._waiting.popleft().result()
            self._check_written()

    def step(self, moment: Moment) -> None:
        """Add the moment's frame if a picture is due. The last picture fills any gap, so time stays true."""
        self._status = self._status.after(moment)
        due = int(moment.face.time_s * RATE_HZ + 0.25) + 1 - self._slots
        if due <= 0 or moment.frame is None:
            return
        while self._waiting and (self._waiting[0].done() or (len(self._waiting) >= _BACKLOG and not self._live)):
            self._waiting.popleft().result()
        if len(self._waiting) < _BACKLOG:
            self._slots += due
            self._waiting.append(self._encoder.submit(self._encode, moment.frame, moment.face, self._status, due))

    def _encode(self, frame: Frame, face: Face, status: Status, count: int) -> None:
        picture = overlay(frame, face, status)
        held = picture if self._picture is None else self._picture
        for each in [held] * min(count - 1, _MAX_HOLD_S * RATE_HZ) + [picture]:
            if self._written and shutil.disk_usage(self._path).free < _SPARE_BYTES:
                raise EhaError(f"the disk is full, so {self._path} stops at {self._length}; free some space")
            self._writer.write(each)
            self._written += 1
        self._picture = picture

    @property
    def _length(self) -> str:
        return f"{self._written / RATE_HZ:.1f} s"

    def _check_written(self) -> None:
        """OpenCV ignores a write that fails, but then the file's header never gets its length."""
        try:
            stated = Video(self._path).stated_frames
        except InputError:
            stated = 0
        if stated < self._written - 1:
            raise EhaError(f"{self._path} could not be written to its end at {self._length}; free some space")


@contextmanager
def _plain_name(path: Path) -> Iterator[str]:
    """A link to `path` whose name OpenCV and FFmpeg cannot take for an address, a pattern or bad text."""
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder) / f"video{path.suffix.lower()}"
        link.symlink_to(path.absolute())
        yield str(link)
