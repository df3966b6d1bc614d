"""busctl and bluetoothctl, keeping the rules of BlueZ that matter to us, with no radio."""

import json
import os
import sys

BUD, OTHER_BUD, SPEAKER = "11:22:33:44:55:66", "11:22:33:44:55:77", "AA:22:33:44:55:66"
BLUEZ = """
import json, pathlib, sys
file = pathlib.Path(sys.argv[0]).with_name("bluez.json")
world, words = json.loads(file.read_text()), [word for word in sys.argv[1:] if not word.startswith("--")]
adapter, devices = world["adapter"], world["devices"]
if words[1] == "scan":
    for device in devices.values():
        device["known"] |= device["near"] and adapter["Powered"]
elif words[4] == "GetManagedObjects":
    variants = lambda values: {name: {"type": "?", "data": value} for name, value in values.items()}
    objects = {path: {"org.bluez.Device1": variants(device)} for path, device in devices.items() if device["known"]}
    objects["/org/bluez/hci0"] = {"org.bluez.Adapter1": variants(adapter)}
    print(json.dumps({"type": "a{oa{sa{sv}}}", "data": [objects]}))
elif words[0] == "set-property":
    devices.get(words[2], adapter)[words[4]] = words[6] == "true"
elif words[4] == "RemoveDevice":
    devices[words[6]].update(known=False, Paired=False, Connected=False)
elif not devices[words[2]]["near"]:
    sys.exit("Call failed: br-connection-page-timeout")
elif words[4] == "Pair":
    devices[words[2]]["Paired"] = adapter["Pairable"]  # or else the keys are not kept
elif devices[words[2]]["Connected"]:
    sys.exit("Call failed: Already Connected")
else:
    devices[words[2]]["Connected"] = True
file.write_text(json.dumps(world))
"""


class Air:
    """Two earpieces and a loudspeaker, near and not yet found."""

    def __init__(self, folder, monkeypatch):
        for name in ("busctl", "bluetoothctl"):
            (folder / name).write_text(f"#!{sys.executable} -IS{BLUEZ}")
            (folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
        self._file = folder / "bluez.json"
        unknown = {"Paired": False, "Connected": False, "Trusted": False, "known": False, "near": True}
        kinds = {BUD: "audio-headset", OTHER_BUD: "audio-headphones", SPEAKER: "audio-card"}
        devices = {
            self._path(address): {"Address": address, "Alias": icon, "Icon": icon} | unknown
            for address, icon in kinds.items()
        }
        self._file.write_text(json.dumps({"adapter": {"Powered": False, "Pairable": False}, "devices": devices}))

    def _path(self, address):
        return f"/org/bluez/hci0/dev_{address.replace(':', '_')}"

    def __getitem__(self, address):
        world = json.loads(self._file.read_text())
        return world["devices"].get(self._path(address), world["adapter"])

    def change(self, address, **changes):
        world = json.loads(self._file.read_text())
        world["devices"][self._path(address)] |= changes
        self._file.write_text(json.dumps(world))
