import csv
import math
from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eha.errors import InputError
from eha.face.trace import Trace
from eha.face.trace_format import ANGLES, MEASURES, TraceWriter, as_stored
from eha.records import UNITS, Face, Unreadable

any_face = st.builds(
    Face,
    time_s=st.floats(0, 1e5),
    found=st.booleans(),
    partner=st.integers(0, 999),
    unreadable=st.none() | st.sampled_from(Unreadable),
    units=st.dictionaries(st.sampled_from(sorted(UNITS)), st.floats(-6, 6)),
    **{name: st.floats(-180, 180) | st.just(math.nan) for name in (*ANGLES.values(), *MEASURES)},
)


def write(path, faces, files=None):
    with path.open("w") as out:
        writer = TraceWriter(out, files=bool(files))
        for face, file in zip(faces, files or [""] * len(faces), strict=True):
            writer.write(face, file)
    return path


def read(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    return list(Trace(tmp_path / "t.csv"))


@given(face=any_face)
def test_a_stored_face_comes_back_to_the_last_bit(tmp_path_factory, face):
    stored = as_stored(face)
    (back,) = Trace(write(tmp_path_factory.getbasetemp() / "round.csv", [stored]))
    assert back.units == stored.units
    np.testing.assert_array_equal(
        *([value for value in astuple(each)[4:] if isinstance(value, float)] for each in (back, stored))
    )
    assert astuple(back)[:4] == astuple(stored)[:4]


def test_columns_have_openfaces_names_units_and_range(tmp_path):
    points = np.arange(44, dtype=np.float32).reshape(22, 2)
    face = Face(0.5, True, pitch_deg=90, units={"AU04": -1.5, "AU12": 7}, points=points)
    (row,) = csv.DictReader(write(tmp_path / "t.csv", [face]).read_text().splitlines())
    expected = {"frame": "1", "timestamp": "0.5", "success": "1", "pose_Rx": "1.5708", "pose_Ry": "", "AU12_r": "5"}
    expected |= {"AU04_r": "0", "AU04_below": "1.5", "point_21_y": "43", "eha_format": "1"}
    assert {column: row[column] for column in expected} == expected


def test_a_measure_with_no_column_is_unobserved(tmp_path):
    (face,) = read(tmp_path, "timestamp,AU12_r\n0,2.5\n")
    assert face.found
    assert face.units == {"AU12": 2.5}
    assert math.isnan(face.pitch_deg)
    assert math.isnan(face.lip_gap)


def test_openfaces_failed_and_doubtful_frames_are_no_face_not_a_level_one(tmp_path):
    landmarks = [f"{axis}_{index}" for axis in "xyXYZ" for index in range(68)]  # x_0 and X_0 are different columns
    lines = [", ".join(["frame, face_id, timestamp, confidence, success, pose_Rx, AU01_r, AU01_c", *landmarks])]
    for start in ("1, 0, 0.000, 0.98, 1, 0.5", "2, 0, 0.033, 0.00, 0, 0.0", "3, 0, 0.067, 0.20, 1, 0.9"):
        lines.append(", ".join([start, "1.25, 1.00", *["12.5"] * len(landmarks)]))
    faces = read(tmp_path, "\n".join(lines))
    assert [face.found for face in faces] == [True, False, False]
    assert (faces[0].pitch_deg, faces[0].units) == (math.degrees(0.5), {"AU01": 1.25})
    assert math.isnan(faces[1].pitch_deg)


def test_of_several_faces_the_nearest_is_followed_until_it_has_left(tmp_path):
    far = [f"0,{second},{900 if second == 0 else 300},0" for second in range(6)]
    near = [f"1,{second},500,1" for second in range(2)]
    rows = sorted(far + near, key=lambda row: row[2])
    faces = read(tmp_path, "\n".join(["face_id,timestamp,pose_Tz,AU12_r", *rows]))
    seen = [(face.partner, face.units["AU12"]) if face.found else None for face in faces]
    assert seen == [(1, 1), (1, 1), None, None, (2, 0), (2, 0)]


def test_a_trace_saved_by_a_german_excel_is_the_same_trace(tmp_path):
    faces = [Face(n / 30, True, 1, pitch_deg=n * 1.1, units={"AU04": n - 1.5}) for n in range(4)]
    clean = write(tmp_path / "clean.csv", faces)
    saved = "\ufeffMessung 3;;\r\n\r\n" + clean.read_text().upper().replace(",", ";").replace(".", ",") + ";;;\n"
    assert repr(read(tmp_path, saved)) == repr(list(Trace(clean)))


def test_the_files_in_one_trace_follow_each_other_as_different_partners(tmp_path):
    face = Face(0, True, 1, pitch_deg=0)
    path = write(tmp_path / "t.csv", [face, replace(face, time_s=1), face], ["a,1.mp4", "a,1.mp4", "=b.png"])
    assert [file for file, _ in Trace(path).by_file()] == ["a,1.mp4", "a,1.mp4", "./=b.png"]
    first, second, third = Trace(path)
    assert first.time_s < second.time_s < third.time_s
    assert first.partner == second.partner != third.partner


def test_a_trace_streams(tmp_path):
    trace = Trace(write(tmp_path / "t.csv", [Face(n / 30) for n in range(1000)]))
    next(iter(trace))
    assert trace.progress < 0.05


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("timestamp,pose_Rx\n", "no rows"),
        ("timestamp,price\n0,1\n", "no pose, gaze or action-unit column"),
        ("timestamp,pose_Rx\n1,0\n0,0\n", "line 3: timestamp goes back"),
        ("timestamp,pose_Rx\n,0\n", "line 2: timestamp is blank"),
        ("timestamp,pose_Rx\n0,0\n0.1", "line 3: .* truncated"),
        ("timestamp,pose_Rx\n0,25\n", "in radians"),
        ("timestamp,pose_Rx,eha_format\n0,0,2\n", "update eha"),
        ("timestamp,pose_Rx,unreadable\n0,0,foggy\n", "unreadable is 'foggy'"),
        pytest.param("timestamp,pose_Rx\n" + "0,0\n" * 200, "has stayed at 0", id="stuck"),
    ],
)
def test_a_faulty_trace_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
