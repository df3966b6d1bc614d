"""Finding, pairing and reconnecting a Bluetooth earpiece, through BlueZ's D-Bus interface."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from eha import link
from eha.errors import EhaError, InputError
from eha.store.clock import slowdown
from eha.store.switches import read_switches

SCAN_S = 8
_CALL_S = 5
_CONNECT_S = 20
_ADAPTER, _DEVICE = "org.bluez.Adapter1", "org.bluez.Device1"
_PROPERTIES, _MANAGER = "org.freedesktop.DBus.Properties", "org.freedesktop.DBus.ObjectManager"
# BlueZ's names for what is worn on the ear. A loudspeaker or a car is "audio-card", and is never offered.
_EARPIECES = ("audio-headset", "audio-headphones")
_PAIRING_MODE = "hold its button until it is ready to pair, keep it close, and try again"


class Device(NamedTuple):
    """An earpiece. Its `name` is whatever it calls itself."""

    address: str
    name: str
    paired: bool
    connected: bool


def available() -> bool:
    """Whether this machine has Bluetooth that we can use."""
    try:
        _adapter()
    except EhaError:
        return False
    return True


def scan() -> list[Device]:
    """The earpieces that are paired, or near and ready to pair. It takes `SCAN_S`."""
    _set(adapter := _adapter(), _ADAPTER, "Powered", True)
    with _bluez() as call:  # a search lasts as long as the connection that asked for it
        call(adapter, _ADAPTER, "SetDiscoveryFilter", "a{sv}", {"Transport": ("s", "bredr")})
        call(adapter, _ADAPTER, "StartDiscovery")
        time.sleep(SCAN_S)
        return sorted(_earpieces().values(), key=lambda device: device.name)


def pair(address: str) -> Device:
    """Pair with one that a scan found, and make it the earpiece in place of any other."""
    address = address.strip().upper()
    if not _find(address):
        scan()  # BlueZ forgets an unpaired device half a minute after a search
    if not (found := _find(address)):
        raise InputError(f"that earpiece cannot be found; {_PAIRING_MODE}")
    (path, device), adapter = found, _adapter()
    try:
        _set(adapter, _ADAPTER, "Powered", True)
        if not device.paired:
            # With no agent BlueZ is not pairable, and a pairing made then is not kept.
            _set(adapter, _ADAPTER, "Pairable", True)
            try:
                _call(path, _DEVICE, "Pair", wait_s=_CONNECT_S)
            finally:
                _set(adapter, _ADAPTER, "Pairable", False)
        _set(path, _DEVICE, "Trusted", True)  # so that it may call us when it is turned on
    except EhaError as error:
        raise EhaError(f"the earpiece did not pair; {_PAIRING_MODE}") from error
    if read_switches().earpiece != address:
        forget()
    link.switch(earpiece=address)
    return device._replace(paired=True, connected=connect(address) or is_connected(address))


def forget() -> None:
    """Unpair the earpiece, so that a wired or USB one is used."""
    if address := read_switches().earpiece:
        link.switch(earpiece=None)
        with suppress(EhaError):
            if found := _find(address):
                _call(_adapter(), _ADAPTER, "RemoveDevice", "o", found[0])


def chosen() -> Device | None:
    """The earpiece that was last paired."""
    if not (address := read_switches().earpiece):
        return None
    with suppress(EhaError):
        if found := _find(address):
            return found[1]
    return Device(address, address, paired=False, connected=False)


def is_connected(address: str) -> bool:
    """Whether the earpiece is connected now."""
    with suppress(EhaError):
        return any(device.connected for device in _earpieces().values() if device.address == address)
    return False


def connect(address: str) -> bool:
    """Call a paired earpiece, which takes seconds if it is away, and say whether that connected it."""
    with suppress(EhaError):
        if found := _find(address):
            _set(_adapter(), _ADAPTER, "Powered", True)
            _call(found[0], _DEVICE, "Connect", wait_s=_CONNECT_S)
            return True
    return False


def _find(address: str) -> tuple[str, Device] | None:
    return next(((path, device) for path, device in _earpieces().items() if device.address == address), None)


def _earpieces() -> dict[str, Device]:
    return {
        path: Device(device["Address"], device["Alias"], device["Paired"], device["Connected"])
        for path, device in _objects(_DEVICE).items()
        if device.get("Icon") in _EARPIECES
    }


def _adapter() -> str:
    if not (adapters := _objects(_ADAPTER)):
        raise EhaError("this device has no Bluetooth; use a wired or USB earpiece")
    return min(adapters)


def _objects(interface: str) -> dict[str, dict[str, Any]]:
    """The properties of each of BlueZ's objects that has the interface, by path."""
    (objects,) = _call("/", _MANAGER, "GetManagedObjects")
    return {
        path: {name: value for name, (_, value) in interfaces[interface].items()}
        for path, interfaces in objects.items()
        if interface in interfaces
    }


def _set(path: str, interface: str, name: str, on: bool) -> None:
    _call(path, _PROPERTIES, "Set", "ssv", interface, name, ("b", on))


def _call(*message: object, wait_s: int = _CALL_S) -> Any:
    with _bluez(wait_s) as call:
        return call(*message)


@contextmanager
def _bluez(wait_s: int = _CALL_S) -> Iterator[Callable[..., Any]]:
    """One connection's calls. Trixie's busctl will not do: it fails on any device that has manufacturer's data."""
    from jeepney import DBusAddress, DBusErrorResponse, new_method_call
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

    def call(path: str, interface: str, method: str, signature: str | None = None, *arguments: object) -> Any:
        message = new_method_call(DBusAddress(path, "org.bluez", interface), method, signature, arguments)
        return unwrap_msg(bus.send_and_get_reply(message, timeout=wait_s * slowdown()))

    try:
        with open_dbus_connection("SYSTEM", auth_timeout=_CALL_S * slowdown()) as bus:
            yield call
    except OSError as error:
        raise EhaError("Bluetooth does not answer; restart the device, or check that BlueZ is installed") from error
    except DBusErrorResponse as error:
        raise EhaError(f"Bluetooth refused ({error}); restart the device and try again") from error
