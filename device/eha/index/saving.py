"""Saving an export or a backup where the user asks."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from eha.errors import InputError
from eha.store.paths import data_dir


def save_stream(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a file that only its user can read. An older one of that name stays until the new one is whole."""
    if path.resolve().is_relative_to(data_dir().resolve()):
        raise InputError(f"{path} is inside the data folder, among the device's own files; choose another folder")
    try:
        with tempfile.TemporaryDirectory(prefix=".eha-", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with draft.open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; free some space or check its folder") from error
