"""A replay: the pose and action units around an event, packed small. It has no points and no pixels."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, nan
from operator import attrgetter
from typing import Annotated, Generic, NamedTuple, TypeVar

import msgspec
import numpy as np

from eha.errors import InputError
from eha.records import STEP_S, UNITS, Face, Unreadable
from eha.store.files import check_version

VERSION = 1
MOST_FRAMES = 4000
MOST_S = 32.0  # what milliseconds in 16 bits can hold
_MOST_BYTES = 1_000_000
_LEAST_GAP_S = 1 / 45  # a faster camera's frames are thinned
_UNOBSERVED = -32768
_REASONS = (None, *Unreadable)  # stored by position, so a new reason goes at the end

# Each measure's step. They are well under its noise, so a replay reads as the live face did.
_MEASURES = {
    **dict.fromkeys(("pitch_deg", "yaw_deg", "roll_deg"), 0.05),
    **dict.fromkeys(("gaze_x_deg", "gaze_y_deg"), 0.25),
    **dict.fromkeys(("aperture", "teeth"), 0.004),
    "lip_gap": 0.0004,
    "width_px": 4.0,
    "camera_dps": 1.0,
}
_STEPS = {"time_s": 0.001, "seen": 1.0, **_MEASURES, **dict.fromkeys(UNITS, 0.04)}
_measures = attrgetter(*_MEASURES)
_VALUES = struct.Struct(f"{len(_STEPS) - 1}f")  # all but the time
_NOT_OBSERVED = (nan,) * len(UNITS)
_Time = Annotated[float, msgspec.Meta(ge=0, le=MOST_S)]


class Mark(NamedTuple):
    """When a display was shown, in the replay's own time."""

    display: str
    start_s: _Time
    end_s: _Time


class Row(NamedTuple):
    """What a replay keeps of a Face, in a seventh of its memory, since a run holds the last 20 s of them."""

    time_s: float
    partner: int
    values: bytes


F = TypeVar("F", Face, Row)


@dataclass(frozen=True, slots=True)
class Replay(Generic[F]):
    """What the head did. Its time starts at about 0, a little before the event does."""

    faces: Sequence[F]
    marks: Sequence[Mark]
    start_s: float  # of the event
    end_s: float
    advice_s: float | None


class _Versioned(msgspec.Struct, array_like=True):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Packed(_Versioned):
    steps: dict[str, Annotated[float, msgspec.Meta(gt=0, le=10)]]  # each measure's name and step
    changes: bytes  # int16 (measures, frames), each from the frame before; all the low bytes, then all the high
    marks: list[Mark]
    start_s: _Time
    end_s: _Time
    advice_s: _Time | None


def row_of(face: Face) -> Row:
    """A Face, ready to be packed."""
    seen = face.found and 1 + _REASONS.index(face.unreadable)
    units = map(face.units.get, UNITS, _NOT_OBSERVED)
    return Row(face.time_s, face.partner, _VALUES.pack(seen, *_measures(face), *units))


def pack(replay: Replay[Row]) -> bytes:
    """A replay of up to MOST_S, in any time base, as it is stored."""
    faces = _thinned(replay.faces, _LEAST_GAP_S)
    # Moved by whole steps, so that the mind cuts the replay where it cut the live stream.
    zero_s = floor((faces[0].time_s if faces else replay.start_s) / STEP_S) * STEP_S
    last_s = faces[-1].time_s if faces else zero_s

    def within(time_s: float) -> float:
        return round(max(min(time_s, last_s) - zero_s, 0.0), 3)

    values = np.frombuffer(b"".join(face.values for face in faces), np.float32).reshape(-1, len(_STEPS) - 1)
    rows = np.column_stack(([face.time_s - zero_s for face in faces], values))
    levels = np.rint(rows / list(_STEPS.values())).clip(-32767, 32767)
    whole = np.nan_to_num(levels, nan=_UNOBSERVED).astype("<i2").T
    changes = np.ascontiguousarray(np.diff(whole, prepend=np.int16(0)), "<i2")
    packed = _Packed(
        VERSION,
        _STEPS,
        changes.view(np.uint8).reshape(-1, 2).T.tobytes(),
        [Mark(mark.display, within(mark.start_s), within(mark.end_s)) for mark in replay.marks],
        within(replay.start_s),
        within(replay.end_s),
        None if replay.advice_s is None else within(replay.advice_s),
    )
    return zlib.compress(msgspec.msgpack.encode(packed))


def check(stored: bytes) -> _Packed:
    """Refuse what is not a replay."""
    try:
        inflater = zlib.decompressobj()
        content = inflater.decompress(stored, _MOST_BYTES)
        check_version("this event's replay", msgspec.msgpack.decode(content, type=_Versioned).version, VERSION)
        packed = msgspec.msgpack.decode(content, type=_Packed)
        frames, extra = divmod(len(packed.changes), 2 * len(packed.steps) or 1)
        if not inflater.eof or extra or frames > MOST_FRAMES or not {"time_s", "seen"} <= packed.steps.keys():
            raise ValueError("its frames do not add up")
    except (zlib.error, msgspec.DecodeError, ValueError, TypeError) as error:
        raise InputError(f"this event's replay is damaged ({error}); delete the event") from error
    return packed


def unpack(stored: bytes) -> Replay[Face]:
    """A stored replay."""
    packed = check(stored)
    changes = np.frombuffer(packed.changes, np.uint8).reshape(2, -1).T.copy().view("<i2")
    whole = changes.reshape(len(packed.steps), -1).cumsum(axis=1, dtype=np.int16).T
    values = np.where(whole == _UNOBSERVED, nan, whole * list(packed.steps.values())).round(4)
    faces = [_face(dict(zip(packed.steps, row.tolist(), strict=True))) for row in values]
    return Replay(
        _thinned([face for face in faces if 0 <= face.time_s <= MOST_S], 0.0),
        packed.marks,
        packed.start_s,
        packed.end_s,
        packed.advice_s,
    )


def _face(values: dict[str, float]) -> Face:
    if not 1 <= values["seen"] <= len(_REASONS):
        return Face(values["time_s"])
    return Face(
        values["time_s"],
        found=True,
        partner=1,
        unreadable=_REASONS[int(values["seen"]) - 1],
        units={unit: value for unit in UNITS if (value := values.get(unit, nan)) == value},
        points=None,
        **{name: values.get(name, nan) for name in _MEASURES},
    )


def _thinned(faces: Sequence[F], gap_s: float) -> list[F]:
    kept = list(faces[:1])
    for face in faces[1:]:
        if face.time_s - kept[-1].time_s > gap_s:
            kept.append(face)
    return kept
