"""Giving a device its own name, keys and secrets, and wiping it for the next child."""

import json

from eha.deploy.installer import data, hotspot, system
from eha.deploy.installer.layout import Layout
from eha.deploy.installer.services import Services
from eha.deploy.installer.settings import Settings
from eha.errors import EhaError, InputError


def stored(layout: Layout) -> Settings:
    """The settings in use."""
    if not layout.settings.exists():
        raise InputError(f"this device has no settings; put {layout.boot_settings.name} on its boot partition")
    return Settings.parse(layout.settings.read_text("utf-8"))


def apply(layout: Layout, settings: Settings) -> None:
    """Take up settings. The hotspot uses them when it next wakes, so that no connection is cut."""
    system.write(layout.login_keys, f"{settings.ssh_key}\n".encode())
    system.write(layout.settings.with_name("settings.env"), f"EHA_ROTATION={settings.rotation}\n".encode())
    hosts = layout.root / "etc/hosts"
    lines = [line for line in hosts.read_text().splitlines() if not line.startswith("127.0.1.1")]
    system.write(hosts, "\n".join([*lines, f"127.0.1.1\t{settings.name}", ""]).encode())
    system.run("hostnamectl", "hostname", settings.name)
    hotspot.write_networks(layout, settings)
    _store_code(layout, settings)
    system.write(layout.settings, settings.text().encode(), 0o600)


def take_from_boot_partition(layout: Layout) -> None:
    """Take up a settings file, if there is one. What happened is written beside it, as nobody can read a log yet."""
    if not layout.boot_settings.exists():
        return
    try:
        settings = Settings.parse(layout.boot_settings.read_text("utf-8"))
        apply(layout, settings)
    except (EhaError, UnicodeDecodeError) as error:
        cause = error if isinstance(error, EhaError) else "it is not UTF-8 text; save it as UTF-8"
        system.write(layout.boot_result, f"{layout.boot_settings.name} was not used: {cause}.\n".encode())
        return
    system.write(layout.boot_result, f"This device is set up as {settings.name}.\n".encode())
    system.remove(layout.boot_settings)


def wipe(layout: Layout, systemd: Services) -> None:
    """Finish a wipe, if one was asked for. The request holds the new settings, and is removed last."""
    if not layout.wiping.exists():
        return
    systemd.stop()
    system.run("systemctl", "stop", "bluealsa", "bluetooth")
    for folder in (layout.data, layout.cache, layout.root / "var/lib/bluetooth", layout.root / "var/lib/bluealsa"):
        if folder.exists():
            data.empty(folder)
    system.remove(layout.result)
    system.run("journalctl", "--rotate", "--vacuum-time=1s")
    apply(layout, Settings.parse(layout.wiping.read_text("utf-8")))
    system.remove(layout.wiping)
    system.run("systemctl", "start", "--no-block", "bluetooth", "bluealsa")
    systemd.start()


def _store_code(layout: Layout, settings: Settings) -> None:
    """In the form that `eha.store.setup_code` reads."""
    with data.as_owner(layout.data):
        content = json.dumps({"version": 1, "hash": settings.setup_code_hash})
        system.write(layout.data / "access/setup-code.json", content.encode(), 0o600)
