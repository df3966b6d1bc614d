"""Making a system into a device, from a kit: in an image's chroot, or on a running board."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from eha.deploy.installer import bundle, identity, packages, releases, services, system
from eha.deploy.installer.layout import Layout
from eha.deploy.installer.settings import Settings
from eha.errors import EhaError

ENABLED = (
    "eha.service",
    "eha-web.service",
    "eha-boot.service",
    "eha-hotspot.service",
    "eha-clock.path",
    "eha-hotspot.path",
    "eha-poweroff.path",
    "eha-update.path",
)
_CLOCK_MODULE = "\n[all]\ndtparam=i2c_arm=on\ndtoverlay=i2c-rtc,ds3231\n"  # does nothing where none is fitted


def set_up(layout: Layout, kit: Path, report: Callable[[str], None]) -> None:
    """Install the system's files, and the kit's release if there is none yet. It can be run again at any time."""
    running = (layout.root / "run/systemd/system").exists()
    config = layout.boot_settings.with_name("config.txt")  # only a Raspberry Pi has one
    _install_packages([*packages.ANY_BOARD, *(packages.RASPBERRY_PI if config.exists() else ())], report)
    with (kit / "bundle.eha").open("rb") as file:
        # A device that has keys keeps them: only `deploy.sh trust` changes whom it trusts.
        signers = layout.signers if layout.signers.exists() else kit / "allowed_signers"
        manifest = bundle.read_manifest(file, signers)
        bundle.check_python(manifest)
        if not layout.current.exists():
            releases.add(layout, file, manifest, report)
            system.link(layout.current, layout.releases / manifest.release)
    report("Installing the system's files")
    system.write(layout.signers, signers.read_bytes())
    for path in sorted((kit / "root").rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            content = path.read_bytes()
            mode = 0o755 if content.startswith(b"#!") else 0o440 if path.parent.name == "sudoers.d" else 0o644
            system.write(layout.root / path.relative_to(kit / "root"), content, mode)
    if config.exists() and _CLOCK_MODULE not in config.read_text():
        system.write(config, (config.read_text() + _CLOCK_MODULE).encode())
    system.run("systemd-sysusers", "eha.conf")
    system.run("systemd-tmpfiles", "--create", "eha.conf")
    system.run("systemctl", "enable", "--no-reload", *ENABLED, "bluealsa.service")
    system.run("systemctl", "mask", "--no-reload", "bluealsa-aplay.service")  # it plays whatever a phone sends
    if running:
        if (kit / "settings.txt").exists():
            identity.apply(layout, Settings.parse((kit / "settings.txt").read_text("utf-8")))
        _start(report)
    os.sync()


def _install_packages(wanted: list[str], report: Callable[[str], None]) -> None:
    known = system.run("dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n").splitlines()
    if missing := [name for name in wanted if f"{name} installed" not in known]:
        report(f"Installing system packages: {' '.join(missing)}")
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes", "--no-install-recommends"]
        if any(subprocess.call([*apt, *words]) for words in (["update"], ["install", *missing])):
            raise EhaError("the system packages could not be installed; give the device a route to the internet")


def _start(report: Callable[[str], None]) -> None:
    """All but the hotspot, which would take the radio from under a technician who came in by Wi-Fi."""
    report("Starting the services")
    system.run("systemctl", "daemon-reload")
    system.run("udevadm", "control", "--reload")
    system.run("udevadm", "trigger", *(f"--subsystem-match={name}" for name in ("dma_heap", "gpio", "rfkill", "rtc")))
    system.run("systemctl", "try-reload-or-restart", "ssh", "systemd-journald", "bluealsa")
    system.run("systemctl", "start", *(name for name in ENABLED if name.endswith(".path")))
    systemd = services.Services()
    systemd.stop()
    systemd.start()
    if fault := services.fault(systemd.watch(), must_read=False):
        raise EhaError(f"it is installed, but {fault}; see `journalctl -u eha -u eha-web` on the device")
