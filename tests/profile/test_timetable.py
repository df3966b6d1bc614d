from datetime import UTC, datetime, time

import pytest

from eha.errors import InputError
from eha.profile import select_profile
from eha.profile.timetable import Slot, load_timetable, place_at, save_timetable, switch_place
from eha.store import clock
from eha.store.clock import WallTime
from profile_files import write_profile

SCHOOL = Slot("school", (0, 1, 2, 3, 4), time(9), time(15, 30))
PARK = Slot("playground", (5,), time(10), time(12))


def moment(day, hour, minute=0, trusted=True):
    """In a week whose Monday is day 1."""
    return WallTime(datetime(2027, 2, day, hour, minute, tzinfo=UTC), trusted)


def place(*when, **trust):
    found = place_at(moment(*when, **trust))
    return found.profile.name, found.why


def test_a_profile_turns_on_for_its_times_and_the_selected_one_holds_between_them():
    save_timetable([SCHOOL, PARK])
    assert place(1, 8, 59) == place(1, 15, 30) == place(7, 11) == ("home", "selected")
    assert place(1, 9) == place(5, 15, 29) == ("school", "timetable")
    assert place(6, 11) == ("playground", "timetable")


def test_a_choice_by_hand_beats_the_slot_that_it_was_made_in_and_not_the_next(monkeypatch):
    save_timetable([SCHOOL])
    monkeypatch.setattr(clock, "now", lambda: moment(2, 10))
    select_profile("playground")
    assert place(2, 14) == ("playground", "selected")
    assert place(3, 9) == place(1, 14) == ("school", "timetable")


def test_a_teachers_taps_do_not_decide_the_place_for_every_evening(monkeypatch):
    def tap(name, *when):
        monkeypatch.setattr(clock, "now", lambda: moment(*when))
        switch_place(name, clock.now())

    save_timetable([SCHOOL])
    tap("playground", 1, 10, 30)
    tap("school", 1, 11)
    assert (place(1, 12), place(1, 18)) == (("school", "timetable"), ("home", "selected"))
    tap("playground", 2, 14)
    assert place(2, 15) == place(2, 18) == place(3, 8) == ("playground", "selected")
    assert (place(3, 10), place(3, 18)) == (("school", "timetable"), ("home", "selected"))
    tap("playground", 3, 19)
    assert place(4, 18) == ("playground", "selected")


def test_the_times_of_a_broken_place_can_be_removed_one_by_one():
    path = write_profile('based_on = "school"', name="club")
    times = [Slot("club", (day,), time(16), time(17)) for day in (0, 1)]
    save_timetable(times)
    path.write_text("{")
    save_timetable(times[1:])
    assert load_timetable() == (times[1],)


def test_with_a_school_timetable_and_no_trustworthy_time_it_only_describes():
    save_timetable([PARK])
    assert place(6, 11, trusted=False) == ("home", "selected")
    write_profile('based_on = "school"', name="year-4")
    save_timetable([PARK, Slot("year-4", (0,), time(9), time(15))])
    select_profile("playground")
    assert place(7, 20, trusted=False) == ("year-4", "no_clock")


@pytest.mark.parametrize("file", ["timetable.json", "selected-profile.json", "profiles/home.toml"])
def test_whatever_is_broken_gives_the_shipped_school_profile(data_dir, file):
    write_profile("describe_only = false", name="school")
    (data_dir / file).write_text("{")
    found = place_at(moment(7, 12))
    assert (found.why, found.profile.describe_only) == ("broken", True)
    assert file in found.trouble


@pytest.mark.parametrize(
    ("slot", "cause"),
    [
        (Slot("playground", (4, 5), time(15), time(16)), "both be on, on Friday at 15:00"),
        (Slot("playground", (5,), time(16), time(15)), "must end after it starts"),
        (Slot("playground", (7,), time(1), time(2)), "no day"),
        (Slot("playgrund", (5,), time(1), time(2)), "no profile called"),
    ],
)
def test_a_slot_that_makes_no_sense_is_refused_and_nothing_is_lost(slot, cause):
    save_timetable([SCHOOL])
    with pytest.raises(InputError, match=cause):
        save_timetable([SCHOOL, slot])
    assert load_timetable() == (SCHOOL,)
