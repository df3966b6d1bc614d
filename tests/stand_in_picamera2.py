"""picamera2 and libcamera, with the signatures, defaults and failures of picamera2's own source, and no camera."""

import sys
from types import ModuleType, SimpleNamespace

import numpy as np

# Size, depth, frames a second and the part of the sensor that is seen: Camera Modules 3 and 2.
IMX708 = [
    ((1536, 864), 10, 120.13, (768, 432, 3072, 1728)),
    ((2304, 1296), 10, 56.03, (0, 0, 4608, 2592)),
    ((4608, 2592), 10, 14.35, (0, 0, 4608, 2592)),
]
IMX219 = [
    ((640, 480), 10, 206.65, (1000, 752, 1280, 960)),
    ((1640, 1232), 10, 41.85, (0, 0, 3280, 2464)),
    ((1920, 1080), 10, 47.57, (680, 692, 1920, 1080)),
    ((3280, 2464), 10, 21.19, (0, 0, 3280, 2464)),
]


class Transform(SimpleNamespace):
    def __init__(self, *, rotation=0, hflip=False, vflip=False, transpose=False):
        assert not rotation and not transpose, "the Pi's cameras cannot turn a picture by 90°"
        super().__init__(hflip=hflip, vflip=vflip)


class Sensor:
    """What is plugged in. `light` is the exposure time in microseconds that would be right at a gain of 1."""

    def __init__(self, monkeypatch, modes=IMX708, autofocus=True):
        self.modes, self.autofocus = modes, autofocus
        self.present, self.stalled, self.light = True, False, 5000
        self.user = None
        self.picture = lambda width, height: np.zeros((height, width, 3), np.uint8)
        picamera2, libcamera = ModuleType("picamera2"), ModuleType("libcamera")
        picamera2.Picamera2 = type("Picamera2", (Picamera2,), {"sensor": self})
        libcamera.Transform = Transform
        libcamera.controls = SimpleNamespace(
            AfModeEnum=SimpleNamespace(Manual=0, Auto=1, Continuous=2),
            AeExposureModeEnum=SimpleNamespace(Normal=0, Short=1, Long=2, Custom=3),
        )
        monkeypatch.setitem(sys.modules, "picamera2", picamera2)
        monkeypatch.setitem(sys.modules, "libcamera", libcamera)


class Picamera2:
    sensor: Sensor

    @classmethod
    def global_camera_info(cls):
        return [{"Model": "imx708", "Id": "/base/soc/i2c0mux/i2c@1/imx708@1a", "Num": 0}] * cls.sensor.present

    def __init__(self, camera_num=0, verbose_console=None, tuning=None, allocator=None):
        self.global_camera_info()[camera_num]
        if self.sensor.user:
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.sensor.user = self
        self.camera_controls = dict.fromkeys(["FrameDurationLimits", "AeExposureMode", "ExposureTime", "AnalogueGain"])
        if self.sensor.autofocus:
            self.camera_controls["AfMode"] = (0, 2, 0)
        self.sensor_modes = [
            {"size": size, "bit_depth": depth, "fps": fps, "crop_limits": crop}
            for size, depth, fps, crop in self.sensor.modes
        ]
        self.camera_config, self.controls = None, {}
        self.started = self.job_pending = False
        self.held, self.stamp_ns = 0, 8_000_000_000_000

    def create_preview_configuration(
        self,
        main={},  # noqa: B006 - as the library has them
        lores=None,
        raw={},  # noqa: B006
        transform=None,
        colour_space=None,
        buffer_count=4,
        controls={},  # noqa: B006
        display="main",
        encode="main",
        queue=True,
        sensor={},  # noqa: B006
        use_case="preview",
    ):
        main = {"format": "XBGR8888", "size": (640, 480)} | main
        controls = {"FrameDurationLimits": (100, 83333)} | controls
        transform = transform or Transform()
        return {"main": main, "transform": transform, "buffers": buffer_count, "controls": controls, "sensor": sensor}

    def configure(self, camera_config=None):
        if self.started:
            raise RuntimeError("Camera must be stopped before configuring")
        if camera_config["sensor"].keys() - {"bit_depth", "output_size"}:
            raise RuntimeError("Unexpected keys in sensor configuration")
        if any(side % 2 for side in camera_config["main"]["size"]):
            raise RuntimeError("width and height should be even")
        wanted = camera_config["sensor"].get("output_size") or camera_config["main"]["size"]
        self.mode = min(self.sensor_modes, key=lambda mode: np.abs(np.subtract(mode["size"], wanted)).sum())
        self.camera_config = camera_config
        self.set_controls(camera_config["controls"])

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.controls |= controls

    def start(self, config=None, show_preview=False):
        assert self.camera_config and not show_preview
        self.started = True

    def capture_request(self, wait=None, signal_function=None, flush=None):
        if self.sensor.stalled or not self.started or self.held == self.camera_config["buffers"]:
            assert wait not in (None, True), "this would block for ever"
            self.job_pending, self.waited_s = True, wait
            raise TimeoutError
        self.held += 1
        self.stamp_ns += 1000 * self.controls["FrameDurationLimits"][1]
        return CompletedRequest(self)

    def cancel_all_and_flush(self):
        self.job_pending = False

    def close(self):
        assert not self.job_pending, "stopping would wait for ever behind the capture that timed out"
        self.started, self.sensor.user = False, None


class CompletedRequest:
    def __init__(self, camera):
        self.camera = camera

    def make_array(self, name):
        stream, transform = self.camera.camera_config[name], self.camera.camera_config["transform"]
        bgr = self.camera.sensor.picture(*stream["size"])[:: 1 - 2 * transform.vflip, :: 1 - 2 * transform.hflip]
        return np.array({"RGB888": bgr, "BGR888": bgr[..., ::-1]}[stream["format"]])

    def get_metadata(self):
        camera, light = self.camera, self.camera.sensor.light
        automatic_us = min(light, max(10_000, light / 4), camera.controls["FrameDurationLimits"][1])
        exposure_us = camera.controls.get("ExposureTime") or automatic_us
        camera.exposure_us = exposure_us
        return {
            "SensorTimestamp": camera.stamp_ns,
            "ExposureTime": exposure_us,
            "AnalogueGain": max(1.0, light / exposure_us),
        }

    def release(self):
        self.camera.held -= 1
        self.camera = None
