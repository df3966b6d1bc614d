"""What each action unit is taken to mean: where on the face it shows, and which labels and blendshapes speak for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from eha.face.units import BROWS, EYES, MOUTH, NOSE

POSED = 3.0  # the intensity of a clear, posed action
Pairs = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Region:
    """The points and the rows of texture that a unit may look at. What it cannot see cannot leak into it."""

    pairs: Pairs
    rows: range


_BROW = Region(BROWS + EYES, range(5))
_EYE = Region(EYES, range(3, 6))
_CHEEK = Region(EYES + NOSE, range(3, 9))
_NOSE = Region(BROWS + EYES + NOSE, range(2, 9))
_LIPS = Region(NOSE + MOUTH, range(6, 12))


@dataclass(frozen=True)
class Meaning:
    """One unit. Labels are those of the data sets; London's `smile` and the webcam's are one."""

    region: Region
    blendshapes: Mapping[str, float] = field(default_factory=dict)  # the teacher is this sum
    opening: tuple[int, int] | None = None  # or else how far the second point lies below the first
    shown: Mapping[str, float] = field(default_factory=dict)  # the intensity that a label implies
    unknown: str = ""  # labels that imply nothing; all others imply 0
    in_speech: bool = False  # whether it rightly moves while someone talks and blinks


# Emotions imply their EMFACS prototypes, weakened where people often leave a unit out.
MEANINGS = {
    "AU01": Meaning(
        _BROW,
        {"browInnerUp": 1},
        None,
        {"brow_raise": 3, "surprised": 2.5, "afraid": 2.5, "sad": 1},
        "brow_lower nose_wrinkle angry disgusted",
    ),
    "AU02": Meaning(
        _BROW,
        {"browOuterUp": 1, "browDown": -0.5},
        None,
        {"brow_raise": 3, "surprised": 3},
        "brow_lower nose_wrinkle angry disgusted afraid sad",
    ),
    "AU04": Meaning(
        _BROW,
        {"browDown": 1},
        None,
        {"brow_lower": 3, "angry": 3, "disgusted": 3, "sad": 1.5},
        "brow_raise nose_wrinkle afraid",
    ),
    "AU05": Meaning(
        _EYE,
        {},
        (159, 145),
        {"surprised": 2.5, "afraid": 3},
        "brow_raise brow_lower nose_wrinkle smile happy angry disgusted sad",
        True,
    ),
    "AU06": Meaning(
        _CHEEK, {}, None, {"smile": 2, "happy": 3}, "nose_wrinkle lip_press pucker angry disgusted sad afraid surprised"
    ),
    "AU07": Meaning(
        _EYE,
        {"eyeSquint": 1},
        None,
        {"nose_wrinkle": 3, "disgusted": 3, "angry": 2},
        "brow_raise brow_lower smile happy sad afraid surprised",
    ),
    "AU09": Meaning(_NOSE, {}, None, {"nose_wrinkle": 3, "disgusted": 3, "angry": 1.5}, "brow_raise"),
    "AU10": Meaning(
        _LIPS,
        {"mouthUpperUp": 1},
        None,
        {"nose_wrinkle": 3, "disgusted": 3, "angry": 2},
        "smile happy afraid lip_press",
    ),
    "AU12": Meaning(_LIPS, {"mouthSmile": 1}, None, {"smile": 3, "happy": 3.5}, "pucker lip_corners_down"),
    "AU15": Meaning(
        _LIPS, {"mouthFrown": 1}, None, {"lip_corners_down": 3, "sad": 2.5}, "smile happy angry disgusted afraid"
    ),
    "AU17": Meaning(
        _LIPS,
        {"mouthShrugLower": 1},
        None,
        {"lip_corners_down": 3, "sad": 1.5},
        "smile happy angry disgusted afraid surprised mouth_open lip_press pucker nose_wrinkle",
        True,
    ),
    "AU18": Meaning(_LIPS, {"mouthPucker": 1}, None, {"pucker": 3}, "smile happy lip_press"),
    "AU20": Meaning(_LIPS, {"mouthStretch": 1}, None, {"afraid": 2.5}, "pucker angry disgusted sad lip_corners_down"),
    "AU23": Meaning(
        _LIPS,
        {"mouthPress": 1, "mouthRollLower": 1, "mouthRollUpper": 1},
        None,
        {"lip_press": 3},
        "pucker angry disgusted sad afraid surprised mouth_open lip_corners_down",
    ),
    "AU25": Meaning(
        _LIPS, {}, (13, 14), {"mouth_open": 3}, "smile happy angry disgusted sad afraid surprised nose_wrinkle", True
    ),
    "AU26": Meaning(
        _LIPS, {"jawOpen": 1}, None, {"mouth_open": 3, "surprised": 2.5}, "happy angry disgusted sad afraid", True
    ),
    "AU45": Meaning(
        _EYE,
        {"eyeBlink": 1},
        None,
        {},
        "brow_raise brow_lower nose_wrinkle happy angry disgusted sad afraid surprised",
        True,
    ),
}
