import io
import json
import stat
from dataclasses import replace
from itertools import count

import pytest

from eha.deploy import cards
from eha.deploy.installer import clock, hotspot, identity, system
from eha.deploy.installer.__main__ import main
from eha.deploy.installer.settings import Settings
from eha.store import clock as wall_clock
from eha.store import setup_code
from folder_device import dies_at


@pytest.fixture
def layout(device, programs, monkeypatch):
    layout = device.layout
    monkeypatch.setenv("EHA_DATA_DIR", str(layout.data))
    system.write(layout.root / "etc/hosts", b"127.0.0.1 localhost\n127.0.1.1 eha\n")
    for path in (layout.boot_settings, layout.hotspot_request, layout.root / "proc/net/tcp"):
        path.parent.mkdir(parents=True)
    return layout


def test_first_boot_takes_its_settings_and_leaves_no_secret_on_the_boot_partition(layout, settings, programs):
    made, code = cards.new_secrets()
    settings = replace(settings, **made, maintenance_network="Café", maintenance_password=' a\\b "c" ', rotation="90")
    layout.boot_settings.write_bytes(("\ufeff" + settings.text().replace("\n", "\r\n")).encode())
    identity.take_from_boot_partition(layout)
    assert identity.stored(layout) == settings
    assert setup_code.is_code(code)
    assert [path.read_text() for path in layout.boot_settings.parent.iterdir()] == [
        "This device is set up as aid-07.\n"
    ]
    assert programs() == ["hostnamectl hostname aid-07"]
    maintenance = layout.networks / "eha-maintenance.nmconnection"
    assert {"ssid=67;97;102;195;169;", r'psk=\sa\\b\s"c"\s'} < set(maintenance.read_text().splitlines())
    assert {stat.S_IMODE(path.stat().st_mode) for path in (layout.settings, *layout.networks.iterdir())} == {0o600}


def test_settings_may_be_typed_loosely(settings):
    typed = settings.text().replace('name = "aid-07"', "\n  Name=Aid-07 ").replace('"GB"', "“gb”")
    assert Settings.parse(typed.replace("ssh_key", "SSH key")) == settings


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: text.replace("GB", "Britain").encode(), "country is 'BRITAIN'"),
        (lambda text: text.replace("abcd-efgh-jkmn", "abcd").encode(), "hotspot_password cannot be used"),
        (lambda text: (text + "colour = red").encode(), "line 10 is not a setting"),
        (lambda text: (text + "name = b").encode(), "name a second time"),
        (lambda _: b"name = a\ncountry = GB", "lack ssh_key, hotspot_password"),
        (lambda text: text.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_wrong_settings_change_nothing_and_say_why_beside_the_file(layout, settings, edit, words):
    layout.boot_settings.write_bytes(edit(settings.text()))
    identity.take_from_boot_partition(layout)
    assert words in layout.boot_result.read_text()
    assert layout.boot_settings.exists()
    assert not layout.settings.exists()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_wipe_leaves_nothing_of_the_child_however_often_it_is_interrupted(device, layout, settings, bundle):
    device.update(bundle(11, "migrates"))
    device.systemd.start = lambda: None
    identity.apply(layout, settings)
    for path in (layout.cache / "speech/their-name.wav", layout.root / "var/lib/bluetooth/AA/BB/info"):
        system.write(path, b"theirs")
    made, code = cards.new_secrets()
    system.write(layout.wiping, replace(settings, **made).text().encode())
    steps = count()
    while dies_at(next(steps), lambda: identity.wipe(layout, device.systemd)):
        pass
    assert next(steps) > 10
    assert [path.name for path in (layout.root / "var").rglob("*") if path.is_file()] == ["setup-code.json"]
    assert setup_code.is_code(code)
    assert made["hotspot_password"] in (layout.networks / "eha-hotspot.nmconnection").read_text()


def test_a_new_card_changes_the_secrets_and_nothing_else(device, layout, settings, monkeypatch, capsys):
    identity.apply(layout, settings)
    made, code = cards.new_secrets()
    monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps(made)))
    main(["renew"], layout)
    assert Settings.parse(capsys.readouterr().out) == identity.stored(layout) == replace(settings, **made)
    assert setup_code.is_code(code)
    assert device.data()[0] == ["agreeing"]


def serve(layout, saved, radio, at=lambda _: "0100007F:0050"):
    """The seconds that a waking lasts. `at` gives the local address that is in use at a time."""
    answers = layout.root.parent / "programs"
    (answers / "nmcli--get-values").write_text("802-3-ethernet\n" + "802-11-wireless\n" * saved)
    (answers / "nmcli--terse").write_text(f"eth0:connected\nwlan0:{radio}\n")
    slept = []

    def sleep(seconds):
        slept.append(seconds)
        (layout.root / "proc/net/tcp").write_text(f"sl local_address\n0: 00000000:0050\n1: {at(sum(slept))}\n")

    hotspot.serve(layout, lambda: "GB", sleep)
    return sum(slept)


def test_the_hotspot_sleeps_ten_minutes_after_the_pages_were_last_used_and_the_radio_goes_off(layout, programs):
    assert serve(layout, 1, "disconnected", lambda now_s: "01002A0A:0050" if now_s <= 900 else "0100007F:0050") == 1500
    changes = [command for command in programs() if "--" not in command and "reload" not in command]
    steps = ["radio wifi on", "connection up eha-hotspot", "connection down eha-hotspot", "radio wifi off"]
    assert changes == ["iw reg set GB", *(f"nmcli {step}" for step in steps)]


def test_at_boot_a_maintenance_network_comes_first_but_the_button_overrules_it(layout, programs):
    serve(layout, 2, "connected")
    assert "nmcli connection up eha-hotspot" not in programs()
    layout.hotspot_request.touch()
    serve(layout, 2, "connected")
    assert "nmcli connection up eha-hotspot" in programs()
    assert "nmcli radio wifi off" not in programs()
    assert not layout.hotspot_request.exists()


def test_only_a_visit_since_this_boot_sets_the_clock(layout):
    wall_clock.set_clock(1_900_000_000, "Europe/London")
    boot = layout.root / "proc/sys/kernel/random/boot_id"
    system.write(boot, json.loads((layout.data / "clock.json").read_text())["boot"].encode())
    assert 0 <= clock.phone_time_s(layout) - 1_900_000_000 < 900
    boot.write_text("another")
    assert clock.phone_time_s(layout) is None
