"""The pure parts of a live run."""

import numpy as np
import pytest

from eha.live.announcer import Announcer
from eha.live.pace import Pace
from eha.profile.repertoire import TOO_SLOW


def announced(*story):
    """Each part of the story is its length in seconds, a condition, and perhaps a place and whether power is low."""
    announcer, sounds, now_s = Announcer(), [], 0
    for length_s, condition, *rest in story:
        place, low_power = rest or ("Home", False)
        for _ in range(length_s):
            now_s += 1
            sounds += announcer.step(now_s, condition, place, low_power)
    return [sound.signal or sound.text for sound in sounds]


def test_the_place_is_named_at_the_start_and_when_it_changes():
    assert announced((3, None), (60, "ready"), (60, "ready", "School", False)) == ["ready", "Home", "School"]


def test_while_muted_nothing_is_told_and_afterwards_only_what_still_holds():
    story = (5, "ready"), (5, "muted", "Park", True), (5, "muted", "School", False), (5, "ready", "School", False)
    assert announced(*story) == ["ready", "Home", "muted", "ready", "School"]


def test_a_fault_is_told_once_and_one_that_mends_at_once_is_not():
    story = (5, "ready"), (2, "stopped"), (5, "ready"), (60, "stopped"), (1, "ready"), (60, "stopped"), (9, "too_slow")
    assert announced(*story, (5, "ready")) == ["ready", "Home", "stopped", TOO_SLOW, "ready"]


def test_an_earpiece_that_comes_and_goes_and_power_that_sags_do_not_nag():
    story = [(5, "ready", "Home", True), (5, None), (200, "ready")] * 20
    assert announced(*story) == ["ready", "Home", "low_power"]


def paced(seconds, camera_hz, work_s, pace=None, start_s=0, hot=False):
    """A camera whose frames are lost while the last is being read. Gives the pace, and the share of time at work."""
    pace, free_s, worked_s = pace or Pace(), 0, 0
    for time_s in np.arange(start_s, start_s + seconds, 1 / camera_hz):
        if time_s + 1 / camera_hz > free_s and pace.admits(time_s, hot):
            pace.step(time_s, work_s)
            free_s, worked_s = max(free_s, time_s) + work_s, worked_s + work_s
    return pace, worked_s / seconds


@pytest.mark.parametrize("camera_hz", [15, 20, 25, 30, 60])
def test_a_hot_board_reads_fifteen_frames_a_second_whatever_the_camera_gives(camera_hz):
    pace, _ = paced(10, camera_hz, 0.005, hot=True)
    assert pace.rate_hz == pytest.approx(15, abs=0.7)
    assert not pace.too_slow


def test_a_board_that_cannot_keep_up_does_less_until_it_can():
    pace, share = paced(60, 30, 0.04)
    assert (round(pace.rate_hz), pace.too_slow) == (15, False)
    assert share < 0.65
    assert round(paced(10, 30, 0.01, pace, start_s=60)[0].rate_hz) == 30


@pytest.mark.parametrize(("camera_hz", "work_s"), [(30, 0.1), (7.5, 0.005), (0.5, 0.005)])
def test_below_the_rate_for_a_nod_it_is_too_slow_until_it_has_been_well_for_a_while(camera_hz, work_s):
    pace, _ = paced(5, camera_hz, work_s)
    assert pace.too_slow
    assert paced(5, 30, 0.005, pace, start_s=5)[0].too_slow
    assert not paced(10, 30, 0.005, pace, start_s=10)[0].too_slow


def test_one_hiccup_is_not_slowness():
    pace, _ = paced(3, 30, 0.005)
    assert not paced(3, 30, 0.005, pace, start_s=5)[0].too_slow
