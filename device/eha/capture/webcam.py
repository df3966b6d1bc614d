"""Frames from a webcam: always the newest, so that advice is never about the past."""

import errno
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.capture.pictures import shrink
from eha.capture.video import Timeline
from eha.errors import EhaError, InputError
from eha.records import Frame

_SIZE_PX = (640, 480)
_RATE_HZ = 30.0
_FIRST_FRAME_S = 10.0  # some cameras take seconds to wake
_STALL_S = 3.0


class Webcam:
    """Camera number `index`. Iterate over it once for its Frames; those that come while you are busy are dropped."""

    progress = 0.0

    def __init__(
        self,
        index: int,
        open_camera: Callable[[int], cv2.VideoCapture] = cv2.VideoCapture,
        devices: Path = Path("/dev"),
    ) -> None:
        self._name = f"webcam:{index}"
        self._capture = open_camera(index)
        if not self._capture.isOpened():
            raise self._why_closed(devices / f"video{index}")
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, _SIZE_PX[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _SIZE_PX[1])
        self._capture.set(cv2.CAP_PROP_FPS, _RATE_HZ)
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._ended = False

    def __iter__(self) -> Iterator[Frame]:
        reader = threading.Thread(target=self._read, name=self._name, daemon=True)
        reader.start()
        started = False
        try:
            while frame := self._take(_STALL_S if started else _FIRST_FRAME_S):
                started = True
                yield frame
        finally:
            self._ended = True
            reader.join(_STALL_S)
        if started:
            raise EhaError(f"{self._name} stopped sending pictures; check its cable, and start again")
        raise self._busy()

    def _take(self, wait_s: float) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._ended, wait_s)
            frame, self._newest = self._newest, None
        return frame

    def _read(self) -> None:
        timeline = Timeline(_RATE_HZ)
        stamped = None
        try:
            while not self._ended:
                decoded, image = self._capture.read()
                if not decoded:
                    break
                stamp_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                if stamped is None:
                    stamped = stamp_s > 0  # Video4Linux stamps each frame as it is taken; not every driver does
                time_s = timeline.step(stamp_s if stamped else time.monotonic())
                frame = Frame(time_s, shrink(cast("NDArray[np.uint8]", image)))
                with self._changed:
                    self._newest = frame
                    self._changed.notify()
        finally:
            self._capture.release()
            with self._changed:
                self._ended = True
                self._changed.notify()

    def _busy(self) -> EhaError:
        return EhaError(f"{self._name} is busy and sends no pictures; close the other program that is using it")

    def _why_closed(self, device: Path) -> EhaError:
        if sys.platform != "linux":
            return InputError(f"cannot open {self._name}; plug it in, and let this terminal use the camera")
        try:
            os.close(os.open(device, os.O_RDWR | os.O_NONBLOCK))
        except PermissionError:
            return EhaError(f"no permission to use {self._name}; run `sudo adduser $USER video`, and log in again")
        except OSError as error:
            if error.errno != errno.EBUSY:
                return InputError(f"there is no camera at {self._name}; plug one in, or try another number")
        return self._busy()
