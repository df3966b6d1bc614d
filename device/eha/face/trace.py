"""Reading a trace, ours or OpenFace's, as the Faces of one partner at a time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from math import degrees, inf, isnan, tau
from pathlib import Path

from eha.errors import InputError
from eha.face.trace_format import ANGLES, MEASURES, VERSION, VERSION_COLUMN
from eha.records import FORGET_S, FULL_INTENSITY, UNITS, Face, Unreadable
from eha.store.files import check_version
from eha.store.reading import open_input
from eha.store.table import Row, Table

_MIN_CONFIDENCE = 0.5  # OpenFace's own belief in a fit; a poor fit jumps about like a nod
_MAX_ROWS_AT_ONCE = 100  # more faces than one frame holds: the timestamps are not advancing
_SUCCESS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def is_trace(path: Path) -> bool:
    """Whether the file is a table, not a video or a picture."""
    with open_input(path) as file:
        start = file.read(1024)
    return path.suffix.lower() in {".csv", ".tsv"} or (b"timestamp" in start.lower() and b"\0" not in start)


class Trace:
    """A trace file. Iterating gives its Faces in order, streaming, without their points."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._table = Table(path, ["timestamp"])
        columns = self._table.columns
        self._angles = {column.lower(): name for column, name in ANGLES.items() if column.lower() in columns}
        self._measures = [name for name in MEASURES if name in columns]
        self._units = {unit: (f"{unit.lower()}_r", f"{unit.lower()}_below") for unit in UNITS}
        self._units = {unit: names for unit, names in self._units.items() if names[0] in columns}
        if not (self._angles or self._units):
            raise InputError(f"{path} has no pose, gaze or action-unit column, such as pose_Rx; is it a trace?")

    @property
    def progress(self) -> float:
        """The share of the file that has been read."""
        return self._table.progress

    def __iter__(self) -> Iterator[Face]:
        """Every Face on one timeline. The files of a trace that has several follow each other, as new partners."""
        file, last = None, None
        start_s, partners_before, highest_partner = 0.0, 0, 0
        for name, face in self.by_file():
            if last is not None and name != file:
                start_s, partners_before = last.time_s + FORGET_S - face.time_s, highest_partner + 1
            if partners_before:
                face = replace(face, time_s=start_s + face.time_s, partner=partners_before + face.partner)
            file, last, highest_partner = name, face, max(highest_partner, face.partner)
            yield face

    def by_file(self) -> Iterator[tuple[str, Face]]:
        """Each Face at its own time, with its `file` cell, which is blank in the trace of one video."""
        empty = True
        for file, rows in groupby(self._whole_rows(), lambda row: row.text("file")):
            empty = False
            for face in self._follow(rows):
                yield file, face
        if empty:
            raise InputError(f"{self.path} has a header but no rows; measure the video again")

    def _whole_rows(self) -> Iterator[Row]:
        for row in self._table:
            if len(row.cells) < self._table.width:
                raise row.error("the row stops short, so the trace is truncated; measure or copy it again")
            if (version := row.number(VERSION_COLUMN)) > VERSION:
                check_version(self.path, int(version), VERSION)
            yield row

    def _follow(self, rows: Iterator[Row]) -> Iterator[Face]:
        """One Face a frame. OpenFace gives a row for each face in view: stay with one, and start with the nearest."""
        face_id, seen_s, partner = None, -inf, 0
        for time_s, frame in _frames(rows):
            found = [row for row in frame if _found(row)]
            if VERSION_COLUMN in self._table.columns:
                yield self._face(frame[0], time_s, bool(found), _partner(frame[0]))
                continue
            if found and time_s - seen_s > FORGET_S:
                face_id, partner = min(found, key=lambda row: row.number("pose_tz")).text("face_id"), partner + 1
            row = next((row for row in found if row.text("face_id") == face_id), None)
            if row is None:
                yield Face(time_s, partner=partner)  # OpenFace fills a failed frame with zeros, which are not measures
            else:
                seen_s = time_s
                yield self._face(row, time_s, True, partner)

    def _face(self, row: Row, time_s: float, found: bool, partner: int) -> Face:
        measures = {name: row.number(name) for name in self._measures}
        for column, name in self._angles.items():
            if abs(angle := row.number(column)) > tau:
                raise row.error(f"{column} is {angle:g}, over a full turn; give angles in radians")
            measures[name] = degrees(angle)
        units = {}
        for unit, (above, below) in self._units.items():
            if not isnan(value := row.number(above)):
                units[unit] = -depth if (depth := row.number(below)) > 0 else min(value, FULL_INTENSITY)
        return Face(time_s, found, partner, _unreadable(row), units=units, points=None, **measures)


def _frames(rows: Iterator[Row]) -> Iterator[tuple[float, list[Row]]]:
    """The rows that share each timestamp."""
    frame: list[Row] = []
    frame_s = -inf
    for row in rows:
        time_s = row.number("timestamp")
        if isnan(time_s):
            raise row.error("timestamp is blank; give each row its time in seconds")
        if time_s < frame_s:
            raise row.error(f"timestamp goes back from {frame_s:g} to {time_s:g}; sort the rows by time")
        if time_s > frame_s and frame:
            yield frame_s, frame
            frame = []
        if len(frame) == _MAX_ROWS_AT_ONCE:
            raise row.error(f"timestamp has stayed at {time_s:g} for {len(frame)} rows; give each frame its own time")
        frame.append(row)
        frame_s = time_s
    yield frame_s, frame


def _found(row: Row) -> bool:
    success = _SUCCESS.get(row.text("success").lower())
    if success is None:
        success = "success" not in row.table.columns or row.number("success") > 0
    return success and not row.number("confidence") < _MIN_CONFIDENCE


def _partner(row: Row) -> int:
    number = row.number("partner")
    return 0 if isnan(number) else int(number)


def _unreadable(row: Row) -> Unreadable | None:
    reason = row.text("unreadable").lower()
    try:
        return Unreadable(reason) if reason else None
    except ValueError as error:
        raise row.error(f"unreadable is {reason[:40]!r}; use {', '.join(Unreadable)} or nothing") from error
