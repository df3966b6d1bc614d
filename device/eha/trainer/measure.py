"""The process that measures an uploaded video, so that the server never loads OpenCV.

The video is its standard input, which must be a file. It writes lines of JSON: the share that is done, many times,
and then a Clip, or the words of a refusal.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import msgspec

from eha.capture.video import Video
from eha.errors import EhaError, InputError
from eha.face.tracker import Tracker
from eha.records import Face, Frame
from eha.trainer.clip import CUT_SHORT, LONGEST_S, NOT_A_VIDEO, Clip, Pictures, check, poses_of

_FRAME_GAP_S = 1 / 40  # slow-motion video has frames closer than this, which add nothing
_PICTURE_GAP_S = 1 / 16
_PICTURE_PX = 360
_QUALITY = 65


def _jpeg(frame: Frame) -> bytes:
    scale = min(_PICTURE_PX / max(frame.image.shape[:2]), 1)
    small = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()


def _frames(path: Path) -> Iterator[tuple[Frame, float]]:
    """Each frame with the share that is done. A photograph opens as a video of one frame."""
    count = 0
    try:
        video = Video(path)
        for frame in video:
            count += 1
            yield frame, max(video.progress, frame.time_s / LONGEST_S)
    except InputError as error:
        raise InputError(CUT_SHORT if count or "truncated" in str(error) else NOT_A_VIDEO) from None
    if count == 1:
        raise InputError(NOT_A_VIDEO)


def measure(path: Path) -> Iterator[float | Clip]:
    """The share that is done, as it grows, and then the clip."""
    tracker, pictures = Tracker(), Pictures([], [])
    faces: list[Face] = []
    shortened = False
    for frame, share in _frames(path):
        if shortened := frame.time_s > LONGEST_S:
            break
        if not faces or frame.time_s - faces[-1].time_s >= _FRAME_GAP_S:
            faces.append(tracker.step(frame))
        if not pictures.times or frame.time_s - pictures.times[-1] >= _PICTURE_GAP_S:
            pictures.times.append(frame.time_s)
            pictures.jpegs.append(_jpeg(frame))
            yield share
    check(faces)
    yield Clip(poses_of(faces), pictures, shortened)


def _tell(line: float | str | Clip) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(line) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    os.nice(5)  # the camera's loop comes first
    try:
        for _line in measure(Path("/dev/stdin")):
            _tell(_line)
    except EhaError as _error:
        _tell(str(_error))
