"""What is kept on purpose: attempts that the learner saves, and samples that a carer adds."""

import re
import secrets
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Generic, TypeVar

import msgspec
from msgspec import Meta

from eha.errors import InputError
from eha.store.files import locked, read_json, write_atomically
from eha.store.paths import data_dir
from eha.trainer.clip import Pictures, Pose

VERSION = 1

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


@dataclass(frozen=True, slots=True)
class Shelf(Generic[T]):
    """A folder of versioned files with random names, so that two devices' can be joined."""

    folder: str
    shape: type[T]
    most: int
    full: str  # what to say when it is

    def names(self) -> list[str]:
        """The oldest first."""
        files = (data_dir() / self.folder).glob("[0-9a-f]*.json")
        return [path.stem for path in sorted(files, key=lambda path: path.stat().st_mtime_ns)]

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

    def delete(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        path = data_dir() / self.folder / f"{name}.json"
        if not (re.fullmatch("[0-9a-f]{16}", name) and path.exists()):
            raise InputError("That is not here any more. Go back, and choose another.")
        return path


SAVED = Shelf("trainer/saved", Attempt, 100, "You have saved 100 tries. Delete one in My faces, and save this again.")


def samples(emotion: str) -> Shelf[Sample]:
    """The clips that a carer has added for one emotion."""
    return Shelf(f"trainer/samples/{emotion}", Sample, 4, "This emotion has four clips already. Delete one first.")
