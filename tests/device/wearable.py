"""The installed device, as its technician, its carer and its wearer meet it."""

import json
import re
import shutil
import time
from functools import cache
from urllib.parse import urlencode

import numpy as np
import pytest
from emulation import HEARD
from guest import Guest, until
from scipy.signal import correlate

from eha.deploy import cards, packing
from eha.link import Say
from eha.profile import load_profile
from eha.speech.levels import RATE
from eha.speech.repertoire import samples_of

_WAV_HEADER_BYTES = 44
_READ_INDEX = """
import json, sqlite3
index = sqlite3.connect("/var/lib/eha/index/events.db", timeout=60)
ask = lambda query: index.execute(query).fetchall()
print(json.dumps({
    "sound": ask("PRAGMA quick_check") == [("ok",)],
    "format": ask("PRAGMA user_version")[0][0],
    "events": ask("SELECT id, label, checked, length(replay) FROM events LEFT JOIN replays USING (id)"),
}))
"""
# What each kind of release adds to the end of one of the application's files.
_VARIANTS = {
    "plain": ("errors.py", ""),
    "migrating": ("index/database.py", 'MIGRATIONS.append(("CREATE TABLE later (id)",))'),
    "crashing": ("live/loop.py", "LiveRun._read = None"),
}


class Wearable(Guest):
    def __init__(self, system, work, installed, parts):
        super().__init__(system, work / "device", installed / "disk.qcow2")
        self._work, self._parts, self._cookie = work, parts, None
        self.cards = shutil.copytree(installed / "aid-01", self.folder / "cards/aid-01").parent

    def boot(self):
        start = len(self.logged())
        super().boot()
        for name in ("eha", "eha-web"):
            self.until_logged(f"Started {name}.service", start)

    def service(self, name="eha"):
        shown = self.ask(f"systemctl show -p SubState,StatusText,InvocationID,NRestarts,Result {name}")
        return dict(line.split("=", 1) for line in shown.splitlines())

    def until_status(self, pattern):
        """Wait until the aid says this of itself, and give the name of the run that does."""

        def matches():
            aid = self.service()
            return aid["SubState"] == "running" and re.fullmatch(pattern, aid["StatusText"]) and aid["InvocationID"]

        return until(matches, f"the status {pattern!r}", every_s=8)

    def until_working(self):
        run = self.until_status("reading")
        until(lambda: self.service("eha-web")["SubState"] == "running", "the pages")
        return run

    def until_advice_is_heard(self, since_boot=False):
        """Wait until ALSA takes every sample of a piece of advice, and the sound card makes a sound."""
        start = _WAV_HEADER_BYTES
        if not since_boot:
            self.sh(f"rm -f {HEARD}")
            start += self.sound.stat().st_size

        def heard():
            taken = self.output(f"cat {HEARD}", check=False)
            return any(sound in taken for sound in _advice(self._work / "phrases")) and any(
                self.sound.read_bytes()[start:]
            )

        until(heard, "advice in the earpiece", every_s=8)

    def until_advice_arrives_whole(self, recording):
        """Wait until a file of 44,100 Hz mono sound has every tenth of a second of a piece of advice."""

        def arrived():
            heard = np.frombuffer(self.output(f"cat {recording}"), np.uint8)
            heard = heard[: len(heard) // 2 * 2].view("<i2")[::2].astype(float)
            return any(_holds(heard, np.frombuffer(sound, "<i2")) for sound in _advice(self._work / "phrases"))

        until(arrived, "the whole of a piece of advice", every_s=8)

    def index(self):
        return json.loads(self.sh("setpriv --reuid eha --regid eha --clear-groups python3 -S -", _READ_INDEX.encode()))

    def data(self):
        """The events, and the hashes of the carer's own files, once they are on the card."""
        index = self.index()
        assert index["sound"]
        files = self.sh("sync; cd /var/lib/eha; sha256sum profiles/*.toml access/setup-code.json").splitlines()
        return {*map(tuple, index["events"]), *files}

    def release(self):
        return self.sh("basename $(readlink /opt/eha/current)")

    def bundle(self, variant):
        """A later release."""
        name, addition = _VARIANTS[variant]
        folder = shutil.copytree(self._work / "application", self._work / f"{variant}-{time.time_ns()}")
        with (folder / "eha" / name).open("a") as file:
            file.write(f"\n{addition}  # {folder.name}\n")
        for compiled in (folder / "eha" / name).parent.glob("__pycache__/*"):
            compiled.unlink()
        parts = self._parts | {"application": packing.pack(folder, folder.with_suffix(".zip"))}
        return packing.write(self._work / "dist", parts, self.system / "signing-key")

    @property
    def code(self):
        return re.search(r">([0-9A-Z-]{14})<", (self.cards / "aid-01" / cards.CARD).read_text())[1]

    def post(self, path, cookie="", **fields):
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": cookie}
        return self.request("POST", path, urlencode(fields), headers)

    def carer(self):
        """The cookie of a carer who has set their password with the code on the card."""
        if not self._cookie:
            response, page = self.post("/code", code=self.code, password="a long enough password")
            assert response.status == 303, page
            self._cookie = response.headers["Set-Cookie"].partition(";")[0]
        return self._cookie

    def sign_out(self):
        self._cookie = None

    def page(self, path):
        response, page = self.request("GET", path, headers={"Cookie": self.carer()})
        assert response.status == 200, page
        return page


def _holds(heard, sound):
    if len(heard) < len(sound):
        return False
    sound = sound.astype(float)
    start = correlate(heard, sound, "valid").argmax()
    tenths = (np.array_split(each, 10 * len(sound) // RATE) for each in (sound, heard[start : start + len(sound)]))
    return all(got @ sent > 0.5 * (sent @ sent) for sent, got in zip(*tenths, strict=True) if sent.std() > 300)


@cache
def _advice(phrases):
    """From the bundle's own recordings, since eSpeak says a phrase a little differently after other phrases."""
    home = load_profile("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EHA_CACHE_DIR", str(phrases))
        return [samples_of(Say(text=phrase.text), home.voice) for phrase in home.phrases()]
