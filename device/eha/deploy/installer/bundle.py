"""The bundle: three lines (a label, a manifest, its signature), then the parts that the manifest lists, each a zip.

Nothing in it is interpreted until the signature has been checked, and no part until its hash has.
"""

import compileall
import hashlib
import json
import os
import py_compile
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from eha.deploy.installer import system
from eha.errors import EhaError, InputError

LABEL = b"Emotional Hearing Aid bundle 1\n"
NAMESPACE = "eha-bundle"  # so that nothing else which the key has signed can pass for a bundle
PYTHON = "3.13"  # Trixie's
SPARE_BYTES = 50_000_000  # an update must leave the device room to work

_MAX_LINE_BYTES = 100_000
_BLOCK_BYTES = 1 << 20
_NAME = re.compile(r"[0-9a-z][0-9a-z.+-]{0,63}")
_AGAIN = "download or copy it again"


@dataclass(frozen=True)
class Part:
    """One folder of a release."""

    name: str
    sha256: str
    size: int
    unpacked_size: int
    compiled: bool  # or else the device compiles it


@dataclass(frozen=True)
class Manifest:
    """What the signature covers."""

    release: str
    made_s: int  # since 1970, by the clock of the machine that made it
    python: str
    parts: tuple[Part, ...]

    @classmethod
    def parse(cls, line: bytes) -> Self:
        """The manifest in a bundle's second line."""
        try:
            fields = json.loads(line)
            manifest = cls(**fields | {"parts": tuple(Part(**part) for part in fields["parts"])})
            names = [manifest.release, *(name for part in manifest.parts for name in (part.name, part.sha256))]
            sizes = [manifest.made_s, *(size for part in manifest.parts for size in (part.size, part.unpacked_size))]
            if all(map(_NAME.fullmatch, names)) and all(isinstance(size, int) and size >= 0 for size in sizes):
                return manifest
        except (ValueError, TypeError, KeyError):
            pass
        raise InputError("the bundle's list of contents cannot be used; make it again with `deploy.sh bundle`")


def read_manifest(file: IO[bytes], signers: Path) -> Manifest:
    """The manifest of a bundle of the right length, signed by one of `signers`. Leaves `file` at the first part."""
    label, line, signature = (file.readline(_MAX_LINE_BYTES) for _ in range(3))
    if label != LABEL:
        if re.fullmatch(LABEL.replace(b"1", rb"\d+"), label):
            raise InputError("this bundle needs a newer installer; ask your technician to run `deploy.sh install`")
        raise InputError("this file is not a bundle; choose the update's .eha file")
    if not signature.endswith(b"\n"):
        raise InputError(f"the bundle is cut short; {_AGAIN}")
    with tempfile.NamedTemporaryFile() as armoured:
        armoured.write(b"-----BEGIN SSH SIGNATURE-----\n" + signature + b"-----END SSH SIGNATURE-----\n")
        armoured.flush()
        try:
            verify = ("ssh-keygen", "-Y", "verify", "-I", NAMESPACE, "-n", NAMESPACE)
            system.run(*verify, "-f", signers, "-s", armoured.name, given=line.decode("ascii"))
        except (EhaError, UnicodeDecodeError):
            raise InputError(
                "the bundle has been altered, or was not signed with a key that this device trusts; "
                "ask your technician for another"
            ) from None
    manifest = Manifest.parse(line)
    if extra := os.fstat(file.fileno()).st_size - file.tell() - sum(part.size for part in manifest.parts):
        raise InputError(f"the bundle {'is cut short' if extra < 0 else 'has something added to its end'}; {_AGAIN}")
    return manifest


def unpack(file: IO[bytes], manifest: Manifest, parts: Path, report: Callable[[str], None]) -> None:
    """Check every part, and put each one that `parts` lacks there, under its hash, whole or not at all."""
    fresh = [part for part in manifest.parts if not (parts / part.sha256).exists()]
    check_room(parts, sum(part.size + part.unpacked_size * (1 if part.compiled else 2) for part in fresh))
    for part in manifest.parts:
        if part not in fresh:
            _read(file, part, len)
            continue
        report(f"Unpacking the {part.name}")
        draft = parts / "draft"
        system.remove(draft)
        draft.mkdir()
        # A copy is what gets checked and unpacked, since whoever handed in the file might still write to it.
        with tempfile.TemporaryFile(dir=parts) as copy:
            _read(file, part, copy.write)
            try:
                with zipfile.ZipFile(copy) as archive:
                    if sum(member.file_size for member in archive.infolist()) > part.unpacked_size:
                        raise zipfile.BadZipFile
                    archive.extractall(draft)  # makes only plain files and folders, and none outside `draft`
            except zipfile.BadZipFile:
                raise InputError(f"the bundle's {part.name} cannot be unpacked; make the bundle again") from None
        if not part.compiled:
            report(f"Compiling the {part.name}")
            compileall.compile_dir(draft, quiet=2, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
        os.sync()
        system.rename(draft, parts / part.sha256)


def check_python(manifest: Manifest) -> None:
    """Refuse libraries that were built for another Python."""
    if manifest.python != (here := f"{sys.version_info.major}.{sys.version_info.minor}"):
        raise InputError(f"the bundle is for Python {manifest.python}, and this system has {here}; flash a new image")


def check_room(folder: Path, needed_bytes: int) -> None:
    """Refuse to go on if the card would be left too full."""
    if (short := needed_bytes + SPARE_BYTES - shutil.disk_usage(folder).free) > 0:
        raise EhaError(
            f"the card needs {short // 1_000_000 + 1} MB more room; delete old events or clips and try again"
        )


def _read(file: IO[bytes], part: Part, keep: Callable[[bytes], object]) -> None:
    digest = hashlib.sha256()
    for start in range(0, part.size, _BLOCK_BYTES):
        block = file.read(min(_BLOCK_BYTES, part.size - start))
        digest.update(block)
        keep(block)
    if digest.hexdigest() != part.sha256:
        raise InputError(f"the bundle has been altered or damaged; {_AGAIN}")
