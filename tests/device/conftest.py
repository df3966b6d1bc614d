"""The emulated device. `make test-device` runs scenarios.py, which `make test` does not collect.

The system, and the card that `deploy.sh install` made of it, are kept until something that they were made from changes.
"""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from eha.deploy import keys, kit, packing
from eha.deploy.installer import packages
from eha.store.paths import cache_dir

sys.path.insert(0, str(Path(__file__).parent))

import emulation
import root
from guest import Guest, until
from wearable import Wearable


def kept(parent, kind, sources):
    """The folder for what is made from these files. Those made from others are deleted."""
    digest = hashlib.sha256(b"".join(Path(path).read_bytes() for path in sources)).hexdigest()[:12]
    for folder in parent.glob(f"{kind}-*"):
        if folder.name != f"{kind}-{digest}":
            shutil.rmtree(folder)
    (folder := parent / f"{kind}-{digest}").mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def system():
    folder = kept(cache_dir() / "device-test", "system", [root.__file__, packages.__file__])
    if not (folder / "disk.raw").exists():
        for name in ("login", "signing-key"):
            (folder / name).unlink(missing_ok=True)
            keys.make(folder / name, passphrase=False)
        root.build(folder, keys.public(folder / "login"), packing.compiler())
    return folder


@pytest.fixture(scope="session")
def work():
    """With a short path, since SSH keeps its sockets there."""
    with tempfile.TemporaryDirectory(prefix="eha-") as folder:
        yield Path(folder)


@pytest.fixture(scope="session")
def parts(work):
    return packing.parts(work)


@pytest.fixture(scope="session")
def installed(system, work, parts):
    """A folder with the memory card and the carer's card of a device that was installed, given data and shut down."""
    kit.system_files(work / "root")
    made_from = [*parts.values(), *sorted(path for path in (work / "root").rglob("*") if path.is_file())]
    folder = kept(system, "installed", [*made_from, emulation.__file__])
    if not (folder / "disk.qcow2").exists():
        guest, key = Guest(system, work / "installing", system / "disk.raw"), system / "signing-key"
        try:
            guest.user = root.USER
            guest.boot()
            emulation.prepare(guest)
            bundle = guest.deploy("bundle", "--key", key, "--out", guest.folder).stdout.strip()
            identity = ("--name", "aid-01", "--country", "GB", "--ssh-key", system / "login", "--cards", folder)
            done = guest.deploy("install", f"{root.USER}@board", "--bundle", bundle, "--key", key, *identity)
            assert not done.returncode, guest.logged()[-5000:]
            emulation.give_a_history(guest, work / "history")
            guest.sh("sudo -u eha touch /run/eha-requests/poweroff", check=False)
            until(guest.is_off, "the shutdown")
            assert "Power down" in guest.logged()
        finally:
            guest.cut_power()
        shutil.move(guest.disk, folder)
    return folder


@pytest.fixture(scope="session")
def switched_off(system, work, parts, installed):
    wearable = Wearable(system, work, installed, parts)
    yield wearable
    wearable.cut_power()


@pytest.fixture
def device(switched_off):
    """One device lives through all the scenarios, since a boot takes minutes. Each finds it working."""
    if switched_off.is_off():
        switched_off.boot()
    switched_off.until_working()
    start = len(switched_off.logged())
    yield switched_off
    print(switched_off.logged(start))
