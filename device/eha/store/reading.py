"""Opening a file that a user named."""

import stat
from pathlib import Path
from typing import BinaryIO

from eha.errors import InputError


def open_input(path: Path) -> BinaryIO:
    """The file, open for reading. One that is missing, empty or not a file is refused by name."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path} is a folder; name a file inside it")
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is a device or a pipe; name a saved file, or webcam:N for a camera")
        if not status.st_size:
            raise InputError(f"{path} is empty; record or copy it again")
        return path.open("rb")
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file; check its name and folder") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check its name and permissions") from error
