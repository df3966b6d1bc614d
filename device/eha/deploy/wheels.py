"""The libraries that the application needs on the device, as arm64 wheels at their locked versions."""

import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable
from email import message_from_bytes
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from eha.deploy.installer.bundle import PYTHON
from eha.errors import EhaError, InputError

_DEVICE = {
    "implementation_name": "cpython",
    "os_name": "posix",
    "platform_machine": "aarch64",
    "platform_python_implementation": "CPython",
    "platform_release": "6",
    "platform_system": "Linux",
    "python_full_version": f"{PYTHON}.5",
    "python_version": PYTHON,
    "sys_platform": "linux",
}
_PLATFORMS = ["manylinux2014_aarch64", *(f"manylinux_2_{minor}_aarch64" for minor in range(17, 42))]  # Trixie's glibc
_NOT_CARRIED = {"numpy", "pip"}  # apt gives the numpy that picamera2 was built for, and a device fetches nothing


def collect(needs: Iterable[str], lock: Path, folder: Path, report: Callable[[str], None]) -> list[Path]:
    """The wheels for `needs` and all that they need in turn. Those that `folder` lacks are downloaded into it.

    pip would judge each requirement's markers by the machine that it runs on, so they are followed here.
    """
    lines = [line.partition("#")[0].strip() for line in lock.read_text().splitlines()]
    pins = {name: next(iter(need.specifier)).version for name, need in _on_device(filter(None, lines))}
    wheels: dict[str, Path] = {}
    seen: set[tuple[str, str]] = set()
    wanted = list(_on_device(needs))
    while fresh := {(name, extra) for name, need in wanted for extra in ("", *need.extras)} - seen:
        seen |= fresh
        names = {name for name, _ in fresh} - _NOT_CARRIED
        if unlocked := sorted(names - pins.keys()):
            raise InputError(f"{lock} has no version for {', '.join(unlocked)}; lock the dependencies again")
        if missing := [f"{name}=={pins[name]}" for name in sorted(names) if not _find(folder, name, pins[name])]:
            report(f"Downloading {len(missing)} arm64 wheels")
            _download(missing, folder)
        wheels |= {name: _find(folder, name, pins[name])[0] for name in names}
        wanted = [need for name, extra in fresh if name in names for need in _on_device(_needs(wheels[name]), extra)]
    return sorted(wheels.values())


def _on_device(lines: Iterable[str], extra: str = "") -> list[tuple[str, Requirement]]:
    return [
        (canonicalize_name(need.name), need)
        for need in map(Requirement, lines)
        if not need.marker or need.marker.evaluate(_DEVICE | {"extra": extra})
    ]


def _find(folder: Path, name: str, version: str) -> list[Path]:
    wheels = folder.glob(f"*-{version}-*.whl")
    return sorted(w for w in wheels if canonicalize_name(w.name.partition("-")[0]) == name and zipfile.is_zipfile(w))


def _needs(wheel: Path) -> list[str]:
    with zipfile.ZipFile(wheel) as archive:
        metadata = min((name for name in archive.namelist() if name.endswith(".dist-info/METADATA")), key=len)
        return message_from_bytes(archive.read(metadata)).get_all("Requires-Dist", [])


def _download(pins: list[str], folder: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    command += ["--python-version", PYTHON, "--dest", str(folder), *(f"--platform={name}" for name in _PLATFORMS)]
    if subprocess.run([*command, *pins], stdin=subprocess.DEVNULL, check=False).returncode:
        raise EhaError("pip could not download the arm64 wheels (its reason is above); check your package index")
