"""Opening the database: its format, its migrations, and what is done when it is full, locked or damaged.

A connection lasts for one piece of work. So no process holds on to a file that another has set aside or erased.
"""

import fcntl
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import msgspec

from eha.errors import EhaError
from eha.store.files import check_version
from eha.store.paths import data_dir, data_path

FOLDER = "index"
WAIT_S = 5.0  # for another writer
RESCUED = ".rescued"  # beside a damaged file, once what can be read of it has been copied
_LEAST_FREE_BYTES = 100_000
_CACHE_KB = 256  # one piece of work seldom reads a page twice, and a run's thread would keep the memory
_COMPANIONS = ("-wal", "-shm", "-journal", "")

# Each step takes the format from its position to the next, in one transaction. A released step is never edited.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY,
            time_s REAL NOT NULL, utc_offset_s INTEGER NOT NULL, time_trusted INTEGER NOT NULL,
            advised INTEGER NOT NULL, day INTEGER NOT NULL,
            length_s REAL NOT NULL, kind TEXT NOT NULL, label TEXT NOT NULL, valence TEXT NOT NULL,
            confidence REAL NOT NULL, intensity TEXT NOT NULL,
            profile TEXT NOT NULL COLLATE NOCASE, described INTEGER NOT NULL,
            starred INTEGER NOT NULL, checked INTEGER NOT NULL, helpful INTEGER,
            advice TEXT NOT NULL, output TEXT NOT NULL, held TEXT NOT NULL, displays TEXT NOT NULL,
            inferred_kind TEXT NOT NULL, inferred_label TEXT NOT NULL, inferred_valence TEXT NOT NULL,
            note TEXT NOT NULL
        )""",
        "CREATE TABLE replays (id INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE, replay BLOB NOT NULL)",
        "CREATE INDEX by_day ON events (day)",
        "CREATE INDEX by_label ON events (label, kind, profile, valence, intensity, day, starred, checked, advised)",
        "CREATE INDEX checked ON events (kind, label, checked) WHERE checked",
        "CREATE INDEX rated ON events (id, inferred_kind, inferred_label, helpful) WHERE helpful IS NOT NULL",
    ),
]


class DamagedError(EhaError):
    """The database was damaged, and has been set aside. The same work can be tried again on the new one."""


def folder() -> Path:
    """Where the index is. It need not exist yet."""
    return data_dir() / FOLDER


def database_path() -> Path:
    """The database in use."""
    return folder() / "events.db"


def set_aside_files() -> list[Path]:
    """The databases that were found damaged."""
    return sorted(folder().glob("damaged-*.db"))


def unrescued_files() -> list[Path]:
    """Those whose events have not yet been copied out."""
    return [path for path in set_aside_files() if not path.with_suffix(RESCUED).exists()]


@contextmanager
def locked(*, alone: bool) -> Iterator[None]:
    """Hold the index's folder: with others to use the database, or alone to move or delete it."""
    descriptor = os.open(data_path(FOLDER, "events.db").parent, os.O_RDONLY)
    try:
        if os.fstat(descriptor).st_mode & 0o077:  # the data folder may be one that the user made, open to all
            os.fchmod(descriptor, 0o700)
        fcntl.flock(descriptor, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def reading() -> Iterator[sqlite3.Connection]:
    """The database, or an empty one if nothing has been recorded."""
    if os.path.lexists(database_path()):
        with connected() as db:
            yield db
    else:
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            _migrate(db)
            yield db


@contextmanager
def writing(*, scrub: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction, which is on the disk when this ends. `scrub` also leaves no old copy of a row in the log."""
    with connected() as db:
        db.execute("BEGIN IMMEDIATE")
        yield db
        db.execute("COMMIT")
        if scrub:
            db.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def connected() -> Iterator[sqlite3.Connection]:
    """The database, in the current format. Whatever goes wrong with it is an EhaError."""
    path, inode = database_path(), None
    try:
        with locked(alone=False), closing(sqlite3.connect(path, WAIT_S, isolation_level=None)) as db:
            inode = path.stat().st_ino
            if shutil.disk_usage(path).free < _LEAST_FREE_BYTES:
                db.execute("PRAGMA locking_mode = EXCLUSIVE")  # needs no new file, so a full disk can still be read
            _migrate(db)
            db.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
            db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            yield db
    except (sqlite3.Error, msgspec.ValidationError, UnicodeDecodeError) as error:
        raise _explain(error, inode) from error
    except OSError as error:
        raise EhaError(f"cannot use {path}: {error.strerror}; free some space or check its folder") from error


def _migrate(db: sqlite3.Connection) -> None:
    if _version(db) == len(MIGRATIONS):
        return
    db.executescript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE")
    for step in MIGRATIONS[_version(db) :]:  # read again, since another process may have got here first
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    db.execute("COMMIT")


def _version(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    check_version(database_path(), version, len(MIGRATIONS))
    return version


def _explain(error: Exception, inode: int | None) -> EhaError:
    path = database_path()
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
        return EhaError(f"{path} is locked by another program; close that program, or try again in a moment")
    if not _is_damage(error, code):
        return EhaError(f"cannot use {path}: {error}; free some space or check its folder")
    try:
        _set_aside(inode)
    except OSError as failure:
        return EhaError(f"{path} is damaged, and cannot be moved: {failure.strerror}; check the disk")
    return DamagedError(f"{path} was damaged, so it was set aside and a new one begun; try again")


def _is_damage(error: Exception, code: int) -> bool:
    """Besides SQLite's own verdict: a value that no event can have, text that is not text, or a mangled table."""
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or not isinstance(error, sqlite3.Error):
        return True
    signs = ("Could not decode", "no such table", "no such column", "has no column", "unsupported file format")
    return any(sign in str(error) for sign in signs)


def _set_aside(inode: int | None) -> None:
    path = database_path()
    with locked(alone=True):
        if not path.exists() or path.stat().st_ino != inode:
            return  # another process found it too
        aside = next(name for number in count(1) if not (name := folder() / f"damaged-{number}.db").exists())
        aside.with_suffix(RESCUED).unlink(missing_ok=True)  # of an earlier file of this name
        for ending in _COMPANIONS:  # the log goes first: it must never be played into the new database
            if (part := Path(f"{path}{ending}")).exists():
                part.rename(f"{aside}{ending}")
