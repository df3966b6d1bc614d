"""Versioned JSON files, and writes that a power cut cannot leave half done."""

import os
import secrets
from pathlib import Path
from typing import TypeVar

import msgspec

from eha.errors import EhaError, InputError

T = TypeVar("T")


class NewerFormatError(InputError):
    """A later release wrote this file. It is not damaged, and must be left as it is."""


class _Versioned(msgspec.Struct):
    version: int


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` whole, or leave it as it was."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise EhaError(f"cannot write {path}: {error.strerror}; free some space or check its folder") from error
    finally:
        if draft.exists():
            draft.unlink()


def check_version(path: Path, found: int, known: int) -> None:
    """Refuse a file whose format is later than the one that this release knows."""
    if found > known:
        raise NewerFormatError(f"{path} has format {found}, and this release reads up to {known}; update eha")


def read_json(path: Path, shape: type[T], version: int, fix: str) -> T:
    """The file as `shape`, a struct with a `version` field. `fix` says what to do when it is damaged."""
    try:
        content = path.read_bytes()
        check_version(path, msgspec.json.decode(content, type=_Versioned).version, version)
        return msgspec.json.decode(content, type=shape)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; {fix}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged ({error}); {fix}") from error


def write_json(path: Path, value: object) -> None:
    """Store a struct, atomically."""
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n")
