"""BlueZ, on a real D-Bus of its own, keeping the rules that matter to us, with no radio."""

import subprocess
import threading
from contextlib import suppress

from jeepney import HeaderFields, MessageType, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection

BUD, OTHER_BUD, SPEAKER, PHONE = "11:22:33:44:55:66", "11:22:33:44:55:77", "AA:22:33:44:55:66", "BB:22:33:44:55:66"
_ADAPTER = "/org/bluez/hci0"
_ICONS = {BUD: "audio-headset", OTHER_BUD: "audio-headphones", SPEAKER: "audio-card", PHONE: None}
_SIGNATURES = {bool: "b", str: "s", dict: "a{qv}"}


class Refusal(Exception):
    pass


def _path(address):
    return f"{_ADAPTER}/dev_{address.replace(':', '_')}"


def _properties(values):
    """Names in lower case are this stand-in's own."""
    shown = {name: value for name, value in values.items() if name[0].isupper() and value is not None}
    return {name: (_SIGNATURES[type(value)], value) for name, value in shown.items()}


class Air:
    """Two earpieces, a loudspeaker and a stranger's phone, near and not yet found."""

    def __init__(self, monkeypatch):
        command = ["dbus-daemon", "--session", "--address=unix:tmpdir=/tmp", "--nofork", "--print-address"]
        self._daemon = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", self._daemon.stdout.readline().strip())
        self._adapter = {"Powered": False, "Pairable": False}
        unknown = {"Paired": False, "Connected": False, "Trusted": False, "known": False, "near": True, "keyed": True}
        self._devices = {
            _path(address): {"Address": address, "Alias": icon or address, "Icon": icon} | unknown
            for address, icon in _ICONS.items()
        }
        self.change(PHONE, ManufacturerData={76: ("ay", b"\x10\x05")})
        self._bus = open_dbus_connection("SYSTEM")
        self._bus.send_and_get_reply(message_bus.RequestName("org.bluez"))
        self._serving = threading.Thread(target=self._serve)
        self._serving.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._daemon.terminate()
        self._daemon.communicate()
        self._serving.join()
        self._bus.close()

    def __getitem__(self, address):
        return self._devices.get(_path(address), self._adapter)

    def change(self, address, **changes):
        self._devices[_path(address)] |= changes

    def _serve(self):
        with suppress(ConnectionError):
            while True:
                if (call := self._bus.receive()).header.message_type == MessageType.method_call:
                    path, method = (call.header.fields[field] for field in (HeaderFields.path, HeaderFields.member))
                    try:
                        reply = new_method_return(call, *self._answer(path, method, *call.body))
                    except Refusal as refusal:
                        reply = new_error(call, "org.bluez.Error.Failed", "s", refusal.args)
                    self._bus.send(reply)

    def _answer(self, path, method, *arguments):
        target = self._devices.get(path, self._adapter)
        if method == "GetManagedObjects":
            known = {path: device for path, device in self._devices.items() if device["known"]}
            objects = {path: {"org.bluez.Device1": _properties(device)} for path, device in known.items()}
            return "a{oa{sa{sv}}}", (objects | {_ADAPTER: {"org.bluez.Adapter1": _properties(self._adapter)}},)
        if method == "Set":
            _, name, (_, target[name]) = arguments
        elif not self._adapter["Powered"]:
            raise Refusal("Resource Not Ready")
        elif method == "StartDiscovery":
            for device in self._devices.values():
                device["known"] |= device["near"]
        elif method == "RemoveDevice":
            self._devices[arguments[0]].update(known=False, Paired=False, Connected=False)
        elif method == "SetDiscoveryFilter":
            pass
        elif not target["near"]:
            raise Refusal("br-connection-page-timeout")
        elif method == "Pair":
            target.update(Paired=self._adapter["Pairable"], keyed=True)  # or else the keys are not kept
        elif target["Connected"] or not target["keyed"]:
            raise Refusal("Already Connected" if target["Connected"] else "br-connection-key-missing")
        else:
            target["Connected"] = True
        return ()
