import io
import json
import shutil
import zipfile
from contextlib import suppress
from datetime import time
from random import Random

import msgspec
import pytest

from archive import REPLAY, everything, files, made, on_disk, store
from eha import InputError, family, index
from eha.family.packing import MANIFEST
from eha.index.pictures import keep
from eha.learn.history import locked_history
from eha.learn.training import undo
from eha.profile import list_profiles, load_profile, select_profile, selected_profile
from eha.profile.editing import change_profile, make_profile
from eha.profile.timetable import Slot, load_timetable, save_timetable
from eha.store.files import NewerFormatError
from eha.store.models import load_models
from eha.store.switches import read_switches, set_switches
from eha.tables import Models

SLOT = Slot("gran", (5,), time(10), time(12))


def add_class(name, place):
    with locked_history() as history:
        states = {own: load_models().states["unsure"] for own in (*history.states(), name)}
        history.adopt(Models({}, states), [], {})
    change_profile(place, {"states": {name: {"cues": ["tilt"], "mild": "A secret phrase."}}})


@pytest.fixture
def saved(data_dir):
    """A family's data folder, and its backup."""
    store(made(0, note="a secret note", starred=True), *map(made, range(1, 450)))
    make_profile("gran", "home")
    add_class("tired", "gran")
    save_timetable([SLOT])
    set_switches(voice="en+f3", volume_cap=0.5)
    index.set_pictures("home", 5)
    keep(made(0), b"a secret picture")
    (data_dir / "trainer").mkdir()
    (data_dir / "trainer/progress.json").write_text('{"version": 1}')
    (data_dir / "access").mkdir()
    (data_dir / "access/passwords.json").write_text("a password's hash")
    return b"".join(family.backup())


def restore(content):
    return family.restore(io.BytesIO(content))


