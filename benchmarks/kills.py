"""Kills a process that records and corrects, at random moments, and checks that nothing committed is lost.

python benchmarks/kills.py [--kills 200]

A kill stops the process and not the kernel, so this does not try the disk's own cache, as pulling the plug would.
"""

import argparse
import os
import random
import signal
import sqlite3
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

from eha import index
from eha.index.database import database_path, set_aside_files
from eha.index.scribe import Scribe
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Scene

LONGEST_LIFE_S = 0.25


def victim(moments, profile, pipe):
    """Record without rest, write notes from another thread, and write to `pipe` each thing that has committed."""
    write = Scribe.write

    def write_and_tell(scribe, entries):
        size = write(scribe, entries)
        os.write(pipe, b"".join(b"event %d\n" % event_id for event_id in scribe._ended))
        return size

    def correct():
        while True:
            for event in index.events(limit=1):
                index.note(event.id, "kept")
                os.write(pipe, b"note %d\n" % event.id)

    Scribe.write = write_and_tell
    threading.Thread(target=correct, daemon=True).start()
    with index.Recorder(lambda trouble: None) as recorder:
        while True:
            for moment in moments:
                recorder.step(moment, profile)
            recorder.pause()
            time.sleep(0.002)


def kill_one(moments, profile, life_s):
    """What the victim said that it had committed."""
    ours, theirs = os.pipe()
    if not (child := os.fork()):
        try:
            victim(moments, profile, theirs)
        finally:
            os._exit(1)
    os.close(theirs)
    with os.fdopen(ours) as pipe:
        said = pipe.readline() if life_s is None else ""
        time.sleep(life_s or 0)
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the victim ended by itself"
        return [line.split() for line in (said + pipe.read()).splitlines()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills, rng = parser.parse_args().kills, random.Random(0)
    profile = load_profile("home")
    moments = list(Pipeline(profile).run(Scene().still(2).nod(2).still(2).shake(2).still(2).faces(15)))
    promised = {"event": set(), "note": set()}
    lost = unopenable = mid_write = 0
    for number in range(1, kills + 1):
        # The first die while the database is being made. The last lives until something has been committed.
        life_s = None if number == kills else rng.uniform(0, LONGEST_LIFE_S * min(1, number / 20))
        for what, event_id in kill_one(moments, profile, life_s):
            promised[what].add(int(event_id))
        log = Path(f"{database_path()}-wal")
        mid_write += log.exists() and log.stat().st_size > 0
        index.count()  # as the next start would open it
        if database_path().exists():
            with closing(sqlite3.connect(database_path())) as db:
                unopenable += db.execute("PRAGMA integrity_check").fetchall() != [("ok",)] or bool(set_aside_files())
                notes = dict(db.execute("SELECT id, note FROM events JOIN replays USING (id)"))
                lost += len(notes) != index.count()  # an event without its replay
        else:
            notes = {}
        lost += len(promised["event"] - notes.keys()) + sum(notes.get(i) != "kept" for i in promised["note"])
        if sys.stderr.isatty():
            print(f"{number} of {kills}", end="\r", file=sys.stderr)
    print(
        f"{kills} kills, {mid_write} of them with a write in the log: {len(promised['event'])} events and"
        f" {len(promised['note'])} notes committed, {lost} lost; the database failed its check {unopenable} times"
    )
    return 1 if lost or unopenable or not promised["event"] else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EHA_DATA_DIR"] = folder
        sys.exit(main())
