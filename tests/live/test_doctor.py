"""The doctor's checks of a board's own parts."""

import numpy as np
import pytest

from eha.live import doctor
from stand_in_picamera2 import Sensor


def check(name, prompt=None):
    return next(found for found in doctor.Doctor(None, prompt).examine() if found.name == name)


def test_each_button_is_asked_for_and_one_that_is_not_wired_is_named(wearable, monkeypatch):
    def press(line):
        if (name := line.split()[2]) in wired:
            wearable.pin(name).drive_low()
            wearable.pin(name).drive_high()

    monkeypatch.setattr(doctor, "PRESS_S", 0)
    wired = {"mute", "again", "pages"}
    assert check("buttons", press).verdict == "ok"
    wired.remove("again")
    assert check("buttons", press)[1:] == ("FAILED", "again does nothing", "wire it between GPIO 6 and ground")


def test_the_camera_is_tried_with_its_light_on_and_a_lens_cap_is_noticed(wearable, monkeypatch):
    sensor = Sensor(monkeypatch)
    assert check("camera").finding == "the picture is black"
    sensor.picture = lambda width, height: np.full((height, width, 3), 100 * wearable.pin("light").state, np.uint8)
    assert check("camera")[1:3] == ("ok", "30 frames a second")
    assert sensor.user is None


@pytest.mark.parametrize(("alarm", "celsius", "verdict"), [(0, 50, "ok"), (1, 82, "FAILED")])
def test_power_and_heat_are_read_from_the_kernel(wearable, monkeypatch, alarm, celsius, verdict):
    Sensor(monkeypatch)
    wearable.kernel("class/hwmon/hwmon2/name", "rpi_volt")
    wearable.kernel("class/hwmon/hwmon2/in0_lcrit_alarm", alarm)
    wearable.kernel("class/thermal/thermal_zone0/temp", celsius * 1000)
    assert check("power").verdict == check("heat").verdict == verdict
