"""Keeping the index within its limits: expiring pictures, and pruning events before the disk fills."""

import shutil
import sqlite3
from dataclasses import dataclass

from msgspec.structs import replace

from eha.errors import InputError
from eha.index.corrections import remove
from eha.index.database import database_path, folder, reading, set_aside_files, unrescued_files, writing
from eha.index.pictures import sweep
from eha.index.rows import select
from eha.index.storage import LEAST_CAP_MB, MOST_CAP_MB, MOST_PICTURE_DAYS, save, settings
from eha.index.transfer import rescue
from eha.profile import load_profile

MB = 1_000_000
TIDY_EVERY_BYTES = MB // 2  # a recorder tidies this often; twice as much is kept clear below the cap
KEPT_FREE_BYTES = 200 * MB  # with less than this free on the disk, the index stops growing
_PRUNED_AT_ONCE = 500  # in one transaction, so that no other writer waits long

# What a carer has worked on outlasts what nobody has looked at.
_PRUNED_IN_TURN = ("NOT starred AND NOT checked AND helpful IS NULL AND note = ''", "NOT starred")


@dataclass(frozen=True, slots=True)
class Usage:
    """What the index holds."""

    events: int
    pictures: int
    size_bytes: int  # of both, which is what the cap limits
    cap_bytes: int
    disk_low: bool  # each new event now takes the place of an old one
    damaged_files: int  # set aside, and outside the cap


def usage() -> Usage:
    """What the index holds, once expired pictures are gone."""
    chosen = settings()
    pictures, picture_bytes = sweep(chosen)
    with reading() as db:
        events, size = db.execute("SELECT count(*) FROM events").fetchone()[0], _size(db) + picture_bytes
    return Usage(events, pictures, size, chosen.cap_mb * MB, _disk_low(), len(set_aside_files()))


def tidy(grown_bytes: int = 0) -> bool:
    """Expire pictures, rescue a damaged file's events and prune. False means that starred events alone fill the cap.

    `grown_bytes` is what the caller has added since it last tidied. Only that much goes when the disk is low, so
    that something else filling the disk does not cost the family its archive.
    """
    chosen = settings()
    _, picture_bytes = sweep(chosen)
    for path in unrescued_files():
        rescue(path)
    if not database_path().exists():
        return True
    with reading() as db:
        excess = _size(db) + picture_bytes + 2 * TIDY_EVERY_BYTES - chosen.cap_mb * MB
    return _prune(max(excess, grown_bytes if _disk_low() else 0))


def set_cap(cap_mb: int) -> None:
    """Limit the index's size. What is over the cap is pruned by the next `tidy`, and cannot be brought back."""
    if not LEAST_CAP_MB <= cap_mb <= MOST_CAP_MB:
        raise InputError(f"the size cap is {cap_mb} MB; use a whole number from {LEAST_CAP_MB} to {MOST_CAP_MB}")
    save(replace(settings(), cap_mb=cap_mb))


def set_pictures(profile: str, days: int) -> None:
    """Keep a picture of each event under a profile, for so many days. 0 stops that, and destroys those it has."""
    if not 0 <= days <= MOST_PICTURE_DAYS:
        raise InputError(f"pictures cannot be kept for {days} days; use 1 to {MOST_PICTURE_DAYS}, or 0 for none")
    chosen = settings()
    kept = {name: each for name, each in chosen.picture_days.items() if name != profile.casefold()}
    if days:
        place = load_profile(profile)
        if place.describe_only:
            raise InputError(f"{place.name} stores displays only, so it keeps no pictures; choose another profile")
        kept[place.name.casefold()] = days
    save(replace(chosen, picture_days=kept))
    sweep(settings())


def _prune(excess_bytes: int) -> bool:
    for condition in _PRUNED_IN_TURN:
        while excess_bytes > 0:
            with writing(scrub=True) as db:
                oldest = select(db, f"{condition} ORDER BY id LIMIT ?", [_PRUNED_AT_ONCE])
                for event in oldest:
                    if excess_bytes > 0:
                        before = _size(db)
                        excess_bytes -= remove(db, event) + before - _size(db)
            if not oldest:
                break
    return excess_bytes <= 0


def _size(db: sqlite3.Connection) -> int:
    names = ("page_count", "freelist_count", "page_size")
    pages, free, size = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in names)
    return int((pages - free) * size)


def _disk_low() -> bool:
    return folder().is_dir() and shutil.disk_usage(folder()).free < KEPT_FREE_BYTES
