from datetime import time

import pytest

from eha.errors import InputError
from eha.profile import list_profiles, load_profile, select_profile
from eha.profile.editing import change_profile, make_profile, remove_profile, remove_state
from eha.profile.timetable import Slot, save_timetable
from eha.store.paths import data_path, shipped

CHANGES = {"cooldown_s": 45, "states": {"unsure": {"mild": 'Say "hi" # now'}, "thinking": {"prior": 0.1}}}
WRITTEN = [
    "# Mine\nversion = 1\n\n[states.thinking]  # often wrong\nactive = false\n",
    "\ufeff# Mine\r\nversion = 1\r\n[states.thinking]  # often wrong\r\nactive = false",
    "# Mine\nversion = 1\nstates = { thinking = { active = false } }  # often wrong\n",
    "# Mine\nstates.thinking.active = false  # often wrong\nversion = 1\n",
    "# Mine\nversion = 1\n[states.thinking]\nactive = false  # often wrong\n[voice]\n[states.agreeing]\nprior = 0.2\n",
]


@pytest.mark.parametrize("text", WRITTEN)
def test_a_change_keeps_comments_and_other_keys_however_the_file_was_written(text):
    path = data_path("profiles", "Club.toml")
    path.write_bytes(text.encode())
    change_profile("club", CHANGES)
    club = load_profile("club")
    assert (club.cooldown_s, club.states["unsure"].mild) == (45, 'Say "hi" # now')
    assert (club.states["thinking"].active, club.states["thinking"].prior) == (False, 0.1)
    assert "# Mine" in path.read_text() and "# often wrong" in path.read_text()
    assert list(path.parent.iterdir()) == [path]


def test_a_change_that_would_not_load_is_refused_by_name_and_nothing_is_written(data_dir):
    with pytest.raises(InputError, match=r"^home: cooldown_s is -1; use a number"):
        change_profile("home", {"cooldown_s": -1})
    assert not list((data_dir / "profiles").iterdir())


def test_a_changed_shipped_profile_keeps_the_rest_and_can_be_put_back():
    before = load_profile("school")
    after = change_profile("school", {"cooldown_s": 99, "states": {"bored": None}})
    assert (after.cooldown_s, after.description, after.phrases()) == (99, before.description, before.phrases())
    remove_profile("school")
    assert load_profile("school") == before


def test_a_new_place_starts_like_another():
    change_profile("playground", {"cooldown_s": 77})
    made = make_profile("  Gran’s   Café ", "playground")
    assert (made.name, made.cooldown_s, made.approachable) == ("gran’s café", 77, False)


@pytest.mark.parametrize("name", ["", "../up", ".hidden", "a.b", "x" * 31, "Home", "<b>", "=1+1", "-rf"])
def test_a_name_that_is_not_plain_or_is_taken_is_refused(name):
    with pytest.raises(InputError):
        make_profile(name, "home")
    assert len(list_profiles()) == 3


def test_a_place_in_use_is_not_deleted():
    make_profile("club", "home")
    select_profile("club")
    with pytest.raises(InputError, match="chosen place"):
        remove_profile("club")
    select_profile("home")
    save_timetable([Slot("club", (0,), time(9), time(10))])
    with pytest.raises(InputError, match="timetable"):
        remove_profile("club")


def test_a_state_is_taken_out_of_every_profile():
    data_path("models", "states", "bored.json").write_bytes((shipped("models") / "states/thinking.json").read_bytes())
    for name in ("home", "playground"):
        change_profile(name, {"states": {"bored": {"cues": ["look_away"]}}})
    remove_state("bored")
    assert not any("bored" in load_profile(name).states for name in list_profiles())
