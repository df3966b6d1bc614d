"""What passes between the stages: Frame → Face → Reading → Advice."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from math import nan
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

STEP_S = 1 / 6  # the paper's 5 frames at 30 a second
FORGET_S = 2.0  # a face that was unseen for longer may be somebody else's, so it starts afresh
PRESENT = 0.5  # the probability from which a display, a state or an emotion is taken to be there

DISPLAYS = (
    "nod",
    "shake",
    "tilt",
    "turn",
    "smile",
    "pucker",
    "mouth_open",
    "teeth",
    "brow_raise",
    "brow_lower",
    "look_away",
)

# The face's action units, by their FACS numbers. Those of the head and eyes (51 to 64) are the pose and gaze.
UNITS = {
    "AU01": "inner brow raiser",
    "AU02": "outer brow raiser",
    "AU04": "brow lowerer",
    "AU05": "upper lid raiser",
    "AU06": "cheek raiser",
    "AU07": "lid tightener",
    "AU09": "nose wrinkler",
    "AU10": "upper lip raiser",
    "AU12": "lip corner puller",
    "AU15": "lip corner depressor",
    "AU17": "chin raiser",
    "AU18": "lip pucker",
    "AU20": "lip stretcher",
    "AU23": "lip tightener",
    "AU25": "lips part",
    "AU26": "jaw drop",
    "AU27": "mouth stretch",
    "AU45": "eye closure",
}
FULL_INTENSITY = 5.0
NEUTRAL = "neutral"  # the emotion of a resting face, which is never advised

Kind = Literal["state", "emotion", "display"]
Function = Literal["feedback", "empathy", "communication"]
Intensity = Literal["mild", "strong"]
Valence = Literal["positive", "neutral", "negative"]
Output = Literal["speech", "tone", "none"]
Tone = Literal["rise", "fall", "long", "double", "dip", "climb", "arch", "low", "high", "triple", "slide"]


class Unreadable(StrEnum):
    """Why a face that is in view cannot be read."""

    SMALL = "small"
    DARK = "dark"
    BLURRED = "blurred"
    COVERED = "covered"
    SIDE_ON = "side_on"


@dataclass(frozen=True, slots=True)
class Frame:
    """One upright BGR picture, at its source's own time."""

    time_s: float
    image: NDArray[np.uint8]


@dataclass(frozen=True, slots=True)
class Face:
    """The partner's face in one frame. A measure that is NaN, or a unit that is absent, was not observed.

    Angles have OpenFace's signs: pitch is positive with the head down, yaw with the face towards the picture's left,
    roll clockwise in the picture; gaze is positive towards the picture's right and downwards. Gaze includes the
    head's rotation, and is zero when the partner looks at the camera.
    """

    time_s: float
    found: bool = False
    partner: int = 0  # changes with the person, and after a cut or a long gap
    unreadable: Unreadable | None = None
    width_px: float = nan
    pitch_deg: float = nan
    yaw_deg: float = nan
    roll_deg: float = nan
    gaze_x_deg: float = nan
    gaze_y_deg: float = nan
    # Intensities up to FULL_INTENSITY, where 0 is the average resting face. They go below 0, because a partner whose
    # brows rest low can raise them a long way before reaching the average.
    units: Mapping[str, float] = field(default_factory=dict)
    lip_gap: float = nan  # between the inner lips, as a share of the distance between the outer eye corners
    aperture: float = nan  # the share of the mouth, lips included, that is dark opening
    teeth: float = nan  # the share of it that is teeth
    camera_dps: float = nan  # how fast the camera itself is turning, in degrees a second
    points: NDArray[np.float32] | None = field(default=None, compare=False)  # the paper's 22, (22, 2) pixels


@dataclass(frozen=True, slots=True)
class Reading:
    """What is believed about the partner at one step."""

    time_s: float
    face: bool = False
    partner: int = 0
    unreadable: Unreadable | None = None
    speaking: bool = False
    displays: Mapping[str, float] = field(default_factory=dict)
    states: Mapping[str, float] = field(default_factory=dict)
    # The displays that are present and that speech does not account for, with how large each is, from 0 to 1.
    cues: Mapping[str, float] = field(default_factory=dict)
    # For each state, the cues that speak for it now, the most telling first.
    evidence: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Which emotion the last two seconds look most like. These add up to 1, and are empty where none is inferred.
    emotions: Mapping[str, float] = field(default_factory=dict)
    emotion_size: float = 0.0  # how strongly the likeliest is shown, from 0 to 1; a typical example is 0.5
    prototype: bool = False  # the likeliest emotion is from published descriptions, and was not learnt from faces

    def probabilities(self, kind: Kind) -> Mapping[str, float]:
        """The states, the emotions or the displays."""
        return self.states if kind == "state" else self.emotions if kind == "emotion" else self.displays


@dataclass(frozen=True, slots=True)
class Advice:
    """One thing to tell the wearer."""

    time_s: float
    kind: Kind
    label: str
    text: str
    function: Function
    intensity: Intensity
    valence: Valence
    confidence: float
    output: Output
    displays: tuple[str, ...]  # what was seen, the one that the text names first
    tone: Tone = "long"  # what is played when the output is a tone
    prototype: bool = False  # it is about an emotion that was not learnt from faces
