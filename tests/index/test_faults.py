import resource
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest

from archive import REST, everything, made, play, record, store
from eha import EhaError, index
from eha.index import database
from eha.index.database import DamagedError, database_path, set_aside_files
from eha.store.files import NewerFormatError

TWO = REST.nod(3).still(3).shake(3).still(3)


def run_through_trouble():
    """Advice goes on as ever. Gives the troubles that were reported."""
    troubles = []
    with index.Recorder(troubles.append) as recorder:
        assert [advice.label for advice in play(recorder, TWO)] == ["agreeing", "disagreeing"]
    return troubles


def test_events_wait_while_the_database_is_locked_and_are_stored_after(monkeypatch):
    monkeypatch.setattr(database, "WAIT_S", 0.01)
    store(made(0))
    told = threading.Event()
    with closing(sqlite3.connect(database_path())) as other:
        other.execute("BEGIN EXCLUSIVE")
        with index.Recorder(lambda trouble: "locked" in trouble and told.set()) as recorder:
            assert len(play(recorder, TWO)) == 2
            assert told.wait(30)
            other.rollback()
    assert index.count() == 3 and recorder.trouble is None and not set_aside_files()


def test_a_full_disk_never_stops_the_advice_and_can_still_be_read(monkeypatch):
    first, disk = store(made(0)), shutil.disk_usage(database_path())
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk._replace(free=0))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        troubles = run_through_trouble()
        assert everything() == [first]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "free some space" in troubles[0] and everything() == [first] and not set_aside_files()


def test_a_data_folder_that_cannot_be_made_never_stops_the_advice(data_dir):
    data_dir.write_text("a file")
    assert "not being kept" in run_through_trouble()[0]


@pytest.mark.parametrize("damage", [b"not a database" * 1000, "DROP TABLE replays"], ids=["noise", "no table"])
def test_a_damaged_database_is_set_aside_whole_and_recording_goes_on(damage):
    store(made(0))
    if isinstance(damage, bytes):
        database_path().write_bytes(damage)
    else:
        with closing(sqlite3.connect(database_path())) as db:
            db.execute(damage)
    before = database_path().read_bytes()
    assert "set aside" in run_through_trouble()[0]
    assert [path.read_bytes() for path in set_aside_files()] == [before]
    assert [event.label for event in everything()][-2:] == ["agreeing", "disagreeing"]


@pytest.mark.parametrize("seed", range(6))
def test_most_events_are_rescued_from_a_file_with_ruined_pages(seed):
    store(*(made(number, note=f"note {number}") for number in range(600)))
    content, random = bytearray(database_path().read_bytes()), Random(seed)
    for page in random.sample(range(12, len(content) // 4096), 12):
        content[page * 4096 : (page + 1) * 4096] = random.randbytes(4096)
    database_path().write_bytes(content)
    with pytest.raises(DamagedError):
        for event in everything():
            with suppress(index.UnknownEventError):
                index.replay(event.id)
    index.tidy()
    rescued = everything()
    assert len(rescued) > 400 and set(rescued) <= {made(number, note=f"note {number}") for number in range(600)}
    index.delete(rescued[0].id)
    index.tidy()
    assert everything() == rescued[1:] and set_aside_files()[0].read_bytes() == content


def test_a_later_releases_database_is_left_exactly_as_it_is():
    store(made(0))
    with closing(sqlite3.connect(database_path())) as db:
        db.execute("PRAGMA user_version = 99")
    before = database_path().read_bytes()
    assert "update eha" in run_through_trouble()[0]
    with pytest.raises(NewerFormatError):
        index.count()
    assert database_path().read_bytes() == before and not set_aside_files()


def test_a_migration_keeps_the_events_and_one_that_fails_changes_nothing(monkeypatch):
    events, released = record(TWO), database.MIGRATIONS
    step = ("ALTER TABLE events ADD COLUMN mood TEXT DEFAULT 'calm'",)
    monkeypatch.setattr(database, "MIGRATIONS", [*released, (*step, "SELECT nonsense()")])
    with pytest.raises(EhaError):
        index.count()
    monkeypatch.setattr(database, "MIGRATIONS", [*released, step])
    assert everything() == events
    with closing(sqlite3.connect(database_path())) as db:
        assert db.execute("SELECT DISTINCT mood, user_version FROM events, pragma_user_version").fetchall() == [
            ("calm", len(released) + 1)
        ]


def test_kills_at_random_moments_lose_no_committed_event():
    script = Path(__file__).parents[2] / "benchmarks/kills.py"
    result = subprocess.run([sys.executable, script, "--kills", "6"], capture_output=True, text=True)
    assert result.returncode == 0 and "6 kills" in result.stdout, result.stdout + result.stderr
