import json
import os
import subprocess
import sys

import pytest

from eha.deploy import CHECKOUT, image, keys, kit
from eha.deploy.installer import packages, setup
from folder_device import deploy_sh

UNITS = sorted((CHECKOUT / "systemd").iterdir())


def analyse(*words):
    return subprocess.run(["systemd-analyze", *map(str, words)], capture_output=True, text=True)


@pytest.fixture
def root(tmp_path):
    kit.system_files(tmp_path / "root")
    return tmp_path / "root"


def test_the_scripts_are_clean_under_shellcheck(root):
    done = subprocess.run(["shellcheck", CHECKOUT / "deploy.sh", *root.glob("usr/local/*bin/*")], capture_output=True)
    assert not done.returncode, done.stdout.decode()


def test_systemd_finds_no_fault_in_the_units(root, tmp_path):
    for unit in UNITS:  # with their programs where this machine can find them
        (tmp_path / unit.name).write_text(unit.read_text().replace("=/usr/local/", f"={root}/usr/local/"))
    done = analyse("verify", "--recursive-errors=no", *(tmp_path / unit.name for unit in UNITS))
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@pytest.mark.parametrize("unit", [unit for unit in UNITS if unit.suffix == ".service"], ids=lambda unit: unit.name)
def test_each_service_is_exposed_to_3_or_less(unit):
    done = analyse("security", "--offline=true", "--threshold=30", unit)
    assert not done.returncode, done.stdout + done.stderr


def test_the_process_that_holds_the_camera_has_no_ip_network_and_is_not_root():
    done = analyse("security", "--offline=true", "--json=short", CHECKOUT / "systemd/eha.service")
    met = {row["json_field"] for row in json.loads(done.stdout) if row["set"]}
    assert {"RestrictAddressFamilies_AF_INET_INET6", "IPAddressDeny", "UserOrDynamicUser"} <= met


def test_every_unit_that_can_be_enabled_is():
    assert set(setup.ENABLED) == {unit.name for unit in UNITS if "[Install]" in unit.read_text()}


def test_the_installer_runs_with_nothing_but_the_standard_library(root):
    command = [sys.executable, "-P", "-S", "-m", "eha.deploy.installer", "nonsense"]
    done = subprocess.run(command, env={"PYTHONPATH": str(root / kit.LIBRARY)}, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr


@pytest.mark.parametrize(("board", "layer"), [("pi4", "rpi4"), ("pi5", "rpi5"), ("zero2w", "rpizero2w")])
def test_an_image_is_built_from_the_same_kit_and_holds_no_devices_settings(tmp_path, bundle, key, board, layer):
    image.write_source(source := tmp_path / "source", board, bundle(10), keys.allowed_signers([key]))
    assert f"layer: {layer}\n" in (source / "config/eha.yaml").read_text()
    text = (source / "layer/eha.yaml").read_text()
    assert kit.setup_command("/var/tmp/eha-kit") in text
    assert all(name in text for name in (*packages.ANY_BOARD, *packages.RASPBERRY_PI))
    assert sorted(path.name for path in (source / "kit").iterdir()) == ["allowed_signers", "bundle.eha", "root"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["bundle", "--key", "absent"], "make one with `deploy.sh key`"),
        (["update", "aid", "--bundle", "absent.eha"], "make one with `deploy.sh bundle`"),
        (["cards", "absent.csv"], "absent.csv"),
    ],
)
def test_a_missing_file_is_one_line_and_status_2(tmp_path, words, reason):
    done = deploy_sh(*words, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert reason in done.stderr


def test_one_device_that_is_out_of_reach_does_not_hold_up_the_others(tmp_path, monkeypatch):
    services = [{"state": "running", "status": status, "restarts": 0} for status in ("reading, muted", "")]
    state = {"name": "b", "release": "2", "previous": "1", "services": services, "free_mb": 9, "last_change": None}
    (tmp_path / "ssh").write_text(f"#!/bin/sh\ncase $* in *a.local*) exit 255;; esac\necho '{json.dumps(state)}'\n")
    (tmp_path / "ssh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    done = deploy_sh("status", "a.local", "b.local")
    assert done.returncode == 1
    assert "1 of 2 failed: a.local" in done.stderr
    assert "b.local (b)" in done.stdout
    assert "reading, muted" in done.stdout
