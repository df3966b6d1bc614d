"""Every stored format must open in every later release.

`1/` holds a data folder and its backup in the first format of each file. Once released, they are never changed: a new
format gets a migration, and a folder of samples beside this one.
"""

import io
import re
import shutil
import zlib
from datetime import date, time
from pathlib import Path

import msgspec
import pytest

from archive import NOON, everything, files, made, store
from eha import family, index
from eha.index.pictures import stamp
from eha.index.rows import example_digest
from eha.learn import feedback
from eha.learn.history import History, locked_history
from eha.profile import load_profile, select_profile
from eha.profile.library import Selection, selection
from eha.profile.timetable import Slot, load_timetable, save_timetable
from eha.store import clock, setup_code
from eha.store.files import NewerFormatError
from eha.store.models import load_models
from eha.store.switches import set_switches, stored_switches
from eha.trainer import progress, shelves
from eha.web.accounts import Accounts

FIRST = Path(__file__).parent / "1"


@pytest.fixture
def first(data_dir, monkeypatch):
    """The first release's data folder, on the day of its events."""
    shutil.copytree(FIRST / "data", data_dir, symlinks=True)
    monkeypatch.setattr(clock.time, "time", lambda: NOON + 3600)
    stamp(everything()[0])  # git keeps no dates


@pytest.fixture(params=["folder", "backup"])
def kept(request):
    """What a backup holds, from either."""
    if request.param == "folder":
        request.getfixturevalue("first")
    else:
        assert family.restore(io.BytesIO((FIRST / "backup.zip").read_bytes())).message == "Restored 2 events."


def test_events_and_replays_open(kept):
    corrected, school = everything()
    marks = {"checked": True, "starred": True, "helpful": False, "note": "Café.", "inferred_label": "agreeing"}
    said = {"advice": "Nodding.", "output": "speech", "utc_offset_s": 3600}
    assert corrected == made(0, "unsure", valence="negative", **marks, **said)
    assert (school.label, school.described, school.held, school.time_trusted) == ("nod", True, "cooldown", False)
    replay = index.replay(corrected.id)
    absent, face, *unreadable = replay.faces
    assert (absent.found, face.time_s, face.pitch_deg, face.units) == (False, 0.1, -3.3, {"AU04": -0.8, "AU12": 2.4})
    assert [each.unreadable for each in unreadable] == ["small", "dark", "blurred", "covered", "side_on"]
    assert (replay.marks, replay.start_s, replay.end_s, replay.advice_s) == ([("nod", 0.1, 0.3)], 0.1, 0.4, 0.2)


def test_places_and_the_voice_open(kept):
    gran, switches = load_profile("gran"), stored_switches()
    assert (gran.cooldown_s, gran.approachable, gran.states["tired"].mild) == (45, False, "They may be tired.")
    assert load_timetable() == (Slot("school", (0, 4), time(8, 30), time(15, 30)),)
    assert (switches.voice, switches.words_per_minute, switches.volume, switches.volume_cap) == ("en+f3", 120, 0.4, 0.5)


def test_what_was_learnt_opens(kept):
    models = load_models()
    assert "tilt" in models.states["tired"].signs and list(models.emotions.emotions) == ["neutral", "happy"]
    with locked_history() as history:
        (example,) = history.examples()
        assert example.digest == example_digest(everything()[0].id)  # by which deleting the event finds it
        assert history.clip(example).faces[1].pitch_deg == pytest.approx(-3.3, abs=0.05)


def test_the_trainers_files_open(kept):
    assert progress.progress() == {"happy": progress.Counts(tried=1, matched=1)}
    (attempt,), (sample,) = (map(shelf.read, shelf.names()) for shelf in (shelves.SAVED, shelves.samples("sad")))
    assert (attempt.emotion, attempt.day, attempt.poses[1].face().units) == ("happy", date(2026, 3, 14), {"AU12": 2.4})
    assert (sample.title, sample.pictures.jpegs) == ("Gran", [b"JPEG"])


def test_what_no_backup_holds_opens(first):
    assert index.settings().cap_mb == 50 and index.picture(everything()[0].id) == b"JPEG"
    assert selection() == Selection(1, "gran", NOON, "home")
    assert stored_switches().muted and stored_switches().earpiece == "00:00:5E:00:53:01"
    assert f"{clock.now().time:%z}" == "+0530" and feedback.status().corrections == 20
    assert setup_code.is_code("0000-1111-2222") and Accounts().role_of("a token") == "child"
    assert Accounts().sign_in("child", "otter")


def run_and_close():
    with index.Recorder(lambda trouble: None):
        pass
    index.tidy()


# For each file, what would replace it, or act as if it were damaged.
USES = {
    "access/accounts.json": Accounts,
    "access/setup-code.json": lambda: setup_code.store_code_hash("another"),
    "clock.json": lambda: clock.set_clock(NOON, "UTC"),
    "feedback/status.json": lambda: feedback.state.post(message="another"),
    "index/settings.json": run_and_close,
    "profiles/gran.toml": lambda: load_profile("gran"),
    "selected-profile.json": lambda: select_profile("home"),
    "switches.json": lambda: set_switches(muted=False),
    "timetable.json": lambda: save_timetable([]),
    "trainer/progress.json": progress.start_again,
    "trainer/samples/sad/*.json": lambda: shelves.samples("sad").read(*shelves.samples("sad").names()),
    "trainer/saved/*.json": lambda: shelves.SAVED.read(*shelves.SAVED.names()),
    "trainings/1/displays/tilt.json": load_models,
    "trainings/1/emotions.json": load_models,
    "trainings/1/states/tired.json": load_models,
    "trainings/1/training.json": lambda: History().examples(),
}


@pytest.mark.parametrize("name", USES)
def test_a_later_releases_file_is_refused_and_nothing_is_changed(first, data_dir, name):
    (path,) = data_dir.glob(name)
    later, count = re.subn(r'(version"? ?[:=] ?)1\b', r"\g<1>99", path.read_text())
    assert count == 1
    path.write_text(later)
    before = files()
    with pytest.raises(NewerFormatError, match="update eha"):
        USES[name]()
    assert files() == before


def test_a_later_releases_replay_is_not_called_damaged():
    event = store(made(0), replay=zlib.compress(msgspec.msgpack.encode([99, "a new shape"])))
    with pytest.raises(NewerFormatError, match="update eha"):
        index.replay(event.id)
