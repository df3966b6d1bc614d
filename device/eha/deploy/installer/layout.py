"""Where things are on the device."""

from pathlib import Path

USER = "eha"
TECHNICIAN = "technician"
ADDRESS = "10.42.0.1"  # the device's own, on its hotspot
BOOT_SETTINGS = "eha-settings.txt"


class Layout:
    """The device's paths, under `root`."""

    def __init__(self, root: Path = Path("/")) -> None:
        self.root = root
        self.parts = root / "opt/eha/parts"  # each named by its hash, and shared by the releases that have it
        self.releases = root / "opt/eha/releases"
        self.current = root / "opt/eha/current"
        self.previous = root / "opt/eha/previous"

        self.data = root / "var/lib/eha"
        self.cache = root / "var/cache/eha"
        self.inbox = root / "var/spool/eha/update.eha"
        self.hotspot_request = root / "run/eha-requests/hotspot"

        self.change = root / "var/lib/eha-installer/change.json"
        self.wiping = root / "var/lib/eha-installer/wiping"
        self.result = root / "var/lib/eha-installer/result.json"
        self.lock = root / "var/lib/eha-installer/lock"

        self.signers = root / "etc/eha/allowed_signers"
        self.settings = root / "etc/eha/settings.txt"
        self.login_keys = root / "etc/eha/authorized_keys"
        self.networks = root / "etc/NetworkManager/system-connections"
        self.boot_settings = root / "boot/firmware" / BOOT_SETTINGS
        self.boot_result = root / "boot/firmware/eha-result.txt"
