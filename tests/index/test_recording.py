import sqlite3
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest
from msgspec.structs import replace as changed

import reading_scene
from archive import REST, everything, made, packed, play, record, store
from eha import index
from eha.advice import Advisor
from eha.index.cutting import Cutter
from eha.index.replays import unpack
from eha.index.scribe import Entry, Scribe
from eha.pipeline import Moment, Pipeline
from eha.profile import load_profile
from eha.puppet import Scene
from eha.records import Face

DAY_S = 86_400


def test_a_nod_is_recorded_with_its_advice_and_the_display_behind_it():
    with index.Recorder(pytest.fail) as recorder:
        (advice,) = play(recorder, REST.nod(3).still(3))
    (event,) = everything()
    assert (event.kind, event.label, event.valence, event.profile) == ("state", "agreeing", "positive", "home")
    assert (event.advice, event.output, event.intensity, event.held) == (advice.text, "speech", advice.intensity, "")
    assert event.displays == ("nod",) and 2 < event.length_s < 4 and event.confidence >= advice.confidence - 0.001


def test_a_second_nod_inside_the_cooldown_is_recorded_with_the_rule_that_held_it():
    first, second = record(REST.nod(2).still(4).nod(2).still(4))
    assert first.advice and (second.advice, second.held) == ("", "cooldown")
    assert second.time_s - first.time_s == pytest.approx(6, abs=0.4)


def test_advice_that_was_muted_is_not_recorded_as_given():
    (event,) = record(REST.nod(3).still(3), silenced="muted")
    assert (event.advice, event.output, event.held) == ("", "none", "muted")
    assert index.replay(event.id).advice_s is None


def test_a_held_smile_is_an_event_of_a_display():
    assert ("display", "smile") in [(event.kind, event.label) for event in record(REST.smile(4).still(3))]


def test_an_emotion_is_an_event_where_the_profile_has_it_on(data_dir):
    (data_dir / "profiles").mkdir(parents=True)
    (data_dir / "profiles/gran.toml").write_text("version = 1\n[emotions.happy]\nactive = true")
    profile = load_profile("gran")
    advisor = Advisor(profile)
    with index.Recorder(pytest.fail) as recorder:
        for reading in (
            reading_scene.Scene().add(5, cues=["smile"], emotions={"happy": 0.99}, emotion_size=0.9).readings
        ):
            recorder.step(Moment(None, Face(reading.time_s), [reading], [advisor.step(reading)]), profile)
    (event,) = everything(index.Query(kind="emotion"))
    assert (event.label, event.displays, event.intensity, event.confidence) == ("happy", ("smile",), "strong", 0.99)


def test_a_still_or_talking_face_leaves_nothing(data_dir):
    assert record(REST.speak(5).still(2).away(2)) == []
    assert not data_dir.exists()


def test_school_stores_displays_only_and_no_valence():
    events = record(REST.nod(3).still(3).shake(3).still(3).think(5).smile(4).still(3), "school")
    assert {event.label for event in events} >= {"nod", "shake", "smile"}
    assert {(event.kind, event.valence, event.described) for event in events} == {("display", "neutral", True)}


def test_an_event_ends_when_the_place_changes():
    home, school = load_profile("home"), load_profile("school")
    pipeline = Pipeline(home)
    with index.Recorder(pytest.fail) as recorder:
        for face in REST.nod(6).still(3).faces():
            if face.time_s == 6:
                pipeline.follow(school)
            recorder.step(pipeline.step(face), pipeline.profile)
    assert [(event.profile, event.label) for event in everything()] == [("home", "agreeing"), ("school", "nod")]


def test_events_are_in_the_order_in_which_they_began_though_they_overlap():
    events = record(REST.smile(12).during(Scene().still(3).nod(2)).still(3))
    labels = [event.label for event in events]
    assert labels.index("smile") < labels.index("agreeing")


def test_a_replay_reads_as_the_live_face_did_and_marks_its_displays():
    (event,) = record(REST.still(5).nod(3).still(3))
    replay = index.replay(event.id)
    (advice,) = [advice for moment in Pipeline(load_profile("home")).run(replay.faces) for advice in moment.advice]
    assert advice.text == event.advice and advice.time_s == pytest.approx(replay.advice_s, abs=0.01)
    (mark,) = replay.marks
    assert mark.display == "nod" and mark.start_s <= replay.start_s < replay.end_s
    assert all(face.points is None for face in replay.faces)


def test_a_replay_leaves_out_the_person_before():
    (event,) = record(REST.hold(2, AU09=1.5).away(0.1, new_partner=True).still(1.2).nod(3).still(3))
    assert not any(face.units.get("AU09", 0) > 1.45 for face in index.replay(event.id).faces)


def test_a_long_event_keeps_its_length_and_a_short_replay():
    event = max(record(REST.nod(60).still(3)), key=lambda event: event.length_s)
    assert event.length_s > 55 and 10 < index.replay(event.id).faces[-1].time_s < 21


