"""The child's data around a change of release. It is handled with its owner's rights, never with root's.

The copies are inside the data folder, so that a carer who erases everything erases them too.
"""

import json
import os
import shutil
import sqlite3
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from eha.deploy.installer import system, wishes
from eha.deploy.installer.bundle import check_room

COPIES = "update-copies"
_TRIAL = f"{COPIES}/trial"  # everything, while a release is on trial
_OLDER = f"{COPIES}/older"  # what the previous release would need, if its files were migrated
_SQLITE = b"SQLite format 3\0"


@contextmanager
def as_owner(folder: Path) -> Iterator[None]:
    """Act as the folder's owner, so that a link planted in it leads nowhere that they could not go."""
    owner, user, group = folder.stat(), os.geteuid(), os.getegid()
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(user)
        os.setegid(group)


def copy(data: Path) -> None:
    """Copy everything, while the services are stopped."""
    with as_owner(data):
        system.remove(data / _TRIAL)
        check_room(data, sum(path.lstat().st_size for path in _files(data)))
        shutil.copytree(data, data / _TRIAL, symlinks=True, ignore=lambda *_: [COPIES], copy_function=_copy_plain)
        os.sync()


def put_back(data: Path) -> None:
    """Make the data what it was when it was copied, but no louder. This needs no room, and can be started again."""
    with as_owner(data):
        trial, switches = data / _TRIAL, data / wishes.SWITCHES
        if not trial.exists():  # everything has been erased since
            return
        for entry in data.iterdir():
            if entry.name not in (COPIES, switches.name):
                system.remove(entry)
        if quieter := wishes.quieter_switches(trial / switches.name, switches):
            system.write(trial / switches.name, quieter, 0o600)
        system.remove(switches)  # only now that the copy has all that it asked for
        shutil.copytree(trial, data, symlinks=True, copy_function=os.link, dirs_exist_ok=True)
        os.sync()


def discard_copy(data: Path) -> None:
    """Delete the copy, or as much of it as was made."""
    with as_owner(data):
        system.remove(data / _TRIAL)


def keep_older(data: Path) -> None:
    """After an update, keep from the copy only what a rollback could need.

    A database is migrated when it is opened, so one that is still in its old format needs no copy. Other files may be
    migrated whenever they are next saved.
    """
    with as_owner(data):
        trial = data / _TRIAL
        if not trial.exists():
            return
        formats = {path: _format(path) for path in _files(trial)}
        for path, was in formats.items():
            if was is None or (_is_database(path) and was == _format(data / path.relative_to(trial))):
                path.unlink(missing_ok=True)
        system.remove(data / _OLDER)
        system.rename(trial, data / _OLDER)


def bring_back_older(data: Path) -> bool:
    """Replace each file that has been migrated since the update with its copy. Says whether there were any."""
    with as_owner(data):
        older = data / _OLDER
        migrated = [path for path in _files(older) if _is_newer(data / path.relative_to(older), path)]
        for path in migrated:
            _bring_back(path, data / path.relative_to(older))
        os.sync()
        return bool(migrated)


def set_newer_aside(data: Path) -> None:
    """After a rollback, keep from the copy the files that this release cannot read."""
    with as_owner(data):
        trial = data / _TRIAL
        system.remove(data / _OLDER)
        newer = [path for path in _files(trial) if _is_newer(path, data / path.relative_to(trial))]
        for path in set(_files(trial)) - set(newer):
            path.unlink()
        if newer:
            system.rename(trial, next(path for n in count(1) if not (path := data / COPIES / f"newer-{n}").exists()))


def empty(folder: Path) -> None:
    """Delete all that is in a folder."""
    with as_owner(folder):
        for entry in folder.iterdir():
            system.remove(entry)


def _bring_back(older: Path, newer: Path) -> None:
    if older.name == wishes.SWITCHES:  # whole or not at all, since `put_back` reads them after a power cut
        system.write(newer, wishes.quieter_switches(older, newer) or older.read_bytes(), 0o600)
    elif older.suffix == ".json" and (settings := wishes.without_pictures(older, newer)):
        system.write(newer, settings, 0o600)
    else:
        shutil.copy2(older, newer)


def _files(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = set(folders) - {COPIES}
        found += [Path(parent, name) for name in sorted(names)]
    return found


def _copy_plain(source: str, target: str) -> None:
    if Path(source).is_file():  # not a socket
        shutil.copy2(source, target)


def _is_newer(path: Path, other: Path) -> bool:
    formats = _format(path), _format(other)
    return formats[0] is not None and formats[1] is not None and formats[0] > formats[1]


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def _format(path: Path) -> int | None:
    """The version of a file's format, if it states one. Opening a database also folds its log into it."""
    try:
        if not path.is_file():
            return None
        if _is_database(path):
            with closing(sqlite3.connect(path)) as database:
                version = database.execute("PRAGMA user_version").fetchone()[0]
        elif path.suffix in (".json", ".toml"):
            version = (json if path.suffix == ".json" else tomllib).loads(path.read_text("utf-8-sig"))["version"]
        else:
            return None
    except (OSError, ValueError, TypeError, KeyError, RecursionError, sqlite3.Error):
        return None
    return version if isinstance(version, int) else None
