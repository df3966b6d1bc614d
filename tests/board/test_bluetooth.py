import pytest

from eha.board import bluetooth
from eha.errors import EhaError, InputError
from eha.live import earpiece
from eha.store.switches import read_switches, set_switches
from stand_in_bluez import BUD, OTHER_BUD, SPEAKER, Air


@pytest.fixture
def air(monkeypatch):
    monkeypatch.delenv("EHA_EARPIECE", raising=False)
    monkeypatch.setattr(bluetooth, "SCAN_S", 0)
    with Air(monkeypatch) as air:
        yield air


def test_a_loudspeaker_is_neither_offered_nor_paired(air):
    assert {device.address for device in bluetooth.scan()} == {BUD, OTHER_BUD}
    with pytest.raises(InputError, match="cannot be found"):
        bluetooth.pair(SPEAKER)


def test_a_pairing_is_kept_and_trusted_and_replaces_the_last(air):
    bluetooth.pair(OTHER_BUD)
    assert bluetooth.pair(BUD.lower()) == bluetooth.chosen() == (BUD, "audio-headset", True, True)
    assert air[BUD]["Trusted"]
    assert not air["adapter"]["Pairable"]
    assert not air[OTHER_BUD]["Paired"]
    bluetooth.forget()
    assert (bluetooth.chosen(), air[BUD]["Paired"]) == (None, False)


def test_a_pairing_that_fails_keeps_the_earpiece_that_there_was(air):
    set_switches(earpiece=OTHER_BUD)
    air.change(BUD, known=True, near=False)
    with pytest.raises(EhaError, match="did not pair"):
        bluetooth.pair(BUD)
    assert read_switches().earpiece == OTHER_BUD
    assert not air["adapter"]["Pairable"]


def test_an_earpiece_that_goes_is_not_replaced_and_is_called_when_it_comes_back(air, monkeypatch):
    monkeypatch.setattr(earpiece, "RETRY_S", -1)
    routes = earpiece.Routes(worn=True)
    air.change(BUD, known=True, Paired=True, near=False)
    with pytest.raises(EhaError, match="not connected"):
        routes.find(BUD)
    air.change(BUD, near=True)
    assert routes.find(BUD) == routes.find(BUD, failing=True) == (f"bluealsa:DEV={BUD},PROFILE=a2dp", 1.0)
    assert air[BUD]["Connected"]


def test_an_earpiece_that_was_reset_connects_once_it_is_forgotten_and_paired_again(air):
    air.change(BUD, known=True, Paired=True, keyed=False)
    assert not bluetooth.pair(BUD).connected
    bluetooth.forget()
    assert bluetooth.pair(BUD).connected


def test_without_bluez_there_is_no_bluetooth(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    assert not bluetooth.available()
    assert not bluetooth.connect(BUD)
