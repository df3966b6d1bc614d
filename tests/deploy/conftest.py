import os
import sys

import pytest

from eha.deploy import keys, packing
from eha.deploy.installer.settings import Settings
from folder_device import Device, make_bundle


@pytest.fixture(autouse=True)
def this_machine(monkeypatch):
    """Bundles are for the Python that runs the tests, and nothing waits for the disk."""
    monkeypatch.setattr(packing, "PYTHON", f"{sys.version_info.major}.{sys.version_info.minor}")
    monkeypatch.setattr(os, "sync", lambda: None)
    monkeypatch.setattr(os, "fsync", lambda _: None)


@pytest.fixture(scope="session")
def key(tmp_path_factory):
    path = tmp_path_factory.mktemp("keys") / "signing-key"
    keys.make(path, passphrase=False)
    return path


@pytest.fixture
def bundle(tmp_path, key):
    return lambda minute, does="works", key=key, **members: make_bundle(
        tmp_path / "dist", key, minute * 60, does, **members
    )


@pytest.fixture
def device(tmp_path, bundle, key):
    return Device(tmp_path / "device").set_up(bundle(10), key)


@pytest.fixture
def settings(key):
    return Settings("aid-07", "GB", keys.public(key), "abcd-efgh-jkmn", "scrypt:16384:8:5$salt$00")


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Stand-ins for the programs that would change this machine. Gives the commands that they have been given."""
    folder = tmp_path / "programs"
    folder.mkdir()
    (folder / "log").touch()
    for name in ("systemctl", "hostnamectl", "journalctl", "nmcli", "iw"):
        answer = f'[ ! -e "{folder}/{name}$1" ] || cat "{folder}/{name}$1"'
        (folder / name).write_text(f'#!/bin/sh\necho {name} "$@" >> "{folder}/log"\n{answer}\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return lambda: (folder / "log").read_text().splitlines()
