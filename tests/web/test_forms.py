"""What each form does with usual and unusual input."""

import io
import re
from datetime import time

import pytest

from eha import index
from eha.profile import list_profiles, load_profile, selected_profile
from eha.profile.editing import change_profile
from eha.profile.timetable import Slot, load_timetable
from eha.puppet import Scene
from eha.store.paths import data_path, shipped
from eha.store.switches import read_switches
from eha.web import events

NOD = Scene().still(3).nod(3).still(4)
VOICE = {"voice": "en", "speed": "150"}
TIME = {"place": "school", "day": "Monday", "start": "09:00", "end": "10:00"}
PLACE = {"pace": "Usual", "output": "speech", "approachable": "on"}


@pytest.fixture
def carer(client):
    return client("carer")


@pytest.mark.parametrize(
    ("path", "form", "words"),
    [
        ("/place", {"place": str(shipped("profiles") / "school.toml")}, "Choose a place"),
        ("/place/times", TIME | {"end": "08:00"}, "must end after it starts"),
        ("/place/times", TIME | {"start": "soon"}, "such as 08:45"),
        ("/place/times", TIME | {"day": "Funday"}, "no day of the week"),
        ("/clock", {"unix_s": "nan", "zone": "UTC"}, "date cannot be right"),
        ("/clock", {"unix_s": "1.8e9", "zone": "../../etc/passwd"}, "zone is not known"),
        ("/sounds", VOICE | {"volume": "75"}, "from 5 to 70"),
        ("/sounds", VOICE | {"voice": "--help", "volume": "50"}, "Choose a voice"),
        ("/sounds/play", {"sound": "phrase Anything I like"}, "Choose a sound"),
        ("/set-up/places", {"name": "../x", "like": "home"}, "letters, numbers and spaces"),
        ("/set-up/places/home/state/unsure", {"mild": "x" * 81, "tone": "dip"}, "up to 80 characters"),
        ("/set-up/earpiece/cap", {"cap": "101"}, "from 5 to 100"),
        ("/set-up/data/cap", {"cap": "1e9"}, "from 5 to 4,000"),
        ("/set-up/data/pictures", {"days school": "7"}, "keeps no pictures"),
        ("/set-up/data/restore", {}, "Choose a backup"),
        ("/set-up/learning", {}, "0 are so far"),
        ("/set-up/teach", {"name": "tired", "valence": "neutral"}, "at least one place"),
        ("/set-up/teach", {"name": "tired", "recording": "gone"}, "one has gone"),
        ("/set-up/sign-ins/teacher", {"password": "short"}, "8 to 200 characters"),
    ],
)
def test_a_bad_form_is_refused_in_words_and_changes_nothing(carer, data_dir, path, form, words):
    def files():
        return {path: path.read_bytes() for kind in ("json", "toml") for path in data_dir.rglob(f"*.{kind}")}

    before = files()
    answer = carer.post(path, data=form)
    assert (answer.status_code, words in answer.json["error"]) == (400, True), answer.json
    assert files() == before


@pytest.mark.parametrize(
    "address",
    [
        *(f"/look-back{page}?day={day}" for page in ("", "/week") for day in ("0001-01-01", "9999-12-31", "31/03/26")),
        *(
            f"/look-back/find?{query}"
            for query in ("before=" + "9" * 30, "since=x", "label=';--", "only=x", "place=%00")
        ),
        "/moment/" + "9" * 30,
        "/look-back/game?after=x",
        "/set-up/places/home.toml",
        "/set-up/places/school/emotion",
        "/portrait/state/%3Cscript%3E.svg",
        "/sounds?place=/etc/passwd",
    ],
)
def test_an_odd_address_gets_a_page_or_a_refusal(carer, record, address):
    record(NOD)
    assert carer.get(address).status_code in (200, 400, 404)


def test_a_file_that_is_not_a_backup_is_refused(carer):
    answer = carer.post("/set-up/data/restore", data={"backup": (io.BytesIO(b"holiday photo"), "a.zip")})
    assert (answer.status_code, "backup" in answer.json["error"]) == (400, True)


def test_paging_reaches_every_event_once(carer, record, monkeypatch):
    monkeypatch.setattr(events, "PAGE", 2)
    recorded = [event.id for _ in range(5) for event in record(NOD)]
    seen, address = [], "/look-back/find?label=agreeing"
    while address:
        page = carer.get(address).text
        seen += map(int, re.findall(r'href="/moment/(\d+)"', page))
        more = re.search(r'href="([^"]+)">Earlier moments', page)
        address = more and more[1].replace("&amp;", "&")
    assert seen == recorded[::-1]


def test_dates_the_wrong_way_round_are_not_taken_for_a_quiet_time(carer):
    assert "swap them" in carer.get("/look-back/find?since=2026-03-02&until=2026-03-01").json["error"]


