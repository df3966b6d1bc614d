"""A Bluetooth headset beside the emulated board: the second of its virtual radios, with a BlueALSA of its own."""

from pathlib import Path

from guest import until

_ADAPTER = "org.bluez /org/bluez/hci1 org.bluez.Adapter1"
_POLICY = '<busconfig><policy user="root"><allow send_destination="org.bluealsa.headset"/></policy></busconfig>'
_RECORDING = "/run/headset.raw"


class Headset:
    """Inside `with`, the board has Bluetooth, and the headset is ready to pair."""

    def __init__(self, board):
        self._board = board

    def __enter__(self):
        sh = self._board.sh
        self._board.put("/run/radios.py", Path(__file__).with_name("radios.py").read_text())
        self._board.put("/etc/dbus-1/system.d/headset.conf", _POLICY)
        sh("systemctl reload dbus; modprobe hci_uart; rm -f /tmp/bt-server-*; systemd-run -G -u air btvirt -s")
        until(lambda: sh("find /tmp -name bt-server-bredr"), "the radios")
        sh("systemd-run -G -u radios python3 -S /run/radios.py")
        self.address = until(lambda: sh(f"busctl get-property {_ADAPTER} Address", check=False), "BlueZ").split('"')[1]
        sh("systemd-run -G -u headset -p BusName=org.bluealsa.headset bluealsa -B headset -i hci1 -p a2dp-sink")
        self.set("DiscoverableTimeout", "u 0")
        for name in ("Powered", "Pairable", "Discoverable"):
            self.set(name, "b true")
        sh("echo | btmgmt --index 1 class 4 4")  # audio, and worn on the ear
        return self

    def __exit__(self, *_):
        self._board.sh("systemctl stop listening headset radios air", check=False)

    def set(self, name, value):
        self._board.sh(f"busctl set-property {_ADAPTER} {name} {value}")

    def trust(self):
        """Take sound from whoever has paired. Until now it refuses, so the board has to call again."""
        board = "$(busctl --list tree org.bluez | grep -m1 hci1/dev_)"
        self._board.sh(f"busctl set-property org.bluez {board} org.bluez.Device1 Trusted b true")

    def listen(self):
        """Give the file that takes what is heard from now on."""
        self._board.sh("systemctl stop listening", check=False)
        self._board.sh(f": > {_RECORDING}")
        # The connection comes later, and is set up afresh in mono for the first sound, which ends a recording.
        record = "bluealsa-cli -B headset open $(bluealsa-cli -B headset list-pcms)"
        self._board.put("/run/listen.sh", f"while sleep 3; do {record} > {_RECORDING}; done")
        self._board.sh("systemd-run -G -u listening sh /run/listen.sh")
        return _RECORDING
