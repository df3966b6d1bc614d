"""The columns of a trace, the precision that it keeps, and writing one."""

import csv
from collections.abc import Iterable
from math import degrees, isnan, nan, radians
from typing import TextIO

from eha.records import FULL_INTENSITY, UNITS, Face

VERSION = 1
VERSION_COLUMN = "eha_format"

# Column → the field of a Face. Angles are stored in radians, as OpenFace stores them.
GAZE = {"gaze_angle_x": "gaze_x_deg", "gaze_angle_y": "gaze_y_deg"}
POSE = {"pose_Rx": "pitch_deg", "pose_Ry": "yaw_deg", "pose_Rz": "roll_deg"}
ANGLES = GAZE | POSE
MEASURES = ("width_px", "lip_gap", "aperture", "teeth", "camera_dps")
_POINT_COLUMNS = tuple(f"point_{index}_{axis}" for index in range(22) for axis in "xy")

_NOT_IN_OPENFACE = ("AU18", "AU27")
_UNIT_ORDER = sorted(UNITS, key=lambda unit: unit in _NOT_IN_OPENFACE)
_COLUMNS = (
    *("frame", "timestamp", "success"),
    *ANGLES,
    *(f"{unit}_r" for unit in _UNIT_ORDER),
    *(f"{unit}_below" for unit in _UNIT_ORDER),  # OpenFace's intensities stop at 0, and ours go below it
    *("partner", "unreadable"),
    *MEASURES,
    *_POINT_COLUMNS,
)
_TIME_DIGITS, _ANGLE_DIGITS, _DIGITS, _POINT_DIGITS = 6, 5, 4, 1


def as_stored(face: Face) -> Face:
    """The face as a trace would give it back. Reading this, not the unrounded face, is what makes a replay exact."""
    time_s = _rounded(face.time_s, _TIME_DIGITS)
    if not face.found:
        return Face(time_s, partner=face.partner)
    return Face(
        time_s=time_s,
        found=True,
        partner=face.partner,
        unreadable=face.unreadable,
        units={unit: _intensity(value) for unit, value in face.units.items() if not isnan(value)},
        points=face.points,
        **{name: degrees(_angle(getattr(face, name))) for name in ANGLES.values()},
        **{name: _rounded(getattr(face, name), _DIGITS) for name in MEASURES},
    )


class TraceWriter:
    """Writes Faces to `out`, a row each. With `files`, each row also names the picture or video that it is from."""

    def __init__(self, out: TextIO, *, files: bool = False) -> None:
        self._writer = csv.writer(out, lineterminator="\n")
        self._header = (*_COLUMNS, *(["file"] if files else []), VERSION_COLUMN)
        self._files = files
        self._rows = 0

    def write(self, face: Face, file: str = "") -> None:
        """Add one row. The header waits for the first, so that a source that fails leaves nothing behind."""
        if not self._rows:
            self._writer.writerow(self._header)
        self._rows += 1
        face = as_stored(face)
        units = [face.units.get(unit, nan) for unit in _UNIT_ORDER]
        points = [nan] * len(_POINT_COLUMNS) if face.points is None else face.points.ravel().tolist()
        if file.startswith(("=", "+", "-", "@", "\t", "\r")):
            file = f"./{file}"  # the same file, but not a formula to a spreadsheet
        self._writer.writerow(
            [
                self._rows,
                *_cells([face.time_s], _TIME_DIGITS),
                int(face.found),
                *_cells((_angle(getattr(face, name)) for name in ANGLES.values()), _ANGLE_DIGITS),
                *_cells((max(value, 0.0) for value in units), _DIGITS),
                *_cells((max(-value, 0.0) for value in units), _DIGITS),
                face.partner,
                face.unreadable or "",
                *_cells((getattr(face, name) for name in MEASURES), _DIGITS),
                *_cells(points, _POINT_DIGITS),
                *([file] if self._files else []),
                VERSION,
            ]
        )


def _rounded(value: float, digits: int) -> float:
    """The number that so many decimals would be read back as. `round` gives it too, but takes five times as long."""
    scale = 10.0**digits
    return (float(value) * scale + 0.5) // 1 / scale


def _angle(angle_deg: float) -> float:
    return _rounded(radians(angle_deg), _ANGLE_DIGITS)


def _intensity(value: float) -> float:
    return _rounded(value, _DIGITS) if value < FULL_INTENSITY else FULL_INTENSITY


def _cells(values: Iterable[float], digits: int) -> list[str]:
    return ["" if isnan(value) else f"{value:z.{digits}f}".rstrip("0").rstrip(".") for value in values]
