"""Versioned JSON files, and writes that a power cut cannot leave half done."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from eha.errors import EhaError, InputError
from eha.store.paths import data_dir, data_path

Stamp = tuple[int, int, int] | None
T = TypeVar("T")
_DAMAGE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class NewerFormatError(InputError):
    """A later release wrote this file. It is not damaged, and must be left as it is."""


class _Versioned(msgspec.Struct):
    version: int


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` whole, or leave it as it was."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        raise EhaError(f"cannot write {path}: {error.strerror}; free some space or check its folder") from error
    finally:
        if draft.exists():
            draft.unlink()


def check_version(what: Path | str, found: int, known: int) -> None:
    """Refuse a file whose format is later than the one that this release knows."""
    if found > known:
        raise NewerFormatError(f"{what} has format {found}, and this release reads up to {known}; update eha")


def refuse_newer(path: Path, known: int) -> None:
    """Before replacing a JSON file: one that is absent or damaged may go, but not one from a later release."""
    with suppress(OSError, *_DAMAGE):
        check_version(path, version_of(path.read_bytes()), known)


def version_of(content: bytes) -> int:
    """The format of a JSON document, whatever else it holds."""
    return msgspec.json.decode(content, type=_Versioned).version


def read_json(path: Path, shape: type[T], version: int, fix: str) -> T:
    """The file as `shape`, a struct with a `version` field. `fix` says what to do when it is damaged."""
    try:
        content = path.read_bytes()
        check_version(path, version_of(content), version)
        return msgspec.json.decode(content, type=shape)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; {fix}") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged ({error}); {fix}") from error


def write_json(path: Path, value: object) -> None:
    """Store a struct, atomically."""
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n")


def sync_folder(folder: Path) -> None:
    """Make a folder's new names survive a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(name: str) -> Iterator[Path]:
    """The path of a file in the data folder, for one writer at a time."""
    with ExitStack() as stack:
        try:
            path = data_path(name)
            folder = os.open(path.parent, os.O_RDONLY)  # the file itself is replaced, so it cannot hold the lock
        except OSError as error:
            raise InputError(
                f"cannot use {data_dir()}: {error.strerror}; set EHA_DATA_DIR to another folder"
            ) from error
        stack.callback(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield path


def stamp(path: Path) -> Stamp:
    """Something that differs whenever the file has been changed, replaced, made or removed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_size
