"""What is kept on purpose: attempts that the learner saves, and samples that a carer adds."""

import re
import secrets
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Generic, TypeVar

import msgspec
from msgspec import Meta

from eha.errors import InputError
from eha.index.shredding import shred
from eha.store.files import Stamp, locked, read_json, stamp, write_atomically
from eha.store.paths import data_dir, update_copies
from eha.trainer.clip import Pictures, Pose

VERSION = 1
_NAME = "[0-9a-f]" * 16  # as a glob and as a regular expression

T = TypeVar("T")


class Attempt(msgspec.Struct, frozen=True):
    """A try at one emotion. It holds no picture."""

    version: int
    emotion: Annotated[str, Meta(max_length=40)]
    poses: Annotated[list[Pose], Meta(min_length=1, max_length=2000)]
    day: date | None = None  # on which it was saved, if the clock could be trusted


class Sample(msgspec.Struct, frozen=True):
    """A carer's clip, without its sound or anything else that the phone wrote into it."""

    version: int
    title: str
    pictures: Pictures


class Cover(msgspec.Struct, frozen=True):
    """What a list shows of either. It leaves out the frames, which are nearly all of the file."""

    title: str = ""
    emotion: str = ""
    day: date | None = None


@dataclass(frozen=True, slots=True)
class Shelf(Generic[T]):
    """A folder of versioned files with random names, so that two devices' can be joined."""

    folder: str
    shape: type[T]
    most: int
    full: str  # what to say when it is

    def names(self) -> list[str]:
        """The oldest first."""
        files = (data_dir() / self.folder).glob(f"{_NAME}.json")
        return [path.stem for path in sorted(files, key=lambda path: path.stat().st_mtime_ns)]

    def covers(self) -> dict[str, Cover | None]:
        """By name, the oldest first. A file that cannot be opened has None."""
        paths = (data_dir() / self.folder / f"{name}.json" for name in self.names())
        return {path.stem: _cover(path, stamp(path)) for path in paths}

    def check_room(self) -> None:
        if len(self.names()) >= self.most:
            raise InputError(self.full)

    def add(self, item: T) -> str:
        name = secrets.token_hex(8)
        with locked(f"{self.folder}/{name}.json") as path:
            self.check_room()
            write_atomically(path, msgspec.json.encode(item))
        return name

    def read(self, name: str) -> T:
        return read_json(self._path(name), self.shape, VERSION, "delete it")

    def file(self, name: str) -> Path:
        """An item's file, if this release can read it, to send as it is. A clip decoded takes many times its size."""
        path = self._path(name)
        if _cover(path, stamp(path)) is None:
            self.read(name)  # which says why not
        return path

    def delete(self, name: str) -> None:
        for path in (self._path(name), *update_copies(f"{self.folder}/{name}.json")):
            shred(path)

    def _path(self, name: str) -> Path:
        path = data_dir() / self.folder / f"{name}.json"
        if not (re.fullmatch(_NAME, name) and path.exists()):
            raise InputError("That is not here any more. Go back, and choose another.")
        return path


@lru_cache(200)  # every file that there is room for
def _cover(path: Path, _: Stamp) -> Cover | None:
    try:
        return read_json(path, Cover, VERSION, "")
    except InputError:
        return None


SAVED = Shelf("trainer/saved", Attempt, 100, "You have saved 100 tries. Delete one in My faces, and save this again.")


def samples(emotion: str) -> Shelf[Sample]:
    """The clips that a carer has added for one emotion."""
    return Shelf(f"trainer/samples/{emotion}", Sample, 4, "This emotion has four clips already. Delete one first.")
