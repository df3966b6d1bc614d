import io
import os
import shutil
from itertools import count

import pytest

from eha.deploy.installer import bundle as bundles
from eha.deploy.installer import data, releases, services
from eha.deploy.installer.services import AID, PAGES, Service
from eha.errors import InputError
from eha.store import system as requests
from folder_device import Device, dies_at


def test_an_update_keeps_the_data_the_release_before_it_and_one_copy_of_what_they_share(device, bundle):
    before = device.data()
    device.update(bundle(11))
    second, third = device.release, bundle(12)
    assert device.update(third)["state"] == "installed"
    assert (device.release, releases.named(device.layout.previous)) == (third.stem, second)
    assert device.data() == before
    assert len(list(device.layout.releases.iterdir())) == 2
    assert len(list(device.layout.parts.iterdir())) == 3
    assert list((device.layout.current / "application").glob("__pycache__/made.*.pyc"))
    assert device.systemd.running


def test_no_copy_of_a_picture_or_an_event_outlives_an_update_that_migrated_nothing(device, bundle):
    device.update(bundle(11))
    assert [path.name for path in (device.layout.data / data.COPIES).rglob("*") if path.is_file()] == ["switches.json"]


def test_a_release_that_ruins_the_data_and_crashes_is_undone(device, bundle):
    before = device.release, device.data()
    result = device.update(bundle(11, "migrates ruins crashes"))
    assert result["state"] == "rolled back"
    assert "eha.service stopped working" in result["message"]
    assert (device.release, device.data()) == before
    assert [path.name for path in device.layout.releases.iterdir()] == [device.release]


def test_a_rollback_keeps_what_happened_since_the_update(device, bundle):
    first = device.release
    device.update(bundle(11))
    device.record("unsure")
    device.changes.rollback()
    assert device.release == first
    assert device.data()[0] == ["agreeing", "unsure"]
    device.changes.rollback()
    assert (device.result["state"], device.release) == ("refused", first)


def test_a_rollback_across_a_migration_gives_the_old_release_its_formats_and_loses_nothing(device, bundle):
    _, _, files = device.data()
    device.update(bundle(11, "migrates"))
    device.record("unsure")
    (device.layout.data / "pictures/2.jpg").write_bytes(b"another")
    device.changes.rollback()
    assert device.data() == (["agreeing"], 1, files | {"pictures/2.jpg": b"another"})
    assert device.data(f"{data.COPIES}/newer-1")[:2] == (["agreeing", "unsure"], 2)
    assert data.COPIES in device.result["message"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("change", ["migrates", "migrates ruins crashes", "rollback"])
def test_a_change_that_dies_at_any_step_ends_in_one_release_with_its_own_data(device, bundle, tmp_path, change):
    if change == "rollback":
        device.update(bundle(11, "migrates"))
    else:
        shutil.copy(bundle(11, change), device.layout.inbox)

    def twin(name):
        twin = Device(shutil.copytree(device.layout.root, tmp_path / name, symlinks=True))
        return twin, twin.changes.rollback if change == "rollback" else twin.changes.update

    whole, work = twin("whole")
    work()
    ends = {each.release: each.data() for each in (whole, device)}
    reached = set()
    for step in count():
        cut, work = twin("cut")
        died = dies_at(step, work)
        dies_at(step % 23, cut.changes.finish)  # and again, while it is being put right
        cut.changes.finish()
        assert cut.data() == ends[cut.release], step
        assert (cut.layout.current / "libraries/a/b.txt").read_text() == "c"
        assert not cut.layout.change.exists()
        assert not (cut.layout.data / data.COPIES / "trial").exists()
        assert not cut.layout.result.exists() or cut.result["state"] != "working"
        reached.add(cut.release)
        if change == "migrates" and cut.release == whole.release:
            cut.changes.rollback()
            assert cut.data() == ends[device.release], step
        elif change == "rollback" and cut.release == whole.release:
            assert cut.data(f"{data.COPIES}/newer-1")[1] == 2, step
        shutil.rmtree(cut.layout.root)
        if not died:
            break
    assert step > 50
    assert reached == set(ends)


def test_a_full_card_refuses_an_update_and_says_how_much_room_it_needs(device, bundle, monkeypatch):
    monkeypatch.setattr(bundles, "SPARE_BYTES", shutil.disk_usage(device.layout.root).total)
    before = device.release
    assert "MB more room" in device.update(bundle(11))["message"]
    assert (device.release, device.systemd.running) == (before, True)


@pytest.mark.skipif(os.geteuid(), reason="only root can act as another user")
def test_the_data_is_handled_with_its_owners_rights(tmp_path):
    os.chown(tmp_path, 12345, 12345)
    with data.as_owner(tmp_path):
        assert (os.geteuid(), os.getegid()) == (12345, 12345)
    assert os.geteuid() == 0


def test_a_bundle_from_the_pages_is_installed_and_reported_to_them(device, bundle, monkeypatch):
    layout, new = device.layout, bundle(11)
    places = {"EHA_REQUESTS": layout.root, "EHA_INBOX": layout.inbox.parent, "EHA_UPDATE_RESULT": layout.result}
    for name, path in places.items():
        monkeypatch.setenv(name, str(path))
    assert requests.last_update() is None
    requests.hand_in(io.BytesIO(new.read_bytes()))
    with pytest.raises(InputError, match="already under way"):
        requests.hand_in(io.BytesIO(b"another"))
    device.changes.update()
    assert requests.last_update() == requests.Update(1, "installed", f"The device now runs {new.stem}.")
    assert not list(layout.inbox.parent.iterdir())


def looks(*aids, pages=("running", 0, "", 999)):
    return [[Service(AID, *aid), Service(PAGES, *pages)] for aid in aids]


@pytest.mark.parametrize(
    ("seen", "must_read", "fault"),
    [
        (looks(("dead", 0, "", 0), ("start", 0, "", 0), ("running", 0, "reading", 31)), True, None),
        (looks(("running", 0, "no camera", 31)), False, None),
        (looks(("running", 0, "camera off", 31)), True, None),
        (looks(("running", 0, "no camera", 31), ("running", 0, "no camera", 121)), True, "read from the camera"),
        (looks(("running", 0, "reading", 20), ("stop-watchdog", 0, "reading", 0)), True, "eha.service stopped"),
        (looks(("running", 0, "reading", 20), ("running", 1, "reading", 31)), True, "eha.service stopped"),
        (looks(("running", 0, "reading", 31), pages=("auto-restart", 0, "", 0)), True, "eha-web.service stopped"),
        (looks(*[("dead", 0, "", 0)] * 30), False, "eha.service stopped"),
    ],
)
def test_health_takes_half_a_minute_of_real_work_and_a_camera_if_there_was_one(seen, must_read, fault):
    remaining = iter([*seen, "not needed"])
    found = services.fault(remaining, must_read)
    assert fault in found if fault else (found, list(remaining)) == (None, ["not needed"])
