"""A backup's format, and making one. It is a zip of plain data, so restoring never opens a stranger's database."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from eha import index
from eha.errors import InputError
from eha.index.transfer import whole_events
from eha.learn.workers import Show
from eha.profile.timetable import Slot, load_timetable
from eha.store.paths import data_dir
from eha.store.switches import Switches, stored_switches

VERSION = 1
MANIFEST = "eha-backup.json"
MOST_BACKUP_BYTES = 6_000_000_000  # an index at its largest cap, and its training
EVENTS = re.compile(r"events/\d{6}\.msgpack")
_PART = r"[^./\\\x00-\x1f][^/\\\x00-\x1f]{0,199}"  # a name that is not hidden, and so never ".."
FILES = re.compile(rf"profiles/{_PART}\.(?i:toml)|(models|trainer)(/{_PART}){{1,3}}\.(json|md|csv)")
_CHUNK_BYTES = 1 << 20


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """The settings that are too small for a file of their own. It is written last, and counts what came before."""

    version: int = VERSION
    events: int
    files: int
    cap_mb: int
    timetable: tuple[Slot, ...] = ()
    switches: Switches | None = None  # only the voice and the volume's cap are restored


class _Spout:
    """A file that cannot seek, from which what has been written is drawn off."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def draw(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def backup(show: Show = lambda share: None) -> Iterator[bytes]:
    """Events, profiles, the timetable, the voice, what has been learnt and the trainer's clips, a piece at a time.

    It has no passwords, and no event's picture, which would outlive its expiry there.
    """
    spout, events, files = _Spout(), 0, 0
    expected, cap_mb = index.count(), index.settings().cap_mb  # either may refuse, which must come before any piece
    with zipfile.ZipFile(spout, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, batch in enumerate(whole_events()):
            # The replays are compressed already.
            archive.writestr(_entry(f"events/{number:06}.msgpack"), msgspec.msgpack.encode(batch), zipfile.ZIP_STORED)
            events += len(batch)
            show(events / max(events, expected, 1))
            yield spout.draw()
        for name, path in _files():
            with suppress(FileNotFoundError), path.open("rb") as file, archive.open(name, "w") as entry:
                files += 1
                while chunk := file.read(_CHUNK_BYTES):
                    entry.write(chunk)
                    yield spout.draw()
        archive.writestr(_entry(MANIFEST), msgspec.json.encode(_manifest(events, files, cap_mb)))
    yield spout.draw()


def _entry(name: str) -> zipfile.ZipInfo:
    """With a fixed date, since a zip cannot hold that of a clock which says 1970."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o600 << 16
    return entry


def _files() -> Iterator[tuple[str, Path]]:
    for top in ("profiles", "models", "trainer"):
        folder = (data_dir() / top).resolve()  # a training that is adopted meanwhile must not be mixed in
        for path in sorted(folder.rglob("*")):
            if FILES.fullmatch(name := f"{top}/{path.relative_to(folder).as_posix()}") and path.is_file():
                yield name, path


def _manifest(events: int, files: int, cap_mb: int) -> Manifest:
    """A setting that is damaged is left out, so that the rest can still be saved."""
    timetable: tuple[Slot, ...] = ()
    switches = None
    with suppress(InputError):
        timetable = load_timetable()
    with suppress(InputError):
        switches = stored_switches().changed(earpiece=None)
    return Manifest(events=events, files=files, cap_mb=cap_mb, timetable=timetable, switches=switches)
