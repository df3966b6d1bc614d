"""The head's swings: one action for pitch and one for yaw at each step."""

from collections.abc import Sequence
from math import isnan

from eha.mind.ripple import Ripple
from eha.mind.strokes import SMALL_DEG, Strokes
from eha.records import Face

LEAST_STROKE_DEG = 2.3  # above a still, near face's jitter
LEAST_RIPPLE_DEG = 1.2  # a regular ripple can be told from jitter at half that size
PLAIN_RIPPLE_DEG = 3.0  # and from this size it is plain to see
SHARP_WIDTH_PX = 90.0  # pose noise grows as a face shrinks below this
NOISE_PER_CAMERA_DPS = 0.03  # and as the wearer's head turns: it doubles at about 35° a second
SPEAKING_DEG = 12.0  # a speaker's head bobs and wags by less than this, for emphasis
TRAVEL_KEPT = 0.85  # from step to step, so that an axis's travel is that of about the last second
# The other axis's travel, as a share of this one's. Past ASIDE, this axis is only carried along by the other: heads
# sway in a nod more than they bob in a shake. Past STRAIGHT, repeated strokes are only a wandering head.
ASIDE_PITCH, ASIDE_YAW = 1.1, 0.7
STRAIGHT = 0.5


class _Axis:
    def __init__(self, ways: tuple[str, str]) -> None:
        self.strokes, self.ripple = Strokes(ways), Ripple()
        self.travel_deg = 0.0

    def step(self, samples: Sequence[tuple[float, float]], noise: float, speaking: bool) -> tuple[str, float]:
        floor_deg = SPEAKING_DEG if speaking else 0.0
        for time_s, angle_deg in samples:
            self.strokes.add(time_s, angle_deg, max(LEAST_STROKE_DEG * noise, floor_deg))
            self.ripple.add(time_s, angle_deg)
        name, travel_deg = self.strokes.take(speaking)
        size_deg = self.strokes.size_deg
        uncounted = size_deg < 2 * SMALL_DEG and not name.endswith(("more", "again"))
        if uncounted and (ripple_deg := self.ripple.size_deg(max(LEAST_RIPPLE_DEG * noise, floor_deg))):
            name, size_deg = "ripple" if ripple_deg >= PLAIN_RIPPLE_DEG else "ripple_small", ripple_deg
            travel_deg = max(travel_deg, ripple_deg)
        self.travel_deg = self.travel_deg * TRAVEL_KEPT + travel_deg
        return name, size_deg


class Head:
    """Follows one partner's pose."""

    def __init__(self) -> None:
        self._pitch, self._yaw = _Axis(("down", "up")), _Axis(("left", "right"))

    def step(self, faces: Sequence[Face], speaking: bool) -> dict[str, tuple[str, float]]:
        """For each axis that the step's frames observed, its action and the size of its strokes in degrees."""
        noise = max(map(_noise, faces))
        pitch = [(face.time_s, face.pitch_deg) for face in faces if not isnan(face.pitch_deg)]
        yaw = [(face.time_s, face.yaw_deg) for face in faces if not isnan(face.yaw_deg)]
        swings = {}
        if pitch:
            swings["pitch"] = self._pitch.step(pitch, noise, speaking)
        if yaw:
            swings["yaw"] = self._yaw.step(yaw, noise, speaking)
        for channel, own, other, ratio in (
            ("pitch", self._pitch, self._yaw, ASIDE_PITCH),
            ("yaw", self._yaw, self._pitch, ASIDE_YAW),
        ):
            name, _ = swings.get(channel, ("rest", 0.0))
            if name != "rest" and other.travel_deg > (STRAIGHT if name.endswith("again") else ratio) * own.travel_deg:
                swings[channel] = ("aside", 0.0)
        return swings


def distance_noise(face: Face) -> float:
    """How many times noisier a face's measures are than a near one's."""
    return SHARP_WIDTH_PX / face.width_px if 0 < face.width_px < SHARP_WIDTH_PX else 1.0


def _noise(face: Face) -> float:
    return distance_noise(face) + (NOISE_PER_CAMERA_DPS * face.camera_dps if face.camera_dps > 0 else 0.0)
