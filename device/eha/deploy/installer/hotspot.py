"""The one Wi-Fi radio: the hotspot while somebody needs it, else a maintenance network in range, else off.

Wi-Fi shares its aerial with Bluetooth and can break up the advice, and it costs battery.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from eha.deploy.installer import system
from eha.deploy.installer.layout import ADDRESS, Layout
from eha.deploy.installer.settings import Settings
from eha.errors import EhaError

IDLE_S = 600
_LOOK_S = 10  # a closed connection stays in the kernel's table for a minute
_JOIN_LOOKS = 3
_HOTSPOT, _MAINTENANCE = "eha-hotspot", "eha-maintenance"
_OWN_ADDRESS = "".join(f"{int(byte):02X}" for byte in reversed(ADDRESS.split(".")))  # as /proc/net/tcp writes it
_PORTS = ("0050", "0016")  # the pages and SSH

# pmf=1 and wps-method=1 both mean off: the Pi's radio cannot offer the first, and the second would bypass the password.
_HOTSPOT_PROFILE = f"""[connection]
id={_HOTSPOT}
uuid=5b1d6c1e-7c0a-4d55-9a52-6e6861000001
type=wifi
interface-name=wlan0
autoconnect=false

[wifi]
mode=ap
band=bg
ssid={{ssid}}

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
pmf=1
wps-method=1
psk={{password}}

[ipv4]
method=shared
address1={ADDRESS}/24

[ipv6]
method=disabled
"""
_MAINTENANCE_PROFILE = f"""[connection]
id={_MAINTENANCE}
uuid=5b1d6c1e-7c0a-4d55-9a52-6e6861000002
type=wifi
interface-name=wlan0

[wifi]
mode=infrastructure
ssid={{ssid}}

[wifi-security]
key-mgmt=wpa-psk
psk={{password}}

[ipv4]
method=auto
"""


def write_networks(layout: Layout, settings: Settings) -> None:
    """NetworkManager's files for the two networks. No password is ever on a command line."""
    for name, profile, ssid, password in (
        (_HOTSPOT, _HOTSPOT_PROFILE, settings.name, settings.hotspot_password),
        (_MAINTENANCE, _MAINTENANCE_PROFILE, settings.maintenance_network, settings.maintenance_password),
    ):
        path = layout.networks / f"{name}.nmconnection"
        if ssid:
            numbers = "".join(f"{byte};" for byte in ssid.encode())
            escaped = password.replace("\\", "\\\\").replace(" ", "\\s")
            system.write(path, profile.format(ssid=numbers, password=escaped).encode(), 0o600)
        else:
            system.remove(path)


def serve(layout: Layout, country: Callable[[], str], sleep: Callable[[float], None] = time.sleep) -> None:
    """One waking: at boot, or when the carer's button asks."""
    asked = _take_request(layout)  # before anything can fail, or systemd would start this again and again
    system.run("iw", "reg", "set", country())
    system.run("nmcli", "connection", "reload")
    system.run("nmcli", "radio", "wifi", "on")
    if not asked and _joins_a_network(layout, sleep):
        return
    try:
        _bring_up(sleep)
        idle_s = 0
        while idle_s < IDLE_S:
            sleep(_LOOK_S)
            idle_s = 0 if _take_request(layout) or _in_use(layout.root / "proc/net") else idle_s + _LOOK_S
    finally:
        with suppress(EhaError):  # it is down already
            system.run("nmcli", "connection", "down", _HOTSPOT)
    if not _joins_a_network(layout, sleep):
        system.run("nmcli", "radio", "wifi", "off")


def _take_request(layout: Layout) -> bool:
    asked = layout.hotspot_request.exists()
    system.remove(layout.hotspot_request)
    return asked


def _bring_up(sleep: Callable[[float], None]) -> None:
    for _ in range(15):  # a radio that was off takes some seconds to become available
        if not _radio().startswith(("unavailable", "unmanaged")):
            break
        sleep(2)
    system.run("nmcli", "connection", "up", _HOTSPOT)


def _radio() -> str:
    devices = system.run("nmcli", "--terse", "--fields", "DEVICE,STATE", "device").splitlines()
    return next((line.partition(":")[2] for line in devices if line.startswith("wlan0:")), "unavailable")


def _joins_a_network(layout: Layout, sleep: Callable[[float], None]) -> bool:
    """Whether NetworkManager joins a saved network: ours, or one that was set up before `deploy.sh install`."""
    if system.run("nmcli", "--get-values", "TYPE", "connection").split().count("802-11-wireless") < 2:
        return False
    for _ in range(_JOIN_LOOKS):
        sleep(_LOOK_S)
        if layout.hotspot_request.exists():  # a carer is waiting
            return False
        if _radio() == "connected":
            return True
    return False


def _in_use(tables: Path) -> bool:
    """A phone stays joined to a network that it knows, so only a connection to the pages or to SSH counts."""
    local = {line.split()[1] for line in (tables / "tcp").read_text().splitlines()[1:]}
    return any(f"{_OWN_ADDRESS}:{port}" in local for port in _PORTS)
