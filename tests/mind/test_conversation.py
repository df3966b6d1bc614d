from dataclasses import replace

import pytest

from eha.puppet import Scene
from eha.records import Unreadable
from faces import advice, advised, present, readings, states

REST = Scene().still(2)


@pytest.mark.parametrize(
    ("scene", "state"),
    [
        (REST.nod(3), "agreeing"),
        (REST.shake(3), "disagreeing"),
        (REST.frown(6), "concentrating"),
        (REST.think(5), "thinking"),
        (REST.frown(4).during(Scene().tilt(4)), "unsure"),
        (REST.raise_brows(4), "interested"),
    ],
)
def test_each_state_follows_from_its_displays(scene, state):
    assert [each.label for each in advice(scene) if each.kind == "state"] == [state]


def test_states_may_hold_together():
    scene = REST.think(5).during(Scene().frown(5))
    assert {"thinking", "unsure"} <= present(readings(scene)[-1].states)


def test_the_lips_tell_speech_from_a_smile_a_yawn_and_silence():
    assert all(reading.speaking for reading in readings(REST.speak(4))[18:])
    assert not any(reading.speaking for reading in readings(REST.smile(2, teeth=True).still(2).open_mouth(2).still(2)))


@pytest.mark.parametrize(
    "emphasis",
    [Scene().nod(4, 16), Scene().shake(4, 9), Scene().raise_brows(4), Scene().frown(4), Scene().look_away(4)],
)
def test_a_speakers_emphasis_is_no_state(emphasis):
    scene = REST.speak(1.5).speak(5).during(emphasis).still(3)
    assert states(scene) == set()
    assert advised(scene) == []


def test_a_speaker_who_glances_aside_and_back_does_not_disagree():
    glances = Scene().hold(0.5, yaw_deg=10).hold(0.5, yaw_deg=-28).hold(0.5, yaw_deg=8).still(2)
    assert advised(REST.speak(1).speak(4).during(glances)) == []


@pytest.mark.parametrize(("size_deg", "rate_hz"), [(16, 2), (20, 1.5), (30, 2.5)])
def test_somebody_who_says_no_no_and_clearly_shakes_their_head_is_read(size_deg, rate_hz):
    (said,) = advice(REST.speak(1).speak(3).during(Scene().shake(3, size_deg, rate_hz)))
    assert said.label == "disagreeing"
    assert said.time_s <= 3 + 2


def test_a_new_face_is_taken_to_be_in_mid_sentence():
    assert advised(Scene().speak(5).during(Scene().nod(5))) == []


def test_a_nod_after_the_speaker_has_finished_is_read():
    assert advised(REST.speak(3).still(1.5).nod(3)) == ["agreeing"]


def test_with_no_face_what_was_believed_fades():
    read = readings(REST.shake(2).away(4))
    gone = [reading for reading in read if not reading.face]
    beliefs = [reading.states["disagreeing"] for reading in gone]
    assert max(reading.states["disagreeing"] for reading in read) > 0.9
    assert beliefs == sorted(beliefs, reverse=True)
    assert beliefs[-1] < 0.1
    assert not any(present(reading.displays) for reading in gone)


def test_no_evidence_passes_from_one_partner_to_the_next():
    faces = [replace(face, partner=1 + (face.time_s > 4)) for face in REST.shake(2).still(2).faces()]
    read = readings(faces)
    assert present([reading for reading in read if reading.partner == 1][-1].states) == {"disagreeing"}
    assert not any(present(reading.states) | present(reading.displays) for reading in read if reading.partner == 2)


def test_strokes_of_different_people_do_not_add_up_to_a_nod():
    faces = [replace(face, partner=1 + int(face.time_s * 2)) for face in REST.nod(6).faces()]
    assert advised(faces) == []


def test_a_jump_in_the_timestamps_starts_afresh_and_costs_few_steps():
    faces = [replace(face, time_s=face.time_s + 1e6 * (face.time_s > 4)) for face in REST.shake(2).still(2).faces()]
    read = readings(faces)
    assert len(read) < 100
    assert not any(present(reading.states) for reading in read if reading.time_s > 1e6)


def test_a_speaker_whose_lips_were_hidden_is_not_taken_for_silent():
    faces = Scene().speak(10).during(Scene().hold(10, 0.1, AU02=3)).faces(30)
    hidden = [replace(face, unreadable=Unreadable.COVERED) if 3 < face.time_s < 6 else face for face in faces]
    assert not any(reading.cues for reading in readings(hidden))