def test_a_replay_keeps_what_was_unobserved_and_thins_a_fast_camera():
    faces = [Face(1000 + n / 120, found=n < 60, pitch_deg=-3.3, units={"AU12": -0.8}) for n in range(120)]
    back = unpack(packed(faces, 1000, 1001)).faces
    assert 30 <= len(back) <= 45 and not back[-1].found
    assert (back[0].pitch_deg, back[0].units) == (-3.3, {"AU12": -0.8}) and back[0].yaw_deg != back[0].yaw_deg


@pytest.mark.parametrize(
    ("press_s", "starred"), [(4.5, ["agreeing"]), (10, ["agreeing"]), (20, [index.UNLABELLED])], ids=str
)
def test_the_star_goes_to_what_is_happening_or_just_has_or_else_to_the_moment(press_s, starred):
    profile = load_profile("home")
    with index.Recorder(pytest.fail) as recorder:
        for moment in Pipeline(profile).run(REST.nod(3).still(16).faces()):
            recorder.step(moment, profile)
            if moment.face.time_s == press_s:
                recorder.star()
    assert [event.label for event in everything() if event.starred] == starred


def test_the_loop_never_touches_the_database(monkeypatch):
    threads, connect = set(), sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: threads.add(threading.get_ident()) or connect(*a, **k))
    with index.Recorder(pytest.fail) as recorder:
        play(recorder, REST.nod(3).still(3))
        recorder.rested(load_profile("home"))
    assert threads and threading.get_ident() not in threads


def test_a_source_that_starts_again_keeps_its_order():
    with index.Recorder(pytest.fail) as recorder:
        play(recorder, REST.nod(3).still(0.5))
        play(recorder, REST.shake(3).still(3))
    assert [event.label for event in everything()] == ["agreeing", "disagreeing"]


@pytest.mark.parametrize("jumps_s", [(0, -400 * DAY_S, 0), (9000 * DAY_S, 0, -DAY_S), (-1.7e9, 0, -1.7e9)], ids=str)
def test_events_keep_their_order_across_runs_whatever_the_clock_does(wall, jumps_s):
    for wall.ahead_s, scene in zip(jumps_s, (REST.nod(3), REST.shake(3), REST.nod(3)), strict=True):
        events = record(scene.still(3))
    assert [event.label for event in events] == ["agreeing", "disagreeing", "agreeing"]


def cut():
    cuts, profile = [], load_profile("home")
    cutter = Cutter(cuts.append)
    for moment in Pipeline(profile).run(REST.nod(2).still(3).faces()):
        cutter.see(moment.face)
        cutter.step(moment, profile, "", False)
    return cuts[0]


def test_events_keep_their_order_when_the_clock_jumps_within_a_run(wall):
    scribe, nod = Scribe(None), cut()
    for number, wall.ahead_s in enumerate((0, -DAY_S, 5 * DAY_S, 0)):
        scribe.write([Entry(100.0 + number, replace(nod, event=changed(nod.event, note=str(number))))])
    assert [event.note for event in everything()] == ["0", "1", "2", "3"]


def test_events_from_before_a_carers_visit_get_their_true_time(wall):
    wall.ahead_s, wall.trusted = -30 * DAY_S, False
    scribe = Scribe(None)
    scribe.write([Entry(time.monotonic() - 600, cut())])
    scribe.redate()
    assert not everything()[0].time_trusted
    wall.ahead_s, wall.trusted = 0, True
    scribe.redate()
    (event,) = everything()
    assert event.time_trusted and event.time_s == pytest.approx(time.time() - 600, abs=30)
    assert everything(index.Query(since=event.when.date())) == [event]


def test_advice_marked_unhelpful_is_offered_less_and_helpful_marks_bring_it_back():
    nods = REST
    for _ in range(10):
        nods = nods.nod(2).still(28)

    def offered():
        profile = index.with_rests(load_profile("home"), index.rests())
        return sum(len(moment.advice) for moment in Pipeline(profile).run(nods.faces(15)))

    usual = offered()
    store(*(made(number, advice="Nodding.", helpful=False) for number in range(2)))
    assert 0 < offered() < usual
    store(*(made(number, advice="Nodding.", helpful=True) for number in range(2, 4)))
    assert offered() == usual


def test_the_recorder_has_the_rests_ready_for_the_loop():
    store(made(0, advice="Nodding.", helpful=False))
    home = load_profile("home")
    with index.Recorder(pytest.fail) as recorder:
        pass
    assert recorder.rested(home).states["agreeing"].rest_s == 120 and recorder.rested(home) is recorder.rested(home)


def test_recording_does_not_load_openssl():
    code = "import sys, eha.index, eha.profile.timetable; sys.exit('_hashlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_index_and_feedback_load_no_heavy_library():
    code = "import sys, eha.index, eha.family; sys.exit(bool({'cv2', 'pgmpy', 'pandas'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
