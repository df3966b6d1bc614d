"""Frames from a Raspberry Pi camera, through picamera2."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.capture.video import Timeline
from eha.errors import EhaError, InputError
from eha.records import Frame

RATE_HZ = 30.0
WIDTH_PX = 640
FIRST_FRAME_S = 10.0
STALL_S = 2.0
LONGEST_EXPOSURE_US = 16_666  # any longer, and the wearer's own movement smears the face
_BRIGHT_GAIN = 1.5  # at the longest exposure; with less, there is light enough for a shorter one
_FULL_FIELD = 0.95  # of the widest mode's area
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}  # the camera itself can only flip
_CABLE = "turn the device off, and press both ends of the camera's cable home"


def mounting_deg() -> int:
    """How far the picture must be turned clockwise to stand upright."""
    told = os.environ.get("EHA_ROTATION", "").strip() or "0"
    if told not in ("0", "90", "180", "270"):
        raise InputError(f'EHA_ROTATION is "{told}"; use 0, 90, 180 or 270')
    return int(told)


def library() -> Any:
    """The picamera2 module."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        import picamera2
    except ImportError:
        fix = "run `sudo apt install python3-picamera2`, and make the environment with --system-site-packages"
        raise InputError(f"picamera needs picamera2, which is not installed; {fix}") from None
    return picamera2


class PiCamera:
    """Iterate over it once for its Frames. The sensor runs only meanwhile."""

    def __init__(self) -> None:
        self._turn_deg = mounting_deg()
        picamera2 = library()
        try:
            if not picamera2.Picamera2.global_camera_info():  # asked first, because failing to open leaks a pipe
                raise InputError(f"there is no Pi camera; {_CABLE}")
            self._camera = picamera2.Picamera2()
        except (RuntimeError, IndexError, OSError) as error:
            raise EhaError(f"cannot open the Pi camera ({error}); stop any other program that is using it") from error
        self._capped = False

    def __iter__(self) -> Iterator[Frame]:
        camera, timeline, wait_s = self._camera, Timeline(RATE_HZ), FIRST_FRAME_S
        try:
            camera.configure(self._configuration())
            camera.start()
            while True:
                request = camera.capture_request(wait=wait_s)
                try:
                    image, metadata = request.make_array("main"), request.get_metadata()
                finally:
                    request.release()
                wait_s = STALL_S
                self._limit_exposure(metadata)
                yield Frame(timeline.step(metadata["SensorTimestamp"] / 1e9), self._upright(image))
        except TimeoutError:
            raise EhaError(f"the Pi camera stopped sending pictures; {_CABLE}") from None
        except (RuntimeError, OSError) as error:
            raise EhaError(f"the Pi camera failed ({error}); {_CABLE}") from error
        finally:
            with suppress(RuntimeError, OSError):  # a camera that has gone cannot be stopped
                camera.cancel_all_and_flush()  # or else closing would wait behind the capture that timed out
                camera.close()

    def _configuration(self) -> object:
        from libcamera import Transform, controls

        mode = _widest_mode(self._camera.sensor_modes)
        _, _, width, height = mode["crop_limits"]
        frame_us = round(1e6 / min(RATE_HZ, mode["fps"]))
        wanted = {
            "FrameDurationLimits": (frame_us, frame_us),
            "AeExposureMode": controls.AeExposureModeEnum.Short,
            "AfMode": controls.AfModeEnum.Continuous,
        }
        flip = self._turn_deg == 180
        return self._camera.create_preview_configuration(
            main={"format": "RGB888", "size": (WIDTH_PX, 2 * round(WIDTH_PX * height / width / 2))},  # BGR in memory
            raw=None,
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            transform=Transform(hflip=flip, vflip=flip),
            controls={name: value for name, value in wanted.items() if name in self._camera.camera_controls},
        )

    def _limit_exposure(self, metadata: Mapping[str, Any]) -> None:
        """libcamera has no upper limit but the frame's length, so in dim light the time is fixed and the gain moves."""
        if self._capped:
            capped = metadata.get("AnalogueGain", _BRIGHT_GAIN) >= _BRIGHT_GAIN
        else:
            capped = metadata.get("ExposureTime", 0) > LONGEST_EXPOSURE_US
        if capped != self._capped:
            self._camera.set_controls({"ExposureTime": LONGEST_EXPOSURE_US if capped else 0})  # 0 is automatic
            self._capped = capped

    def _upright(self, image: NDArray[np.uint8]) -> NDArray[np.uint8]:
        turn = _TURNS.get(self._turn_deg)
        return image if turn is None else cast("NDArray[np.uint8]", cv2.rotate(image, turn))


def _widest_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The cheapest sensor mode that sees the whole field. Left to itself, picamera2 picks a cropped one."""
    fields = [(mode["crop_limits"][2] * mode["crop_limits"][3], mode) for mode in modes if "crop_limits" in mode]
    if not fields:
        raise InputError("the only camera is a USB one; use webcam in place of picamera")
    widest = max(area for area, _ in fields)
    return min(
        (mode for area, mode in fields if area >= _FULL_FIELD * widest),
        key=lambda mode: (-min(round(mode["fps"]), RATE_HZ), mode["size"]),
    )
