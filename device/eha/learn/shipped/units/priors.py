"""What each action unit is taken to mean: where on the face it shows, and which labels and blendshapes speak for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from eha.face.units import BROWS, EYES, MOUTH, NOSE

POSED = 3.0  # the intensity of a clear, posed action


@dataclass(frozen=True)
class Region:
    """The points and the rows of texture that a unit may look at. What it cannot see cannot leak into it."""

    pairs: tuple[tuple[int, int], ...]
    rows: range


UPPER = Region(BROWS + EYES, range(6))
MIDDLE = Region(BROWS + EYES + NOSE, range(2, 9))
LOWER = Region(NOSE + MOUTH, range(5, 12))
SMILE = Region(EYES + NOSE + MOUTH, range(4, 12))
REGIONS = (UPPER, MIDDLE, LOWER, SMILE)


@dataclass(frozen=True)
class Meaning:
    """One unit. Labels are those of the data sets; London's `smile` and the webcam's are one."""

    region: Region
    teacher: Mapping[str, float] = field(default_factory=dict)  # blendshapes, and the intensity of each at its fullest
    shown: Mapping[str, float] = field(default_factory=dict)  # the intensity that a label implies
    unknown: str = ""  # labels that imply nothing; all others imply 0
    trust: Mapping[str, float] = field(default_factory=dict)  # kinds of lesson that count more or less for it


_MOVES_IN_SPEECH = {"talking": 0.0, "opening": 0.0}
# Smiles alone have plenty of real examples, which teach better than made ones.
_REAL_SMILES = {
    "portraits": 3,
    "teacher": 2,
    "emotions": 0.3,
    "changes": 0.3,
    "posed": 0.5,
    "talking": 0.5,
    "opening": 0.3,
    "averages": 0.1,
    "acted": 0.03,
    "grafts": 0,
    "smiles": 0,
    "calm": 0,
}
_NEGATIVE = "angry disgusted sad afraid"

# Emotions imply their EMFACS prototypes, weakened where people often leave a unit out.
MEANINGS = {
    "AU01": Meaning(
        UPPER,
        {"browInnerUp": 3},
        {"brow_raise": 3, "surprised": 2.5, "afraid": 2.5, "sad": 1.2, "AU02": 2.5},
        "brow_lower nose_wrinkle AU04 AU09",
    ),
    "AU02": Meaning(
        UPPER,
        {"browOuterUp": 3.5, "browDown": -1},
        {"brow_raise": 3, "surprised": 3, "afraid": 1.5},
        "brow_lower nose_wrinkle angry disgusted AU01 AU04 AU09",
    ),
    "AU04": Meaning(
        UPPER,
        {"browDown": 3.5},
        {"brow_lower": 3, "nose_wrinkle": 2, "angry": 3, "disgusted": 2.5, "sad": 1.5, "afraid": 1.2},
        "brow_raise AU01 AU02 AU09",
    ),
    "AU05": Meaning(
        UPPER,
        {"lids apart": 1},
        {"surprised": 2.5, "afraid": 3},
        "brow_raise angry AU06 AU07",
        {"talking": 0.0, "teacher": 2},
    ),
    "AU06": Meaning(MIDDLE, {}, {"smile": 2, "happy": 3}, f"nose_wrinkle AU07 AU09 AU12 {_NEGATIVE}"),
    "AU07": Meaning(
        UPPER,
        {"eyeSquint": 4},
        {"nose_wrinkle": 3, "disgusted": 3, "angry": 1.5},
        "brow_lower smile happy sad AU05 AU06",
    ),
    "AU09": Meaning(MIDDLE, {}, {"nose_wrinkle": 3, "disgusted": 3.5, "angry": 1.5}, "AU10"),
    "AU10": Meaning(
        LOWER, {"mouthUpperUp": 2}, {"nose_wrinkle": 3, "disgusted": 3, "angry": 1.5}, "smile happy afraid pucker AU09"
    ),
    "AU12": Meaning(
        SMILE,
        {"mouthSmile": 3.5},
        {"smile": 2.5, "happy": 3},
        "pucker lip_corners_down AU15 AU18",
        _REAL_SMILES,
    ),
    "AU15": Meaning(
        LOWER, {"mouthFrown": 4}, {"lip_corners_down": 3, "sad": 2.5, "disgusted": 1.5}, "angry afraid AU17 AU20"
    ),
    "AU17": Meaning(
        LOWER,
        {"mouthShrugLower": 4.5},
        {"lip_corners_down": 3, "sad": 1, "disgusted": 1.5},
        "angry lip_press pucker nose_wrinkle AU15 AU23",
    ),
    "AU18": Meaning(
        LOWER,
        {"mouthPucker": 2.5, "mouthFunnel": 2},
        {"pucker": 3},
        "surprised AU12 AU20 smile happy",
        {"teacher": 3, "talking": 0.2, "opening": 0.2, "calm": 0.3, "emotions": 0.3, "grafts": 0.3},
    ),
    "AU20": Meaning(LOWER, {"mouthStretch": 2}, {"afraid": 2.5}, "angry disgusted sad lip_corners_down"),
    "AU23": Meaning(
        LOWER,
        {"mouthPress": 2, "mouthRollLower": 2, "mouthRollUpper": 2},
        {"lip_press": 3},
        "pucker angry disgusted sad lip_corners_down",
    ),
    "AU25": Meaning(
        LOWER,
        {"lips apart": 1},
        {},
        f"smile happy surprised nose_wrinkle mouth_open pucker neutral group jaw AU18 AU09 AU10 AU26 {_NEGATIVE}",
        {**_MOVES_IN_SPEECH, "teacher": 5, "calm": 0},
    ),
    "AU26": Meaning(
        LOWER,
        {"jawOpen": 5},
        {"mouth_open": 3, "surprised": 2},
        f"happy jaw {_NEGATIVE}",
        {**_MOVES_IN_SPEECH, "teacher": 3},
    ),
    "AU45": Meaning(
        UPPER,
        {"lids shut": 1},
        {"blink": 4},
        f"brow_raise brow_lower nose_wrinkle happy AU05 {_NEGATIVE}",
        {"talking": 0.0, "teacher": 2, "calm": 0},
    ),
}
