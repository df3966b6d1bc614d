import threading
from queue import Queue

import numpy as np
import pytest

from eha.capture.webcam import Webcam
from eha.errors import EhaError, InputError


class Camera:
    """Stands in for cv2.VideoCapture on a device. It takes a picture for each stamp that it is given."""

    def __init__(self, *stamps_ms, opens=True):
        self.stamps_ms, self.opens, self.released = Queue(), opens, threading.Event()
        for stamp_ms in stamps_ms:
            self.stamps_ms.put(stamp_ms)

    def isOpened(self):
        return self.opens

    def set(self, *_):
        return True

    def read(self):
        self.stamp_ms = self.stamps_ms.get()
        return (False, None) if self.stamp_ms is None else (True, np.zeros((48, 64, 3), np.uint8))

    def get(self, _):
        return self.stamp_ms

    def release(self):
        self.released.set()


def test_a_slow_reader_gets_the_newest_frame_and_then_hears_that_the_camera_has_gone():
    camera = Camera(7000)
    frames = iter(Webcam(0, lambda _: camera))
    assert next(frames).time_s == 0
    for stamp_ms in (7100, 7200, 7300, None):
        camera.stamps_ms.put(stamp_ms)
    camera.released.wait()
    assert next(frames).time_s == pytest.approx(0.3)
    with pytest.raises(EhaError, match="webcam:0 stopped sending pictures"):
        next(frames)


def test_an_absent_camera_is_named_as_absent(tmp_path):
    with pytest.raises(InputError, match="there is no camera at webcam:2"):
        Webcam(2, lambda _: Camera(opens=False), tmp_path)


@pytest.mark.parametrize("opens", [False, True])
def test_a_camera_that_exists_but_gives_nothing_is_named_as_busy(tmp_path, opens):
    (tmp_path / "video0").touch()
    with pytest.raises(EhaError, match="webcam:0 is busy"):
        list(Webcam(0, lambda _: Camera(None, opens=opens), tmp_path))
