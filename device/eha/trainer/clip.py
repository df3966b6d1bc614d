"""A measured clip, and whether there is enough of a face in it to coach on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import isnan
from typing import Annotated

import msgspec
from msgspec import Meta

from eha.errors import InputError
from eha.puppet.scene import ANGLES
from eha.records import UNITS, Face, Unreadable

LONGEST_S = 15.0  # of a longer clip, only the start is read
SHORTEST_S = 1.0
MOST_MB = 200  # 15 s of a phone's 4K video at 60 frames a second is about 100
_FRAME_GAP_S = 1 / 20  # every other frame of most cameras is plenty for a replay and for the classifier
_LONGEST_FRAME_S = 0.5  # a longer gap between frames is not time in which a face was seen

NO_FACE = "I cannot see a face. Put your whole face in the picture."
TOO_SHORT = "That was too short. Make the face and count to three before you stop."
TOO_LARGE = "That video is too big. Make a short one: count to five, and then stop."
NOT_A_VIDEO = "That is not a video that I can play. Choose Video on the camera, not Photo, and try again."
CUT_SHORT = "Part of that video is missing. Make a new video."
_BRIEF_FACE = "I only saw your face for a moment. Keep it in the picture and count to three."
_UNREADABLE = {
    Unreadable.SMALL: "Your face is too far away. Come closer.",
    Unreadable.DARK: "It is too dark. Turn on a light, or face a window.",
    Unreadable.BLURRED: "The picture is blurry. Hold the camera still.",
    Unreadable.COVERED: "Something is in front of your face. Move it away.",
    Unreadable.SIDE_ON: "I can only see the side of your face. Put the camera in front of you.",
}


class Pose(msgspec.Struct, frozen=True, array_like=True):
    """One frame's observed angles and units, by name. There are none where no face could be read."""

    time_s: Annotated[float, Meta(ge=0, le=3600)]
    values: dict[str, Annotated[float, Meta(ge=-360, le=360)]]

    def face(self) -> Face:
        """It has no lip measures, so the learner is never taken to be speaking."""
        units = {name: value for name, value in self.values.items() if name in UNITS}
        angles = {name: value for name, value in self.values.items() if name in ANGLES}
        return Face(self.time_s, bool(self.values), 1, None, units=units, points=None, **angles)


class Pictures(msgspec.Struct, frozen=True):
    """Small JPEGs, and when each is shown. Unlike a phone's video, every browser can play them."""

    times: Annotated[list[float], Meta(min_length=1)]
    jpegs: list[bytes]


class Clip(msgspec.Struct, frozen=True):
    """What the measuring process hands back."""

    poses: list[Pose]
    pictures: Pictures
    shortened: bool  # it went on past LONGEST_S


def trouble_with(face: Face) -> str:
    """What the learner can do so that their face can be read; nothing, if it can be."""
    if not face.found:
        return NO_FACE
    return _UNREADABLE[face.unreadable] if face.unreadable else ""


def poses_of(faces: Iterable[Face], start_s: float = 0.0) -> list[Pose]:
    """What is kept of some frames, timed from `start_s`."""
    poses: list[Pose] = []
    for face in faces:
        if not poses or face.time_s - start_s - poses[-1].time_s >= _FRAME_GAP_S:
            values = {} if trouble_with(face) else {**face.units, **{name: getattr(face, name) for name in ANGLES}}
            observed = {name: round(value, 2) for name, value in values.items() if not isnan(value)}
            poses.append(Pose(round(face.time_s - start_s, 3), observed))
    return poses


def check(faces: Sequence[Face]) -> None:
    """Refuse an attempt that shows too little, naming the commonest cause."""
    if not faces or faces[-1].time_s - faces[0].time_s < SHORTEST_S:
        raise InputError(TOO_SHORT)
    seconds: defaultdict[str, float] = defaultdict(float)
    for face, following in pairwise(faces):
        seconds[trouble_with(face)] += min(following.time_s - face.time_s, _LONGEST_FRAME_S)
    if (read_s := seconds.pop("", 0)) < 0.8 * SHORTEST_S:  # finding the face takes a moment
        cause = max(seconds, key=seconds.__getitem__, default=NO_FACE)
        raise InputError(_BRIEF_FACE if cause == NO_FACE and read_s else cause)
