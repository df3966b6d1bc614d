"""A day with the device: what the child hears, and what their buttons do."""

from datetime import time

import numpy as np
import pytest

from eha import index, link
from eha.errors import InputError
from eha.profile import select_profile
from eha.profile.repertoire import ONLY_DESCRIBING
from eha.profile.timetable import Slot, save_timetable
from eha.puppet import Scene
from eha.store import clock
from eha.store.switches import read_switches, set_switches

HOME, SCHOOL = "Place: home.", "Place: school."
MONDAY_S = 1_801_440_000  # the start of one, in UTC


def shake():
    return Scene().still(3).shake(2).still(4)


def advice_heard(wearable):
    """With the advice that the pages show written as "advice"."""
    advice = link.status().advice
    return [
        "advice" if advice and name == advice.text else name
        for name in wearable.heard(*[advice.text] if advice else [])
    ]


def recorded(wearable):
    wearable.stop()
    return [event for event in index.events(index.Query()) if event.label == "disagreeing"]


def test_it_says_that_it_is_ready_and_where_and_then_advises_and_records(wearable):
    assert wearable.start().heard(HOME) == ["ready", HOME]
    assert advice_heard(wearable.show(shake())) == ["advice"]
    (event,) = recorded(wearable)
    assert (event.output, event.held, event.profile) == ("speech", "", "home")
    assert wearable.log == []


def test_muted_it_says_so_once_and_nothing_more_even_after_a_restart(wearable):
    wearable.start().sound()
    assert wearable.hold("mute").show(shake()).hold("again").heard() == ["muted"]
    assert link.status().silence == "It is muted."
    assert [event.held for event in recorded(wearable)] == ["muted"]
    assert wearable.start().show(shake()).heard() == ["muted"]
    assert wearable.hold("mute").heard(HOME) == ["ready", HOME]
    assert advice_heard(wearable.show(shake())) == ["advice"]  # what was not heard has used up no cooldown


def test_the_mute_button_cuts_a_sentence_short_before_anything_is_stored(wearable, monkeypatch):
    speaker = wearable.start().device.earpiece.speaker
    speaker.route = speaker.route._replace(device=f"file:FILE='|tee {wearable.folder}/begun | sleep 2',FORMAT=raw")
    link.say(link.Say(text="This sentence is too long to fit in a pipe, so it is still being spoken. " * 2))
    wearable.wait_for((wearable.folder / "begun").exists)
    wearable.pin("mute").drive_low()
    assert speaker._process.wait() == -9
    assert not read_switches().muted


def test_the_second_button_repeats_recent_advice_and_stars_the_moment(wearable):
    wearable.start().show(Scene().still(3).shake(2)).sound()
    assert advice_heard(wearable.hold("again").show(Scene().still(4))) == ["advice"]
    assert wearable.tick(after_s=61).show(Scene().still(0.1)).hold("again").heard() == ["starred"]
    assert [event.starred for event in recorded(wearable)] == [True]


def test_the_light_is_on_only_with_the_camera_which_stays_off_after_a_restart(wearable):
    wearable.start().show(Scene().still(1)).sound()
    assert wearable.pin("light").state
    assert wearable.hold("again", seconds=2).heard() == ["camera_off"]
    wearable.wait_for(lambda: not wearable.pin("light").state)
    wearable.run.turn()
    assert (link.status().camera, link.status().face.found, link.faces_since(0)) == ("off", False, [])
    assert wearable.start().heard() == ["camera_off"]
    assert not wearable.pin("light").state
    wearable.hold("again", seconds=2).show(Scene().still(1))
    assert wearable.pin("light").state


def test_the_pages_do_not_go_on_showing_advice_once_the_camera_is_off(wearable):
    wearable.start().show(shake())
    assert link.status().advice
    wearable.hold("again", seconds=2).wait_for(lambda: wearable.device.feed.state == "off")
    wearable.run.turn()
    assert link.status().advice is None


