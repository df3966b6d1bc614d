import json
import shutil
from itertools import count

import msgspec
import pytest

from eha import index
from eha.deploy.installer import data, wishes
from eha.store import switches as stored
from eha.store.paths import data_dir
from folder_device import HUSHED, Device, dies_at, switch, switches


def test_the_installer_knows_the_switches_as_the_application_does():
    for known, real in ((wishes.USUAL, stored.Switches()), (wishes.CAUTIOUS, stored.CAUTIOUS)):
        assert known.items() <= (msgspec.structs.asdict(real) | {"version": 1}).items()


@pytest.mark.parametrize(
    ("before", "during", "after"),
    [
        (None, HUSHED, HUSHED),
        ({"voice": "en-us"}, HUSHED | {"version": 2, "more": 1}, HUSHED | {"voice": "en-us"}),
        (HUSHED, {"volume_cap": 1}, HUSHED),
        (HUSHED, None, HUSHED),
        ({"volume_cap": 0.9}, None, {"volume_cap": 0.9}),
        (None, None, {}),
        ({}, "{", wishes.CAUTIOUS),
        ({}, {"version": 2, "silent": True}, wishes.CAUTIOUS),
        ({}, {"volume_cap": "low"}, wishes.CAUTIOUS),
        ("{", {}, wishes.CAUTIOUS),
    ],
)
def test_putting_the_data_back_turns_nothing_on_or_up(before, during, after):
    def write(fields):
        (data_dir() / stored.FILE).unlink(missing_ok=True)
        if fields is not None:
            (data_dir() / stored.FILE).write_text(fields if fields == "{" else json.dumps({"version": 1} | fields))

    data_dir().mkdir(exist_ok=True)
    write(before)
    data.copy(data_dir())
    write(during)
    data.put_back(data_dir())
    assert stored.read_switches() == stored.Switches(**after)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("change", ["failed update", "rollback"])
def test_a_mute_outlives_going_back_wherever_the_power_is_cut(device, bundle, tmp_path, monkeypatch, change):
    first = device.release
    if change == "rollback":
        device.update(bundle(11, "migrates"))
        switch(device.layout.data, **HUSHED)
    else:
        with monkeypatch.context() as patch:
            patch.setattr(device.changes, "finish", lambda: None)
            device.update(bundle(11, "migrates hushed crashes"))
    for step in count():
        cut = Device(shutil.copytree(device.layout.root, tmp_path / "cut", symlinks=True))
        died = dies_at(step, cut.changes.rollback if change == "rollback" else cut.changes.finish)
        dies_at(step % 11, cut.changes.finish)
        cut.changes.finish()
        assert switches(cut.layout.data) == HUSHED | {"version": 1 if cut.release == first else 2}, step
        if not died:
            break
        shutil.rmtree(cut.layout.root)
    assert (cut.release, step > 20) == (first, True)


def test_a_rollback_across_a_migration_turns_no_pictures_on():
    index.set_pictures("home", 7)
    data.copy(data_dir())
    (data_dir() / "index/settings.json").write_text('{"version": 99, "picture_days": {}}')
    data.keep_older(data_dir())
    assert data.bring_back_older(data_dir())
    assert json.loads((data_dir() / "index/settings.json").read_text())["picture_days"] == {}
