import random
from dataclasses import replace
from math import nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eha.puppet import Scene
from eha.records import DISPLAYS, STEP_S, Unreadable
from faces import advice, advised, displays, present, readings

REST = Scene().still(2)


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        (REST.nod(2), {"nod"}),
        (REST.shake(2), {"shake"}),
        (REST.tilt(2), {"tilt"}),
        (REST.turn(2, 35), {"turn", "look_away"}),
        (REST.smile(2), {"smile"}),
        (REST.smile(2, teeth=True), {"smile", "teeth"}),
        (REST.pucker(2), {"pucker"}),
        (REST.raise_brows(2), {"brow_raise"}),
        (REST.frown(2), {"brow_lower"}),
        (REST.look_away(2), {"look_away"}),
        (REST.still(20), set()),
    ],
)
def test_a_movement_is_read_as_its_own_display_and_no_other(scene, expected):
    assert displays(scene.still(2)) == expected


def test_a_dropped_jaw_is_an_open_mouth_though_the_lips_part_further():
    assert "mouth_open" in displays(REST.hold(2, AU25=4, AU26=3))


def test_there_is_a_reading_for_every_step_with_every_display_in_it():
    read = readings(REST.away(1).still(1))
    assert [reading.time_s for reading in read] == pytest.approx([STEP_S * n for n in range(1, len(read) + 1)])
    assert len(read) == 23
    assert all(tuple(reading.displays) == DISPLAYS for reading in read)


@pytest.mark.parametrize("fps", [15, 30])
def test_a_listeners_quick_small_nod_is_found(fps):
    assert displays(REST.nod(2, size_deg=2, rate_hz=5).faces(fps)) == {"nod"}


def test_a_glance_aside_and_back_is_not_a_shake():
    assert "shake" not in displays(REST.turn(1.2, 30).still(1).turn(1.2, -30).still(1))


def test_a_head_that_circles_neither_agrees_nor_disagrees():
    assert advised(REST.nod(4, 14, 1.5).during(Scene().still(1 / 6).shake(4, 14, 1.5))) == []


def test_a_head_that_is_lifted_and_settles_does_not_agree():
    scene = Scene().hold(2, pitch_deg=25).hold(0.3, pitch_deg=-8).hold(0.3, pitch_deg=0).hold(2, pitch_deg=-5)
    assert advised(scene) == []


def test_a_face_seen_from_below_shows_nothing_and_its_nod_is_still_a_nod():
    def from_below(scene):
        return [replace(face, pitch_deg=face.pitch_deg - 28) for face in scene.faces()]

    assert displays(from_below(REST.still(10))) == set()
    assert advised(from_below(REST.nod(3))) == ["agreeing"]


def test_a_distant_faces_jitter_is_no_display():
    chance = random.Random(0)
    faces = [
        replace(face, width_px=30.0, pitch_deg=chance.gauss(0, 1.2), yaw_deg=chance.gauss(0, 1.2))
        for face in Scene().still(60).faces()
    ]
    assert displays(faces) == set()


def test_a_measure_that_a_trace_lacks_is_unobserved_and_the_rest_is_read():
    bare = [replace(face, units={}, lip_gap=nan, teeth=nan) for face in REST.nod(3).during(Scene().smile(3)).faces()]
    assert displays(bare) == {"nod"}
    assert advised(bare) == ["agreeing"]


@pytest.mark.parametrize("why", Unreadable)
def test_a_face_that_cannot_be_read_says_why_and_nothing_else(why):
    faces = [replace(face, unreadable=why) for face in REST.shake(3).faces()]
    assert {reading.unreadable for reading in readings(faces)} == {why}
    assert displays(faces) == set()


@settings(max_examples=20)
@given(
    move=st.sampled_from(["nod", "shake"]),
    size_deg=st.floats(10, 40),
    rate_hz=st.floats(1.2, 3),
    fps=st.sampled_from([15, 24, 30, 60]),
    dropped=st.sampled_from([0, 0.1]),
)
def test_three_seconds_of_nodding_or_shaking_is_advised_within_two_at_any_frame_rate(
    move, size_deg, rate_hz, fps, dropped
):
    chance = random.Random(0)
    faces = [face for face in getattr(REST, move)(3, size_deg, rate_hz).faces(fps) if chance.random() >= dropped]
    (said,) = advice(faces)
    assert said.label == {"nod": "agreeing", "shake": "disagreeing"}[move]
    assert 2 < said.time_s <= 4


def test_a_display_ends_soon_after_its_movement():
    assert present(readings(REST.nod(2).during(Scene().smile(2)).still(1.2))[-1].displays) == set()
