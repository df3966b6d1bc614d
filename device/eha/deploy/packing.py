"""Making a bundle."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from eha.deploy import CHECKOUT, keys, note, wheels
from eha.deploy.installer import system
from eha.deploy.installer.bundle import LABEL, PYTHON, Manifest, Part
from eha.errors import InputError
from eha.face import networks
from eha.store.paths import cache_dir

_COMPILED = b"compiled"  # a zip's comment, when the device has nothing in it to compile
_LIBRARIES_VERSION = 1  # of the way they are packed


def make(folder: Path, key: Path) -> Path:
    """Bundle the checkout as it stands, into `folder`."""
    if not key.is_file():
        raise InputError(f"there is no signing key at {key}; make one with `deploy.sh key`, or name yours with --key")
    if not compiler():
        note(f"There is no python{PYTHON} here, so each device will compile the release itself, which takes longer.")
    with tempfile.TemporaryDirectory() as scratch:
        zips = parts(Path(scratch))
        note("Signing")
        return write(folder, zips, key)


def parts(scratch: Path) -> dict[str, Path]:
    """The zip of each part. The folders that they were made from stay in `scratch`."""
    made = {"libraries": _libraries(scratch / "libraries")}
    for name, fill in (("application", _application), ("face-models", _face_models), ("phrases", _phrases)):
        note(f"Packing the {name}")
        (scratch / name).mkdir()
        fill(scratch / name)
        made[name] = pack(scratch / name, scratch / f"{name}.zip")
    return made


def pack(folder: Path, target: Path) -> Path:
    """Compile and zip a folder. The same files give the same bytes, so a device keeps one copy of an unchanged part."""
    if python := compiler():
        # A file that does not compile, such as a library's template, could never have been imported either.
        options = ["-qq", "--invalidation-mode=unchecked-hash", "-s", str(folder)]
        subprocess.call([python, "-W", "ignore", "-m", "compileall", *options, str(folder)])
    with zipfile.ZipFile(target, "w") as archive:
        archive.comment = _COMPILED if python or not any(folder.rglob("*.py")) else b""
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                member = zipfile.ZipInfo(path.relative_to(folder).as_posix())
                archive.writestr(member, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return target


def write(folder: Path, zips: Mapping[str, Path], key: Path, made_s: int | None = None) -> Path:
    """Sign and join the parts. The file is named after its release."""
    made_s = made_s or int(time.time())
    described = tuple(_describe(name, path) for name, path in zips.items())
    contents = hashlib.sha256("".join(part.sha256 for part in described).encode()).hexdigest()[:6]
    release = f"{_project()['version']}-{time.strftime('%Y%m%d.%H%M', time.gmtime(made_s))}-{contents}"
    line = json.dumps(asdict(Manifest(release, made_s, PYTHON, described))).encode() + b"\n"
    header = LABEL + line + keys.sign(line, key)
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{release}.draft"
    with draft.open("wb") as file:
        file.write(header)
        for path in zips.values():
            with path.open("rb") as part:
                shutil.copyfileobj(part, file)
    return draft.replace(folder / f"{release}.eha")


@cache
def compiler() -> str | None:
    """A Python of the device's version, if this machine has one that runs."""
    check = f"import sys; sys.exit(not sys.version.startswith('{PYTHON}.'))"
    found = filter(None, (sys.executable, shutil.which(f"python{PYTHON}")))
    return next(
        (path for path in found if not subprocess.run([path, "-c", check], capture_output=True).returncode), None
    )


def _project() -> dict[str, Any]:
    return dict(tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"])


def _describe(name: str, path: Path) -> Part:
    with path.open("rb") as file, zipfile.ZipFile(path) as archive:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        unpacked = sum(member.file_size for member in archive.infolist())
        return Part(name, digest, path.stat().st_size, unpacked, archive.comment == _COMPILED)


def _libraries(folder: Path) -> Path:
    """The wheels, unpacked as pip would, without their tests. This takes minutes, so it is kept for next time."""
    note("Collecting the libraries")
    found = wheels.collect(_project()["dependencies"], CHECKOUT / "requirements.lock", cache_dir() / "wheels", note)
    recipe = json.dumps([_LIBRARIES_VERSION, bool(compiler()), [wheel.name for wheel in found]])
    kept = cache_dir() / "wheels" / f"libraries-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.zip"
    if not zipfile.is_zipfile(kept):
        note(f"Packing the libraries, from {len(found)} wheels. This takes a few minutes, the first time only.")
        for wheel in found:
            with zipfile.ZipFile(wheel) as archive:
                for member in archive.infolist():
                    member.filename = re.sub(r"^[^/]+\.data/(purelib|platlib)/", "", member.filename)
                    if member.filename and not re.search(r"^[^/]+\.data/|/tests/", member.filename):
                        archive.extract(member, folder)
        pack(folder, kept.with_suffix(f".{os.getpid()}")).replace(kept)
    return kept


def _application(folder: Path) -> None:
    project = _project()
    shutil.copytree(CHECKOUT / "device/eha", folder / "eha", ignore=shutil.ignore_patterns("__pycache__", ".*"))
    about = folder / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {project['version']}\n")
    for name in project["license-files"]:
        shutil.copy(CHECKOUT / name, about)


def _face_models(folder: Path) -> None:
    for name in networks.SHA256:
        shutil.copy(networks.locate(name), folder)


def _phrases(folder: Path) -> None:
    """In a process with an empty data folder, so that none of the technician's own profiles is rendered."""
    with tempfile.TemporaryDirectory() as nothing:
        folders = f"EHA_CACHE_DIR={folder}", f"EHA_DATA_DIR={nothing}"
        system.run("env", *folders, sys.executable, "-c", "import eha.speech; eha.speech.prerender()")
