"""Writing the annotated video, in true time and off the camera's thread."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eha.pipeline import Moment
from eha.records import Face, Frame
from eha.show.overlay import SIZE_PX, overlay
from eha.show.status import Status
from eha.show.video_file import VideoFile

RATE_HZ = 15  # enough to see the quickest nod, at half the encoder's cost
_BACKLOG = 4  # pictures waiting for the encoder; past this a file waits, and a camera's picture is skipped
_MAX_HOLD_S = 60  # a longer gap between frames is a broken timestamp, and is cut to this


class AnnotatedVideo:
    """A context manager: give `step` each moment. The file is finished and playable however the block ends."""

    def __init__(self, path: Path, *, live: bool) -> None:
        self._file, self._live = VideoFile(path, RATE_HZ, SIZE_PX), live
        self._encoder = ThreadPoolExecutor(1, "annotate")
        self._waiting: deque[Future[None]] = deque()
        self._status = Status()
        self._slots = 0
        self._picture: NDArray[np.uint8] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._encoder.shutdown()
        self._file.close()
        if failure is None:
            while self._waiting:
                self._waiting.popleft().result()
            self._file.check()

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
            self._file.write(each)
        self._picture = picture
