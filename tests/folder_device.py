"""A device in a folder, with real bundles, signatures and files. Only systemd is stood in for."""

import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from itertools import count, repeat
from pathlib import Path

from eha.deploy import CHECKOUT, keys, packing
from eha.deploy.installer import bundle, releases, system, wishes
from eha.deploy.installer.changes import Changes
from eha.deploy.installer.layout import Layout
from eha.deploy.installer.services import AID, PAGES, Service

HUSHED = {"muted": True, "camera_off": True, "volume_cap": 0.2}
_CHANGES_TO_FILES = {"open", "os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.symlink"}


def deploy_sh(*words, **options):
    environment = os.environ | {"EHA_PYTHON": sys.executable}
    command = [CHECKOUT / "deploy.sh", *map(str, words)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, **options)


def make_bundle(folder, key, made_s, does="works", **members):
    """A bundle whose release `does` these things when it starts: works, migrates, ruins, hushed, crashes."""
    folder.mkdir(exist_ok=True)
    contents = {"application": {"does": does, "made.py": f"MADE = {made_s}", **members}, "libraries": {"a/b.txt": "c"}}
    for name, files in contents.items():
        with zipfile.ZipFile(folder / name, "w") as archive:
            for member, text in files.items():
                archive.writestr(zipfile.ZipInfo(member), text)
    return packing.write(folder, {name: folder / name for name in contents}, key, made_s)


def sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def switches(data):
    return json.loads((data / "switches.json").read_text())


def switch(data, **changes):
    system.write(data / "switches.json", json.dumps(switches(data) | changes).encode())


class Systemd:
    """Starting a release does to the data what its bundle says."""

    def __init__(self, layout):
        self.layout, self.running = layout, True

    def stop(self):
        self.running = False

    def start(self):
        self.running, data = True, self.layout.data
        if "migrates" in self._does() and switches(data)["version"] == 1:
            sql(data / "index.db", "ALTER TABLE events ADD COLUMN place; PRAGMA user_version = 2")
            switch(data, version=2)
        if "hushed" in self._does():
            switch(data, **HUSHED)
        if "ruins" in self._does():
            sql(data / "index.db", "DELETE FROM events")
            (data / "pictures/1.jpg").unlink()
            (data / "litter").write_text("")

    def look(self):
        state = "auto-restart" if "crashes" in self._does() else "running"
        return [Service(name, state, 0, "reading", 40) for name in (AID, PAGES)]

    def watch(self):
        return repeat(self.look(), 3)

    def _does(self):
        return (self.layout.current / "application/does").read_text()


class Device:
    def __init__(self, root: Path):
        self.layout = Layout(root)
        self.systemd = Systemd(self.layout)
        self.changes = Changes(self.layout, self.systemd, lambda _: None)

    def set_up(self, first, key):
        layout = self.layout
        for folder in (layout.data / "pictures", layout.cache, layout.inbox.parent):
            folder.mkdir(parents=True)
        system.write(layout.signers, keys.allowed_signers([key]))
        with first.open("rb") as file:
            manifest = bundle.read_manifest(file, layout.signers)
            releases.add(layout, file, manifest, lambda _: None)
        system.link(layout.current, layout.releases / manifest.release)
        sql(layout.data / "index.db", "PRAGMA journal_mode = WAL; PRAGMA user_version = 1; CREATE TABLE events (label)")
        self.record("agreeing")
        (layout.data / "switches.json").write_text(json.dumps(wishes.USUAL))
        (layout.data / "pictures/1.jpg").write_bytes(b"a picture")
        return self

    def record(self, label):
        sql(self.layout.data / "index.db", f"INSERT INTO events (label) VALUES ('{label}')")

    def update(self, content):
        self.layout.inbox.write_bytes(content if isinstance(content, bytes) else content.read_bytes())
        self.changes.update()
        return self.result

    @property
    def result(self):
        return json.loads(self.layout.result.read_text())

    @property
    def release(self):
        return releases.named(self.layout.current)

    def data(self, folder=""):
        """The events, the index's format, and every other file."""
        root = self.layout.data / folder
        with closing(sqlite3.connect(root / "index.db")) as index:
            labels = [label for (label,) in index.execute("SELECT label FROM events")]
            (version,) = index.execute("PRAGMA user_version").fetchone()
        files = {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}
        return labels, version, {name: files[name] for name in files if not name.startswith(("update-", "index.db"))}


def dies_at(step, work):
    """Run `work` in a process that vanishes just before its `step`th change to a file. Says whether it got that far."""
    if not (child := os.fork()):
        steps = count()

        def watch(event, arguments):
            writes = event in _CHANGES_TO_FILES and (event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR))
            if writes and next(steps) == step:
                os._exit(9)

        sys.addaudithook(watch)
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9
