"""What the unprivileged services ask of the wearable's system. Each request is a file that a systemd unit waits for."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal

import msgspec

from eha.errors import EhaError, InputError
from eha.store.files import read_json

MAX_BUNDLE_BYTES = 1_000_000_000  # several times a real one
_SPARE_BYTES = 50_000_000  # an upload must not take the room that the index needs


class Update(msgspec.Struct, frozen=True):
    """The latest update, as the installer reports it. `message` is a sentence for the carer."""

    version: int
    state: Literal["working", "installed", "refused", "rolled back"]
    message: str


def on_wearable() -> bool:
    """Whether there is a system to ask. On a laptop there is none."""
    return bool(os.environ.get("EHA_REQUESTS"))


def ask(request: Literal["poweroff", "hotspot"]) -> None:
    """Shut down, or wake the hotspot. Returns at once, and does nothing on a laptop."""
    if on_wearable():
        Path(os.environ["EHA_REQUESTS"], request).touch()


def hand_in(bundle: IO[bytes]) -> None:
    """Give the installer a bundle, which it checks for itself. It restarts both services, and `last_update` follows."""
    inbox = Path(os.environ["EHA_INBOX"])
    if is_updating():
        raise InputError("an update is already under way; wait until it has finished")
    room = min(MAX_BUNDLE_BYTES, shutil.disk_usage(inbox).free - _SPARE_BYTES)
    try:
        with tempfile.NamedTemporaryFile(dir=inbox, prefix="draft-") as draft:
            while block := bundle.read(1 << 20):
                if draft.tell() + len(block) > room:
                    raise InputError("that file is too large for this device; check that it is the update's .eha file")
                draft.write(block)
            draft.flush()
            os.link(draft.name, inbox / "update.eha")
    except OSError as error:
        raise EhaError(f"cannot keep the update: {error.strerror}; restart the device and try again") from error


def is_updating() -> bool:
    """Whether an update or a rollback is under way."""
    with suppress(InputError):  # a report that cannot be read must not lock the pages for good
        return (update := last_update()) is not None and update.state == "working"
    return False


def last_update() -> Update | None:
    """How the latest update went, if there has been one."""
    if not on_wearable():
        return None
    if Path(os.environ["EHA_INBOX"], "update.eha").exists():
        return Update(1, "working", "The update is waiting to be checked.")
    path = Path(os.environ["EHA_UPDATE_RESULT"])
    return read_json(path, Update, 1, "ask your technician") if path.exists() else None
