"""Reading a backup that may be damaged, or not a backup at all."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

import msgspec

from eha.errors import InputError
from eha.family.packing import EVENTS, FILES, MANIFEST, MOST_BACKUP_BYTES, VERSION, Manifest
from eha.index.rows import MOST_ID, Event
from eha.index.transfer import BATCH, Whole
from eha.store.files import check_version, version_of

_MOST_AT_ONCE = 16_000_000  # bytes of anything that is read into memory whole, the zip's own list of names included
_MOST_FILES = 50_000
_NOT_WHOLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError, RuntimeError)
_Batch = Annotated[
    list[tuple[Event, Annotated[bytes, msgspec.Meta(max_length=500_000)]]], msgspec.Meta(max_length=BATCH)
]


class _Sips(io.RawIOBase):
    """The file, but refusing any read or seek that only a zip with false sizes would ask for."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if size > _MOST_AT_ONCE:
            raise zipfile.BadZipFile("it lists too many files")
        return self._file.read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_SET and not 0 <= offset <= 2 * MOST_BACKUP_BYTES:
            raise zipfile.BadZipFile("it points outside itself")
        return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True


class Backup:
    """A backup whose list of contents has been checked. Reading any of them checks that too."""

    def __init__(self, file: IO[bytes]) -> None:
        with _refusing():
            self._zip = zipfile.ZipFile(_Sips(file))
            entries = {entry.filename: entry for entry in self._zip.infolist() if not entry.filename.endswith("/")}
            if MANIFEST not in entries:
                raise ValueError(f"it has no {MANIFEST}")
            if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries.values()):
                raise ValueError("it has been packed again by another program")
            content = self._whole(entries.pop(MANIFEST))
            check_version("this backup", version_of(content), VERSION)
            self.manifest = msgspec.json.decode(content, type=Manifest)
            self._batches = [entries.pop(name) for name in sorted(entries) if EVENTS.fullmatch(name)]
            self._files = list(entries.values())
            self.size_bytes = sum(entry.file_size for entry in (*self._batches, *self._files))
            self._check_files()

    def batches(self) -> Iterator[list[Whole]]:
        """Its events."""
        count = 0
        with _refusing():
            for entry in self._batches:
                batch: list[Whole] = msgspec.msgpack.decode(self._whole(entry), type=_Batch)
                if any(event.id > MOST_ID // 2 for event, _ in batch):  # later events must have room to follow
                    raise ValueError("an event's id is too large")
                count += len(batch)
                yield batch
            if count != self.manifest.events:
                raise ValueError("some of its events are missing")

    def extract(self, folder: Path) -> None:
        """Put its files in an empty folder, as plain files whatever the zip says of links and permissions."""
        with _refusing():
            for entry in self._files:
                path = folder / entry.filename
                try:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with self._zip.open(entry) as packed, path.open("xb") as file:
                        shutil.copyfileobj(packed, file)
                except (FileExistsError, NotADirectoryError) as error:
                    raise ValueError("two of its files have one name") from error

    def _check_files(self) -> None:
        for entry in self._files:
            if not FILES.fullmatch(entry.filename) or max(map(len, entry.filename.encode().split(b"/"))) > 255:
                raise ValueError(f"it holds {entry.filename[:60]!r}, which no backup has")
            if entry.file_size > _MOST_AT_ONCE and not entry.filename.endswith(".csv"):
                raise ValueError(f"{entry.filename[:60]!r} is too large")
        if len(self._files) != self.manifest.files:
            raise ValueError("some of its files are missing")
        if len(self._files) > _MOST_FILES or self.size_bytes > MOST_BACKUP_BYTES:
            raise ValueError("it is larger than any backup")

    def _whole(self, entry: zipfile.ZipInfo) -> bytes:
        if entry.file_size > _MOST_AT_ONCE:
            raise ValueError(f"{entry.filename} is too large")
        with self._zip.open(entry) as packed:
            return packed.read(entry.file_size + 1)  # a size, so that no more is inflated than the zip declares


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (*_NOT_WHOLE, msgspec.DecodeError) as error:
        raise InputError(
            f"this is not a whole backup ({str(error)[:120]}), so nothing was changed; choose the .zip as it was saved"
        ) from error
