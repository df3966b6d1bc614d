"""Deleting files so that the disk's free blocks do not keep what they held."""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from eha.store.files import sync_folder

_CHUNK_BYTES = 1 << 20


def shred(path: Path) -> int:
    """Overwrite and delete a file, if it is there, and give its size. What has another name too is only unlinked."""
    size = 0
    with suppress(OSError):  # on a failing disk it is still deleted
        status = path.lstat()
        if stat.S_ISREG(status.st_mode) and status.st_nlink == 1:
            size = status.st_size
            with path.open("r+b") as file:
                for done in range(0, size, _CHUNK_BYTES):
                    file.write(bytes(min(_CHUNK_BYTES, size - done)))
                file.flush()
                os.fsync(file.fileno())
    path.unlink(missing_ok=True)
    return size


def destroy(path: Path) -> None:
    """Shred a file, or a folder and all that is in it. A link is removed, and never followed."""
    if path.is_dir() and not path.is_symlink():
        empty(path)
        path.rmdir()
    else:
        shred(path)


def empty(folder: Path, but: Collection[str] = ()) -> None:
    """Destroy what is in a folder."""
    for path in list(folder.iterdir()):
        if path.name not in but:
            destroy(path)
    sync_folder(folder)
