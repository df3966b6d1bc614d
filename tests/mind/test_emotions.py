"""The shipped emotion model on ideal faces. These prove the plumbing, never the accuracy."""

from dataclasses import replace

import pytest
from msgspec import structs

import eha
from eha.learn.emotion_priors import FOILS
from eha.mind.emotions import Classifier
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Scene
from eha.records import Face, Reading, Unreadable
from eha.store.models import load_emotions
from eha.store.paths import shipped
from eha.tables import DEG_PER_INTENSITY, Reliability

MODEL = load_emotions(shipped("models"))
CLASSIFIER = Classifier(MODEL)
GRIN = {"AU06": 3, "AU07": 1.5, "AU10": 1.5, "AU12": 4, "AU25": 1.5}


def posing(units, seconds=3):
    angles = {"AU51": "yaw_deg", "AU54": "pitch_deg", "AU55": "roll_deg", "AU61": "gaze_x_deg"}
    held = {
        angles.get(unit, unit): value * (DEG_PER_INTENSITY if unit in angles else 1) for unit, value in units.items()
    }
    held["gaze_x_deg"] = held.get("gaze_x_deg", 0) - held.get("yaw_deg", 0)
    return Scene().hold(seconds, **held)


def readings(scene, profile="home"):
    return [record for record in eha.run(scene.faces(15), profile) if isinstance(record, Reading)]


def likeliest(reading):
    return max(reading.emotions, key=reading.emotions.get)


def test_the_shipped_model_has_seven_learnt_emotions_and_eleven_prototypes():
    assert MODEL.emotions.keys() == FOILS.keys()
    learnt = {name for name, emotion in MODEL.emotions.items() if emotion.learnt}
    assert learnt == {"afraid", "angry", "disgusted", "happy", "neutral", "sad", "surprised"}
    assert (shipped("models") / "emotions.md").read_text().count("**Prototype**") == 11


@pytest.mark.parametrize("name", FOILS)
def test_each_emotion_can_be_reached_by_its_prototype(name):
    verdict = CLASSIFIER.classify(posing(MODEL.emotions[name].centres["prototype"].units).faces(15))
    assert (verdict.label, verdict.learnt) == (name, MODEL.emotions[name].learnt)


def test_a_resting_face_is_neutral_and_a_mild_smile_is_happy():
    assert CLASSIFIER.classify(Scene().still(3).faces(15)).label == "neutral"
    assert CLASSIFIER.classify(posing({unit: value * 0.55 for unit, value in GRIN.items()}).faces(15)).label == "happy"


def test_the_reasons_name_the_units_that_made_the_difference():
    two = {name: CLASSIFIER.model.emotions[name] for name in ("happy", "neutral")}
    verdict = Classifier(structs.replace(CLASSIFIER.model, emotions=two)).classify(posing(GRIN).faces(15))
    assert max(verdict.reasons, key=verdict.reasons.get) in ("AU12", "AU06")
    assert sum(verdict.scores.values()) == pytest.approx(1)


def test_the_frame_rate_and_a_mirror_do_not_change_the_scores():
    scene = Scene(blinks=False).still(1).speak(3).during(Scene().hold(3, AU12=1.5, roll_deg=8, yaw_deg=6))
    usual = CLASSIFIER.classify(scene.faces(30))
    mirrored = [replace(f, roll_deg=-f.roll_deg, yaw_deg=-f.yaw_deg, gaze_x_deg=-f.gaze_x_deg) for f in scene.faces(30)]
    assert CLASSIFIER.classify(mirrored).scores == pytest.approx(usual.scores)
    assert usual.speaking
    for rate in (15, 60):
        assert CLASSIFIER.classify(scene.faces(rate)).scores == pytest.approx(usual.scores, abs=0.1)


def test_a_measure_that_was_not_observed_is_left_out_and_not_taken_as_zero():
    verdict = CLASSIFIER.classify([Face(0, True, units={"AU12": 3.5, "AU06": 3, "AU25": 1.2})])
    assert (verdict.label, set(verdict.units), set(verdict.reasons)) == ("happy", *[{"AU06", "AU12", "AU25"}] * 2)


@pytest.mark.parametrize("faces", [[], [Face(0)], [Face(0, True)], [Face(0, True, 0, Unreadable.DARK, units=GRIN)]])
def test_there_is_no_verdict_without_a_face_that_can_be_read(faces):
    assert CLASSIFIER.classify(faces) is None


def test_the_window_follows_the_face_and_empties_when_it_goes():
    window = CLASSIFIER.window()
    verdicts = {face.time_s: window.step(face) for face in posing(GRIN, 4).still(4).away(1.1).faces(10)}
    assert [verdicts[time_s] and verdicts[time_s].label for time_s in (3, 7, 9)] == ["happy", "neutral", None]


def test_a_held_expression_is_not_absorbed_and_does_not_pass_to_the_next_partner():
    read = readings(Scene().still(3).hold(60, **GRIN).away(0.2, new_partner=True).still(1))
    assert likeliest(read[6 * 62]) == "happy"
    assert likeliest(next(reading for reading in read if reading.partner != read[0].partner)) == "neutral"


def test_a_resting_face_seen_from_below_is_still_neutral():
    assert {likeliest(reading) for reading in readings(Scene().hold(6, 0, pitch_deg=-28))} == {"neutral"}


def test_a_prototype_is_marked_in_readings_and_a_head_alone_has_no_emotion():
    scene = Scene().still(3).hold(3, AU12=2.5, AU07=2, AU17=1, pitch_deg=-20)
    assert {(likeliest(r), r.prototype) for r in readings(scene)[::34]} == {("neutral", False), ("proud", True)}
    heads = [replace(face, units={}) for face in scene.faces(15)]
    assert not any(record.emotions for record in eha.run(heads, "home") if isinstance(record, Reading))


def test_school_infers_no_emotion_and_forgets_what_was_seen_before():
    pipeline = Pipeline(load_profile("home"))
    faces = list(posing(GRIN, 4).still(2).faces(15))

    def read(some):
        return [reading for moment in pipeline.run(some) for reading in moment.readings]

    assert likeliest(read(faces[:60])[-1]) == "happy"
    pipeline.follow(load_profile("school"))
    assert {(len(reading.emotions), reading.emotion_size) for reading in read(faces[60:68])} == {(0, 0)}
    pipeline.follow(load_profile("home"))
    assert next(likeliest(reading) for reading in read(faces[68:]) if reading.emotions) == "neutral"


@pytest.mark.parametrize("name", ["home", "playground", "school"])
def test_only_emotions_that_were_right_nine_times_in_ten_speak_by_default(name):
    assert all(
        MODEL.emotions[label].reliability.trusted for kind, label in load_profile(name).rules if kind == "emotion"
    )


def test_a_short_or_poor_record_is_not_trusted():
    assert [Reliability(*counts).trusted for counts in [(0, 0), (5, 5), (89, 100), (90, 100)]] == [False] * 3 + [True]
