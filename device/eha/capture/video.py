"""Frames from a video file, upright and at their own times."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.capture.container import is_truncated
from eha.capture.pictures import shrink
from eha.errors import InputError
from eha.records import Frame
from eha.store.reading import open_input

_USUAL_RATE_HZ = 30.0
_MAX_DECODER_THREADS = 4  # each holds frames of its own
_LARGE_PX = 1280 * 720  # up to this, more threads cost more CPU and memory than they save time
_MAX_BAD_FRAMES = 300  # in a row, before the video is taken to have ended
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


class Timeline:
    """Makes a source's timestamps start at 0 and always advance."""

    def __init__(self, rate_hz: float) -> None:
        self._interval_s = 1 / rate_hz
        self._origin_s = 0.0
        self._stamp_s = 0.0
        self._time_s: float | None = None

    def step(self, stamp_s: float) -> float:
        """The frame's time. A stamp that repeats or goes back is placed just after the frame before."""
        if self._time_s is None:
            self._origin_s, time_s = stamp_s, 0.0
        elif (time_s := round(stamp_s - self._origin_s, 6)) <= self._time_s:
            time_s = round(self._time_s + self._interval_s, 6)
            if stamp_s > self._stamp_s:  # the clock was reset and is running again
                self._origin_s = stamp_s - time_s
        self._stamp_s, self._time_s = stamp_s, time_s
        return time_s


def _open(file: BinaryIO, threads: int) -> cv2.VideoCapture:
    """By descriptor, because FFmpeg would take some names for addresses, playlists or numbered sequences."""
    file.seek(0)
    return cv2.VideoCapture(f"/dev/fd/{file.fileno()}", cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, threads])


class Video:
    """A video file. Iterate over it once for its Frames.

    A truncated or damaged file gives every frame that can be read, and then raises InputError.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.progress = 0.0  # the share of the frames that has been read
        with open_input(path) as file:
            self._truncated = is_truncated(file)
            self._capture = _open(file, threads=1)
            if self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > _LARGE_PX:
                self._capture.release()
                self._capture = _open(file, min(os.cpu_count() or 1, _MAX_DECODER_THREADS))
        if not self._capture.isOpened():
            raise self._no_frames()
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)  # turning is cheaper after shrinking
        self._turn = _TURNS.get(round(self._capture.get(cv2.CAP_PROP_ORIENTATION_META)) % 360)
        wide, high = self._capture.get(cv2.CAP_PROP_SAR_NUM), self._capture.get(cv2.CAP_PROP_SAR_DEN)
        self._pixel_aspect = wide / high if high > 0 and 0.25 <= wide / high <= 4 else 1.0
        rate_hz = self._capture.get(cv2.CAP_PROP_FPS)
        self._rate_hz = rate_hz if 0 < rate_hz <= 480 else _USUAL_RATE_HZ
        self.stated_frames = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)  # an estimate; 0 or less where unknown

    def __iter__(self) -> Iterator[Frame]:
        capture, timeline, expected = self._capture, Timeline(self._rate_hz), self.stated_frames
        count, failures, time_s, damaged_s = 0, 0, 0.0, None
        spare = None  # a decoded picture that no Frame holds; a new 4K one costs as much as decoding it
        try:
            # A frame that cannot be decoded looks like the end, until a later one can be.
            while failures <= _MAX_BAD_FRAMES:
                decoded, image = capture.read(spare)
                if not decoded:
                    failures += 1
                    continue
                if failures and count and damaged_s is None:
                    damaged_s = time_s
                count, failures = count + 1, 0
                time_s = timeline.step(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
                self.progress = min(count / expected, 1.0) if expected > 0 else 0.0
                upright = self._upright(cast("NDArray[np.uint8]", image))
                spare = None if upright is image else image
                yield Frame(time_s, upright)
        finally:
            capture.release()
        if not count:
            raise self._no_frames()
        if self._truncated:
            raise InputError(f"{self.path} is truncated: only its first {time_s:.1f} s could be read; copy it again")
        if damaged_s is not None:
            raise InputError(f"{self.path} is damaged at {damaged_s:.1f} s, so frames are missing; copy it again")

    def _upright(self, image: NDArray[np.uint8]) -> NDArray[np.uint8]:
        image = shrink(image, self._pixel_aspect)
        return image if self._turn is None else cast("NDArray[np.uint8]", cv2.rotate(image, self._turn))

    def _no_frames(self) -> InputError:
        if self._truncated:
            return InputError(f"{self.path} is truncated, and none of it can be read; copy or record it again")
        return InputError(f"{self.path} is not a video that can be read; use an MP4 (H.264 or HEVC) or WebM file")