def test_a_school_event_can_only_be_called_a_movement(carer, record):
    (event,) = record(NOD, "school")
    assert "state:" not in carer.get(f"/moment/{event.id}").text
    assert carer.post(f"/moment/{event.id}/label", data={"label": "state:agreeing"}).status_code == 400


def test_marks_can_be_taken_back(carer, record):
    (event,) = record(NOD)
    for form in ({"right": "yes"}, {"helpful": "no"}, {"starred": "yes"}):
        carer.post(f"/moment/{event.id}/mark", data=form)
    assert "now waits at least 2 minutes" in carer.get("/set-up/learning").text
    for form in ({"right": "unsaid"}, {"helpful": "unsaid"}, {"starred": "no"}):
        carer.post(f"/moment/{event.id}/mark", data=form)
    assert index.event(event.id) == event


def test_saving_a_form_as_it_is_writes_no_profile(carer):
    home = load_profile("home")
    carer.post("/set-up/places/home", data=PLACE | {"description": home.description})
    carer.post("/set-up/places/home/state", data={"on": list(home.state_priors)})
    assert list_profiles()["home"] == home.path


def test_a_pace_that_was_written_by_hand_is_offered_and_kept(carer):
    change_profile("home", {"cooldown_s": 47})
    assert re.search(r'value="As its file has it" checked', carer.get("/set-up/places/home").text)
    carer.post("/set-up/places/home", data=PLACE | {"pace": "As its file has it", "output": "tone"})
    assert (load_profile("home").cooldown_s, load_profile("home").output) == (47, "tone")


@pytest.mark.parametrize("place", ["home", "playground"])
def test_new_words_are_what_the_place_says_and_the_usual_ones_come_back(carer, place):
    usual, address = load_profile(place).phrases(), f"/set-up/places/{place}/display/smile"
    words = {"seen": "Grinning.", "seen_strong": "Big smile.", "mild": "Nice.", "strong": "", "tone": "low"}
    carer.post(address, data=words)
    said = [phrase.text for phrase in load_profile(place).phrases() if phrase.label == "smile"]
    assert said == ["Grinning. Nice.", "Big smile."]
    carer.post(address, data={"reset": ""})
    assert load_profile(place).phrases() == usual


def test_a_broken_profile_is_named_and_can_be_deleted(carer, client):
    data_path("profiles", "home.toml").write_text("version = 1\ncooldown_s = 'ten'")
    assert "cooldown_s" in carer.get("/set-up/places").text
    assert "cooldown_s" in carer.get("/place").text
    assert "cooldown_s" not in client("teacher").get("/place").text
    carer.post("/set-up/places/home/remove")
    assert load_profile(selected_profile()).cooldown_s


def test_a_damaged_selection_is_mended_by_a_tap_and_names_no_command(carer):
    data_path("selected-profile.json").write_text("{")
    page = carer.get("/place").text
    assert "again on the Place page." in page and "eha profile" not in page
    assert carer.post("/place", data={"place": "playground"}).status_code == 200
    assert selected_profile() == "playground"


def test_a_damaged_timetable_is_replaced_by_a_new_time(carer):
    data_path("timetable.json").write_text("{")
    assert "set the timetable again" in carer.get("/place").text
    carer.post("/place/times", data=TIME)
    assert load_timetable() == (Slot("school", (0,), time(9), time(10)),)


def test_lowering_the_size_cap_below_what_is_kept_needs_a_tick(carer, monkeypatch):
    monkeypatch.setattr(index, "usage", lambda: index.Usage(9000, 0, 40_000_000, 500_000_000, False, 0))
    assert carer.post("/set-up/data/cap", data={"cap": "20"}).status_code == 400
    assert carer.post("/set-up/data/cap", data={"cap": "20", "shrink": "on"}).status_code == 200
    assert index.settings().cap_mb == 20


def test_the_carers_cap_bounds_the_childs_volume(carer, client):
    carer.post("/set-up/earpiece/cap", data={"cap": "30"})
    child = client("child")
    assert child.post("/sounds", data=VOICE | {"volume": "35"}).status_code == 400
    child.post("/sounds", data=VOICE | {"volume": "30", "volume_cap": "1", "camera_off": "true"})
    assert (read_switches().volume, read_switches().volume_cap, read_switches().camera_off) == (0.3, 0.3, False)


def test_pictures_are_off_until_a_carer_turns_them_on(carer):
    assert index.settings().picture_days == {}
    carer.post("/set-up/data/pictures", data={"days home": "7", "days playground": "0"})
    assert index.settings().picture_days == {"home": 7}
    carer.post("/set-up/places", data={"name": "club", "like": "home"})
    carer.post("/set-up/data/pictures", data={"days club": "1"})
    carer.post("/set-up/places/club/remove")
    assert index.settings().picture_days == {"home": 7}


def test_with_no_run_the_pages_say_so(carer):
    assert carer.get("/now.json").json["text"]["line"] == "It is not running."
    answer = carer.post("/sounds/play", data={"sound": "signal ready"})
    assert (answer.status_code, answer.json["error"]) == (503, "The camera's program is not running.")