def test_both_buttons_shut_down_and_the_carers_wakes_the_hotspot(wearable):
    wearable.start().hold("pages", seconds=1).sound()
    assert (wearable.folder / "hotspot").exists()
    assert not (wearable.folder / "poweroff").exists()
    assert wearable.hold("mute", "again", seconds=4).heard() == ["goodbye"]
    assert (wearable.folder / "poweroff").exists()
    assert (read_switches().muted, read_switches().camera_off) == (False, False)


def test_the_childs_voice_is_used_and_their_volume_cannot_pass_the_carers_cap(wearable):
    def loudness(**changes):
        link.switch(**changes)
        link.say(link.Say(tone="long", volume=changes.get("volume")))
        return np.abs(np.frombuffer(wearable.sound(), "<i2")).max()

    wearable.start().sound()
    capped = loudness(volume_cap=0.4, volume=1.0)
    assert loudness(volume=0.4) == capped == pytest.approx(2 * loudness(volume=0.2), abs=1)
    set_switches(voice="en-us+f3", words_per_minute=120)
    wearable.tick().device.earpiece.rehearse()
    assert advice_heard(wearable.show(shake())) == ["advice"]


def test_a_voice_that_does_not_exist_is_reported_and_advice_goes_on(wearable):
    set_switches(voice="nobody")
    wearable.start().sound()
    assert "nobody" in link.status().troubles["voice"]
    assert wearable.show(shake()).sound()


def test_a_new_place_is_named_and_followed(wearable):
    wearable.start().show(shake()).sound()
    select_profile("school")
    assert wearable.tick().hold("again").heard(SCHOOL) == [SCHOOL, "starred"]  # home's advice is not repeated there
    wearable.show(Scene().still(1))
    status = link.status()
    assert (status.describe_only, status.reading.states, status.reading.emotions) == (True, {}, {})


def test_it_only_describes_until_a_visit_sets_the_clock_and_then_follows_the_timetable(wearable):
    save_timetable([Slot("school", (0,), time(9), time(15))])
    assert wearable.start().heard(ONLY_DESCRIBING) == ["ready", ONLY_DESCRIBING]
    assert (link.status().why_profile, link.status().describe_only) == ("no_clock", True)
    clock.set_clock(MONDAY_S + 9 * 3600 - 60, "UTC")
    assert wearable.tick().heard(HOME) == [HOME]
    assert wearable.tick(after_s=61).show(Scene().away(0.1)).heard(SCHOOL) == [SCHOOL]


def test_practice_is_neither_advised_nor_recorded_and_its_lease_runs_out(wearable):
    wearable.start().sound()
    link.pause_advice(100)
    mark_s = link.start_recording()
    assert wearable.show(shake()).sound() == b""
    faces = link.faces_since(mark_s)
    assert [face.yaw_deg for face in faces] == [face.yaw_deg for face in shake().faces()]
    assert link.status().advice is None
    wearable.tick(after_s=101)
    assert not link.status().practising
    assert recorded(wearable) == []


def test_advice_that_was_marked_unhelpful_is_offered_less(wearable):
    def shakes():
        return Scene().still(3).shake(2).still(14).shake(2).still(4)

    wearable.start().show(shakes())
    given = [event for event in recorded(wearable) if event.advice]
    for event in given:
        index.helpful(event.id, False)
    wearable.start()
    home = wearable.device.places.setting.place.profile
    wearable.wait_for(lambda: wearable.run._recorder.rested(home) != home)
    wearable.show(shakes())
    assert (len(given), len([event for event in recorded(wearable) if event.advice])) == (2, 3)


@pytest.mark.parametrize(
    ("say", "cause"),
    [
        (link.Say(), "nothing to say"),
        (link.Say(text="Two\nlines"), "one line"),
        (link.Say(text="long " * 100), "one line"),
        (link.Say(text="long " * 2500), "cannot be used"),
        (link.Say(text="Hello.", voice="nobody"), "nobody"),
        (link.Say(tone="low", volume=7), "cannot be used"),
    ],
)
def test_a_sound_that_cannot_be_made_is_refused_and_the_earpiece_goes_on(wearable, say, cause):
    wearable.start()
    with pytest.raises(InputError, match=cause):
        link.say(say)
    assert link.status().earpiece
