"""Running the system's programs, and changing files in ways that a power cut cannot leave half done."""

import os
import shutil
import subprocess
from pathlib import Path

from eha.errors import EhaError


def run(*command: str | Path, given: str = "") -> str:
    """A program's output. If it fails, its last words are the error."""
    try:
        done = subprocess.run(command, input=given, capture_output=True, text=True, errors="replace", check=False)
    except FileNotFoundError:
        raise EhaError(f"{command[0]} is not installed; install it and try again") from None
    if done.returncode:
        raise EhaError(f"{command[0]} failed: {done.stderr.strip().rpartition(chr(10))[2] or done.returncode}")
    return done.stdout


def write(path: Path, content: bytes, mode: int = 0o644) -> None:
    """Replace a file whole. When this returns, it is on the card."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    rename(draft, path)


def link(path: Path, target: Path) -> None:
    """Point a symbolic link at `target`, with no moment at which it is missing."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    draft.symlink_to(os.path.relpath(target, path.parent))
    rename(draft, path)


def rename(source: Path, target: Path) -> None:
    """Rename, and wait until that is on the card."""
    source.replace(target)
    _flush(target.parent)


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there, and wait until that is on the card."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()
    else:
        return
    _flush(path.parent)


def _flush(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
