from contextlib import closing
from itertools import islice

import numpy as np
import pytest

from eha.capture.picamera import LONGEST_EXPOSURE_US, PiCamera
from eha.errors import EhaError, InputError
from stand_in_picamera2 import IMX219, IMX708, Sensor


@pytest.mark.parametrize(
    ("modes", "autofocus", "shape"), [(IMX708, True, (360, 640, 3)), (IMX219, False, (480, 640, 3))]
)
def test_it_sees_the_whole_field_at_thirty_frames_a_second_by_the_sensors_clock(monkeypatch, modes, autofocus, shape):
    sensor = Sensor(monkeypatch, modes, autofocus)
    with closing(iter(PiCamera())) as camera:
        frames = list(islice(camera, 31))  # more than it has buffers
        assert sensor.user.mode["size"] == modes[1][0]
        assert sensor.user.controls.get("AfMode") == (2 if autofocus else None)
    assert (frames[0].time_s, frames[-1].time_s) == (0, pytest.approx(1, abs=0.001))
    assert frames[0].image.shape == shape
    assert sensor.user is None


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_the_picture_is_upright_and_bgr_however_the_camera_is_mounted(monkeypatch, degrees):
    picture = np.random.default_rng(0).integers(256, size=(360, 640, 3), dtype=np.uint8)
    Sensor(monkeypatch).picture = lambda *_: picture
    monkeypatch.setenv("EHA_ROTATION", str(degrees))
    assert np.array_equal(next(iter(PiCamera())).image, np.rot90(picture, -degrees // 90))


def test_exposure_stays_short_indoors_and_is_not_left_long_in_the_sun(monkeypatch):
    sensor, exposures = Sensor(monkeypatch), []
    frames = iter(PiCamera())
    for sensor.light in (5000, 120_000, 40_000, 300):
        list(islice(frames, 3))
        exposures.append(sensor.user.exposure_us)
    assert exposures == [5000, LONGEST_EXPOSURE_US, LONGEST_EXPOSURE_US, 300]


def test_a_stall_is_noticed_within_three_seconds_and_the_camera_can_be_opened_again(monkeypatch):
    sensor = Sensor(monkeypatch)
    frames = iter(PiCamera())
    next(frames)
    first, sensor.stalled = sensor.user, True
    with pytest.raises(EhaError, match=r"stopped sending pictures.*cable"):
        next(frames)
    assert first.waited_s < 3
    sensor.stalled = False
    assert next(iter(PiCamera())).time_s == 0


def test_each_reason_that_it_cannot_open_is_named(monkeypatch):
    sensor = Sensor(monkeypatch)
    PiCamera()
    with pytest.raises(EhaError, match="other program"):
        PiCamera()
    sensor.present = False
    with pytest.raises(InputError, match="no Pi camera"):
        PiCamera()
    monkeypatch.setenv("EHA_ROTATION", "45")
    with pytest.raises(InputError, match="use 0, 90, 180 or 270"):
        PiCamera()
