"""A device, over SSH."""

import json
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from eha.deploy import cards, kit, note
from eha.deploy.installer.layout import TECHNICIAN, Layout
from eha.deploy.installer.settings import Settings
from eha.errors import EhaError, InputError

_UNREACHABLE = 255  # ssh's own exit status
_KEEP = "--force-confold"  # nobody is there to answer a question about a changed configuration file
_PATCH = f"dpkg {_KEEP} --configure -a && apt-get -q update && apt-get -q -y -o Dpkg::Options::={_KEEP} full-upgrade"


class Device:
    """`host` is whatever ssh takes. Without a user's name, it is the technician's account that the installer made."""

    def __init__(self, host: str) -> None:
        self.host = host
        self._options = ["-o", "ServerAliveInterval=30", "-o", "ServerAliveCountMax=10"]
        if config := os.environ.get("EHA_SSH_CONFIG"):
            self._options += ["-F", config]
        if "@" not in host:
            self._options += ["-l", TECHNICIAN]

    def install(self, bundle: Path, signers: bytes, settings: Callable[[], Settings]) -> None:
        """Set up a running system. `settings` is only called for one that has none yet."""
        system, *known = self._ask(f"uname -m; ls {Layout().settings} 2>/dev/null; true").split()
        if system != "aarch64":
            raise InputError(f"it runs a system for {system}; flash it with 64-bit Raspberry Pi OS Lite")
        with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as archive:
            folder = Path(scratch, "kit")
            kit.assemble(folder, bundle, signers)
            if not known:
                (folder / "settings.txt").write_text(settings().text(), "utf-8")
            with tarfile.open(fileobj=archive, mode="w") as tar:
                tar.add(folder, "kit")
            archive.seek(0)
            self._sending(bundle)
            there = self._ask('cd "$(mktemp -d -p /var/tmp)" && tar -x -m && pwd', archive).strip()
        there = shlex.quote(there)
        # With a terminal, sudo can ask for a password.
        terminal = ["-t"] if sys.stdin.isatty() else []
        self._run(f"trap 'rm -rf {there}' EXIT; sudo {kit.setup_command(f'{there}/kit')}", *terminal)

    def update(self, bundle: Path) -> None:
        """Hand in a bundle, and follow the update to its end."""
        with bundle.open("rb") as file:
            self._sending(bundle)
            self._run("sudo eha-installer update", stdin=file)

    def rollback(self) -> None:
        """Go back to the previous release."""
        self._run("sudo eha-installer rollback", "-n")

    def status(self) -> dict[str, Any]:
        """What the installer knows of the device."""
        return dict(json.loads(self._ask("sudo eha-installer status")))

    def trust(self, signers: bytes) -> None:
        """Replace the keys whose bundles it accepts."""
        self._run("sudo eha-installer trust", input=signers)

    def renew(self, folder: Path, wipe: bool) -> Path:
        """Give it a new password and set-up code, perhaps after erasing it. Gives the new card."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        made, code = cards.new_secrets()
        command = f"sudo eha-installer {'wipe' if wipe else 'renew'}"
        answer = self._run(command, input=json.dumps(made).encode(), stdout=subprocess.PIPE)
        return cards.save(folder, Settings.parse(answer.decode()), code)

    def patch(self) -> None:
        """Update the operating system, in a unit, so that a dropped connection cannot stop dpkg half-way."""
        unit = "systemd-run --quiet --wait --pipe --collect --unit=eha-patch --setenv=DEBIAN_FRONTEND=noninteractive"
        self._run(f"sudo {unit} sh -c '{_PATCH}' && sudo systemctl reboot --when=+10s", "-n")

    def _sending(self, bundle: Path) -> None:
        note(f"Sending {bundle.name} ({bundle.stat().st_size // 1_000_000} MB) to {self.host}")

    def _ask(self, command: str, given: IO[bytes] | int = subprocess.DEVNULL) -> str:
        return self._run(command, stdin=given, stdout=subprocess.PIPE).decode()

    def _run(self, command: str, *flags: str, **streams: Any) -> bytes:
        done = subprocess.run(["ssh", *self._options, *flags, "--", self.host, command], check=False, **streams)
        if done.returncode == _UNREACHABLE:
            raise EhaError("no answer over SSH; check that it is on, and on your network, and that it has your key")
        if done.returncode:
            refused = done.returncode == InputError.status
            raise InputError("refused; the reason is above") if refused else EhaError("failed; the reason is above")
        return bytes(done.stdout or b"")
