"""Where shipped files, the user's own files and rebuildable caches are."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from platformdirs import PlatformDirsABC

UPDATE_COPIES = "update-copies"  # in the data folder, where the installer keeps what a rollback needs


def shipped(folder: str) -> Path:
    """The `models` or `profiles` folder that came with the program."""
    return Path(__file__).parents[1] / folder


def data_dir() -> Path:
    """The one folder for what users make. It need not exist yet."""
    return Path(os.environ.get("EHA_DATA_DIR") or _usual().user_data_dir)


def update_copies(name: str) -> list[Path]:
    """The installer's copies of a file in the data folder. What a carer deletes must go from those too."""
    return list(data_dir().glob(f"{UPDATE_COPIES}/*/{name}"))


def cache_dir() -> Path:
    """What can be fetched or rendered again: the face models and the spoken phrases."""
    return Path(os.environ.get("EHA_CACHE_DIR") or _usual().user_cache_dir)


def socket_path() -> Path:
    """Where a live `eha run` answers the pages."""
    return Path(os.environ.get("EHA_SOCKET") or data_dir() / "run.sock")


def data_path(*parts: str) -> Path:
    """A place to write in the data folder, which is made private to its user."""
    root = data_dir()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = root.stat()
    if found.st_mode & 0o077 and found.st_uid == os.geteuid() and not found.st_mode & stat.S_ISVTX:  # never /tmp
        with suppress(OSError):  # some disks have no permissions
            root.chmod(0o700)
    path = root.joinpath(*parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _usual() -> "PlatformDirsABC":
    from platformdirs import PlatformDirs  # half a megabyte, and the wearable names its own folders

    return PlatformDirs("eha")
