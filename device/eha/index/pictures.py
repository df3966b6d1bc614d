"""Pictures, where a carer has turned them on.

Each is a file whose name tells its event and profile, and whose modification time is its event's. So they expire even
when the database cannot be opened, and none is ever inside a database that is set aside or copied.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from eha.index.database import folder
from eha.index.queries import event
from eha.index.rows import DAY_S, Event
from eha.index.shredding import shred
from eha.index.storage import Settings, settings
from eha.store import clock


def picture(event_id: int) -> bytes | None:
    """An event's JPEG, if it has one that has not expired."""
    found = event(event_id)
    path = picture_path(found)
    with suppress(FileNotFoundError):
        if _fresh(path.stat().st_mtime, settings().days(found.profile), clock.now().time.timestamp()):
            return path.read_bytes()
        shred(path)
    return None


def picture_path(event: Event) -> Path:
    """Where an event's picture is, if it has one."""
    return folder() / "pictures" / f"{event.id}-{_tag(event.profile)}.jpg"


def keep(event: Event, jpeg: bytes) -> None:
    """Store an event's picture."""
    path = picture_path(event)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(jpeg)
    stamp(event)


def stamp(event: Event) -> None:
    """Count the days of an event's picture from the event's time."""
    with suppress(FileNotFoundError):
        os.utime(picture_path(event), (event.time_s, event.time_s))


def sweep(chosen: Settings) -> tuple[int, int]:
    """Destroy each picture that has expired, or whose profile keeps none. Gives how many are left, and their bytes."""
    days = {f"{_tag(profile)}.jpg": kept for profile, kept in chosen.picture_days.items()}
    now_s, sizes = clock.now().time.timestamp(), []
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder() / "pictures") as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                status = entry.stat()
                if _fresh(status.st_mtime, days.get(entry.name.partition("-")[2], 0), now_s):
                    sizes.append(status.st_size)
                else:
                    shred(Path(entry))
    return len(sizes), sum(sizes)


def _fresh(taken_s: float, days: int, now_s: float) -> bool:
    """A picture from the future shows that the clock went back, so its age is unknown."""
    return days > 0 and -DAY_S < now_s - taken_s < days * DAY_S


def _tag(profile: str) -> str:
    return f"{zlib.crc32(profile.casefold().encode(errors='replace')):08x}"  # hashlib would cost a run 4 MB
