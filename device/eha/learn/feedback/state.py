"""How the latest job stands, which any process may ask, and taking back what it adopted."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, Literal

import msgspec
from msgspec.structs import replace

from eha.errors import InputError
from eha.learn.training import undo
from eha.profile.editing import remove_state
from eha.store.files import locked, read_json, refuse_newer, write_json
from eha.store.paths import data_dir, data_path

VERSION = 1
FOLDER = "feedback"
_FILE = f"{FOLDER}/status.json"
_STOPPED = "Learning was stopped before it finished, by a restart or for lack of memory. Try again."


class Status(msgspec.Struct, frozen=True, kw_only=True):
    """The latest job. "kept" means that it ended well, and that the models were left as they were."""

    version: int = VERSION
    state: Literal["idle", "working", "adopted", "kept", "failed"] = "idle"
    message: str = ""  # for the carer
    progress: float = 0.0
    corrections: int = 0  # how many there were at the latest retraining
    adopted: tuple[int, int] | None = None  # which training was last adopted here
    new_state: str = ""  # the class that it made, if it made one

    @property
    def can_go_back(self) -> bool:
        """Whether the models in use are those that were last adopted here."""
        return self.state != "working" and self.adopted is not None and self.adopted == training_in_use()


def training_in_use() -> tuple[int, int] | None:
    """What tells the training in use from every other. Its number does not, since an undone one's is used again."""
    try:
        found = (data_dir() / "models" / "training.json").stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns


def status() -> Status:
    """How the latest job stands."""
    if _stored().state != "working":
        return _stored()
    with locked(_FILE), _lock_file() as lock:
        running, found = not _take(lock), _stored()
    return found if running or found.state != "working" else replace(found, state="failed", message=_STOPPED)


def wait() -> Status:
    """How the latest job ended, once it has."""
    with _lock_file() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
    return status()


def post(**changes: object) -> None:
    """Change the stored status. Only whoever holds `idle` may."""
    with locked(_FILE) as path:
        refuse_newer(path, VERSION)
        write_json(path, replace(_stored(), **changes))


@contextmanager
def idle() -> Iterator[BinaryIO]:
    """The right to change what has been learnt. A process that inherits the file holds it until it ends."""
    with _lock_file() as lock:
        with locked(_FILE):  # so that `status` is not mistaken for a job while it looks
            if not _take(lock):
                raise InputError("it is still learning; try again when that has finished")
        yield lock


def go_back() -> None:
    """Return to the models before the latest retraining or new class. That class leaves the profiles too."""
    with idle():
        last = replace(_stored(), state="idle")
        if not last.can_go_back:
            raise InputError("there is no learning to take back")
        if last.new_state:
            remove_state(last.new_state)
        undo()
        post(state="idle", message="It reads faces as it did before.", adopted=None, new_state="")


def _stored() -> Status:
    try:
        return read_json(data_dir() / _FILE, Status, VERSION, "")
    except InputError:
        return Status()


def _lock_file() -> BinaryIO:
    return data_path(FOLDER, "lock").open("ab")


def _take(lock: BinaryIO) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