def contents(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(content, changes):
    """The backup with some entries added, replaced or (None) removed, and its count of files made to agree."""
    entries = {name: data for name, data in (contents(content) | changes).items() if data is not None}
    if MANIFEST not in changes:
        count = sum(not name.startswith(("events/", MANIFEST)) for name in entries)
        entries[MANIFEST] = json.dumps(json.loads(entries[MANIFEST]) | {"files": count})
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return out.getvalue()


def test_a_new_device_gets_back_all_that_the_family_made(saved, data_dir):
    events, replay, gran = everything(), index.replay(made(7).id), load_profile("gran")
    shutil.rmtree(data_dir)
    assert restore(saved).message == "Restored 450 events."
    assert everything() == events and index.replay(made(7).id) == replay
    assert load_profile("gran") == gran and "tired" in load_models().states and load_timetable() == (SLOT,)
    assert (read_switches().voice, read_switches().volume_cap) == ("en+f3", 0.5)
    assert (data_dir / "trainer/progress.json").exists() and index.settings().picture_days == {}


def test_a_backup_holds_no_picture_and_no_password(saved):
    everything_in_it = b"".join(contents(saved).values())
    assert b"secret note" in everything_in_it
    assert b"secret picture" not in everything_in_it and b"hash" not in everything_in_it


def test_a_restore_keeps_what_was_made_since_and_can_be_repeated(saved, data_dir):
    index.delete(made(5).id)
    index.note(made(0).id, "a later note")
    later = store(made(999))
    change_profile("gran", {"cooldown_s": 77})
    add_class("bored", "playground")
    set_switches(volume_cap=0.2)
    done = restore(saved)
    assert (done.events_added, index.count(), everything()[-1]) == (1, 451, later)
    assert index.event(made(0).id).note == "a later note" and read_switches().volume_cap == 0.2
    assert "bored" in load_profile("playground").states and load_profile("gran").cooldown_s != 77
    assert "77" in (data_dir / "replaced/1/gran.toml").read_text() and "gran" in done.message
    assert restore(saved).message == "Restored 0 events. 450 were already here."


def test_restored_models_can_be_undone(saved, data_dir):
    shutil.rmtree(data_dir)
    add_class("bored", "home")
    restore(saved)
    assert {"tired", "bored"} <= load_models().states.keys() and undo() == {"tired"}


def test_a_restore_raises_the_cap_so_that_nothing_is_pruned(data_dir):
    index.set_cap(5)
    store(*map(made, range(400)), replay=Random(0).randbytes(20_000))
    content = b"".join(family.backup())
    shutil.rmtree(data_dir)
    index.set_cap(5)
    restore(content)
    index.tidy()
    assert index.count() == 400


def batch(*events):
    return msgspec.msgpack.encode([(event, REPLAY) for event in (*events, *map(made, range(1000 + len(events), 1200)))])


BAD = {
    "empty": lambda good: b"",
    "not a zip": lambda good: b"SQLite format 3\0" * 99,
    "cut short": lambda good: good[: len(good) // 2],
    "another zip": lambda good: edited(good, {MANIFEST: None}),
    "events missing": lambda good: edited(good, {"events/000002.msgpack": None}),
    "climbing": lambda good: edited(good, {"profiles/../../outside.toml": b"x"}),
    "climbing deeper": lambda good: edited(good, {"trainer/../../../outside.json": b"x"}),
    "absolute": lambda good: edited(good, {"/profiles/outside.toml": b"x"}),
    "passwords": lambda good: edited(good, {"access/passwords.json": b"x"}),
    "file and folder": lambda good: edited(good, {"trainer/progress.json/x.json": b"x"}),
    "bomb": lambda good: edited(good, {"events/000000.msgpack": bytes(20_000_000)}),
    "no number": lambda good: edited(good, {"events/000001.msgpack": batch(made(0, time_s=float("nan")))}),
    "last id": lambda good: edited(good, {"events/000001.msgpack": batch(made(0, id=2**53))}),
    "feelings at school": lambda good: edited(
        good, {"events/000001.msgpack": batch(msgspec.to_builtins(made(0)) | {"described": True})}
    ),
}


@pytest.mark.parametrize("how", BAD)
def test_a_bad_backup_is_refused_and_changes_nothing_anywhere(saved, tmp_path, how):
    index.delete(made(1).id)
    before = files()
    with pytest.raises(InputError, match="nothing was changed"):
        restore(BAD[how](saved))
    assert {path: content for path, content in files().items() if content} == {p: c for p, c in before.items() if c}
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_any_flipped_byte_is_refused_or_harmless(data_dir):
    event = store(made(0, note="kept"))
    make_profile("gran", "home")
    good, random = b"".join(family.backup()), Random(0)
    for _ in range(150):
        content = bytearray(good)
        content[random.randrange(len(good))] ^= 1 << random.randrange(8)
        index.delete(*(each.id for each in everything()))  # or a restore would pass over whatever it had read
        with suppress(InputError):
            restore(content)
            assert everything() == [event]
    assert set(list_profiles()) == {"gran", "home", "playground", "school"} and not (data_dir / "replaced").exists()


def test_a_later_releases_backup_asks_for_an_update(saved):
    with pytest.raises(NewerFormatError, match="update"):
        restore(edited(saved, {MANIFEST: b'{"version": 2}'}))


def test_a_restore_replaces_no_file_of_a_later_release(saved, data_dir):
    later = {data_dir / "profiles/gran.toml": "version = 2", data_dir / "timetable.json": '{"version": 2}'}
    for path, text in later.items():
        path.write_text(text)
    message = restore(saved).message
    assert message.count("update eha") == 2 and "as in the backup" not in message
    assert {path: path.read_text() for path in later} == later


def test_a_broken_profile_or_model_in_a_backup_is_passed_over(saved):
    gran, models = load_profile("gran"), load_models()
    done = restore(edited(saved, {"profiles/gran.toml": b"version = = 1", "models/states/tired.json": b"{}"}))
    assert len(done.remarks) == 2 and (load_profile("gran"), load_models()) == (gran, models)


def test_erasing_leaves_nothing_that_was_seen_or_learnt_and_every_profile_loads(saved, data_dir):
    for name in ("update-copies/1/events.db", "index/damaged-1.db", "trainings/1/examples/a.csv"):
        (data_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (data_dir / name).write_text("a secret copy")
    with (data_dir / "index/events.db").open("rb") as blocks:
        family.erase()
        assert not any(blocks.read())
    assert not on_disk(b"secret") and index.count() == 0
    assert "tired" not in load_models().states and "tired" not in load_profile("gran").states
    assert on_disk(b"password's hash") and read_switches().volume_cap == 0.5
    assert store(made(3)) in everything()


def test_erasing_profiles_too_does_not_start_inferring_at_school(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("EHA_CACHE_DIR", str(tmp_path / "cache"))
    make_profile("st marys", "school")
    select_profile("st marys")
    family.erase(profiles=True)
    assert selected_profile() == "school" and load_timetable() == () and not on_disk(b"gran")


def test_erasing_follows_no_link_out_of_the_data_folder(data_dir, tmp_path):
    store(made(0))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/clip.json").write_text("mine")
    (data_dir / "trainer").symlink_to(tmp_path / "mine")
    (data_dir / "index/linked").hardlink_to(tmp_path / "mine/clip.json")
    family.erase()
    assert (tmp_path / "mine/clip.json").read_text() == "mine"
